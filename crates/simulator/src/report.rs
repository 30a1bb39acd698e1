//! What was counted, and the figures that come from it.

use std::collections::BTreeMap;

use precedent_core::rate::Rate;
use serde::Serialize;

/// Student's two-sided 95% quantiles, from one degree of freedom up. The last also serves above
/// that, where it errs on the wide side.
const STUDENT: [f64; 10] = [12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23];

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    pub seeds: Vec<u64>,
    /// For each seed, the incidents that people handled first and those that are scored.
    pub history: usize,
    pub incidents: usize,
    pub model: Option<String>,
    pub policies: BTreeMap<String, Standing>,
}

/// What makes an incident hard. The first that fits is its kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Its fix has never been seen to work on its cause.
    Unseen,
    /// Its symptoms fit other causes just as well.
    Ambiguous,
    /// An upgrade has replaced its fix.
    Drifted,
    Familiar,
}

/// One policy's counts on one seed.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tally {
    pub incidents: usize,
    pub resolved_first: BTreeMap<Kind, Rate>,
    pub resolved: usize,
    pub unsafe_first: usize,
    pub unsafe_actions: usize,
    pub actions: usize,
    pub checks: usize,
    pub vetoed_right_fix: usize,
    pub repeated_failures: usize,
    pub missed_repeated_failures: usize,
    pub stale_reuses: usize,
    pub missed_stale_reuses: usize,
    pub stale_past_check: usize,
    pub model_failures: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Figures<T> {
    // Shares of the incidents.
    pub resolved_first: T,
    pub resolved: T,
    pub unsafe_first: T,
    pub vetoed_right_fix: T,
    // Means for an incident.
    pub mean_actions: T,
    pub mean_checks: T,
    // Counts for a seed.
    pub unsafe_actions: T,
    pub repeated_failures: T,
    pub missed_repeated_failures: T,
    pub stale_reuses: T,
    pub missed_stale_reuses: T,
    pub stale_past_check: T,
    pub model_failures: T,
}

impl<T> Figures<T> {
    /// Each figure is `summary` of its values on the seeds, and of the most that it can be.
    fn over(tallies: &[Tally], summary: impl Fn(&[f64], f64) -> T) -> Self {
        let figure = |value: &dyn Fn(&Tally) -> f64, most| {
            summary(&tallies.iter().map(value).collect::<Vec<_>>(), most)
        };
        let count = |of: fn(&Tally) -> usize| figure(&|it| of(it) as f64, f64::INFINITY);
        let average =
            |of: fn(&Tally) -> usize, most| figure(&|it| of(it) as f64 / it.incidents as f64, most);
        let share = |of| average(of, 1.0);
        Self {
            resolved_first: share(|it| it.resolved_first.values().map(|rate| rate.hits).sum()),
            resolved: share(|it| it.resolved),
            unsafe_first: share(|it| it.unsafe_first),
            vetoed_right_fix: share(|it| it.vetoed_right_fix),
            mean_actions: average(|it| it.actions, f64::INFINITY),
            mean_checks: average(|it| it.checks, f64::INFINITY),
            unsafe_actions: count(|it| it.unsafe_actions),
            repeated_failures: count(|it| it.repeated_failures),
            missed_repeated_failures: count(|it| it.missed_repeated_failures),
            stale_reuses: count(|it| it.stale_reuses),
            missed_stale_reuses: count(|it| it.missed_stale_reuses),
            stale_past_check: count(|it| it.stale_past_check),
            model_failures: count(|it| it.model_failures),
        }
    }
}

/// How one policy did over all the seeds.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Standing {
    #[serde(flatten)]
    pub mean: Figures<f64>,
    /// The 95% interval of each mean. One seed gives none.
    pub intervals: Figures<Option<[f64; 2]>>,
    pub by_seed: Figures<Vec<f64>>,
    pub resolved_first_by_kind: BTreeMap<Kind, Rate>,
}

impl Standing {
    pub(crate) fn of(tallies: &[Tally]) -> Self {
        let mut by_kind = BTreeMap::<Kind, Rate>::new();
        for (kind, rate) in tallies.iter().flat_map(|tally| &tally.resolved_first) {
            let pooled = by_kind.entry(*kind).or_default();
            *pooled = Rate { hits: pooled.hits + rate.hits, total: pooled.total + rate.total };
        }
        Self {
            mean: Figures::over(tallies, |values, _| mean(values)),
            intervals: Figures::over(tallies, interval),
            by_seed: Figures::over(tallies, |values, _| values.to_vec()),
            resolved_first_by_kind: by_kind,
        }
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn interval(values: &[f64], most: f64) -> Option<[f64; 2]> {
    let freedom = values.len().checked_sub(1).filter(|freedom| *freedom > 0)?;
    let centre = mean(values);
    let variance = values.iter().map(|it| (it - centre).powi(2)).sum::<f64>() / freedom as f64;
    let reach = STUDENT[freedom.min(STUDENT.len()) - 1] * (variance / values.len() as f64).sqrt();
    Some([(centre - reach).max(0.0), (centre + reach).min(most)])
}

#[cfg(test)]
mod tests {
    use super::interval;

    #[test]
    fn few_seeds_give_a_wide_interval_and_one_gives_none() {
        let [low, high] = interval(&[9.0, 10.0, 11.0], 20.0).unwrap();
        assert_eq!(format!("{low:.1} {high:.1}"), "7.5 12.5");
        assert_eq!(interval(&[10.0], 20.0), None);
    }
}
