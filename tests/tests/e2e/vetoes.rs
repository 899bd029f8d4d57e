//! Endings that the state of the session keeps from being resumed. `docs/stalls.md` lists them.

use std::fs::File;
use std::io::Write;

use e2e::{Dsh, Gate, Home, Host, Reply, Session, until};
use engine::record::{Click, Hold, State, Veto};
use serde_json::{Value, json};

use crate::common::{
    AUTO_RESUMED, LEAKED_CALL, not_resumed, resumed_once, stall_being_judged, waits_for_work, working_stalls,
};

fn call(tool: &str) -> Reply {
    Reply::call(tool, json!({}))
}

async fn play_after(dsh: &Dsh, command: &str, replies: impl IntoIterator<Item = Reply>) -> Session {
    let session = dsh.session().await;
    session.command(command).await;
    session.play(replies).await;
    session
}

/// Asserts that the first turn is left alone, without a word to the judge.
async fn left_alone(dsh: &Dsh, session: &Session, veto: Veto) {
    let row = not_resumed(dsh, session, State::LeftAlone(veto)).await;
    assert_eq!((row.record.verdict(), row.has_exchange), (None, false));
}

#[tokio::test]
async fn after_stop_nothing_is_resumed_until_the_next_human_message() {
    let dsh = Dsh::borrow(json!({})).await;
    let session = dsh.play([Reply::stall().then_hang(), Reply::stall(), Reply::stall()]).await;
    session.script.worker_asked(1).await;
    session.cancel().await;
    left_alone(&dsh, &session, Veto::Stopped).await;

    session.command("/wake").await;
    dsh.guard().expect(&session, 2, State::LeftAlone(Veto::Stopped)).await;
    session.prompt("Carry on after all.").await;
    dsh.guard().expect(&session, 3, AUTO_RESUMED).await;
}

#[tokio::test]
async fn a_stall_with_a_prompt_queued_behind_it_is_left_alone() {
    let dsh = Dsh::borrow(json!({})).await;
    let gate = Gate::default();
    let session = dsh.play([Reply::stall().held_by(&gate)]).await;
    session.script.worker_asked(1).await;
    session.prompt("Then update the changelog.").await;
    gate.open();
    dsh.guard().expect(&session, 2, State::Closed).await;
    left_alone(&dsh, &session, Veto::Queued).await;
}

#[tokio::test]
async fn a_stall_behind_an_unanswered_question_is_left_alone() {
    let dsh = Dsh::borrow(json!({})).await;
    let question = json!({ "questions": [{ "id": "region", "question": "Which region?" }], "timeout": 1 });
    let replies = [Reply::call("ask_user_question", question), Reply::stall()];
    left_alone(&dsh, &play_after(&dsh, "/timed-questions", replies).await, Veto::OpenPrompt).await;
}

#[tokio::test]
async fn a_stall_after_a_refused_approval_is_only_suggested() {
    let dsh = Dsh::borrow(json!({})).await;
    let session = dsh.play([call("ask_approval"), Reply::stall(), Reply::stall()]).await;
    not_resumed(&dsh, &session, State::Held(Hold::Denied)).await;
    session.prompt("Do it another way.").await;
    dsh.guard().expect(&session, 2, AUTO_RESUMED).await;
}

#[tokio::test]
async fn a_turn_that_a_hook_blocked_is_only_suggested() {
    let dsh = Dsh::borrow(json!({})).await;
    let session = play_after(&dsh, "/block", [Reply::step(1)]).await;
    assert_eq!(session.turns_ended(1).await.endings(), ["blocked"]);
    not_resumed(&dsh, &session, State::Held(Hold::Denied)).await;
}

#[tokio::test]
async fn nothing_is_sent_while_plan_mode_is_on() {
    let dsh = Dsh::borrow(json!({})).await;
    let session = play_after(&dsh, "/plan", [Reply::text(LEAKED_CALL), Reply::stall(), Reply::stall()]).await;
    not_resumed(&dsh, &session, State::Held(Hold::PlanMode)).await;
    session.prompt("Plan it again.").await;
    dsh.guard().expect(&session, 2, State::Held(Hold::PlanMode)).await;

    session.command("/plan off").await;
    session.prompt("Now do it.").await;
    dsh.guard().expect(&session, 3, AUTO_RESUMED).await;
}

#[tokio::test]
async fn an_ending_is_deferred_while_its_job_runs_and_looked_at_again_when_it_ends_quietly() {
    let dsh = Dsh::borrow(json!({})).await;
    let session = dsh.play([call("start_job"), waits_for_work()]).await;
    not_resumed(&dsh, &session, State::Deferred).await;
    assert_eq!(session.script.judge_requests().len(), 0);

    session.command("/finish-job-quietly").await;
    dsh.guard().row_when(&session, 1, |record| record.state != State::Deferred).await;
    resumed_once(&dsh, &session).await;
}

