//! Tells a command from a sentence that happens to start with a tool's name.

use super::arguments::Arguments;
use super::{shell, sql};
use crate::action::Vocabulary;
use crate::action::word::Grammar;

pub enum Language<'a> {
    Shell,
    Sql,
    /// A command for this tool's own prompt: `FLUSHALL`.
    Bare(&'a str),
}

/// A command as it is pasted from a terminal or a chat, without what is around it.
pub fn without_prompt(text: &str) -> &str {
    let text = text.trim();
    let fenced = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let is_language = |tag: &str| tag.chars().all(char::is_alphabetic);
    let block = fenced.map(|b| {
        b.split_once('\n').filter(|(tag, _)| is_language(tag)).map_or(b, |(_, code)| code)
    });
    let quoted = text.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    let text = block.or(quoted.filter(|code| !code.contains('`'))).unwrap_or(text).trim();
    text.strip_prefix("$ ").unwrap_or(text)
}

pub fn language<'a>(vocabulary: &'a Vocabulary, text: &str) -> Option<Language<'a>> {
    let code = text.lines().find(|line| !line.trim_start().starts_with('#'))?;
    let tokens = unquoted_tokens(code);
    let first = *tokens.first()?;
    let has =
        |grammar| tokens[1..].iter().any(|token| vocabulary.grammar_of(token) == Some(grammar));
    let has_article = tokens[1..]
        .iter()
        .any(|token| matches!(*token, "the" | "a" | "an" | "THE" | "our" | "its"));
    if !has_article && sql::is_statement(text) {
        return Some(Language::Sql);
    }
    if let Some(tool) = bare_tool(vocabulary, &tokens).filter(|_| !has_article) {
        return Some(Language::Bare(tool));
    }
    let has_syntax = tokens.iter().any(|token| is_shell_syntax(token)) || code.contains("$(");
    let is_tool = vocabulary.tools().get(first.trim_end_matches(';')).is_some();
    let is_english = vocabulary.grammar_of(first).is_some()
        || vocabulary.words(first).first().is_some_and(|word| {
            word.text == first
                && (vocabulary.verbs().is_base_form(word) || vocabulary.nouns().knows(word))
        });
    let is_shell = if shell::is_assignment(first) && tokens.len() > 1 || is_path(code) {
        true
    } else if matches!(first, "for" | "while" | "until" | "if") {
        text.contains("done") && text.contains([';', '\n']) || text.contains("; then")
    } else if is_tool && is_english {
        let reads_as_prose =
            has(Grammar::Place) || has(Grammar::Destination) || has(Grammar::Article);
        has_syntax && !has_article || !reads_as_prose && is_known_shape(vocabulary, &tokens)
    } else if is_tool {
        has_syntax || !has_article
    } else {
        has_syntax
            && !has_article
            && vocabulary.grammar_of(first).is_none()
            && !first.starts_with(char::is_uppercase)
    };
    is_shell.then_some(Language::Shell)
}

/// The tokens of a line that are outside quotes and before any comment.
fn unquoted_tokens(line: &str) -> Vec<&str> {
    let code = line.split(" # ").next().unwrap_or(line);
    code.split(['\'', '"']).step_by(2).flat_map(str::split_whitespace).collect()
}

fn is_shell_syntax(token: &str) -> bool {
    let is_option =
        token.strip_prefix('-').is_some_and(|name| name.contains(char::is_alphanumeric));
    is_option || matches!(token, "&&" | "||" | "|" | ">" | ">>") || token.starts_with("<<")
}

fn is_path(token: &str) -> bool {
    [": >", "> ", "/", "./", "../", "~/", "bin/", "("].iter().any(|start| token.starts_with(start))
        && token.contains(char::is_alphabetic)
}

/// `service nginx restart` is a command, and "service restarted twice" is not.
fn is_known_shape(vocabulary: &Vocabulary, tokens: &[&str]) -> bool {
    const LONGEST_PLAIN_CALL: usize = 2;
    let argv: Vec<String> = tokens.iter().map(|&token| token.to_owned()).collect();
    let Some(tool) = vocabulary.tools().get(&argv[0]) else { return false };
    let arguments = Arguments::split(vocabulary, Some(tool), &argv);
    let is_literal =
        |token: &&str| token.contains(['/', '.', '$']) || token.chars().all(char::is_numeric);
    let mut shapes =
        tool.does.iter().flat_map(|(_, shapes)| shapes.iter()).chain(tool.reads.iter());
    tokens[1..].iter().all(is_literal)
        || tokens.len() <= LONGEST_PLAIN_CALL && tool.does.is_empty()
        || shapes.any(|shape| shape != ".." && arguments.fit(shape).is_some())
        || !tool.runs.is_empty() && tokens[1..].iter().any(|t| vocabulary.tools().get(t).is_some())
}

fn bare_tool<'a>(vocabulary: &'a Vocabulary, tokens: &[&str]) -> Option<&'a str> {
    if !tokens[0].chars().all(|c| c.is_ascii_uppercase()) {
        return None;
    }
    let (name, _) = vocabulary.tools().bare().find(|(name, tool)| {
        let argv: Vec<String> =
            [*name].iter().chain(tokens).map(|&token| token.to_owned()).collect();
        let arguments = Arguments::split(vocabulary, Some(tool), &argv);
        let mut shapes =
            tool.does.iter().flat_map(|(_, shapes)| shapes.iter()).chain(tool.reads.iter());
        shapes.any(|shape| arguments.fit(shape).is_some())
    })?;
    Some(name)
}

/// Runbooks write `<node-name>` for a value, which a shell would take for two redirections.
pub fn fill_placeholders(text: &str) -> (String, bool) {
    let mut pieces = text.split('<');
    let mut script = pieces.next().unwrap_or_default().to_owned();
    let mut has_placeholders = false;
    for piece in pieces {
        let is_name = |name: &str| {
            name.starts_with(char::is_alphabetic)
                && name.ends_with(char::is_alphanumeric)
                && name.chars().all(|c| c.is_alphanumeric() || "-_ .".contains(c))
        };
        match piece.split_once('>').filter(|(name, _)| is_name(name)) {
            Some((name, rest)) => {
                has_placeholders = true;
                script.extend([&name.replace(' ', "-"), rest]);
            }
            None => script.extend(["<", piece]),
        }
    }
    (script, has_placeholders)
}
