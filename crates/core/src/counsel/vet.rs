//! Keeps of a draft only what is cited, on record and allowed.

use super::prose::{clauses, defies, endorses, is_bad_report, phrases, speaks_against};
use super::specifics::{Known, has_word};
use super::{Claim, Counsel, Draft, DraftClaim, Dropped, Sources, Topic};
use crate::action::Scene;
use crate::sanitize::clean;
use crate::{Case, Cleared, Finding, Verdict};

const MAX_CLAIMS: usize = 10;
const MAX_SUGGESTIONS: usize = 3;
const MAX_STATEMENT_BYTES: usize = 600;

enum Flaw {
    Forbidden,
    Invented,
    Uncited,
    Overlong,
}

impl Case<'_> {
    pub fn vet(&self, model: &str, draft: &Draft, sources: &Sources) -> Counsel {
        let general = self.recollection.matches.is_empty();
        let mut counsel = Counsel { model: model.to_owned(), general, ..Counsel::default() };
        let is_said = |text: &str| text.contains(char::is_alphanumeric);
        for claim in draft.claims.iter().filter(|claim| is_said(&claim.text)).take(MAX_CLAIMS) {
            match self.vet_claim(claim, sources, general) {
                Ok(claim) if counsel.claims.iter().any(|kept| kept.text == claim.text) => {}
                Ok(claim) => counsel.claims.push(claim),
                Err(flaw) => counsel.dropped.count(&flaw),
            }
        }
        for action in draft.suggestions.iter().filter(|text| is_said(text)).take(MAX_SUGGESTIONS) {
            match self.vet_suggestion(action, sources) {
                Ok(action) if counsel.suggestions.contains(&action) => {}
                Ok(action) => counsel.suggestions.push(action),
                Err(flaw) => counsel.dropped.count(&flaw),
            }
        }
        counsel
    }

    /// The warning that following `step` would go against. A step may hold several actions.
    pub fn warning_against(&self, step: &str) -> Option<Finding> {
        let parts = clauses(step).flat_map(phrases).map(|phrase| self.check_words_of(phrase));
        let named = [self.check(step)].into_iter().chain(parts);
        named.chain(self.proposals(step)).find(is_warned_against)
    }

    fn vet_claim(
        &self,
        claim: &DraftClaim,
        sources: &Sources,
        general: bool,
    ) -> Result<Claim, Flaw> {
        let text = statement(&claim.text)?;
        let mut proposals = self.proposals(&text);
        proposals.retain(|proposal| !is_bad_report(proposal.action()));
        if proposals.iter().any(is_warned_against)
            || self.undermines_a_warning(&text)
            || claim.topic == Topic::WhyNot && endorses(&text)
        {
            return Err(Flaw::Forbidden);
        }
        let is_cited = |id: &str| {
            let listed = claim.cites.iter().any(|cited| has_word(cited, id));
            // A number in a sentence is more often a count than an id.
            listed || id.contains(char::is_alphabetic) && has_word(&text, id)
        };
        let cited: Vec<_> = sources.incidents.iter().filter(|(id, _)| is_cited(id)).collect();
        if cited.is_empty() && !general {
            return Err(Flaw::Uncited);
        }
        require_known(&text, sources, cited.iter().copied())?;
        let to_inspect = proposals.into_iter().filter(|it| it.verdict() == Verdict::Inspect);
        Ok(Claim {
            topic: claim.topic,
            text,
            cites: cited.into_iter().map(|(id, _)| id.clone()).collect(),
            check_first: to_inspect.filter_map(|finding| finding.clear().ok()).collect(),
        })
    }

    fn vet_suggestion(&self, action: &str, sources: &Sources) -> Result<Cleared, Flaw> {
        let action = statement(action)?;
        if self.warning_against(&action).is_some() || self.undermines_a_warning(&action) {
            return Err(Flaw::Forbidden);
        }
        require_known(&action, sources, sources.incidents.iter())?;
        self.check(&action).clear().map_err(|_| Flaw::Forbidden)
    }

    /// A scrap such as "the database" is close in meaning to anything that is done to one, so a
    /// part of a sentence is judged by its words alone.
    fn check_words_of(&self, phrase: &str) -> Finding {
        Case { scene: Scene::of(self.situation, &|_, _| 0.0), ..*self }.check(phrase)
    }

    /// There are more ways to recommend a thing than a parser knows, so the burden is reversed: a
    /// clause may name a forbidden action only to speak against it.
    fn undermines_a_warning(&self, text: &str) -> bool {
        let is_forbidden = |phrase| is_warned_against(&self.check_words_of(phrase));
        let mut doubtful = clauses(text).filter(|clause| endorses(text) || !speaks_against(clause));
        defies(text) || doubtful.any(|clause| phrases(clause).any(is_forbidden))
    }
}

/// An override permits an action to a person. It does not let a model recommend it.
fn is_warned_against(finding: &Finding) -> bool {
    finding.verdict() == Verdict::Avoid || finding.is_overridden()
}

fn statement(text: &str) -> Result<String, Flaw> {
    if text.len() > MAX_STATEMENT_BYTES {
        return Err(Flaw::Overlong);
    }
    // A character that takes no room could split a word for the guards and not for the reader.
    let is_invisible =
        |c| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    Ok(clean(&text.replace(is_invisible, "")))
}

fn require_known<'a>(
    text: &str,
    sources: &'a Sources,
    incidents: impl Iterator<Item = &'a (String, String)>,
) -> Result<(), Flaw> {
    let evidence = incidents.flat_map(|(id, text)| [id.as_str(), text.as_str()]);
    let known = Known::from_texts(evidence.chain([sources.today.as_str()]));
    if known.covers(text) { Ok(()) } else { Err(Flaw::Invented) }
}

impl Dropped {
    fn count(&mut self, flaw: &Flaw) {
        match flaw {
            Flaw::Forbidden => self.forbidden += 1,
            Flaw::Invented => self.invented += 1,
            Flaw::Uncited => self.uncited += 1,
            Flaw::Overlong => self.overlong += 1,
        }
    }
}
