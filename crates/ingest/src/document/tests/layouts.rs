//! Whole postmortems, in the shapes that teams write them.

use jiff::Timestamp;
use precedent_core::Outcome::{Failed, Helped, Worked, Worsened};
use precedent_core::{Incident, Reporter};

use super::read;
use super::tried;

const SECTIONS: &str = include_str!("postmortems/sections.md");
const PRINTED: &str = include_str!("postmortems/printed.txt");

fn incident(text: &str) -> Incident {
    read("postmortems/report.md", text).unwrap()
}

fn time(text: &str) -> Option<Timestamp> {
    Some(text.parse().unwrap())
}

#[test]
fn front_matter_and_sections_give_the_facts() {
    let incident = incident(SECTIONS);
    assert_eq!(incident.id, "INC-2291");
    assert_eq!(incident.title.unwrap(), "Checkout: payments time out");
    assert_eq!(incident.service.unwrap(), "checkout");
    assert_eq!(incident.severity.unwrap(), "sev2");
    assert_eq!(incident.started_at, time("2026-03-04T13:05:00Z"));
    assert_eq!(incident.resolved_at, time("2026-03-04T13:57:00Z"));
    assert!(incident.symptoms.unwrap().contains("a third of payments timed out"));
    assert!(incident.root_cause.unwrap().starts_with("A reporting job held connections open"));
    assert_eq!(incident.category.unwrap(), "resource_exhaustion");
    assert_eq!(incident.environment, [("postgres".into(), "14.9".into())].into());
}

#[test]
fn the_cause_a_suggestion_paperwork_and_follow_ups_are_no_attempts() {
    let attempts = incident(SECTIONS).attempts;
    assert_eq!(
        tried(&attempts),
        [
            ("Restart the checkout pods", Failed),
            ("Scale up checkout to 12 replicas", Worsened),
            ("Raise the pool limit from 20 to 60", Worked),
        ]
    );
    let restart = &attempts[0];
    let quote = "Noor restarts the checkout pods. … Payments are still timing out.";
    assert_eq!(restart.quote.as_deref(), Some(quote));
    assert_eq!(
        (restart.at, restart.reported_by),
        (time("2026-03-04T13:15:00Z"), Reporter::Document)
    );
}

#[test]
fn tables_hold_the_facts_and_the_timeline() {
    let incident = incident(include_str!("postmortems/table.md"));
    assert_eq!(incident.severity.unwrap(), "p1");
    assert_eq!(incident.service.unwrap(), "search");
    assert_eq!(incident.resolved_at, time("2026-05-12T00:55:00Z"));
    assert_eq!(incident.category.unwrap(), "config_change");
    assert_eq!(
        tried(&incident.attempts),
        [
            ("Flush the query cache", Failed),
            ("Roll back the indexer", Failed),
            ("Recreate index alias", Worked),
        ]
    );
    assert_eq!(incident.attempts[2].at, time("2026-05-12T00:41:00Z"));
}

#[test]
fn a_chat_log_is_a_timeline() {
    assert_eq!(
        tried(&incident(include_str!("postmortems/chat.txt")).attempts),
        [
            ("kubectl rollout restart deploy/order-worker", Failed),
            ("Pause the retry consumer", Worked)
        ]
    );
}

#[test]
fn times_as_headings_make_a_timeline() {
    let incident = incident(include_str!("postmortems/headings.md"));
    assert_eq!(incident.started_at, time("2026-08-14T17:02:00Z"));
    assert_eq!(
        tried(&incident.attempts),
        [("Restart the edge proxy", Helped), ("helm rollback edge-proxy 41", Worked)]
    );
}

#[test]
fn a_narrative_needs_no_timeline() {
    let incident = incident(include_str!("postmortems/narrative.md"));
    assert_eq!(incident.started_at, time("2026-02-03T00:00:00Z"));
    assert_eq!(incident.category.unwrap(), "expiry");
    assert_eq!(
        tried(&incident.attempts),
        [("Roll back the morning's release", Failed), ("Renew the certificate", Worked)]
    );
}

