//! `edit` and `forget`.

use anyhow::{Result, ensure};
use jiff::Timestamp;
use precedent_agent::correct::{self, Review};
use precedent_core::memories::Customer;
use precedent_core::{Outcome, Status};
use serde_json::json;

use crate::arguments::{Surroundings, time};
use crate::console::agrees;
use crate::context::Context;
use crate::render::{self, Tone, counted};

#[derive(clap::Args)]
pub struct Edit {
    /// The incident
    id: String,

    /// The attempt to correct, by the id that `show` gives; alone, it confirms the attempt
    #[arg(long, value_name = "ID", conflicts_with_all = ["Fields", "service", "environment"])]
    attempt: Option<String>,

    /// What was really tried
    #[arg(long, value_name = "TEXT", requires = "attempt")]
    action: Option<String>,

    /// How it really ended
    #[arg(long, requires = "attempt")]
    outcome: Option<Outcome>,

    #[command(flatten)]
    fields: Fields,

    #[command(flatten)]
    surroundings: Surroundings,
}

#[derive(clap::Args)]
struct Fields {
    /// A new title; an empty text clears this or any other field
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// What was seen
    #[arg(long, value_name = "TEXT")]
    symptoms: Option<String>,

    /// The root cause
    #[arg(long, value_name = "TEXT")]
    cause: Option<String>,

    /// The kind of cause
    #[arg(long)]
    category: Option<String>,

    /// How bad it was
    #[arg(long)]
    severity: Option<String>,

    /// When it began, such as 2026-09-01 or 2026-09-01T06:31Z
    #[arg(long, value_name = "TIME", value_parser = time)]
    started_at: Option<Timestamp>,

    /// open or resolved
    #[arg(long)]
    status: Option<Status>,
}

impl Edit {
    pub fn run(self, context: &Context) -> Result<()> {
        let Context { agent, bank, author, .. } = context;
        let incident = if let Some(attempt) = &self.attempt {
            let review = Review { action: self.action, outcome: self.outcome };
            agent.review(bank, author, &self.id, attempt, &review)?
        } else {
            let edit = correct::Edit {
                title: self.fields.title,
                started_at: self.fields.started_at,
                environment: self.surroundings.environment(),
                service: self.surroundings.service,
                severity: self.fields.severity,
                symptoms: self.fields.symptoms,
                root_cause: self.fields.cause,
                category: self.fields.category,
                status: self.fields.status,
            };
            agent.edit(bank, author, &self.id, &edit)?
        };
        context.show(&incident, render::incident)
    }
}

#[derive(clap::Args)]
pub struct Forget {
    /// The incident
    #[arg(required_unless_present = "customer")]
    id: Option<String>,

    /// Everything that is remembered of this customer, in place of an incident
    #[arg(long, value_name = "ID", conflicts_with_all = ["id", "attempt"])]
    customer: Option<Customer>,

    /// Only this attempt, by the id that `show` gives
    #[arg(long, value_name = "ID")]
    attempt: Option<String>,

    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

impl Forget {
    pub fn run(self, context: &Context) -> Result<()> {
        let (Context { agent, bank, author, .. }, Self { id, customer, attempt, yes }) =
            (context, self);
        let confirm = |what: &str| {
            ensure!(yes || agrees(&format!("Erase {what} for good?"))?, "nothing was erased");
            Ok(())
        };
        if let Some(customer) = customer {
            confirm("all that is remembered of this customer")?;
            return super::chat::forget(context, &customer);
        }
        let id = id.unwrap_or_default();
        if let Some(attempt) = attempt {
            return context.show(&agent.dismiss(bank, author, &id, &attempt)?, render::incident);
        }
        let attempts = agent.incident(bank, &id)?.attempts.len();
        confirm(&format!("this incident and its {}", counted(attempts, "attempt")))?;
        agent.forget(bank, author, &id)?;
        context.show(&json!({ "forgotten": id }), |screen, _| {
            screen.say(
                0,
                Tone::Plain,
                &format!("Forgot {id}. Importing it again will leave it out."),
            );
        })
    }
}
