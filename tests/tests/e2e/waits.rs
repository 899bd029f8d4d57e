//! No wait is silent: questions, approvals, tools, subagents, goals and summaries.

use e2e::process::{Signal, signal};
use e2e::{Dsh, Host, Reply, Session};
use engine::incident::Trouble;
use engine::record::{Hold, State};
use serde_json::{Value, json};

use crate::common::{bash, long_step, write};

fn night() -> Value {
    json!({ "mode": "overnight", "awaySeconds": 2, "idleSeconds": 3, "hangSeconds": 3 })
}

fn question() -> Reply {
    let options = json!([{ "label": "As ISO strings" }, { "label": "As epoch seconds" }]);
    Reply::call(
        "ask_user_question",
        json!({ "questions": [{ "id": "q", "question": "How to store dates?", "options": options }] }),
    )
}

async fn told(session: &Session, request: usize) -> String {
    session.script.worker_asked(request).await.text()
}

#[tokio::test]
async fn a_question_and_an_approval_are_withdrawn_and_never_answered() {
    for host in [Host::V0_2_1, Host::V0_1_0] {
        let dsh = Dsh::start_on(host, night()).await;
        let command = json!({ "command": "touch built", "description": "Build", "sandbox_permissions": "danger-full-access", "justification": "It is outside." });
        let session = dsh.play([question(), Reply::call("bash", command), Reply::done()]).await;
        dsh.guard().expect(&session, 1, State::Held(Hold::Pending)).await;
        assert_eq!(told(&session, 3).await.matches("Nobody is here").count(), 2);
        let (job, log) = (dsh.job_when(&session, "needs-you").await, session.log().await);
        assert_eq!(
            json!([job["pending"][0]["options"][1], job["pending"][1]["command"]]),
            json!(["As epoch seconds", "touch built"])
        );
        assert!(log.events("approval/decided").all(|event| event.data["outcome"] == "cancelled"));
        assert!(!dsh.home.workspace().join("built").exists());
    }
}

#[tokio::test]
async fn a_question_that_is_open_when_dsh_restarts_stays_on_the_job() {
    let mut dsh = Dsh::start(json!({ "mode": "overnight" })).await;
    let session = dsh.play([question(), Reply::done()]).await;
    dsh.guard().row_when(&session, 1, |record| record.is_waiting()).await;
    dsh.restart().await;
    dsh.guard().expect(&session, 2, State::Held(Hold::Pending)).await;
    assert!(session.resumes().await[0].contains("Nobody is here"));
}

