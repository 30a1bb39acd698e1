//! What one call does: by its tool's shapes if it has any, and by its words otherwise.

use super::Surroundings;
use super::arguments::{Arguments, Fit, Opt};
use super::shell::Call;
use crate::action::Vocabulary;
use crate::action::step::{Draft, Step};
use crate::action::target::Role;
use crate::action::vocabulary::file::List;
use crate::action::vocabulary::tools::{OptionUse, Tool, program_name};
use crate::action::vocabulary::verbs::{CHANGE, DISABLE, ENABLE, Found, LOOK, RUN, Senses};
use crate::action::word::{Form, Word};

/// A subcommand is looked for among this many operands.
const DEEPEST_SUBCOMMAND: usize = 6;
/// One argument can be a whole manifest.
const MAX_WORDS: usize = 96;

pub enum Meaning {
    /// It certainly changes nothing.
    Reads,
    /// It is no remedy, but may not be harmless: `git push`, `unknown-tool status`.
    Unclear,
    Does(Box<Step>),
}

impl From<Step> for Meaning {
    fn from(step: Step) -> Self {
        Self::Does(Box::new(step))
    }
}

pub fn of(
    vocabulary: &Vocabulary,
    tool: Option<&Tool>,
    arguments: &Arguments<'_>,
    around: &Surroundings,
) -> Meaning {
    let certainly = |is_certain| if is_certain { Meaning::Reads } else { Meaning::Unclear };
    let fits = |shapes: &List| {
        shapes.iter().filter_map(|shape| arguments.fit(shape)).max_by_key(|fit| fit.strength)
    };
    if is_rehearsal(vocabulary, arguments) {
        return certainly(tool.is_some_and(|tool| tool.conventional));
    }
    let mut line = Line::new(vocabulary);
    if let Some(tool) = tool {
        let does = tool.does.iter().filter_map(|(prose, shapes)| Some((prose, fits(shapes)?)));
        let does = does.max_by_key(|(_, fit)| fit.strength);
        let outranks =
            |fit: Fit| does.as_ref().is_none_or(|(_, does)| fit.strength > does.strength);
        if fits(&tool.prepares).is_some_and(outranks) {
            return Meaning::Unclear;
        }
        if fits(&tool.reads).is_some_and(outranks) {
            return Meaning::Reads;
        }
        tool.about.iter().for_each(|about| line.add(Role::Aside, about));
        if let Some((prose, fit)) = does {
            line.read_shape(prose, &fit, arguments);
            return line.finish(arguments.options.as_slice(), around);
        }
    }
    line.read_unknown(arguments, tool.is_some());
    if line.draft.verb.is_only(LOOK) {
        let intervenes =
            arguments.operands.iter().any(|operand| line.is_plain_remedy(operand.text));
        return certainly(tool.is_some_and(|tool| tool.conventional) && !intervenes);
    }
    line.finish(arguments.options.as_slice(), around)
}

/// `Flags.disable(:search)`: a program is read for its first verb.
pub fn of_code(vocabulary: &Vocabulary, code: &str, around: &Surroundings) -> Meaning {
    let mut line = Line::new(vocabulary);
    line.draft.verb = Senses::of(RUN);
    line.add(Role::Object, code);
    line.finish(&[], around)
}

/// `echo 1 > /proc/sys/vm/drop_caches` changes something, and `ps > out.txt` only keeps a note.
pub fn write(
    vocabulary: &Vocabulary,
    call: &Call,
    file: &str,
    around: &Surroundings,
) -> Option<Step> {
    let mut line = Line::new(vocabulary);
    let (program, content) =
        call.argv.split_first().map_or(("", &[][..]), |(p, rest)| (p.as_str(), rest));
    let is_emptied =
        content.iter().all(|text| text.is_empty() || text == "/dev/null") && call.input.is_empty();
    match program {
        "" | ":" | "true" | "echo" | "cat" if is_emptied => line.say("empty"),
        "echo" | "printf" | "cat" => line.say("set"),
        _ => return None,
    }
    line.add(Role::Object, file);
    content.iter().for_each(|text| line.add_setting(Role::Object, text));
    Some(line.step(around))
}

fn is_rehearsal(vocabulary: &Vocabulary, arguments: &Arguments<'_>) -> bool {
    let is_off = |option: &Opt<'_>| matches!(option.value, Some("none" | "false" | "0"));
    let mut rehearsals =
        arguments.options.iter().filter(|o| vocabulary.tools().rehearsals.has(&o.name)).peekable();
    rehearsals.peek().is_some() && !rehearsals.any(is_off)
}

/// A command line on its way to being a step.
struct Line<'a> {
    vocabulary: &'a Vocabulary,
    draft: Draft,
}

impl<'a> Line<'a> {
    fn new(vocabulary: &'a Vocabulary) -> Self {
        Self { vocabulary, draft: Draft::default() }
    }

