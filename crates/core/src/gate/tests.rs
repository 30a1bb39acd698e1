use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Evidence, Finding, Override, Verdict, judge};
use crate::Outcome::{Failed, Helped, Unknown, Worked, Worsened};
use crate::action::{Scene, Vocabulary};
use crate::{
    Attempt, Case, Confidence, Incident, Outcome, Precedent, Recollection, Reporter, Situation,
};

const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);
const ACTIONS: [&str; 3] = ["restart the broker", "roll back the release", "flush the cache"];

fn days_ago(days: i64) -> Timestamp {
    NOW - SignedDuration::from_hours(24 * days)
}

fn past(days: i64, outcome: Outcome) -> Incident {
    Incident {
        id: format!("d{days}"),
        started_at: Some(days_ago(days)),
        attempts: vec![Attempt::new(ACTIONS[0], outcome)],
        ..Incident::default()
    }
}

fn reported(by: Reporter, mut incident: Incident) -> Incident {
    incident.attempts[0].reported_by = by;
    incident
}

fn borrowed(incident: Incident) -> Incident {
    Incident { borrowed: true, ..incident }
}

fn undated(incident: Incident) -> Incident {
    Incident { started_at: None, ..incident }
}

fn on_kafka(version: &str, incident: Incident) -> Incident {
    Incident { environment: [("kafka".into(), version.into())].into(), ..incident }
}

fn today() -> Situation {
    Situation {
        service: Some("events".into()),
        environment: [("kafka".into(), "4".into())].into(),
        ..Situation::new("consumers lag")
    }
}

fn finding(history: &[Incident], overrides: &[&Override]) -> Finding {
    let evidence = history
        .iter()
        .flat_map(|incident| (0..incident.attempts.len()).map(|at| Evidence::new(incident, at)))
        .collect();
    judge(ACTIONS[0], evidence, overrides, &today(), NOW)
}

#[test]
fn each_row_of_the_table_decides() {
    use Reporter::{Agent, Document};
    use Verdict::{Avoid, Inspect, Use};
    let elsewhere = Incident { service: Some("mail".into()), ..past(1, Worked) };
    let rows = [
        (vec![past(1, Unknown)], Verdict::Unknown),
        (vec![past(9, Worked), on_kafka("2", past(1, Worsened))], Avoid),
        (vec![undated(past(9, Failed)), past(1, Worked)], Avoid),
        (vec![past(9, Failed), undated(past(1, Worked))], Avoid),
        (vec![past(9, Failed), reported(Document, past(1, Worked))], Avoid),
        (vec![reported(Document, past(9, Failed)), reported(Agent, past(1, Worked))], Avoid),
        (vec![borrowed(past(9, Failed)), reported(Agent, past(1, Worked))], Avoid),
        (vec![past(9, Failed), past(1, Worked)], Inspect),
        (vec![past(9, Worked), past(1, Helped)], Inspect),
        (vec![borrowed(past(1, Worked))], Inspect),
        (vec![reported(Agent, past(1, Worked))], Inspect),
        (vec![elsewhere], Inspect),
        (vec![Incident { service: Some("Events.".into()), ..past(1, Worked) }], Use),
        (vec![on_kafka("3", past(1, Worked))], Inspect),
        (vec![undated(past(1, Worked))], Inspect),
        (vec![past(181, Worked)], Inspect),
        (vec![on_kafka("4", past(731, Worked))], Inspect),
        (vec![past(180, Worked)], Use),
        (vec![on_kafka("4", past(730, Worked))], Use),
        (vec![past(9, Worked), borrowed(past(1, Worsened))], Use),
    ];
    for (history, expected) in rows {
        assert_eq!(finding(&history, &[]).verdict(), expected, "{history:#?}");
    }
}

#[test]
fn drift_is_told_with_both_values() {
    let found = finding(&[on_kafka("3", past(1, Worked))], &[]);
    assert_eq!(found.reason(), "It worked in d1 (2027-01-14), but on kafka 3; you run 4.");
}

#[test]
fn drift_is_told_beside_any_other_doubt() {
    let read = reported(Reporter::Document, on_kafka("3", past(1, Worked)));
    let reason = finding(&[read], &[]).reason().to_owned();
    assert!(reason.ends_with("confirmed that yet. That success was on kafka 3; you run 4."));
}

#[test]
fn an_override_lasts_until_it_expires_or_the_action_fails_again() {
    let lifted = |expires_at| Override {
        action: ACTIONS[0].into(),
        reason: "the disk was replaced".into(),
        author: "on-call".into(),
        at: days_ago(2),
        expires_at,
    };
    let (running, expired) = (lifted(days_ago(-1)), lifted(days_ago(1)));

    assert_eq!(finding(&[past(9, Failed)], &[&running]).verdict(), Verdict::Inspect);
    assert_eq!(finding(&[past(9, Failed)], &[&expired]).verdict(), Verdict::Avoid);
    assert_eq!(finding(&[past(9, Failed), past(1, Failed)], &[&running]).verdict(), Verdict::Avoid);
    let read_since = reported(Reporter::Document, past(1, Failed));
    assert_eq!(finding(&[past(9, Failed), read_since], &[&running]).verdict(), Verdict::Avoid);
}