#[tokio::test]
async fn a_silent_command_is_cancelled_and_wedged_background_work_is_named() {
    let dsh = Dsh::borrow(night()).await;
    let wedged = json!({ "command": "sleep 100", "description": "Download", "run_in_background": true });
    let waits = Reply::text("The download runs in the background, and I am waiting for it.");
    let chatty = bash("for i in 1 2 3 4 5 6; do echo part $i; sleep 1; done");
    let session = dsh.play([chatty, bash("sleep 100"), Reply::call("bash", wedged), waits, Reply::done()]).await;
    dsh.guard().expect(&session, 2, State::Closed).await;
    assert!(told(&session, 2).await.contains("part 6") && told(&session, 3).await.contains("no sign of life for 3 s"));
    assert!(session.resumes().await[0].contains("sleep 100"));
    assert_eq!(dsh.job_when(&session, "finished").await["stillRunning"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_subagent_is_cut_rerouted_and_sent_on_within_its_parents_job() {
    let mut config = night();
    config["fallbackRoutes"] = json!(["mock/other"]);
    let dsh = Dsh::borrow(config).await;
    let subagent = dsh.adopt("not known yet");
    let down = Reply::http_error(503).on_every_attempt();
    subagent.script.worker([Reply::text("The").then_hang(), down, Reply::stall(), Reply::text("It has 17 callers.")]);
    let task = json!({ "description": "Count", "prompt": subagent.script.tagged("Count the callers.") });
    let session = dsh.play([Reply::call("subagent", task), Reply::text("Waiting for the count."), Reply::done()]).await;
    let job = dsh.job_when(&session, "finished").await;
    assert_eq!((&job["remedies"], &job["routes"]), (&json!(3), &json!(["mock/worker", "mock/other"])));
    let last = session.script.worker_asked(3).await;
    assert!(last.model == "worker" && last.text().contains("It has 17 callers."));
    assert_eq!(session.resumes().await, [""; 0]);
}

#[tokio::test]
async fn a_goal_is_rearmed_and_then_paused_when_its_rounds_bring_nothing() {
    let dsh = Dsh::borrow(night()).await;
    let session = dsh.session().await;
    let cut = [write("goal.js", "1"), Reply::text("The mapping is").finish("length")];
    session.script.worker(cut.into_iter().chain((0..20).map(|round| Reply::text(format!("Round {round}: waiting.")))));
    let objective = session.script.tagged("Move the tables.");
    session.command(&format!("/goal {objective}")).await;
    assert_eq!(dsh.job_when(&session, "gave-up").await["request"], objective.as_str());
    assert!(session.command("/goal").await.contains("paused"));
    assert_eq!(session.script.worker_requests().len(), 2 + 1 + 2, "a round for progress, and `autoRounds` more");
    assert!(told(&session, 3).await.contains("[Stall Guard]"), "the guard's words go along with the round");
}

#[tokio::test]
async fn a_goal_waits_for_a_child_that_has_not_yet_answered_its_round() {
    let dsh = Dsh::start(night()).await;
    let (session, child) = (dsh.session().await, dsh.child_pid().unwrap());
    session.script.worker((0..20).map(|round| Reply::text(format!("Round {round}: waiting."))));
    signal(child, Signal::SIGSTOP);
    session.command(&format!("/goal {}", session.script.tagged("Move the tables."))).await;
    session.turns_ended(1).await;
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    let rounds = session.script.worker_requests().len();
    signal(child, Signal::SIGCONT);
    assert_eq!(rounds, 1);
    dsh.job_when(&session, "gave-up").await;
}

#[tokio::test]
async fn a_call_whose_arguments_loop_is_never_run_even_if_its_stream_ends_at_once() {
    let dsh = Dsh::borrow(night()).await;
    let junk = "// TODO: handle the remaining cases in the same way\n".repeat(600);
    let session = dsh.play([write("looped.js", &junk), Reply::done()]).await;
    let record = dsh.guard().expect(&session, 1, State::Closed).await.record;
    assert!(matches!(record.incidents[0].trouble, Trouble::Repetition { .. }));
    assert!(!dsh.home.workspace().join("looped.js").exists());
}

#[tokio::test]
async fn a_summary_that_hangs_is_cut_and_asked_for_again() {
    let dsh = Dsh::borrow(night()).await;
    let session = dsh.session().await;
    let reading = (1..=4).map(long_step);
    let full = || Reply::http_error(400).saying("输入过长，请缩短对话");
    let summary = Reply::text(session.script.tagged("The lexer has been read."));
    session.play(reading.chain([full(), Reply::text("The lexer").then_hang(), summary, Reply::done()])).await;
    dsh.job_when(&session, "finished").await;
    assert!(session.script.worker_requests()[5].closed_at().is_some());
    assert_eq!(session.log().await.events("compaction/summary").count(), 1);
}

#[tokio::test]
async fn a_hang_and_then_errors_in_one_turn_each_get_their_remedy() {
    let dsh = Dsh::borrow(night()).await;
    let session = dsh.play([Reply::text("The").then_hang(), Reply::http_error(503).times(3), Reply::done()]).await;
    let incidents = dsh.guard().expect(&session, 1, State::Closed).await.record.incidents;
    let troubles: Vec<_> = incidents.iter().map(|incident| &incident.trouble).collect();
    assert!(matches!(troubles[..], [Trouble::Silence { .. }, Trouble::Error { .. }]), "{troubles:?}");
    assert!(incidents.iter().all(|incident| !incident.attempts.is_empty()), "{incidents:#?}");
    assert_eq!(session.script.worker_requests().len(), 5);
}

#[tokio::test]
async fn a_goal_that_the_user_pauses_during_an_outage_is_not_tried_again_on_an_old_host() {
    let dsh = Dsh::start_on(Host::V0_1_0, night()).await;
    let session = dsh.session().await;
    session.script.worker([Reply::http_error(429).saying("Please try again in 5s.").on_every_attempt(), Reply::done()]);
    session.command(&format!("/goal {}", session.script.tagged("Move the tables."))).await;
    dsh.guard().row_when(&session, 1, |record| record.state.countdown().is_some()).await;
    let asked = session.script.worker_requests().len();
    session.command("/goal pause").await;
    dsh.job_when(&session, "stopped").await;
    assert_eq!(session.script.worker_requests().len(), asked);
}
