//! From a fresh install to a finished job, through DSH's own UI, on every host.

use e2e::Home;

use super::*;
use crate::common::CONTINUED;

#[tokio::test]
async fn a_new_user_gets_from_the_sidebar_to_a_finished_job() {
    let (_dsh, browser) = walk(Host::V0_2_1).await;
    the_frames_follow_the_theme_and_the_language(&browser).await;
    browser.assert_clean_console(&[]).await;
}

#[tokio::test]
async fn the_same_walk_works_on_0_1_5() {
    walk(Host::V0_1_5).await;
}

#[tokio::test]
async fn the_same_walk_works_through_the_fallback_slots_of_0_1_0() {
    walk(Host::V0_1_0).await;
}

/// Ends with the guard's section of DSH's Settings open.
async fn walk(host: Host) -> (Dsh, Browser) {
    let home = Home::guarded(host, "web", json!({})).await;
    home.write_row(&json!({}));
    let dsh = Dsh::boot(home).await;
    dsh.guard().ready().await;
    let browser = Browser::start().await;
    open_dsh(&browser, &dsh).await;
    assert_eq!(browser.read("button[aria-label='Stall Guard']", "innerText").await, [NAME], "one sidebar entry");
    enter_by_sidebar(&browser, NAME).await;
    browser.lists(".tabs [aria-current]", &["Jobs"]).await;

    the_first_run_leads_to_a_working_set_up(&browser, &dsh).await;
    a_stall_arrives_and_continue_finishes_the_job(&browser, &dsh).await;
    a_title_opens_its_session_where_the_bar_continues_it(&browser, &dsh).await;
    dshs_settings_have_a_section_that_saves(&browser, &dsh).await;
    browser.assert_clean_console(&["422"]).await;
    (dsh, browser)
}

async fn the_first_run_leads_to_a_working_set_up(browser: &Browser, dsh: &Dsh) {
    browser.shows(".first-run", "No model is watched").await;
    browser.shows(".first-run", "does not have the default one, magpie/workbuddy/deepseek-v4.1-flash").await;
    browser.assert_accessible("html").await;
    // A draft that is begun before the judge is changed can still be saved.
    browser.press(".first-run", "Choose a judge model").await;
    browser.shows(".footer .notice", "DSH does not have the judge").await;
    browser.find(&format!("{}:focus", control("judge.model"))).await;
    unfold(browser).await;
    browser.fill("#autoRounds", "3").await;
    browser.press(".tabs", "Verdicts").await;
    browser.press(".first-run", "Use the built-in judge").await;
    browser.lists(".first-run .step p", &["No model is watched, so nothing is checked."]).await;
    browser.press(".first-run", "Choose models").await;
    browser.has(&control("judge.model"), "value", &["builtin"]).await;

    browser.fill("#model-search", "WORK").await;
    browser.lists(".models .code", &["mock/worker", "mock/org/Worker-2"]).await;
    browser.press(".models", "mock/worker").await;
    save(browser).await;
    assert_eq!(
        serde_json::to_value(dsh.guard().settings().await.values).unwrap()["watchRoutes"],
        json!(["mock/worker"])
    );

    browser.choose(&control("judge.model"), "mock/judge").await;
    browser.press(&field("watchMode"), "Regular expression").await;
    browser.fill("#watchRegex", "^MOCK/").await;
    browser.shows(".pattern-preview", "Matches 5 of").await;
    let before = dsh.guard().settings().await;
    browser.press(".footer", "Save").await;
    browser.shows(".footer [role=alert]", "Judge (judge.model): The judge mock/judge is watched.").await;
    assert_eq!(dsh.guard().settings().await, before, "a refused save changes nothing");

    // The draft was kept, so the pattern can be typed on.
    browser.type_more("#watchRegex", "w").await;
    browser.lists(".matches li", &["mock/worker"]).await;
    save(browser).await;
    browser.press(".tabs", "Verdicts").await;
    browser.shows(".verdicts", "No verdicts yet.").await;
    browser.lacks(".first-run").await;
    browser.shows(".only-suggests", "nothing resumes by itself").await;
}

async fn a_stall_arrives_and_continue_finishes_the_job(browser: &Browser, dsh: &Dsh) {
    let (session, row) = ended(dsh, Reply::stall()).await;
    for words in ["Stalled", "mock/worker", "By the judge model", "930 tokens", "0/3 rounds", Reply::STALL] {
        browser.shows(&css(&row), words).await;
    }
    browser.shows(&css(&row), "The guard was set to suggest").await;
    counters(browser, [1, 0, 1, 0, 0]).await;
    browser.press(&css(&row), "Continue").await;
    browser.shows(&css(&row), "Resumed by you").await;
    browser.shows(".row", Reply::DONE).await;
    browser.shows(&css(&row), "The next turn recovered.").await;
    counters(browser, [2, 0, 0, 1, 0]).await;
    assert_eq!(session.resumes().await.len(), 1);
}

async fn a_title_opens_its_session_where_the_bar_continues_it(browser: &Browser, dsh: &Dsh) {
    let (session, row) = ended(dsh, Reply::stall()).await;
    open_session(browser, &row).await;
    browser.lacks(FRAME).await;
    browser.shows("body", Reply::STALL).await;
    browser.lists(".stall-guard-count", &["1"]).await;
    browser.shows(BAR, "The guard was set to suggest").await;
    browser.press(BAR, "Continue").await;
    browser.shows("body", Reply::DONE).await;
    browser.lacks(".stall-guard-bar, .stall-guard-count").await;
    dsh.guard().expect(&session, 1, CONTINUED).await;
}

async fn dshs_settings_have_a_section_that_saves(browser: &Browser, dsh: &Dsh) {
    open_dsh_settings(browser, dsh.home.host).await;
    browser.press("[role=dialog]", NAME).await;
    browser.enter_frame(FRAME).await;
    live(browser).await;
    browser.holds("innerHeight > 400").await;
    browser.press(&field("mode"), "Auto-continue").await;
    save(browser).await;
    assert!(dsh.guard().overview().await.auto_continue);
    browser.leave_frame().await;
}

async fn the_frames_follow_the_theme_and_the_language(browser: &Browser) {
    const SECTION: &str = "[role=dialog]";
    browser.press(SECTION, "Close").await;
    enter_panel(browser, NAME).await;
    browser.press(".tabs", "Settings").await;
    browser.fill("#autoRounds", "7").await;
    browser.leave_frame().await;

    open_dsh_settings(browser, Host::V0_2_1).await;
    browser.press(SECTION, "General").await;
    browser.press(SECTION, "Dark").await;
    browser.press(SECTION, "English").await;
    browser.press("body", "中文").await;
    browser.press(SECTION, "关闭").await;
    browser.find("button[aria-label='断流守卫']").await;
    // A theme that DSH does not ship shows that its tokens are passed on, and not merely matched.
    browser.run("document.body.style.setProperty('--dsw-alias-bg-base', 'rgb(1, 2, 3)')", []).await;

    browser.enter_frame(FRAME).await;
    browser.lists(".tabs a", &["任务", "判定", "模型", "监测设置"]).await;
    browser.holds("getComputedStyle(document.documentElement).colorScheme === 'dark'").await;
    browser.holds("getComputedStyle(document.body).backgroundColor === 'rgb(1, 2, 3)'").await;
    browser.has("#autoRounds", "value", &["7"]).await;
}
