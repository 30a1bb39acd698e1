//! Reads a postmortem, with no language model.
//!
//! `page` cleans the text into blocks, and `outline` groups those by what each part is for. From
//! the outline, `facts` reads the incident's name, time, symptoms and cause, and `attempts` reads
//! what was tried. The words that they look for are in `data/`, each beside its examples.

mod attempts;
mod cue;
mod facts;
mod notes;
mod outline;
mod page;
mod sections;
mod sentence;
mod stamp;

#[cfg(test)]
mod tests;

use precedent_core::Incident;

pub use facts::category::category_of;
pub use notes::{Findings, Update, read_notes, read_updates};

use facts::screen::{self, Signs};
use facts::{category, cause, names, period, symptoms, title, versions};
use outline::Outline;
use page::Page;

use crate::date::{DateError, DateOrder};

/// Why a document is no incident.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoIncident {
    #[error("it is empty")]
    Empty,
    #[error("it is a licence")]
    Licence,
    #[error("it is a template that has not been filled in")]
    Template,
    #[error("it is a README or an index")]
    Index,
    #[error("it describes no failure")]
    NoFailure,
}

/// Reads the Markdown or plain text of the file called `source`. The `order` of day and month
/// counts where its own dates do not settle that.
pub fn read(source: &str, text: &str, order: Option<DateOrder>) -> Result<Incident, NoIncident> {
    let page = Page::parse(text);
    let text = page.to_markdown();
    let outline = Outline::of(&page);
    let heading = title::as_written(&outline, source);
    let calendar = period::calendar(&outline, source, &heading, &text, order);
    let started_at = period::start(&outline, &calendar);
    let accounts = attempts::accounts_in(&outline, &calendar);
    let attempts = attempts::told_in(&accounts);
    let signs = Signs {
        is_dated: started_at.is_some(),
        has_attempts: !attempts.is_empty(),
        is_mostly_links: page.is_mostly_links,
    };
    screen::check(&outline, source, &heading, &signs)?;

    let ended_at =
        period::stated_end(&outline, &calendar).or_else(|| attempts::recovered_at(&accounts));
    let root_cause = cause::of(&outline);
    let symptoms = symptoms::of(&outline);
    let title = title::of(&heading, symptoms.as_deref());
    let category = category::of(&outline, &heading, root_cause.as_deref(), &attempts);
    Ok(Incident {
        id: names::id(&outline, source),
        started_at,
        resolved_at: ended_at.filter(|&end| started_at.is_some_and(|start| start < end)),
        service: names::service(&outline),
        severity: names::severity(&outline, &heading),
        title: Some(title),
        symptoms,
        environment: versions::of(&outline),
        category: category.map(str::to_owned),
        root_cause,
        attempts,
        source: Some(source.to_owned()),
        text: Some(text),
        ..Incident::default()
    })
}

/// Where a document has no start only because its date can be read two ways.
pub fn why_undated(incident: &Incident) -> Option<DateError> {
    stamp::ambiguity_in(incident.text.as_deref().filter(|_| incident.started_at.is_none())?)
}
