//! Tells the other failures of a service from today's, by what ended them.
//!
//! The closest match was ended by one fix, and a much fainter one by another. Either they are two
//! failures, or one whose fix went stale, and then the fainter holds the warning that matters most.
//! It is another failure only if it recurs: incidents more like it than the closest match is were
//! being ended by its fix while the closest match's still worked. A successor starts later.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::slice;

use jiff::Timestamp;

use crate::action::Action;
use crate::{Case, Incident, Outcome, Precedent, service};

/// In strength: twenty times less likely than the closest match.
const MUCH_FAINTER: f32 = 3.0;
/// From this strength, an incident is too like today's to be another failure, whatever ended it.
const TOO_ALIKE: f32 = 6.0;

pub struct Differential<'a> {
    case: &'a Case<'a>,
    closest: &'a Precedent,
    closest_fix: Action,
    /// When `closest_fix` last ended an incident of the service.
    last_worked: Timestamp,
    /// How each of the service's incidents ended, by its id.
    endings: HashMap<&'a str, Ending<'a>>,
}

#[derive(Clone, Copy)]
struct Ending<'a> {
    fix: &'a str,
    at: Timestamp,
}

impl<'a> Differential<'a> {
    /// Starts from the closest match that names its service and has a confirmed fix.
    pub fn of(case: &'a Case<'a>) -> Option<Self> {
        let (closest, Ending { fix, at }) = (case.recollection.matches.iter())
            .find_map(|past| Some((past, Ending::of(&past.incident, &past.incident)?)))?;
        let closest_fix = case.vocabulary.parse(fix);
        let ending = |past: &'a Precedent| {
            Some((past.incident.id.as_str(), Ending::of(&past.incident, &closest.incident)?))
        };
        let endings: HashMap<_, _> = case.recollection.all().filter_map(ending).collect();

        let mut since: Vec<_> = endings.values().filter(|ending| ending.at > at).collect();
        since.sort_by_key(|ending| ending.at);
        let latest = since.into_iter().rfind(|ending| is_same(case, ending.fix, &closest_fix));
        let last_worked = latest.map_or(at, |ending| ending.at);
        Some(Self { case, closest, closest_fix, last_worked, endings })
    }

    /// The ids of the matches and leads that are other failures.
    pub fn ruled_out(&self) -> HashSet<String> {
        let evidence = self.case.recollection.matches.iter().chain(&self.case.recollection.leads);
        evidence.filter(|past| self.rules_out(past)).map(|past| past.incident.id.clone()).collect()
    }

    pub fn rules_out(&self, past: &Precedent) -> bool {
        past.strength < TOO_ALIKE.min(self.closest.strength - MUCH_FAINTER)
            && self.recurs_with_its_own_fix(&past.incident.id)
            && !self.shows_harm(&past.incident)
    }

    fn recurs_with_its_own_fix(&self, id: &str) -> bool {
        let Some(own) = self.endings.get(id) else { return false };
        let kin = self.case.recollection.kin.get(id).into_iter().flatten();
        let endings = kin.filter_map(|id| self.endings.get(id.as_str())).chain([own]);
        let mut side_by_side = endings.filter(|ending| ending.at < self.last_worked);
        let own_fix = LazyCell::new(|| self.case.vocabulary.parse(own.fix));
        side_by_side.any(|ending| is_same(self.case, ending.fix, &own_fix))
            && !is_same(self.case, own.fix, &self.closest_fix)
    }

    /// That today's likeliest fix has made things worse is worth hearing, even from another failure.
    fn shows_harm(&self, incident: &Incident) -> bool {
        let mut harms = incident.attempts.iter().filter(|tried| tried.outcome == Outcome::Worsened);
        harms.any(|tried| is_same(self.case, &tried.action, &self.closest_fix))
    }
}

impl<'a> Ending<'a> {
    /// Only for a dated incident of the team's, with a confirmed fix, on the same service as `peer`.
    fn of(incident: &'a Incident, peer: &Incident) -> Option<Self> {
        let is_on_service = service::is_same(incident.service.as_ref()?, peer.service.as_ref()?);
        let fix = incident.attempts.iter().rfind(|tried| tried.outcome == Outcome::Worked)?;
        (is_on_service && !incident.borrowed && fix.is_confirmed())
            .then_some(Self { fix: &fix.action, at: incident.started_at? })
    }
}

