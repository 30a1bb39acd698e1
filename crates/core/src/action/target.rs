//! What an action is done to, as terms that can be looked for in another wording.

use super::Vocabulary;
use super::amount::Amount;
use super::vocabulary::file::NounClass;
use super::vocabulary::nouns::{NounId, Nouns};
use super::word::{Form, Grammar, Word};

/// Comparing two targets costs the product of their terms.
pub const MAX_TERMS: usize = 48;

/// The part that a word plays in its step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// What is acted on: "restart *nginx* on web-1".
    Object,
    /// Where, or whose: "restart nginx on *web-1*".
    Place,
    Origin,
    Destination,
    /// What narrows it down: a relative clause, an option.
    Detail,
    /// Why, when, or with which tool. It can confirm a match but never contradict one.
    Aside,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Known(NounClass),
    /// Written as a name: `Billing`, `billing-api`, `db7`.
    Name,
    /// It picks out exactly one thing: an address, a version or an id.
    Label(Label),
    /// Any other word. It may be a name, or only a description.
    Word,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    Address,
    Version,
    Number,
    /// What a machine made up: a commit's hash, the id of a cloud resource.
    Id,
}

#[derive(Debug, Clone)]
pub struct Term {
    pub text: String,
    pub stems: Vec<String>,
    pub meanings: Vec<NounId>,
    pub class: Class,
    pub role: Role,
    /// The parts of one name share this number.
    pub name: usize,
    /// The words of one noun phrase share this number.
    pub phrase: usize,
}

pub fn terms(vocabulary: &Vocabulary, words: &[(Role, Word)]) -> Vec<Term> {
    let mut terms = all_terms(vocabulary, words);
    terms.truncate(MAX_TERMS);
    terms
}

pub fn all_terms(vocabulary: &Vocabulary, words: &[(Role, Word)]) -> Vec<Term> {
    let nouns = vocabulary.nouns();
    let mut terms = Vec::new();
    let (mut name, mut phrase) = (0, 0);
    for run in words.chunk_by(|(a, _), (b, _)| a == b) {
        let role = run[0].0;
        let run: Vec<&Word> = run.iter().map(|(_, word)| word).collect();
        let mut rest = run.as_slice();
        phrase += 1;
        while let Some(first) = rest.first() {
            let (length, meanings) = nouns.opening(rest).unwrap_or((1, &[]));
            let meanings = if first.form == Form::Given && nouns.is_generic(meanings) {
                &[]
            } else {
                meanings
            };
            let (spelling, after) = rest.split_at(length);
            name += usize::from(!first.joined);
            let class = nouns.class(meanings).map(Class::Known);
            if let Some(class) = class.or_else(|| class_of_unknown(vocabulary, spelling[0])) {
                let texts: Vec<&str> = spelling.iter().map(|word| word.text.as_str()).collect();
                let stems = spelling.iter().map(|word| word.stem.clone()).collect();
                let meanings = if class == Class::Name && meanings.is_empty() {
                    nouns.numbered(&first.text)
                } else {
                    meanings
                };
                let (text, meanings) = (texts.join(" "), meanings.to_vec());
                terms.push(Term { text, stems, meanings, class, role, name, phrase });
            } else if !first.is_content() && !first.is(Grammar::Filler) {
                phrase += 1;
            }
            rest = after;
        }
    }
    terms
}

fn class_of_unknown(vocabulary: &Vocabulary, word: &Word) -> Option<Class> {
    let has_digit = word.text.contains(|c: char| c.is_ascii_digit());
    let is_function_word =
        || vocabulary.grammar_of(&word.text).is_some() || Amount::parse(&word.text).is_some();
    match word.form {
        _ if !word.is_content() => None,
        Form::Address => Some(Class::Label(Label::Address)),
        Form::Version => Some(Class::Label(Label::Version)),
        Form::Amount(amount) => {
            (amount.is_identifier() || word.is_zero_padded()).then_some(Class::Label(Label::Number))
        }
        _ if is_an_id(&word.text) => Some(Class::Label(Label::Id)),
        Form::Part if !has_digit && is_function_word() => None,
        Form::Part | Form::Proper | Form::Given => Some(Class::Name),
        _ if has_digit => Some(Class::Name),
        _ => Some(Class::Word),
    }
}

/// People put a number at the end of a name, and a machine scatters digits all through it.
fn is_an_id(text: &str) -> bool {
    const SHORTEST: usize = 7;
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    text.len() >= SHORTEST && runs.filter(|run| run[0].is_ascii_digit()).count() > 1
}

impl Term {
    /// Whether the two can refer to the same thing.
    pub fn matches(&self, other: &Self, nouns: &Nouns) -> bool {
        let are_names = self.class == Class::Name && other.class == Class::Name;
        if !self.meanings.is_empty() && !other.meanings.is_empty() && !are_names {
            return nouns.can_be_one(&self.meanings, &other.meanings)
                || self.stems.iter().all(|stem| other.stems.contains(stem))
                || other.stems.iter().all(|stem| self.stems.contains(stem));
        }
        self.stems.iter().any(|a| other.stems.iter().any(|b| is_form_of(a, b) || is_form_of(b, a)))
    }

    /// They are one word or two synonyms, where [`Self::matches`] also takes a wider word.
    pub fn equals(&self, other: &Self) -> bool {
        self.meanings.iter().any(|meaning| other.meanings.contains(meaning))
            || self.shares_a_word_with(other)
    }

    pub fn shares_a_word_with(&self, other: &Self) -> bool {
        self.stems.iter().any(|stem| other.stems.contains(stem))
    }

    /// A replica is a copy when it is restarted, and a count when it is raised.
    pub fn read_as_setting(&mut self, nouns: &Nouns) {
        if self.meanings.iter().any(|&meaning| nouns.class(&[meaning]) == Some(NounClass::Setting))
        {
            self.class = Class::Known(NounClass::Setting);
        }
    }

    /// It picks a thing out by number, and says nothing of what the thing is.
    pub fn is_id(&self) -> bool {
        self.class != Class::Label(Label::Version) && self.text.contains(char::is_numeric)
    }

    pub fn is_kind(&self) -> bool {
        self.class == Class::Known(NounClass::Kind)
    }

    pub fn is_setting(&self) -> bool {
        self.class == Class::Known(NounClass::Setting)
    }

    /// It narrows down which thing is meant, as "pod" and "service" do not.
    pub fn is_specific(&self) -> bool {
        !self.is_kind() && self.role != Role::Aside
    }
}

/// Names get clipped and run together: "auth" for authentication, "hub" for jupyterhub.
fn is_form_of(short: &str, long: &str) -> bool {
    const SHORTEST_CLIPPING: usize = 3;
    let rest = long.strip_prefix(short).or_else(|| long.strip_suffix(short));
    rest.is_some_and(|rest| {
        let is_clipping =
            short.len() >= SHORTEST_CLIPPING && short.chars().all(char::is_alphabetic);
        rest.is_empty()
            || is_clipping && rest != "un" && (rest.len() > 2 || short.len() > SHORTEST_CLIPPING)
    })
}
