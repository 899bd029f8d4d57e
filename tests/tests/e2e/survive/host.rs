//! DSH dies, reloads the guard, or is not alone.

use e2e::guard::Notice;
use e2e::{Gate, row, until};
use futures::future::join_all;
use reqwest::Method;

use super::*;
use crate::common::{not_resumed, stall_being_judged};

#[tokio::test]
async fn killing_dsh_leaves_no_orphan_and_loses_nothing() {
    let mut dsh = Dsh::start(one_round()).await;
    let witness = Witness::play(&dsh).await;
    let (session, _gate) = stall_being_judged(&dsh).await;
    let _open_feed = dsh.api().request(Method::GET, "/stall-guard/events").send().await.unwrap();
    let child = dsh.child_pid().unwrap();

    dsh.kill().await;
    until("the child to exit", async || (!process::is_alive(child)).then_some(())).await;
    dsh.restart().await;
    not_resumed(&dsh, &session, State::Held(Hold::Restarted)).await;
    witness.assert_unharmed(&dsh).await;
}

#[tokio::test]
async fn a_row_that_is_edited_broken_and_mended_during_a_turn_resumes_it_once() {
    let dsh = Dsh::start(one_round()).await;
    let witness = Witness::play(&dsh).await;
    let gate = Gate::default();
    let session = dsh.play([Reply::step(1), Reply::stall().held_by(&gate)]).await;
    session.script.worker_asked(2).await;

    dsh.reconfigure(json!({ "autoRounds": 1, "resumeStyle": "plain" })).await;
    dsh.reconfigure(json!({ "autoRounds": "many" })).await;
    dsh.guard().notice(|notice| matches!(notice, Notice::BadConfig(_))).await;
    dsh.home.write_patch("- id: stall-guard\n  config: {autoRounds: [");
    assert_eq!(dsh.play([Reply::done()]).await.turns_ended(1).await.endings(), ["completed"]);
    dsh.replace_row(&row(json!({ "autoRounds": 1, "resumeText": "Mended." }))).await;

    gate.open();
    let (_, resume) = resumed_once(&dsh, &session).await;
    assert!(resume.ends_with("Mended."), "{resume}");
    assert!(session.script.judge_requests()[0].text().contains("Fix the parser"));
    witness.assert_unharmed(&dsh).await;
}

#[tokio::test]
async fn two_dsh_processes_share_a_store_and_each_resumes_only_its_own_sessions() {
    let first = Dsh::start(one_round()).await;
    let witness = Witness::play(&first).await;
    let (being_judged, gate) = stall_being_judged(&first).await;
    let second = Dsh::boot(first.home.clone()).await;
    second.guard().ready().await;

    let stall = async |dsh: &Dsh| {
        let session = dsh.play([Reply::stall()]).await;
        resumed_once(dsh, &session).await;
        session
    };
    for session in join_all([&first, &second].repeat(3).into_iter().map(stall)).await {
        assert_eq!(first.guard().rows(&session).await, second.guard().rows(&session).await);
    }

    // A child that starts must not take another process's pending row for an abandoned one.
    kill_child(&second).await;
    assert!(matches!(second.guard().rows(&being_judged).await[0].record.state, State::Judging(_)));
    gate.open();
    resumed_once(&first, &being_judged).await;

    first.guard().save(json!({ "mode": "suggest" })).await.unwrap();
    let waiting = first.play([Reply::stall()]).await;
    let row = not_resumed(&first, &waiting, State::Held(Hold::SuggestMode)).await;
    let (one, other) = (first.guard(), second.guard());
    let clicks = tokio::join!(one.resume(row.id), other.resume(row.id));
    assert!(clicks.0.is_ok() != clicks.1.is_ok(), "{clicks:?}");
    assert_eq!(waiting.turns_ended(2).await.resumes().len(), 1);
    first.guard().save(json!({ "mode": "auto-continue" })).await.unwrap();

    first.kill().await;
    witness.assert_unharmed(&second).await;
}

#[tokio::test]
async fn a_feed_client_that_stops_reading_holds_up_neither_the_guard_nor_other_clients() {
    let dsh = Dsh::start(one_round()).await;
    let witness = Witness::play(&dsh).await;
    let feed = async || dsh.api().request(Method::GET, "/stall-guard/events").send().await.unwrap();
    let stopped = join_all([(); 8].map(|()| feed())).await;
    assert!(stopped.iter().all(|response| response.status() == 200));
    for change in 1..=200 {
        dsh.guard().pause(None, change % 2 == 1).await;
    }

    let mut reading = feed().await;
    reading.chunk().await.unwrap().expect("the feed's greeting");
    witness.assert_unharmed(&dsh).await;
    let mut heard = String::new();
    while !heard.contains("data:") {
        heard += &String::from_utf8_lossy(&reading.chunk().await.unwrap().expect("the feed stays open"));
    }
}
