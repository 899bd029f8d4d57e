//! What the panel and the chat bar say while the guard remedies an open turn, and of the rows that it leaves.

use e2e::Gate;
use engine::record::State;

use super::*;

#[tokio::test]
async fn the_bar_and_the_list_follow_a_turn_through_its_remedies() {
    let dsh = Dsh::start(json!({ "mode": "suggest", "hangSeconds": 2 })).await;
    let browser = Browser::start().await;
    open_dsh(&browser, &dsh).await;
    enter_panel(&browser, NAME).await;

    let session = a_stuck_turn_waits_and_continue_cuts_it_once(&browser, &dsh).await;
    let overnight = json!({ "mode": "overnight", "hangSeconds": 0, "fallbackRoutes": ["mock/other"] });
    dsh.guard().save(overnight).await.unwrap();
    the_bar_names_the_fallback_and_the_next_try(&browser, &dsh, &session).await;
    enter_panel(&browser, NAME).await;
    a_row_lists_its_incidents_and_remedies(&browser, &dsh, &session).await;
    an_error_is_its_cause_and_the_providers_words(&browser, &dsh).await;
    details_name_the_rule_and_continue_on_a_finished_turn_recovers_nothing(&browser, &dsh).await;
    the_search_finds_what_a_rule_found(&browser, &dsh).await;
    a_row_that_cannot_be_read_says_so(&browser, &dsh).await;
    browser.assert_clean_console(&[]).await;
}

/// Ends in the session's chat.
async fn a_stuck_turn_waits_and_continue_cuts_it_once(browser: &Browser, dsh: &Dsh) -> Session {
    let session = listed_session(dsh).await;
    let hang = || Reply::text("Reading the parser").then_hang();
    session.script.worker([hang(), hang(), Reply::done()]);
    session.prompt("Fix the parser").await;
    let row = dsh.guard().row_when(&session, 1, |record| record.is_waiting()).await;
    for words in ["Turn open", "No output for 2 s", "Waiting for you", "Continue cuts the attempt"] {
        browser.shows(&css(&row), words).await;
    }
    counters(browser, [0, 0, 1, 0, 0]).await;
    browser.press(&css(&row), "Continue").await;
    browser.shows(&format!("{}.waiting .attempt", css(&row)), "Attempt cut · did not help").await;
    assert_eq!(session.script.worker_requests().len(), 2, "the second hang waits for the user too");

    open_session(browser, &row).await;
    browser.shows(BAR, "No output for ").await;
    looks::picture(browser, "bar.stuck").await;
    browser.press(BAR, "Continue").await;
    browser.shows("body", Reply::DONE).await;
    browser.lacks(BAR).await;
    session
}

async fn the_bar_names_the_fallback_and_the_next_try(browser: &Browser, dsh: &Dsh, session: &Session) {
    let gate = Gate::default();
    let limit = Reply::http_error(429).saying("Rate limit reached. Please try again in 240s.").on_every_attempt();
    session.script.worker([
        Reply::http_error(402).saying("Insufficient balance"),
        Reply::step(1).held_by(&gate),
        limit,
    ]);
    session.script.worker([Reply::done()]);
    session.prompt("And the lexer").await;
    browser.shows(BAR, "On a fallback").await;
    browser.shows(BAR, "mock/other stands in for this job").await;
    looks::picture(browser, "bar.fallback").await;

    gate.open();
    browser.shows(BAR, "Waiting for the provider").await;
    browser.shows(BAR, "Retrying at ").await;
    browser.assert_accessible(BAR).await;
    looks::picture(browser, "bar.wait").await;
    browser.press(BAR, "Continue").await;
    dsh.guard().expect(session, 2, State::Closed).await;
    browser.lacks(BAR).await;
}

async fn a_row_lists_its_incidents_and_remedies(browser: &Browser, dsh: &Dsh, session: &Session) {
    let row = css(&dsh.guard().settled(session, 2).await);
    browser.shows(&format!("{row} .incident"), "(Insufficient balance) · mock/worker").await;
    browser.shows(&format!("{row} .attempt"), "Switched to mock/other · recovered").await;
    browser.shows(&format!("{row} .incident"), "try again in 240s.) · mock/other").await;
    browser.shows(&format!("{row} .attempt"), "Next try in ").await;
    browser.assert_accessible("html").await;
}

async fn an_error_is_its_cause_and_the_providers_words(browser: &Browser, dsh: &Dsh) {
    dsh.guard().save(json!({ "mode": "suggest", "judge.provider": "builtin" })).await.unwrap();
    let (_, row) = ended(dsh, Reply::http_error(401).saying("This key was revoked")).await;
    let cause = row.record.error.as_ref().unwrap().cause.words(engine::text::Lang::En);
    browser.lists(&format!("{} .why span", css(&row)), &[cause, "This key was revoked"]).await;
    browser.holds("!/[{}]/.test(document.querySelector('.rows').innerText)").await;
    looks::picture(browser, "incidents").await;
}

async fn details_name_the_rule_and_continue_on_a_finished_turn_recovers_nothing(browser: &Browser, dsh: &Dsh) {
    let (session, row) = ended(dsh, Reply::done()).await;
    browser.press(&css(&row), "Details").await;
    browser.lists(".rule code", &[row.record.rule().as_deref().unwrap()]).await;
    browser.press(&css(&row), "Continue").await;
    browser.find(&css(&dsh.guard().settled(&session, 2).await)).await;
    browser.lists(&format!("{} > .status", css(&row)), &["Resumed by you"]).await;
}

async fn the_search_finds_what_a_rule_found(browser: &Browser, dsh: &Dsh) {
    let (_, row) = ended(dsh, Reply::text("The parser has three faults. First").finish("length")).await;
    for search in ["Output limit", "输出长度上限"] {
        browser.fill("#search", search).await;
        browser.has(".row", "id", &[&id(&row)]).await;
        browser.press(".paging", "Clear filters").await;
        browser.find(".row + .row").await;
    }
}

async fn a_row_that_cannot_be_read_says_so(browser: &Browser, dsh: &Dsh) {
    let store = rusqlite::Connection::open(dsh.home.data_dir().join("guard.db")).unwrap();
    store
        .execute("UPDATE verdicts SET record = json_set(record, '$.symptom', 'yet-unknown') WHERE id = 1", [])
        .unwrap();
    let (_, row) = ended(dsh, Reply::done()).await;
    browser.point_away().await;
    browser.shows("#row-1.unreadable", "This release cannot read row 1.").await;
    browser.find(&css(&row)).await;
    browser.lacks("#notices p, #row-1 button").await;
}