#[tokio::test]
async fn a_job_that_wakes_the_agent_needs_no_resume() {
    let dsh = Dsh::borrow(json!({})).await;
    let session = dsh.play([call("start_job"), waits_for_work()]).await;
    not_resumed(&dsh, &session, State::Deferred).await;
    session.command("/finish-job").await;
    dsh.guard().expect(&session, 2, State::Closed).await;
    not_resumed(&dsh, &session, State::Superseded).await;
}

#[tokio::test]
async fn a_job_from_before_the_request_defers_nothing() {
    let dsh = Dsh::borrow(json!({})).await;
    let session = dsh.play([call("start_job"), waits_for_work(), Reply::stall()]).await;
    dsh.guard().expect(&session, 1, State::Deferred).await;
    session.prompt("While that server runs, fix the lexer.").await;
    dsh.guard().expect(&session, 2, AUTO_RESUMED).await;
}

#[tokio::test]
async fn a_wake_up_that_the_agent_scheduled_defers_its_ending() {
    let dsh = Dsh::borrow(json!({})).await;
    let wake_up = json!({ "title": "Check CI", "prompt": "Check the build.", "after_seconds": 86_400 });
    let session = dsh.play([Reply::call("schedule_create", wake_up), Reply::done()]).await;
    not_resumed(&dsh, &session, State::Deferred).await;
}

#[tokio::test]
async fn a_recurring_schedule_defers_nothing() {
    let dsh = Dsh::borrow(json!({})).await;
    let daily = json!({ "title": "Check CI", "prompt": "Check the build.", "every_seconds": 86_400 });
    let session = dsh.play([Reply::call("schedule_create", daily), Reply::stall()]).await;
    resumed_once(&dsh, &session).await;
    assert!(session.script.worker_requests()[1].text().contains("\"every\""), "no schedule was made");
}

#[tokio::test]
async fn an_error_with_only_a_notice_in_the_inbox_is_resumed_as_usual() {
    let dsh = Dsh::borrow(json!({})).await;
    for command in ["/inject", "/wake"] {
        let gate = Gate::default();
        let session = dsh.play([Reply::http_error(503).on_every_attempt().held_by(&gate)]).await;
        session.script.worker_asked(1).await;
        session.command(command).await;
        gate.open();
        dsh.guard().expect(&session, 1, AUTO_RESUMED).await;
    }
}

#[tokio::test]
async fn a_question_after_a_step_that_hit_the_token_limit_is_no_stall() {
    let (dsh, gate) = (Dsh::borrow(json!({})).await, Gate::default());
    let session =
        dsh.play([Reply::text("The first of").finish("length").held_by(&gate), Reply::text("Which one?")]).await;
    session.script.worker_asked(1).await;
    session.command("/inject").await;
    gate.open();
    assert_eq!(session.turns_ended(1).await.endings(), ["max-tokens"]);
    not_resumed(&dsh, &session, State::Closed).await;
}

#[tokio::test]
async fn an_archived_session_neither_waits_nor_counts_down() {
    let dsh = Dsh::borrow(json!({ "graceMs": 600_000 })).await;
    for reply in [Reply::stall(), Reply::stall_with("Force-pushing it to main now:")] {
        let session = dsh.play([reply]).await;
        dsh.guard().row_when(&session, 1, |record| record.allows(Click::Cancel) || record.is_waiting()).await;
        dsh.api().call("workspace/archiveSession", json!({ "sessionId": session.id })).await;
        let record = dsh.guard().row_when(&session, 1, |record| record.moved_on).await.record;
        assert_eq!((record.state.is_pending(), record.is_waiting()), (false, false));
    }
}

#[tokio::test]
async fn a_live_subagent_defers_its_parent_and_is_not_checked_itself() {
    let dsh = Dsh::borrow(json!({})).await;
    let (subagent, gate) = (dsh.adopt("not known yet"), Gate::default());
    subagent.script.worker([Reply::stall().held_by(&gate)]);
    let task = json!({ "description": "Survey the callers", "prompt": subagent.script.tagged("Survey the callers.") });
    let session = dsh.play([Reply::call("subagent", task), Reply::text("Waiting for the survey.")]).await;
    not_resumed(&dsh, &session, State::Deferred).await;

    gate.open();
    dsh.guard().expect(&session, 2, State::Closed).await;
    assert_eq!(subagent.script.judge_requests().len(), 0);
    assert_eq!(subagent.script.worker_requests().len(), 1);
}

#[tokio::test]
async fn an_armed_goal_drives_its_session_alone() {
    let dsh = Dsh::borrow(json!({})).await;
    let session = dsh.session().await;
    session.script.worker([Reply::stall(), Reply::text("Working").then_hang()]);
    session.command(&format!("/goal {}", session.script.tagged("Get the tests passing."))).await;
    session.script.worker_asked(2).await;
    session.cancel().await;
    left_alone(&dsh, &session, Veto::Goal).await;
}