    fn read_shape(&mut self, prose: &str, fit: &Fit, arguments: &Arguments<'_>) {
        self.say(prose);
        let operands = arguments.operands.iter().enumerate();
        let mut role = Role::Object;
        for (_, operand) in operands.filter(|(at, _)| !fit.spelled.contains(at)) {
            if operand.text == "where" {
                role = Role::Detail;
            }
            self.add_operand(role, operand.text);
        }
    }

    /// Takes the verb, and any words after it, from a phrase in the vocabulary.
    fn say(&mut self, prose: &str) {
        let words = self.vocabulary.words(prose);
        let verb = self.vocabulary.verbs().opening(&words).unwrap_or_default();
        self.take_verb(verb, words, Role::Object);
    }

    fn take_verb(&mut self, verb: Found, words: Vec<Word>, role: Role) {
        self.draft.spelling = verb.positions.first().map(|&at| words[at].stem.clone());
        let others = words.into_iter().enumerate().filter(|(at, _)| !verb.positions.contains(at));
        self.draft.add(role, others.map(|(_, word)| word));
        self.draft.verb = verb.senses;
    }

    /// The verb is in a subcommand, or else in a switch or in the program's own name.
    fn read_unknown(&mut self, arguments: &Arguments<'_>, is_known_tool: bool) {
        let program = program_name(arguments.program());
        let operands =
            arguments.operands.iter().take(DEEPEST_SUBCOMMAND).map(|operand| operand.text);
        let switches = arguments
            .options
            .iter()
            .filter(|option| option.usage.is_none() && option.name.len() > 2);
        let switches = switches.map(|option| option.name.as_str());
        let subcommands = operands.enumerate().map(|(at, text)| (Some(at), text));
        let candidates = subcommands.chain(switches.chain([program]).map(|text| (None, text)));
        let verbs = candidates.filter_map(|(at, text)| Some((at, text, self.verb_in(text)?)));
        let best = verbs.min_by_key(|(at, text, (verb, words))| {
            let is_group = words.len() == 1 && self.vocabulary.nouns().knows(&words[0])
                || verb.senses.has(RUN);
            (is_group, at.is_none(), text.contains(['/', '.', '=']))
        });
        let (verb_at, verb_text) = best.as_ref().map_or((None, ""), |(at, text, _)| (*at, *text));
        if let Some((.., (verb, words))) = best {
            self.take_verb(verb, words, Role::Object);
        }
        let is_last = verb_at.is_some_and(|at| at + 1 == arguments.operands.len())
            && arguments.options.iter().all(|option| option.usage != Some(OptionUse::Target));
        for (at, operand) in
            arguments.operands.iter().enumerate().filter(|(at, _)| Some(*at) != verb_at)
        {
            let is_group = verb_at.is_some_and(|verb_at| at < verb_at) && !is_last;
            self.add_operand(
                if is_group || operand.is_doubtful { Role::Detail } else { Role::Object },
                operand.text,
            );
        }
        if !is_known_tool && verb_text != program {
            self.add(Role::Aside, program.trim_end_matches("ctl").trim_end_matches("cli"));
        }
    }

    /// The verb in `restart`, `reboot-db-instance`, `ps:restart` or `--thaw`.
    fn verb_in(&self, text: &str) -> Option<(Found, Vec<Word>)> {
        let words = self.vocabulary.words(text);
        let is_setting = text.contains('=') && !text.contains('/') || text.contains(' ');
        let verb = self.first_verb(&words).filter(|_| !is_setting)?;
        Some((verb, words))
    }

    fn first_verb(&self, words: &[Word]) -> Option<Found> {
        let verbs = self.vocabulary.verbs();
        let verb_at = |at: usize| {
            if self.vocabulary.tools().looks.has(&words[at].text) {
                return Some(Found { senses: Senses::of(LOOK), positions: vec![at] });
            }
            let verb = verbs.opening(&words[at..]).filter(|verb| !verb.senses.has(LOOK))?;
            let is_word =
                verb.positions.len() > 1 || self.vocabulary.grammar_of(&words[at].text).is_none();
            (verbs.is_base_form(&words[at]) && is_word).then(|| verb.shifted(at))
        };
        let is_noun = |verb: &Found| {
            verb.positions.len() == 1 && self.vocabulary.nouns().knows(&words[verb.positions[0]])
        };
        (0..words.len().min(MAX_WORDS)).filter_map(verb_at).min_by_key(is_noun)
    }

    fn is_plain_remedy(&self, text: &str) -> bool {
        self.verb_in(text).is_some_and(|(verb, words)| {
            words.len() == 1
                && self.vocabulary.verbs().is_remedial(&verb.senses)
                && !self.vocabulary.nouns().knows(&words[0])
        })
    }

