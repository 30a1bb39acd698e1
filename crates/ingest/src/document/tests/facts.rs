//! An incident's title and symptoms, which are what a later alert is matched with.

use precedent_core::Incident;

use super::read;

fn titled(title: &str) -> Incident {
    let text = format!("# {title}\n\nOn May 4, 2026, customers could not upload photos.");
    read("report.md", &text).unwrap()
}

#[test]
fn a_title_loses_its_date_and_the_kind_of_document() {
    for title in [
        "2026-05-04, Slow photo uploads",
        "Incident on 2026-05-04 - Slow photo uploads",
        "Incident report May 4th 2026: Slow photo uploads",
        "Postmortem: Slow photo uploads (2026-05-04)",
        "Slow photo uploads on 4 May 2026",
        "017 - Slow photo uploads postmortem",
        "[Resolved] Slow photo uploads",
        "Incident reports/20260504-Slow photo uploads",
    ] {
        let incident = titled(title);
        assert_eq!(incident.title.unwrap(), "Slow photo uploads", "{title}");
        assert_eq!(incident.started_at.unwrap().to_string(), "2026-05-04T00:00:00Z");
    }
}

#[test]
fn the_symptoms_fill_a_title_that_says_too_little() {
    for (title, expected) in [
        ("Incident on 2026-05-04", "customers could not upload photos"),
        ("2026-05-04 thumbnailer", "thumbnailer: customers could not upload photos"),
    ] {
        assert_eq!(titled(title).title.unwrap(), expected);
    }
}

#[test]
fn a_wikis_buttons_are_no_title() {
    let text = "Open\nReports/Slow photo uploads\n< Reports\nUploads timed out for an hour.";
    assert_eq!(read("a.txt", text).unwrap().title.unwrap(), "Reports/Slow photo uploads");
}

#[test]
fn symptoms_hold_the_error_that_is_pasted_below_them() {
    let text = "# Slow uploads\n## Impact\nUploads failed with:\n\n\
                ```\n$ upload cat.png\nFATAL: too many open files\n```\n\
                ## Cause\nA leak.\n## Later\n- Alert on errors in the uploader";
    assert_eq!(
        read("a.md", text).unwrap().symptoms.unwrap(),
        "Uploads failed with: FATAL: too many open files."
    );
}
