//! Insights, as charts.

use axum::Router;
use axum::routing::get;
use jiff::{SignedDuration, Timestamp};
use maud::{Markup, html};
use precedent_agent::insights::{ActionRecord, FOLLOWED, Recurrence, Resolution};
use precedent_core::Outcome;
use precedent_core::phrase::{counted, day, lasting};

use super::parts::{self, Look, OUTCOMES};
use super::{chart, layout};
use crate::access::{Access, Read};
use crate::app::App;
use crate::error::Result;

const OCCURRENCES_LINKED: usize = 6;

pub fn routes() -> Router<App> {
    Router::new().route("/insights", get(insights))
}

async fn insights(access: Access<Read>) -> Result<Markup> {
    let found = access.run(|agent| agent.insights(&access.bank)).await?;
    let content = html! {
        header.stack.tight {
            h1 { "Insights" }
            p.muted {
                "From your latest " (counted(found.incidents, "incident"))
                ". Borrowed ones are left out."
            }
        }
        div.halves {
            div.stack.loose {
                (panel("Failures that keep coming back", &recurring(&access, &found.recurring)))
                (panel("Traps", &traps(&access, &found.traps)))
            }
            div.stack.loose {
                (panel("The most tried actions", &actions(&found.actions)))
                (panel("Time to resolve", &time_to_resolve(found.time_to_resolve.as_ref())))
            }
        }
    };
    Ok(layout::page(&access, "/insights", "Insights", &content))
}

fn panel(title: &str, chart: &Markup) -> Markup {
    html! { section.stack { h2 { (title) } div.card.stack { (chart) } } }
}

fn starts(failure: &Recurrence) -> impl Iterator<Item = Timestamp> {
    failure.occurrences.iter().filter_map(|occurrence| occurrence.started_at)
}

fn recurring(access: &Access<Read>, failures: &[Recurrence]) -> Markup {
    if failures.is_empty() {
        return html! {
            p.muted { "None of the latest " (FOLLOWED) " incidents has happened before." }
        };
    }
    let all = || failures.iter().flat_map(starts);
    let (first, last) = (all().min(), all().max());
    let place = |at: Timestamp| {
        let since_first = |time: Timestamp| time.duration_since(first.unwrap_or(at)).as_secs_f64();
        since_first(at) / since_first(last.unwrap_or(at)).max(1.0)
    };
    html! {
        ul.list {
            @for failure in failures {
                li.stack.tight {
                    (caption(&failure.title, &counted(failure.occurrences.len(), "time")))
                    (chart::strip(starts(failure).map(place)))
                    p.facts {
                        @if failure.occurrences.len() > OCCURRENCES_LINKED {
                            span { "Most lately" }
                        }
                        @for one in failure.occurrences.iter().take(OCCURRENCES_LINKED).rev() {
                            a href=(access.incident_link(&one.id, "")) { (day(one.started_at)) }
                        }
                    }
                }
            }
        }
        p.muted.small { "Each dot is an incident, from " (day(first)) " to " (day(last)) "." }
    }
}

fn actions(records: &[ActionRecord]) -> Markup {
    let Some(most) = records.first().map(|record| record.counts.total()) else {
        return html! { p.muted { "No outcome is on record yet." } };
    };
    html! {
        p.facts { @for outcome in OUTCOMES { (Look::of(outcome).badge()) } }
        ul.list {
            @for ActionRecord { action, counts, .. } in records {
                @let sizes = [counts.worked, counts.helped, counts.failed, counts.worsened];
                @let parts: Vec<_> = OUTCOMES.into_iter().zip(sizes).map(part).collect();
                li.stack.tight {
                    (caption(action, &counts.to_string())) (chart::bar(&parts, most as f64))
                }
            }
        }
    }
}

fn traps(access: &Access<Read>, traps: &[ActionRecord]) -> Markup {
    let Some(most) = traps.first().map(|trap| trap.counts.worsened) else {
        return html! { p.muted { "Nothing on record has made an incident worse." } };
    };
    html! {
        ul.list {
            @for ActionRecord { action, counts, worsened_in } in traps {
                li.stack.tight {
                    @let share = format!("worse in {} of {}", counts.worsened, counts.total());
                    (caption(action, &share))
                    (chart::bar(&[part((Outcome::Worsened, counts.worsened))], most as f64))
                    @if let Some(id) = worsened_in {
                        p.facts { (parts::incident_link(access, id)) }
                    }
                }
            }
        }
    }
}

fn time_to_resolve(resolution: Option<&Resolution>) -> Markup {
    let Some(Resolution { incidents, median_minutes, p90_minutes, bands }) = resolution else {
        return html! { p.muted { "No incident has both a start and an end on record yet." } };
    };
    let figures = [("Half within", median_minutes), ("Nine in ten within", p90_minutes)];
    html! {
        div.fields {
            @for (name, minutes) in figures {
                p.muted.small {
                    (name) " " strong.figure { (lasting(SignedDuration::from_mins(*minutes))) }
                }
            }
        }
        @for band in bands {
            div.stack.tight {
                (caption(band.name, &counted(band.incidents, "incident")))
                (chart::bar(&[("info", band.incidents as f64)], *incidents as f64))
            }
        }
    }
}

fn part((outcome, count): (Outcome, usize)) -> (&'static str, f64) {
    (Look::of(outcome).tone, count as f64)
}

fn caption(name: &str, value: &str) -> Markup {
    html! { p.caption { span.clamped { (name) } span.muted.small { (value) } } }
}
