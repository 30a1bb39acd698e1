//! Today's situation beside what memory recalled: gathers each action's evidence for the gate.

use std::collections::HashSet;
use std::slice;

use jiff::Timestamp;

use crate::action::{Action, Scene, Vocabulary};
use crate::gate::{self, Evidence};
use crate::wording::{Proposal, Wording};
use crate::{Brief, Finding, Incident, Precedent, Recollection, Situation, Verdict};

pub struct Case<'a> {
    pub situation: &'a Situation,
    /// The incident being worked on, whose own attempts and overrides count too.
    pub incident: Option<&'a Incident>,
    pub recollection: &'a Recollection,
    pub vocabulary: &'a Vocabulary,
    /// That of the situation.
    pub scene: Scene<'a>,
    pub now: Timestamp,
}

struct OnRecord<'a> {
    in_matches: Vec<Wording<'a>>,
    in_leads: Vec<Wording<'a>>,
}

impl<'a> Case<'a> {
    pub fn check(&self, action: &str) -> Finding {
        self.check_with_alias(action, None)
    }

    /// Judges an action that also goes by a shell command, as those in a playbook do.
    pub fn check_with_alias(&self, action: &str, alias: Option<&str>) -> Finding {
        self.judge_proposed(action, &self.forms(action, alias), &self.on_record())
    }

    /// As [`Self::check_with_alias`] for each, reading the record only once.
    pub fn check_all<'t>(
        &self,
        actions: impl IntoIterator<Item = (&'t str, Option<&'t str>)>,
    ) -> Vec<Finding> {
        let on_record = self.on_record();
        let judge =
            |(action, alias)| self.judge_proposed(action, &self.forms(action, alias), &on_record);
        actions.into_iter().map(judge).collect()
    }

    /// Judges what a shell is about to run, both as a script and as [`Self::check`] reads it.
    pub fn check_script(&self, script: &str) -> Finding {
        self.check_with_alias(script, Some(script))
    }

    /// A finding for each action that `prose` proposes.
    pub fn proposals(&self, prose: &str) -> Vec<Finding> {
        let on_record = self.on_record();
        let judge = |action: &Action| {
            self.judge_proposed(action.text(), slice::from_ref(action), &on_record)
        };
        self.vocabulary.mentions(prose).iter().map(judge).collect()
    }

    pub fn brief(&self) -> Brief {
        Brief::assemble(self.findings(), self)
    }

    /// One finding for each distinct action on record, the best match's first.
    ///
    /// Sameness is not transitive, so each is judged exactly as [`Self::check`] would judge it.
    /// Failures get to name a group first, so that a success cannot hide one. But an action is only
    /// ever offered in words in which it succeeded.
    fn findings(&self) -> Vec<Finding> {
        let wordings = self.wordings(&self.recollection.matches);
        let mut waiting: Vec<_> = wordings.iter().enumerate().collect();
        waiting.sort_by_key(|(_, wording)| !wording.has_failed());
        let mut covered = HashSet::new();
        let mut findings = Vec::new();
        for (rank, wording) in waiting {
            if covered.contains(wording.text) {
                continue;
            }
            let forms = slice::from_ref(&wording.action);
            let same = self.repeated_by(forms, &wordings);
            let finding = self.judge(wording.text, forms, &same);
            let is_answered = finding.verdict() == Verdict::Inspect && !finding.is_overridden();
            if !is_answered || wording.has_succeeded() {
                covered.extend(same.iter().map(|other| other.text));
                findings.push((rank, finding));
            }
        }
        findings.retain(|(_, finding)| finding.verdict() != Verdict::Unknown);
        findings.sort_by_key(|(rank, _)| *rank);
        findings.into_iter().map(|(_, finding)| finding).collect()
    }

    /// Leads are heard only where the matches say nothing, so this never contradicts a brief.
    fn judge_proposed(&self, text: &str, forms: &[Action], on_record: &OnRecord<'a>) -> Finding {
        let finding = self.judge(text, forms, &self.repeated_by(forms, &on_record.in_matches));
        if finding.verdict() != Verdict::Unknown {
            return finding;
        }
        let same = self.repeated_by(forms, &on_record.in_leads);
        self.judge(text, forms, &same).into_faint_warning().unwrap_or(finding)
    }

    fn on_record(&self) -> OnRecord<'a> {
        let Recollection { matches, leads, .. } = self.recollection;
        OnRecord { in_matches: self.wordings(matches), in_leads: self.wordings(leads) }
    }

    /// The open incident's own attempts are among them.
    fn wordings(&self, precedents: &'a [Precedent]) -> Vec<Wording<'a>> {
        let precedents = precedents.iter().map(|past| (&past.incident, past.likelihood));
        let own = self.incident.map(|own| (own, 1.0));
        Wording::all_in(own.into_iter().chain(precedents), self.vocabulary)
    }

    fn repeated_by<'w>(&self, forms: &[Action], all: &'w [Wording<'a>]) -> Vec<&'w Wording<'a>> {
        Proposal { forms, scene: &self.scene }.repeats_among(all)
    }

    pub(crate) fn forms(&self, action: &str, alias: Option<&str>) -> Vec<Action> {
        let as_script = alias.map(|command| self.vocabulary.parse_script(command).action);
        let texts = [action].into_iter().chain(alias.filter(|command| *command != action));
        texts.map(|text| self.vocabulary.parse(text)).chain(as_script).collect()
    }

    pub(crate) fn repeats(&self, forms: &[Action], earlier: &Action) -> bool {
        forms.iter().any(|action| action.repeats(earlier, &self.scene))
    }

    fn judge(&self, text: &str, forms: &[Action], same: &[&Wording<'a>]) -> Finding {
        let evidence = same.iter().flat_map(|wording| self.cite(wording, forms)).collect();
        let overrides: Vec<_> = self
            .incident
            .iter()
            .flat_map(|incident| &incident.overrides)
            .filter(|lifted| self.repeats(forms, &self.vocabulary.parse(&lifted.action)))
            .collect();
        gate::judge(text, evidence, &overrides, self.situation, self.now)
    }

    fn cite(&self, wording: &Wording<'_>, forms: &[Action]) -> Vec<Evidence> {
        let is_exceeded = wording.has_succeeded()
            && forms.iter().all(|action| action.goes_beyond(&wording.action, &self.scene));
        let cite = |&(incident, position): &(&Incident, usize)| {
            let mut evidence = Evidence::new(incident, position);
            evidence.is_todays = self.incident.is_some_and(|own| own.id == incident.id);
            evidence.is_exceeded = is_exceeded;
            evidence
        };
        wording.attempts.iter().map(cite).collect()
    }
}
