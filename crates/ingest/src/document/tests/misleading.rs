//! Accounts whose words point one way, and whose outcome goes the other.

use precedent_core::Outcome::{Failed, Unknown, Worked};

use super::{assert_reads, timeline};

#[test]
fn a_step_that_ran_cleanly_may_still_have_failed() {
    for sequel in [
        "The restart succeeded, but the timeouts continued.",
        "The restart went through without errors but orders continued to be rejected.",
        "It is up again, but uploads still hang.",
    ] {
        assert_reads(
            &format!("We restarted the broker. {sequel}"),
            &[("Restart the broker", Failed)],
        );
    }
}

#[test]
fn trouble_that_did_not_come_back_is_no_failure() {
    let text = "We restarted the broker and the errors did not come back.";
    assert_reads(text, &[("Restart the broker", Worked)]);
}

#[test]
fn a_cure_in_another_incident_is_none_in_this_one() {
    let text = "We restarted the broker, which has fixed it in the past. The errors continued.";
    assert_reads(text, &[("Restart the broker", Failed)]);
}

#[test]
fn the_credit_goes_only_to_what_is_named_as_the_fix() {
    let text = "We restarted the broker. What ended the errors was disabling the exporter.";
    assert_reads(text, &[("Disable the exporter", Worked)]);
}

#[test]
fn a_suppliers_repair_and_a_late_precaution_earn_no_credit() {
    let entries = ["Kofi restarted the broker.", "The carrier repaired the fault.", "All clear."];
    assert_reads(&timeline(&entries), &[("Restart the broker", Unknown)]);
    let entries = ["The site recovered.", "Restarted the broker just in case.", "Incident closed."];
    assert_reads(&timeline(&entries), &[("Restart the broker", Unknown)]);
}

#[test]
fn an_option_that_was_passed_over_is_no_attempt() {
    for note in ["(not tried)", "| Skipped", "- rejected, too slow"] {
        let text = format!("## Mitigation\n- Wipe the cache {note}\n- Revert the policy (worked)");
        assert_reads(&text, &[("Revert the policy", Worked)]);
    }
}

#[test]
fn neither_of_two_deeds_worked() {
    let text = "Neither restarting the broker nor flushing the cache shifted it.";
    assert_reads(text, &[("Restart the broker", Failed), ("Flush the cache", Failed)]);
}

#[test]
fn a_summarys_unnamed_failure_is_of_the_first_such_deed() {
    let entries = ["Restarted the proxy.", "Restarted the broker.", "Restarted the mailer."];
    let text = format!("A restart did not help.\n{}", timeline(&entries));
    let expected = [
        ("Restart the proxy", Failed),
        ("Restart the broker", Unknown),
        ("Restart the mailer", Worked),
    ];
    assert_reads(&text, &expected);
}

#[test]
fn what_its_author_doubts_or_crosses_out_is_no_success() {
    assert_reads("We restarted the broker. Not sure if that helped.", &[]);
    let text = "## What we tried\n- Restarted the broker ❌\n- Flushed the cache";
    assert_reads(text, &[("Restart the broker", Failed), ("Flush the cache", Unknown)]);
    let text = "## What we tried\n- ✅ Restarted the broker\n- ❌ Flushed the cache";
    assert_reads(text, &[("Restart the broker", Unknown), ("Flush the cache", Failed)]);
}

#[test]
fn tidying_up_and_what_the_system_went_on_doing_are_no_fixes() {
    let text = "We raised the quota. Throttling continued at the same rate. \
                The next morning we rebuilt the index.";
    assert_reads(text, &[("Raise the quota", Failed)]);
}
