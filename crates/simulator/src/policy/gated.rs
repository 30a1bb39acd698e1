//! The product: the very loop that `precedent respond --unattended` runs.

use precedent_agent::Result;
use precedent_agent::act::{Attendance, Event, Operator, Reply};
use precedent_agent::advise::Subject;
use precedent_agent::model::ChosenBy;
use precedent_core::{Incident, Outcome};

use super::{Account, MAX_ACTIONS, Notebook, Outage, Page, Policy};

pub struct Gated {
    notebook: Notebook,
    incident: Option<String>,
}

impl Gated {
    pub fn new(notebook: Notebook) -> Self {
        Self { notebook, incident: None }
    }
}

impl Policy for Gated {
    fn study(&mut self, history: &[Incident]) -> Result<()> {
        self.notebook.import(history)
    }

    fn respond(&mut self, page: &Page, outage: &dyn Outage) -> Result<Account> {
        self.notebook.set_clock(page.at);
        let Notebook { agent, bank, author, .. } = &self.notebook;
        let subject = Subject::Situation(page.situation.clone());
        let mut account = Account::default();
        let response = agent.respond(bank, author, subject, outage, &mut account, MAX_ACTIONS)?;
        self.incident = response.incident;
        Ok(account)
    }

    fn close(&mut self, fix: Option<&str>) -> Result<()> {
        let Notebook { agent, bank, author, .. } = &self.notebook;
        if let Some((id, fix)) = self.incident.take().zip(fix) {
            agent.record(bank, author, &id, fix, Outcome::Worked)?;
            agent.resolve(bank, author, &id, None, None)?;
        }
        Ok(())
    }
}

impl Operator for Account {
    fn attendance(&self) -> Attendance {
        Attendance::Unattended
    }

    fn notice(&mut self, event: Event<'_>) {
        match event {
            Event::Began { plan, .. } => {
                self.vetoed = plan.vetoed.iter().map(|it| it.action().to_owned()).collect();
            }
            Event::Proposed { candidate, by } => {
                let evidence = candidate.finding().evidence().to_vec();
                self.evidence.insert(candidate.remedy().name.clone(), evidence);
                self.model_failures += usize::from(matches!(by, ChosenBy::Fallback(_)));
            }
            Event::Checked(_) | Event::Running | Event::Stepped(_) => {}
        }
    }

    fn confirm(&mut self) -> Reply {
        Reply::Stop
    }
}
