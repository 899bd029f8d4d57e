//! The standalone list of verdicts, and the routes.

use engine::record::State;
use fantoccini::key::Key;
use reqwest::Method;
use serde_json::Value;

use super::*;

const MARKUP: &str = r#"<img src=x onerror="window.ran=1"></script>&amp;"#;

#[tokio::test]
async fn the_list_shows_filters_and_acts_on_verdicts() {
    let dsh = Dsh::start(json!({ "mode": "suggest", "watchRoutes": ["mock/worker", "mock/other"] })).await;
    let browser = Browser::start().await;
    browser.goto(&format!("{}/stall-guard/", dsh.api().origin)).await;
    browser.shows("body", "open the URL that DSH printed").await;
    browser.goto(&dsh.api().login_url).await;
    open(&browser, &dsh, "").await;

    let waiting = html_in_a_title_excerpt_or_reason_is_text(&browser, &dsh).await;
    a_row_unfolds_and_its_mark_is_exported(&browser, &waiting).await;
    two_tabs_that_click_together_send_one_resume(&browser, &dsh).await;
    the_keyboard_dismisses_a_row_and_the_session_then_moves_past_it(&browser, &dsh).await;
    a_failed_judge_is_counted_and_announced(&browser, &dsh).await;
    pages_hold_every_row_once_and_what_waits_comes_first(&browser, &dsh, &waiting).await;
    counters_search_and_filters_narrow_the_list_and_survive_a_reload(&browser, &waiting).await;
    routes_are_ranked_by_their_stall_rate(&browser).await;
    back_returns_to_the_scroll_position_and_links_keep_the_language_and_theme(&browser, &dsh).await;
    an_old_row_stays_listed_after_continue(&browser, &dsh, &waiting).await;
    browser.assert_clean_console(&["401", "409"]).await;

    let unknown = dsh.api().request(Method::GET, "/stall-guard/no/such/page").send().await.unwrap();
    assert_eq!(unknown.status(), 404);
    assert_eq!(dsh.guard().request("click").json(&json!({ "id": "one" })).send().await.unwrap().status(), 400);
}

async fn html_in_a_title_excerpt_or_reason_is_text(browser: &Browser, dsh: &Dsh) -> Row {
    let session = listed_session(dsh).await;
    session.script.worker([Reply::stall_with(format!("{MARKUP} 100%41 a&b, next:"))]);
    session.script.judge([Reply::text(json!({ "verdict": "continue", "reason": MARKUP }).to_string())]);
    session.prompt("<i>Fix</i> it").await;
    let row = dsh.guard().settled(&session, 1).await;
    // First as it arrives in a live page, then as the server renders it.
    for _ in 0..2 {
        browser.shows(".row h3", "<i>Fix</i>").await;
        browser.shows(".row .excerpt", MARKUP).await;
        browser.lists(".row .reason", &[MARKUP]).await;
        browser.holds("!window.ran && !document.querySelector('.row :is(img, i)')").await;
        browser.reload().await;
        live(browser).await;
    }
    let html = dsh.api().request(Method::GET, "/stall-guard/").send().await.unwrap().text().await.unwrap();
    assert!(html.contains(&format!("<article id=\"row-{}\"", row.id.0)), "the row is there before any script runs");
    row
}

async fn a_row_unfolds_and_its_mark_is_exported(browser: &Browser, row: &Row) {
    browser.press(".verdicts", "Export marked").await;
    browser.shows(".verdicts", "No verdict is marked yet.").await;
    browser.press(&css(row), "Details").await;
    browser.shows(".exchange [aria-label='Sent to the judge']", "100%41").await;
    browser.shows(".exchange [aria-label=\"The judge's answer\"]", "\"verdict\":\"continue\"").await;

    browser.press(&css(row), "Wrong").await;
    browser.lists("[aria-pressed=true]", &["Wrong"]).await;
    browser.lacks(".verdicts .heading [role=status]").await;
    browser.press(".verdicts", "Export marked").await;
    let line: Value = serde_json::from_str(&browser.downloaded("stall-guard-marked.jsonl").await).unwrap();
    assert_eq!((&line["label"], &line["closing"]), (&json!("finished"), &json!(row.record.excerpt)));
    browser.press(&css(row), "Wrong").await;
    browser.lacks("[aria-pressed=true]").await;
}

async fn two_tabs_that_click_together_send_one_resume(browser: &Browser, dsh: &Dsh) {
    // Each tab clicks on a shared signal, before the feed can take either button away.
    const CLICK_ON_SIGNAL: &str = r#"
        const button = document.querySelector(`${arguments[0]} .primary`);
        window.signal = new BroadcastChannel('click');
        window.signal.onmessage = () => { window.clicked = button.isConnected; button.click(); };"#;
    let (session, row) = ended(dsh, Reply::stall()).await;
    let tabs = [browser.tab().await, browser.new_tab().await];
    open(browser, dsh, "/").await;
    for tab in &tabs {
        browser.switch_to(tab).await;
        browser.find(&format!("{} .primary", css(&row))).await;
        browser.run(CLICK_ON_SIGNAL, [json!(css(&row))]).await;
    }
    browser.run("new BroadcastChannel('click').postMessage('now')", []).await;

    for tab in tabs.iter().rev() {
        browser.switch_to(tab).await;
        browser.shows(&css(&row), "Resumed by you").await;
        browser.holds("window.clicked").await;
    }
    dsh.guard().expect(&session, 2, State::Closed).await;
    assert_eq!(session.resumes().await.len(), 1);
    // Other rows have come and gone meanwhile.
    browser.find(".exchange").await;
}

