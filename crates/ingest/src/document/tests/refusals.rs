//! What is no incident, and input that no author would write.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::read;
use crate::document::NoIncident;

#[test]
fn files_kept_beside_postmortems_are_refused_with_a_reason() {
    let licence = "Copyright holders grant this: Permission is hereby granted, free of charge, to \
                   use the software. They are not liable for any loss.";
    let template = "# Incident: [Title]\n\nDate: YYYY-MM-DD\n\n## Summary\n\nDescribe the outage.\n\n\
                    ## Root cause\n\nWhy did it fail?\n\n## Timeline\n\n- HH:MM first alert\n";
    let index = "# Postmortems\n\n- [2026-01-05 API outage](a.md)\n- [2026-02-11 Mail failure](b.md)\n\
                 - [2026-03-01 Slow search](c.md)\n";
    for (source, text, reason) in [
        ("a.md", " \n<!-- later -->\n", NoIncident::Empty),
        ("terms.txt", licence, NoIncident::Licence),
        ("new.md", template, NoIncident::Template),
        ("new.md", "# Postmortem\n## Summary\n## Timeline\n## Root cause\n", NoIncident::Template),
        ("README.md", "Write one file for each outage.", NoIncident::Index),
        ("all.md", index, NoIncident::Index),
        (
            "2026-01-05-lunch.md",
            "The team met for lunch and planned the quarter.",
            NoIncident::NoFailure,
        ),
    ] {
        assert_eq!(read(source, text).unwrap_err(), reason, "{source}: {text}");
    }
}

#[test]
fn a_short_note_is_an_incident() {
    for note in
        ["Redis ran out of memory.", "# Email template outage\nNo mail was sent.", "VPN down"]
    {
        assert!(read("note.md", note).is_ok(), "{note}");
    }
}

const PIECES: &str = "\n|\n\n|\n- |\n## |---\n|```\n|`|(|)|[|]|<!--|: |, |. |é|“|’|İ|…|14:05 |\
                      2026-02-30 |9999-12-31 |May 4 |Timeline|Resolution|we |it |was |restarted |rolled |back |\
                      restart |of |the |and |to |by |began |after |but |still down |fixed |not |that |stopping ";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 128, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read_and_every_quote_is_its_own_words(
        pieces in prop::collection::vec(prop::sample::select(PIECES.split('|').collect::<Vec<_>>()), 0..120),
    ) {
        if let Ok(incident) = read("a.md", &pieces.concat()) {
            let text = incident.text.unwrap();
            for attempt in incident.attempts {
                prop_assert!(!attempt.action.is_empty());
                prop_assert!(attempt.quote.unwrap().split('…').all(|piece| text.contains(piece.trim())));
            }
        }
    }
}
