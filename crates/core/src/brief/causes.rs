//! What the precedents say went wrong.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{Precedent, Situation};

const MAX_CAUSES: usize = 3;
const MAX_CITED: usize = 5;

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Cause {
    pub category: String,
    /// The cause in the words of the best-matching precedent that had it.
    pub text: String,
    /// This cause's part of the match, from 0 to 1, among the precedents that name one.
    pub share: f32,
    pub evidence: Vec<CauseEvidence>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct CauseEvidence {
    pub incident: String,
    pub quote: String,
    pub source: Option<String>,
}

/// The causes of `matches`, which are best first, grouped by category.
pub(super) fn likely(_situation: &Situation, matches: &[Precedent]) -> Vec<Cause> {
    let mut causes: Vec<Cause> = Vec::new();
    for Precedent { incident, score } in matches {
        let Some(text) = &incident.root_cause else { continue };
        let category = incident.category.as_deref().unwrap_or("unknown");
        let cited = CauseEvidence {
            incident: incident.id.clone(),
            quote: text.clone(),
            source: incident.source.clone(),
        };
        match causes.iter_mut().find(|cause| cause.category == category) {
            Some(cause) => {
                cause.share += score;
                cause.evidence.push(cited);
            }
            None => causes.push(Cause {
                category: category.to_owned(),
                text: text.clone(),
                share: *score,
                evidence: vec![cited],
            }),
        }
    }
    let total: f32 = causes.iter().map(|cause| cause.share).sum();
    causes.truncate(MAX_CAUSES);
    for cause in &mut causes {
        cause.share /= total;
        cause.evidence.truncate(MAX_CITED);
    }
    causes
}
