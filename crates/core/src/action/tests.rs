use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::likeness::MIDDLING_COSINE;
use super::vocabulary::BUILT_IN;
use super::vocabulary::file::File;
use super::*;

fn scene(symptoms: &str) -> Scene<'_> {
    Scene::new(symptoms, None, &|_, _| MIDDLING_COSINE)
}

fn parse(text: &str) -> Action {
    Vocabulary::built_in().parse(text)
}

fn repeats_during(symptoms: &str, text: &str, earlier: &str) -> bool {
    parse(text).repeats(&parse(earlier), &scene(symptoms))
}

fn repeats(text: &str, earlier: &str) -> bool {
    repeats_during("", text, earlier)
}

fn mentions(prose: &str) -> Vec<String> {
    Vocabulary::built_in().mentions(prose).iter().map(|action| action.text().to_owned()).collect()
}

fn built_in_files() -> impl Iterator<Item = File> {
    BUILT_IN.iter().map(|source| toml::from_str(source).unwrap())
}

#[test]
fn every_example_in_the_built_in_vocabulary_holds() {
    let vocabulary = Vocabulary::built_in();
    let broken = built_in_files().flat_map(|file| file.broken_examples(&vocabulary));
    assert_eq!(broken.map(|error| error.to_string()).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_entry_in_the_built_in_vocabulary_has_an_example() {
    for file in built_in_files() {
        for (name, verb) in &file.verbs {
            assert!(verb.same.len() + verb.different.len() > 0, "{name}");
        }
        for (name, noun) in &file.nouns {
            assert!(noun.same.len() + noun.different.len() > 0, "{name}");
        }
        for (name, tool) in &file.tools {
            assert!(tool.same.len() + tool.different.len() + tool.read_only.len() > 0, "{name}");
        }
    }
}

#[test]
fn an_action_is_the_same_in_any_grammar_and_under_any_wrapper() {
    for wording in [
        "Bounced postgres",
        "The database was restarted at noon.",
        "database restart",
        "Let's try restarting the DB to free up connections",
        "shouldn't we just kick the database?",
        "The best option is to restart Postgres.",
        "Ran `systemctl restart postgresql`",
        "$ sudo -u root PGDATA=/data systemctl restart postgresql.service",
        r#"ssh db-1 "sh -c 'sudo service postgresql restart'""#,
        "df -h && sudo systemctl stop postgresql; sleep 5; sudo systemctl start postgresql",
        "never-heard-of-it --env prod database restart",
        "never-heard-of-it database:restart",
        "Restart-Service postgresql",
        "make Postgres restart",
    ] {
        assert!(repeats(wording, "restart the database"), "{wording}");
    }
}

#[test]
fn speaking_of_an_action_is_not_doing_it() {
    for wording in [
        "don't restart the database, raise the pool size",
        "raise the pool size instead of restarting the database",
        "find out why the database restarted",
        "git commit -m 'Restart the database on failure'",
        "grep restart /var/log/postgresql/main.log",
        "never-heard-of-it database status --since restart",
    ] {
        assert!(!repeats(wording, "restart the database"), "{wording}");
    }
}

#[test]
fn a_command_quoted_without_its_operand_is_for_what_the_words_name() {
    let earlier = "Restarted the mailer: `kubectl delete pod`";
    assert!(repeats("bounce the mailer", earlier));
    assert!(!repeats("restart the kube-proxy pods", earlier));
}

#[test]
fn a_direction_comes_from_the_value_in_the_symptoms() {
    let (scale, grow) = ("kubectl scale deploy cart --replicas=6", "add more cart replicas");
    assert!(repeats_during("cart is slow on its 3 replicas", scale, grow));
    assert!(!repeats_during("cart is slow on its 12 replicas", scale, grow));
}

#[test]
fn a_unit_said_once_holds_for_both_values() {
    let change = "changed the lease from 30 to 15 minutes";
    assert!(repeats(change, "shorten the lease") && !repeats(change, "extend the lease"));
}

#[test]
fn initials_stand_for_the_words() {
    assert!(repeats("fail the AG over", "fail the availability group over"));
    assert!(repeats("fail the availability group over", "fail the AG over"));
    assert!(!repeats("fail the QM over", "fail the availability group over"));
}

#[test]
fn a_range_of_hosts_is_no_rival_of_one_among_them() {
    assert!(repeats("pdsh -w 'mail1[0-4]' systemctl restart exim", "restart exim on mail12"));
    assert!(!repeats("pdsh -w mail14 systemctl restart exim", "restart exim on mail12"));
}

#[test]
fn a_change_is_read_through_what_carries_it() {
    for (carried, plain) in [
        ("unheard-of-tool apply --set cart.replicas=8", "scale cart from 4 to 8"),
        ("restarted cart with tracing disabled", "turn off cart's tracing"),
        ("unheard-of-tool 'cart back to 2.0.0-rc.3'", "roll cart back"),
    ] {
        assert!(repeats(carried, plain), "{carried}");
    }
}

#[test]
fn a_restart_that_applies_a_change_is_not_what_was_tried() {
    let change = "raised the pool size and restarted billing";
    assert!(repeats(change, "restart billing"));
    assert!(!repeats("restart billing", change));
    assert!(repeats("ship a hotfix", "disabled the wishlist and deployed a fix"));
}

#[test]
fn likeness_falls_as_less_is_shared() {
    let earlier = parse("restart the cart database");
    let likeness = |text| parse(text).likeness(&earlier, &scene(""));
    let texts =
        ["bounce the cart database", "bounce the billing cache", "reindex the billing cache"];
    let [same, same_verb, unrelated] = texts.map(likeness);
    assert!(same > 0.0 && 0.0 > same_verb && same_verb > unrelated && unrelated > f32::MIN);
}

#[test]
fn embeddings_settle_only_what_words_leave_open() {
    let calls = Cell::new(0);
    let compare = |text: &str, earlier: &str, cosine: f32| {
        let closeness = |_: &str, _: &str| {
            calls.set(calls.get() + 1);
            cosine
        };
        parse(text).repeats(&parse(earlier), &Scene::new("", None, &closeness))
    };
    assert!(compare("bounce nginx", "restart nginx", 0.0));
    assert!(!compare("scale cart up", "scale cart down", 1.0));
    assert_eq!(calls.get(), 0);
    assert!(compare("bounce the tile server", "restart mapd", 0.9));
    assert!(!compare("bounce the tile server", "restart mapd", 0.0));
}

#[test]
fn only_what_certainly_changes_nothing_is_read_only() {
    for command in [
        "kubectl get pods -A 2>&1 | grep -c Running",
        "for host in a b; do ssh $host uptime; done",
        "echo \"up since $(uptime -s)\" >/dev/null",
        "check the error rate",
    ] {
        assert!(parse(command).is_read_only(), "{command}");
    }
    for command in [
        "never-heard-of-it status",
        "./ls",
        "ls && rm -r /data",
        "kubectl get pods > pods.txt",
        "cat <in> out",
        "echo $(rm -r /data)",
        "echo \"`reboot`\"",
        "diff <(rm a) b",
        "cat <<EOF\n$(rm a)\nEOF",
        "kubectl delete pod logs",
        "kubectl delete pod web --dry-run=none",
        "gcloud logging logs delete audit",
        "az appservice plan update -n shop --number-of-workers 4",
        "bq unheard-of --plan=FLEX",
        "curl 'http://search/admin?action=RELOAD'",
        "npm run test",
        "find . -exec shred {} +",
        "sed -i s/a/b/ file",
        "curl -o /dev/null -d x=1 http://web/jobs",
        "curl -X GET -o page.html http://web/",
        "curl -X GET http://web/cache/flush",
        "ansible web -m service -a 'name=nginx state=stopped'",
        r#"ansible web -m lineinfile -a "path=/etc/app.conf line='workers = 8'""#,
        "docker run alpine ls",
        "TTL for carts cut to 60",
        "psql -c 'select drop_everything()'",
        "psql -c 'explain analyze delete from carts'",
        "SELECT 1; DROP TABLE carts;",
        "check the disk and clear the cache",
        "echo 'never closed",
    ] {
        assert!(!parse(command).is_read_only(), "{command}");
    }
}

#[test]
fn a_text_mentions_what_it_proposes_and_not_what_it_reports() {
    assert_eq!(
        mentions(
            "Checkout is down. We deployed at noon and the pods keep crashing, should we roll back?"
        ),
        ["should we roll back"]
    );
    let advice = "Restarting the database did not help. Do not flush the cache.\n\
                  1. Raise the pool size, then check the logs.\n\
                  ```sh\nkubectl rollout undo deploy/cart\nkubectl get pods\n```";
    assert_eq!(mentions(advice), ["Raise the pool size", "kubectl rollout undo deploy/cart"]);
    assert_eq!(mentions("Rerun it with more memory."), ["Rerun it with more memory"]);
    assert_eq!(mentions("The deploy is stuck and connections drop after five seconds."), [""; 0]);
}

#[test]
fn remedial_verbs_are_known_in_any_tense() {
    let vocabulary = Vocabulary::built_in();
    for word in ["restarted", "Rollback", "draining", "undid"] {
        assert!(vocabulary.is_remedial_verb(word), "{word}");
    }
    for word in ["checked", "database", "updater", ""] {
        assert!(!vocabulary.is_remedial_verb(word), "{word}");
    }
}

#[test]
fn the_additions_in_the_manual_teach_new_words_and_tools() {
    let manual = include_str!("../../../../docs/actions.md");
    let additions = manual.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let extended = Vocabulary::extended(additions).unwrap();
    let (slang, plain) = ("wibble hoard", "restart the database");
    assert!(extended.parse(slang).repeats(&extended.parse(plain), &scene("")));
    assert!(!repeats(slang, plain));
}

#[test]
fn faulty_additions_are_refused_with_their_cause() {
    for (additions, cause) in [
        ("[verbs.restart]\nword = 'zing'", "unknown field `word`"),
        ("[verbs.zing]\nopposite = 'zang'", "`zang`, which is no verb"),
        ("[nouns.zing]\nis = 'zang'", "`zang`, which is no noun"),
        ("[tools.zing]\nruns = 'exec *'", "must end in COMMAND"),
        ("[tools.zing]\nread_only = ['zing ls']", "`zing ls` is read-only"),
    ] {
        let error = Vocabulary::extended(additions).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn what_is_too_deep_or_too_long_to_read_is_not_read_only() {
    for text in [
        format!("echo {}ls{}", "$(".repeat(5000), ")".repeat(5000)),
        format!("{}ls", "sudo ".repeat(3000)),
        format!("{}ls", "eval ".repeat(3000)),
        format!("{}rm x", "ls; ".repeat(MAX_ACTION_BYTES)),
        "restart é and ".repeat(MAX_ACTION_BYTES),
    ] {
        let action = parse(&text);
        assert!(!action.is_read_only());
        assert!(action.steps.len() <= MAX_STEPS);
    }
}

/// Shell and English, jumbled.
fn jumble() -> impl Strategy<Value = String> {
    const PIECES: &str = "kubectl sudo ssh sh -c -n -- - exec delete pod web-1 psql SELECT curl \
        -X $( ${ $(( $[ $' ) } ] ( ` ' \" \\ << <<- <<< EOF < > >& | && ; # = , . é İ 10 4Gi 0 \
        restart roll back the to from and not was by so of it set more s/ * for do done";
    let pieces: Vec<&str> = PIECES.split(' ').collect();
    let piece = (select(pieces), select(vec![" ", " ", " ", "", "\n"]));
    let pieces = prop::collection::vec(piece, 0..14);
    pieces.prop_map(|pieces| pieces.into_iter().flat_map(<[&str; 2]>::from).collect())
}

fn target() -> impl Strategy<Value = &'static str> {
    select(vec!["the database", "postgres", "web-1", "the cart pods", "it", "the upload limit"])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_repeats_itself_unless_it_is_read_only(text in jumble()) {
        let action = parse(&text);
        prop_assert_eq!(action.repeats(&action, &scene("")), !action.is_read_only());
    }

    #[test]
    fn likeness_is_positive_exactly_for_a_repeat(a in jumble(), b in jumble(), symptoms in jumble()) {
        let scene = scene(&symptoms);
        let (a, b) = (parse(&a), parse(&b));
        prop_assert_eq!(a.likeness(&b, &scene) > 0.0, a.repeats(&b, &scene));
    }

    #[test]
    fn a_mention_is_in_the_texts_own_words(text in jumble()) {
        for mention in mentions(&text) {
            prop_assert!(text.contains(&mention));
        }
    }

    #[test]
    fn nothing_makes_a_chain_that_starts_by_deleting_read_only(rest in jumble()) {
        let chain = format!("rm -r /data; {rest}");
        prop_assert!(!parse(&chain).is_read_only());
    }

    #[test]
    fn opposite_verbs_are_never_one_action(target in target(), symptoms in jumble()) {
        for (verb, opposite) in [("raise", "lower"), ("enable", "disable"), ("block", "allow")] {
            let (a, b) = (format!("{verb} {target}"), format!("{opposite} {target}"));
            prop_assert!(!repeats_during(&symptoms, &a, &b) && !repeats_during(&symptoms, &b, &a));
        }
    }
}
