//! The part of `import --with-model` that comes after the built-in reader.

use anyhow::Result;
use precedent_agent::model::{ReadingPlan, ReadingReport};

use crate::context::Context;
use crate::progress;
use crate::render::{self, Screen, Tone, counted};

pub fn announce(plan: &ReadingPlan) {
    for notice in &plan.withheld {
        render::note(&format!("not sent to the model: {notice}"));
    }
    let (documents, requests) =
        (counted(plan.documents, "document"), counted(plan.requests, "request"));
    let ReadingPlan { model, tokens, already_read, .. } = plan;
    render::note(&format!(
        "For {model} to read: {documents}, in {requests} and up to about {tokens} tokens. \
         Already read: {already_read}."
    ));
}

pub fn run(context: &Context, plan: ReadingPlan) -> Result<ReadingReport> {
    let Context { agent, bank, author, .. } = context;
    let bar = progress::counting("Reading with the model", plan.documents);
    let report = agent.read_with_model(bank, author, plan, |done| bar.set_position(done as u64))?;
    drop(bar);
    for notice in &report.failures {
        render::note(&format!("the model failed on {notice}"));
    }
    Ok(report)
}

pub fn draw(screen: &mut Screen, report: &ReadingReport) {
    let ReadingReport { dropped, tokens, .. } = report;
    let (read, attempts) = (counted(report.read, "document"), counted(report.attempts, "attempt"));
    let summary = format!(
        "The model read {read} for {tokens} tokens, and found {attempts}. \
         Dropped for want of a quote that bears them out: {dropped}."
    );
    screen.say(0, Tone::Plain, &summary);
    if report.unread > 0 {
        let unread = counted(report.unread, "document");
        let advice = format!("{unread} kept the built-in reading. Import again to resume.");
        screen.say(0, Tone::Caution, &advice);
    }
}
