//! A command line as operands and options, so that the order of options does not matter.

use super::shell;
use crate::action::Vocabulary;
use crate::action::target::Role;
use crate::action::vocabulary::tools::{OptionUse, Tool};

#[derive(Debug)]
pub struct Arguments<'a> {
    argv: &'a [String],
    pub operands: Vec<Operand<'a>>,
    pub options: Vec<Opt<'a>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Operand<'a> {
    pub text: &'a str,
    /// It follows an unknown short option, and may be that option's value.
    pub is_doubtful: bool,
    position: usize,
}

#[derive(Debug)]
pub struct Opt<'a> {
    pub name: String,
    pub value: Option<&'a str>,
    pub usage: Option<OptionUse>,
    position: usize,
}

impl Opt<'_> {
    fn fits(&self, pattern: &str) -> bool {
        let (name, value) = pattern.split_once('=').map_or((pattern, None), |(n, v)| (n, Some(v)));
        self.name == name && value.is_none_or(|value| glob(value, self.value.unwrap_or_default()))
    }
}

/// How a command line fits a shape.
#[derive(Debug, Default)]
pub struct Fit {
    /// The operands that the shape spells out, which are therefore no target.
    pub spelled: Vec<usize>,
    /// How many operands the shape reaches over.
    reach: usize,
    /// A shape that says more wins over one that says less.
    pub strength: usize,
}

/// What a wrapper runs, and where.
pub struct Wrapped {
    pub payload: Vec<String>,
    pub surroundings: Vec<(Role, String)>,
}

impl<'a> Arguments<'a> {
    pub fn split(vocabulary: &Vocabulary, tool: Option<&Tool>, argv: &'a [String]) -> Self {
        let mut arguments = Self { argv, operands: Vec::new(), options: Vec::new() };
        let mut position = 1;
        while let Some(text) = argv.get(position) {
            if text.starts_with('-') && text.len() > 1 {
                let takes_next = arguments.push_option(vocabulary, tool, position);
                position += usize::from(takes_next);
            } else {
                let is_doubtful = tool.is_none()
                    && arguments.options.last().is_some_and(|option| {
                        option.position + 1 == position
                            && option.usage.is_none()
                            && option.value.is_none()
                    });
                arguments.operands.push(Operand { text, is_doubtful, position });
            }
            position += 1;
        }
        for pattern in tool.iter().flat_map(|tool| tool.inert.iter()) {
            arguments.options.retain(|option| !option.fits(pattern));
        }
        arguments
    }

