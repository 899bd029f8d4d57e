//! The panel in Chromium. A boot of DSH and a browser costs more than any check, so each test is a walk of several steps.

mod chat;
mod evidence;
mod feed;
mod first_night;
mod jobs;
mod looks;
mod morning;
mod night;
mod place;
mod remedies;
mod settings;
mod verdicts;
mod ways_in;

use e2e::browser::Browser;
use e2e::guard::Row;
use e2e::{Dsh, Host, Reply, Session};
use serde_json::json;

const FRAME: &str = "iframe.stall-guard-frame";
const BAR: &str = ".stall-guard-bar";
const COMPOSER: &str = "[contenteditable=true], textarea";
const NAME: &str = "Stall Guard";

/// A browser with DSH's login, and no page of DSH open.
async fn logged_in(dsh: &Dsh) -> Browser {
    let browser = Browser::start().await;
    if let Some((name, value)) = dsh.api().cookie.as_ref().and_then(|cookie| cookie.split_once('=')) {
        browser.devtools("Network.setCookie", json!({ "name": name, "value": value, "url": dsh.api().origin })).await;
    }
    browser
}

/// Opens a page of the panel in the current tab, and waits until it is live.
async fn open(browser: &Browser, dsh: &Dsh, path: &str) {
    browser.goto(&format!("{}/stall-guard{path}", dsh.api().origin)).await;
    live(browser).await;
}

async fn live(browser: &Browser) {
    browser.find("[data-live] #link [data-tone=good]").await;
}

/// Opens DSH for the first time, by the URL that it printed, and dismisses its welcome.
async fn open_dsh(browser: &Browser, dsh: &Dsh) {
    browser.goto(&dsh.api().login_url).await;
    browser.press("[role=dialog]", "Continue").await;
    browser.lacks("[role=dialog]").await;
}

/// Goes by the sidebar to where the panel was left, or else to the verdicts.
async fn enter_panel(browser: &Browser, name: &str) {
    enter_by_sidebar(browser, name).await;
    if browser.run("return location.pathname.endsWith('/jobs')", []).await == true {
        browser.click(".tabs a:nth-child(2)").await;
        browser.find(".verdicts").await;
    }
}

/// Shows the advanced settings, which the tab then remembers.
async fn unfold(browser: &Browser) {
    browser.press(".fold", "Advanced").await;
    browser.find(".fold [aria-expanded=true]").await;
}

/// Clicks the sidebar entry, and steps into the panel's frame.
async fn enter_by_sidebar(browser: &Browser, name: &str) {
    browser.click(&format!("button[aria-label^='{name}']")).await;
    browser.enter_frame(FRAME).await;
    live(browser).await;
}

/// Clicks a row's title, which takes the frame down, and steps out to the chat.
async fn open_session(browser: &Browser, row: &Row) {
    browser.click(&format!("{} h3 button", css(row))).await;
    browser.switch_to(&browser.tab().await).await;
}

async fn open_dsh_settings(browser: &Browser, host: Host) {
    if host == Host::V0_2_1 {
        browser.press("body", "More").await;
    }
    browser.press("body", "Settings").await;
}

/// A session in a workspace, without which DSH's UI neither lists it nor takes a prompt for it.
async fn listed_session(dsh: &Dsh) -> Session {
    let made = dsh.api().call("workspace/create", json!({ "path": dsh.home.workspace() })).await;
    let created = dsh.api().call("session/create", json!({ "workspaceId": made["workspace"]["workspaceId"] })).await;
    dsh.adopt(created["sessionId"].as_str().unwrap())
}

/// A new session whose first turn ends with `reply`, and its row once the guard is done with it.
async fn ended(dsh: &Dsh, reply: Reply) -> (Session, Row) {
    let session = listed_session(dsh).await;
    session.play([reply]).await;
    let row = dsh.guard().settled(&session, 1).await;
    (session, row)
}

fn id(row: &Row) -> String {
    format!("row-{}", row.id.0)
}

fn css(row: &Row) -> String {
    format!("#{}", id(row))
}

fn field(name: &str) -> String {
    format!("[data-field='{name}']")
}

fn control(name: &str) -> String {
    format!("[id='{name}']")
}

async fn save(browser: &Browser) {
    browser.press(".footer", "Save").await;
    browser.shows(".footer", "Saved, and in effect.").await;
}

/// Waits for the counters: checked, auto-resumed, waiting, finished and failed.
async fn counters(browser: &Browser, expected: [u32; 5]) {
    let expected = expected.map(|count| count.to_string());
    browser.lists(".counter .figure", &expected.each_ref().map(String::as_str)).await;
}