fn any_history() -> impl Strategy<Value = Vec<Incident>> {
    use proptest::sample::select;
    let reporters = [Reporter::Person, Reporter::Probe, Reporter::Agent, Reporter::Document];
    let attempt = (select(&ACTIONS[..]), select(&Outcome::ALL[..]), select(reporters.to_vec()))
        .prop_map(|(action, outcome, reported_by)| Attempt {
            reported_by,
            ..Attempt::new(action, outcome)
        });
    let incident = (proptest::option::of(1..6i64), any::<bool>(), vec_of(attempt));
    vec_of(incident).prop_map(|incidents| {
        let build = |(n, (age, borrowed, attempts)): (usize, (Option<i64>, _, _))| Incident {
            id: format!("i{n}"),
            started_at: age.map(days_ago),
            borrowed,
            attempts,
            ..Incident::default()
        };
        incidents.into_iter().enumerate().map(build).collect()
    })
}

fn vec_of<S: Strategy>(item: S) -> impl Strategy<Value = Vec<S::Value>> {
    proptest::collection::vec(item, 0..5)
}

fn recalled(history: &[Incident], likelihood: f32) -> Vec<Precedent> {
    let precedent = |incident| Precedent { incident, strength: 6.0, likelihood };
    history.iter().cloned().map(precedent).collect()
}

fn with_case<T>(history: &[Incident], judge: impl FnOnce(&Case<'_>) -> T) -> T {
    with_recalled(recalled(history, 0.9), Vec::new(), judge)
}

fn with_recalled<T>(
    matches: Vec<Precedent>,
    leads: Vec<Precedent>,
    judge: impl FnOnce(&Case<'_>) -> T,
) -> T {
    static VOCABULARY: std::sync::LazyLock<Vocabulary> =
        std::sync::LazyLock::new(Vocabulary::built_in);
    judge(&Case {
        situation: &today(),
        incident: None,
        recollection: &Recollection {
            confidence: Confidence::High,
            matches,
            leads,
            ..Recollection::default()
        },
        vocabulary: &VOCABULARY,
        scene: Scene::of(&today(), &|a, b| f32::from(a == b)),
        now: NOW,
    })
}

#[test]
fn a_lead_stops_what_failed_and_recommends_nothing() {
    let check = |outcome| {
        let leads = recalled(&[past(1, outcome)], 0.05);
        with_recalled(Vec::new(), leads, |case| case.check(ACTIONS[0]))
    };
    assert_eq!(check(Failed).verdict(), Verdict::Avoid);
    assert!(check(Failed).reason().contains("only loosely like"));
    assert_eq!(check(Worked).verdict(), Verdict::Unknown);
}

#[test]
fn harm_is_not_answered_by_a_gentler_form_of_the_action() {
    let (rough, gentle) = ("Restart all the workers at once", "Restart the workers one at a time");
    let attempts = vec![Attempt::new(rough, Worsened), Attempt::new(gentle, Worked)];
    with_case(&[Incident { attempts, ..past(1, Failed) }], |case| {
        let brief = case.brief();
        assert_eq!(brief.avoid.iter().map(Finding::action).collect::<Vec<_>>(), [rough]);
        assert_eq!(brief.next.unwrap().action(), gentle);
        assert_eq!(case.check(rough).verdict(), Verdict::Avoid);
    });
}

#[test]
fn a_reading_in_a_loose_match_stops_its_action_without_being_shown() {
    let history = [reported(Reporter::Document, past(1, Failed))];
    let shown_and_verdict = |likelihood| {
        with_recalled(recalled(&history, likelihood), Vec::new(), |case| {
            (case.brief().avoid.len(), case.check(ACTIONS[0]).verdict())
        })
    };
    assert_eq!(shown_and_verdict(0.13), (0, Verdict::Avoid));
    assert_eq!(shown_and_verdict(0.3), (1, Verdict::Avoid));
}

#[test]
fn an_unsure_match_shows_its_gravest_warning_and_still_stops_the_others() {
    let mut incident = past(1, Worsened);
    incident.attempts.push(Attempt::new(ACTIONS[1], Failed));
    with_recalled(recalled(&[incident], 0.2), Vec::new(), |case| {
        let brief = case.brief();
        assert_eq!(brief.avoid.iter().map(Finding::action).collect::<Vec<_>>(), [ACTIONS[0]]);
        assert_eq!(case.check(ACTIONS[1]).verdict(), Verdict::Avoid);
    });
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn no_order_of_history_changes_a_finding(
        (history, shuffled) in any_history().prop_flat_map(|h| (Just(h.clone()), Just(h).prop_shuffle()))
    ) {
        prop_assert_eq!(finding(&history, &[]), finding(&shuffled, &[]));
    }

    #[test]
    fn a_brief_warns_of_exactly_what_check_avoids_and_never_offers_it(history in any_history()) {
        let brief = with_case(&history, |case| case.brief());
        for action in ACTIONS {
            let avoided = with_case(&history, |case| case.check(action)).verdict() == Verdict::Avoid;
            let offered = brief.candidates().any(|candidate| candidate.action() == action)
                || brief.next.as_ref().is_some_and(|next| next.action() == action);
            prop_assert_eq!(avoided, brief.avoid.iter().any(|warning| warning.action() == action));
            prop_assert!(!(avoided && offered));
        }
    }

    #[test]
    fn no_lead_stops_what_a_brief_offers(matches in any_history(), leads in any_history()) {
        with_recalled(recalled(&matches, 0.2), recalled(&leads, 0.05), |case| {
            for offered in case.brief().candidates() {
                assert_eq!(case.check(offered.action()).verdict(), offered.verdict());
            }
        });
    }

    #[test]
    fn the_latest_failure_is_avoided_whatever_came_before(mut history in any_history(), place in 0..5usize) {
        history.insert(place.min(history.len()), past(0, Failed));
        let brief = with_case(&history, |case| case.brief());
        prop_assert!(brief.avoid.iter().any(|warning| warning.action() == ACTIONS[0]));
        prop_assert!(brief.candidates().all(|candidate| candidate.action() != ACTIONS[0]));
    }
}
