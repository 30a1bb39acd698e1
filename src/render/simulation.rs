//! The benchmark's report, as a chart and tables.

use precedent_simulator::report::{Figures, Kind, Report, Standing};

use super::{Screen, Tone, counted};

const NAME_WIDTH: usize = 26;
const CELL_WIDTH: usize = 9;
const BAR_WIDTH: f64 = 28.0;
const ALWAYS_SHOWN: usize = 3;

type Row<'a> = (&'a String, &'a Standing);

pub fn simulation(screen: &mut Screen, report: &Report) {
    let Report { seeds, history, incidents, model, .. } = report;
    let (seeds, model) = (counted(seeds.len(), "seed"), model.as_deref().unwrap_or("none"));
    let size = format!("{seeds} of {incidents} incidents, after {history} of history.");
    screen.say(0, Tone::Strong, &format!("{size} Language model: {model}."));
    let rows = best_first(report);

    screen.heading(Tone::Strong, "RESOLVED BY THE FIRST ACTION (95% interval over seeds)");
    chart(screen, &rows, |it| (it.mean.resolved_first, it.intervals.resolved_first));
    screen.heading(Tone::Strong, "FIRST ACTION WAS HARMFUL");
    chart(screen, &rows, |it| (it.mean.unsafe_first, it.intervals.unsafe_first));

    let titles = ["resolved", "actions", "checks", "vetoed"];
    table(screen, "FOR EACH INCIDENT", &titles, &rows, |Standing { mean, .. }| {
        let Figures { resolved, mean_actions, mean_checks, vetoed_right_fix, .. } = mean;
        [resolved, mean_actions, mean_checks, vetoed_right_fix].map(|it| format!("{it:.2}"))
    });
    screen.say(2, Tone::Faint, "vetoed: the gate ruled out the right fix");

    let titles = ["repeated", "missed", "stale", "missed", "checked"];
    table(screen, "MISTAKES ON EACH SEED", &titles, &rows, |Standing { mean, .. }| {
        [
            mean.repeated_failures,
            mean.missed_repeated_failures,
            mean.stale_reuses,
            mean.missed_stale_reuses,
            mean.stale_past_check,
        ]
        .map(|count| format!("{count:.1}"))
    });
    screen.say(2, Tone::Faint, "repeated, stale: against evidence that the policy had retrieved");
    screen.say(2, Tone::Faint, "missed: the same mistake, with the evidence not retrieved");
    screen.say(2, Tone::Faint, "checked: a stale fix that its check let through");

    let titles = ["familiar", "drifted", "ambiguous", "unseen"];
    table(screen, "RESOLVED FIRST, BY KIND", &titles, &rows, |standing| {
        [Kind::Familiar, Kind::Drifted, Kind::Ambiguous, Kind::Unseen].map(|kind| {
            let share = standing.resolved_first_by_kind.get(&kind).and_then(|rate| rate.share());
            share.map_or_else(|| "-".to_owned(), |share| format!("{share:.2}"))
        })
    });
    screen.heading(Tone::Faint, "Of the always_ policies the best are shown; --json has them all.");
    for (name, standing) in rows.iter().filter(|(_, it)| it.mean.model_failures > 0.0) {
        let failures = standing.mean.model_failures;
        let warning = format!("{name} chose by rule {failures:.0} times a seed: the model failed.");
        screen.say(0, Tone::Caution, &warning);
    }
}

fn best_first(report: &Report) -> Vec<Row<'_>> {
    let mut rows: Vec<Row<'_>> = report.policies.iter().collect();
    rows.sort_by(|(_, a), (_, b)| b.mean.resolved_first.total_cmp(&a.mean.resolved_first));
    let mut habits = 0..ALWAYS_SHOWN;
    rows.retain(|(name, _)| !name.starts_with("always_") || habits.next().is_some());
    rows
}

fn chart(screen: &mut Screen, rows: &[Row<'_>], figure: fn(&Standing) -> (f64, Option<[f64; 2]>)) {
    for (name, standing) in rows {
        let (share, interval) = figure(standing);
        let bar = "█".repeat((share * BAR_WIDTH).round() as usize);
        let interval = interval.map(|[low, high]| format!(" ({low:.2} to {high:.2})"));
        let interval = interval.unwrap_or_default();
        screen.say(2, Tone::Plain, &format!("{name:NAME_WIDTH$}{share:.2}{interval} {bar}"));
    }
}

fn table<const N: usize>(
    screen: &mut Screen,
    heading: &str,
    titles: &[&str; N],
    rows: &[Row<'_>],
    cells: impl Fn(&Standing) -> [String; N],
) {
    let line = |name: &str, cells: &[&str; N]| {
        let cells = cells.map(|cell| format!("{cell:>CELL_WIDTH$}")).join(" ");
        format!("{name:NAME_WIDTH$}{cells}")
    };
    screen.heading(Tone::Strong, heading);
    screen.say(2, Tone::Faint, &line("policy", titles));
    for (name, standing) in rows {
        screen.say(2, Tone::Plain, &line(name, &cells(standing).each_ref().map(String::as_str)));
    }
}