async fn the_keyboard_dismisses_a_row_and_the_session_then_moves_past_it(browser: &Browser, dsh: &Dsh) {
    let (session, row) = ended(dsh, Reply::stall()).await;
    browser.point_away().await;
    browser.shows(".row:first-child", "Waiting for you").await;
    browser.shows(&css(&row), "Waiting for you").await;
    browser.type_more("#verdict", &Key::Tab).await;
    for stop in ["Details", "Right", "Wrong"] {
        browser.lists(&format!("{} :focus-visible", css(&row)), &[stop]).await;
        browser.keys(&Key::Tab).await;
    }
    browser.keys(&Key::Enter).await;
    browser.shows(&format!("{}:focus-within", css(&row)), "Dismissed").await;

    session.play([Reply::done()]).await;
    browser.shows(&css(&row), "The session has moved past this turn").await;
    browser.lacks(&format!("{} .actions button", css(&row))).await;
    dsh.guard().settled(&session, 2).await;
}

async fn a_failed_judge_is_counted_and_announced(browser: &Browser, dsh: &Dsh) {
    let session = dsh.play_judged([Reply::done()], [Reply::http_error(401).times(2)]).await;
    browser.shows(&css(&dsh.guard().settled(&session, 1).await), "Judge failed").await;
    browser.shows("#notices", "The judge is failing").await;
    counters(browser, [6, 0, 1, 2, 1]).await;
}

async fn pages_hold_every_row_once_and_what_waits_comes_first(browser: &Browser, dsh: &Dsh, waiting: &Row) {
    let session = dsh.session().await;
    session.select_model("other").await;
    for turn in 1..=26 {
        session.play([Reply::done()]).await;
        dsh.guard().settled(&session, turn).await;
    }
    counters(browser, [32, 0, 1, 28, 1]).await;
    let all = dsh.guard().search(Default::default()).await;
    let ids: Vec<_> = all.iter().rev().map(id).collect();
    let ids: Vec<_> = ids.iter().map(String::as_str).collect();
    let pinned = id(waiting);
    let first_page = [&[pinned.as_str()], &ids[..25]].concat();
    browser.has(".row", "id", &first_page).await;
    browser.press(".paging", "Older").await;
    browser.point_away().await;
    let rest: Vec<_> = ids[25..].iter().copied().filter(|id| *id != pinned).collect();
    browser.has(".row", "id", &rest).await;
    browser.lists(".paging a", &["Newer"]).await;
    browser.press(".paging", "Newer").await;
    browser.point_away().await;
    browser.has(".row", "id", &first_page).await;
}

async fn counters_search_and_filters_narrow_the_list_and_survive_a_reload(browser: &Browser, waiting: &Row) {
    let waiting = id(waiting);
    let only_waiting = [waiting.as_str()];
    browser.click("[data-counter=failed]").await;
    browser.lists(".row-heading .badge", &["Judge failed"]).await;
    browser.click("[data-counter=waiting]").await;
    browser.has(".row", "id", &only_waiting).await;
    browser.press(".paging", "Clear filters").await;

    browser.choose("#verdict", "continue").await;
    browser.lists(".row-heading .badge", &["Stalled"; 3]).await;
    browser.fill("#search", "100%41 a&b").await;
    browser.has(".row", "id", &only_waiting).await;
    browser.reload().await;
    live(browser).await;
    browser.has(".row", "id", &only_waiting).await;
    browser.has("#search, #verdict", "value", &["100%41 a&b", "continue"]).await;
    browser.choose("#route", "mock/other").await;
    browser.shows(".verdicts", "No verdict matches.").await;
}

async fn routes_are_ranked_by_their_stall_rate(browser: &Browser) {
    browser.press(".tabs", "Routes").await;
    browser.lists(".route h2", &["mock/worker", "mock/other"]).await;
    // The turn that the judge failed on reads as finished.
    browser.lists(".route:first-of-type dd", &["6", "50.0%", "1", "0", "0", "0", "1", "1", "4,650"]).await;
    assert_eq!(browser.read(".route:first-of-type .day", "title").await.len(), 14);
    browser.find(".route:first-of-type .day[title*='stalled']:not([title*=' 0 stalled'])").await;
    browser.press(".route", "mock/other").await;
    browser.has("#route", "value", &["mock/other"]).await;
}

async fn back_returns_to_the_scroll_position_and_links_keep_the_language_and_theme(browser: &Browser, dsh: &Dsh) {
    open(browser, dsh, "/?lang=zh&theme=dark").await;
    browser.choose("#verdict", "finished").await;
    browser.lacks(".row.waiting").await;
    browser.press(".paging", "较早").await;
    browser.holds("document.querySelectorAll('.row').length === 3 && scrollY === 0").await;
    browser.back().await;
    browser.holds("document.querySelectorAll('.row').length === 25 && scrollY > 2000").await;
    browser.reload().await;
    live(browser).await;
    browser.holds("scrollY > 2000 && location.search === '?verdict=finished&lang=zh&theme=dark'").await;
}

async fn an_old_row_stays_listed_after_continue(browser: &Browser, dsh: &Dsh, old: &Row) {
    open(browser, dsh, "/").await;
    browser.press(&css(old), "Continue").await;
    browser.point_away().await;
    browser.shows(".row:first-child", "The next turn recovered.").await;
    browser.has(".row:first-child", "id", &[&id(old)]).await;
}
