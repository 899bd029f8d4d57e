//! Telling the user: a test of the webhook, and browser notifications.

use std::sync::Arc;

use engine::config::Field;
use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Notification, NotificationPermission};

use super::draft::Draft;
use crate::browser;
use crate::handle::PanelError;
use crate::live::Task;
use crate::ui::{self, Button, dynamic};
use crate::words::tr;

/// `attention.js` reads this, and raises the notifications.
const NOTIFY_KEY: &str = "stall-guard:notify";

#[server(endpoint = "test_webhook", input = Json)]
async fn test_webhook(url: String) -> Result<(), PanelError> {
    crate::api::guard()?.test_webhook(url).await
}

pub fn webhook_test(draft: Draft) -> AnyView {
    let (task, url) = (Task::new(), Memo::new(move |_| draft.text(Field::WebhookUrl)));
    let reached = RwSignal::new(None);
    let send = move || {
        let url = url.get_untracked();
        reached.set(None);
        task.run(async move { test_webhook(url.clone()).await.map(|()| drop(reached.try_set(Some(url)))) });
    };
    let cannot =
        Signal::derive(move || task.busy.get() || url.read().is_empty() || draft.cause(Field::WebhookUrl).is_some());
    let outcome = dynamic(move || {
        if reached.get() == Some(url.get()) { ui::status(tr!(notify.sent).into()) } else { ui::failure(task.error) }
    });
    let button = Button::plain(tr!(notify.send_test)).disabled(cannot).on_click(send);
    ui::group("actions webhook-test sequel", vec![button, outcome])
}

/// A choice of this browser, not a field: it takes effect at once.
pub fn browser_notifications() -> AnyView {
    let (is_on, is_refused) = (RwSignal::new(false), RwSignal::new(false));
    Effect::new(move || is_on.set(is_permitted() && browser::recall(NOTIFY_KEY).as_deref() == Some("on")));
    let toggle = move |wanted: bool| {
        is_on.set(wanted);
        spawn_local(async move {
            let on = wanted && ask_permission().await;
            browser::remember(NOTIFY_KEY, if on { "on" } else { "off" });
            is_on.try_set(on);
            is_refused.try_set(wanted && !on);
        });
    };
    let parts = vec![
        ui::tick("checkbox", "notify", ui::span("label", tr!(notify.browser)), is_on.into(), Arc::new(toggle)),
        dynamic(move || if is_refused.get() { ui::alert(tr!(notify.refused).into()) } else { ui::nothing() }),
        ui::text("hint", tr!(notify.browser_hint)),
    ];
    ui::group("field", parts)
}

fn is_supported() -> bool {
    window().get("Notification").is_some()
}

fn is_permitted() -> bool {
    is_supported() && Notification::permission() == NotificationPermission::Granted
}

async fn ask_permission() -> bool {
    if let Some(Ok(answer)) = is_supported().then(Notification::request_permission) {
        let _ = JsFuture::from(answer).await;
    }
    is_permitted()
}