fn is_same(case: &Case<'_>, text: &str, action: &Action) -> bool {
    text == action.text() || case.repeats(slice::from_ref(action), &case.vocabulary.parse(text))
}

#[cfg(test)]
mod tests {
    use jiff::{SignedDuration, Timestamp};

    use super::Differential;
    use crate::Outcome::{self, Failed, Worked, Worsened};
    use crate::action::{Scene, Vocabulary};
    use crate::{Attempt, Case, Incident, Precedent, Recollection, Reporter, Situation};

    const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);
    const FLUSH: &str = "Flush the cache";
    const ROLL_BACK: &str = "Roll back the release";

    fn past(days: i64, strength: f32, attempts: &[(&str, Outcome)]) -> Precedent {
        let incident = Incident {
            id: format!("d{days}"),
            service: Some("login".into()),
            started_at: Some(NOW - SignedDuration::from_hours(24 * days)),
            attempts: attempts.iter().map(|(what, how)| Attempt::new(*what, *how)).collect(),
            ..Incident::default()
        };
        Precedent { incident, strength, likelihood: 0.2 }
    }

    /// Ten days ago a flush did not end it, and a rollback did.
    fn rival(strength: f32, flush: Outcome) -> Precedent {
        past(10, strength, &[(FLUSH, flush), (ROLL_BACK, Worked)])
    }

    fn rolled_back(days: i64) -> Precedent {
        past(days, 0.0, &[("Rolled back the release", Worked)])
    }

    /// Beside a close match that a flush ended fifty days ago. The incidents of 90 and 30 days ago
    /// are more like the rival than that match is.
    fn is_ruled_out(rival: Precedent, neighbours: &[Precedent]) -> bool {
        let matches = vec![past(50, 8.0, &[(FLUSH, Worked)]), rival];
        let neighbours = neighbours.to_vec();
        let kin = [("d10".into(), vec!["d90".into(), "d30".into()])].into();
        let case = Case {
            situation: &Situation::new("logins fail"),
            incident: None,
            recollection: &Recollection { matches, neighbours, kin, ..Recollection::default() },
            vocabulary: &Vocabulary::built_in(),
            scene: Scene::new("logins fail", None, &|_, _| 0.0),
            now: NOW,
        };
        !Differential::of(&case).unwrap().ruled_out().is_empty()
    }

    #[test]
    fn fixes_that_have_worked_side_by_side_are_of_two_failures() {
        assert!(is_ruled_out(rival(3.0, Failed), &[rolled_back(90)]));
        assert!(is_ruled_out(rival(3.0, Failed), &[past(5, 0.0, &[(FLUSH, Worked)])]));
    }

    #[test]
    fn a_fix_that_only_began_to_work_later_may_be_a_successor() {
        assert!(!is_ruled_out(rival(3.0, Failed), &[]));
        assert!(!is_ruled_out(rival(3.0, Failed), &[rolled_back(30)]));
    }

    #[test]
    fn a_fix_that_once_ended_something_unlike_it_shows_nothing() {
        assert!(!is_ruled_out(rival(3.0, Failed), &[rolled_back(80)]));
    }

    #[test]
    fn harm_a_close_likeness_and_an_unsolved_incident_always_count() {
        for rival in [rival(3.0, Worsened), rival(5.5, Failed), past(10, 3.0, &[(FLUSH, Failed)])] {
            assert!(!is_ruled_out(rival, &[rolled_back(90)]));
        }
    }

    #[test]
    fn only_the_teams_confirmed_fixes_on_the_service_show_another_failure() {
        let flaws: [fn(&mut Incident); 4] = [
            |earlier| earlier.attempts[0].reported_by = Reporter::Agent,
            |earlier| earlier.borrowed = true,
            |earlier| earlier.service = Some("search".into()),
            |earlier| earlier.started_at = None,
        ];
        for flaw in flaws {
            let mut earlier = rolled_back(90);
            flaw(&mut earlier.incident);
            assert!(!is_ruled_out(rival(3.0, Failed), &[earlier]));
        }
    }
}
