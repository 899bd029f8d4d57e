//! What must be right with nothing set: secrets, a judge that is missing or broken, and a child that comes and goes.

use e2e::guard::Notice;
use e2e::process::{Signal, signal};
use e2e::{Dsh, Host, Reply, Webhook};
use engine::incident::Trouble;
use engine::record::{Hold, State};
use serde_json::json;

use crate::common::{not_resumed, resumed_once, source};

#[tokio::test]
async fn a_secret_reaches_neither_the_judge_the_webhook_the_store_nor_the_log() {
    let webhook = Webhook::start().await;
    let dsh = Dsh::start(json!({ "mode": "suggest", "webhookUrl": webhook.url() })).await;
    let secret = "Zq8vLm3Kp9Xw2Rt7Nb4Hd6Fs1Jc5Gy0A";
    let session = dsh.session().await;
    let command = json!({ "command": format!("echo GITHUB_TOKEN=ghp_{secret}1234"), "description": "Show it" });
    let closing = format!("It is postgres://app:{secret}@db.invalid/shop. Now let me patch it:");
    session.script.worker([Reply::call("bash", command), Reply::stall_with(closing)]);
    session.prompt(&format!("Fix the parser. The key is sk-{secret}.")).await;

    let row = not_resumed(&dsh, &session, State::Held(Hold::SuggestMode)).await;
    assert!(row.record.excerpt.contains("db.invalid/shop"));
    let files =
        std::fs::read_dir(dsh.home.data_dir()).unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
    let stored = String::from_utf8_lossy(&files.collect::<Vec<_>>().concat()).into_owned();
    let (judged, posted) = (session.script.judge_asked(1).await.text(), json!(webhook.received(1).await).to_string());
    for (place, text) in [("judge", judged), ("webhook", posted), ("store", stored), ("log", dsh.stderr())] {
        assert!(!text.contains(&secret[8..20]), "the {place} got the secret");
    }
}

#[tokio::test]
async fn the_built_in_judge_stands_in_for_a_default_that_dsh_lacks() {
    let dsh = Dsh::start(json!({})).await;
    dsh.replace_row(&json!({ "watchRoutes": ["mock/worker"], "mode": "auto-continue" })).await;
    let session = dsh.play([Reply::step(1), Reply::stall(), Reply::done()]).await;
    assert_eq!(source(&resumed_once(&dsh, &session).await.0.record), "builtin");
    let notices = dsh.guard().overview().await.notices;
    assert!(matches!(notices[..], [Notice::BuiltinStandsIn { .. }]), "{notices:?}");
}

#[tokio::test]
async fn overnight_a_judge_with_a_bad_key_is_reported_at_once_and_the_built_in_one_stands_in() {
    let webhook = Webhook::start().await;
    let dsh = Dsh::start(json!({ "mode": "overnight", "webhookUrl": webhook.url() })).await;
    let replies = [Reply::step(1), Reply::stall(), Reply::done()];
    let session = dsh.play_judged(replies, [Reply::http_error(401).times(2)]).await;
    assert_eq!(source(&resumed_once(&dsh, &session).await.0.record), "builtin");
    assert_eq!(session.script.judge_requests().len(), 2, "one call for each ending");
    assert!(webhook.received(2).await.iter().any(|post| post["event"] == "judge-failing"));
}

#[tokio::test]
async fn a_bad_key_has_one_outcome_in_the_list_the_jobs_and_the_webhook() {
    let webhook = Webhook::start().await;
    let dsh = Dsh::start(json!({ "webhookUrl": webhook.url() })).await;
    let session = dsh.play([Reply::http_error(401)]).await;
    not_resumed(&dsh, &session, State::Held(Hold::CannotSucceed)).await;
    assert_eq!(webhook.received(1).await[0]["event"], "gave-up");
    assert_eq!(dsh.job(&session).await["outcome"], "gave-up");
    let list = dsh.api().request(reqwest::Method::GET, "/stall-guard/?lang=en").send().await.unwrap();
    assert!(list.text().await.unwrap().contains("Gave up"));
}

#[tokio::test]
async fn a_call_that_begins_while_the_child_is_down_is_watched_once_it_is_back() {
    for host in [Host::V0_2_1, Host::V0_1_0] {
        let dsh = Dsh::start_on(host, json!({ "mode": "overnight", "hangSeconds": 2 })).await;
        let session = dsh.session().await;
        // The pause before a restart doubles, so after four deaths it is long enough for a call to begin.
        for _ in 0..4 {
            let child = dsh.child_replaced(None).await;
            signal(child, Signal::SIGKILL);
            e2e::wait::until("the child's end", async || (dsh.child_pid() != Some(child)).then_some(())).await;
        }
        session.play([Reply::text("The bug is in").then_hang(), Reply::done()]).await;
        let record = dsh.guard().expect(&session, 1, State::Closed).await.record;
        assert!(matches!(record.incidents[0].trouble, Trouble::Silence { .. }));
        assert_eq!(dsh.job(&session).await["outcome"], "finished");

        dsh.stop().await;
        assert!(!dsh.stderr().contains("panicked"), "{}", dsh.stderr());
    }
}
