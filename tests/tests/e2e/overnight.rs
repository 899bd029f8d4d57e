//! Overnight mode, and what the other modes do about a turn that is stuck.

use e2e::model::Request;
use e2e::{Dsh, Gate, Home, Host, Reply, Session};
use engine::incident::{Effect, Remedy};
use engine::record::{Hold, Record, State, Veto};
use serde_json::{Value, json};

use crate::common::{AUTO_RESUMED, down, long_step, models};

const JUNK: &str = "Let me look at that token once more. ";

fn night() -> Value {
    json!({ "mode": "overnight", "hangSeconds": 2, "fallbackRoutes": ["mock/missing", "Mock/Other"] })
}

fn remedies(record: &Record) -> Vec<&Remedy> {
    record.incidents.iter().flat_map(|incident| &incident.attempts).map(|attempt| &attempt.remedy).collect()
}

fn is_told(request: &Request) -> bool {
    request.user_texts().any(|text| text.starts_with("[Stall Guard]"))
}

async fn next_prompt_goes_to(session: &Session, model: &str) {
    let asked = session.script.worker_requests().len();
    session.prompt("And the changelog?").await;
    assert_eq!(session.script.worker_asked(asked + 1).await.model, model);
}

#[tokio::test]
async fn a_job_with_one_trouble_after_another_finishes_in_its_turn_and_the_next_is_back_on_the_users_route() {
    for host in [Host::V0_2_1, Host::V0_1_0] {
        let mut dsh = Dsh::start_on(host, night()).await;
        let hangs = [Reply::text("The bug is in").then_hang(), Reply::text(JUNK.repeat(200)).then_hang()];
        let rest = [Reply::step(1), down(), Reply::step(2), Reply::done()];
        let session = dsh.play(hangs.iter().chain(&rest).cloned()).await;
        let record = dsh.guard().expect(&session, 1, State::Closed).await.record;

        let to = |route: &str| Remedy::Reroute { to: route.into() };
        assert_eq!(remedies(&record), [&Remedy::Cut, &Remedy::Cut, &to("mock/missing"), &to("Mock/Other")]);
        assert_eq!(record.incidents.last().unwrap().attempts[0].effect, Effect::Recovered);
        assert_eq!(
            (models(&session), session.log().await.endings()),
            (vec!["worker".into(), "other".into()], vec!["completed"])
        );
        for request in session.script.worker_requests() {
            assert!(request.closed_at().is_some(), "a socket was left open");
            assert!(!["The bug is in", JUNK, "[model changed"].iter().any(|cut| request.text().contains(cut)));
        }
        next_prompt_goes_to(&session, "worker").await;

        let session = dsh.play([down(), Reply::done()]).await;
        dsh.guard().expect(&session, 1, State::Closed).await;
        dsh.restart().await;
        next_prompt_goes_to(&session, "worker").await;
    }
}

#[tokio::test]
async fn calls_in_circles_get_a_note_and_then_the_turn_is_ended_and_resumed_on_the_fallback() {
    let home =
        Home::guarded(Host::default(), "web", json!({ "mode": "overnight", "fallbackRoutes": ["mock/other"] })).await;
    home.model.improvise(|request| match request.model.as_str() {
        "judge" => Reply::verdict("finished"),
        "other" => Reply::done(),
        _ if is_told(request) && request.text().contains("Listen") => Reply::done(),
        _ => Reply::step("the same"),
    });
    let dsh = Dsh::boot(home).await;
    let (heeding, deaf) = (dsh.session().await, dsh.session().await);
    heeding.prompt_untagged("Listen, and fix the parser.").await;
    deaf.prompt_untagged("Fix the parser, please.").await;

    assert_eq!(remedies(&dsh.guard().settled(&heeding, 1).await.record), [&Remedy::Note]);
    dsh.guard().expect(&deaf, 1, AUTO_RESUMED).await;
    assert_eq!(dsh.guard().expect(&deaf, 2, State::Closed).await.record.route, "mock/other");
    assert_eq!(deaf.log().await.endings(), ["blocked", "completed"]);
}

async fn waiting_for_the_relay(dsh: &Dsh) -> Session {
    let later = Reply::http_error(429).saying("Usage limit reached. Try again in 30 minutes.");
    let session = dsh.play([later]).await;
    dsh.guard().row_when(&session, 1, |record| matches!(record.state, State::Retrying { .. })).await;
    session
}