#[test]
fn a_printed_page_loses_its_furniture_and_its_wraps() {
    let incident = incident(PRINTED);
    let text = incident.text.unwrap();
    assert!(
        text.starts_with("MAIL RELAY OUTAGE 2026-01-20\n\n## SUMMARY\n\nOutbound mail"),
        "{text}"
    );
    assert!(text.contains("\n\n08.30 Odile rebooted the relay, hoping that a hung process was to blame, but it did not help.\n\n"));
    assert_eq!(
        tried(&incident.attempts),
        [("Reboot the relay", Failed), ("Purge the bounces from the spool", Worked)]
    );
}

#[test]
fn a_running_header_is_printed_once() {
    let page = format!("Example Ltd internal report\n{}", "The relay was down.\n".repeat(25));
    assert_eq!(incident(&page.repeat(3)).text.unwrap().matches("Example Ltd").count(), 1);
}

#[test]
fn markup_noise_goes_and_structure_stays() {
    let text = "# Outage\n<!-- owner: ops -->\n## :fire: Impact\n*Describe the impact*\n\n\
                The **API** was [down](https://example.com/graph) ![graph](a.png)<br>\n\n\
                * for `all` users\n  * in Europe\n";
    assert_eq!(
        incident(text).text.unwrap(),
        "# Outage\n\n## Impact\n\nThe API was down\n\n- for `all` users\n  - in Europe"
    );
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    for text in [SECTIONS, PRINTED] {
        assert_eq!(incident(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), incident(text));
    }
}

#[test]
fn the_path_gives_what_the_text_leaves_out() {
    let note = "DNS was down. We restarted unbound, which fixed it.";
    for (source, id) in [
        ("notes/20260412_dns.txt", "20260412_dns"),
        ("notes/2026-04-12-dns.html.md.erb", "2026-04-12-dns"),
        ("notes/2026-04-12-dns/index.md", "2026-04-12-dns"),
        ("2026/04/12/dns-v1.2.md", "dns-v1.2"),
    ] {
        let incident = read(source, note).unwrap();
        assert_eq!((incident.id.as_str(), incident.started_at), (id, time("2026-04-12T00:00:00Z")));
    }
    assert_eq!(incident(note).started_at, None);
}

#[test]
fn terse_notes_may_write_times_without_a_colon() {
    let incident = incident(
        "Queue outage 2026-02-03\n\n0315 paged, queue is stuck\n0320 restarted the workers\n\
         0330 still stuck\n0340 purged the dead letters\n0345 all clear",
    );
    assert_eq!(incident.started_at, time("2026-02-03T03:15:00Z"));
    assert_eq!(
        tried(&incident.attempts),
        [("Restart the workers", Failed), ("Purge the dead letters", Worked)]
    );
}

#[test]
fn symptoms_are_what_was_seen_and_a_templates_guidance_is_dropped() {
    let incident = incident(
        "# Uploads, 2026-02-03\n## Summary\nDescribe the outage in this section.\n\n\
         Customers could not upload photos, see https://example.com/d/graphs/1 for more. \
         We investigated the errors and then decided on a fix.\n\
         ## Timeline\n- 10:00 The alert fires with \"HTTP 507 from the blob store\".",
    );
    assert_eq!(
        incident.symptoms.unwrap(),
        "Customers could not upload photos, see for more. \
         The alert fires with \"HTTP 507 from the blob store\"."
    );
    assert!(!incident.text.unwrap().contains("Describe"));
}

#[test]
fn a_pasted_status_page_is_read_from_its_oldest_update() {
    let incident = incident(
        "# API errors\n\nResolved - May 4, 2026 16:40 UTC - The errors have stopped.\n\n\
         Monitoring - May 4, 2026 16:20 UTC - We have disabled the limiter.\n\n\
         Update - May 4, 2026 15:40 UTC - Requests are still failing.\n\n\
         Investigating - May 4, 2026 15:20 UTC - Requests are failing.",
    );
    assert_eq!(incident.started_at, time("2026-05-04T15:20Z"));
    assert_eq!(tried(&incident.attempts), [("Disable the limiter", Worked)]);
}

#[test]
fn a_byline_and_a_failed_fix_are_neither_the_day_nor_the_cause() {
    let incident = incident(
        "# Mail stalled\n\nWritten 20 May 2026. On 12 May 2026 mail failed. \
         Rolling back the deploy did not fix the errors, because it was innocent.",
    );
    assert_eq!((incident.started_at, incident.root_cause), (time("2026-05-12T00:00Z"), None));
}