    pub fn program(&self) -> &'a str {
        &self.argv[0]
    }

    /// Adds the option at `position`, and says whether the next argument is its value.
    fn push_option(
        &mut self,
        vocabulary: &Vocabulary,
        tool: Option<&Tool>,
        position: usize,
    ) -> bool {
        let text = self.argv[position].as_str();
        let next = self.argv.get(position + 1).map(String::as_str);
        let usage_of = |name: &str| vocabulary.tools().option(tool, name);
        let (name, attached) = text.split_once('=').map_or((text, None), |(n, v)| (n, Some(v)));
        let is_long = text.starts_with("--")
            || tool.is_none_or(|tool| tool.single_dash)
            || usage_of(name).is_some()
            || is_a_word(name, &usage_of);
        if !is_long {
            return self.push_letters(&usage_of, position);
        }
        let usage =
            usage_of(name).or_else(|| usage_of(&format!("-{name}")).filter(|_| name.len() > 2));
        let takes_next = attached.is_none()
            && next.is_some_and(|next| match usage {
                Some(OptionUse::Switch) => false,
                Some(_) => !next.starts_with("--"),
                None => {
                    name.len() > 2
                        && !name.starts_with("--no-")
                        && self.could_be_value(vocabulary, next)
                }
            });
        let value = attached.or(next.filter(|_| takes_next));
        self.options.push(Opt { name: name.to_owned(), value, usage, position });
        takes_next
    }

    /// `-sXPOST` is `-s` and `-X POST`.
    fn push_letters(
        &mut self,
        usage_of: &dyn Fn(&str) -> Option<OptionUse>,
        position: usize,
    ) -> bool {
        let letters = &self.argv[position][1..];
        for (at, letter) in letters.char_indices() {
            let name = format!("-{letter}");
            let usage = usage_of(&name);
            if usage.is_some_and(|usage| usage != OptionUse::Switch) {
                let attached =
                    Some(&letters[at + letter.len_utf8()..]).filter(|rest| !rest.is_empty());
                let value = attached.or(self.argv.get(position + 1).map(String::as_str));
                self.options.push(Opt { name, value, usage, position });
                return attached.is_none();
            }
            self.options.push(Opt { name, value: None, usage, position });
        }
        false
    }

    /// An unknown option takes the next word, unless that looks like the subcommand or a program.
    fn could_be_value(&self, vocabulary: &Vocabulary, next: &str) -> bool {
        let is_subcommand = || {
            vocabulary.tools().looks.has(next)
                || vocabulary.tools().get(next).is_some()
                || !next.contains(['-', '_', '.', '/', '=']) && vocabulary.is_remedial_verb(next)
        };
        !(next.starts_with('-') || self.operands.is_empty() && is_subcommand())
    }

    /// Matches a shape such as `rollout undo`, `* restart`, `.. delete-*` or `-X=POST`.
    ///
    /// Words match operands from the first on. `*` is any one, and `..` any number of them.
    /// Options match anywhere. `$` says that no operand is left.
    pub fn fit(&self, shape: &str) -> Option<Fit> {
        let mut fit = Fit::default();
        let mut may_skip = false;
        for element in shape.split_whitespace() {
            match element {
                ".." => may_skip = true,
                "$" => (fit.reach == self.operands.len()).then_some(())?,
                option if option.starts_with('-') => self.has_option(option).then_some(())?,
                word => {
                    let end =
                        if std::mem::take(&mut may_skip) { usize::MAX } else { fit.reach + 1 };
                    let mut candidates = fit.reach..end.min(self.operands.len());
                    let at = candidates.find(|&at| glob(word, self.operands[at].text))?;
                    fit.spelled.extend((!word.contains('*')).then_some(at));
                    fit.reach = at + 1;
                }
            }
            fit.strength += strength(element);
        }
        Some(fit)
    }

    pub fn names_target(&self) -> bool {
        self.options.iter().any(|option| option.usage == Some(OptionUse::Target))
    }

    pub fn has_option(&self, pattern: &str) -> bool {
        self.options.iter().any(|option| option.fits(pattern))
    }

    /// What follows `lead`, which is an option (`-c`) or a shape (`exec *`).
    pub fn wrapped(&self, lead: &str) -> Option<Wrapped> {
        let (payload, end, places) = if lead.starts_with('-') {
            let named = self.options.iter().filter(|option| option.name == lead);
            // `-a "name=web state=stopped"` holds settings, and no program.
            let is_program = |value: &&str| !is_settings(value);
            let values =
                named.filter_map(|option| option.value).filter(is_program).map(str::to_owned);
            (values.collect(), self.argv.len(), self.operands.iter().take(1).collect::<Vec<_>>())
        } else {
            let fit = self.fit(lead)?;
            let start = self.operands.get(fit.reach)?.position;
            let places = (0..fit.reach).filter(|at| !fit.spelled.contains(at));
            (self.argv[start..].to_vec(), start, places.map(|at| &self.operands[at]).collect())
        };
        let own = self.options.iter().filter(|option| option.position < end && option.name != lead);
        let options = own.filter_map(|option| match option.usage? {
            OptionUse::Target | OptionUse::Place => Some((Role::Place, option.value?)),
            OptionUse::Scope => Some((Role::Aside, option.value?)),
            _ => None,
        });
        let role = if lead.starts_with('-') { Role::Aside } else { Role::Place };
        let places = places.into_iter().map(|operand| (role, operand.text));
        let without_user = |text: &str| text.rsplit('@').next().unwrap_or(text).to_owned();
        let surroundings =
            places.chain(options).map(|(role, text)| (role, without_user(text))).collect();
        (!Vec::is_empty(&payload)).then_some(Wrapped { payload, surroundings })
    }
}

fn is_settings(text: &str) -> bool {
    let words = shlex::split(text).unwrap_or_default();
    !words.is_empty() && words.iter().all(|word| shell::is_assignment(word))
}

/// Many tools take `-namespace` for `--namespace`.
fn is_a_word(name: &str, usage_of: &dyn Fn(&str) -> Option<OptionUse>) -> bool {
    const LONGEST_CLUSTER: usize = 6;
    let starts_with_option = name.get(..2).is_some_and(|first| usage_of(first).is_some());
    usage_of(&format!("-{name}")).is_some() || name.len() > LONGEST_CLUSTER && !starts_with_option
}

fn strength(element: &str) -> usize {
    match element {
        ".." | "*" => 0,
        option if option.starts_with('-') && option.contains('=') => 2,
        _ => 1,
    }
}

/// Matches with `*` for any run of characters, in any letter case.
fn glob(pattern: &str, text: &str) -> bool {
    let Some((start, pieces)) = pattern.split_once('*') else {
        return pattern.eq_ignore_ascii_case(text);
    };
    let (middle, end) = pieces.rsplit_once('*').unwrap_or(("", pieces));
    let text = text.to_lowercase();
    let between = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let after = |rest: &'_ str, piece: &str| rest.find(piece).map(|at| at + piece.len());
    between.is_some_and(|between| {
        middle
            .split('*')
            .try_fold(0, |at, piece| Some(at + after(&between[at..], piece)?))
            .is_some()
    })
}
