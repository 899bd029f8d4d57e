//! Hosts that differ from the released ones: one that fixes a step's model, and one that lacks hooks.

use e2e::dsh::test_plugin;
use e2e::guard::Notice;
use e2e::{Dsh, Home, Host, Reply, Session};
use engine::hook::Hook;
use engine::record::State;
use serde_json::json;

use crate::common::{down, models};

fn night() -> serde_json::Value {
    json!({ "mode": "overnight", "hangSeconds": 2, "fallbackRoutes": ["mock/other"] })
}

async fn next_host(profile: &'static str) -> Home {
    let home = Home::guarded(Host::default(), profile, night()).await;
    home.write_host_rows([test_plugin("fixed-steps")]);
    home
}

async fn next_prompt_goes_to(session: &Session, model: &str) {
    let asked = session.script.worker_requests().len();
    session.prompt("And the changelog?").await;
    assert_eq!(session.script.worker_asked(asked + 1).await.model, model);
}

#[tokio::test]
async fn where_a_step_keeps_its_model_a_fallback_finishes_the_job_and_is_given_back() {
    let mut dsh = Dsh::boot(next_host("web").await).await;
    dsh.guard().ready().await;
    let hang = || Reply::text("The bug is in").then_hang();
    for trouble in [vec![down()], vec![hang(), hang(), hang()]] {
        let session = dsh.play([vec![Reply::step(1)], trouble, vec![Reply::step(2), Reply::done()]].concat()).await;
        assert_eq!(dsh.guard().expect(&session, 2, State::Closed).await.record.route, "mock/other");
        assert_eq!(models(&session), ["worker", "other"]);
        assert_eq!(session.log().await.endings(), ["error", "completed"]);
        next_prompt_goes_to(&session, "worker").await;
    }

    let picking = dsh.play([down(), Reply::step(1), Reply::done().after(std::time::Duration::from_secs(1))]).await;
    picking.script.worker_asked(4).await;
    picking.select_model("org/Worker-2").await;
    dsh.guard().settled(&picking, 2).await;
    next_prompt_goes_to(&picking, "org/Worker-2").await;
    picking.select_model("worker").await;

    // DSH dies with the fallback chosen, and the job is carried on there.
    let crashing = dsh.play([down(), Reply::step(1), hang(), Reply::done()]).await;
    crashing.script.worker_asked(4).await;
    dsh.guard().settled(&dsh.play([Reply::done()]).await, 1).await;
    dsh.kill().await;
    dsh.restart().await;
    dsh.job_when(&crashing, "finished").await;
    assert_eq!(models(&crashing), ["worker", "other"]);
    dsh.restart().await;
    next_prompt_goes_to(&crashing, "worker").await;
}

#[tokio::test]
async fn where_a_step_keeps_its_model_a_headless_run_finishes_on_the_fallback() {
    let home = next_host("headless").await;
    let script = home.model.script();
    script.worker([down(), Reply::done()]);
    let run = home.run_task(&script.tagged("Fix the parser.")).finished().await;
    assert!(run.status.success(), "{run:#?}");
    assert_eq!(script.worker_requests().pop().unwrap().model, "other");
}

async fn lacking(dsh: &Dsh) -> Vec<Hook> {
    let hook = |notice| if let Notice::HostLacks(hook) = notice { Some(hook) } else { None };
    dsh.guard().overview().await.notices.into_iter().filter_map(hook).collect()
}

#[tokio::test]
async fn a_lost_remedy_is_named_before_any_turn_and_a_whole_host_lacks_nothing() {
    let home = Home::guarded(Host::default(), "web", night()).await;
    home.write_host_rows([json!({ "id": "goal", "disabled": true })]);
    let mut dsh = Dsh::boot(home).await;
    dsh.guard().ready().await;
    dsh.guard().notice(|notice| matches!(notice, Notice::HostLacks(_))).await;
    assert_eq!(lacking(&dsh).await, [Hook::Goals]);
    let doctor = dsh.home.spawn(dsh.home.installed_binary(), &["doctor", "--profile", "web"]).finished().await;
    assert!(doctor.stdout.contains("it had no `goals`, so a goal is neither re-armed nor paused"), "{doctor:#?}");

    dsh.stop().await;
    dsh.home.write_host_rows([]);
    dsh.restart().await;
    dsh.guard().settled(&dsh.play([Reply::step(1), Reply::done()]).await, 1).await;
    assert_eq!(lacking(&dsh).await, []);
}
