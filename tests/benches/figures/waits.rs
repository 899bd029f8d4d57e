//! Where DSH waits for the child in the middle of a turn: before a step, and at the gate.

use std::time::Duration;

use e2e::{Dsh, Gate, Reply, Session, Signal, process};
use serde_json::json;

use crate::figure::{Figure, median, percentile};
use crate::jobs::trouble::bash;
use crate::scaled;
use crate::stopwatch::{self, Lap, WARM_UP, compared};

/// Few enough to be over before the shim replaces a child that does not answer.
const WHILE_STOPPED: usize = 5;
/// Less than a gated call waits before it is denied, which the stopwatch would not see.
const STOPPED_FOR: Duration = Duration::from_secs(2);
const STEPS_PER_JOB: usize = 10;

pub async fn step() -> Vec<Figure> {
    let (guarded, bare) = stopwatch::boot_pair(json!({ "mode": "overnight" })).await;
    for round in 0..scaled(20) {
        for dsh in [&guarded, &bare] {
            dsh.play((1..STEPS_PER_JOB).map(Reply::step)).await;
            Lap::TurnEnd.nth(dsh, round).await;
        }
    }
    let figures = |what, lap: Lap| compared(what, "without it", &lap.all(&guarded), &lap.all(&bare));
    figures("before a step", Lap::BeforeStep).into_iter().chain(figures("the rest of it", Lap::Step)).collect()
}

/// A session whose turn is about to make harmless calls that all differ, once `start` opens.
async fn about_to_call(dsh: &Dsh, is_gated: bool, count: usize, start: &Gate) -> Session {
    let call = |number| bash(&format!("ls -a | head -n {number} && echo listed"), json!({})).held_by(start);
    let resumed = is_gated.then(Reply::stall);
    let session = dsh.play(resumed.into_iter().chain((1..=count).map(call))).await;
    session.script.worker_asked(1 + usize::from(is_gated)).await;
    session
}

/// Lets those calls run, and gives the time that each spent before its tool began.
async fn waits(dsh: &Dsh, count: usize, start: &Gate) -> Vec<f64> {
    let before = Lap::BeforeCall.all(dsh).len();
    start.open();
    Lap::BeforeCall.nth(dsh, before + count - 1).await;
    Lap::BeforeCall.all(dsh).split_off(before)
}

pub async fn gate() -> Vec<Figure> {
    let dsh = stopwatch::boot_guarded(json!({})).await;
    let (count, mut times) = (WARM_UP + scaled(100), Vec::new());
    for is_gated in [true, false] {
        let start = Gate::default();
        let session = about_to_call(&dsh, is_gated, count, &start).await;
        times.push(waits(&dsh, count, &start).await);
        dsh.guard().settled(&session, 1 + u32::from(is_gated)).await;
    }
    let [gated, ungated, added] = compared("before a gated call", "before one that is not gated", &times[0], &times[1]);

    let starts = [Gate::default(), Gate::default()];
    about_to_call(&dsh, false, WHILE_STOPPED, &starts[0]).await;
    about_to_call(&dsh, true, 1, &starts[1]).await;
    let child = dsh.child_pid().expect("the child is running");
    process::signal(child, Signal::SIGSTOP);
    let free = waits(&dsh, WHILE_STOPPED, &starts[0]).await;
    let wake = async {
        tokio::time::sleep(STOPPED_FOR).await;
        process::signal(child, Signal::SIGCONT);
    };
    let (control, ()) = tokio::join!(waits(&dsh, 1, &starts[1]), wake);
    vec![
        gated,
        ungated,
        added.at_most(2.0),
        Figure::new("with the child stopped, the slowest call that is not gated", percentile(&free, 100), "ms")
            .at_most(50.0),
        Figure::new("and a gated call, which shows that a wait would be seen", median(&control), "ms").at_least(1000.0),
    ]
}
