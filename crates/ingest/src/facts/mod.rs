//! Reads any text into statements, each with its speaker, entities, time and claims.

mod claims;
mod lexicon;
mod names;
mod passages;
mod time;
mod words;

use std::collections::HashSet;

use jiff::Timestamp;
use precedent_core::memories::{Kind, Period, Statement};

use lexicon::LEXICON;
pub use names::names;
pub use passages::{Passage, passages};

/// How far back "in June" is looked for when a question gives no year.
const YEARS_SEARCHED: i16 = 10;

/// What `passage` says. "Yesterday" and the like are counted from `said_at`.
pub fn statement(passage: Passage, said_at: Option<Timestamp>) -> Statement {
    let Passage { speaker, words } = passage;
    let role = speaker.as_deref().map(str::to_lowercase).unwrap_or_default();
    let is_agent = LEXICON.agents.contains(&role);
    let person = speaker.as_deref().filter(|_| !is_agent && !LEXICON.users.contains(&role));
    let myself = person.unwrap_or(if is_agent { "The assistant" } else { "The user" });

    let mut entities = names(&words);
    if let Some(person) = person.filter(|person| !entities.iter().any(|name| name == person)) {
        entities.insert(0, person.to_owned());
    }
    let is_own_deed = speaker.is_none() && tells_of_own_deed(&words);
    Statement {
        kind: if is_agent || is_own_deed { Kind::Experience } else { Kind::World },
        entities,
        occurred: time::mentions(&words::words(&words), said_at).first().map(|first| first.period),
        claims: claims::claims(&words, myself, speaker.is_none(), said_at),
        text: speaker.as_ref().map_or_else(|| words.clone(), |name| format!("{name}: {words}")),
        speaker,
        quote: None,
    }
}

/// "I deployed the fix."
fn tells_of_own_deed(text: &str) -> bool {
    let verb = text.strip_prefix("I ").and_then(|rest| rest.split_whitespace().next());
    verb.is_some_and(|verb| LEXICON.is_past_tense(verb))
}

/// The times that a question is about.
pub fn periods_asked(question: &str, now: Timestamp) -> Vec<Period> {
    let words = words::words(question);
    let mentions = time::mentions(&words, Some(now));
    let follows = |mention: &time::Mention, openers: &[&str]| {
        words[..mention.at].last().is_some_and(|word| openers.contains(&word.lower.as_str()))
    };
    match mentions.as_slice() {
        [first, last] if follows(first, &["between", "from"]) => {
            let (first, last) = (first.period, last.period);
            vec![Period { start: first.start.min(last.start), end: first.end.max(last.end) }]
        }
        [only] if follows(only, &["since"]) && only.period.start < now => {
            vec![Period::through(only.period.start, now)]
        }
        all => all.iter().take(4).flat_map(|mention| mention.each_year(YEARS_SEARCHED)).collect(),
    }
}

/// `text` without these names, its times, or the words that only frame a question.
pub fn gist(text: &str, names: &[String]) -> String {
    let words = words::words(text);
    let times = time::mentions(&words, Some(Timestamp::UNIX_EPOCH));
    let timed: HashSet<_> = times.iter().flat_map(|time| time.at..time.at + time.words).collect();
    let is_name = |word: &str| {
        names.iter().flat_map(|name| name.split(' ')).any(|it| it.eq_ignore_ascii_case(word))
    };
    let kept = words.iter().enumerate().filter(|(at, word)| {
        !timed.contains(at) && !is_name(word.text) && !LEXICON.framing.contains(&word.lower)
    });
    kept.map(|(_, word)| word.text).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn read(text: &str) -> Statement {
        statement(passages(text).remove(0), "2025-03-12T10:00Z".parse().ok())
    }

    #[test]
    fn a_turn_has_its_speaker_entities_and_time() {
        let said = read("Ines: I met Omar in Leeds yesterday.");
        assert_eq!(said.words(), "I met Omar in Leeds yesterday.");
        assert_eq!(said.entities, ["Ines", "Omar", "Leeds"]);
        assert_eq!(said.occurred.unwrap().start.to_string(), "2025-03-11T00:00:00Z");
    }

    #[test]
    fn what_the_agent_said_or_did_is_experience() {
        assert_eq!(read("assistant: Try the blue cable.").kind, Kind::Experience);
        assert_eq!(read("I rotated the keys.").kind, Kind::Experience);
        assert_eq!(read("user: I rotated the keys.").kind, Kind::World);
    }

    #[test]
    fn a_question_can_span_two_dates() {
        let now = "2025-03-12T10:00Z".parse().unwrap();
        let asked = periods_asked("trips between May 2023 and July 2023", now);
        assert!(asked[0].contains("2023-06-15T00:00Z".parse().unwrap()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_text_or_time_panics(
            text in "((I|my|is|not|May|in|last|ago|years|9999|0|31|like|Ann's|Bo:|and)[ \n]|\\PC){0,30}",
            second in Timestamp::MIN.as_second()..Timestamp::MAX.as_second(),
        ) {
            let time = Timestamp::from_second(second).unwrap();
            prop_assert!(periods_asked(&text, time).iter().all(|period| period.start < period.end));
            for passage in passages(&text) {
                prop_assert!(!statement(passage, Some(time)).text.is_empty());
            }
        }
    }
}
