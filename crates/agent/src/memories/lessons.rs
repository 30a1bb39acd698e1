//! What incidents show, as observations: "Restart the proxy: made things worse in 3 of 4".

use std::collections::{BTreeMap, HashSet};

use precedent_core::digest::digest;
use precedent_core::gate::Evidence;
use precedent_core::memories::Kind;
use precedent_core::phrase::counted;
use precedent_core::{Brief, Confidence, Finding, Incident, Outcome, Situation};
use precedent_memory::memories::View;
use precedent_memory::store::incidents;

use super::recalled::LESSON_PREFIX;
use super::{Memories, Recalled};
use crate::Result;
use crate::advise::Subject;

/// Each costs a brief, so a list looks no further back.
const INCIDENTS_LISTED: usize = 30;

impl Memories<'_> {
    /// What was tried against the kind of failure that `text` is about.
    pub(super) fn lessons_for(&self, view: &View, text: &str) -> Result<Vec<Recalled>> {
        if self.latest_incidents(view, 1)?.is_empty() {
            return Ok(Vec::new());
        }
        let brief = self.agent.ask(self.name, Subject::Situation(Situation::new(text)))?;
        let score = brief.precedents.first().map_or(0.0, |best| best.score as f32);
        let lessons = lessons(&brief).filter(|_| brief.confidence >= Confidence::Medium);
        Ok(lessons.map(|lesson| lesson.scored(score)).collect())
    }

    /// What has been tried more than once against the latest kinds of failure.
    pub(super) fn recent_lessons(&self, view: &View) -> Result<Vec<Recalled>> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for incident in self.latest_incidents(view, INCIDENTS_LISTED)? {
            if !incident.attempts.is_empty() {
                let brief =
                    self.agent.ask(self.name, Subject::Situation(Situation::from(&incident)))?;
                let repeated = lessons(&brief).filter(|lesson| lesson.sources.len() > 1);
                found.extend(repeated.filter(|lesson| seen.insert(lesson.id.clone())));
            }
        }
        Ok(found)
    }

    fn latest_incidents(&self, view: &View, limit: usize) -> Result<Vec<Incident>> {
        if !view.shows_incidents() {
            return Ok(Vec::new());
        }
        self.read(|db, bank| incidents::list(db, bank, &incidents::Selection::default(), 0, limit))
    }
}

fn lessons(brief: &Brief) -> impl Iterator<Item = Recalled> {
    let findings = brief.avoid.iter().chain(brief.candidates().map(|cleared| &**cleared));
    findings.filter_map(|finding| {
        let cites = |id: &String| finding.evidence().iter().any(|item| item.incident == *id);
        let like = brief.precedents.iter().find(|precedent| cites(&precedent.id))?;
        Some(lesson(finding, &like.title))
    })
}

/// An incident counts once, by the attempt that the gate puts first. Other organisations' attempts
/// count only where the team has none.
fn lesson(finding: &Finding, failure: &str) -> Recalled {
    let mut incidents: BTreeMap<&str, &Evidence> = BTreeMap::new();
    let own = finding.evidence().iter().find(|attempt| !attempt.borrowed);
    for attempt in finding.evidence().iter().filter(|it| it.borrowed == own.is_none()) {
        incidents.entry(&attempt.incident).or_insert(attempt);
    }
    let share = |outcome: Outcome| {
        let count = incidents.values().filter(|attempt| attempt.outcome == outcome).count();
        let whole = counted(incidents.len(), "incident");
        (count > 0).then(|| format!("{} in {count} of {whole}", outcome.in_words()))
    };
    let worst_first = [Outcome::Worsened, Outcome::Failed, Outcome::Helped, Outcome::Worked];
    let shares: Vec<_> = worst_first.into_iter().filter_map(share).collect();
    let attempts: Vec<_> =
        incidents.values().flat_map(|it| [&*it.incident, &*it.attempt]).collect();
    Recalled {
        id: format!("{LESSON_PREFIX}{}", digest(&attempts)),
        text: format!(
            "Against failures like “{failure}”, “{}” {}{}.",
            own.map_or(finding.action(), |attempt| &attempt.action),
            shares.join(" and "),
            if own.is_some() { "" } else { " at other organisations" },
        ),
        kind: Kind::Observation,
        mentioned_at: incidents.values().filter_map(|attempt| attempt.at).max(),
        sources: incidents.into_values().map(source).collect(),
        ..Recalled::default()
    }
}

fn source(attempt: &Evidence) -> Recalled {
    let Evidence { incident, action, outcome, .. } = attempt;
    Recalled {
        id: format!("incident:{incident}:{}", attempt.attempt),
        text: format!("In {incident}, “{action}” {}.", outcome.in_words()),
        kind: Kind::Experience,
        mentioned_at: attempt.at,
        metadata: [("incident".to_owned(), incident.clone())].into(),
        ..Recalled::default()
    }
}
