//! How the judge is called, and what its answers and failures lead to.

use std::time::Duration;

use e2e::guard::{Notice, Row};
use e2e::{Dsh, Gate, Reply, Session, until};
use engine::record::{Hold, State, Verdict};
use serde_json::{Value, json};

use crate::common::{not_resumed, resumed_once, source};

fn judged_by(model: &str, effort: Option<&str>) -> Value {
    json!({ "judge": { "provider": "mock", "model": model, "reasoningEffort": effort } })
}

/// Asserts that the judge failed on a plain stall, which the built-in judge then only suggests.
async fn failed(dsh: &Dsh, session: &Session, calls: usize) -> Row {
    let row = not_resumed(dsh, session, State::Held(Hold::JudgeFailed)).await;
    assert_eq!(row.record.verdict(), Some(Verdict::Failed));
    assert_eq!(session.script.judge_requests().len(), calls, "calls for {:?}", row.record.reason);
    row
}

#[tokio::test]
async fn the_reasoning_effort_is_sent_only_when_the_judge_offers_it() {
    for (model, effort, sent) in [
        ("judge", None, Some("low")),
        ("judge", Some("high"), Some("high")),
        ("judge", Some("max"), None),
        ("plain-judge", None, None),
    ] {
        let dsh = Dsh::borrow(judged_by(model, effort)).await;
        let session = dsh.play([Reply::stall()]).await;
        resumed_once(&dsh, &session).await;
        let request = session.script.judge_asked(1).await;
        assert_eq!((&*request.model, request.reasoning_effort.as_deref()), (model, sent));
    }
}

