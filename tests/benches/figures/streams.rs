//! What it costs to watch a stream. One DSH takes turns between a watched route and one that passes through untouched.

use std::time::Duration;

use e2e::model::Script;
use e2e::{Dsh, Gate, Reply, Session};
use serde_json::json;

use crate::figure::Figure;
use crate::{scaled, usage};

const CHUNKS: usize = 10_000;
const SUBAGENTS: usize = 8;
const WARM_UP: usize = 2;
const SLICES: usize = 40;
/// A thread that has slept this long has read all that was sent.
const REST: Duration = Duration::from_millis(3);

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

/// A job whose agents are each about to stream rows, a slice at a time.
struct Streams {
    session: Session,
    scripts: Vec<Script>,
    slices: Vec<Gate>,
    end: Gate,
}

impl Streams {
    /// With no subagents, the job's own agent streams.
    async fn open(dsh: &Dsh, model: &str, subagents: usize, rows: Reply) -> Self {
        let (session, end) = (dsh.session().await, Gate::default());
        let slices: Vec<_> = (0..SLICES).map(|_| Gate::default()).collect();
        let mut scripts: Vec<_> = (0..subagents).map(|_| dsh.home.model.script()).collect();
        let delegate = |script: &Script| {
            Reply::call(
                "subagent",
                json!({ "description": "List the rules", "prompt": script.tagged("List the rules.") }),
            )
        };
        let delegations: Vec<_> = scripts.iter().map(delegate).collect();
        scripts.extend((subagents == 0).then(|| session.script.clone()));
        // The call after the rows keeps the turn's ending out of the time.
        let streamed = rows.then_call("note", json!({ "text": "rows" })).in_slices(&slices);
        for script in &scripts {
            script.worker([first_call(), streamed.clone(), Reply::done().held_by(&end)]);
        }
        session.select_model(model).await;
        session.play(delegations.into_iter().chain([Reply::done().held_by(&end)])).await;
        session.script.worker_asked(subagents + 1).await;
        for script in &scripts {
            script.worker_asked(2).await;
        }
        let streams = Self { session, scripts, slices, end };
        streams.sent_up_to(0).await;
        streams
    }

    /// After the last slice, that is once every agent has taken its next step.
    async fn sent_up_to(&self, slice: usize) {
        let Some(gate) = self.slices.get(slice) else {
            for script in &self.scripts {
                script.worker_asked(3).await;
            }
            return;
        };
        while gate.held() < self.scripts.len() {
            tokio::time::sleep(REST).await;
        }
    }

    async fn send(&self, slice: usize) {
        self.slices[slice].open();
        self.sent_up_to(slice + 1).await;
    }

    async fn close(self) {
        self.end.open();
        self.session.turns_ended(1).await;
    }
}

/// Waits until DSH's thread has nothing to do, and gives its processor time so far.
async fn at_rest(dsh: &Dsh) -> f64 {
    loop {
        let before = usage::main_thread_millis(dsh.pid());
        tokio::time::sleep(REST).await;
        if usage::is_asleep(dsh.pid()) && usage::main_thread_millis(dsh.pid()) == before {
            return before;
        }
    }
}

/// One slice of one round, in milliseconds.
#[derive(Clone, Copy)]
struct Sample {
    own: f64,
    added: f64,
}

/// Now and then a shared machine takes twice as long over a slice, on either side. So a tenth of the rounds is left out at
/// each end. That is done for each slice, so that a cost which only the first or the last one has is counted in full.
fn undisturbed(mut rounds: Vec<Sample>) -> Vec<Sample> {
    rounds.sort_by(|a, b| a.added.total_cmp(&b.added));
    let tenth = rounds.len() / 10;
    rounds[tenth..rounds.len() - tenth].to_vec()
}

fn percent_added(samples: &[Sample]) -> f64 {
    100.0 * samples.iter().map(|sample| sample.added).sum::<f64>()
        / samples.iter().map(|sample| sample.own).sum::<f64>()
}

/// DSH's own time for the streams, and the share that watching adds to it. A shared machine's speed changes from one second
/// to the next by far more than that share, so the two routes take turns with each slice.
async fn compare(dsh: &Dsh, rounds: usize, subagents: usize, chunks: usize) -> [Figure; 3] {
    let mut slices = vec![Vec::new(); SLICES];
    for round in 0..WARM_UP + rounds {
        let (watched, mut both) = (round % 2, Vec::new());
        for side in 0..2 {
            let model = if side == watched { "worker" } else { "other" };
            both.push(Streams::open(dsh, model, subagents, rows(chunks, 12)).await);
        }
        let mut clock = at_rest(dsh).await;
        for (slice, samples) in slices.iter_mut().enumerate() {
            let mut times = [0.0; 2];
            for side in [slice % 2, 1 - slice % 2] {
                both[side].send(slice).await;
                let before = std::mem::replace(&mut clock, at_rest(dsh).await);
                times[side] = clock - before;
            }
            if round >= WARM_UP {
                samples.push(Sample { own: times[1 - watched], added: times[watched] - times[1 - watched] });
            }
        }
        for streams in both {
            streams.close().await;
        }
    }
    let all = slices.concat();
    let kept: Vec<_> = slices.into_iter().flat_map(undisturbed).collect();
    let own = all.iter().map(|sample| sample.own).sum::<f64>() / rounds as f64;
    [
        Figure::new(format!("DSH's own time for {} × {chunks} chunks", subagents.max(1)), own, "ms"),
        Figure::new("added by watching them", percent_added(&kept), "%").at_most(2.0),
        Figure::new("the same, with the disturbed rounds", percent_added(&all), "%"),
    ]
}

pub async fn subagents() -> Vec<Figure> {
    let dsh = Dsh::start(json!({ "mode": "overnight" })).await;
    compare(&dsh, scaled(72), SUBAGENTS, CHUNKS / 4).await.into()
}

pub async fn overhead() -> Vec<Figure> {
    let dsh = Dsh::start(json!({ "mode": "overnight" })).await;
    let times = compare(&dsh, scaled(100), 0, CHUNKS).await;
    let peak_after = async |chunk_bytes| {
        let session = dsh.session().await;
        session.select_model("worker").await;
        session.play([first_call(), rows(CHUNKS, chunk_bytes)]).await;
        dsh.guard().settled(&session, 1).await;
        usage::peak_resident_mib(dsh.child_pid().expect("the child is running"))
    };
    let (short, long) = (peak_after(50).await, peak_after(1000).await);
    let memory = Figure::new("the child's memory, from a 0.5 MB stream to a 10 MB one", long - short, "MiB");
    times.into_iter().chain([memory.at_most(1.0)]).collect()
}
