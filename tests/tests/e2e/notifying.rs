//! When `webhookUrl` is called.

use e2e::guard::{Notice, PanelError};
use e2e::{Dsh, Gate, Reply, Webhook};
use engine::record::{Hold, Status};
use serde_json::json;

use crate::common::{not_resumed, resumed_once, working_stalls};

fn cannot_succeed() -> Reply {
    Reply::http_error(401)
}

#[tokio::test]
async fn the_webhook_hears_once_of_a_session_that_waits_and_of_giving_up_and_of_nothing_else() {
    let webhook = Webhook::start().await;
    let dsh = Dsh::borrow(json!({ "webhookUrl": webhook.url() })).await;
    resumed_once(&dsh, &dsh.play([Reply::stall()]).await).await;
    not_resumed(&dsh, &dsh.play_judged([Reply::stall()], [Reply::verdict("uncertain")]).await, Status::Closed).await;

    let ending = "He wrote \"}, {\"x\": 1}\". Force-pushing it to main:";
    let waiting = dsh.play([Reply::stall_with(ending)]).await;
    webhook.received(1).await;
    let spent = dsh.play(working_stalls(3)).await;
    let posts = webhook.received(2).await;

    let summary: Vec<_> = posts.iter().map(|post| json!([post["event"], post["session"], post["hold"]])).collect();
    assert_eq!(summary, [json!(["waiting", waiting.id, "irreversible"]), json!(["gave-up", spent.id, "budget-spent"])]);
    assert_eq!(posts[0]["excerpt"], ending);
}

#[tokio::test]
async fn a_failing_webhook_delays_nothing_and_is_shown_without_its_url() {
    let gate = Gate::default();
    let webhook = Webhook::answering(500, Some(gate.clone())).await;
    let dsh = Dsh::borrow(json!({ "webhookUrl": webhook.url() })).await;
    let guard = dsh.guard();
    not_resumed(&dsh, &dsh.play([cannot_succeed()]).await, Status::Held(Hold::CannotSucceed)).await;
    webhook.received(1).await;
    resumed_once(&dsh, &dsh.play([Reply::stall()]).await).await;

    gate.open();
    let notice = guard.notice(|notice| matches!(notice, Notice::WebhookFailing { .. })).await;
    assert!((2..=5).contains(&webhook.posts().len()), "retries are bounded");
    let refused = guard.call::<()>("test_webhook", json!({ "url": webhook.url() })).await;
    assert!(matches!(refused, Err(PanelError::Webhook(_))), "{refused:?}");

    let shown = format!("{notice:?} {refused:?} {}", dsh.said("webhook").await);
    assert_eq!(shown.matches("500").count(), 3, "{shown}");
    assert!(!shown.contains(Webhook::SECRET) && !dsh.stderr().contains(Webhook::SECRET), "{shown}");
}
