//! Outcomes that only numbers show.

use precedent_core::Outcome::{self, Failed, Helped, Unknown, Worked};

use super::{assert_reads, read_notes, timeline};

#[track_caller]
fn assert_shows([before, after]: [&str; 2], outcome: Outcome) {
    let entries = [before, "Kofi raised the pool size.", after, "Kofi disabled the exporter."];
    let expected = [("Raise the pool size", outcome), ("Disable the exporter", Worked)];
    assert_reads(&timeline(&entries), &expected);
}

#[test]
fn a_figure_is_read_against_the_last_of_its_gauge() {
    assert_shows(["p99 is 4 s.", "p99 is 4,100 ms."], Failed);
    assert_shows(["Lag is 900.", "Lag is 400."], Helped);
    assert_shows(["Success rate at 60%.", "Success rate at 58%."], Failed);
    assert_shows(["Throughput is 300.", "Throughput at 20."], Failed);
}

#[test]
fn figures_of_other_gauges_or_in_other_units_say_nothing() {
    assert_shows(["Lag is 900.", "p99 is 900 ms."], Unknown);
    assert_shows(["Lag is 900.", "Lag is 40 minutes."], Unknown);
}

#[test]
fn a_share_of_requests_speaks_for_itself() {
    let reads = |news| timeline(&["Kofi restarted the broker.", news]);
    assert_reads(&reads("Error rate is 35%."), &[("Restart the broker", Failed)]);
    let entries = ["Kofi changed the timeout.", "Loss 0%.", "Kofi resumed the exporter."];
    let expected = [("Change the timeout", Worked), ("Resume the exporter", Unknown)];
    assert_reads(&timeline(&entries), &expected);
}

#[test]
fn a_steady_figure_after_recovery_is_no_relapse() {
    let entries = ["Kofi restarted the broker.", "All clear.", "p99 is 40 ms.", "p99 is 41 ms."];
    assert_reads(&timeline(&entries), &[("Restart the broker", Worked)]);
}

#[test]
fn a_change_is_no_level_and_a_steady_zero_no_trouble() {
    for news in ["Error rate down 95%.", "Error rate still 0%.", "Errors 30% -> 0.3%", "Lag 0."] {
        let entries = ["Error rate 30%.", "Kofi restarted the broker.", news];
        assert!(read_notes(&timeline(&entries)).attempts[0].outcome.is_good(), "{news}");
    }
}
