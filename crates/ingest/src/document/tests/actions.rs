//! How an attempt is worded, so that it can be recognised when it is proposed again.

use crate::document::read_notes;

/// The last action in a timeline of these entries.
#[track_caller]
fn assert_action(entries: &[&str], expected: &str) {
    let entries = entries.join("\n- 10:20 ");
    let text = format!("## Timeline\n- 10:00 It is down.\n- 10:10 {entries}\n- 10:30 All clear.");
    let attempts = read_notes(&text).attempts;
    assert_eq!(attempts.last().map(|it| it.action.as_str()), Some(expected), "{text}");
}

#[test]
fn who_rolled_back_is_not_what_was_rolled_back() {
    assert_action(&["Sam rolled back."], "Roll back");
    assert_action(
        &["Sam blames the pricing release.", "Sam rolled back."],
        "Roll back the pricing release",
    );
    assert_action(&["Config rolled back."], "Roll back config");
    assert_action(&["Postgres restarted."], "Restart postgres");
}

#[test]
fn the_context_names_what_the_deed_leaves_out() {
    assert_action(
        &["We blame the retry patch.", "We reverted the change."],
        "Revert the retry patch",
    );
    assert_action(
        &["Sam looks at the pool limit.", "Sam decides to increase to 50."],
        "Increase the pool limit to 50",
    );
    assert_action(&["Logs point at PgBouncer.", "Sam restarts it."], "Restart PgBouncer");
}

#[test]
fn a_command_is_kept_beside_the_words() {
    let action = "Drain the node: `kubectl drain n1`";
    assert_action(&["Sam drained the node with `kubectl drain n1`."], action);
    assert_action(&["Sam drained the node.\n  ```\n  kubectl drain n1\n  ```"], action);
    assert_action(&["Sam drained the node, as `kubectl get nodes` shows."], "Drain the node");
}

#[test]
fn the_target_is_whole_and_no_more() {
    assert_action(
        &["Sam restarts nginx on web1 and web2 to free sockets."],
        "Restart nginx on web1 and web2",
    );
    assert_action(&["We took the replica out of service."], "Take out the replica");
    assert_action(&["nginx restart on web1"], "Restart nginx on web1");
    assert_action(&["Sam | Blocks the crawler"], "Block the crawler");
}

#[test]
fn a_thing_takes_the_name_that_it_was_given_before() {
    assert_action(&["The mailer pods crash.", "Sam restarts the pods."], "Restart the mailer pods");
    assert_action(
        &["We suspect the A4-B2 link.", "We disabled the link."],
        "Disable the A4-B2 link",
    );
    assert_action(
        &["A patch is written to raise the timeout.", "We deployed the patch."],
        "Deploy the patch to raise the timeout",
    );
    assert_action(&["Mailer pods are down.", "We restart them."], "Restart mailer pods");
    assert_action(&["Node k8s-7 is lost.", "We drain the node."], "Drain node k8s-7");
    assert_action(&["Sam opens a PR that pins pip.", "PR merged."], "Merge the PR that pins pip");
    assert_action(&["Logs point at web3.", "Rebooted, just in case."], "Reboot web3");
}

#[test]
fn a_name_is_not_borrowed_from_something_else() {
    assert_action(&["The mailer pods crash.", "Sam restarts all pods."], "Restart all pods");
    assert_action(
        &["The query workers are busy, unlike the export workers.", "We restart the workers."],
        "Restart the workers",
    );
    assert_action(&["We look at the failing node.", "We drained the node."], "Drain the node");
    assert_action(
        &["We check the shared database password.", "We restarted the database."],
        "Restart the database",
    );
    assert_action(&["We blame the pricing release.", "We deployed a fix."], "Deploy a fix");
}

#[test]
fn the_cause_names_the_change_that_the_timeline_undoes() {
    let text = "## Cause\nThe tax rounding release had a bug.\n\
                ## Timeline\n- 10:00 It is down.\n- 10:10 We rolled back.\n- 10:20 Still down.";
    assert_eq!(read_notes(text).attempts[0].action, "Roll back the tax rounding release");
}

#[test]
fn words_that_say_which_thing_or_how_are_kept() {
    for (entry, action) in [
        ("Workers were restarted (mail-out, indexer).", "Restart workers (mail-out, indexer)"),
        ("We restarted nginx (see the runbook).", "Restart nginx"),
        ("We reverted the change that added the index.", "Revert the change that added the index"),
        ("We deployed a fix to handle empty carts.", "Deploy a fix to handle empty carts"),
        ("We raised capacity by adding replicas.", "Raise capacity by adding replicas"),
        ("We cordoned and drained node 4.", "Cordon and drain node 4"),
        ("We reverted the router and DNS changes.", "Revert the router and DNS changes"),
        ("We restarted nginx, php-fpm and redis.", "Restart nginx, php-fpm and redis"),
        ("We restarted nginx, errors and latency rose.", "Restart nginx"),
        ("We killed the jobs that were holding locks.", "Kill the jobs that were holding locks"),
        ("Switch power cycled.", "Power-cycle switch"),
    ] {
        assert_action(&[entry], action);
    }
}

#[test]
fn a_command_that_only_got_in_the_way_is_no_part_of_the_action() {
    assert_action(&["We reverted the image due to `git rebase main` trouble."], "Revert the image");
}

#[test]
fn what_is_restarted_is_not_the_view_of_it() {
    assert_action(&["Sam checks the Redis dashboard, then restarts it."], "Restart redis");
    assert_action(&["Sam checks the proxy logs and deletes them."], "Delete the proxy logs");
}
