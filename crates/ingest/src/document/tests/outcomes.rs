//! How deeds are found and judged, a few sentences at a time.

use precedent_core::Outcome::{Failed, Helped, Unknown, Worked, Worsened};
use precedent_core::attempt::MAX_QUOTE_WORDS;

use super::{assert_reads, timeline, tried};
use crate::document::{Update, category_of, read_notes, read_updates};

#[test]
fn one_deed_reads_the_same_in_any_grammar() {
    for text in [
        "We restarted the broker, to no avail.",
        "The broker was restarted at 10:04 but it didn't help.",
        "Restarting the broker had no effect.",
        "A restart of the broker did not resolve the issue.",
        "We tried to restart the broker in order to clear the lock, without success.",
        "Kofi (on call) quickly restarts the broker. Nothing changes.",
        "The broker looked stuck, so we restarted it. This did not work.",
        "The errors continued after we restarted the broker.",
        "We restarted the broker, but the consumers never reconnected.",
        "An attempt to restart the broker by hand from the bastion host failed.",
    ] {
        assert_reads(text, &[("Restart the broker", Failed)]);
    }
}

#[test]
fn what_was_not_done_to_mend_the_system_is_no_attempt() {
    for entry in [
        "We could restart the broker.",
        "We decided not to restart the broker.",
        "A restart of the broker was considered.",
        "Should we restart the broker?",
        "Normally, the broker is restarted when its lease runs out.",
        "The supervisor kept trying to restart the broker, but it was refused.",
        "Our host informed us that the account was suspended.",
        "Somehow, the routing label got removed.",
        "Kofi narrows it down to one broker.",
        "The broker was restarted by the kernel.",
        "We found that the broker was restarted.",
        "Latency increased and the queue began draining.",
        "Some requests were dropped.",
        "Kofi opened a ticket and raised the severity.",
        "Kofi ran `kubectl describe pod broker-0`.",
    ] {
        assert_reads(&timeline(&[entry, "The site has recovered."]), &[]);
    }
}

#[test]
fn a_verdict_gives_each_outcome() {
    for (verdict, outcome) in [
        ("That fixed the problem.", Worked),
        ("That helped for a while.", Helped),
        ("That made no difference.", Failed),
        ("That caused a second outage.", Worsened),
        ("The site recovered on its own.", Unknown),
    ] {
        assert_reads(
            &timeline(&["We flushed the cache.", verdict]),
            &[("Flush the cache", outcome)],
        );
    }
}

#[test]
fn with_no_news_between_two_fixes_the_first_is_unknown() {
    let entries = ["Rebooted the router.", "Replaced the optic.", "All clear."];
    let text = timeline(&entries).replace("## Timeline\n", "## Timeline\n- 2026-01-05\n");
    assert_reads(&text, &[("Reboot the router", Unknown), ("Replace the optic", Worked)]);
}

#[test]
fn an_action_that_failed_and_later_worked_is_two_attempts() {
    let entries =
        ["Restarted nginx.", "Still down.", "Restarted nginx again.", "The site is back up."];
    assert_reads(&timeline(&entries), &[("Restart nginx", Failed), ("Restart nginx", Worked)]);
}

#[test]
fn a_failure_told_only_in_the_summary_comes_before_the_fix() {
    let summary = "## Summary\nClearing the CDN cache did not help.\n";
    let text = format!("{summary}{}", timeline(&["Disabled the new router.", "All clear."]));
    assert_reads(&text, &[("Clear the CDN cache", Failed), ("Disable the new router", Worked)]);
}

#[test]
fn any_verb_will_do_where_it_is_named_as_the_fix() {
    assert_reads(
        "The outage was resolved by sharding the id column.",
        &[("Sharding the id column", Worked)],
    );
    assert_reads("We sharded the table, and the errors stopped.", &[("Sharded the table", Worked)]);
    assert_reads("We watched the graph, and the errors stopped.", &[]);
}

#[test]
fn a_quote_keeps_its_deed_within_the_limit() {
    let text =
        format!("After {} checks, we restarted the broker, to no avail.", "a/b/c ".repeat(60));
    let quote = read_notes(&text).attempts.remove(0).quote.unwrap();
    assert!(quote.contains("we restarted the broker"));
    assert!(quote.split(['/', ' ']).count() <= MAX_QUOTE_WORDS);
}

#[test]
fn status_updates_give_a_cause_and_timed_attempts() {
    let updates = [
        ("10:00", "We are investigating elevated error rates."),
        ("10:20", "We have restarted the ingest workers, but errors remain high."),
        ("10:40", "The errors were caused by a bad release. We are rolling back the release."),
        ("11:00", "This incident has been resolved."),
    ]
    .map(|(clock, text)| Update { at: format!("2026-01-05T{clock}Z").parse().ok(), text });
    let findings = read_updates(&updates);
    assert_eq!(findings.root_cause.unwrap(), "The errors were caused by a bad release.");
    assert_eq!(findings.category.unwrap(), "bad_deploy");
    assert_eq!(
        tried(&findings.attempts),
        [("Restart the ingest workers", Failed), ("Roll back the release", Worked)]
    );
    assert_eq!(findings.attempts[1].at, updates[2].at);
}

