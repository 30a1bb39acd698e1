//! How likely each candidate is to be today's failure again, given the others.
//!
//! Candidates compete with each other and with "this has not happened before". Look-alikes are one
//! failure that recurred, so they compete as one: sixty of them are not sixty rivals.

use std::sync::Arc;

use precedent_core::{Confidence, Incident, Precedent};

use super::circumstances::{is_borrowed, is_page, is_unproven, share_a_service};
use super::strength::Resemblance;
use crate::entry::Entry;
use crate::passage::Role;

/// From this likelihood, an incident's attempts are evidence.
const MATCH: f32 = 0.125;
/// From this likelihood, a failed attempt still stops the very same action.
const LEAD: f32 = 0.04;
const MEDIUM: f32 = Precedent::FAIR;
const HIGH: f32 = 0.65;
/// Having no rival is not enough for high confidence.
const HIGH_STRENGTH: f32 = 2.0;
/// From this strength, not even an incident in today's very words hides another.
const UNDENIABLE_STRENGTH: f32 = 4.0;
/// The same for a later incident of its service.
const SEQUEL_STRENGTH: f32 = 2.0;
/// In a large bank, hundreds of incidents are that strong.
const MAX_OUTSHONE: usize = 12;

/// The cosine from which symptoms are today's in other words, and count whatever their rivals.
const SAME_SYMPTOMS: f32 = 0.75;
/// The cosine from which two incidents' symptoms look alike.
const LOOK_ALIKE: f32 = 0.85;
/// A look-alike this much weaker differs in something that today's report names.
const LOOK_ALIKE_SPREAD: f32 = 3.0;
/// Weaker failures than these change no likelihood, and grouping them would take quadratic time.
const MAX_RIVALS: usize = 32;

const MAX_ANALOGIES: usize = 3;
const ODDS_AGAINST_ANALOGY: f32 = 2.0;

pub(super) struct Candidate {
    pub entry: Arc<Entry>,
    pub resemblance: Resemblance,
    pub likelihood: f32,
    /// The strength from which it can give high confidence.
    sure_from: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Match,
    Lead,
    Unrelated,
}

impl Candidate {
    fn new((entry, resemblance): Compared, likelihood: f32, bank_size: usize) -> Self {
        let least = if resemblance.symptom_closeness >= SAME_SYMPTOMS { MEDIUM } else { 0.0 };
        // Where rivals are few, beating them says little.
        let sure_from = HIGH_STRENGTH + 4.0 * youth(bank_size);
        Self { entry, resemblance, likelihood: likelihood.max(least), sure_from }
    }

    /// `incident` is the record behind its entry.
    pub fn precedent(&self, incident: Incident) -> Precedent {
        Precedent { incident, strength: self.resemblance.strength, likelihood: self.likelihood }
    }

    pub fn standing(&self) -> Standing {
        match self.likelihood {
            MATCH.. => Standing::Match,
            // Some other company has failed with almost any action, under some faint likeness.
            LEAD.. if !is_borrowed(&self.entry) => Standing::Lead,
            _ => Standing::Unrelated,
        }
    }

    /// That of a brief in which this comes first.
    pub fn confidence(&self) -> Confidence {
        let can_be_sure = self.resemblance.strength >= self.sure_from && !is_borrowed(&self.entry);
        match self.likelihood {
            HIGH.. if can_be_sure => Confidence::High,
            MEDIUM.. => Confidence::Medium,
            MATCH.. => Confidence::Low,
            _ => Confidence::None,
        }
    }
}

type Compared = (Arc<Entry>, Resemblance);

/// The candidates from a bank of `bank_size` incidents, strongest first.
pub(super) fn compete(mut compared: Vec<Compared>, bank_size: usize) -> Vec<Candidate> {
    compared.sort_by(|(a, ours), (b, theirs)| {
        theirs.strength.total_cmp(&ours.strength).then(b.key.cmp(&a.key))
    });
    let mut candidates = beside_echoes(compared, bank_size);
    hear_the_outshone(&mut candidates);
    candidates
}

/// An incident in today's very words beats any other. The strong ones and the later ones of its
/// service still count: they may be where its fix failed.
fn hear_the_outshone(strongest_first: &mut [Candidate]) {
    let Some((original, others)) = strongest_first.split_first_mut() else { return };
    if original.resemblance.symptom_closeness < LOOK_ALIKE {
        return;
    }
    let is_outshone = |other: &&mut Candidate| {
        let is_sequel =
            other.entry.at > original.entry.at && share_a_service(&other.entry, &original.entry);
        let enough = if is_sequel { SEQUEL_STRENGTH } else { UNDENIABLE_STRENGTH };
        other.likelihood < MATCH
            && other.resemblance.strength >= enough
            && !is_borrowed(&other.entry)
    };
    for outshone in others.iter_mut().filter(is_outshone).take(MAX_OUTSHONE) {
        outshone.likelihood = MATCH;
    }
}

