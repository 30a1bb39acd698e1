//! Reads actions that are typed at a shell or at a database's prompt.

mod arguments;
mod meaning;
mod recognise;
mod shell;
mod sql;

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
            let (script, has_placeholders) = recognise::fill_placeholders(text);
            reader.reading.read_only = !has_placeholders;
            reader.script(&script, &Surroundings::default());
            reader.heed_comment(text);
        }
        Language::Sql => reader.sql(text, &Surroundings::default()),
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
            around.words.extend(call.input.iter().map(|text| (Role::Detail, text.clone())));
            let steps_before = self.reading.steps.len();
            self.call(&call.argv, call, &around);
            if let Some(file) = &call.output {
                let is_the_point = self.reading.steps.len() == steps_before;
                let step =
                    is_the_point.then(|| meaning::write(self.vocabulary, call, file, &around));
                self.note(step.flatten().map_or(Meaning::Unclear, Meaning::from));
            }
        }
    }

    fn call(&mut self, argv: &[String], call: &Call, around: &Surroundings) {
        let argv = &argv[argv.iter().take_while(|word| shell::is_assignment(word)).count()..];
        let Some(program) = argv.first() else { return };
        let tool = self.vocabulary.tools().get(program);
        // A script in the working folder may share a tool's name and nothing else.
        self.reading.read_only &= !program.starts_with('.');
        let arguments = Arguments::split(self.vocabulary, tool, argv);
        if !tool.is_some_and(|tool| self.unwrap(tool, &arguments, call, around)) {
            self.note(meaning::of(self.vocabulary, tool, &arguments, around));
        }
    }

    /// Reads what a wrapper runs. False if this call runs nothing.
    fn unwrap(
        &mut self,
        tool: &Tool,
        arguments: &Arguments<'_>,
        call: &Call,
        around: &Surroundings,
    ) -> bool {
        let wrapped =
            tool.runs.iter().find_map(|(lead, payload)| Some((arguments.wrapped(lead)?, *payload)));
        let mut around = Surroundings { depth: around.depth + 1, ..around.clone() };
        around.words.extend(tool.about.iter().map(|about| (Role::Aside, about.to_owned())));
        let Some((wrapped, payload)) = wrapped else {
            let takes_sql = tool.runs.iter().any(|(_, payload)| *payload == Payload::Sql);
            let piped = call.input.iter().filter(|text| takes_sql && sql::is_statement(text));
            around.words.retain(|(role, _)| *role != Role::Detail);
            // What reaches a client through a pipe may have been altered on the way.
            return piped.map(|text| self.sql(text, &around)).count() > 0 && {
                self.reading.read_only = false;
                true
            };
        };
        around.words.extend(wrapped.surroundings);
        match payload {
            _ if around.depth > MAX_DEPTH => self.note(Meaning::Unclear),
            Payload::Command => self.call(&wrapped.payload, call, &around),
            Payload::Script => self.script(&wrapped.payload.join(" "), &around),
            Payload::Sql => self.sql(&wrapped.payload.join(";"), &around),
            Payload::Code => {
                self.note(meaning::of_code(self.vocabulary, &wrapped.payload.join(" "), &around))
            }
        }
        true
    }

    fn sql(&mut self, text: &str, around: &Surroundings) {
        for statement in sql::statements(text).iter().take(MAX_STEPS + 1) {
            self.note(sql::meaning(self.vocabulary, statement, around));
        }
        self.reading.read_only &= sql::statements(text).len() <= MAX_STEPS;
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