#[tokio::test]
async fn a_verdict_is_read_in_a_fence_in_upper_case_or_after_thinking() {
    let dsh = Dsh::borrow(json!({})).await;
    for answer in [
        Reply::text("```json\n{\"verdict\": \"continue\", \"reason\": \"A lead-in.\"}\n```"),
        Reply::text(r#"{"VERDICT": "CONTINUE", "REASON": "A lead-in."}"#),
        Reply::text(r#"<think>Not {"verdict": "finished"}.</think>{"verdict": "continue", "reason": "A lead-in."}"#),
        Reply::verdict("continue").reasoning(r#"Perhaps {"verdict": "finished"}? No."#),
    ] {
        resumed_once(&dsh, &dsh.play_judged([Reply::stall()], [answer]).await).await;
    }
}

#[tokio::test]
async fn a_transport_error_a_429_a_5xx_or_an_empty_reply_is_retried_once() {
    let dsh = Dsh::borrow(json!({})).await;
    for failure in [Reply::text("{\"verd").then_cut(), Reply::http_error(429), Reply::http_error(503), Reply::text("")]
    {
        let recovering = dsh.play_judged([Reply::stall()], [failure.clone()]).await;
        let failing = dsh.play_judged([Reply::stall()], [failure.times(3)]).await;
        resumed_once(&dsh, &recovering).await;
        failed(&dsh, &failing, 2).await;
    }
}

#[tokio::test]
async fn nonsense_a_cut_short_reply_or_a_refused_call_fails_without_a_retry() {
    let dsh = Dsh::borrow(json!({})).await;
    for answer in [
        Reply::text("No need to continue."),
        Reply::text("continue"),
        Reply::text(r#"{"verdict": "do not continue", "reason": ""}"#),
        Reply::text(r#"{"verdict": "continue", "reason": "It"#).finish("length"),
        Reply::text("").reasoning(r#"{"verdict": "continue", "reason": "only a thought"}"#),
        Reply::http_error(400),
        Reply::http_error(401),
    ] {
        let row = failed(&dsh, &dsh.play_judged([Reply::stall()], [answer]).await, 1).await;
        assert_ne!(row.record.reason, "", "the row says why");
    }
}

#[tokio::test]
async fn a_judge_that_hangs_is_aborted_at_judge_timeout_ms() {
    let dsh = Dsh::borrow(json!({ "judgeTimeoutMs": 3000 })).await;
    let session = dsh.play_judged([Reply::stall()], [Reply::text("{").then_hang()]).await;
    let row = failed(&dsh, &session, 1).await;
    assert!(row.record.cost().is_some_and(|cost| (3000..60_000).contains(&cost.millis)), "{row:#?}");
    let request = session.script.judge_asked(1).await;
    until("the judge's connection to close", async || request.closed_at()).await;
}

#[tokio::test]
async fn a_failing_judge_is_announced_once_and_a_finished_ending_does_not_wait() {
    let dsh = Dsh::borrow(json!({ "judge": { "provider": "mock", "model": "absent" } })).await;
    for _ in 0..2 {
        let row = not_resumed(&dsh, &dsh.play([Reply::done()]).await, State::Closed).await;
        assert_eq!(row.record.verdict(), Some(Verdict::Failed));
        assert!(row.record.reason.contains("absent"), "{row:#?}");
    }
    dsh.guard().notice(|notice| *notice == Notice::JudgeMissing { route: "mock/absent".into() }).await;
    dsh.said("judge failed").await;
    assert_eq!(dsh.stderr().matches("judge failed").count(), 1);
}

#[tokio::test]
async fn at_most_16_calls_are_in_flight_and_the_rest_take_their_turn() {
    let dsh = Dsh::borrow(json!({ "judgeTimeoutMs": 600_000 })).await;
    let gate = Gate::default();
    let mut sessions = Vec::new();
    for _ in 0..20 {
        sessions.push(dsh.play_judged([Reply::done()], [Reply::verdict("finished").held_by(&gate)]).await);
    }
    for session in &sessions {
        dsh.guard().row_when(session, 1, |record| matches!(record.state, State::Judging(_))).await;
    }
    let calls = || sessions.iter().map(|session| session.script.judge_requests().len()).sum::<usize>();
    until("16 calls", async || (calls() >= 16).then_some(())).await;
    // This ending needs no judge. By the time that it is resumed, a 17th call would have arrived.
    let cut_short = dsh.play([Reply::text("The parser").finish("length")]).await;
    cut_short.turns_ended(2).await;
    assert_eq!(calls(), 16);

    gate.open();
    for session in sessions.iter().chain([&cut_short]) {
        dsh.guard().row_when(session, 1, |record| record.verdict().is_some()).await;
    }
    assert_eq!(calls(), 20);
}

#[tokio::test]
async fn the_deadline_of_a_call_that_waited_starts_when_it_is_sent() {
    let timeout = Duration::from_secs(8);
    let dsh = Dsh::borrow(json!({ "judgeTimeoutMs": timeout.as_millis() as u64 })).await;
    let (gate, mut sessions) = (Gate::default(), Vec::new());
    for _ in 0..17 {
        sessions.push(dsh.play_judged([Reply::done().held_by(&gate)], [Reply::text("{").then_hang()]).await);
    }
    gate.open();
    for session in &sessions {
        let request = session.script.judge_asked(1).await;
        let closed_at = until("the call to be aborted", async || request.closed_at()).await;
        assert!(closed_at - request.received_at > timeout / 4, "a call was given almost no time");
    }
}

#[tokio::test]
async fn the_built_in_judge_calls_no_model() {
    let dsh = Dsh::borrow(json!({ "judge": { "provider": "builtin" } })).await;
    let session = dsh.play([Reply::step(1), Reply::stall()]).await;
    assert_eq!(source(&resumed_once(&dsh, &session).await.0.record), "builtin".to_owned());
    assert_eq!(session.script.judge_requests().len(), 0);
}

#[tokio::test]
async fn judge_scope_suspicious_asks_about_the_stall_and_not_about_the_plain_finish() {
    let dsh = Dsh::borrow(json!({ "judgeScope": "suspicious" })).await;
    let session = dsh.play([Reply::stall(), Reply::step(1), Reply::done()]).await;
    assert_eq!(source(&resumed_once(&dsh, &session).await.0.record), "model".to_owned());
    assert_eq!(source(&dsh.guard().settled(&session, 2).await.record), "screened".to_owned());
    assert_eq!(session.script.judge_requests().len(), 1);
}
