//! Takes secrets out of text before it is stored or sent anywhere.

mod rules;
mod value;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use rules::{FRAGMENTS, RULES, Rule};

/// What stands where a secret stood.
pub const MARKER: &str = "[REDACTED]";

/// A harmless value may end in the name of a secret, as in `secret: password: …`, so this much of
/// its end is searched again. Searching all of it again would be quadratic.
const LONGEST_NAME: usize = 32;

/// Each rule is compiled when a text first holds one of its hints, because every query comes here.
static PATTERNS: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];

/// `text` with each secret replaced by [`MARKER`]. Redacting the result again changes nothing.
pub fn redact(text: &str) -> Cow<'_, str> {
    let lowercase = text.to_ascii_lowercase();
    let mut secrets = Vec::new();
    for (rule, pattern) in RULES.iter().zip(&PATTERNS) {
        if rule.is_hinted_in(&lowercase) {
            secrets.extend(rule.secrets(pattern.get_or_init(|| rule.compile()), text));
        }
    }
    if secrets.is_empty() { Cow::Borrowed(text) } else { Cow::Owned(replace(text, secrets)) }
}

impl Rule {
    fn is_hinted_in(&self, lowercase: &str) -> bool {
        self.hints.iter().any(|hint| lowercase.contains(hint))
    }

    fn compile(&self) -> Regex {
        let pattern = FRAGMENTS
            .iter()
            .fold(self.pattern.to_owned(), |pattern, (name, part)| pattern.replace(name, part));
        // Unicode classes take many times longer to compile, and no rule needs them.
        RegexBuilder::new(&pattern).unicode(false).build().expect("a test compiles every rule")
    }

    fn secrets(&self, pattern: &Regex, text: &str) -> Vec<Range<usize>> {
        let mut secrets = Vec::new();
        let mut from = 0;
        while let Some(found) = pattern.captures_at(text.as_bytes(), from) {
            let group = found.iter().skip(1).flatten().next();
            let value = group.unwrap_or_else(|| found.get_match()).range();
            if text.get(value.clone()).is_some_and(|value| self.value.is_secret(value)) {
                from = value.end;
                secrets.push(value);
            } else {
                from = value.end.saturating_sub(LONGEST_NAME).max(found.get_match().start() + 1);
            }
        }
        secrets
    }
}

/// Secrets that overlap or touch become one marker.
fn replace(text: &str, mut secrets: Vec<Range<usize>>) -> String {
    secrets.sort_unstable_by_key(|secret| secret.start);
    let mut clean = String::with_capacity(text.len());
    let mut copied_to = 0;
    for secret in secrets {
        if secret.start > copied_to || clean.is_empty() {
            clean.push_str(&text[copied_to..secret.start]);
            clean.push_str(MARKER);
        }
        copied_to = copied_to.max(secret.end);
    }
    clean + &text[copied_to..]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const HARMLESS: &[&str] = &[
        "FATAL: password authentication failed for user \"app\"",
        "Access denied for user 'app'@'10.0.0.4' (using password: YES)",
        "token expired",
        "invalid token: expired",
        "could not refresh token: TokenExpiredException",
        "failed to fetch token: x509: certificate has expired",
        "SyntaxError: Unexpected token: '<'",
        "could not read Password: terminal prompts disabled",
        "password: required",
        "secret \"db-credentials\" not found",
        "secret: tls-cert-2024",
        "reverted 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "image@sha256:2c26b46b68ffc68ff99b453c1d30413413422d706483bfa0f98a5e886266e7ae",
        "request 3f2b8c1e-9d4a-4c6b-8e2f-1a7d5c9b0e34 timed out",
        "https://example.com:8443/users/a@example.com",
        "ssh://git@example.com:22/team/app.git",
        "PWD=/srv/app max_token=4096 bypass=cache",
        "PGPASSWORD=$DB_PASSWORD psql; password: ${VAULT_REF}; --token <token>",
        "docker login --password-stdin, not the --password flag",
        "mysql -u app -P3306 --port=3306 -p orders",
        "mkdir -p /srv/app && docker run -u 1000:1000 app",
        "Basic authentication and bearer tokens were both refused",
        "the task-runner-deployment-with-a-very-long-name-0 pod",
        "-----BEGIN CERTIFICATE-----\nMIIBszCCAVmgAwIBAgIUQ2Vy\n-----END CERTIFICATE-----",
    ];

    /// An example as it would be typed, and as it should be stored.
    fn both_forms(example: &str) -> (String, String) {
        let typed = example.replace(['«', '»', '¦'], "");
        let parts = example.split(['«', '»']).enumerate();
        (typed, parts.map(|(at, part)| if at % 2 == 0 { part } else { MARKER }).collect())
    }

    fn examples() -> Vec<&'static str> {
        RULES.iter().flat_map(|rule| rule.examples).copied().collect()
    }

    #[test]
    fn each_rule_alone_redacts_its_examples() {
        for rule in RULES {
            let pattern = rule.compile();
            assert!(!rule.examples.is_empty(), "{}", rule.pattern);
            for (typed, stored) in rule.examples.iter().copied().map(both_forms) {
                assert!(rule.is_hinted_in(&typed.to_ascii_lowercase()), "{typed}");
                assert_eq!(replace(&typed, rule.secrets(&pattern, &typed)), stored);
                assert_eq!(redact(&typed), stored);
            }
        }
    }

    #[test]
    fn errors_hashes_and_references_stay() {
        let changed: Vec<_> = HARMLESS.iter().filter(|text| redact(text) != **text).collect();
        assert!(changed.is_empty(), "{changed:#?}");
    }

    #[test]
    fn an_ordinary_alert_needs_no_pattern() {
        let alert = "database connection timeout on db-3, 503 from https://example.com";
        assert!(!RULES.iter().any(|rule| rule.is_hinted_in(alert)));
    }

    #[test]
    fn a_secret_behind_a_harmless_value_is_found() {
        assert_eq!(redact("secret: token: a1b2c3d4 sent"), "secret: token: [REDACTED] sent");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn each_line_is_redacted_as_it_would_be_alone(
            lines in prop::collection::vec(
                prop::sample::select([examples(), HARMLESS.to_vec()].concat()), 1..6)
        ) {
            let (typed, stored) = both_forms(&lines.join("\n"));
            prop_assert_eq!(redact(&typed), stored);
        }

        #[test]
        fn redacting_twice_changes_nothing(
            parts in prop::collection::vec(
                (prop::sample::select(examples()), "[ \n,;:=\"'é字a1]{0,3}"), 1..5)
        ) {
            let text: String =
                parts.iter().map(|(example, glue)| both_forms(example).0 + glue).collect();
            let once = redact(&text);
            prop_assert_eq!(redact(&once), once.as_ref());
        }
    }
}
