//! The advice in a brief, DO NOT first. Each entry opens onto its quotes and sources.

use maud::{Markup, html};
use precedent_core::brief::{Cause, Hit};
use precedent_core::digest::digest;
use precedent_core::gate::{Drift, Evidence};
use precedent_core::phrase::{counted, day};
use precedent_core::{Brief, Cleared, Finding, Verdict};

use super::chart;
use super::parts::{self, Icon, Look};
use crate::access::Access;

/// Past this many, the fixes in a list are folded away. Warnings never are.
const UNFOLDED: usize = 4;
const QUOTED: usize = 10;

/// What a page offers to do with an entry.
pub type Controls<'a> = &'a dyn Fn(&Finding) -> Markup;

pub fn look(verdict: Verdict) -> Look {
    let (tone, icon, word) = match verdict {
        Verdict::Avoid => ("bad", Icon::Ban, "DO NOT"),
        Verdict::Use => ("good", Icon::Tick, "What worked"),
        Verdict::Inspect => ("warn", Icon::Caution, "Check before reusing"),
        Verdict::Unknown => ("plain", Icon::Dash, "No evidence either way"),
    };
    Look { tone, icon, word }
}

pub fn advice<N>(access: &Access<N>, brief: &Brief, controls: Controls<'_>) -> Markup {
    let next = brief.next.as_ref().map(|step| step.action());
    let card = |finding: &Finding| {
        entry(access, finding, next == Some(finding.action()), &controls(finding))
    };
    let fixes = |verdict, all: &[Cleared]| {
        let (shown, folded) = all.split_at(all.len().min(UNFOLDED));
        html! {
            @if !all.is_empty() {
                (group(verdict, &html! {
                    @for fix in shown { (card(fix)) }
                    @if !folded.is_empty() {
                        details #{ "more-" (verdict.as_str()) } {
                            summary { (folded.len()) " more" }
                            div.stack { @for fix in folded { (card(fix)) } }
                        }
                    }
                }))
            }
        }
    };
    html! {
        @if !brief.avoid.is_empty() {
            (group(Verdict::Avoid, &html! { @for warning in &brief.avoid { (card(warning)) } }))
        }
        (fixes(Verdict::Use, &brief.usable))
        (fixes(Verdict::Inspect, &brief.inspect))
    }
}

fn group(verdict: Verdict, entries: &Markup) -> Markup {
    let Look { tone, icon, word } = look(verdict);
    html! { section.stack #(verdict.as_str()) { h2.verdict.(tone) { (icon) (word) } (entries) } }
}

/// An id that stays with the action from one rendering to the next.
pub fn anchor(kind: &str, finding: &Finding) -> String {
    format!("{kind}-{}", &digest(&[finding.action()])[..8])
}

fn entry<N>(access: &Access<N>, finding: &Finding, is_next: bool, controls: &Markup) -> Markup {
    html! {
        article.card.finding.(look(finding.verdict()).tone) {
            div.row.apart {
                h3 { (finding.action()) }
                @if finding.is_overridden() {
                    span.badge.bad { (Icon::Ban) "Warning overridden" }
                } @else if is_next {
                    span.badge.info {
                        (Icon::Arrow)
                        @if finding.verdict() == Verdict::Use { "Try next" } @else { "Check first" }
                    }
                }
            }
            (grounds(access, finding, "evidence"))
            (controls)
        }
    }
}

/// Why the verdict is what it is.
pub fn grounds<N>(access: &Access<N>, finding: &Finding, kind: &str) -> Markup {
    let counts = finding.counts();
    html! {
        p { (finding.reason()) }
        @if !finding.drift().is_empty() { (then_and_now(finding.drift())) }
        @if counts.total() > 0 {
            details #(anchor(kind, finding)) {
                summary { "Evidence: " (counts) }
                ul.list.evidence {
                    @for item in finding.evidence().iter().take(QUOTED) {
                        li.stack.tight { (evidence(access, item)) }
                    }
                    @if counts.total() > QUOTED {
                        li.muted { "And " (counted(counts.total() - QUOTED, "more attempt")) "." }
                    }
                }
            }
        }
    }
}

fn then_and_now(drift: &[Drift]) -> Markup {
    html! {
        table.drift {
            thead { tr { th { "Environment" } th { "Then" } th { "Now" } } }
            tbody {
                @for Drift { key, then, now } in drift {
                    tr {
                        th scope="row" { (key) }
                        td.mono { (then) }
                        @if let Some(now) = now {
                            td.mono { strong { (now) } }
                        } @else {
                            td.muted { "not given" }
                        }
                    }
                }
            }
        }
    }
}

fn evidence<N>(access: &Access<N>, item: &Evidence) -> Markup {
    html! {
        p.facts {
            (Look::of(item.outcome).badge())
            (parts::incident_link(access, &item.incident))
            span { (day(item.at)) }
            @if let Some(service) = &item.service { span { (service) } }
            @if item.borrowed {
                span { "another organisation" }
            } @else if !item.confirmed {
                span { "unconfirmed" }
            }
        }
        blockquote { (item.quote.as_deref().unwrap_or(&item.action)) }
        @if let Some(source) = &item.source { p.muted.small { "Source: " (parts::source(source)) } }
    }
}

/// The likely causes, then the precedents.
pub fn background<N>(access: &Access<N>, brief: &Brief) -> Markup {
    html! {
        @if !brief.causes.is_empty() {
            section.stack #causes {
                h2 { "Likely causes" }
                ul.list.card {
                    @for one in &brief.causes { li.stack.tight { (cause(access, one)) } }
                }
            }
        }
        @if !brief.precedents.is_empty() {
            section.stack #precedents {
                h2 { "Precedents" }
                ul.list.card { @for hit in &brief.precedents { li { (precedent(access, hit)) } } }
            }
        }
    }
}

fn cause<N>(access: &Access<N>, cause: &Cause) -> Markup {
    html! {
        p.caption {
            span.title.sentence { (parts::category(&cause.category)) }
            span.muted.small { (format!("{:.0}% of matches", cause.share * 100.0)) }
        }
        (chart::bar(&[("info", f64::from(cause.share))], 1.0))
        p.small.clamped { (cause.text) }
        @if let Some(hint) = &cause.tell_apart { p.small.muted { (hint) } }
        p.facts {
            @for cited in &cause.evidence { (parts::incident_link(access, &cited.incident)) }
        }
    }
}

fn precedent<N>(access: &Access<N>, hit: &Hit) -> Markup {
    html! {
        a.title href=(access.incident_link(&hit.id, "")) { (hit.title) }
        p.facts {
            span { (day(hit.started_at)) }
            @if let Some(service) = &hit.service { span { (service) } }
            span { (format!("match {:.2}", hit.score)) }
            @if hit.borrowed { span.badge.plain { "Borrowed" } }
        }
    }
}
