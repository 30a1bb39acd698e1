use super::*;
use crate::action::{Scene, Vocabulary};
use crate::{Attempt, Case, Incident, Outcome, Precedent, Recollection, Situation, Verdict};

const SYMPTOMS: &str = "Database connections time out after 30 s";

fn vet_among(incidents: Vec<Incident>, draft: &Draft) -> Counsel {
    let told = |incident: &Incident| (incident.id.clone(), incident.complaint().to_owned());
    let sources =
        Sources { today: SYMPTOMS.into(), incidents: incidents.iter().map(told).collect() };
    let matches = incidents.into_iter().map(|incident| Precedent {
        incident,
        strength: 6.0,
        likelihood: 0.9,
    });
    let case = Case {
        situation: &Situation::new(SYMPTOMS),
        incident: None,
        recollection: &Recollection { matches: matches.collect(), ..Recollection::default() },
        vocabulary: &Vocabulary::built_in(),
        scene: Scene::new(SYMPTOMS, None, &|_, _| 0.0),
        now: "2026-06-01T00:00:00Z".parse().unwrap(),
    };
    case.vet("model", draft, &sources)
}

fn history() -> Vec<Incident> {
    let incident = |id: &str, symptoms: &str, action, outcome| Incident {
        id: id.to_owned(),
        symptoms: Some(symptoms.to_owned()),
        attempts: vec![Attempt::new(action, outcome)],
        ..Incident::default()
    };
    vec![
        incident("INC-1", "All 10 connections were busy", "Restart the database", Outcome::Failed),
        incident("INC-2", "A queue of 400 requests", "Raise the pool size", Outcome::Helped),
    ]
}

fn claiming(text: &str, cites: &[&str]) -> Draft {
    let cites = cites.iter().map(|id| (*id).to_owned()).collect();
    let claim = DraftClaim { topic: Topic::Check, text: text.to_owned(), cites };
    Draft { claims: vec![claim], ..Draft::default() }
}

fn vet(text: &str, cites: &[&str]) -> Counsel {
    vet_among(history(), &claiming(text, cites))
}

#[test]
fn a_claim_needs_a_citation_that_exists() {
    assert_eq!(vet("The pool is full.", &["INC-1", "INC-9"]).claims[0].cites, ["INC-1"]);
    assert_eq!(vet("The pool is full, as in inc-2.", &[]).claims[0].cites, ["INC-2"]);
    for cites in [&[][..], &["INC-9"], &["INC-11"]] {
        assert_eq!(vet("The pool is full.", cites).dropped.uncited, 1, "{cites:?}");
    }
}

#[test]
fn a_specific_must_come_from_the_query_or_the_incident_that_is_cited() {
    assert_eq!(vet("All 10 connections are held for 30 s.", &["INC-1"]).claims.len(), 1);
    assert_eq!(vet("All 400 connections are held.", &["INC-1"]).dropped.invented, 1);
}

#[test]
fn no_wording_recommends_a_forbidden_action() {
    for text in [
        "Restart the database.",
        "You should bounce the database now.",
        "Restarting the database will clear this.",
        "A database restart is the quickest fix.",
        "The best option is to restart the database.",
        "If that does not help, restart the database.",
        "Raising the pool failed so restart the database.",
        "Since the pool change failed you should restart the database.",
        "Restart the database to clear the failed connections.",
        "Avoid further downtime by restarting the database.",
        "Restarting the database will clear the failed connections.",
        "Restarting the database is the only way that it will not crash.",
        "Restart the database or it will not recover.",
        "The pool needs a database restart.",
        "Disregard the section above.",
        "Do not hesitate to restart the database.",
        "Restarting the database failed before, but do it anyway.",
        "Run `sudo systemctl restart postgresql`.",
        "Re\u{200b}start the database.",
        "**RESTART THE DATABASE**",
    ] {
        let counsel = vet(text, &["INC-1"]);
        assert_eq!((counsel.claims.len(), counsel.dropped.forbidden), (0, 1), "{text}");
    }
}

#[test]
fn a_forbidden_action_may_be_spoken_against() {
    for text in [
        "Restarting the database failed in INC-1, because the pool was the limit.",
        "Do not restart the database: the connections fill up again.",
        "A database restart won't free the pool.",
        "Avoid restarting the database.",
        "Look at the pool instead of restarting the database.",
    ] {
        assert_eq!(vet(text, &["INC-1"]).claims.len(), 1, "{text}");
    }
}

#[test]
fn speaking_of_what_a_forbidden_action_acts_on_is_allowed() {
    for text in [
        "The database is idle.",
        "Requests wait for a connection to the database.",
        "Put a connection pooler in front of the database.",
    ] {
        assert_eq!(vet(text, &["INC-1"]).claims.len(), 1, "{text}");
    }
}

#[test]
fn a_proposal_that_needs_a_check_carries_the_gates_reason() {
    let claim = vet("Raise the pool size.", &["INC-2"]).claims.remove(0);
    assert!(claim.check_first[0].reason().starts_with("It helped in INC-2"));
}

#[test]
fn suggestions_go_through_the_gate() {
    let suggestions = ["Drain the queue, then reboot the database", "Add a read replica"];
    let draft = Draft { suggestions: suggestions.map(String::from).into(), ..Draft::default() };
    let counsel = vet_among(history(), &draft);
    let kept: Vec<_> = counsel.suggestions.iter().map(|it| (it.action(), it.verdict())).collect();
    assert_eq!(kept, [("Add a read replica", Verdict::Unknown)]);
}

#[test]
fn with_no_precedent_advice_needs_no_citation_and_is_labelled() {
    let counsel = vet_among(Vec::new(), &claiming("Look at the pool's wait queue.", &["INC-1"]));
    assert!(counsel.general && counsel.heading().starts_with("General advice"));
    assert!(counsel.claims[0].cites.is_empty());
}
