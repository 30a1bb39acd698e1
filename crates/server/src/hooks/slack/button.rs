//! The buttons that record an outcome: how they are drawn, and how a press comes back.

use precedent_core::{BankName, Outcome};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::command::Command;

const MAX_VALUE_BYTES: usize = 2000;
const LABELS: [(Outcome, &str); 4] = [
    (Outcome::Worked, "Worked"),
    (Outcome::Helped, "Helped"),
    (Outcome::Failed, "Failed"),
    (Outcome::Worsened, "Made it worse"),
];

/// What a row of buttons is about. It travels as each button's value.
#[derive(Serialize, Deserialize)]
pub struct Topic {
    pub bank: BankName,
    pub incident: String,
    pub action: String,
}

impl Topic {
    /// `None` if the action is too long for a button to carry.
    pub fn buttons(&self) -> Option<Value> {
        let value = Some(json!(self).to_string()).filter(|value| value.len() <= MAX_VALUE_BYTES)?;
        let buttons = LABELS.map(|(outcome, label)| {
            json!({ "type": "button", "action_id": outcome, "value": value,
                    "text": { "type": "plain_text", "text": label } })
        });
        Some(json!({ "type": "actions", "elements": buttons }))
    }
}

#[derive(Deserialize)]
pub struct Interaction {
    user: User,
    #[serde(default)]
    actions: Vec<Press>,
    pub response_url: Option<String>,
}

#[derive(Deserialize)]
struct User {
    id: String,
    username: Option<String>,
}

#[derive(Deserialize)]
struct Press {
    action_id: Option<String>,
    value: Option<String>,
}

impl Interaction {
    pub fn user(&self) -> &str {
        self.user.username.as_ref().unwrap_or(&self.user.id)
    }

    /// `None` for anything but a press on one of these buttons.
    pub fn pressed(&self) -> Option<(BankName, Command)> {
        let Press { action_id, value } = self.actions.first()?;
        let Topic { bank, incident, action } = serde_json::from_str(value.as_ref()?).ok()?;
        let outcome = action_id.as_ref()?.parse().ok()?;
        Some((bank, Command::Record { incident, outcome, action }))
    }
}
