//! The alerts of one delivery that are one trouble.

use std::collections::HashMap;

use precedent_core::Situation;

use super::Alert;
use super::labels::gravity;

/// One or more alerts with the same identity.
#[derive(Debug, Clone, PartialEq)]
pub struct Storm {
    alerts: Vec<Alert>,
}

impl Storm {
    pub(super) fn gather(alerts: impl Iterator<Item = Alert>) -> Vec<Self> {
        let mut storms: Vec<Self> = Vec::new();
        let mut places = HashMap::new();
        for alert in alerts {
            let place = *places.entry(alert.identity.clone()).or_insert_with(|| {
                storms.push(Self { alerts: Vec::new() });
                storms.len() - 1
            });
            storms[place].alerts.push(alert);
        }
        storms
    }

    pub fn alerts(&self) -> &[Alert] {
        &self.alerts
    }

    /// The gravest alert, which speaks for the others.
    pub fn lead(&self) -> &Alert {
        let weight = |alert: &Alert| gravity(alert.situation.severity.as_deref());
        let graver = |a, b| if weight(b) > weight(a) { b } else { a };
        self.alerts.iter().fold(&self.alerts[0], graver)
    }

    /// A label whose value differs within the storm is passing, whatever it is called.
    pub fn situation(&self) -> Situation {
        let mut situation = self.lead().situation.clone();
        situation.environment.retain(|key, value| {
            let mut others = self.alerts.iter().filter_map(|a| a.situation.environment.get(key));
            others.all(|other| other == value)
        });
        situation
    }
}
