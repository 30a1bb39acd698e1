//! The form that says what is wrong, and where.

use std::collections::BTreeSet;

use maud::{Markup, html};
use precedent_core::{Environment, Situation};
use serde::Deserialize;

use crate::error::{Error, Result};

const SEVERITIES: [&str; 4] = ["sev1", "sev2", "sev3", "sev4"];

/// The form's fields, as they were typed.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Trouble {
    pub symptoms: String,
    service: String,
    severity: String,
    environment: String,
    /// Show the answer without memory beside the brief.
    pub compare: bool,
}

impl Trouble {
    pub fn situation(&self) -> Result<Situation> {
        Ok(Situation {
            service: Some(self.service.clone()),
            severity: Some(self.severity.clone()),
            environment: environment(&self.environment)?,
            ..Situation::new(self.symptoms.replace("\r\n", "\n"))
        })
    }

    /// Carries what was typed into another form.
    pub fn hidden_fields(&self) -> Markup {
        let Self { symptoms, service, severity, environment, .. } = self;
        html! {
            input type="hidden" name="symptoms" value=(symptoms);
            input type="hidden" name="service" value=(service);
            input type="hidden" name="severity" value=(severity);
            input type="hidden" name="environment" value=(environment);
        }
    }

    /// Suggests the `services` and `severities` that the bank already has.
    pub fn fields(&self, services: &[String], severities: &[String]) -> Markup {
        let is_new = self.symptoms.is_empty();
        let known = severities.iter().chain([&self.severity]).map(String::as_str);
        let severities: BTreeSet<_> = known.chain(SEVERITIES).filter(|s| !s.is_empty()).collect();
        html! {
            label {
                "Error, alert or log"
                textarea.mono name="symptoms" rows=(if is_new { 7 } else { 4 }) required
                    autofocus[is_new] spellcheck="false"
                    placeholder="Paste it, or say what you see" {
                    (self.symptoms)
                }
            }
            div.fields {
                label {
                    "Service"
                    input name="service" value=(self.service) list="services" autocapitalize="off";
                }
                label {
                    "Severity"
                    select name="severity" {
                        option value="" { "Not set" }
                        @for name in severities {
                            option selected[name == self.severity] { (name) }
                        }
                    }
                }
                label.wide {
                    "Environment"
                    input name="environment" value=(self.environment) autocapitalize="off"
                        placeholder="postgres=16, region=eu";
                }
            }
            datalist #services { @for name in services { option value=(name) {} } }
        }
    }
}

/// Reads pairs as people type them: "postgres=16, driver: pgx 5.5", "a=1 b=2" or "redis 7".
/// A lone name, such as "production", is the value of `env`.
pub fn environment(typed: &str) -> Result<Environment> {
    let pairs = typed.split([',', ';', '\n']).flat_map(|piece| {
        let words: Vec<_> = piece.split_whitespace().collect();
        if words.iter().all(|word| word.contains('=')) { words } else { vec![piece.trim()] }
    });
    let is_one_name = pairs.clone().count() == 1;
    let read = |pair: &str| {
        let split = ['=', ':', ' '].into_iter().find_map(|between| pair.split_once(between));
        match split.map(|(key, value)| (key.trim(), value.trim())) {
            Some((key, value)) if !key.is_empty() => Ok((key.to_owned(), value.to_owned())),
            None if is_one_name => Ok(("env".to_owned(), pair.to_owned())),
            _ => Err(Error::invalid("environment", "write it as KEY=VALUE, such as postgres=16")),
        }
    };
    pairs.map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::environment;

    #[test]
    fn an_environment_is_read_however_it_is_typed() {
        let plain = environment("db=16, os=debian").unwrap();
        for typed in ["db=16 os=debian", " db: 16;os = debian,", "db 16\nos debian"] {
            assert_eq!(environment(typed).unwrap(), plain, "{typed}");
        }
        assert_eq!(environment("driver=pgx 5.5").unwrap()["driver"], "pgx 5.5");
        assert_eq!(environment("production").unwrap()["env"], "production");
        assert_eq!(environment("production, eu").unwrap_err().field.unwrap(), "environment");
    }
}