#[test]
fn a_cause_has_a_category_only_where_its_words_point_to_one() {
    assert_eq!(category_of("The log volume filled up"), Some("resource_exhaustion"));
    assert_eq!(category_of("The cause is still unknown, perhaps the network."), Some("unknown"));
    assert_eq!(category_of("It was a Tuesday"), None);
}

#[test]
fn a_timeline_that_opens_with_its_latest_entry_is_read_from_the_bottom() {
    assert_reads(
        "## Timeline\n- 2026-01-05 10:40 All clear.\n- 10:30 Replaced the optic.\n\
         - 10:20 Still down.\n- 10:10 Rebooted the router.\n- 10:00 The site is down.",
        &[("Reboot the router", Failed), ("Replace the optic", Worked)],
    );
}

#[test]
fn a_heading_or_a_column_of_results_gives_the_outcome() {
    for text in [
        "## What didn't work\n- Restarting the broker\n- Rolling back took an hour\n\
         ## What worked\n- Raising the quota",
        "## Actions taken\n| Action | Result |\n|---|---|\n\
         | Restart the broker | Failed |\n| Raise the quota | Success |",
    ] {
        assert_reads(text, &[("Restart the broker", Failed), ("Raise the quota", Worked)]);
    }
}

#[test]
fn a_bare_rollback_undoes_the_latest_change() {
    let entries = ["We suspect the pricing release.", "We rolled back.", "All clear."];
    assert_reads(&timeline(&entries), &[("Roll back the pricing release", Worked)]);
}

#[test]
fn steps_to_reproduce_and_reassurances_in_a_tracker_are_no_attempts() {
    for texts in [
        ["Saving is broken.", "Clear the form.", "It still fails."],
        ["Saving is broken.", "Log file attached.", "It works as expected in the beta."],
        ["Saving is broken.", "We are rolling out our mitigation.", "Errors remain high."],
    ] {
        let findings = read_updates(&texts.map(|text| Update { at: None, text }));
        assert_eq!(tried(&findings.attempts), [], "{texts:?}");
    }
}

#[test]
fn what_the_cause_led_to_is_not_the_cause() {
    assert_eq!(read_notes("It rained. This caused an overload and errors.").root_cause, None);
}

#[test]
fn a_cause_may_be_a_finding_in_the_timeline_or_stand_among_the_follow_ups() {
    let finding = "We found that a leak had crashed the workers.";
    let cause = "The main cause of the outage was a full disk.";
    for (text, expected) in [
        (timeline(&["Sam is paged.", finding]), finding),
        (format!("## Action items\n- Add an alert, because it failed\n\n{cause}"), cause),
    ] {
        assert_eq!(read_notes(&text).root_cause.as_deref(), Some(expected));
    }
}

#[test]
fn a_pasted_chat_is_a_timeline() {
    assert_reads(
        "Ana Ruiz  2:01 PM\nsearch is down\n\nKofi A  2:03 PM\nindexers restarted, still down\n\n\
         Ana Ruiz  2:10 PM\nok raising the quota to 10,000\n\nKofi A  2:19 PM\nall clear",
        &[("Restart indexers", Failed), ("Raise the quota to 10,000", Worked)],
    );
}

#[test]
fn a_last_fix_told_with_a_reservation_is_not_taken_to_have_worked() {
    let entries = ["We rebooted the router, but you can guess the rest."];
    assert_reads(&timeline(&entries), &[("Reboot the router", Unknown)]);
}

#[test]
fn harm_is_harm_whatever_the_verb() {
    assert_reads("We ran FLUSHALL, which made things worse.", &[("Run FLUSHALL", Worsened)]);
    assert_reads(&timeline(&["FLUSHALL, which made things worse."]), &[("FLUSHALL", Worsened)]);
}

#[test]
fn a_note_with_no_verb_is_a_deed_only_if_it_has_a_verdict() {
    assert_reads(
        "Things we tried:\n- pool 20 -> 60 - worse\n- checked the logs - nothing\n- older driver",
        &[("Pool 20 -> 60", Worsened)],
    );
}

#[test]
fn a_restart_that_the_trouble_outlasted_failed() {
    for entries in [
        ["Rebooted the router.", "Requests time out.", "Replaced the optic.", "All clear."],
        ["Rebooted the router.", "Flushed the routes.", "Still down.", "Replaced the optic."],
    ] {
        let attempts = read_notes(&timeline(&entries)).attempts;
        assert_eq!(tried(&attempts)[0], ("Reboot the router", Failed), "{entries:?}");
    }
}

