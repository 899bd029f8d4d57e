//! What a verdict leads to: `mode`, `allowPrematureStop`, `autoRounds`, and the text that is sent.

use e2e::guard::{Counter, Query};
use e2e::{Dsh, Reply};
use engine::record::{Hold, State, Verdict};
use serde_json::{Value, json};

use crate::common::{AUTO_RESUMED, CONTINUED, not_resumed, resumed_once, source, working_stalls};

#[tokio::test]
async fn a_stall_is_judged_and_resumed_and_the_job_carries_on() {
    let dsh = Dsh::borrow(json!({})).await;
    let before = dsh.guard().overview().await.stats;
    let session = dsh.play([Reply::step("read"), Reply::stall(), Reply::step("patch"), Reply::done()]).await;
    let (row, resume) = resumed_once(&dsh, &session).await;

    let record = row.record;
    assert_eq!((record.verdict(), source(&record)), (Some(Verdict::Continue), "model".to_owned()));
    assert_eq!((&*record.route, &*record.excerpt), ("mock/worker", Reply::STALL));
    assert_eq!(record.reason, "scripted to say continue");
    assert_eq!((record.rounds_used, record.rounds_allowed, record.recovered), (1, 2, Some(true)));
    assert_eq!(record.cost().map(|cost| (cost.input_tokens, cost.output_tokens)), Some((900, 30)));
    assert!(record.title.contains("Fix the parser"), "{}", record.title);
    assert!(session.script.worker_asked(3).await.text().contains(&resume), "the model reads the resume");

    let after = dsh.guard().overview().await.stats;
    assert_eq!(after.auto_resumed - before.auto_resumed, 1);
}

#[tokio::test]
async fn a_finished_or_uncertain_ending_is_recorded_and_does_not_wait() {
    let dsh = Dsh::borrow(json!({})).await;
    for (word, verdict) in [("finished", Verdict::Finished), ("uncertain", Verdict::Uncertain)] {
        let session = dsh.play_judged([Reply::stall()], [Reply::verdict(word)]).await;
        let row = not_resumed(&dsh, &session, State::Closed).await;
        assert_eq!(row.record.verdict(), Some(verdict));

        dsh.guard().resume(row.id).await.expect("the user may overrule the judge");
        dsh.guard().expect(&session, 2, State::Closed).await;
    }
}

#[tokio::test]
async fn by_default_a_stall_waits_until_the_user_presses_continue() {
    let dsh = Dsh::borrow(json!({ "mode": null })).await;
    let (guard, session) = (dsh.guard(), dsh.play([Reply::stall()]).await);
    let row = not_resumed(&dsh, &session, State::Held(Hold::SuggestMode)).await;
    let waiting = async || guard.search(Query { counter: Some(Counter::Waiting), ..Query::default() }).await;
    assert!(waiting().await.contains(&row));

    guard.resume(row.id).await.unwrap();
    guard.expect(&session, 2, State::Closed).await;
    assert_eq!(guard.expect(&session, 1, CONTINUED).await.record.rounds_used, 0);
    assert_eq!(session.resumes().await.len(), 1);
    assert!(waiting().await.iter().all(|other| other.id != row.id));
}

#[tokio::test]
async fn allow_premature_stop_records_the_stall_and_sends_nothing() {
    let dsh = Dsh::borrow(json!({ "allowPrematureStop": true })).await;
    for ending in [Reply::stall(), Reply::text("The parser").finish("length")] {
        let row = not_resumed(&dsh, &dsh.play([ending]).await, State::Held(Hold::StopAllowed)).await;
        assert_eq!(row.record.verdict(), Some(Verdict::Continue));
    }
}

#[tokio::test]
async fn auto_rounds_is_how_often_one_request_is_resumed() {
    for rounds in [0, 3] {
        let dsh = Dsh::borrow(json!({ "autoRounds": rounds })).await;
        let session = dsh.play(working_stalls(rounds + 1)).await;
        for turn in 1..=rounds {
            assert_eq!(dsh.guard().expect(&session, turn, AUTO_RESUMED).await.record.rounds_used, turn);
        }
        dsh.guard().expect(&session, rounds + 1, State::Held(Hold::BudgetSpent)).await;
        assert_eq!(session.resumes().await.len(), rounds as usize);
    }
}

/// The resumes that an English and a Chinese request get under a row.
async fn resume_texts(changes: Value) -> [String; 2] {
    let dsh = Dsh::borrow(changes).await;
    let text_for = async |request| {
        let session = dsh.session().await;
        session.script.worker([Reply::stall()]);
        session.prompt(request).await;
        resumed_once(&dsh, &session).await.1
    };
    [text_for("Fix the parser, please.").await, text_for("修复解析器，并让测试通过。").await]
}

#[tokio::test]
async fn the_guided_text_is_in_the_language_of_the_request_and_approves_nothing() {
    let [english, chinese] = resume_texts(json!({})).await;
    assert!(english.starts_with("[Stall Guard] ") && english.contains("approves nothing"), "{english}");
    assert!(chinese.starts_with("[断流守卫] ") && chinese.contains("不代表用户批准"), "{chinese}");
}

#[tokio::test]
async fn the_plain_text_is_one_word_after_the_guards_name() {
    assert_eq!(resume_texts(json!({ "resumeStyle": "plain" })).await, ["[Stall Guard] Continue", "[断流守卫] 继续"]);
}

#[tokio::test]
async fn a_custom_text_is_sent_as_typed_and_confirm_rewrite_adds_to_it() {
    let custom = "Go on: \"$1\" {name} <b>%s</b>\n第二行";
    let [english, chinese] = resume_texts(json!({ "resumeText": custom, "confirmRewrite": true })).await;
    assert_eq!(english, format!("[Stall Guard] {custom}\nDo not restate the plan; get straight to work."));
    assert_eq!(chinese, format!("[断流守卫] {custom}\n不要复述计划，直接动手。"));
}

#[tokio::test]
async fn fifty_sessions_that_stall_together_are_each_resumed_once() {
    let dsh = Dsh::borrow(json!({})).await;
    let gate = e2e::Gate::default();
    let mut sessions = Vec::new();
    for _ in 0..50 {
        sessions.push(dsh.play([Reply::stall().held_by(&gate)]).await);
    }
    gate.open();
    for session in &sessions {
        resumed_once(&dsh, session).await;
    }
}
