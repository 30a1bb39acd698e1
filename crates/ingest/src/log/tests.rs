use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

fn service_log(day: usize) -> String {
    lines(3000, |n| {
        let stamp = format!("2026-09-{day:02} 10:{:02}:{:02},{:03}", n / 60, n % 60, n % 1000);
        let id = format!("req-{:016x}", (n + day) * 7_919_000_003);
        match n {
            2900 => format!("{stamp} FATAL [{id}] ORA-00600 on ledger.example.com, exit code 137"),
            _ if n % 10 == 0 => {
                format!("{stamp} ERROR [{id}] db-{}:5432 timed out after {}ms", n % 3, n + day)
            }
            _ => format!("{stamp} INFO [{id}] served 10.0.{day}.{} in {n}ms", n % 250),
        }
    })
}

#[test]
fn a_log_becomes_its_errors_after_the_prose_around_it() {
    let text = format!("Checkout is down since 10:00.\n{}Should we restart?", service_log(1));
    let expected = "Checkout is down since 10:00.\nShould we restart?\n\n\
        FATAL [req*] ORA-00600 on ledger.example.com, exit code 137\n\
        ERROR [req*] db-0:5432 timed out after * (also db-1, db-2)";
    assert_eq!(condense(&text), expected);
}

#[test]
fn the_same_failure_on_another_day_reads_the_same() {
    assert_eq!(condense(&service_log(1)), condense(&service_log(22)));
}

#[test]
fn a_java_trace_keeps_its_exceptions_and_where_they_were_raised() {
    let frames = |class| {
        lines(40, |n| format!("\tat com.shop.{class}.run{}({class}.java:9)", "In".repeat(n)))
    };
    let text = format!(
        "java.lang.IllegalStateException: no pool\n{}Caused by: java.net.ConnectException: refused\n{}",
        frames("Cart"),
        frames("Pool")
    );
    let expected = "java.lang.IllegalStateException: no pool\n\
        Caused by: java.net.ConnectException: refused\n\
        at com.shop.Cart.run(Cart.java:*)\nat com.shop.Pool.run(Pool.java:*)";
    assert_eq!(condense(&text), expected);
}

#[test]
fn a_python_trace_keeps_its_innermost_frame() {
    let frames = lines(30, |n| format!("  File \"/app/web.py\", line {n}, in handle\n    step()"));
    let text =
        format!("{frames}  File \"/app/db.py\", line 7, in get\n    row[k]\nKeyError: 'sku'");
    assert_eq!(condense(&text), "KeyError: 'sku'\nFile \"/app/db.py\", line *, in get");
}

#[test]
fn other_forms_of_log_are_condensed() {
    let forms: [(fn(_) -> _, _); 5] = [
        (
            |n: usize| {
                format!(r#"{{"ts": {n}, "level": "error", "msg": "no route", "id": "x{n}"}}"#)
            },
            "ERROR no route",
        ),
        (
            |n| format!("E0921 10:00:{:02}.1 7 sync.go:88] lost lease", n % 60),
            "sync.go:*] lost lease",
        ),
        (|n| format!("Sep 21 10:00:{:02} gw app[{n}]: got 502", n % 60), "gw app[*]: got 502"),
        (|n| format!("\x1b[31mERROR\x1b[0m job {n} failed"), "ERROR job * failed"),
        (|n| format!("dial tcp 10.0.0.{n}:6379: refused"), "dial tcp *:6379: refused"),
    ];
    for (line, expected) in forms {
        assert_eq!(condense(&lines(100, line)), expected);
    }
}

#[test]
fn a_rare_line_without_a_level_is_still_part_of_the_log() {
    let routine = lines(50, |n| format!("Sep 21 10:00:{n:02} gw cron[{n}]: session opened"));
    let text = format!("{routine}Sep 21 10:01:00 gw kernel: Out of memory: Killed process 4021");
    assert_eq!(condense(&text), "gw kernel: Out of memory: Killed process *");
}

#[test]
fn prose_timelines_and_short_alerts_are_untouched() {
    let word = |n: usize| char::from(b'a' + n as u8).to_string().repeat(9);
    let timeline = lines(26, |n| format!("10:{n:02}:00 Error rates rose, so we tried {}", word(n)));
    let alert = "2026-09-21 10:00:00 ERROR db-1 timed out\n".repeat(5);
    let report = format!("{timeline}{}", alert.repeat(3));
    for text in [timeline, alert, report, "One long paragraph. ".repeat(500)] {
        assert!(matches!(condense(&text), Cow::Borrowed(_)), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_log_is_bounded(lines in prop::collection::vec("ERROR [a-c0-9é字 :._\\[\\]-]{0,400}", 99)) {
        prop_assert!(condense(&lines.join("\n")).lines().count() <= MOST_TEMPLATES);
    }
}