#[test]
fn a_guess_that_another_fix_had_to_follow_failed() {
    let entries = ["Drained node 4 just in case.", "Replaced the optic.", "All clear."];
    assert_reads(&timeline(&entries), &[("Drain node 4", Failed), ("Replace the optic", Worked)]);
}

#[test]
fn taking_back_a_stopgap_is_not_the_fix() {
    let entries = ["Depooled the east site.", "Replaced the optic.", "We repooled the east site."];
    let attempts = read_notes(&timeline(&entries)).attempts;
    assert_eq!(
        tried(&attempts)[1..],
        [("Replace the optic", Worked), ("Repool the east site", Unknown)]
    );
}

#[test]
fn a_reservation_about_something_else_is_no_failure() {
    for entry in [
        "We restored the snapshot, but with no replica.",
        "We killed the job, which caused some lag (but not enough to page).",
    ] {
        let attempts = read_notes(&timeline(&[entry, "All clear."])).attempts;
        assert_eq!(attempts[0].outcome, Worked, "{entry}");
    }
}

#[test]
fn a_stated_failure_is_not_lost_in_a_fix_that_resembles_it() {
    assert_reads(
        "## Impact\nA restart of the pods did not help.\n\
         ## Resolution\nWe restarted the lock holder.",
        &[("Restart the pods", Failed), ("Restart the lock holder", Worked)],
    );
}

#[test]
fn line_break_tags_and_initials_make_a_timeline() {
    assert_reads(
        "## Timeline\n10:00 site is down<br>10:05 SK restarting the proxy<br>10:10 not back up",
        &[("Restart the proxy", Failed)],
    );
}

#[test]
fn a_log_may_leave_out_both_who_did_it_and_to_what() {
    for (entry, action) in [
        ("Rolled back.", "Roll back"),
        ("Switched to the standby.", "Switch to the standby"),
        ("Restored from the snapshot.", "Restore from the snapshot"),
    ] {
        assert_reads(&timeline(&[entry, "No change."]), &[(action, Failed)]);
    }
}

#[test]
fn what_is_still_so_after_a_fix_is_the_trouble_unless_it_reassures() {
    for (status, outcome) in [
        ("The pods are still pending.", Failed),
        ("We are still investigating.", Worked),
        ("The error rate remains low.", Worked),
        ("The errors have not returned.", Worked),
    ] {
        let attempts = read_notes(&timeline(&["Restarted the kubelet.", status])).attempts;
        assert_eq!(attempts[0].outcome, outcome, "{status}");
    }
}

#[test]
fn a_deed_that_is_the_subject_of_its_verdict_is_read() {
    for (text, outcome) in [
        ("Restarting the broker did not shift the backlog.", Failed),
        ("The second restart of the broker timed out.", Failed),
        ("We tried to restart the broker, but it was locked.", Failed),
        ("A restart of the broker provided no relief.", Failed),
        ("In hindsight, restarting the broker was a mistake.", Failed),
        ("Restarting the broker inadvertently caused a second outage.", Worsened),
        ("Restarting the broker did not cause any loss, and fixed the problem.", Worked),
        ("We mitigated it by restarting the broker, but the errors came back.", Helped),
        ("We restarted the broker. Unfortunately, its cache was cold.", Failed),
    ] {
        assert_reads(text, &[("Restart the broker", outcome)]);
    }
}

#[test]
fn a_mark_or_a_name_before_the_verb_does_not_hide_it() {
    for who in ["🔧", "(ana)", "`@ana`", "ana/bo", "ana and bo", "Engineer A"] {
        let entry = format!("{who} renewed the certificate.");
        assert_reads(&timeline(&[&entry, "All clear."]), &[("Renew the certificate", Worked)]);
    }
}

#[test]
fn each_try_may_have_a_heading_and_all_but_the_last_failed() {
    let text = "## What we tried\n### Attempt 1: Add consumers\nThe topic has six partitions.\n\
                ### Restart it all\nWe restarted the broker. That made it worse.\n\
                ### Disable the exporter\nThis worked.";
    let expected = [
        ("Add consumers", Failed),
        ("Restart the broker", Worsened),
        ("Disable the exporter", Worked),
    ];
    assert_reads(text, &expected);
}

#[test]
fn a_new_value_or_a_process_named_like_a_person_is_a_deed() {
    let entries =
        ["memory limit 2Gi -> 4Gi", "Still down.", "Kofi restarts the members.", "All clear."];
    let expected = [("Memory limit 2Gi -> 4Gi", Failed), ("Restart the members", Worked)];
    assert_reads(&timeline(&entries), &expected);
}
