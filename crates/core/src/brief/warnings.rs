//! Keeps an unsure match from burying a brief in warnings that may well be about something else.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::{Finding, Precedent};

/// Of the warnings that come from unsure matches alone, keeps each match's gravest. The others are
/// not offered either, and a check of any of them still says `avoid`.
pub(super) fn worth_showing(warnings: Vec<Finding>, matches: &[Precedent]) -> Vec<Finding> {
    let unsure = matches.iter().filter(|precedent| precedent.likelihood < Precedent::PROBABLE);
    let unsure: HashSet<_> = unsure.map(|precedent| precedent.incident.id.as_str()).collect();
    let mut doubtful: HashMap<&str, Vec<usize>> = HashMap::new();
    for (place, warning) in warnings.iter().enumerate() {
        let mut sources = warning.evidence().iter().map(|evidence| evidence.incident.as_str());
        if sources.clone().all(|source| unsure.contains(source)) {
            doubtful.entry(sources.next().unwrap_or_default()).or_default().push(place);
        }
    }
    let gravest_first = |mut places: Vec<usize>| {
        places.sort_by_key(|place| {
            let counts = warnings[*place].counts();
            Reverse((counts.worsened, counts.failed))
        });
        places
    };
    let lesser = doubtful.into_values().flat_map(|places| gravest_first(places).split_off(1));
    let lesser: HashSet<_> = lesser.collect();
    let shown = warnings.into_iter().enumerate().filter(|(place, _)| !lesser.contains(place));
    shown.map(|(_, warning)| warning).collect()
}
