//! Reads actions that are typed at a shell or at a database's prompt.

mod arguments;
mod line;
mod meaning;
mod recognise;
mod shell;
mod sql;
mod subcommand;

use super::step::Step;
use super::target::Role;
use super::vocabulary::tools::{Payload, Tool};
use super::{MAX_STEPS, Reading, Vocabulary, prose};
use arguments::Arguments;
use meaning::Meaning;
use recognise::Language;
use shell::Call;

/// How many times a command may be wrapped in another: `ssh`, `sudo`, `sh -c`, `$(...)`.
const MAX_DEPTH: usize = 8;

/// What a command does. None if the text is prose.
pub fn read(vocabulary: &Vocabulary, text: &str) -> Option<Reading> {
    let text = recognise::without_prompt(text);
    let mut reader = Reader { vocabulary, reading: Reading { steps: Vec::new(), read_only: true } };
    match recognise::language(vocabulary, text)? {
        Language::Shell => {
            let (command, remark) = recognise::split_remark(text);
            let (script, has_placeholders) = recognise::fill_placeholders(command);
            reader.reading.read_only = !has_placeholders && remark.is_none();
            let place = remark.and_then(|remark| remark.strip_prefix("on "));
            let words = Vec::from_iter(place.map(|place| (Role::Place, place.to_owned())));
            reader.script(&script, &Surroundings { words, depth: 0 });
            reader.heed_comment(text);
        }
        Language::Sql => reader.sql(text, &Surroundings::default()),
        Language::Code => reader.note(meaning::of_code(vocabulary, text, &Surroundings::default())),
        Language::Bare(tool) => reader.script(&format!("{tool} {text}"), &Surroundings::default()),
    }
    Some(reader.reading)
}

/// What a text does when a shell runs it as it stands.
pub fn read_script(vocabulary: &Vocabulary, script: &str) -> Reading {
    let mut reader = Reader { vocabulary, reading: Reading { steps: Vec::new(), read_only: true } };
    reader.script(script, &Surroundings::default());
    reader.reading
}

/// What the commands around a command say about it.
#[derive(Debug, Default, Clone)]
struct Surroundings {
    /// The host that `ssh` names, the pods that a pipe picks out.
    words: Vec<(Role, String)>,
    depth: usize,
}

struct Reader<'a> {
    vocabulary: &'a Vocabulary,
    reading: Reading,
}

impl Reader<'_> {
    fn script(&mut self, script: &str, around: &Surroundings) {
        let parsed = shell::parse(script);
        self.reading.read_only &= parsed.is_understood;
        for call in &parsed.calls {
            let mut around = Surroundings { depth: around.depth + 1, ..around.clone() };
            if around.depth > MAX_DEPTH || self.reading.steps.len() >= MAX_STEPS {
                self.reading.read_only = false;
                return;
            }
            call.substitutions.iter().for_each(|inner| self.script(inner, &around));
            let hints = call.input.iter().filter(|text| !self.vocabulary.tools().looks.has(text));
            around.words.extend(hints.map(|text| (Role::Detail, text.clone())));
            let steps_before = self.reading.steps.len();
            self.call(&call.argv, call, &around);
            if let Some(file) = &call.output {
                self.reading.read_only = false;
                if self.reading.steps.len() == steps_before {
                    self.note(meaning::of_writing(self.vocabulary, call, file, &around));
                }
            }
        }
    }

    fn call(&mut self, argv: &[String], call: &Call, around: &Surroundings) {
        let argv = &argv[argv.iter().take_while(|word| shell::is_assignment(word)).count()..];
        let Some(program) = argv.first() else {
            return;
        };
        let tool = self.vocabulary.tools().get(program);
        // A script in the working folder may share a tool's name and nothing else.
        self.reading.read_only &= !program.starts_with('.');
        let arguments = Arguments::split(self.vocabulary, tool, argv);
        if !tool.is_some_and(|tool| self.look_inside(tool, &arguments, call, around)) {
            self.note(meaning::of(self.vocabulary, tool, &arguments, around));
        }
    }

    /// Reads what a wrapper runs. False if this call runs nothing.
    fn look_inside(
        &mut self,
        tool: &Tool,
        arguments: &Arguments<'_>,
        call: &Call,
        around: &Surroundings,
    ) -> bool {
        let mut around = Surroundings { depth: around.depth + 1, ..around.clone() };
        around.words.extend(tool.about.iter().map(|about| (Role::Aside, about.to_owned())));
        let given =
            |(lead, payload): &(String, Payload)| Some((arguments.wrapped(lead)?, *payload));
        let (inner, payload) = if let Some((wrapped, payload)) = tool.runs.iter().find_map(given) {
            around.words.extend(wrapped.surroundings);
            (wrapped.payload, payload)
        } else if let Some(payload) = tool.takes_on_input().filter(|_| !call.input.is_empty()) {
            // What reaches a client through a pipe may have been altered on the way.
            self.reading.read_only = false;
            around.words.retain(|(role, _)| *role != Role::Detail);
            around.words.extend(
                arguments.operands.iter().map(|host| (Role::Detail, host.text.to_owned())).take(1),
            );
            (call.input.clone(), payload)
        } else {
            return false;
        };
        self.reading.read_only &= !meaning::prepares(tool, arguments);
        match payload {
            _ if around.depth > MAX_DEPTH => self.note(Meaning::Unclear),
            Payload::Command => self.call(&inner, call, &around),
            Payload::Script => self.script(&inner.join(" "), &around),
            Payload::Sql => self.sql(&inner.join(";"), &around),
            Payload::Code => {
                self.note(meaning::of_code(self.vocabulary, &inner.join(" "), &around))
            }
        }
        true
    }

    fn sql(&mut self, text: &str, around: &Surroundings) {
        let mut statements = sql::statements(text);
        for statement in statements.by_ref().take(MAX_STEPS) {
            self.note(sql::meaning(self.vocabulary, statement, around));
        }
        self.reading.read_only &= statements.next().is_none();
    }

    fn note(&mut self, meaning: Meaning) {
        self.reading.read_only &= matches!(meaning, Meaning::Reads);
        if let Meaning::Does(step) = meaning {
            self.reading.steps.push(*step);
        }
    }

    /// `kubectl edit cm web  # raise the timeout` says what it does only in its comment.
    fn heed_comment(&mut self, text: &str) {
        let Some((_, comment)) = text.rsplit_once(" # ").filter(|(_, c)| !c.contains(['`', '\n']))
        else {
            return;
        };
        let is_vague = |step: &&mut Step| self.vocabulary.verbs().is_vague(&step.verb);
        let Some(step) = self.reading.steps.last_mut().filter(is_vague) else { return };
        if let Some(mut told) = prose::read(self.vocabulary, comment).steps.into_iter().next() {
            told.terms.append(&mut step.terms);
            told.gloss = format!("{} {}", told.gloss, step.gloss);
            *step = told;
        }
    }
}
