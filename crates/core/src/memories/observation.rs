//! What several facts on one topic show together, and which of them no longer hold.
//!
//! An observation is a function of its evidence and is never stored, so it cannot outlive a
//! correction, and it cannot tell a reader more than the facts that they may see.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Claim, Customer, Fact, FactKey, Origin, Tags};
use crate::digest::digest;

/// The most values that an observation spells out, current or earlier.
const MAX_VALUES: usize = 8;
/// How long a change stays news.
const NEWS: SignedDuration = SignedDuration::from_hours(366 * 24);

/// One relation of one subject, within one owner's memories or one set of tags.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Topic(pub String);

impl Topic {
    pub fn of(claim: &Claim, origin: &Origin) -> Self {
        let (subject, relation) = (claim.subject.to_lowercase(), claim.relation.to_lowercase());
        let owner = origin.owner.as_ref().map_or("", Customer::as_str);
        let mut parts = vec![subject.as_str(), relation.as_str(), owner];
        if origin.owner.is_none() && !origin.across_tags {
            parts.extend(origin.tags.iter().map(String::as_str));
        }
        Self(digest(&parts))
    }

    pub fn all_of(fact: &Fact) -> BTreeSet<Self> {
        fact.statement.claims.iter().map(|claim| Self::of(claim, &fact.origin)).collect()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Observation {
    pub topic: Topic,
    pub text: String,
    /// Oldest first.
    pub evidence: Vec<Fact>,
    /// Each fact that no longer holds, with the latest one that overturns it.
    pub superseded: BTreeMap<FactKey, FactKey>,
}

#[derive(Clone, Copy)]
struct Testimony<'a> {
    fact: &'a Fact,
    claim: &'a Claim,
}

impl Observation {
    /// `None` unless at least two of `facts` speak of `topic`.
    pub fn consolidate(topic: &Topic, facts: &[Fact]) -> Option<Self> {
        let mut record: Vec<_> = facts
            .iter()
            .flat_map(|fact| {
                fact.statement.claims.iter().map(move |claim| Testimony { fact, claim })
            })
            .filter(|said| Topic::of(said.claim, &said.fact.origin) == *topic)
            .collect();
        put_in_order(&mut record);

        let mut seen = BTreeSet::new();
        let witnesses = record.iter().map(|said| said.fact).filter(|fact| seen.insert(fact.key));
        let evidence: Vec<_> = witnesses.cloned().collect();
        if evidence.len() < 2 {
            return None;
        }

        let (mut standing, mut fallen, mut superseded) = (Vec::new(), Vec::new(), BTreeMap::new());
        for said in record.iter().rev() {
            match standing.iter().find(|later: &&Testimony<'_>| later.overturns(said)) {
                Some(later) => {
                    fallen.push(*said);
                    if later.fact.key != said.fact.key {
                        superseded.insert(said.fact.key, later.fact.key);
                    }
                }
                None => standing.push(*said),
            }
        }
        let text = describe(&standing, &fallen, evidence.len())?;
        Some(Self { topic: topic.clone(), text, evidence, superseded })
    }

    /// The tags that all of its evidence has.
    pub fn tags(&self) -> Tags {
        let each = self.evidence.iter().map(|fact| fact.origin.tags.clone());
        each.reduce(|common, tags| &common & &tags).unwrap_or_default()
    }

    pub fn mentioned_at(&self) -> Option<Timestamp> {
        self.evidence.iter().filter_map(|fact| fact.origin.mentioned_at).max()
    }
}

impl Testimony<'_> {
    /// "He moved last week" is news as of when it is said. "He moved in 2009" is history.
    fn time(&self) -> Option<Timestamp> {
        let said = self.fact.origin.mentioned_at;
        let is_history =
            |since: &Timestamp| said.is_none_or(|said| said.duration_since(*since) > NEWS);
        self.claim.since.filter(is_history).or(said)
    }

    fn overturns(&self, earlier: &Self) -> bool {
        let (new, old) = (self.claim, earlier.claim);
        if new.value.to_lowercase() == old.value.to_lowercase() {
            new.holds != old.holds
        } else {
            new.is_exclusive && new.holds && old.holds
        }
    }
}

