//! What a job's line and timeline say, and what can be done there.

use engine::record::{Hold, State};

use super::looks::look_at;
use super::*;

#[tokio::test]
async fn a_timeline_has_every_silence_and_wait_and_credits_what_helped() {
    let row = json!({ "mode": "overnight", "hangSeconds": 1, "awaySeconds": 2, "fallbackRoutes": ["mock/other"] });
    let dsh = Dsh::start(row).await;
    let question = json!({ "questions": [{ "id": "q", "question": "Which port?" }] });
    let hangs = [(); 3].map(|()| Reply::text("The").then_hang());
    let session = dsh
        .play(hangs.into_iter().chain([Reply::step(1), Reply::call("ask_user_question", question), Reply::done()]))
        .await;
    dsh.guard().expect(&session, 1, State::Held(Hold::Pending)).await;
    let browser = logged_in(&dsh).await;
    open(&browser, &dsh, "/jobs").await;
    browser.click(".job > button").await;
    browser.shows(".timeline li", "Which port?").await;
    let count = async |css| browser.read(css, "className").await.len();
    assert_eq!([count(".track .hang").await, count(".track .wait").await, count("li .remedy").await], [3, 1, 4]);
    browser.shows(".job .facts", "4 remedies").await;
    browser.shows("li:has(.recovered)", "Attempt cut · did not help → Switched to mock/other · recovered").await;
    look_at(&browser, "light", 900, "timeline").await;

    let waits = Reply::http_error(429).saying("Rate limit reached. Please try again in 240s.").on_every_attempt();
    dsh.guard().save(json!({ "fallbackRoutes": [] })).await.unwrap();
    let session = dsh.play([Reply::text("The").then_hang(), waits]).await;
    browser.shows(".job[data-outcome=running] .reason", "ate limit").await;
    assert!(session.command("/guard").await.contains("ate limit"));

    let looping = || Reply::text("Let me check the checker once more. ".repeat(300)).finish("length");
    let session = dsh.play([(); 4].map(|()| looping())).await;
    dsh.guard().row_when(&session, 1, |record| record.is_waiting()).await;
    browser.shows(".job .reason", "repeat").await;
    assert!(!browser.read(".jobs", "innerText").await[0].contains("timed out"));
}

#[tokio::test]
async fn a_job_that_needs_the_user_is_counted_and_has_its_controls_on_its_line() {
    let dsh = Dsh::start(json!({ "mode": "suggest" })).await;
    let browser = Browser::start().await;
    open_dsh(&browser, &dsh).await;
    ended(&dsh, Reply::text("I cannot go on: DATABASE_URL is not set. Which database should I use?")).await;
    let (stalled, _) = ended(&dsh, Reply::stall()).await;
    browser.lists(".stall-guard-count", &["2"]).await;
    for (call, count) in [("archiveSession", "1"), ("unarchiveSession", "2")] {
        dsh.api().call(&format!("workspace/{call}"), json!({ "sessionId": stalled.id })).await;
        browser.lists(".stall-guard-count", &[count]).await;
    }

    stalled.script.worker([Reply::done()]);
    stalled.command("/guard overnight").await;
    dsh.job_when(&stalled, "finished").await;
    let (unwanted, _) = ended(&dsh, Reply::stall()).await;
    unwanted.command("/guard off").await;
    dsh.guard().expect(&unwanted, 1, State::Dismissed).await;

    open(&browser, &dsh, "/jobs?page=9").await;
    browser.shows(".notice", "There are no jobs on this page.").await;
    browser.press(".paging", "Previous").await;
    browser.lists(".job .actions .button", &["Open session", "Dismiss"]).await;
    browser.press(".job", "Open session").await;
    browser.shows("body", "Which database should I use?").await;
    browser.find(COMPOSER).await;
    browser.lacks(BAR).await;
    open(&browser, &dsh, "/jobs").await;
    browser.press(".job", "Dismiss").await;
    browser.lacks(".job[data-outcome=needs-you]").await;
}

#[tokio::test]
async fn a_routes_rate_is_of_all_its_turns_while_the_judge_fails_and_a_title_reorders_nothing() {
    let dsh = Dsh::start(json!({ "mode": "suggest" })).await;
    for reply in [Reply::stall(), Reply::done(), Reply::done(), Reply::done()] {
        let session = dsh.session().await;
        session.script.worker([reply]).judge([Reply::text("No idea.")]);
        session.prompt("Fix \u{202E}resrap\u{9B}").await;
        dsh.guard().settled(&session, 1).await;
    }
    let browser = logged_in(&dsh).await;
    open(&browser, &dsh, "/routes").await;
    browser.shows(".route .figures", "25.0%").await;
    browser.find(".day[aria-label$='4 checked, 1 stalled']").await;
    for (path, titles) in [("/jobs", ".job .title"), ("/", ".row h3")] {
        open(&browser, &dsh, path).await;
        browser.shows(titles, "resrap").await;
        assert!(!browser.read(titles, "textContent").await.concat().contains(['\u{202E}', '\u{9B}']));
    }
}
