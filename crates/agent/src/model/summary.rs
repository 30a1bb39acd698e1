//! What a model is told of a dossier: as much as its token budget has room for, best match first.

use precedent_core::counsel::Sources;
use precedent_core::{Attempt, Incident, Outcome, Situation};
use serde_json::{Value, json};

use crate::advise::Dossier;

const MAX_PRECEDENTS: usize = 5;
const MAX_ATTEMPTS: usize = 8;
const SYMPTOM_BYTES: usize = 2000;
const FIELD_BYTES: usize = 400;

pub(super) struct Summary {
    pub data: Value,
}

impl Summary {
    /// Today's situation, and the precedents that fit in what is left of `room` bytes.
    pub fn of(dossier: &Dossier, room: usize) -> Self {
        let mut data = today(&dossier.situation);
        if let Some(incident) = &dossier.incident {
            data["this_incident"] = json!({ "id": incident.id, "attempts": attempts(incident) });
        }
        let mut room = room.saturating_sub(data.to_string().len() + r#","precedents":[]"#.len());
        let mut told = Vec::new();
        for precedent in dossier.recollection.matches.iter().take(MAX_PRECEDENTS) {
            let memory = memory(&precedent.incident);
            let Some(left) = room.checked_sub(memory.to_string().len() + 1) else { break };
            room = left;
            told.push(memory);
        }
        data["precedents"] = told.into();
        Self { data }
    }

    /// What a model that was told this, and offered `options`, may state and cite.
    pub fn sources(&self, options: &Value) -> Sources {
        let precedents = self.data["precedents"].as_array().into_iter().flatten();
        let incidents = precedents.chain(self.data.get("this_incident"));
        let citable = |told: &Value| Some((told["id"].as_str()?.to_owned(), plain_text(told)));
        let query = self.data.as_object().into_iter().flatten();
        let query = query.filter(|(name, _)| *name != "precedents").map(|(_, value)| value);
        // An option's number is no fact about the incident.
        let options = options.as_object().into_iter().flat_map(|options| options.values());
        Sources {
            today: query.chain(options).map(plain_text).collect(),
            incidents: incidents.filter_map(citable).collect(),
        }
    }
}

fn plain_text(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(plain_text).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(name, value)| format!("{name}={}", plain_text(value))).collect()
        }
        _ => String::new(),
    }
}

pub(super) fn today(situation: &Situation) -> Value {
    without_blanks(json!({
        "symptoms": start(&situation.symptoms, SYMPTOM_BYTES),
        "service": situation.service,
        "severity": situation.severity,
        "environment": situation.environment,
    }))
}

/// The start of `text`, cut at a character.
pub(super) fn start(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

fn memory(incident: &Incident) -> Value {
    let short = |text: &Option<String>| json!(text.as_deref().map(|text| start(text, FIELD_BYTES)));
    without_blanks(json!({
        "id": incident.id,
        "title": short(&incident.title),
        "date": incident.started_at.map(|at| at.strftime("%F").to_string()),
        "service": incident.service,
        "environment": incident.environment,
        "symptoms": short(&incident.symptoms),
        "root_cause": short(&incident.root_cause),
        "attempts": attempts(incident),
    }))
}

/// The last attempts with a known outcome, which are the ones that ended the incident.
fn attempts(incident: &Incident) -> Value {
    let known: Vec<_> =
        incident.attempts.iter().filter(|attempt| attempt.outcome != Outcome::Unknown).collect();
    let tell = |Attempt { action, outcome, quote, .. }: &Attempt| {
        without_blanks(json!({
            "action": start(action, FIELD_BYTES),
            "outcome": outcome,
            "quote": quote.as_deref().map(|quote| start(quote, FIELD_BYTES)),
        }))
    };
    known[known.len().saturating_sub(MAX_ATTEMPTS)..].iter().copied().map(tell).collect()
}

fn without_blanks(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| ![Value::Null, json!({}), json!([])].contains(value));
    }
    object
}