#[tokio::test]
async fn a_wait_for_the_relay_keeps_the_turn_and_yields_to_stop_and_to_the_users_pick() {
    let dsh = Dsh::start(json!({ "mode": "overnight" })).await;
    let stopped = waiting_for_the_relay(&dsh).await;
    assert_eq!(stopped.log().await.endings(), [""; 0]);
    stopped.cancel().await;
    dsh.guard().row_when(&stopped, 1, |record| record.state == State::LeftAlone(Veto::Stopped)).await;

    let picking = waiting_for_the_relay(&dsh).await;
    picking.select_model("other").await;
    dsh.guard().resume(dsh.guard().rows(&picking).await[0].id).await.unwrap();
    assert_eq!(
        (picking.turns_ended(1).await.endings(), models(&picking)),
        (vec!["completed"], vec!["worker".into(), "other".into()])
    );
    assert_eq!(stopped.script.worker_requests().len(), 1);
}

#[tokio::test]
async fn an_outage_is_waited_out_across_a_restart() {
    let mut dsh = Dsh::start(json!({ "mode": "overnight" })).await;
    let session = waiting_for_the_relay(&dsh).await;
    dsh.restart().await;
    dsh.guard().row_when(&session, 2, |record| record.state == State::Closed).await;
    assert_eq!(session.resumes().await.len(), 1);
}

#[tokio::test]
async fn a_full_context_is_compacted_however_the_relay_words_it() {
    let dsh = Dsh::borrow(night()).await;
    let session = dsh.session().await;
    let reading = (1..=4).map(long_step);
    let rest = [
        Reply::http_error(400).saying("输入过长，请缩短对话"),
        Reply::text(session.script.tagged("The lexer has been read.")),
        Reply::done(),
    ];
    session.play(reading.chain(rest)).await;
    assert_eq!(remedies(&dsh.guard().expect(&session, 1, State::Closed).await.record), [&Remedy::Compact]);
    assert_eq!(
        (session.log().await.events("compaction/summary").count(), models(&session)),
        (1, vec!["worker".into()])
    );
}

#[tokio::test]
async fn prompts_that_an_error_strands_wait_and_continue_goes_ahead_of_them() {
    let (dsh, gate) = (Dsh::borrow(json!({})).await, Gate::default());
    let session = dsh.play([down().held_by(&gate)]).await;
    session.script.worker_asked(1).await;
    for prompt in ["First the changelog.", "Then the manual."] {
        session.prompt(prompt).await;
    }
    gate.open();
    let row = dsh.guard().expect(&session, 1, State::Held(Hold::PromptsStranded)).await;
    dsh.guard().resume(row.id).await.expect("Continue works");
    session.turns_ended(4).await;
    let last = session.script.worker_requests().pop().unwrap().text();
    let places = ["[Stall Guard]", "First the changelog.", "Then the manual."].map(|words| last.find(words).unwrap());
    assert!(places.is_sorted(), "{last}");
}

#[tokio::test]
async fn another_mode_reports_a_hang_and_its_button_cuts_it() {
    let dsh = Dsh::borrow(json!({ "hangSeconds": 1 })).await;
    let session = dsh.play([Reply::text("The bug is in").then_hang()]).await;
    let row = dsh.guard().row_when(&session, 1, |record| record.state.hold() == Some(Hold::Stuck)).await;
    assert_eq!(session.script.worker_requests()[0].closed_at(), None);
    dsh.guard().resume(row.id).await.expect("the button works");
    assert_eq!(session.turns_ended(1).await.endings(), ["completed"]);
}

#[tokio::test]
async fn the_guard_command_sets_one_session_across_a_restart() {
    let mut dsh = Dsh::start(json!({ "mode": "suggest" })).await;
    let session = dsh.session().await;
    session.prompt("把解析器修好，再跑一遍测试。").await;
    dsh.guard().settled(&session, 1).await;
    assert!(session.command("/guard overnight").await.starts_with("模式：通宵"));
    dsh.restart().await;

    session.play([Reply::stall()]).await;
    dsh.guard().expect(&session, 2, AUTO_RESUMED).await;
    dsh.guard().settled(&session, 3).await;
    assert!(session.command("/guard").await.contains("This job: Finished"));
    dsh.guard().expect(&dsh.play([Reply::stall()]).await, 1, State::Held(Hold::SuggestMode)).await;
    assert!(session.command("/guard reset").await.starts_with("Mode: suggest"));
}

#[tokio::test]
async fn doctor_names_a_hook_that_the_host_lacks_and_the_rest_works() {
    let home = Home::guarded(Host::default(), "headless", night()).await;
    home.write_host_rows(["compaction-basic", "command-compact"].map(|id| json!({ "id": id, "disabled": true })));
    let script = home.model.script();
    script.worker([Reply::step(1), Reply::http_error(400).saying("输入过长"), Reply::done()]);
    assert!(home.run_task(&script.tagged("Fix the parser.")).finished().await.status.success());
    assert_eq!(script.worker_requests()[2].model, "other");
    let doctor = home.spawn(home.installed_binary(), &["doctor", "--profile", "headless"]).finished().await;
    assert!(doctor.stdout.contains("it had no `compaction`, so a full context is not compacted"));
}