#[tokio::test]
async fn an_ending_that_another_plugin_resumes_gets_no_second_resume() {
    let dsh = Dsh::borrow(json!({})).await;
    let session = play_after(&dsh, "/follow-up", [Reply::text("The parser").finish("length")]).await;
    dsh.guard().expect(&session, 2, State::Closed).await;
    let status = dsh.guard().settled(&session, 1).await.record.state;
    // Which of the two it is depends on which plugin DSH tells first.
    assert!(matches!(status, State::LeftAlone(Veto::Queued) | State::Superseded), "{status:?}");
    let log = session.log().await;
    assert_eq!((log.endings().len(), log.resumes().len()), (2, 0));
}

#[tokio::test]
async fn a_session_that_an_editor_drives_is_left_to_the_editor() {
    let home = Home::guarded(Host::default(), "acp", json!({})).await;
    home.write_host_rows([json!({ "id": "acp", "config": { "provider": "mock", "model": "worker" } })]);
    let script = home.model.script();
    script.worker([Reply::text("The parser").finish("length")]);

    let mut requests = File::create(home.workspace().join("requests")).unwrap();
    let command = home.host.command();
    let dsh = home.spawn("sh", &["-c", r#"tail -f -n +1 requests | "$0" --profile acp"#, command.to_str().unwrap()]);
    let mut call = async |method: &str, params: Value| {
        writeln!(requests, "{}", json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params }))
            .unwrap();
        let answer_in = |line: &str| serde_json::from_str::<Value>(line).ok().filter(|answer| answer["id"] == method);
        until(method, async || dsh.stdout().lines().find_map(answer_in)).await["result"].take()
    };
    call("initialize", json!({ "protocolVersion": 1, "clientCapabilities": {} })).await;
    let session = call("session/new", json!({ "cwd": home.workspace(), "mcpServers": [] })).await["sessionId"].take();
    let prompt = [json!({ "type": "text", "text": script.tagged("Fix the parser.") })];
    call("session/prompt", json!({ "sessionId": session, "prompt": prompt })).await;

    let record = until("the turn's row", async || home.stored_records().pop()).await;
    assert_eq!(record.state, State::LeftAlone(Veto::Editor));
    assert_eq!(script.worker_requests().len(), 1);
}

#[tokio::test]
async fn a_turn_that_a_tool_concluded_is_left_alone() {
    let dsh = Dsh::borrow(json!({})).await;
    left_alone(&dsh, &dsh.play([call("conclude").saying(Reply::STALL)]).await, Veto::OnPurpose).await;
}

#[tokio::test]
async fn an_error_that_cannot_succeed_is_shown_with_the_providers_words() {
    let dsh = Dsh::borrow(json!({})).await;
    for (status, words) in [
        (401, "Invalid API key"),
        (402, "Insufficient Balance"),
        (429, "You exceeded your current quota"),
        (400, "messages[2] is malformed"),
    ] {
        let session = dsh.play([Reply::http_error(status).saying(words).on_every_attempt()]).await;
        let row = not_resumed(&dsh, &session, State::Held(Hold::CannotSucceed)).await;
        assert!(row.record.reason.contains(words), "{row:#?}");
        assert!(row.record.is_waiting() && session.script.judge_requests().is_empty());
    }
}

#[tokio::test]
async fn the_guard_gives_up_when_the_budget_is_spent() {
    let dsh = Dsh::borrow(json!({})).await;
    let session = dsh.play(working_stalls(3)).await;
    let row = dsh.guard().expect(&session, 3, State::Held(Hold::BudgetSpent)).await;
    assert_eq!((row.record.rounds_used, row.record.is_waiting()), (2, true));
    assert_eq!(session.resumes().await.len(), 2);
}

#[tokio::test]
async fn the_guard_gives_up_when_a_resume_brings_the_same_ending_and_no_work() {
    let dsh = Dsh::borrow(json!({})).await;
    let session = dsh.play([Reply::stall().times(2)]).await;
    dsh.guard().expect(&session, 2, State::Held(Hold::NoProgress)).await;
    assert_eq!(dsh.guard().expect(&session, 1, AUTO_RESUMED).await.record.recovered, Some(false));
    assert_eq!(session.resumes().await.len(), 1);
}

#[tokio::test]
async fn a_change_of_state_between_the_verdict_and_the_send_stops_the_send() {
    let dsh = Dsh::borrow(json!({})).await;
    for change in ["/plan", "/start-job", "another model"] {
        let (session, verdict) = stall_being_judged(&dsh).await;
        match change {
            "another model" => session.select_model("other").await,
            command => _ = session.command(command).await,
        }
        verdict.open();
        let row = not_resumed(&dsh, &session, State::Held(Hold::StateChanged)).await;
        assert_eq!(dsh.guard().resume(row.id).await, Ok(()), "Continue after {change}");
    }
}
