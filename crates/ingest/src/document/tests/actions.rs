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
