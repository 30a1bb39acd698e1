//! The page of an open incident: the advice, and one click to say how each try went.

use jiff::{SignedDuration, Timestamp};
use maud::{Markup, html};
use precedent_agent::Agent;
use precedent_agent::advise::Subject;
use precedent_agent::write_up::{Event, Moment, timeline};
use precedent_core::token::Scope;
use precedent_core::{Brief, Finding, Incident, Verdict};

use super::parts::{self, Look, OUTCOMES};
use super::{counsel, finding, layout, record};
use crate::access::{Access, Read};

/// How often the script looks for what colleagues have recorded.
const REFRESH_SECONDS: u32 = 10;

/// A refresh takes the answer to "is this safe?" away, so that gets time to be read.
const READING_SECONDS: u32 = 120;

const UNDO_OFFERED: SignedDuration = SignedDuration::from_secs(30);

const EXPIRIES: [(&str, &str); 4] =
    [("2h", "2 hours"), ("30m", "30 minutes"), ("8h", "8 hours"), ("1d", "1 day")];

pub struct Live<'a> {
    pub access: &'a Access<Read>,
    pub incident: Incident,
    pub brief: Brief,
    /// The answer to "is this safe?", if that was asked.
    pub checked: Option<Finding>,
    /// The id of an attempt that can still be undone.
    pub recorded: Option<String>,
    pub now: Timestamp,
}

impl<'a> Live<'a> {
    pub fn gather(
        agent: &Agent,
        access: &'a Access<Read>,
        incident: Incident,
        proposed: Option<&str>,
    ) -> precedent_agent::Result<Self> {
        let subject = || Subject::incident(&incident.id);
        let brief = agent.ask(&access.bank, subject())?;
        let checked = proposed.map(|action| agent.check(&access.bank, subject(), action));
        let checked = checked.transpose()?;
        Ok(Self { access, incident, brief, checked, recorded: None, now: agent.now() })
    }

    pub fn page(&self) -> Markup {
        layout::page(self.access, "", &self.incident.headline(), &self.content())
    }