/// Oldest first. Two claims that both give their date go by those dates.
fn put_in_order(record: &mut [Testimony<'_>]) {
    record.sort_by_key(|said| (said.time(), said.fact.key));
    let mut dated: Vec<_> =
        record.iter().filter(|said| said.claim.since.is_some()).copied().collect();
    dated.sort_by_key(|said| said.claim.since);
    for (place, said) in record.iter_mut().filter(|said| said.claim.since.is_some()).zip(dated) {
        *place = said;
    }
}

/// Both lists are newest first.
fn describe(standing: &[Testimony<'_>], fallen: &[Testimony<'_>], facts: usize) -> Option<String> {
    let latest = standing.first()?;
    let Claim { subject, relation, .. } = latest.claim;
    let current = values(standing, &[]);
    let earlier = values(fallen, &current);
    let gist = if relation.is_empty() || current.is_empty() {
        latest.fact.statement.text.trim_end_matches('.').to_owned()
    } else {
        format!("{subject} {relation} {}", current.join(", "))
    };
    Some(match earlier.as_slice() {
        [] => format!("{gist} (from {facts} memories)."),
        [""] => format!("{gist} (the opposite was said earlier)."),
        earlier => format!("{gist} (earlier: {}).", earlier.join(", ")),
    })
}

/// The distinct values that were affirmed, other than those `known`.
fn values<'a>(record: &[Testimony<'a>], known: &[&str]) -> Vec<&'a str> {
    let mut seen: BTreeSet<_> = known.iter().map(|value| value.to_lowercase()).collect();
    let affirmed = record.iter().filter(|said| said.claim.holds).map(|said| &*said.claim.value);
    affirmed.filter(|value| seen.insert(value.to_lowercase())).take(MAX_VALUES).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memories::Statement;

    fn fact(key: FactKey, day: i64, relation: &str, value: &str) -> Fact {
        let claim = Claim {
            subject: "Ines".to_owned(),
            relation: relation.to_owned(),
            value: value.trim_start_matches("not ").to_owned(),
            holds: !value.starts_with("not "),
            is_exclusive: relation == "lives in",
            since: None,
        };
        let mentioned_at = Timestamp::from_second(day * 86_400).ok();
        Fact {
            key,
            statement: Statement { claims: vec![claim], ..Statement::default() },
            origin: Origin { mentioned_at, ..Origin::default() },
            place: None,
            invalidated: None,
        }
    }

    fn observe(facts: &[Fact]) -> Option<Observation> {
        Observation::consolidate(&Topic::all_of(&facts[0]).pop_first().unwrap(), facts)
    }

    #[test]
    fn the_later_fact_wins_whichever_was_retained_last() {
        let seen = observe(&[fact(1, 9, "lives in", "Porto"), fact(2, 3, "lives in", "Leeds")]);
        let seen = seen.unwrap();
        assert_eq!(seen.text, "Ines lives in Porto (earlier: Leeds).");
        assert_eq!(seen.superseded, [(2, 1)].into());
    }

    #[test]
    fn a_recent_move_is_news_and_an_old_one_is_history() {
        let home_after_move_on = |day: i64| {
            let mut moved = fact(2, 1000, "lives in", "Porto");
            moved.statement.claims[0].since = Timestamp::from_second(day * 86_400).ok();
            observe(&[fact(1, 1000, "lives in", "Leeds"), moved]).unwrap().text
        };
        assert!(home_after_move_on(990).starts_with("Ines lives in Porto"));
        assert!(home_after_move_on(10).starts_with("Ines lives in Leeds"));
    }

    #[test]
    fn likes_add_up_until_one_is_denied() {
        let likes = ["tea", "chess", "jazz", "not tea"];
        let facts: Vec<_> = (1..).zip(likes).map(|(n, value)| fact(n, n, "likes", value)).collect();
        let seen = observe(&facts).unwrap();
        assert_eq!(seen.text, "Ines likes jazz, chess (earlier: tea).");
        assert_eq!(seen.superseded, [(1, 4)].into());
    }

    #[test]
    fn two_owners_never_make_one_observation() {
        let mut other = fact(2, 2, "lives in", "Leeds");
        other.origin.owner = "omar".parse().ok();
        assert_eq!(observe(&[fact(1, 1, "lives in", "Porto"), other]), None);
    }
}
