//! Countdowns and pauses, in the panel and in the bar above DSH's composer.

use engine::record::{Click, Hold, State};

use super::*;

#[tokio::test]
async fn a_countdown_can_be_cancelled_or_paused_from_the_panel_and_the_chat() {
    let dsh = Dsh::start(json!({ "graceMs": 600_000, "outageMinutes": 60 })).await;
    let browser = Browser::start().await;
    open_dsh(&browser, &dsh).await;
    enter_panel(&browser, NAME).await;
    let session = listed_session(&dsh).await;

    let row = the_panel_cancels_and_pauses(&browser, &dsh, &session).await;
    open_session(&browser, &row).await;
    the_bar_cancels_pauses_and_dismisses(&browser, &dsh, &session).await;
    an_outage_says_when_it_is_retried(&browser, &session).await;
    browser.assert_clean_console(&[]).await;
    a_fault_in_the_bar_leaves_dsh_standing(&browser, &session).await;
}

async fn counting_down(dsh: &Dsh, session: &Session, turn: u32) -> Row {
    session.play([Reply::stall()]).await;
    dsh.guard().row_when(session, turn, |record| record.allows(Click::Cancel)).await
}

/// Waits until the seconds that an element shows have gone down.
async fn ticks(browser: &Browser, css: &str) {
    browser.shows(css, "Resuming in").await;
    let seconds = format!("Number(document.querySelector('{css}').innerText.match(/Resuming in (\\d+) s/)[1])");
    let first = browser.run(&format!("return {seconds}"), []).await.as_u64().unwrap();
    assert!((400..=601).contains(&first), "{first} s");
    browser.holds(&format!("{seconds} < {first}")).await;
}

async fn the_panel_cancels_and_pauses(browser: &Browser, dsh: &Dsh, session: &Session) -> Row {
    let row = counting_down(dsh, session, 1).await;
    ticks(browser, &css(&row)).await;
    browser.press(&css(&row), "Cancel").await;
    browser.shows(&css(&row), "You cancelled the countdown.").await;

    let row = counting_down(dsh, session, 2).await;
    browser.press(".top", "Pause all").await;
    browser.shows("#notices", "paused for all sessions").await;
    browser.shows(&css(&row), "Automatic resumes were paused").await;
    browser.press(".top", "Unpause all").await;
    browser.lacks("#notices .notice").await;
    browser.holds("!/are paused/.test(document.body.innerText)").await;

    let row = counting_down(dsh, session, 3).await;
    browser.press(&css(&row), "Pause session").await;
    browser.shows(&css(&row), "Automatic resumes were paused").await;
    row
}

async fn the_bar_cancels_pauses_and_dismisses(browser: &Browser, dsh: &Dsh, session: &Session) {
    browser.press(BAR, "Unpause session").await;
    browser.lists(&format!("{BAR} button"), &["Dismiss", "Continue"]).await;

    counting_down(dsh, session, 4).await;
    ticks(browser, BAR).await;
    browser.lacks(".stall-guard-count").await;
    browser.assert_accessible(BAR).await;
    // Dismiss takes the place of Cancel, and must not take the second click.
    browser.point_at("[data-action=cancel]").await;
    browser.click_in_place(2).await;
    browser.shows(BAR, "You cancelled the countdown.").await;
    browser.find("[data-action=dismiss]:not([data-settling], [aria-disabled=true])").await;
    dsh.guard().expect(session, 4, State::Held(Hold::Cancelled)).await;

    // Another session's stall is counted, and raises no bar in this one.
    let (_, other) = ended(dsh, Reply::http_error(401)).await;
    browser.lists(".stall-guard-count", &["2"]).await;
    browser.find("button[aria-label='Stall Guard, Waiting for you 2']").await;
    a_long_count_keeps_clear_of_the_label(browser).await;
    browser.type_more("[data-action=dismiss]", &fantoccini::key::Key::Enter).await;
    browser.lacks(BAR).await;
    browser.holds(&format!("document.activeElement.matches('{COMPOSER}')")).await;
    browser.lists(".stall-guard-count", &["1"]).await;
    let row = dsh.guard().expect(session, 4, State::Dismissed).await;
    let late = json!({ "lang": "zh", "command": "cancel", "id": row.id, "session": row.record.session });
    assert_eq!(dsh.guard().call("bar_command", late).await, Ok("这条记录的状态已经变了。".to_owned()));
    dsh.guard().dismiss(other.id).await.unwrap();
    assert_eq!(session.resumes().await, [""; 0]);
}

async fn a_long_count_keeps_clear_of_the_label(browser: &Browser) {
    const GAP: &str = r#"
        const count = document.querySelector('.stall-guard-count');
        const label = [...count.closest('button').querySelectorAll('*')].findLast((one) => one.textContent === 'Stall Guard');
        const shown = count.firstChild.data;
        count.firstChild.data = '99+';
        const gap = label.getBoundingClientRect().left - count.getBoundingClientRect().right;
        count.firstChild.data = shown;
        return gap;"#;
    let gap = browser.run(GAP, []).await.as_f64().unwrap();
    assert!(gap >= 0.0, "{gap} px");
}

async fn an_outage_says_when_it_is_retried(browser: &Browser, session: &Session) {
    // The waits grow, so one of them is long enough to be seen.
    session.play([Reply::http_error(503).times(100)]).await;
    browser.shows(BAR, "Retrying at ").await;
    enter_panel(browser, NAME).await;
    browser.shows(".row", "Retrying at ").await;
    browser.point_away().await;
    browser.click(".row:first-child h3 button").await;
    browser.switch_to(&browser.tab().await).await;
}

async fn a_fault_in_the_bar_leaves_dsh_standing(browser: &Browser, session: &Session) {
    browser.shows(BAR, "Retrying at ").await;
    // The bar words its time with this, and nothing of DSH's does.
    browser.run("Date.prototype.toTimeString = () => { window.threw = true; throw new Error('broken'); }", []).await;
    browser.holds("window.threw").await;
    browser.lacks(BAR).await;
    browser.type_more(COMPOSER, &format!("Still here.{}", fantoccini::key::Key::Enter)).await;
    let has_arrived = || session.script.worker_requests().iter().any(|request| request.text().contains("Still here."));
    e2e::until("the prompt", async || has_arrived().then_some(())).await;
}
