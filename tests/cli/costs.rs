//! The reported cost is the provider's bill.

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use repobench_common::Dice;
use serde_json::{Value, json};

use crate::mock::{Mock, Reply, chat, event_stream};
use crate::{ONE, scratch};

/// At these prices, each reply of the mock costs a dollar.
const PRICES: &str = "--input-price 300 --output-price 1000";

fn dollars(figure: &Value) -> usize {
    figure.as_f64().unwrap().round() as usize
}

#[test]
fn the_cost_survives_faults_kills_and_a_merge() {
    const CONCURRENCY: usize = 3;
    let dir = scratch();
    // From this request on, the mock bills nothing and hangs: those are in flight at the kill.
    let hangs_from = Arc::new(AtomicUsize::new(0));
    let bill = Arc::new(AtomicUsize::new(0));
    let mock = Mock::start({
        let (hangs_from, bill) = (hangs_from.clone(), bill.clone());
        move |_, number| {
            if number >= hangs_from.load(SeqCst) {
                return Reply::Stall;
            }
            bill.fetch_add(1, SeqCst);
            let is_fault = Dice::keyed(&format!("bill {number}")).below(10) < 3;
            chat("No.", if is_fault { "timeout" } else { "stop" })
        }
    });
    let shard = |index: usize| {
        format!(
            "run edit --seed 1 --difficulty easy {} {PRICES} --repeats 8 \
             --concurrency {CONCURRENCY} --shard {index}/2 --out {index}",
            mock.flags()
        )
    };

    for line in [&shard(0), "resume 0", "resume 0"] {
        let last = mock.count() + 9;
        hangs_from.store(last, SeqCst);
        let mut child = dir.command(line).stderr(Stdio::null()).spawn().unwrap();
        while mock.count() < last + CONCURRENCY {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(5));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    hangs_from.store(usize::MAX, SeqCst);
    dir.ok("resume 0");
    dir.ok(&shard(1));

    let whole = dir.json("merge 0 1 --out whole", 0);
    let bill = bill.load(SeqCst);
    assert_eq!(dollars(&whole["cost"]), bill);
    assert_eq!(dollars(&whole["wasted"]["cost"]), bill - 80);
    assert!(bill > 100);
}

#[test]
fn failed_attempts_count_towards_the_limit() {
    let dir = scratch();
    let mock = Mock::start(|_, _| chat("Half", "timeout"));
    let run = format!(
        "run edit {ONE} {} {PRICES} --max-cost 1.5 --out run",
        mock.flags()
    );
    dir.fails(&run, 1, "reaches --max-cost");
    dir.fails("resume run --max-cost 1.5", 1, "reaches --max-cost");
    assert_eq!(mock.count(), 2);
    assert_eq!(
        dollars(&dir.json("resume run --max-cost 2.5", 1)["cost"]),
        3
    );
}

#[test]
fn a_failed_attempt_with_no_price_stops_a_run_that_has_a_limit() {
    let dir = scratch();
    let mock = Mock::start(|_, _| chat("Half", "timeout"));
    let flags = format!("--model openrouter/v/m --base-url {}", mock.url);
    dir.fails(
        &format!("run edit {ONE} {flags} --max-cost 9"),
        1,
        "no cost",
    );
    assert_eq!(mock.count(), 1);
}

#[test]
fn a_request_that_is_given_up_counts_what_it_has_reported() {
    let dir = scratch();
    let begun = json!({ "choices": [], "usage": { "prompt_tokens": 10_000 } });
    let mock = Mock::start(move |_, number| match number {
        0 => Reply::Pings(event_stream(std::slice::from_ref(&begun))),
        _ => Reply::Json(401, "{}".into()),
    });
    let run = format!("run edit {ONE} {} {PRICES} --repeats 2", mock.flags());
    assert_eq!(dollars(&dir.json(&run, 1)["wasted"]["cost"]), 3);
}

#[test]
fn a_report_shows_the_cost_of_each_pass_and_the_waste() {
    let dir = scratch();
    let solution = dir.one_solution();
    let mock = Mock::start(move |_, number| match number {
        0 => chat("Half", "timeout"),
        1 => chat("No.", "stop"),
        _ => chat(&solution, "stop"),
    });
    let report = dir.ok(&format!(
        "run edit {ONE} {} {PRICES} --repeats 3",
        mock.flags()
    ));
    assert!(
        report.contains("Cost: $4.00. Cost of each pass: $2.00."),
        "{report}"
    );
    assert!(
        report.contains("1 attempt, 3000 tokens in, 100 out, cost $1.00"),
        "{report}"
    );
}
