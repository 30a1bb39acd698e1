//! What kind of line this is, and its message without the time before it.

use std::borrow::Cow;
use std::iter::Peekable;

use precedent_core::sanitize::without_colour;
use serde_json::{Map, Value};

/// Only this much of a line is looked at.
const LONGEST_LINE: usize = 1000;
/// A level stands within this many words of the start.
const HEADER_WORDS: usize = 16;
/// Up to this length, a bracket may well name a service or a host.
const LONGEST_TAG: usize = 20;

#[rustfmt::skip]
const TROUBLE: [&str; 22] = [
    "error", "exception", "fail", "fatal", "panic", "refused", "denied", "timeout", "timed out",
    "unable", "cannot", "can't", "could not", "unreachable", "unavailable", "out of memory",
    "killed", "no space", "deadlock", "exceeded", "reset by", "corrupt",
];
const CALENDAR: [&str; 19] = [
    "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "Jan", "Feb", "Mar", "Apr", "May", "Jun",
    "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];
#[rustfmt::skip]
const JSON_KEYS: [&str; 16] = [
    "level", "severity", "log.level", "service", "host", "msg", "message", "event", "log", "error",
    "err", "exception", "reason", "code", "status", "path",
];

/// From least to most telling.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Prose, or a log of no known form.
    Unmarked,
    /// Starts with a time to the second, and has no level.
    Stamped,
    /// The rest of a stack trace, which is much the same for every failure.
    OuterFrame,
    /// Where an exception was raised.
    Frame,
    Routine,
    Warning,
    Error,
    Exception,
    Fatal,
}

pub struct Line<'a> {
    pub kind: Kind,
    pub message: Cow<'a, str>,
}

impl<'a> Line<'a> {
    /// Takes from `below` the line that belongs to this one: a frame's source code or file.
    pub fn read(
        raw: &'a str,
        above: Kind,
        below: &mut Peekable<impl Iterator<Item = &'a str>>,
    ) -> Self {
        let text = raw.trim();
        if is_python_frame(text) {
            let indent = |line: &str| line.len() - line.trim_start().len();
            while below.next_if(|next| indent(next) > indent(raw)).is_some() {}
            // Python prints the innermost frame last.
            let is_last = below.peek().is_none_or(|next| !is_python_frame(next.trim_start()));
            let kind = if is_last { Kind::Frame } else { Kind::OuterFrame };
            return Self { kind, message: clip(text).into() };
        }
        if is_frame(text) || below.next_if(|next| is_go_location(next)).is_some() {
            let is_first = !matches!(above, Kind::Frame | Kind::OuterFrame);
            let kind = if is_first { Kind::Frame } else { Kind::OuterFrame };
            return Self { kind, message: clip(text).into() };
        }
        match json_message(text).or_else(|| without_colour(clip(text))) {
            Some(plain) => {
                let line = Line::read_message(clip(&plain));
                let least = if text.starts_with('{') { Kind::Routine } else { Kind::Unmarked };
                Self { kind: line.kind.max(least), message: line.message.into_owned().into() }
            }
            None => Self::read_message(clip(text)),
        }
    }

    fn read_message(text: &'a str) -> Self {
        let message = skip_time(text);
        let stamp = &text[..text.len() - message.len()];
        let plain = if stamp.matches(':').count() >= 2 { Kind::Stamped } else { Kind::Unmarked };
        let kind = if is_exception(message) {
            Kind::Exception
        } else {
            klog_level(text).or_else(|| level(message, !stamp.is_empty())).unwrap_or(plain)
        };
        let thread = (kind >= Kind::Warning).then(|| without_thread(message));
        Self { kind, message: thread.flatten().map_or(message.into(), Cow::Owned) }
    }

    pub fn tells_of_trouble(&self) -> bool {
        let message = self.message.to_ascii_lowercase();
        let is_server_error = |code| message.contains(code);
        TROUBLE.iter().any(|word| message.contains(word))
            || ["\" 500 ", "\" 502 ", "\" 503 ", "\" 504 "].into_iter().any(is_server_error)
    }
}

fn clip(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_LINE)]
}

fn is_python_frame(text: &str) -> bool {
    text.starts_with("File \"") && text.contains("\", line ")
}

/// Java, .NET and JavaScript; Ruby; gdb and PHP; Rust.
fn is_frame(text: &str) -> bool {
    let is_number = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_digit());
    match text.split_once(' ') {
        Some(("at", place)) => {
            let last_is_place =
                place.ends_with(|c: char| c == ')' || c == ']' || c.is_ascii_digit());
            last_is_place && place.contains(['(', '/']) && place.contains('.')
        }
        Some(("from", place)) => place.contains(":in "),
        Some(("...", rest)) => rest.ends_with(" more") || rest.ends_with(" omitted"),
        Some((first, rest)) => {
            (first.strip_prefix('#').is_some_and(is_number) && rest.contains('('))
                || (first.strip_suffix(':').is_some_and(is_number) && rest.contains("::"))
        }
        None => false,
    }
}

