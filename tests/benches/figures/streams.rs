//! What it costs to watch a stream. One DSH takes turns between a watched route and one that passes through untouched.

use std::time::Duration;

use e2e::{Dsh, Gate, Reply};
use serde_json::json;

use crate::figure::{Figure, median};
use crate::stopwatch::{Lap, boot_guarded};
use crate::{scaled, usage};

const CHUNKS: usize = 10_000;
const SUBAGENTS: usize = 8;
const WARM_UP: usize = 3;
/// For DSH to finish with one round before the next is timed.
const REST: Duration = Duration::from_millis(300);

/// Rows that all differ.
fn rows(chunks: usize, chunk_bytes: usize) -> Reply {
    let rows = (0..).flat_map(|row: u64| format!("| {row} | rule_{} | passed |\n", row * 7919 % 10_007).into_bytes());
    let text = String::from_utf8(rows.take(chunks * chunk_bytes).collect()).expect("ASCII");
    Reply::text(text).in_pieces(chunk_bytes, Duration::ZERO)
}

/// The first call of a turn is watched until the guard has said that its route is not.
fn first_call() -> Reply {
    Reply::step(1).after(Duration::from_millis(100))
}

/// The time that DSH takes over one stream.
async fn stream(dsh: &Dsh, model: &str, chunk_bytes: usize) -> f64 {
    let (session, before) = (dsh.session().await, Lap::Step.all(dsh).len());
    session.select_model(model).await;
    session.play([first_call(), rows(CHUNKS, chunk_bytes)]).await;
    let lap = Lap::Step.nth(dsh, before + 1).await;
    tokio::time::sleep(REST).await;
    lap
}

/// The processor time of DSH's thread while all of a job's subagents stream at once.
async fn stream_in_subagents(dsh: &Dsh, model: &str) -> f64 {
    let (session, start, end) = (dsh.session().await, Gate::default(), Gate::default());
    let scripts = [(); SUBAGENTS].map(|()| dsh.home.model.script());
    let delegations = scripts.each_ref().map(|script| {
        // The call after the rows keeps the subagent's ending out of the time.
        let streamed = rows(CHUNKS / 4, 12).then_call("note", json!({ "text": "rows" }));
        script.worker([first_call(), streamed.held_by(&start), Reply::done().held_by(&end)]);
        Reply::call("subagent", json!({ "description": "List the rules", "prompt": script.tagged("List the rules.") }))
    });
    session.select_model(model).await;
    session.play(delegations.into_iter().chain([Reply::done().held_by(&end)])).await;
    session.script.worker_asked(SUBAGENTS + 1).await;
    for script in &scripts {
        script.worker_asked(2).await;
    }
    let before = usage::main_thread_millis(dsh.pid());
    start.open();
    for script in &scripts {
        script.worker_asked(3).await;
    }
    let took = usage::main_thread_millis(dsh.pid()) - before;
    end.open();
    session.turns_ended(1).await;
    tokio::time::sleep(REST).await;
    took
}

/// The median time on the route that is not watched, and the median share that watching adds to it, in percent.
async fn in_pairs(pairs: usize, time: impl AsyncFn(&str) -> f64) -> (f64, f64) {
    let (mut unwatched, mut ratios) = (Vec::new(), Vec::new());
    for round in 0..WARM_UP + pairs {
        let mut laps = [0.0; 2];
        for turn in [round % 2, 1 - round % 2] {
            laps[turn] = time(["worker", "other"][turn]).await;
        }
        ratios.push(laps[0] / laps[1]);
        unwatched.push(laps[1]);
    }
    (median(&unwatched[WARM_UP..]), 100.0 * (median(&ratios[WARM_UP..]) - 1.0))
}

pub async fn subagents() -> Vec<Figure> {
    let dsh = boot_guarded(json!({ "mode": "overnight" })).await;
    let (own, added) = in_pairs(scaled(12), async |model| stream_in_subagents(&dsh, model).await).await;
    vec![
        Figure::new(format!("DSH's own time for {SUBAGENTS} streams of {} chunks", CHUNKS / 4), own, "ms"),
        Figure::new("added by watching them, median of the pairs", added, "%").at_most(2.0),
    ]
}

pub async fn overhead() -> Vec<Figure> {
    let dsh = boot_guarded(json!({ "mode": "overnight" })).await;
    let (own, added) = in_pairs(scaled(40), async |model| stream(&dsh, model, 12).await).await;
    let child = dsh.child_pid().expect("the child is running");
    stream(&dsh, "worker", 50).await;
    let before = usage::peak_resident_mib(child);
    stream(&dsh, "worker", 1000).await;
    vec![
        Figure::new(format!("DSH's own time for {CHUNKS} chunks"), own, "ms"),
        Figure::new("added by watching them, median of the pairs", added, "%").at_most(2.0),
        Figure::new(
            "the child's memory, from a 0.5 MB stream to a 10 MB one",
            usage::peak_resident_mib(child) - before,
            "MiB",
        )
        .at_most(1.0),
    ]
}
