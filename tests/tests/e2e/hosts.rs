//! The main path on each DSH version, and sessions that outlive a version or the guard.

use e2e::{Dsh, Host, Reply, Session};
use engine::record::{Hold, State, Symptom, Veto};
use serde_json::json;

use crate::access::assert_foreign_requests_are_refused;
use crate::common::{AUTO_RESUMED, not_resumed, resumed_once, waits_for_work};

/// Plays all that the shim has to read or do differently from host to host. Gives a session that was resumed.
async fn main_path(dsh: &mut Dsh) -> Session {
    let resumed = dsh.play([Reply::step("read"), Reply::stall(), Reply::step("patch"), Reply::done()]).await;
    let (row, _) = resumed_once(dsh, &resumed).await;
    assert_eq!(row.record.route, "mock/worker");
    assert!(resumed.script.judge_asked(1).await.text().contains("noted read"), "tool results are read");

    let cut = dsh.play([Reply::text("The parser drops").then_cut().on_every_attempt()]).await;
    let record = resumed_once(dsh, &cut).await.0.record;
    assert_eq!((record.symptom, &*record.excerpt), (Symptom::ProviderError, "The parser drops"));

    let busy = dsh.play([Reply::call("start_job", json!({})), waits_for_work()]).await;
    not_resumed(dsh, &busy, State::Deferred).await;
    busy.command("/finish-job-quietly").await;
    dsh.guard().row_when(&busy, 1, |record| record.state == AUTO_RESUMED).await;

    let stopped = dsh.play([Reply::stall().then_hang()]).await;
    stopped.script.worker_asked(1).await;
    stopped.cancel().await;
    not_resumed(dsh, &stopped, State::LeftAlone(Veto::Stopped)).await;

    let planning = dsh.session().await;
    planning.command("/plan").await;
    planning.play([Reply::text("The plan is").finish("length")]).await;
    not_resumed(dsh, &planning, State::Held(Hold::PlanMode)).await;

    let denied = dsh.play([Reply::call("ask_approval", json!({})), Reply::stall()]).await;
    let waiting = not_resumed(dsh, &denied, State::Held(Hold::Denied)).await;
    assert_foreign_requests_are_refused(dsh).await;

    let crashing = dsh.play([Reply::step(1), Reply::text("Working").then_hang()]).await;
    crashing.script.worker_asked(2).await;
    dsh.guard().settled(&dsh.play([Reply::done()]).await, 1).await;
    dsh.kill().await;
    dsh.restart().await;
    assert_eq!(dsh.guard().settled(&crashing, 1).await.record.symptom, Symptom::Crash);
    dsh.guard().resume(waiting.id).await.expect("Continue wakes the cold session");
    dsh.guard().expect(&denied, 2, State::Closed).await;
    resumed
}

/// Asserts that a session opens with its `turns` turns and its resumes, and takes another prompt.
async fn assert_opens(session: &Session, turns: usize, resumes: usize) {
    session.play([Reply::done()]).await;
    let log = session.turns_ended(turns + 1).await;
    assert_eq!(log.endings(), vec!["completed"; turns + 1]);
    assert_eq!(log.resumes().len(), resumes);
}

async fn works_and_its_sessions_move_on(host: Host) {
    let mut dsh = Dsh::start_on(host, json!({})).await;
    let session = main_path(&mut dsh).await;

    dsh.move_to(Host::V0_2_1, None).await;
    assert_eq!(dsh.child_pid(), None);
    assert_opens(&session, 2, 1).await;

    dsh.move_to(Host::V0_2_1, Some(json!({}))).await;
    session.play([Reply::stall()]).await;
    dsh.guard().expect(&session, 4, AUTO_RESUMED).await;
    dsh.guard().expect(&session, 5, State::Closed).await;
    assert_eq!(dsh.guard().rows(&session).await[0].record.state, AUTO_RESUMED, "the old verdicts are kept");
}

#[tokio::test]
async fn invariant_9_the_guard_works_on_0_2_1_and_its_sessions_open_without_it() {
    let mut dsh = Dsh::start_on(Host::V0_2_1, json!({})).await;
    let session = main_path(&mut dsh).await;
    dsh.move_to(Host::V0_2_1, None).await;
    assert_opens(&session, 2, 1).await;
}

#[tokio::test]
async fn invariant_9_the_guard_works_on_0_1_5_and_its_sessions_open_on_0_2_1_with_or_without_it() {
    works_and_its_sessions_move_on(Host::V0_1_5).await;
}

#[tokio::test]
async fn invariant_9_the_guard_works_on_0_1_0_and_its_sessions_open_on_0_2_1_with_or_without_it() {
    works_and_its_sessions_move_on(Host::V0_1_0).await;
}
