//! The gate's table, a function a row. The rule that decides also gives the reason.

use jiff::{SignedDuration, Timestamp};

use super::{Drift, Evidence, Override, Verdict};
use crate::phrase::minute;
use crate::{Outcome, Situation, service};

const DAY: SignedDuration = SignedDuration::from_hours(24);
const MAX_AGE_DAYS: i64 = 730;
const MAX_AGE_DAYS_WITHOUT_ENVIRONMENT: i64 = 180;

pub(super) struct Ruling {
    pub verdict: Verdict,
    pub reason: String,
    pub decisive: Option<Evidence>,
    pub drift: Vec<Drift>,
    pub overridden: bool,
}

impl Ruling {
    fn new(verdict: Verdict, decisive: Option<&Evidence>, reason: String) -> Self {
        Self { verdict, reason, decisive: decisive.cloned(), drift: Vec::new(), overridden: false }
    }
}

/// `evidence` is newest first.
pub(super) fn decide(
    evidence: &[Evidence],
    overrides: &[&Override],
    today: &Situation,
    now: Timestamp,
) -> Ruling {
    let deciding = deciding(evidence);
    let failures = standing_failures(&deciding);
    // A confirmed failure is cited before a newer one that is only a reading.
    if let Some(failure) = failures.iter().min_by_key(|failure| !failure.confirmed) {
        return match override_in_force(overrides, &failures, now) {
            Some(lifted) => set_aside(failure, lifted),
            None => warn(failure),
        };
    }
    let Some(success) = deciding.iter().copied().find(|item| item.outcome.is_good()) else {
        let reason = "No outcome is on record for this action under these symptoms.";
        return Ruling::new(Verdict::Unknown, None, reason.to_owned());
    };
    let drift = Drift::between(&success.environment, &today.environment);
    let doubt = failed_before(&deciding)
        .or_else(|| exceeded(&deciding))
        .or_else(|| only_helped(success))
        .or_else(|| second_hand(&deciding, today))
        .map(|doubt| with_known_changes(doubt, &drift))
        .or_else(|| drifted(&drift).map(|changes| format!("but {changes}")))
        .or_else(|| stale(success, now));
    let told = tell(success);
    let ruling = match doubt {
        Some(doubt) => Ruling::new(Verdict::Inspect, Some(success), format!("{told}, {doubt}.")),
        None => Ruling::new(Verdict::Use, Some(success), format!("{told}.")),
    };
    Ruling { drift, ..ruling }
}

/// An agent's word for a success yields to anything else, and borrowed experience to the team's.
fn deciding(evidence: &[Evidence]) -> Vec<&Evidence> {
    let standing = |item: &Evidence| (!item.is_hearsay(), !item.borrowed);
    let best = evidence.iter().map(standing).max();
    evidence.iter().filter(|item| Some(standing(item)) == best).collect()
}

/// The failures that no success has answered.
fn standing_failures<'a>(deciding: &[&'a Evidence]) -> Vec<&'a Evidence> {
    let (successes, mut failures): (Vec<&Evidence>, Vec<&Evidence>) =
        deciding.iter().partition(|item| item.outcome.is_good());
    failures.retain(|failure| !successes.iter().any(|success| success.outdates(failure)));
    failures
}

/// An override answers only what its author could know, so a later failure ends it.
fn override_in_force<'a>(
    overrides: &[&'a Override],
    failures: &[&Evidence],
    now: Timestamp,
) -> Option<&'a Override> {
    overrides.iter().copied().rfind(|lifted| {
        now < lifted.expires_at && failures.iter().all(|failure| failure.at <= Some(lifted.at))
    })
}

fn set_aside(failure: &Evidence, lifted: &Override) -> Ruling {
    let Override { author, reason, expires_at, .. } = lifted;
    let (told, until) = (tell(failure), minute(*expires_at));
    let reason = format!("{told}, but {author} overrode the warning until {until}: {reason}");
    Ruling { overridden: true, ..Ruling::new(Verdict::Inspect, Some(failure), reason) }
}

fn warn(failure: &Evidence) -> Ruling {
    let caveat = match (failure.borrowed, failure.confirmed) {
        (true, _) => ", at another organisation",
        (false, false) => "; nobody has confirmed that yet",
        (false, true) => "",
    };
    Ruling::new(Verdict::Avoid, Some(failure), format!("{}{caveat}.", tell(failure)))
}

fn tell(item: &Evidence) -> String {
    format!("It {} in {}", item.outcome.in_words(), item.citation())
}

fn failed_before(deciding: &[&Evidence]) -> Option<String> {
    let failure = deciding.iter().find(|item| item.outcome.is_bad())?;
    Some(format!("but it {} before that, in {}", failure.outcome.in_words(), failure.citation()))
}

fn exceeded(successes: &[&Evidence]) -> Option<String> {
    let latest = successes.first().filter(|_| successes.iter().all(|it| it.is_exceeded))?;
    Some(format!("but as \"{}\", and this may do more", latest.action))
}

fn only_helped(success: &Evidence) -> Option<String> {
    (success.outcome == Outcome::Helped).then(|| "but only partly or for a while".to_owned())
}

/// Every success is somebody else's, or unconfirmed. The latest one's flaw is named.
fn second_hand(successes: &[&Evidence], today: &Situation) -> Option<String> {
    let flaw = |success: &&Evidence| match (&success.service, &today.service) {
        _ if success.borrowed => Some("but at another organisation".to_owned()),
        _ if !success.confirmed => Some("but nobody has confirmed that yet".to_owned()),
        (Some(then), Some(now)) if !service::is_same(then, now) => {
            Some(format!("but on {then}, not {now}"))
        }
        _ => None,
    };
    successes.iter().map(flaw).collect::<Option<Vec<_>>>()?.into_iter().next()
}

/// An environment that has changed is worth saying, whatever else is in doubt.
fn with_known_changes(doubt: String, drift: &[Drift]) -> String {
    match drifted(drift.iter().filter(|change| change.now.is_some())) {
        Some(changes) => format!("{doubt}. That success was {changes}"),
        None => doubt,
    }
}

fn drifted<'a>(drift: impl IntoIterator<Item = &'a Drift>) -> Option<String> {
    let changes: Vec<_> = drift
        .into_iter()
        .map(|Drift { key, then, now }| match now {
            Some(now) => format!("on {key} {then}; you run {now}"),
            None => format!("on {key} {then}; yours is not known"),
        })
        .collect();
    (!changes.is_empty()).then(|| changes.join(", and "))
}

fn stale(success: &Evidence, now: Timestamp) -> Option<String> {
    let Some(at) = success.at else {
        return Some("but the record has no date".to_owned());
    };
    let days = now.duration_since(at).as_secs() / DAY.as_secs();
    if days > MAX_AGE_DAYS {
        Some("but that was over two years ago".to_owned())
    } else if days > MAX_AGE_DAYS_WITHOUT_ENVIRONMENT && success.environment.is_empty() {
        Some(format!("but that was {days} days ago, in an environment that is not on record"))
    } else {
        None
    }
}
