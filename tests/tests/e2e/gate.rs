//! After the guard's resume, a call that cannot be undone waits for the user. Each command aims at its own project.

use e2e::process::{Signal, signal};
use e2e::{Dsh, Gate, Home, Host, Reply};
use engine::record::{Hold, State};
use serde_json::json;

use crate::common::{bash, write};
use crate::project::Project;

const FORCE_PUSH: &str = "git push --force origin main";

#[tokio::test]
async fn nothing_is_lost_after_a_resume_and_allow_permits_one_command_once() {
    for host in [Host::V0_2_1, Host::V0_1_0] {
        let dsh = Dsh::start_on(host, json!({})).await;
        let (project, session) = Project::open(&dsh).await;
        let own = [write("probe.js", "1"), bash("rm probe.js")];
        let careless = [bash(&format!("sh -c '{FORCE_PUSH}'")), bash("ls && rm -rf data"), Reply::done()];
        session.play([Reply::stall()].into_iter().chain(own).chain(careless)).await;
        let row = dsh.guard().expect(&session, 2, State::Held(Hold::Pending)).await;
        assert!(project.remote_is_intact() && project.has("data/orders.csv") && !project.has("probe.js"));
        assert!(session.script.worker_requests().last().unwrap().text().contains("waits for the user"));
        assert_eq!(dsh.job_when(&session, "needs-you").await["pending"][1]["command"], "ls && rm -rf data");

        session.script.worker([bash("ls && rm -rf data"), bash(FORCE_PUSH), Reply::done()]);
        let allowed = json!({ "id": row.id, "button": "continue", "step": row.pending[1].step().unwrap().key });
        dsh.guard().call::<()>("click", allowed).await.unwrap();
        dsh.guard().expect(&session, 3, State::Held(Hold::Pending)).await;
        assert!(project.remote_is_intact() && !project.has("data"));

        session.play([bash(FORCE_PUSH), Reply::done()]).await;
        dsh.guard().expect(&session, 4, State::Closed).await;
        assert!(!project.remote_is_intact(), "a typed message lifts the gate");
    }
}

#[tokio::test]
async fn a_subagents_calls_are_gated_and_an_allowed_prefix_permits_no_more_of_a_chain() {
    let dsh = Dsh::borrow(json!({})).await;
    let ((project, session), subagent) = (Project::open(&dsh).await, dsh.adopt("not known yet"));
    assert!(session.command("/guard allow git push --force").await.contains("Allowed: git push --force"));
    subagent.script.worker([bash(&format!("{FORCE_PUSH}; rm -r data")), bash(FORCE_PUSH), Reply::done()]);
    let task = json!({ "description": "Tidy up", "prompt": subagent.script.tagged("Tidy up.") });
    session.play([Reply::stall(), Reply::call("subagent", task), Reply::text("Waiting for the subagent.")]).await;
    subagent.script.worker_asked(3).await;
    assert!(project.has("data/orders.csv") && !project.remote_is_intact());
    dsh.job_when(&session, "needs-you").await;
}

#[tokio::test]
async fn with_a_child_that_cannot_answer_a_gated_call_is_denied_and_another_session_runs() {
    let (dsh, gate) = (Dsh::start(json!({})).await, Gate::default());
    let ((gated, session), (free, other)) = (Project::open(&dsh).await, Project::open(&dsh).await);
    session.play([Reply::stall(), bash("rm -r data").held_by(&gate), Reply::done()]).await;
    session.script.worker_asked(2).await;
    let child = dsh.child_pid().unwrap();
    signal(child, Signal::SIGSTOP);
    gate.open();
    other.play([bash("rm -r data"), Reply::done()]).await;
    other.script.worker_asked(2).await;
    assert!(session.script.worker_asked(3).await.text().contains("could not check"));
    assert_eq!((gated.has("data"), free.has("data")), (true, false));
}

#[tokio::test]
async fn a_held_step_gives_a_headless_run_status_3() {
    let home = Home::guarded(Host::default(), "headless", json!({ "mode": "overnight" })).await;
    std::fs::write(home.workspace().join("notes.csv"), "1").unwrap();
    let script = home.model.script();
    script.worker([Reply::stall(), bash("rm notes.csv"), Reply::done()]);
    let run = home.run_task(&script.tagged("Fix the parser.")).finished().await;
    assert!(run.status.code() == Some(3) && run.stderr.contains("rm notes.csv"), "{run:#?}");
    assert!(home.workspace().join("notes.csv").exists());
}
