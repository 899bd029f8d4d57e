//! The user's hand on automatic resumes: `resumeOn`, `graceMs`, Pause and `outageMinutes`.

use e2e::guard::Row;
use e2e::{Dsh, Reply, Session};
use engine::record::{Click, Hold, Sender, State};
use serde_json::json;

use crate::common::{AUTO_RESUMED, CONTINUED, LEAKED_CALL, not_resumed, resumed_once, stall_being_judged};

/// Longer than any test, so that a countdown ends only by the test's own doing.
const ENDLESS_GRACE: u32 = 600_000;

async fn counting_down(dsh: &Dsh) -> (Session, Row) {
    let session = dsh.play([Reply::stall()]).await;
    let row = dsh.guard().row_when(&session, 1, |record| record.allows(Click::Cancel)).await;
    (session, row)
}

fn outage() -> Reply {
    Reply::http_error(503).on_every_attempt()
}

#[tokio::test]
async fn resume_on_names_the_kinds_that_are_sent_and_the_rest_are_suggested() {
    let dsh = Dsh::borrow(json!({ "resumeOn": ["leaked-call"] })).await;
    resumed_once(&dsh, &dsh.play([Reply::text(LEAKED_CALL)]).await).await;
    for ending in [Reply::stall(), Reply::text(" "), Reply::text("The parser").finish("length"), outage()] {
        not_resumed(&dsh, &dsh.play([ending]).await, State::Held(Hold::KindNotChosen)).await;
    }
}

#[tokio::test]
async fn a_resume_is_sent_when_grace_ms_has_passed() {
    let dsh = Dsh::borrow(json!({ "graceMs": 1500 })).await;
    let session = dsh.play([Reply::stall()]).await;
    resumed_once(&dsh, &session).await;
    let (judged, resumed) = (session.script.judge_asked(1).await, session.script.worker_asked(2).await);
    assert!((resumed.received_at - judged.received_at).as_millis() >= 1500);
}

#[tokio::test]
async fn cancel_stops_a_countdown_and_the_row_then_waits_for_continue() {
    let dsh = Dsh::borrow(json!({ "graceMs": ENDLESS_GRACE })).await;
    let (session, row) = counting_down(&dsh).await;
    dsh.guard().cancel(row.id).await.unwrap();
    assert!(not_resumed(&dsh, &session, State::Held(Hold::Cancelled)).await.record.is_waiting());
    dsh.guard().resume(row.id).await.unwrap();
    dsh.guard().expect(&session, 1, CONTINUED).await;
}

#[tokio::test]
async fn a_prompt_dismiss_or_pause_ends_a_countdown_and_continue_cuts_it_short() {
    let dsh = Dsh::borrow(json!({ "graceMs": ENDLESS_GRACE })).await;
    let guard = dsh.guard();

    let (session, _) = counting_down(&dsh).await;
    session.prompt("I will do it myself.").await;
    not_resumed(&dsh, &session, State::Superseded).await;

    let (session, row) = counting_down(&dsh).await;
    guard.dismiss(row.id).await.unwrap();
    not_resumed(&dsh, &session, State::Dismissed).await;

    let (session, _) = counting_down(&dsh).await;
    guard.pause(Some(&session), true).await;
    not_resumed(&dsh, &session, State::Held(Hold::Paused)).await;

    let (session, row) = counting_down(&dsh).await;
    guard.resume(row.id).await.unwrap();
    guard.expect(&session, 2, State::Closed).await;
    assert_eq!(session.resumes().await.len(), 1);
}

#[tokio::test]
async fn a_pause_for_one_session_or_for_all_holds_resumes_and_outlasts_a_restart() {
    let mut dsh = Dsh::start(json!({})).await;
    let (paused, verdict) = stall_being_judged(&dsh).await;
    dsh.guard().pause(Some(&paused), true).await;
    verdict.open();
    assert!(not_resumed(&dsh, &paused, State::Held(Hold::Paused)).await.session_paused);
    resumed_once(&dsh, &dsh.play([Reply::stall()]).await).await;

    dsh.guard().pause(None, true).await;
    dsh.restart().await;
    let guard = dsh.guard();
    assert!(guard.overview().await.paused);
    not_resumed(&dsh, &dsh.play([Reply::stall()]).await, State::Held(Hold::Paused)).await;

    guard.pause(None, false).await;
    resumed_once(&dsh, &dsh.play([Reply::stall()]).await).await;
    paused.play([Reply::stall()]).await;
    guard.expect(&paused, 2, State::Held(Hold::Paused)).await;

    guard.pause(Some(&paused), false).await;
    paused.play([Reply::stall()]).await;
    guard.expect(&paused, 3, AUTO_RESUMED).await;
    assert_eq!(paused.resumes().await.len(), 1, "lifting a pause sends nothing by itself");

    // A save while the judge thinks counts too: the guard looks at its settings again just before it sends.
    let (session, verdict) = stall_being_judged(&dsh).await;
    guard.save(json!({ "mode": "suggest" })).await.unwrap();
    verdict.open();
    not_resumed(&dsh, &session, State::Held(Hold::SuggestMode)).await;
}

#[tokio::test]
async fn without_outage_minutes_provider_errors_spend_the_rounds() {
    let dsh = Dsh::borrow(json!({})).await;
    let session = dsh.play([outage(), outage(), outage()]).await;
    dsh.guard().expect(&session, 3, State::Held(Hold::BudgetSpent)).await;
    assert_eq!(session.resumes().await.len(), 2);
}

#[tokio::test]
async fn an_outage_is_retried_after_a_growing_wait_and_spends_no_round() {
    let dsh = Dsh::borrow(json!({ "outageMinutes": 10, "autoRounds": 1 })).await;
    let (guard, session) = (dsh.guard(), dsh.play([outage(), outage(), Reply::stall()]).await);
    for (turn, shortest_wait) in [(1, 1000), (2, 2000)] {
        let record = guard.expect(&session, turn, State::Resumed { by: Sender::Outage }).await.record;
        let retried_at = session.log().await.events("turn/start").nth(turn as usize).unwrap().time;
        assert!(retried_at - record.at >= shortest_wait && record.rounds_used == 0, "{retried_at} {record:#?}");
    }
    guard.expect(&session, 3, AUTO_RESUMED).await;
    guard.expect(&session, 4, State::Closed).await;
}

#[tokio::test]
async fn a_retry_shows_when_it_is_due_and_can_be_cancelled() {
    let dsh = Dsh::borrow(json!({ "outageMinutes": 60, "graceMs": ENDLESS_GRACE })).await;
    let session = dsh.play([outage()]).await;
    let row = dsh.guard().row_when(&session, 1, |record| record.allows(Click::Cancel)).await;
    assert!(matches!(&row.record.state, State::Scheduled(plan) if plan.by == Sender::Outage && plan.due > e2e::now()));
    dsh.guard().cancel(row.id).await.unwrap();
    not_resumed(&dsh, &session, State::Held(Hold::Cancelled)).await;
}
