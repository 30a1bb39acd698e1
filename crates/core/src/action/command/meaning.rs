//! What one call does: by its tool's shapes if it has any, and by its words otherwise.

use super::arguments::{Arguments, Fit, Opt};
use super::line::Line;
use super::shell::Call;
use super::{Surroundings, subcommand};
use crate::action::Vocabulary;
use crate::action::step::Step;
use crate::action::target::Role;
use crate::action::vocabulary::file::List;
use crate::action::vocabulary::tools::Tool;
use crate::action::vocabulary::verbs::LOOK;

pub enum Meaning {
    /// It certainly changes nothing.
    Reads,
    /// It is no remedy, but may not be harmless: `git commit`, `unknown-tool status`.
    Unclear,
    Does(Box<Step>),
}

impl Meaning {
    fn of_looking(is_certain: bool) -> Self {
        if is_certain { Self::Reads } else { Self::Unclear }
    }
}

impl From<Option<Step>> for Meaning {
    fn from(step: Option<Step>) -> Self {
        step.map_or(Self::Unclear, |step| Self::Does(Box::new(step)))
    }
}

/// The shape of a tool that a command line fits best.
enum Shape<'a> {
    Reads,
    Does(&'a str, Fit),
    Prepares,
}

pub fn of(
    vocabulary: &Vocabulary,
    tool: Option<&Tool>,
    arguments: &Arguments<'_>,
    around: &Surroundings,
) -> Meaning {
    let is_trusted = tool.is_some_and(|tool| tool.conventional);
    if is_rehearsal(vocabulary, arguments) {
        return Meaning::of_looking(is_trusted);
    }
    let mut line = Line::of_tool(vocabulary, arguments.program(), tool);
    match tool.and_then(|tool| best_shape(tool, arguments)) {
        Some(Shape::Reads) => return Meaning::Reads,
        Some(Shape::Prepares) => return Meaning::Unclear,
        Some(Shape::Does(prose, fit)) => read_shape(&mut line, prose, &fit, arguments),
        None => {
            let found = subcommand::find(vocabulary, arguments);
            if let Some(look) = found.as_ref().filter(|found| found.verb.senses.is_only(LOOK)) {
                let is_certain =
                    is_trusted && !subcommand::is_in_doubt(vocabulary, look, arguments);
                return Meaning::of_looking(is_certain);
            }
            match best_shape(&vocabulary.tools().any, arguments).filter(|_| found.is_none()) {
                Some(Shape::Does(prose, fit)) => read_shape(&mut line, prose, &fit, arguments),
                _ => read_subcommand(&mut line, found, arguments),
            }
        }
    }
    line.finish(&arguments.options, around).into()
}

/// `Flags.disable(:search)`: a program is read for its first verb.
pub fn of_code(vocabulary: &Vocabulary, code: &str, around: &Surroundings) -> Meaning {
    let mut line = Line::new(vocabulary);
    line.say("run");
    line.add(Role::Object, code);
    line.finish(&[], around).into()
}

/// `echo 1 > /proc/sys/vm/drop_caches` changes something, and `ps > out.txt` only keeps a note.
pub fn of_writing(
    vocabulary: &Vocabulary,
    call: &Call,
    file: &str,
    around: &Surroundings,
) -> Meaning {
    let program = call.argv.first().map_or("", String::as_str);
    let content = call.argv.get(1..).unwrap_or_default();
    let is_nothing = |text: &String| text.is_empty() || text == "/dev/null";
    let is_emptied = content.iter().all(is_nothing) && call.input.is_empty();
    let mut line = Line::new(vocabulary);
    match program {
        "" | ":" | "true" | "echo" | "cat" if is_emptied => line.say("empty"),
        "echo" | "printf" | "cat" => line.say("set"),
        _ => return Meaning::Unclear,
    }
    line.add(Role::Object, file);
    content.iter().for_each(|text| line.add_operand(Role::Object, text));
    line.finish(&[], around).into()
}

/// Whether the call itself may change something, as starting a container to run `ls` in does.
pub fn prepares(tool: &Tool, arguments: &Arguments<'_>) -> bool {
    tool.prepares.iter().any(|shape| arguments.fit(shape).is_some())
}

fn is_rehearsal(vocabulary: &Vocabulary, arguments: &Arguments<'_>) -> bool {
    let rehearses = |option: &&Opt<'_>| vocabulary.tools().rehearsals.has(&option.name);
    let last = arguments.options.iter().rfind(rehearses);
    last.is_some_and(|option| matches!(option.value, None | Some("true" | "client" | "server")))
}

/// The shape that says most wins. Between equals, reading is the last thing to assume.
fn best_shape<'a>(tool: &'a Tool, arguments: &Arguments<'_>) -> Option<Shape<'a>> {
    let best_fit = |shapes: &List| {
        shapes.iter().filter_map(|shape| arguments.fit(shape)).max_by_key(|fit| fit.strength)
    };
    let reads = best_fit(&tool.reads).map(|fit| (fit.strength, Shape::Reads));
    let prepares = best_fit(&tool.prepares).map(|fit| (fit.strength, Shape::Prepares));
    let does = tool.does.iter().filter_map(|(prose, shapes)| {
        best_fit(shapes).map(|fit| (fit.strength, Shape::Does(prose, fit)))
    });
    let shapes = reads.into_iter().chain(prepares).chain(does);
    shapes.max_by_key(|(strength, _)| *strength).map(|(_, shape)| shape)
}

fn read_shape(line: &mut Line<'_>, prose: &str, fit: &Fit, arguments: &Arguments<'_>) {
    line.say(prose);
    let mut role = Role::Object;
    for (at, operand) in arguments.operands.iter().enumerate() {
        if operand.text == "where" {
            role = Role::Detail;
        }
        if !fit.spelled.contains(&at) {
            line.add_operand(role, operand.text);
        }
    }
}

/// Operands before the subcommand say what sort of thing it acts on, and those after it which.
fn read_subcommand(
    line: &mut Line<'_>,
    found: Option<subcommand::Subcommand>,
    arguments: &Arguments<'_>,
) {
    let verb_at = found.as_ref().and_then(|found| found.operand);
    if let Some(found) = found {
        line.take_verb(found.verb, found.words);
    }
    let is_followed = |at: &usize| arguments.names_target() || at + 1 < arguments.operands.len();
    let groups = verb_at.filter(is_followed).unwrap_or(0);
    for (at, operand) in arguments.operands.iter().enumerate() {
        let role = if at < groups || operand.is_doubtful { Role::Detail } else { Role::Object };
        if Some(at) != verb_at {
            line.add_operand(role, operand.text);
        }
    }
}
