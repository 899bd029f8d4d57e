//! The live feed: beside five tabs of DSH, and caught up after restarts.

use e2e::process::{self, Signal};
use fantoccini::key::Key;
use fantoccini::wd::WindowHandle;

use super::*;

/// Each holds one of the six HTTP connections that a browser allows.
const DSH_TABS: usize = 5;
const LOST: &str = "#link [data-tone=bad]";

#[tokio::test]
async fn the_feed_leaves_dsh_its_connections_and_catches_up_after_restarts() {
    let mut dsh = Dsh::start(json!({ "mode": "suggest" })).await;
    let browser = Browser::start().await;
    prompts_and_continue_get_through_with_five_tabs_of_dsh_open(&browser, &dsh).await;
    browser.assert_clean_console(&[]).await;

    let chat = browser.tab().await;
    browser.new_tab().await;
    open(&browser, &dsh, "/").await;
    the_page_catches_up_after_the_child_is_killed(&browser, &dsh).await;
    the_page_says_that_dsh_is_down_and_catches_up_when_it_is_back(&browser, &mut dsh, &chat).await;
    the_events_of_notify_on_raise_notifications_once_they_are_on(&browser, &dsh).await;
    browser.assert_clean_console(&["503", "net::ERR_", "WebSocket connection"]).await;
}

/// Waits until the page lists exactly the rows that the guard has.
async fn lists_every_row_once(browser: &Browser, dsh: &Dsh) {
    browser.point_away().await;
    let rows = dsh.guard().search(Default::default()).await;
    let (waiting, rest): (Vec<_>, Vec<_>) = rows.iter().rev().partition(|row| row.record.is_waiting());
    let ids: Vec<_> = waiting.iter().chain(&rest).copied().map(id).collect();
    browser.has(".row", "id", &ids.iter().map(String::as_str).collect::<Vec<_>>()).await;
}

/// Ends with one tab of DSH left, as the current one.
async fn prompts_and_continue_get_through_with_five_tabs_of_dsh_open(browser: &Browser, dsh: &Dsh) {
    let (session, row) = ended(dsh, Reply::done()).await;
    open_dsh(browser, dsh).await;
    let (chat, mut others) = (browser.tab().await, Vec::new());
    for _ in 1..DSH_TABS {
        others.push(browser.new_tab().await);
        browser.goto(&dsh.api().origin).await;
        browser.find("button[aria-label='Stall Guard']").await;
    }
    let panel = browser.new_tab().await;
    open(browser, dsh, "/").await;
    browser.switch_to(&chat).await;
    enter_panel(browser, NAME).await;
    open_session(browser, &row).await;
    browser.shows("body", Reply::DONE).await;

    session.script.worker([Reply::stall()]);
    browser.type_more(COMPOSER, &format!("And the lexer.{}", Key::Enter)).await;
    let row = dsh.guard().settled(&session, 2).await;
    for tab in &others {
        browser.switch_to(tab).await;
        browser.lists(".stall-guard-count", &["1"]).await;
    }
    browser.switch_to(&panel).await;
    browser.press(&css(&row), "Continue").await;
    browser.shows(&css(&row), "Resumed by you").await;
    for tab in others.iter().chain([&panel]) {
        browser.switch_to(tab).await;
        browser.goto("about:blank").await;
    }
    browser.switch_to(&chat).await;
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

async fn the_page_says_that_dsh_is_down_and_catches_up_when_it_is_back(
    browser: &Browser,
    dsh: &mut Dsh,
    chat: &WindowHandle,
) {
    dsh.stop().await;
    browser.shows(LOST, "Disconnected").await;
    browser.press(".row:first-child", "Continue").await;
    browser.shows(".row:first-child [role=alert]", "The guard cannot be reached.").await;
    let page = browser.tab().await;
    browser.switch_to(chat).await;
    browser.click("button[aria-label^='Stall Guard']").await;
    browser.shows(".stall-guard-down", "The guard cannot be reached.").await;

    dsh.reboot_in_place().await;
    browser.find(&format!("{FRAME}:not([hidden])")).await;
    browser.enter_frame(FRAME).await;
    live(browser).await;
    browser.switch_to(chat).await;
    browser.goto("about:blank").await;
    browser.switch_to(&page).await;
    ended(dsh, Reply::done()).await;
    lists_every_row_once(browser, dsh).await;
    live(browser).await;
    browser.lacks("[role=alert]").await;
}

async fn the_events_of_notify_on_raise_notifications_once_they_are_on(browser: &Browser, dsh: &Dsh) {
    // A headless browser shows none, so each is noted as it is made.
    const NOTE_EACH: &str = r#"
        window.raised = [];
        const construct = (Real, [title, options]) => (raised.push(options.body), new Real(title, options));
        window.Notification = new Proxy(Notification, { construct, get: (Real, name) => Real[name] });"#;
    browser.allow("notifications").await;
    browser.run(NOTE_EACH, []).await;
    browser.find(&css(&ended(dsh, Reply::stall()).await.1)).await;
    browser.press(".tabs", "Settings").await;
    browser.press(".settings", "Notify me in this browser").await;
    browser.holds("localStorage.getItem('stall-guard:notify') === 'on'").await;
    ended(dsh, Reply::done()).await;
    let question = || Reply::text("I cannot go on: DATABASE_URL is not set. Which database should I use?");
    ended(dsh, question()).await;
    ended(dsh, Reply::stall()).await;
    browser.holds("raised.length === 1 && raised[0].startsWith('web · /') && raised[0].includes('suggest')").await;
    dsh.guard().save(json!({ "notifyOn": ["needs-you"] })).await.unwrap();
    ended(dsh, Reply::stall()).await;
    ended(dsh, question()).await;
    browser.holds("raised.length === 2 && raised[1].includes('asks or is blocked · I cannot go on')").await;
}
