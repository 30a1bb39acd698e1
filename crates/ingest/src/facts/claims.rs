//! Finds what a text claims, so that a later text can confirm or overturn it.
//!
//! A missed claim costs an observation, but a wrong one would mark a true fact as outdated. So
//! only plain statements count: no question, condition, plan or reported speech.

use jiff::Timestamp;
use precedent_core::memories::Claim;

use super::lexicon::{LEXICON, Relation};
use super::names::name_length;
use super::time;
use super::words::{Word, joined, words};

const MAX_VALUE_WORDS: usize = 6;
const MAX_NOUN_WORDS: usize = 5;
const PLAIN_SENTENCE_WORDS: std::ops::RangeInclusive<usize> = 3..=20;

/// `myself` is what "I" stands for. With `is_note`, a lone short sentence is a claim as it stands.
pub(super) fn claims(
    text: &str,
    myself: &str,
    is_note: bool,
    said_at: Option<Timestamp>,
) -> Vec<Claim> {
    let words = words(text);
    let sentences: Vec<_> = words.split_inclusive(Word::ends_sentence).collect();
    let mut reader = Reader { myself, said_at, subject: None, claims: Vec::new() };
    for sentence in sentences.iter().filter(|sentence| is_plain(sentence)) {
        reader.read(sentence);
    }
    match sentences.as_slice() {
        [only] if reader.claims.is_empty() && is_note && is_plain(only) => {
            Vec::from_iter(as_it_stands(only))
        }
        _ => reader.claims,
    }
}

fn is_plain(sentence: &[Word<'_>]) -> bool {
    !sentence.iter().any(|word| word.mark == Some('?') || LEXICON.hedges.contains(&word.lower))
}

/// The same words make the same claim, and the same words with a "not" deny it.
fn as_it_stands(sentence: &[Word<'_>]) -> Option<Claim> {
    let is_negation = |word: &&Word<'_>| LEXICON.negations.contains(&word.lower);
    let is_filler = |word: &&Word<'_>| {
        LEXICON.asides.contains(&word.lower) || word.is(&["a", "an", "the", "anymore"])
    };
    let kept = sentence.iter().filter(|word| !is_negation(word) && !is_filler(word));
    let gist: Vec<_> = kept.map(|word| word.lower.trim_end_matches('s')).collect();
    PLAIN_SENTENCE_WORDS.contains(&gist.len()).then(|| Claim {
        subject: gist.join(" "),
        relation: String::new(),
        value: String::new(),
        holds: sentence.iter().filter(is_negation).count() % 2 == 0,
        is_exclusive: false,
        since: None,
    })
}

struct Reader<'a> {
    myself: &'a str,
    said_at: Option<Timestamp>,
    /// Whom "she", or a clause with no subject, is about.
    subject: Option<String>,
    claims: Vec<Claim>,
}