    fn content(&self) -> Markup {
        let Self { access, incident, brief, .. } = self;
        let may_write = access.may(Scope::Write);
        let refresh = if self.checked.is_some() { READING_SECONDS } else { REFRESH_SECONDS };
        html! {
            (record::heading(access, incident, ("/record", "Details"), self.now))
            @if may_write { (self.just_recorded()) }
            nav.jumps aria-label="On this page" {
                a href="#advice" { "Advice" }
                @if may_write { a href="#another" { "Record" } }
                a href="#safe" { "Safe?" }
                a href="#timeline" { "Timeline" }
                @if may_write { a href="#resolve" { "Resolve" } }
            }
            div.columns #advice data-refresh=(refresh) {
                div.stack.loose {
                    p.muted.lead { (brief.confidence.in_words()) }
                    (finding::advice(access, brief, &|finding| {
                        if may_write { self.controls(finding) } else { Markup::default() }
                    }))
                    (counsel::awaited_for(access, incident))
                    @if may_write { (self.another_action()) }
                }
                div.stack.loose {
                    (self.safety_check())
                    (self.timeline())
                    @if may_write { (self.resolve()) }
                    (record::symptoms(incident))
                }
            }
            div.halves { (finding::background(access, brief)) }
        }
    }

    fn to(&self, below: &str) -> String {
        self.access.incident_link(&self.incident.id, below)
    }

    fn just_recorded(&self) -> Markup {
        let mut attempts = self.incident.attempts.iter();
        let latest = attempts.find(|attempt| Some(&attempt.id) == self.recorded.as_ref());
        let latest = latest.filter(|attempt| attempt.at > Some(self.now - UNDO_OFFERED));
        html! {
            @if let Some(attempt) = latest {
                form.toast.info role="status" method="post" action=(self.to("/undo")) data-live {
                    span.clamped {
                        "Recorded that it " (attempt.outcome.in_words()) ": " (attempt.action)
                    }
                    button name="attempt" value=(attempt.id) { "Undo" }
                }
            }
        }
    }

    fn controls(&self, finding: &Finding) -> Markup {
        let report = self.report(finding.action());
        html! {
            @if finding.verdict() == Verdict::Avoid {
                details #(finding::anchor("anyway", finding)) {
                    summary { "Override or record" }
                    div.stack {
                        (self.set_aside(finding.action()))
                        p.small.title { "Tried it anyway? Record how it went." }
                        (report)
                    }
                }
            } @else {
                (report)
            }
        }
    }

    fn report(&self, action: &str) -> Markup {
        html! {
            form method="post" action=(self.to("/attempts")) data-live {
                input type="hidden" name="action" value=(action);
                (outcome_buttons(action))
            }
        }
    }

    fn set_aside(&self, action: &str) -> Markup {
        html! {
            form.stack method="post" action=(self.to("/overrides")) data-live {
                input type="hidden" name="action" value=(action);
                label { "Why does the warning not hold this time?" input name="reason" required; }
                div.fields {
                    label {
                        "Set it aside for"
                        select name="expiry" {
                            @for (value, words) in EXPIRIES { option value=(value) { (words) } }
                        }
                    }
                    button { "Override" }
                }
            }
        }
    }

    fn another_action(&self) -> Markup {
        html! {
            section.stack #another {
                h2 { "Record another action" }
                form.card.stack method="post" action=(self.to("/attempts")) data-live {
                    // Enter presses a form's first button, which must not be "Worked".
                    button disabled hidden { "Choose an outcome" }
                    label {
                        "What did you try, in words or as a command?"
                        input #tried name="action" required autocomplete="off";
                    }
                    (outcome_buttons("this action"))
                }
            }
        }
    }

    fn safety_check(&self) -> Markup {
        html! {
            section.stack #safe {
                h2 { "Is this safe?" }
                div.card.stack {
                    form.inline method="post" action={ (self.to("/check")) "#safe" } data-live {
                        label {
                            "A command or action"
                            input.mono #proposed name="action" required autocomplete="off"
                                autocapitalize="off" spellcheck="false"
                                value=[self.checked.as_ref().map(Finding::action)];
                        }
                        button { "Check" }
                    }
                    @if let Some(checked) = &self.checked {
                        @let Look { tone, icon, word } = finding::look(checked.verdict());
                        div.notice.stack.tight.(tone) role="status" {
                            h3.verdict { (icon) (word) }
                            (finding::grounds(self.access, checked, "checked"))
                        }
                        @if self.access.may(Scope::Write) {
                            details {
                                summary { "Ran it? Record how it went" }
                                (self.report(checked.action()))
                            }
                        }
                    }
                }
            }
        }
    }

    fn timeline(&self) -> Markup {
        html! {
            section.stack #timeline {
                h2 { "Timeline" }
                ol.card.timeline { @for one in timeline(&self.incident) { li { (moment(&one)) } } }
            }
        }
    }

    fn resolve(&self) -> Markup {
        html! {
            section.stack #resolve {
                h2 { "Resolve" }
                form.card.stack method="post" action=(self.to("/resolve")) {
                    label {
                        "Root cause, if it is known"
                        textarea #cause name="cause" rows="2" {
                            (self.incident.root_cause.as_deref().unwrap_or_default())
                        }
                    }
                    (parts::category_field(self.incident.category.as_deref()))
                    button.primary { "Resolve the incident" }
                }
            }
        }
    }
}

fn outcome_buttons(action: &str) -> Markup {
    html! {
        div.outcomes role="group" aria-label={ "Record the outcome of " (action) } {
            @for outcome in OUTCOMES {
                @let Look { tone, icon, word } = Look::of(outcome);
                button.(tone) name="outcome" value=(outcome) { (icon) (word) }
            }
        }
    }
}

fn moment(Moment { at, event }: &Moment) -> Markup {
    let author = match event {
        Event::Tried(attempt) => attempt.author.as_ref(),
        Event::Overrode(lifted) => Some(&lifted.author),
        Event::Began | Event::Resolved => None,
    };
    html! {
        p.facts {
            @if let Some(at) = at { (parts::minute(*at)) }
            @if let Some(author) = author { span { (author) } }
        }
        @match event {
            Event::Began => p { "Began" },
            Event::Resolved => p { "Resolved" },
            Event::Tried(attempt) => p {
                (attempt.action) " " (Look::of(attempt.outcome).badge())
                @if !attempt.is_confirmed() { span.muted.small { " unconfirmed" } }
            },
            Event::Overrode(lifted) => p {
                "Overrode the warning against “" (lifted.action) "” until "
                (parts::minute(lifted.expires_at)) ": " (lifted.reason)
            },
        }
    }
}
