//! Which turns are checked: `enabled`, `watchMode`, `watchRoutes`, `watchRegex` and `minTurnSteps`.

use e2e::guard::Notice;
use e2e::{Dsh, Reply, Session};
use engine::record::State;
use serde_json::json;

use crate::common::{assert_untouched, ignored, resumed_once};

async fn stall_on(dsh: &Dsh, model: &str) -> Session {
    let session = dsh.session().await;
    session.select_model(model).await;
    session.play([Reply::stall()]).await;
    session
}

/// For a row under which nothing gets a row. The child is asked after the turn has ended, so it has heard of it.
async fn assert_nothing_is_checked(dsh: &Dsh) {
    let session = dsh.play([Reply::stall()]).await;
    session.turns_ended(1).await;
    session.play([Reply::done()]).await;
    session.turns_ended(2).await;
    assert_untouched(dsh, &session).await;
}

#[tokio::test]
async fn only_the_listed_routes_are_watched_and_a_model_id_may_hold_a_slash() {
    let dsh = Dsh::borrow(json!({ "watchRoutes": ["mock/org/Worker-2", "mock/work"] })).await;
    ignored(&dsh, &stall_on(&dsh, "worker").await, stall_on(&dsh, "org/Worker-2")).await;
    let (row, _) = resumed_once(&dsh, &stall_on(&dsh, "org/Worker-2").await).await;
    assert_eq!(row.record.route, "mock/org/Worker-2");
}

#[tokio::test]
async fn a_regex_is_searched_for_in_any_letter_case_and_replaces_the_list() {
    let dsh = Dsh::borrow(json!({ "watchMode": "regex", "watchRegex": "ORG/worker" })).await;
    ignored(&dsh, &stall_on(&dsh, "worker").await, stall_on(&dsh, "org/Worker-2")).await;
    resumed_once(&dsh, &stall_on(&dsh, "org/Worker-2").await).await;
}

#[tokio::test]
async fn a_regex_may_look_ahead_as_in_javascript() {
    let dsh = Dsh::borrow(json!({ "watchMode": "regex", "watchRegex": "^mock/(?!.*judge|other)" })).await;
    ignored(&dsh, &stall_on(&dsh, "other").await, stall_on(&dsh, "worker")).await;
}

#[tokio::test]
async fn an_empty_list_an_empty_regex_or_one_that_matches_no_model_watches_nothing() {
    for changes in [
        json!({ "watchRoutes": [] }),
        json!({ "watchMode": "regex", "watchRegex": "" }),
        json!({ "watchMode": "regex", "watchRegex": "^elsewhere/" }),
    ] {
        let dsh = Dsh::borrow(changes).await;
        dsh.guard().notice(|notice| *notice == Notice::WatchesNothing).await;
        assert_nothing_is_checked(&dsh).await;
    }
}

#[tokio::test]
async fn nothing_is_checked_while_enabled_is_off() {
    let dsh = Dsh::borrow(json!({ "enabled": false })).await;
    assert!(!dsh.guard().overview().await.enabled);
    assert_nothing_is_checked(&dsh).await;
}

#[tokio::test]
async fn a_turn_is_watched_by_the_model_that_ran_it() {
    let dsh = Dsh::borrow(json!({})).await;
    let session = stall_on(&dsh, "other").await;
    ignored(&dsh, &session, dsh.play([Reply::done()])).await;
    session.select_model("worker").await;
    session.play([Reply::done()]).await;
    assert_eq!(dsh.guard().expect(&session, 2, State::Closed).await.record.route, "mock/worker");
}

#[tokio::test]
async fn min_turn_steps_skips_a_shorter_turn_but_never_a_turn_of_one_step() {
    let dsh = Dsh::borrow(json!({ "minTurnSteps": 3 })).await;
    let two_steps = dsh.play([Reply::step(1), Reply::stall()]).await;
    ignored(&dsh, &two_steps, dsh.play([Reply::done()])).await;
    resumed_once(&dsh, &dsh.play([Reply::step(1), Reply::step(2), Reply::stall()]).await).await;
    resumed_once(&dsh, &dsh.play([Reply::stall()]).await).await;
}