impl Reader<'_> {
    fn read(&mut self, sentence: &[Word<'_>]) {
        let ends_clause = |word: &Word<'_>| word.mark.is_some() || word.is(&["and", "but"]);
        let mut start = 0;
        for clause in sentence.split_inclusive(ends_clause) {
            let lead_in = clause.iter().take_while(|word| word.is(&["so", "now", "also"])).count();
            let rest = &sentence[start + lead_in..];
            if let Some(claim) = self.attribute(&clause[lead_in..], rest) {
                self.claims.push(claim);
                self.subject = None;
            } else {
                self.relation(&clause[lead_in..], start > 0);
            }
            start += clause.len();
        }
    }

    /// "My phone number is 555 0100", "the launch date moved to March 3, 2026".
    fn attribute(&self, clause: &[Word<'_>], to_full_stop: &[Word<'_>]) -> Option<Claim> {
        let (nouns, value_at) = (2..=MAX_NOUN_WORDS.min(clause.len())).find_map(|end| {
            let verb =
                end + clause[end..].iter().take_while(|word| word.is(&["has", "now"])).count();
            Some((&clause[..end], verb + opening(&clause[verb..], &LEXICON.links)?))
        })?;
        let (holder, nouns) = match nouns.iter().position(|word| word.is_possessive) {
            _ if nouns[0].is(&["my"]) => (format!("{}'s", self.myself), &nouns[1..]),
            Some(at) if nouns[at].is(&["user"]) => ("The user's".to_owned(), &nouns[at + 1..]),
            Some(at) if nouns[at].is_capitalized() => (joined(&nouns[..=at]), &nouns[at + 1..]),
            _ if nouns[0].is(&["the", "our"]) => ("The".to_owned(), &nouns[1..]),
            _ => return None,
        };
        let nouns: Vec<_> =
            nouns.iter().filter(|word| !word.is(&["new", "current"])).cloned().collect();
        let is_choice = nouns.first()?.is(&["favorite", "favourite", "preferred"]);
        let is_single = is_choice || LEXICON.attributes.contains(&nouns.last()?.lower);
        if !is_single || nouns[0].is(&["old", "previous", "former"]) {
            return None;
        }
        let (asides, holds) = asides(&to_full_stop[value_at..]);
        let value = &to_full_stop[value_at + asides..];
        let value = &value[..value.iter().take_while(|word| !ends_value(word)).count()];
        // "My email is broken" says how it is, not what it is.
        let identifies = |word: &Word<'_>| {
            word.is_capitalized()
                || word.text.contains(|c: char| c.is_numeric() || "@./".contains(c))
        };
        (!value.is_empty() && (is_choice || value.iter().take(3).any(identifies))).then(|| Claim {
            subject: format!("{holder} {}", joined(&nouns)),
            relation: "is".to_owned(),
            value: joined(&value[..value.len().min(2 * MAX_VALUE_WORDS)]),
            holds,
            is_exclusive: true,
            since: None,
        })
    }

    /// "Ines moved to Porto last May", "and no longer likes tea".
    fn relation(&mut self, clause: &[Word<'_>], may_share_subject: bool) -> Option<()> {
        let subject_words = self.take_subject(clause);
        let (asides, is_affirmed) = asides(&clause[subject_words..]);
        let rest = &clause[subject_words + asides..];
        let found = LEXICON.relations.iter().find_map(|relation| expressed(relation, rest));
        let is_understood = subject_words > 0 || (may_share_subject && found.is_some());
        if !is_understood {
            self.subject = None;
        }
        let (relation, verb_words, affirms) =
            found.filter(|(.., affirms)| *affirms || is_affirmed)?;
        let object = &rest[verb_words..];
        let when = time::mentions(object, self.said_at).into_iter().next();
        let claim = |value: &[Word<'_>], holds| {
            Some(Claim {
                subject: self.subject.clone()?,
                relation: relation.name.clone(),
                value: value_of(relation, value)?,
                holds,
                is_exclusive: relation.exclusive,
                since: when.as_ref().map(|when| when.period.last()).min(self.said_at),
            })
        };
        let undated = &object[..when.as_ref().map_or(object.len(), |when| when.at)];
        let rival = object.iter().position(|word| word.is(&["over", "instead"]));
        let rival = rival.map(|at| &object[at + 1..]).map(|words| match words {
            [of, rest @ ..] if of.is(&["of"]) => rest,
            words => words,
        });
        let chosen = claim(undated, affirms && is_affirmed)?;
        let rejected = rival.filter(|_| chosen.holds).and_then(|rival| claim(rival, false));
        self.claims.extend(rejected.into_iter().chain([chosen]));
        Some(())
    }

    /// Notes whom the clause is about, and returns how many words say so.
    fn take_subject(&mut self, clause: &[Word<'_>]) -> usize {
        let (subject, length) = match clause {
            [first, ..] if first.is(&["i", "i'm", "i've"]) => (self.myself.to_owned(), 1),
            [first, ..] if first.is(&["he", "she"]) => {
                self.subject.take_if(|subject| subject == self.myself);
                return 1;
            }
            [first, ..] if first.is(&["user"]) => ("The user".to_owned(), 1),
            [the, role, ..] if the.is(&["the"]) && role.is(&["user", "customer"]) => {
                ("The user".to_owned(), 2)
            }
            _ => match name_length(clause, false) {
                0 => return 0,
                length => (joined(&clause[..length]), length),
            },
        };
        self.subject = Some(subject);
        length
    }
}

/// How many words such as "really" or "no longer" come first, and whether none is a negation.
fn asides(words: &[Word<'_>]) -> (usize, bool) {
    let is_negation = |word: &Word<'_>| LEXICON.negations.contains(&word.lower);
    let is_aside = |word: &&Word<'_>| is_negation(word) || LEXICON.asides.contains(&word.lower);
    let count = words.iter().take_while(is_aside).count();
    (count, !words[..count].iter().any(is_negation))
}

/// The length of the verb that `words` start with, and whether it affirms the relation.
fn expressed<'a>(
    relation: &'a Relation,
    words: &[Word<'_>],
) -> Option<(&'a Relation, usize, bool)> {
    let affirmed = opening(words, &relation.affirmed_by).map(|length| (relation, length, true));
    affirmed.or_else(|| Some((relation, opening(words, &relation.denied_by)?, false)))
}

/// The length of the first of `phrases` that `words` start with.
fn opening(words: &[Word<'_>], phrases: &[String]) -> Option<usize> {
    phrases.iter().find_map(|phrase| {
        let mut words = words.iter();
        let matches =
            phrase.split(' ').all(|part| words.next().is_some_and(|word| word.lower == part));
        matches.then(|| phrase.split(' ').count())
    })
}

fn value_of(relation: &Relation, words: &[Word<'_>]) -> Option<String> {
    let length = if relation.named {
        name_length(words, false)
    } else {
        words.iter().take_while(|word| !ends_value(word)).count()
    };
    let value = match &words[..length] {
        [value @ .., last] if last.is(&["in", "on", "at"]) => value,
        value => value,
    };
    let is_clear = !LEXICON.pointers.contains(&value.first()?.lower);
    (is_clear && value.len() <= MAX_VALUE_WORDS).then(|| joined(value))
}

fn ends_value(word: &Word<'_>) -> bool {
    LEXICON.value_ends.contains(&word.lower)
}

#[cfg(test)]
mod tests {
    use super::{Claim, claims};

    fn read(text: &str) -> String {
        let show = |Claim { subject, relation, value, holds, .. }| {
            format!("{}{subject}/{relation}/{value}", if holds { "" } else { "NOT " })
        };
        claims(text, "Ines", false, None).into_iter().map(show).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn plain_statements_are_claims() {
        for (text, expected) in [
            ("Omar has moved to New York for work.", "Omar/lives in/New York"),
            ("Omar lives in Leeds and works at Acme.", "Omar/lives in/Leeds; Omar/works at/Acme"),
            ("Omar is tall. He no longer likes green tea.", "NOT Omar/likes/green tea"),
            ("I prefer tabs over spaces", "NOT Ines/prefers/spaces; Ines/prefers/tabs"),
            ("Hi, my new email is i@example.com.", "Ines's email/is/i@example.com"),
            ("Omar's favourite colour is now teal", "Omar's favourite colour/is/teal"),
            ("The launch date has moved to March 3, 2026.", "The launch date/is/March 3 2026"),
        ] {
            assert_eq!(read(text), expected);
        }
    }

    #[test]
    fn doubts_plans_and_other_people_are_not() {
        for text in [
            "Omar lives in Leeds?",
            "If I moved to Leeds, I would cycle.",
            "Omar will move to Leeds. Omar used to live in York.",
            "Omar's sister lives in Leeds.",
            "I have a brother. He lives in Leeds.",
            "I love that idea! My email is broken. I moved to the sofa.",
        ] {
            assert_eq!(read(text), "", "{text}");
        }
    }

    #[test]
    fn a_note_is_denied_by_the_same_words_with_a_not() {
        let note = |text| claims(text, "Ines", true, None).remove(0);
        let (yes, no) =
            (note("The shop accepts cheques."), note("The shop does not accept cheques"));
        assert_eq!((yes.subject, yes.holds), (no.subject, !no.holds));
    }
}
