//! Turns that DSH itself did not live to finish.

use e2e::{Dsh, Reply, Session, Signal, process, until};
use engine::record::{Hold, State, Symptom};
use serde_json::json;

use crate::common::{CONTINUED, not_resumed, resumed_once};

/// A session in the middle of its first turn, which the guard has had time to record.
async fn running_turn(dsh: &Dsh) -> Session {
    let session = dsh.play([Reply::step(1), Reply::text("Working").then_hang()]).await;
    session.script.worker_asked(2).await;
    dsh.guard().settled(&dsh.play([Reply::done()]).await, 1).await;
    session
}

#[tokio::test]
async fn a_crashed_turn_waits_for_continue_unless_resume_on_has_crash() {
    let mut dsh = Dsh::start(json!({})).await;
    let session = running_turn(&dsh).await;
    dsh.kill().await;
    dsh.restart().await;
    let row = not_resumed(&dsh, &session, State::Held(Hold::KindNotChosen)).await;
    assert_eq!((row.record.symptom, &*row.record.route), (Symptom::Crash, "mock/worker"));

    dsh.guard().resume(row.id).await.expect("Continue wakes the cold session");
    dsh.guard().expect(&session, 1, CONTINUED).await;
    let log = session.turns_ended(2).await;
    assert_eq!(log.endings(), ["interrupted", "completed"]);
    assert!(log.resumes()[0].contains("Check whether your last step took effect"));

    dsh.reconfigure(json!({ "resumeOn": ["crash"] })).await;
    let session = running_turn(&dsh).await;
    dsh.kill().await;
    dsh.restart().await;
    resumed_once(&dsh, &session).await;

    // Ctrl-C reaches the child too. Whoever quits DSH has not had a crash.
    let (session, child) = (running_turn(&dsh).await, dsh.child_pid());
    process::signal(child.unwrap(), Signal::SIGINT);
    dsh.guard().overview().await;
    assert_eq!(dsh.child_pid(), child);
    dsh.restart().await;
    not_resumed(&dsh, &session, State::Held(Hold::Restarted)).await;
}

#[tokio::test]
async fn a_countdown_that_runs_out_while_dsh_is_down_is_resumed_once_it_is_back() {
    let mut dsh = Dsh::start(json!({ "mode": "overnight", "graceMs": 3000 })).await;
    let session = dsh.play([Reply::stall(), Reply::done()]).await;
    let row = dsh.guard().row_when(&session, 1, |record| record.state.countdown().is_some()).await;
    dsh.kill().await;
    let due = row.record.state.countdown().unwrap().due;
    until("the countdown to run out", async || (e2e::now() > due).then_some(())).await;
    dsh.restart().await;
    dsh.job_when(&session, "finished").await;
    assert_eq!(session.resumes().await.len(), 1);
}

#[tokio::test]
async fn a_turn_is_recovered_by_another_dsh_only_once_its_own_is_gone() {
    let owner = Dsh::start(json!({ "resumeOn": ["crash"] })).await;
    let session = running_turn(&owner).await;

    // Neither the owner's own new child nor a second DSH may take the turn for a crashed one.
    owner.reconfigure(json!({ "resumeOn": ["crash", "prose"] })).await;
    let other = Dsh::boot(owner.home.clone()).await;
    resumed_once(&other, &other.play([Reply::stall()]).await).await;
    assert_eq!(other.guard().rows(&session).await, []);
    assert_eq!(session.script.worker_requests().len(), 2);

    // The other DSH looks when its panel is read.
    owner.kill().await;
    let recovered = async || {
        other.guard().overview().await;
        other.guard().rows(&session).await.pop()
    };
    until("the turn to be recovered", recovered).await;
    let session = other.adopt(&session.id);
    assert_eq!(resumed_once(&other, &session).await.0.record.symptom, Symptom::Crash);
}
