//! A click lands on what it was aimed at, and the panel keeps the user's place as DSH takes its frames down.

use engine::record::{Hold, State};
use fantoccini::key::Key;

use super::*;
use crate::common::CONTINUED;

const DIALOG: &str = "[role=dialog]";

#[tokio::test]
async fn the_panel_keeps_its_order_under_the_pointer_and_the_users_place() {
    let dsh = Dsh::start(json!({})).await;
    let browser = Browser::start().await;
    open_dsh(&browser, &dsh).await;
    enter_panel(&browser, NAME).await;

    let waiting = a_double_click_resumes_one_session_and_a_new_stall_takes_no_click(&browser, &dsh).await;
    the_keyboards_focus_stays_with_a_row_that_leaves_the_filter(&browser, &dsh).await;
    the_search_and_a_draft_outlast_opening_a_session(&browser, &waiting).await;
    an_archived_sessions_title_opens_nothing(&browser, &dsh).await;
    dshs_settings_keep_a_draft_fit_a_phone_and_close_on_escape(&browser).await;
    browser.assert_clean_console(&[]).await;
}

async fn held(dsh: &Dsh) -> (Session, Row) {
    ended(dsh, Reply::stall_with("The history is tidy now. Force-pushing it to main:")).await
}

async fn is_listed(browser: &Browser, rows: &[&Row]) {
    let ids: Vec<_> = rows.iter().copied().map(id).collect();
    browser.has(".row:has([data-tone=warn])", "id", &ids.iter().map(String::as_str).collect::<Vec<_>>()).await;
}

/// Gives a row that still waits.
async fn a_double_click_resumes_one_session_and_a_new_stall_takes_no_click(browser: &Browser, dsh: &Dsh) -> Row {
    let ((other, below), (aimed_at, top)) = (held(dsh).await, held(dsh).await);
    is_listed(browser, &[&top, &below]).await;
    browser.point_at(&format!("{} .primary", css(&top))).await;
    let (late, arrived) = held(dsh).await;
    is_listed(browser, &[&top, &below, &arrived]).await;
    browser.shows(".held-back", "Sorted again when the pointer leaves").await;

    browser.click_in_place(2).await;
    browser.shows(&css(&top), "The next turn recovered.").await;
    is_listed(browser, &[&top, &below, &arrived]).await;
    dsh.guard().expect(&aimed_at, 1, CONTINUED).await;
    for session in [&other, &late] {
        dsh.guard().expect(session, 1, State::Held(Hold::Irreversible)).await;
    }
    browser.point_at("h1").await;
    is_listed(browser, &[&arrived, &below, &top]).await;
    below
}

async fn the_keyboards_focus_stays_with_a_row_that_leaves_the_filter(browser: &Browser, dsh: &Dsh) {
    browser.click("[data-counter=waiting]").await;
    let (_, row) = held(dsh).await;
    browser.type_more(&format!("{} .primary", css(&row)), &Key::Enter).await;
    browser.shows(&format!("{}:focus", css(&row)), "The next turn recovered.").await;
}

async fn the_search_and_a_draft_outlast_opening_a_session(browser: &Browser, row: &Row) {
    browser.press(".tabs", "Settings").await;
    unfold(browser).await;
    browser.fill("#autoRounds", "7").await;
    browser.press(".tabs", "Verdicts").await;
    browser.fill("#search", "tidy now").await;
    open_session(browser, row).await;
    browser.find(BAR).await;

    enter_panel(browser, NAME).await;
    browser.has("#search", "value", &["tidy now"]).await;
    browser.press(".tabs", "Settings").await;
    browser.has("#autoRounds", "value", &["7"]).await;
    browser.press(".tabs", "Verdicts").await;
}

async fn an_archived_sessions_title_opens_nothing(browser: &Browser, dsh: &Dsh) {
    let row = &ended(dsh, Reply::done()).await.1;
    browser.find(&format!("{} h3 button", css(row))).await;
    dsh.api().call("workspace/archiveSession", json!({ "sessionId": row.record.session })).await;
    browser.shows(&format!("{} h3:not(:has(button))", css(row)), "Archived in DSH").await;
    browser.leave_frame().await;
}

async fn dshs_settings_keep_a_draft_fit_a_phone_and_close_on_escape(browser: &Browser) {
    let enter_section = async || {
        browser.press(DIALOG, NAME).await;
        browser.enter_frame(&format!("{DIALOG} {FRAME}")).await;
        live(browser).await;
    };
    open_dsh_settings(browser, Host::default()).await;
    enter_section().await;
    browser.fill("#graceMs", "1500").await;
    browser.leave_frame().await;
    browser.press(DIALOG, "General").await;
    enter_section().await;
    browser.has("#autoRounds, #graceMs", "value", &["7", "1500"]).await;

    browser.resize(390, 800).await;
    browser.holds("innerWidth > 300 && innerWidth < 390 && innerHeight > 500").await;
    looks::picture(browser, "section.390").await;
    browser.type_more("#graceMs", &Key::Escape).await;
    browser.switch_to(&browser.tab().await).await;
    browser.lacks(DIALOG).await;
}
