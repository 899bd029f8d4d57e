//! The guard in real DSH. A comparison alternates between two DSH processes, so that both meet the same load.

use std::time::Duration;

use e2e::{Dsh, Reply, Session};
use reqwest::Method;
use serde_json::json;
use tokio::time::sleep;

use crate::endings::{REPORT_EN, REPORT_ZH};
use crate::figure::{Figure, millis};
use crate::stopwatch::{Lap, WARM_UP, boot_pair, compared};
use crate::{scaled, usage};

pub async fn finished_turn() -> Vec<Figure> {
    let (guarded, bare) = boot_pair(json!({})).await;
    let (mut with, mut without) = (Vec::new(), Vec::new());
    for round in 0..WARM_UP + scaled(100) {
        let slow_judge = [Reply::verdict("finished").after(Duration::from_secs(2))];
        let session = guarded.play_judged([Reply::step(1), Reply::done()], slow_judge).await;
        with.push(Lap::TurnEnd.nth(&guarded, round).await);
        session.script.judge_asked(1).await;
        bare.play([Reply::step(1), Reply::done()]).await;
        without.push(Lap::TurnEnd.nth(&bare, round).await);
    }
    let [with, without, added] = compared("the end of a turn", "without it", &with, &without);
    vec![with, without, added.at_most(2.0)]
}

pub async fn stalled_turn() -> Vec<Figure> {
    let (guarded, bare) = boot_pair(json!({})).await;
    let gap = async |dsh: &Dsh, session: Session| {
        session.play([Reply::stall()]).await;
        let next = session.script.worker_asked(2).await;
        let stalled_at = session.script.worker_requests()[0].closed_at().expect("the first reply has ended");
        session.turns_ended(2).await;
        if dsh.child_pid().is_some() {
            dsh.guard().settled(&session, 2).await;
        }
        millis(next.received_at - stalled_at)
    };
    let (mut with, mut without) = (Vec::new(), Vec::new());
    for _ in 0..WARM_UP + scaled(100) {
        with.push(gap(&guarded, guarded.session().await).await);
        let session = bare.session().await;
        session.command("/follow-up").await;
        without.push(gap(&bare, session).await);
    }
    let [with, without, added] =
        compared("stall to next request", "with a plugin that follows up at idle", &with, &without);
    vec![with, without, added.at_most(25.0)]
}

pub async fn prompt() -> Vec<Figure> {
    let dsh = Dsh::start(json!({})).await;
    let long = |bytes: usize| format!("{REPORT_ZH}{REPORT_EN}").repeat(bytes / 800);
    let prompt_kib = async |steps: usize, closing_bytes: usize| {
        let session = dsh.session().await;
        let step = |number| Reply::step(format!("{number} {}", long(4000))).saying(long(4000));
        session.script.worker((1..steps).map(step).chain([Reply::text(long(closing_bytes) + Reply::DONE)]));
        session.prompt(&long(20_000)).await;
        session.script.judge_asked(1).await.text().len() as f64 / 1024.0
    };
    let usual = prompt_kib(12, 20_000).await;
    dsh.reconfigure(json!({ "maxHistoryMessages": 100 })).await;
    let steps = scaled(120);
    let largest = prompt_kib(steps, 5_000_000).await;
    vec![
        Figure::new("12 long steps", usual, "KiB").at_most(6.0),
        Figure::new(format!("{steps} steps, a 5 MB closing, maxHistoryMessages: 100"), largest, "KiB").at_most(13.0),
    ]
}

pub async fn footprint() -> Vec<Figure> {
    let dsh = Dsh::start(json!({})).await;
    for _ in 0..scaled(30) {
        dsh.guard().settled(&dsh.play([Reply::step(1), Reply::stall()]).await, 2).await;
    }
    let served_kib = async |path: &str, encodings: &str| {
        let request = dsh.api().request(Method::GET, &format!("/stall-guard/{path}"));
        let response = request.header("accept-encoding", encodings).send().await.expect("DSH answers");
        response.error_for_status().expect("it is served").bytes().await.expect("its body").len() as f64 / 1024.0
    };
    served_kib("", "").await;
    served_kib("settings", "").await;
    let (brotli, gzip) = (served_kib("pkg/app_bg.wasm", "gzip, br").await, served_kib("pkg/app_bg.wasm", "gzip").await);

    // Long enough for idle connections and spare threads to have timed out.
    sleep(Duration::from_secs(20)).await;
    let (child, seconds) = (dsh.child_pid().expect("the child is running"), scaled(60));
    let (ticks, wake_ups) = (usage::cpu_ticks(child), usage::wake_ups(child));
    sleep(Duration::from_secs(seconds as u64)).await;
    vec![
        Figure::new("the wasm as served, with gzip", gzip, "KiB").at_most(700.0),
        Figure::new("for a browser that offers Brotli", brotli, "KiB"),
        Figure::new("the child's peak memory", usage::peak_resident_mib(child), "MiB").at_most(30.0),
        Figure::new(format!("its CPU time in {seconds} idle seconds"), usage::cpu_ticks(child) - ticks, "ticks")
            .at_most(0.0),
        Figure::new("its wake-ups in that time", (usage::wake_ups(child) - wake_ups).abs(), "").at_most(0.0),
    ]
}
