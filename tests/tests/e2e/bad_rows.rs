//! Rows that the user got wrong.

use e2e::guard::Notice;
use e2e::{Dsh, Home, Host, Reply};
use serde_json::json;

use crate::common::{assert_untouched, resumed_once};

/// Asserts that stderr and the panel name the field and the cause, and that DSH works while the guard does nothing.
async fn assert_refused(dsh: &Dsh, field: &str, cause: &str) {
    let line = dsh.said(cause).await;
    assert!(line.starts_with("[stall-guard]") && line.contains(field), "{line}");
    let is_it = |problem: &engine::config::Problem| problem.field == field && problem.to_string().contains(cause);
    dsh.guard().notice(|notice| matches!(notice, Notice::BadConfig(problem) if is_it(problem))).await;

    let session = dsh.play([Reply::stall(), Reply::done()]).await;
    session.turns_ended(1).await;
    session.prompt("Is it done?").await;
    assert_eq!(session.turns_ended(2).await.endings(), ["completed"; 2]);
    assert_untouched(dsh, &session).await;
}

#[tokio::test]
async fn a_bad_row_leaves_dsh_running_sends_nothing_and_names_the_field_and_the_cause() {
    for (changes, field, cause) in [
        (json!({ "autoRounds": "many" }), "autoRounds", "must be a whole number"),
        (json!({ "judgeTimeoutMs": 5 }), "judgeTimeoutMs", "must be from 1000 to 600000"),
        (json!({ "mode": "auto" }), "mode", "must be one of: suggest, auto-continue"),
        (json!({ "watchRoutes": { "mock": "worker" } }), "watchRoutes", "must be a list"),
        (json!({ "watchMode": "regex", "watchRegex": "worker(" }), "watchRegex", "not a valid regular expression"),
    ] {
        assert_refused(&*Dsh::borrow(changes).await, field, cause).await;
    }
}

#[tokio::test]
async fn invariant_7_a_judge_that_the_list_or_the_regex_covers_is_refused() {
    for changes in [
        json!({ "watchRoutes": ["mock/worker", "mock/judge"] }),
        json!({ "watchMode": "regex", "watchRegex": "^MOCK/" }),
    ] {
        assert_refused(&*Dsh::borrow(changes).await, "judge.model", "mock/judge is a watched route").await;
    }
}

#[tokio::test]
async fn an_unknown_field_is_a_warning_that_names_the_nearest_known_one() {
    let dsh = Dsh::borrow(json!({ "autoRuonds": 0 })).await;
    assert!(dsh.said("autoRuonds").await.contains("did you mean autoRounds?"));
    dsh.guard().notice(|notice| matches!(notice, Notice::ConfigWarning(_))).await;
    resumed_once(&dsh, &dsh.play([Reply::stall()]).await).await;
}

#[tokio::test]
async fn dsh_boots_with_a_bad_row_and_mending_it_needs_no_restart() {
    let dsh = Dsh::boot(Home::guarded(Host::default(), "web", json!({ "minTurnSteps": 0 })).await).await;
    assert_refused(&dsh, "minTurnSteps", "must be from 1 to 1000").await;
    dsh.reconfigure(json!({})).await;
    resumed_once(&dsh, &dsh.play([Reply::stall()]).await).await;
    assert_eq!(dsh.guard().overview().await.notices, []);
}
