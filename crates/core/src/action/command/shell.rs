//! A shell script as the flat list of programs that it calls.
//!
//! Only the shell's tokenizer is used. Which branch or loop a call sits in does not matter to
//! what it does, and a full parser backtracks for seconds on a few nested brackets.

use brush_parser::{Token, TokenizerOptions, uncached_tokenize_str};

/// The tokenizer recurses once for each open substitution.
const MAX_SUBSTITUTIONS: usize = 32;
/// How many words of a pipe are kept as a hint of what its last command acts on.
const MAX_INPUT_WORDS: usize = 24;

#[derive(Debug, Default)]
pub struct Script {
    pub calls: Vec<Call>,
    /// False if it holds anything that could run a command that is not among the calls.
    pub is_understood: bool,
}

#[derive(Debug, Default)]
pub struct Call {
    pub argv: Vec<String>,
    /// The arguments of what is piped or substituted into it, and its here-document.
    pub input: Vec<String>,
    /// The file that its output is written to.
    pub output: Option<String>,
    /// The scripts inside `$(...)` and backquotes.
    pub substitutions: Vec<String>,
}

pub fn parse(text: &str) -> Script {
    let Some(tokens) = tokenize(text) else {
        let argv = text.split_whitespace().map(str::to_owned).collect();
        return Script { calls: vec![Call { argv, ..Call::default() }], is_understood: false };
    };
    let mut script = Script { calls: Vec::new(), is_understood: true };
    let mut call = Call::default();
    let mut tokens = tokens.iter().peekable();
    while let Some(token) = tokens.next() {
        let mut operand =
            || tokens.next_if(|next| matches!(next, Token::Word(..))).map(Token::to_str);
        match token {
            Token::Word(word, span) => {
                let is_descriptor = word.len() == 1
                    && word.starts_with(char::is_numeric)
                    && tokens.peek().is_some_and(|next| {
                        next.to_str().starts_with(['<', '>'])
                            && next.location().start.index == span.end.index
                    });
                if !is_descriptor {
                    call.push(word);
                }
            }
            Token::Operator(operator, _) => match operator.as_str() {
                "<<" | "<<-" => {
                    let (_tag, document, _end) = (operand(), operand(), operand());
                    call.feed(document.unwrap_or_default());
                }
                "<<<" => call.feed(&unquote(operand().unwrap_or_default())),
                redirection if redirection.contains(['<', '>']) => {
                    call.redirect(redirection, operand())
                }
                separator => {
                    let input =
                        if matches!(separator, "|" | "|&") { call.piped() } else { Vec::new() };
                    script.push(std::mem::replace(&mut call, Call { input, ..Call::default() }));
                }
            },
        }
    }
    script.push(call);
    script
}

fn tokenize(text: &str) -> Option<Vec<Token>> {
    let substitutions = ["$(", "${", "$["].iter().map(|opening| text.matches(opening).count());
    if substitutions.sum::<usize>() > MAX_SUBSTITUTIONS || !has_plain_here_documents(text) {
        return None;
    }
    uncached_tokenize_str(&format!("{text}\n"), &TokenizerOptions::default()).ok()
}

/// The tokenizer can loop for ever on a here-document whose tag is empty or is cut short.
fn has_plain_here_documents(text: &str) -> bool {
    let text = text.replace("<<<", " ");
    text.split("<<").skip(1).all(|rest| {
        let tag = rest.trim_start_matches('-').split_whitespace().next().unwrap_or_default();
        let tag = tag.trim_matches(['\'', '"']);
        !tag.is_empty()
            && tag.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && rest.lines().skip(1).any(|line| line.trim() == tag)
    })
}

pub fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

impl Script {
    fn push(&mut self, mut call: Call) {
        const KEYWORDS: [&str; 12] =
            ["if", "then", "elif", "else", "fi", "while", "until", "do", "done", "{", "}", "!"];
        let keywords =
            call.argv.iter().take_while(|word| KEYWORDS.contains(&word.as_str())).count();
        call.argv.drain(..keywords);
        if call.argv.first().is_some_and(|word| word == "for") {
            call.argv.clear();
        }
        self.calls.push(call);
    }
}

impl Call {
    fn push(&mut self, word: &str) {
        match substitution(word) {
            Some((before, inner, after)) => {
                self.input.extend(hints(inner.split_whitespace()));
                self.substitutions.push(inner.to_owned());
                // A second substitution in the word has to be read too.
                self.substitutions.extend(
                    [before, after]
                        .into_iter()
                        .filter(|s| substitution(s).is_some())
                        .map(String::from),
                );
                self.argv.push(unquote(&format!("{before}$_{after}")));
            }
            None => self.argv.push(unquote(word)),
        }
    }

    fn feed(&mut self, document: &str) {
        self.substitutions.extend(substitution(document).map(|(_, inner, _)| inner.to_owned()));
        self.input.push(document.to_owned());
    }

    /// No operand means a process substitution, whose calls follow as any others do.
    fn redirect(&mut self, operator: &str, operand: Option<&str>) {
        let Some(operand) = operand else { return };
        self.substitutions.extend(substitution(operand).map(|(_, inner, _)| inner.to_owned()));
        let file = unquote(operand);
        let is_stream = matches!(file.as_str(), "/dev/null" | "/dev/stdout" | "/dev/stderr")
            || operator.ends_with('&') && file.chars().all(|c| c.is_ascii_digit() || c == '-');
        if operator.contains('>') && !is_stream {
            self.output = Some(file);
        }
    }

    fn piped(&self) -> Vec<String> {
        let earlier = self.input.iter().cloned();
        earlier.chain(hints(self.argv.iter().map(String::as_str))).take(MAX_INPUT_WORDS).collect()
    }
}

/// The arguments of a call that may say what it selects.
fn hints<'a>(argv: impl Iterator<Item = &'a str>) -> impl Iterator<Item = String> {
    let argv: Vec<&str> = argv.collect();
    let is_format = |word: &str| matches!(word, "-n" | "-o" | "--namespace" | "--output" | "|");
    let pairs = argv.windows(2).filter(|pair| !pair[1].starts_with('-') && !is_format(pair[0]));
    pairs.map(|pair| pair[1].to_owned()).take(MAX_INPUT_WORDS).collect::<Vec<_>>().into_iter()
}

/// A word cut around its substitution. Two in one word come out as one malformed script.
fn substitution(word: &str) -> Option<(&str, &str, &str)> {
    let is_literal =
        word.starts_with('\'') && word.ends_with('\'') && word.matches('\'').count() == 2;
    let around = |open: &str, close: char| {
        let (before, rest) = word.split_once(open)?;
        let (inner, after) = rest.rsplit_once(close)?;
        Some((before, inner, after))
    };
    around("$(", ')').or_else(|| around("`", '`')).filter(|_| !is_literal)
}

fn unquote(word: &str) -> String {
    shlex::split(word).map_or_else(|| word.to_owned(), |pieces| pieces.join(" "))
}
