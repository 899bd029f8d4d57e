//! What the judge is sent.

use e2e::model::Request;
use e2e::{Dsh, Reply, Session};
use engine::record::State;
use serde_json::json;

use crate::common::resumed_once;

const PROMPT_LIMIT: usize = 13 * 1024;

fn assert_shows(request: &Request, shown: &[&str], left_out: &[&str]) {
    let prompt = request.text();
    for words in shown {
        assert!(prompt.contains(words), "{words:?} is missing from:\n{prompt}");
    }
    for words in left_out {
        assert!(!prompt.contains(words), "{words:?} should not be in:\n{prompt}");
    }
}

/// Types a request, and waits until its turn has been judged finished.
async fn finish_turn(dsh: &Dsh, session: &Session, turn: u32, request: &str) {
    session.prompt(request).await;
    dsh.guard().expect(session, turn, State::Closed).await;
}

#[tokio::test]
async fn the_judge_sees_the_request_the_steps_open_todos_live_work_and_the_ending() {
    let dsh = Dsh::borrow(json!({})).await;
    let session = dsh.session().await;
    session.command("/start-job").await;
    let todos = json!([
        { "content": "port the lexer", "status": "in_progress" },
        { "content": "rename the tokens", "status": "completed" },
    ]);
    // Pushed out of the history by the steps after it, so that only the list of open todos can name one.
    session.script.worker([Reply::call("todo_write", json!({ "todos": todos }))]);
    session.script.worker((1..=11).map(Reply::step));
    let failing = Reply::call("read", json!({ "file_path": "absent.rs" })).saying("Reading the module.");
    session.play([Reply::step("grammar"), failing, Reply::done()]).await;

    let request = session.script.judge_asked(1).await;
    let steps = ["note", "grammar", "noted grammar", "Reading the module.", "read", "absent.rs"];
    assert_shows(&request, &steps, &[]);
    assert_shows(
        &request,
        &["Fix the parser", "port the lexer", "nightly import", Reply::DONE],
        &["rename the tokens"],
    );
    assert!(!request.offers_tools());
    assert!(request.text().len() <= 6 * 1024, "a 12-step prompt has {} bytes", request.text().len());

    let row = dsh.guard().settled(&session, 1).await;
    let exchange = dsh.guard().exchange(row.id).await;
    assert!(exchange.prompt.contains(request.user_texts().next().unwrap()), "the row shows what was sent");
    assert!(exchange.reply.contains("scripted to say finished"));
}

#[tokio::test]
async fn max_history_messages_counts_back_across_turns() {
    let dsh = Dsh::borrow(json!({ "maxHistoryMessages": 5 })).await;
    let session = dsh.session().await;
    session.script.worker(["alder", "birch", "cedar"].map(Reply::step)).worker([Reply::done(), Reply::step("dogwood")]);
    finish_turn(&dsh, &session, 1, "List the trees.").await;
    finish_turn(&dsh, &session, 2, "One more.").await;
    assert_shows(&session.script.judge_asked(2).await, &["birch", "cedar", "dogwood"], &["alder"]);
}

#[tokio::test]
async fn the_two_latest_human_messages_are_shown_however_short_the_history() {
    let dsh = Dsh::borrow(json!({ "maxHistoryMessages": 1 })).await;
    let session = dsh.session().await;
    session.script.worker([Reply::done(), Reply::done(), Reply::step("elm"), Reply::step("fir")]);
    for (turn, request) in (1..).zip(["Tidy the changelog.", "Migrate the billing tables.", "继续"]) {
        finish_turn(&dsh, &session, turn, request).await;
    }
    let shown = ["Migrate the billing tables.", "继续", "noted fir"];
    assert_shows(&session.script.judge_asked(3).await, &shown, &["Tidy the changelog.", "noted elm"]);
}

#[tokio::test]
async fn open_todos_are_still_shown_after_a_resume() {
    let dsh = Dsh::borrow(json!({ "maxHistoryMessages": 1 })).await;
    let todos = json!({ "todos": [{ "content": "port the lexer", "status": "pending" }] });
    let session = dsh.play([Reply::call("todo_write", todos), Reply::step(1), Reply::stall()]).await;
    resumed_once(&dsh, &session).await;
    assert_shows(&session.script.judge_asked(2).await, &["port the lexer"], &[]);
}

#[tokio::test]
async fn a_5_mb_message_is_clipped_to_its_head_and_tail_between_characters() {
    let dsh = Dsh::borrow(json!({})).await;
    // Each shift moves the cuts to another place within the astral characters.
    for shift in ["", "x"] {
        let lines: String = (0..130_000).map(|line| format!("{line}😀𠀀😀𠀀😀𠀀解析😀")).collect();
        assert!(lines.len() > 5_000_000);
        // DSH cuts its own preview of a reply anywhere, and its API then sends half a character.
        let opening = "Opening words. ".repeat(50);
        let ending = format!("{opening}{shift}{lines}{shift}\n{}", Reply::STALL);
        let session = dsh.play([Reply::stall_with(ending)]).await;
        let request = session.script.judge_asked(1).await;
        assert_shows(&request, &["Opening words.", Reply::STALL], &["\u{FFFD}"]);
        assert!(request.text().len() <= PROMPT_LIMIT);
        assert!(resumed_once(&dsh, &session).await.0.record.excerpt.ends_with(Reply::STALL));
    }
}

#[tokio::test]
async fn a_turn_of_300_large_steps_keeps_the_prompt_within_its_limit() {
    let dsh = Dsh::borrow(json!({ "maxHistoryMessages": 100 })).await;
    let filler = "解析😀".repeat(60);
    let steps = (1..=300).map(|step| Reply::step(format!("step-{step}. {filler}")).saying(&filler));
    let session = dsh.play(steps.chain([Reply::stall()])).await;
    for step in (50..=300).step_by(50) {
        session.script.worker_asked(step).await;
    }
    let request = session.script.judge_asked(1).await;
    assert_shows(&request, &["step-300.", Reply::STALL], &["step-200.", "\u{FFFD}"]);
    assert!(request.text().len() <= PROMPT_LIMIT, "{} bytes", request.text().len());
    resumed_once(&dsh, &session).await;
}
