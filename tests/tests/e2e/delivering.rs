//! A notification reaches the webhook, whatever happens to the receiver or to DSH meanwhile.

use e2e::guard::Notice;
use e2e::{Dsh, Gate, Home, Host, Reply, Session, Webhook, until};
use engine::record::{Hold, State};
use reqwest::Method;
use serde_json::{Value, json};

fn suggesting(webhook: &Webhook) -> Value {
    json!({ "webhookUrl": webhook.url(), "mode": "suggest" })
}

async fn waiting(dsh: &Dsh) -> Session {
    let session = dsh.play([Reply::stall()]).await;
    dsh.guard().expect(&session, 1, State::Held(Hold::SuggestMode)).await;
    session
}

async fn undelivered(dsh: &Dsh, expected: u32) {
    dsh.guard().notice(|notice| matches!(notice, Notice::Undelivered { count, .. } if *count == expected)).await;
}

/// The sessions that the webhook has accepted a post for, once the outbox is empty.
async fn heard(webhook: &Webhook, home: &Home) -> Vec<Value> {
    let store = rusqlite::Connection::open(home.data_dir().join("guard.db")).unwrap();
    let is_empty = || !store.prepare("SELECT 1 FROM outbox").unwrap().exists([]).unwrap();
    until("an empty outbox", async || is_empty().then_some(())).await;
    webhook.accepted().iter().map(|post| post["session"].clone()).collect()
}

#[tokio::test]
async fn what_is_still_true_arrives_once_when_the_receiver_is_back_also_after_a_crash_and_with_two_hosts() {
    let webhook = Webhook::answering(503, None).await;
    let mut dsh = Dsh::start(suggesting(&webhook)).await;
    let guard = dsh.guard();
    let [kept, continued, dismissed, replaced] =
        [waiting(&dsh).await, waiting(&dsh).await, waiting(&dsh).await, waiting(&dsh).await];
    undelivered(&dsh, 4).await;
    guard.resume(guard.rows(&continued).await[0].id).await.unwrap();
    guard.dismiss(guard.rows(&dismissed).await[0].id).await.unwrap();
    replaced.play([Reply::done()]).await;
    undelivered(&dsh, 1).await;
    webhook.answer(200);
    assert_eq!(heard(&webhook, &dsh.home).await, [json!(kept.id)]);

    webhook.answer(403);
    let refused = waiting(&dsh).await;
    undelivered(&dsh, 1).await;
    dsh.kill().await;
    dsh.restart().await;
    let second = Dsh::boot(dsh.home.clone()).await;
    second.guard().ready().await;
    undelivered(&second, 1).await;
    webhook.answer(200);
    assert_eq!(heard(&webhook, &dsh.home).await, [json!(kept.id), json!(refused.id)]);

    let post = webhook.accepted().pop().unwrap();
    let path = format!("/stall-guard/jobs?job=web/{}/{}", refused.id, post["requestSeq"]);
    assert!([&dsh, &second].iter().any(|dsh| post["link"] == format!("{}{path}", dsh.api().origin)), "{post}");
    assert_eq!(dsh.job(&refused).await["requestSeq"], post["requestSeq"]);
    assert_eq!(dsh.api().request(Method::GET, &path).send().await.unwrap().status(), 200);
}

#[tokio::test]
async fn a_receiver_that_hangs_is_tried_again_with_the_same_id() {
    let gate = Gate::default();
    let webhook = Webhook::answering(200, Some(gate.clone())).await;
    let dsh = Dsh::start(suggesting(&webhook)).await;
    waiting(&dsh).await;
    let posts = webhook.received(2).await;
    assert!(posts[0]["id"].is_string() && posts[0] == posts[1], "{posts:#?}");
    undelivered(&dsh, 1).await;
    gate.open();
    heard(&webhook, &dsh.home).await;
}

#[tokio::test]
async fn what_a_headless_run_could_not_deliver_goes_with_the_next() {
    let webhook = Webhook::answering(503, None).await;
    let home = Home::guarded(Host::default(), "headless", suggesting(&webhook)).await;
    for (reply, status) in [(Reply::stall(), 503), (Reply::done(), 200)] {
        webhook.answer(status);
        let script = home.model.script();
        script.worker([reply]);
        home.run_task(&script.tagged("Fix the parser.")).finished().await;
    }
    let [post] = &webhook.accepted()[..] else { panic!("not one post: {:#?}", webhook.posts()) };
    assert_eq!((&post["event"], &post["link"]), (&json!("waiting"), &Value::Null));
}
