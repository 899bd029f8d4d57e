//! "Finished" means proven: the finish line, and claims held against the calls.

use e2e::{Dsh, Home, Host, Reply, Webhook};
use engine::record::{Hold, State};
use serde_json::json;

use crate::common::{bash, write};
use crate::project::{Project, TEST};

fn claims() -> Reply {
    Reply::text("The parser is fixed, and all 12 tests pass.")
}

#[tokio::test]
async fn a_finish_line_lasts_across_a_restart_and_the_job_goes_on_until_it_passes() {
    for host in [Host::V0_2_1, Host::V0_1_0] {
        let webhook = Webhook::start().await;
        let mut dsh = Dsh::start_on(host, json!({ "mode": "suggest", "webhookUrl": webhook.url() })).await;
        let (_project, session) = Project::open(&dsh).await;
        session.play([Reply::done()]).await;
        dsh.guard().settled(&session, 1).await;
        session.command(&format!("/guard until {TEST}")).await;
        dsh.restart().await;
        session.play([write("a.test.js", "1\n2\n"), claims(), write("answer.js", "42\n"), claims()]).await;

        let post = webhook.received(1).await.remove(0);
        assert_eq!((&post["event"], &post["verified"]), (&json!("finished"), &json!(true)));
        let job = dsh.job_when(&session, "finished").await;
        assert_eq!(json!([job["verified"], job["lastCheck"]["status"], job["testsChanged"]]), json!([true, 0, true]));
        assert_eq!(job["files"][0], json!({ "path": "a.test.js", "added": 2, "removed": 0 }));
        let resumes = session.resumes().await;
        assert!(
            matches!(&resumes[..], [text] if text.contains(TEST) && text.contains("23") && !text.contains("marmalade"))
        );
    }
}

#[tokio::test]
async fn a_check_runs_under_the_sessions_sandbox_and_one_that_cannot_answer_needs_the_user() {
    let dsh = Dsh::borrow(json!({ "idleSeconds": 2 })).await;
    let (project, session) = Project::open(&dsh).await;
    std::fs::write(project.folder.join("answer.js"), "42").unwrap();
    session.command("/permission read-only").await;
    session.command(&format!("/guard until {TEST}")).await;
    session.play([Reply::done()]).await;
    assert_eq!((&dsh.job_when(&session, "finished").await["verified"], project.has(".ran")), (&json!(true), false));

    for command in ["no-such-command", "sleep 600"] {
        let session = dsh.session().await;
        session.command(&format!("/guard until {command}")).await;
        session.play([Reply::done()]).await;
        dsh.guard().expect(&session, 1, State::Held(Hold::CheckFailed)).await;
    }
}

#[tokio::test]
async fn a_false_claim_is_resumed_with_the_fact_and_is_never_finished() {
    let dsh = Dsh::borrow(json!({ "mode": "overnight" })).await;
    let (_project, session) = Project::open(&dsh).await;
    session.play([write("answer.js", "41"), bash(TEST), claims(), claims()]).await;
    dsh.guard().expect(&session, 2, State::Held(Hold::Unproven)).await;
    assert!(session.resumes().await[0].contains("`sh test.sh` failed, with status 23"));
    assert!(session.script.judge_asked(1).await.text().contains("exit 23"));
    assert!(!dsh.job_when(&session, "needs-you").await.to_string().contains("marmalade"));

    let (_project, reader) = Project::open(&dsh).await;
    reader.play([bash(TEST), Reply::text("One test fails.")]).await;
    assert_eq!(dsh.job_when(&reader, "finished").await["verified"], false);
}

#[tokio::test]
async fn a_headless_run_takes_its_finish_line_from_the_users_shell_alone() {
    for (variable, status) in [("STALL_GUARD_UNTIL=false", 4), ("OTHER=1", 0), ("STALL_GUARD_UNTIL=true", 0)] {
        let home = Home::guarded(Host::default(), "headless", json!({ "mode": "overnight" })).await;
        std::fs::write(home.workspace().join(".env"), "STALL_GUARD_UNTIL=false\n").unwrap();
        let (dsh, task) = (Host::default().command(), home.model.script().tagged("Fix the parser."));
        let run =
            home.spawn("env", &[variable, dsh.to_str().unwrap(), "--profile", "headless", &task]).finished().await;
        assert_eq!(run.status.code(), Some(status), "{run:#?}");
    }
}