fn is_go_location(line: &str) -> bool {
    line.starts_with(['\t', ' ']) && line.trim_start().starts_with('/') && line.contains(".go:")
}

fn is_exception(message: &str) -> bool {
    let name = message.split([':', ' ']).next().unwrap_or_default();
    let is_class = |suffix: &str| name.len() > suffix.len() && name.ends_with(suffix);
    ["Caused by: ", "Exception in thread", "panic: "].iter().any(|start| message.starts_with(start))
        || (["Exception", "Error"].into_iter().any(is_class)
            && !message[name.len()..].starts_with(' '))
}

/// Drops the date, time and process id that a line starts with.
fn skip_time(text: &str) -> &str {
    let mut rest = text;
    while let Some((word, after)) = rest.split_once([' ', '\t']) {
        let bare = word.trim_matches(['[', ']', ',']);
        let is_stamp = bare.bytes().all(|b| b.is_ascii_digit() || b"-:./,+TZ".contains(&b));
        // `grep` puts the file first, and a rotated file's name holds a time.
        let is_date = (CALENDAR.contains(&bare) && text.contains(':'))
            || (bare.contains(".log") && after.starts_with(|c: char| c.is_ascii_digit()));
        if !is_stamp && !is_date && klog_level(rest).is_none() {
            break;
        }
        rest = after.trim_start();
    }
    rest
}

/// A long bracket after the level names a thread or a request, and would crowd out the message.
fn without_thread(message: &str) -> Option<String> {
    let (level, rest) = message.split_once(' ')?;
    let (thread, rest) = rest.trim_start().strip_prefix('[')?.split_once("] ")?;
    let is_level = level_called(level).is_some();
    (is_level && thread.len() > LONGEST_TAG).then(|| format!("{level} {rest}"))
}

/// Kubernetes' components start a line with the level's letter and the date: `E0921`.
fn klog_level(text: &str) -> Option<Kind> {
    let [letter, a, b, c, d, b' ', _, _, b':', ..] = *text.as_bytes() else { return None };
    let kind = match letter {
        b'I' => Kind::Routine,
        b'W' => Kind::Warning,
        b'E' => Kind::Error,
        b'F' => Kind::Fatal,
        _ => return None,
    };
    [a, b, c, d].iter().all(u8::is_ascii_digit).then_some(kind)
}

/// A level is in capitals, in brackets, assigned, or right after the time. In a sentence it is none.
fn level(message: &str, is_stamped: bool) -> Option<Kind> {
    let mut words = message.split_ascii_whitespace().take(HEADER_WORDS).enumerate();
    words.find_map(|(place, word)| {
        let value = word.strip_prefix("level=").or_else(|| word.strip_prefix("lvl="));
        let bare = value.unwrap_or(word).trim_matches(|c: char| !c.is_ascii_alphanumeric());
        let bare = if word.starts_with('[') { bare.rsplit(':').next()? } else { bare };
        let name = bare.split(':').next()?;
        let is_marked = value.is_some()
            || word.starts_with('[')
            || (place == 0
                && (word.ends_with(':') || is_stamped && !word.starts_with(char::is_uppercase)))
            || name.bytes().all(|b| b.is_ascii_uppercase());
        level_called(name).filter(|_| is_marked)
    })
}

fn level_called(name: &str) -> Option<Kind> {
    let levels: [(Kind, &[&str]); 4] = [
        (Kind::Routine, &["info", "debug", "trace", "notice", "log"]),
        (Kind::Warning, &["warn", "warning"]),
        (Kind::Error, &["error", "err", "severe"]),
        (Kind::Fatal, &["fatal", "critical", "crit", "panic", "emerg"]),
    ];
    let is_called = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    levels.into_iter().find_map(|(kind, names)| is_called(names).then_some(kind))
}

/// The telling values of a structured line.
fn json_message(text: &str) -> Option<String> {
    let fields: Map<String, Value> =
        text.starts_with('{').then(|| serde_json::from_str(text))?.ok()?;
    let values = JSON_KEYS.iter().filter_map(|key| match (*key, fields.get(*key)?) {
        ("level" | "severity" | "log.level", Value::String(level)) => Some(level.to_uppercase()),
        (_, Value::String(text)) => Some(text.clone()),
        (key, other) => Some(format!("{key} {other}")),
    });
    Some(values.collect::<Vec<_>>().join(" ")).filter(|message| message.contains(' '))
}