    fn add_operand(&mut self, role: Role, text: &str) {
        if let Some((host, path)) = url(text) {
            self.add(Role::Aside, host);
            self.add_setting(role, path);
        } else if let Some((old, new)) = substitution(text) {
            self.draft.old_value = self.vocabulary.words(old).iter().find_map(Word::amount);
            self.add_setting(role, new);
        } else {
            self.add_setting(role, text);
        }
    }

    fn add_option(&mut self, option: &Opt<'_>) {
        let value = option.value.unwrap_or_default();
        let role = if self.draft.verb.has(CHANGE) { Role::Object } else { Role::Detail };
        match option.usage {
            Some(OptionUse::Switch | OptionUse::Ignored) => {}
            Some(OptionUse::Place) => self.add(Role::Aside, value),
            Some(OptionUse::Target) => self.add(Role::Object, value),
            Some(OptionUse::OldValue) => {
                self.draft.old_value = self.vocabulary.words(value).iter().find_map(Word::amount);
            }
            Some(OptionUse::Value) | None => {
                let is_own_verb = self
                    .draft
                    .spelling
                    .as_ref()
                    .is_some_and(|stem| option.name.trim_start_matches('-').starts_with(stem));
                if option.name.len() > 2 && !is_own_verb {
                    self.add(role, &option.name);
                }
                self.add_setting(if is_own_verb { Role::Object } else { role }, value);
            }
        }
    }

    fn add_setting(&mut self, role: Role, text: &str) {
        let start = self.draft.words.len();
        self.add(role, text);
        let amounts = self.draft.words[start..].iter().filter_map(|(_, word)| word.amount());
        self.draft.new_values.extend(amounts.filter(|_| role == Role::Object));
    }

    fn add(&mut self, role: Role, text: &str) {
        let room = MAX_WORDS.saturating_sub(self.draft.words.len());
        if room == 0 || text.starts_with('$') {
            return;
        }
        let is_said =
            |word: &Word| !word.is_punctuation() && !self.vocabulary.tools().noise.has(&word.text);
        let as_name = |word: Word| {
            if word.form == Form::Plain { Word { form: Form::Proper, ..word } } else { word }
        };
        let words = self.vocabulary.words(text).into_iter().filter(is_said).map(as_name);
        self.draft.add(role, words.take(room));
    }

    fn finish(mut self, options: &[Opt<'_>], around: &Surroundings) -> Meaning {
        if self.draft.verb.is_only(RUN) {
            let said: Vec<Word> = self
                .draft
                .words
                .iter()
                .filter(|(role, _)| *role == Role::Object)
                .map(|(_, word)| word.clone())
                .collect();
            match self.first_verb(&said) {
                Some(verb) if verb.senses.is_only(LOOK) => return Meaning::Unclear,
                Some(verb) => {
                    self.draft.words.retain(|(role, _)| *role != Role::Object);
                    self.take_verb(verb, said, Role::Object);
                }
                None => {}
            }
        }
        options.iter().for_each(|option| self.add_option(option));
        self.step(around).into()
    }

    fn step(mut self, around: &Surroundings) -> Step {
        around.words.iter().for_each(|(role, text)| self.add(*role, text));
        self.follow_switch_value();
        self.draft.finish(self.vocabulary)
    }

    /// `cache=false` disables the cache, and so does `disable_cache=true`.
    fn follow_switch_value(&mut self) {
        let verbs = self.vocabulary.verbs();
        let words: Vec<Word> = self.draft.words.iter().map(|(_, word)| word.clone()).collect();
        let value = words.iter().enumerate().find_map(|(at, word)| match word.text.as_str() {
            "true" | "on" | "yes" if !word.joined => Some((at, true)),
            "false" | "off" | "no" if word.form != Form::Part => Some((at, false)),
            _ => None,
        });
        let Some((at, is_on)) = value.filter(|_| verbs.is_vague(&self.draft.verb)) else { return };
        let turns_off = |word: &Word| {
            verbs.opening(std::slice::from_ref(word)).is_some_and(|verb| verb.senses.has(DISABLE))
        };
        let is_inverted = words[at.saturating_sub(4)..at].iter().any(turns_off);
        self.draft.verb = Senses::of(if is_on == is_inverted { DISABLE } else { ENABLE });
        self.draft.words.remove(at);
    }
}

/// The host and the path of `https://host/path` or `host:9200/path`.
fn url(text: &str) -> Option<(&str, &str)> {
    let (has_scheme, rest) = text.split_once("://").map_or((false, text), |(_, rest)| (true, rest));
    let (host, path) = rest.split_once('/')?;
    let has_port = host.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    (has_scheme && text.starts_with("http") || has_port).then_some((host, path))
}

/// The two halves of sed's `s/old/new/`.
fn substitution(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix('s')?;
    let delimiter = rest.chars().next().filter(|c| "/|#,@".contains(*c))?;
    let mut parts = rest.split(delimiter).skip(1);
    let halves = parts.next().zip(parts.next());
    parts.next().and(halves)
}