fn beside_echoes(compared: Vec<Compared>, bank_size: usize) -> Vec<Candidate> {
    let without_echoes = compared.iter().filter(|one| !is_echo(one)).cloned().collect();
    let mut undisturbed = share_out(without_echoes, bank_size).into_iter().peekable();
    if undisturbed.len() == compared.len() {
        return undisturbed.collect();
    }
    let undisturbed_or_echo = |candidate: Candidate| {
        undisturbed.next_if(|same| same.entry.key == candidate.entry.key).unwrap_or(candidate)
    };
    share_out(compared, bank_size).into_iter().map(undisturbed_or_echo).collect()
}

/// Last week's page has today's very words, and would beat the postmortem that both are about. So
/// would an incident that an agent opened a moment ago. They can match, but are nobody's rivals.
fn is_echo((entry, resemblance): &Compared) -> bool {
    is_unproven(entry) || is_page(entry) && resemblance.symptom_closeness >= SAME_SYMPTOMS
}

fn share_out(compared: Vec<Compared>, bank_size: usize) -> Vec<Candidate> {
    let (borrowed, own): (Vec<_>, Vec<_>) =
        compared.into_iter().partition(|(entry, _)| is_borrowed(entry));
    let (odds, all_rivals) = odds_by_failure(&own);
    let total = all_rivals + odds_of_novelty(bank_size);

    let best = odds.first().copied().unwrap_or_default();
    let of_own = odds.into_iter().map(|odds| {
        // A crowd of strong matches is a reason for doubt, not for "no precedent".
        let least = if odds >= best.max(HIGH_STRENGTH.exp()) { MATCH } else { 0.0 };
        least.max(odds / total)
    });
    let of_borrowed: Vec<_> = as_analogies(&borrowed, total).collect();
    let all = own.into_iter().zip(of_own).chain(borrowed.into_iter().zip(of_borrowed));
    let mut candidates: Vec<_> =
        all.map(|(one, likelihood)| Candidate::new(one, likelihood, bank_size)).collect();
    candidates.sort_by(|a, b| b.resemblance.strength.total_cmp(&a.resemblance.strength));
    candidates
}

/// Other organisations' outages are analogies, and several can hold at once. So the best few must
/// each stand up to the team's own history, and they crowd out neither it nor each other.
fn as_analogies(strongest_first: &[Compared], own_odds: f32) -> impl Iterator<Item = f32> {
    strongest_first.iter().enumerate().map(move |(place, (_, resemblance))| {
        let odds = resemblance.strength.exp();
        if place < MAX_ANALOGIES { odds / (odds + own_odds + ODDS_AGAINST_ANALOGY) } else { 0.0 }
    })
}

/// For each candidate, the odds of its strongest look-alike; and their sum, each failure once.
fn odds_by_failure(strongest_first: &[Compared]) -> (Vec<f32>, f32) {
    let odds = |(_, resemblance): &Compared| resemblance.strength.exp();
    let mut rivals: Vec<&Compared> = Vec::new();
    let mut each = Vec::new();
    for candidate in strongest_first {
        let known = rivals.iter().copied().find(|rival| is_recurrence(rival, candidate));
        if known.is_none() && rivals.len() < MAX_RIVALS {
            rivals.push(candidate);
        }
        each.push(odds(known.unwrap_or(candidate)));
    }
    (each, rivals.into_iter().map(odds).sum())
}

fn is_recurrence((stronger, ours): &Compared, (weaker, theirs): &Compared) -> bool {
    let mut symptoms = Role::Symptoms.vectors(stronger).zip(Role::Symptoms.vectors(weaker));
    ours.strength - theirs.strength <= LOOK_ALIKE_SPREAD
        && symptoms.next().is_some_and(|(a, b)| a.cosine(b) >= LOOK_ALIKE)
}

/// The less a bank holds, the likelier it is that today's failure is not in it.
fn odds_of_novelty(bank_size: usize) -> f32 {
    1.0 + 15.0 * youth(bank_size)
}

/// One for an empty bank, halving with every fifteen incidents.
fn youth(bank_size: usize) -> f32 {
    (-(bank_size as f32) / 15.0).exp2()
}
