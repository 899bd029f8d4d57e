//! The finish line, a job's evidence and a held command, in the chat's bar and the Jobs view.

use engine::record::{Hold, State};

use super::looks::{look_at, picture};
use super::*;
use crate::common::{bash, write};

const HELD: &str = "rm orders.csv # <b>tidy</b>";

#[tokio::test]
async fn the_bar_and_the_jobs_show_the_evidence_and_allow_runs_the_held_command() {
    let dsh = Dsh::start(json!({})).await;
    let orders = dsh.home.workspace().join("orders.csv");
    std::fs::write(&orders, "1,Ada\n").unwrap();
    let session = listed_session(&dsh).await;
    session.command("/guard until test -s parser.js").await;
    session.play([Reply::done(), write("parser.js", "1\n2\n"), bash(HELD), Reply::done()]).await;
    dsh.guard().expect(&session, 2, State::Held(Hold::Pending)).await;

    let browser = logged_in(&dsh).await;
    open(&browser, &dsh, "/jobs").await;
    browser.lists(".job .pending pre", &[HELD]).await;
    browser.shows(".job", "test -s parser.js").await;
    for (theme, width) in [("dark", 360), ("light", 900)] {
        look_at(&browser, theme, width, "held").await;
    }

    session.command("/guard until test ! -e orders.csv").await;
    open_dsh(&browser, &dsh).await;
    enter_panel(&browser, NAME).await;
    open_session(&browser, &dsh.guard().settled(&session, 2).await).await;
    browser.shows(BAR, HELD).await;
    browser.shows(BAR, "Finish line: test ! -e orders.csv").await;
    browser.assert_accessible(BAR).await;
    picture(&browser, "bar.held").await;
    assert!(orders.exists());

    session.script.worker([bash(HELD), Reply::done()]);
    browser.press(BAR, "Allow and continue").await;
    dsh.guard().expect(&session, 3, State::Closed).await;
    assert!(!orders.exists());
    open(&browser, &dsh, "/jobs").await;
    browser.lists(".job .badge", &["Verified"]).await;
    browser.click(".job > button").await;
    browser.shows(".job:has(.timeline)", "parser.js").await;
    look_at(&browser, "light", 900, "verified").await;
    browser.assert_clean_console(&[]).await;
}
