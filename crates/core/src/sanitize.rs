//! Makes a record fit to store: no secrets, no blank fields, and an id on every attempt.

use std::collections::HashSet;

use crate::digest::digest;
use crate::redact::redact;
use crate::{Attempt, Environment, Incident, Situation};

const ATTEMPT_ID_CHARS: usize = 6;

impl Incident {
    /// Sanitizing twice changes nothing more.
    pub fn sanitize(&mut self) {
        for field in [
            &mut self.title,
            &mut self.service,
            &mut self.severity,
            &mut self.symptoms,
            &mut self.root_cause,
            &mut self.category,
            &mut self.source,
            &mut self.text,
        ] {
            clean_field(field);
        }
        self.id = clean(&self.id);
        clean_environment(&mut self.environment);
        for attempt in self.attempts.iter_mut().chain(&mut self.dismissed) {
            attempt.action = clean(&attempt.action);
            clean_field(&mut attempt.quote);
        }
        for lifted in &mut self.overrides {
            lifted.action = clean(&lifted.action);
            lifted.reason = clean(&lifted.reason);
        }
        name_attempts(&mut self.attempts);
    }
}

impl Situation {
    /// Cleans it as a record is cleaned, so that the two can be compared.
    pub fn sanitize(&mut self) {
        self.symptoms = clean(&self.symptoms);
        clean_field(&mut self.service);
        clean_field(&mut self.severity);
        clean_environment(&mut self.environment);
    }
}

/// `text` without secrets, colour, surrounding space, or the NUL that databases refuse.
pub fn clean(text: &str) -> String {
    // Colour goes first: a logger puts it between a secret's name and its value.
    let text = text.replace('\0', "");
    redact(without_colour(&text).as_deref().unwrap_or(&text).trim()).into_owned()
}

/// `text` without a terminal's escape codes, if it has any.
pub fn without_colour(text: &str) -> Option<String> {
    let (plain, coloured) = text.split_once('\x1b')?;
    let rest = coloured.split('\x1b').map(|part| {
        let Some(code) = part.strip_prefix('[') else { return part };
        let end = code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';' || c == '?');
        end.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(end)
    });
    Some([plain].into_iter().chain(rest).collect())
}

fn clean_field(field: &mut Option<String>) {
    *field = field.as_deref().map(clean).filter(|text| !text.is_empty());
}

fn clean_environment(environment: &mut Environment) {
    *environment = environment
        .iter()
        .map(|(key, value)| {
            // A value is often known to be a secret only by its key.
            let key = clean(key);
            let pair = clean(&format!("{key}={}", value.trim()));
            let value = pair.strip_prefix(&format!("{key}=")).unwrap_or(&pair).to_owned();
            (key, value)
        })
        .collect();
}

/// An id comes from the attempt's own words, so reading a source again gives the same ids.
fn name_attempts(attempts: &mut [Attempt]) {
    let mut taken = HashSet::new();
    let unnamed: Vec<_> = attempts
        .iter_mut()
        .filter(|attempt| attempt.id.is_empty() || !taken.insert(attempt.id.clone()))
        .collect();
    for (position, attempt) in unnamed.into_iter().enumerate() {
        let words = attempt.quote.as_deref().unwrap_or_default();
        let mut name = digest(&[&attempt.action, words]);
        while !taken.insert(name[..ATTEMPT_ID_CHARS].to_owned()) {
            name = digest(&[&name, &position.to_string()]);
        }
        name.truncate(ATTEMPT_ID_CHARS);
        attempt.id = name;
    }
}

#[cfg(test)]
mod tests {
    use crate::{Attempt, Incident, Outcome};

    #[test]
    fn colour_does_not_hide_a_secret() {
        assert_eq!(
            super::clean("\x1b[36mpassword\x1b[0m=hunter2\x1b[K sent"),
            "password=[REDACTED] sent"
        );
    }

    #[test]
    fn repeated_attempts_get_distinct_ids_that_stay() {
        let restart = Attempt::new("Restart the queue", Outcome::Failed);
        let mut incident = Incident { attempts: vec![restart.clone(); 2], ..Incident::default() };
        incident.sanitize();
        let before = incident.attempts.clone();
        incident.attempts.push(restart);
        incident.sanitize();

        assert_eq!(incident.attempts[..2], before);
        let ids: std::collections::HashSet<_> = incident.attempts.iter().map(|a| &a.id).collect();
        assert_eq!(ids.len(), 3);
    }

    #[test]
    fn a_blank_field_is_absent() {
        let mut incident = Incident { service: Some(" \n".to_owned()), ..Incident::default() };
        incident.sanitize();
        assert_eq!(incident.service, None);
    }
}
