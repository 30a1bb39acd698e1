//! The shapes of tools' command lines.

use foldhash::HashMap;

use super::VocabularyError;
use super::file::{CommandsEntry, File, List, ToolEntry};

/// The tool whose shapes SQL statements are read with.
pub const SQL: &str = "sql";

/// What a tool runs on its caller's behalf.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Payload {
    /// The remaining arguments, as they are: `sudo`.
    Command,
    /// Text for a shell to read: `ssh`, `sh -c`.
    Script,
    Sql,
    /// A program in some other language.
    Code,
}

/// What the value of an option says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OptionUse {
    /// The option takes no value.
    Switch,
    Ignored,
    /// A namespace or a region, which prose seldom bothers to name.
    Scope,
    Place,
    Target,
    Origin,
    Destination,
    OldValue,
    /// A setting, or whatever else the option is named after.
    Value,
}

#[derive(Debug, Default)]
pub struct Tool {
    pub about: List,
    /// Its subcommands are named by what they do, so `list` and `describe` can be trusted.
    pub conventional: bool,
    /// Its long options start with one dash.
    pub single_dash: bool,
    pub runs: Vec<(String, Payload)>,
    pub reads: List,
    pub prepares: List,
    /// Options that are as good as absent: `-X=GET`.
    pub inert: List,
    /// What it does, in prose, and the shapes that do that.
    pub does: Vec<(String, List)>,
    options: Options,
}

#[derive(Debug, Default)]
struct Options(HashMap<String, OptionUse>);

#[derive(Default)]
pub struct Tools {
    all: Vec<Tool>,
    by_name: HashMap<String, usize>,
    /// Tools whose commands people write without the tool's name, in capitals.
    bare: Vec<String>,
    options: Options,
    /// Holds the shapes that are tried where a command has no verb of its own.
    pub any: Tool,
    pub looks: List,
    pub noise: List,
    pub rehearsals: List,
}

impl Tools {
    pub fn new(files: &[File]) -> Result<Self, VocabularyError> {
        let mut tools = Self::default();
        for file in files {
            tools.add_conventions(&file.commands);
            for (name, entry) in &file.tools {
                let at = *tools.by_name.entry(name.clone()).or_insert(tools.all.len());
                if at == tools.all.len() {
                    tools.all.push(Tool::default());
                }
                tools.all[at].add(entry)?;
                tools.by_name.extend(entry.names.iter().map(|alias| (alias.to_owned(), at)));
                tools.bare.extend(entry.bare.then(|| name.clone()));
            }
        }
        Ok(tools)
    }

    fn add_conventions(&mut self, entry: &CommandsEntry) {
        self.any.does.extend(entry.does.clone());
        self.looks.add(&entry.looks);
        self.noise.add(&entry.noise);
        self.rehearsals.add(&entry.rehearsals);
        self.options.add(&entry.switches, OptionUse::Switch);
        self.options.add(&entry.ignore, OptionUse::Ignored);
        self.options.add(&entry.scope, OptionUse::Scope);
        self.options.add(&entry.place, OptionUse::Place);
        self.options.add(&entry.target, OptionUse::Target);
        self.options.add(&entry.origin, OptionUse::Origin);
        self.options.add(&entry.destination, OptionUse::Destination);
        self.options.add(&entry.old_value, OptionUse::OldValue);
    }

    /// The tool behind `kubectl`, `/usr/bin/kubectl` or `kafka-topics.sh`.
    pub fn get(&self, program: &str) -> Option<&Tool> {
        self.by_name.get(program_name(program)).map(|&at| &self.all[at])
    }

    pub fn bare(&self) -> impl Iterator<Item = (&str, &Tool)> {
        self.bare.iter().filter_map(|name| Some((name.as_str(), self.get(name)?)))
    }

    /// The tool's own use of an option, or else the usual one. `--*-id` stands for `--vpc-id`.
    pub fn option(&self, tool: Option<&Tool>, name: &str) -> Option<OptionUse> {
        let by_ending = || {
            let (_, ending) = name.strip_prefix("--")?.rsplit_once('-')?;
            self.options.0.get(&format!("--*-{ending}"))
        };
        let own = tool.and_then(|tool| tool.options.0.get(name));
        own.or_else(|| self.options.0.get(name)).or_else(by_ending).copied()
    }
}

pub fn program_name(program: &str) -> &str {
    let name = program.rsplit('/').next().unwrap_or(program);
    let mut extensions = [".sh", ".py", ".rb", ".pl", ".php", ".exe"].into_iter();
    extensions.find_map(|extension| name.strip_suffix(extension)).unwrap_or(name)
}

impl Tool {
    /// What it makes of text that is piped into it.
    pub fn takes_on_input(&self) -> Option<Payload> {
        self.runs.iter().find(|(lead, _)| lead == "<").map(|&(_, payload)| payload)
    }

    fn add(&mut self, entry: &ToolEntry) -> Result<(), VocabularyError> {
        self.about.add(&entry.about);
        self.conventional |= entry.conventional;
        self.single_dash |= entry.single_dash;
        self.reads.add(&entry.reads);
        self.prepares.add(&entry.prepares);
        self.inert.add(&entry.inert);
        self.does.extend(entry.does.clone());
        self.options.add(&entry.switches, OptionUse::Switch);
        self.options.add(&entry.ignore, OptionUse::Ignored);
        self.options.add(&entry.scope, OptionUse::Scope);
        self.options.add(&entry.place, OptionUse::Place);
        self.options.add(&entry.target, OptionUse::Target);
        self.options.add(&entry.values, OptionUse::Value);
        for shape in entry.runs.iter() {
            let (lead, payload) = shape.rsplit_once(' ').unwrap_or(("", shape));
            let payload = match payload {
                "COMMAND" => Payload::Command,
                "SCRIPT" => Payload::Script,
                "SQL" => Payload::Sql,
                "CODE" => Payload::Code,
                _ => return Err(VocabularyError::NoPayload(shape.to_owned())),
            };
            if lead.starts_with('-') {
                self.options.0.entry(lead.to_owned()).or_insert(OptionUse::Ignored);
            }
            self.runs.push((lead.to_owned(), payload));
        }
        Ok(())
    }
}

impl Options {
    fn add(&mut self, names: &List, usage: OptionUse) {
        self.0.extend(names.iter().map(|name| (name.to_owned(), usage)));
    }
}
