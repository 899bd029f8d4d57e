//! The live feed: shared between tabs, and caught up after restarts.

use e2e::process::{self, Signal};
use fantoccini::key::Key;

use super::*;

const TABS: usize = 8;
const LOST: &str = "#link [data-tone=bad]";

#[tokio::test]
async fn the_feed_is_shared_and_catches_up_after_restarts() {
    let mut dsh = Dsh::start(json!({ "mode": "suggest" })).await;
    let browser = Browser::start().await;
    dsh_still_sends_a_prompt_with_eight_tabs_open(&browser, &dsh).await;
    a_browser_without_shared_workers_is_live_too(&browser, &dsh).await;
    browser.assert_clean_console(&[]).await;

    browser.new_tab().await;
    open(&browser, &dsh, "/").await;
    the_page_catches_up_after_the_child_is_killed(&browser, &dsh).await;
    the_page_says_that_dsh_is_down_and_catches_up_when_it_is_back(&browser, &mut dsh).await;
    a_row_that_starts_to_wait_raises_a_notification_once_they_are_on(&browser, &dsh).await;
    browser.assert_clean_console(&["503", "net::ERR_"]).await;
}

/// Waits until the page lists exactly the rows that the guard has.
async fn lists_every_row_once(browser: &Browser, dsh: &Dsh) {
    let rows = dsh.guard().search(Default::default()).await;
    let (waiting, rest): (Vec<_>, Vec<_>) = rows.iter().rev().partition(|row| row.record.is_waiting());
    let ids: Vec<_> = waiting.iter().chain(&rest).copied().map(id).collect();
    browser.has(".row", "id", &ids.iter().map(String::as_str).collect::<Vec<_>>()).await;
}

async fn dsh_still_sends_a_prompt_with_eight_tabs_open(browser: &Browser, dsh: &Dsh) {
    let (session, row) = ended(dsh, Reply::done()).await;
    open_dsh(browser, dsh).await;
    let chat = browser.tab().await;
    let mut tabs = Vec::new();
    for _ in 0..TABS {
        tabs.push(browser.new_tab().await);
        open(browser, dsh, "/").await;
    }
    browser.switch_to(&chat).await;
    enter_panel(browser, NAME).await;
    browser.click(&format!("{} h3 button", css(&row))).await;
    browser.switch_to(&chat).await;
    browser.shows("body", Reply::DONE).await;

    session.script.worker([Reply::stall()]);
    browser.type_more("[contenteditable=true], textarea", &format!("And the lexer.{}", Key::Enter)).await;
    let row = dsh.guard().settled(&session, 2).await;
    for tab in &tabs {
        browser.switch_to(tab).await;
        browser.shows(&css(&row), "Waiting for you").await;
    }
    for tab in tabs.iter().chain([&chat]) {
        browser.switch_to(tab).await;
        browser.goto("about:blank").await;
    }
}

async fn a_browser_without_shared_workers_is_live_too(browser: &Browser, dsh: &Dsh) {
    browser.before_each_page("delete window.SharedWorker").await;
    open(browser, dsh, "/").await;
    browser.holds("!('SharedWorker' in window)").await;
    browser.find(&css(&ended(dsh, Reply::done()).await.1)).await;
    browser.goto("about:blank").await;
}

async fn the_page_catches_up_after_the_child_is_killed(browser: &Browser, dsh: &Dsh) {
    let child = dsh.child_pid();
    process::signal(child.unwrap(), Signal::SIGKILL);
    let session = dsh.play([Reply::stall()]).await;
    dsh.child_replaced(child).await;
    dsh.guard().settled(&session, 1).await;
    lists_every_row_once(browser, dsh).await;
    live(browser).await;
}

async fn the_page_says_that_dsh_is_down_and_catches_up_when_it_is_back(browser: &Browser, dsh: &mut Dsh) {
    dsh.stop().await;
    browser.shows(LOST, "Disconnected").await;
    browser.press(".row:first-child", "Continue").await;
    browser.shows(".row:first-child [role=alert]", "The guard cannot be reached.").await;
    dsh.reboot_in_place().await;
    ended(dsh, Reply::done()).await;
    lists_every_row_once(browser, dsh).await;
    live(browser).await;
    browser.lacks("#notices [role=alert]").await;
}

async fn a_row_that_starts_to_wait_raises_a_notification_once_they_are_on(browser: &Browser, dsh: &Dsh) {
    // A headless browser shows none, so each is noted as it is made.
    const NOTE_EACH: &str = r#"
        window.raised = [];
        const construct = (Real, [title, options]) => (raised.push(options.tag), new Real(title, options));
        window.Notification = new Proxy(Notification, { construct, get: (Real, name) => Real[name] });"#;
    browser.allow("notifications").await;
    browser.run(NOTE_EACH, []).await;
    browser.find(&css(&ended(dsh, Reply::stall()).await.1)).await;
    browser.press(".tabs", "Settings").await;
    browser.press(".settings", "Notify me in this browser").await;
    browser.holds("localStorage.getItem('stall-guard:notify') === 'on'").await;
    ended(dsh, Reply::done()).await;
    let (_, row) = ended(dsh, Reply::stall()).await;
    browser.holds(&format!("raised.join() === 'stall-guard-{}'", row.id.0)).await;
}
