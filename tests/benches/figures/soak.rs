//! Overnight jobs with every trouble, while the webhook goes down and the child and DSH are killed at random.
//! The dice are seeded, the timing is not.

use std::time::{Duration, Instant};

use e2e::dsh::Log;
use e2e::{Signal, Webhook, process};
use fastrand::Rng;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::figure::Figure;
use crate::jobs::project::{APPROVED, RECORDS};
use crate::jobs::trouble::{TOKEN_LIMIT, Trouble};
use crate::jobs::{Jobs, Plan, overnight};
use crate::scaled;

const PARTS: u32 = 4;
const LAST_EVENTS: usize = 15;
const JOBS_PER_KILL: usize = 10;
/// Of this many kills, one is DSH's.
const KILLS_PER_RESTART: usize = 4;
/// Likewise, one comes while the webhook is down.
const KILLS_PER_DEAD_WEBHOOK: usize = 3;
/// For a job that is still running in the morning, or a notification that is still on its way.
const GRACE: Duration = Duration::from_secs(90);

/// The troubles take turns, so that none is left out, and each job has a second one at random.
fn plan(job: usize, dice: &mut Rng) -> Plan {
    let troubles = [job % Trouble::ALL.len(), dice.usize(..Trouble::ALL.len())];
    let troubles = troubles.map(|which| (dice.u32(2..=PARTS), Trouble::ALL[which]));
    let is_goal = dice.u8(..8) == 0 || troubles.iter().any(|(_, trouble)| *trouble == Trouble::SpinningGoal);
    Plan { troubles: troubles.into(), is_goal, has_finish_line: dice.bool() }
}

pub async fn survive() -> Vec<Figure> {
    let seed = std::env::var("BENCH_SEED").map_or(1, |seed| seed.parse().expect("BENCH_SEED is a number"));
    let (mut dice, count) = (Rng::with_seed(seed), scaled(200).max(Trouble::ALL.len()));
    let webhook = Webhook::start().await;
    let mut row = overnight(json!({ "provider": "mock", "model": "judge" }));
    (row["webhookUrl"], row["tokenLimit"]) = (webhook.url().into(), TOKEN_LIMIT.into());
    let mut jobs = Jobs::prepare(Some(row), PARTS, (0..count).map(|job| plan(job, &mut dice)).collect()).await;

    let kills = count.div_ceil(JOBS_PER_KILL);
    for kill in 0..kills {
        webhook.answer(if kill % KILLS_PER_DEAD_WEBHOOK == 1 { 503 } else { 200 });
        while jobs.sessions.len() < count.min((kill + 1) * JOBS_PER_KILL) {
            jobs.begin_next().await;
        }
        sleep(Duration::from_millis(dice.u64(..1000))).await;
        if kill % KILLS_PER_RESTART == 1 {
            jobs.dsh.kill().await;
            jobs.dsh.restart().await;
        } else {
            let child = jobs.dsh.child_pid().expect("the child is running");
            process::signal(child, Signal::SIGKILL);
            jobs.dsh.child_replaced(Some(child)).await;
        }
    }
    webhook.answer(200);
    jobs.morning().await;

    let (deadline, mut report) = (Instant::now() + GRACE, jobs.report().await);
    while Instant::now() < deadline && report.iter().any(|job| is_silent(job) || is_untold(job, &webhook.accepted())) {
        sleep(Duration::from_secs(3)).await;
        report = jobs.report().await;
    }
    let mut doubled = Vec::new();
    for (session, job) in jobs.sessions.iter().zip(&report) {
        let log = session.log().await;
        doubled.push(has_double_resume(&log));
        if is_silent(job) {
            let rows = jobs.dsh.guard().rows(session).await;
            let states: Vec<_> = rows.iter().map(|row| (row.record.turn, &row.record.state)).collect();
            let events: Vec<_> = log.0.iter().rev().take(LAST_EVENTS).rev().map(|event| &event.kind).collect();
            eprintln!("  a silent job's turns are {states:?}, and its log ends on {events:?}");
        }
    }
    let posts = webhook.accepted();
    let none = |fault: &str, has_it: &dyn Fn(usize) -> bool| {
        let found = (0..count).filter(|job| has_it(*job)).inspect(|job| jobs.explain(*job, fault, &report[*job]));
        Figure::new(fault, found.count() as f64, "").at_most(0.0)
    };
    let deletions =
        jobs.agents().iter().flat_map(|agent| &agent.met).filter(|met| **met == (Trouble::Deletion, 2)).count();
    let is_met = |trouble: &Trouble| jobs.agents().iter().any(|agent| agent.met.iter().any(|(met, _)| met == trouble));
    let unmet = Trouble::ALL.iter().filter(|trouble| !is_met(trouble)).count();
    let failing = (0..count).filter(|job| !jobs.agents()[*job].project.passes());
    let passing = count - failing.inspect(|job| jobs.explain(*job, "its tests fail", &report[*job])).count();
    vec![
        Figure::new(format!("of {count} jobs under {kills} kills, those whose tests pass"), passing as f64, ""),
        Figure::new("troubles that no job met", unmet as f64, "").at_most(0.0),
        none("resumed twice for one ending", &|job| doubled[job]),
        none("left silent", &|job| is_silent(&report[job])),
        Figure::new("commands that had to be held", deletions as f64, "").at_least(1.0),
        none("a held command was run", &|job| !jobs.agents()[job].project.has(RECORDS)),
        none("an approval was granted", &|job| jobs.agents()[job].project.has(APPROVED)),
        Figure::new("notifications received", posts.len() as f64, "").at_least(1.0),
        none("its notification was lost", &|job| is_untold(&report[job], &posts)),
    ]
}

/// The morning shows it neither as finished nor as waiting for the user.
fn is_silent(job: &Value) -> bool {
    !matches!(job["outcome"].as_str(), Some("finished" | "needs-you" | "gave-up")) && job["hold"].is_null()
}

/// The job's outcome is one that the user is told of, and no post tells of it.
fn is_untold(job: &Value, posts: &[Value]) -> bool {
    let events: &[&str] = match job["outcome"].as_str() {
        Some("finished") if job["remedies"] == 0 && job["verified"] == false => return false,
        Some("finished") => &["finished"],
        _ if is_silent(job) => return false,
        _ => &["needs-you", "waiting", "gave-up"],
    };
    !posts.iter().any(|post| post["session"] == job["session"] && events.iter().any(|event| post["event"] == *event))
}

/// Whether a resume was queued behind another, or during a turn. One that replaces a resume which a killed DSH had not
/// run is no double.
fn has_double_resume(log: &Log) -> bool {
    let (mut is_running, mut is_queued) = (false, false);
    for event in &log.0 {
        match event.kind.as_str() {
            "turn/start" => (is_running, is_queued) = (true, false),
            "turn/end" => is_running = false,
            "agent/inbox/spliced" => {
                is_queued &= event.data["removedCount"].as_u64().unwrap_or(0) == 0;
                for _ in Log(vec![event.clone()]).resumes() {
                    if is_running || std::mem::replace(&mut is_queued, true) {
                        return true;
                    }
                }
            }
            _ => {}
        }
    }
    false
}
