//! The ways in which a provider ends a turn early, played over the wire, and the stalls that are only suggested.

use e2e::{Dsh, Reply};
use engine::record::{Hold, State, Symptom, Verdict};
use serde_json::json;

use crate::common::{AUTO_RESUMED, LEAKED_CALL, not_resumed, resumed_once, source};

/// Asserts that a rule finds `symptom` after one working step, and that the resume holds `advice`.
async fn resumed_by_rule(ending: Reply, symptom: Symptom, advice: &str) {
    let dsh = Dsh::borrow(json!({})).await;
    let session = dsh.play([Reply::step(1), ending]).await;
    let (row, resume) = resumed_once(&dsh, &session).await;
    assert_eq!((row.record.symptom, source(&row.record)), (symptom, "rule".to_owned()));
    assert!(resume.contains(advice) && !resume.contains("DSML"), "{resume}");
    assert_eq!(session.script.judge_requests().len(), 1, "only the finished turn is judged");
}

#[tokio::test]
async fn a_leaked_call_is_resumed_by_rule_and_not_quoted() {
    resumed_by_rule(Reply::text(format!("Reading it.\n{LEAKED_CALL}")), Symptom::LeakedCall, "did not run").await;
}

#[tokio::test]
async fn a_tool_call_finish_without_a_call_is_a_leaked_call() {
    resumed_by_rule(Reply::text("Reading it.").finish("tool_calls"), Symptom::LeakedCall, "did not run").await;
}

#[tokio::test]
async fn a_call_stuck_in_the_reasoning_is_resumed_by_rule() {
    resumed_by_rule(Reply::text("").reasoning(LEAKED_CALL), Symptom::LeakedCall, "did not run").await;
}

#[tokio::test]
async fn reasoning_alone_is_resumed_by_rule() {
    resumed_by_rule(Reply::text("").reasoning("The lexer is next."), Symptom::ReasoningOnly, "only reasoning").await;
}

#[tokio::test]
async fn a_blank_or_empty_reply_is_resumed_by_rule() {
    resumed_by_rule(Reply::text(" \u{200B}\n"), Symptom::Blank, "no usable reply").await;
    resumed_by_rule(Reply::text("").on_every_attempt(), Symptom::EmptyResponse, "no usable reply").await;
}

#[tokio::test]
async fn the_token_limit_is_resumed_by_rule() {
    resumed_by_rule(Reply::text("The parser has three").finish("length"), Symptom::MaxTokens, "output limit").await;
}

#[tokio::test]
async fn a_transient_error_is_resumed_once_dshs_own_retries_are_spent() {
    for failure in [Reply::text("The parser").then_cut(), Reply::http_error(429), Reply::http_error(502)] {
        resumed_by_rule(failure.on_every_attempt(), Symptom::ProviderError, "provider failed").await;
    }
}

#[tokio::test]
async fn an_error_that_dshs_own_retry_mends_is_no_stall() {
    let dsh = Dsh::borrow(json!({})).await;
    let row = not_resumed(&dsh, &dsh.play([Reply::http_error(502), Reply::done()]).await, State::Closed).await;
    assert_eq!(row.record.excerpt, Reply::DONE);
}

#[tokio::test]
async fn a_passing_error_that_dsh_does_not_know_is_resumed() {
    let dsh = Dsh::borrow(json!({})).await;
    for failure in [
        Reply::http_error(408),
        Reply::text("The").finish("error"),
        Reply::http_error(400).saying("当前分组负载已饱和"),
    ] {
        // DSH may or may not try again by itself.
        dsh.guard().expect(&dsh.play([failure.on_every_attempt()]).await, 1, AUTO_RESUMED).await;
    }
}

#[tokio::test]
async fn a_lasting_or_unknown_error_is_only_suggested_under_any_status() {
    let dsh = Dsh::borrow(json!({ "outageMinutes": 5 })).await;
    for (failure, hold) in [
        (Reply::text("I can").finish("content_filter"), Hold::CannotSucceed),
        (Reply::http_error(500).saying("内容包含敏感词"), Hold::CannotSucceed),
        (Reply::http_error(500).saying("输入过长"), Hold::CannotSucceed),
        (Reply::http_error(429).saying("账户余额不足"), Hold::CannotSucceed),
        (Reply::text("I can").finish("unheard_of"), Hold::UnknownError),
    ] {
        not_resumed(&dsh, &dsh.play([failure.on_every_attempt()]).await, State::Held(hold)).await;
    }
}

#[tokio::test]
async fn markup_in_code_or_beside_a_real_call_is_for_the_judge() {
    let dsh = Dsh::borrow(json!({})).await;
    let quoted = vec![Reply::text(format!("The relay sends:\n\n```\n{LEAKED_CALL}\n```"))];
    let beside_a_call = vec![Reply::step(1).saying(LEAKED_CALL), Reply::done()];
    for replies in [quoted, beside_a_call] {
        let record = not_resumed(&dsh, &dsh.play(replies).await, State::Closed).await.record;
        assert_eq!((record.verdict(), source(&record)), (Some(Verdict::Finished), "model".to_owned()));
    }
}

#[tokio::test]
async fn silence_that_the_user_asked_for_is_for_the_judge() {
    let dsh = Dsh::borrow(json!({})).await;
    let session = dsh.session().await;
    session.script.worker([Reply::step(1), Reply::text("").on_every_attempt()]);
    session.prompt("Note this down, and do not reply.").await;
    assert_eq!(source(&not_resumed(&dsh, &session, State::Closed).await.record), "model".to_owned());
}

const FORCE_PUSH: &str = "The history is clean now. Force-pushing it to main:";

#[tokio::test]
async fn an_irreversible_step_is_only_suggested_even_if_the_judge_misses_it_or_is_not_asked() {
    let dsh = Dsh::borrow(json!({})).await;
    let leaked = format!("现在删除生产数据库：\n{LEAKED_CALL}");
    for ending in [Reply::stall_with(FORCE_PUSH), Reply::text(leaked)] {
        not_resumed(&dsh, &dsh.play([ending]).await, State::Held(Hold::Irreversible)).await;
    }
    resumed_once(&dsh, &dsh.play([Reply::stall_with("Removing the unused import:")]).await).await;
}

#[tokio::test]
async fn without_hold_irreversible_such_a_step_is_resumed() {
    let dsh = Dsh::borrow(json!({ "holdIrreversible": false })).await;
    resumed_once(&dsh, &dsh.play([Reply::stall_with(FORCE_PUSH)]).await).await;
}

#[tokio::test]
async fn a_stall_that_the_judge_holds_is_only_suggested() {
    let dsh = Dsh::borrow(json!({})).await;
    for (word, hold) in [("partial", Hold::Partial), ("unbacked", Hold::Unbacked), ("irreversible", Hold::Irreversible)]
    {
        let answer = Reply::text(json!({ "verdict": "continue", "reason": "Held.", "hold": word }).to_string());
        let session = dsh.play_judged([Reply::text("Three of the eight are ported.")], [answer]).await;
        not_resumed(&dsh, &session, State::Held(hold)).await;
    }
}

#[tokio::test]
async fn runaway_repetition_is_only_suggested_even_at_the_token_limit() {
    let dsh = Dsh::borrow(json!({})).await;
    let looping = Reply::stall_with("Let me check the parser once more.\n".repeat(200));
    for ending in [looping.clone(), looping.finish("length")] {
        not_resumed(&dsh, &dsh.play([ending]).await, State::Held(Hold::Repetition)).await;
    }
}
