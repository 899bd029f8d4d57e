use super::*;
use crate::record::{Source, Verdict};

const DONE: &str = "Done. The parser now handles nested quotes, and all 42 tests pass.";

#[test]
fn only_a_watched_turn_of_one_step_or_of_enough_steps_is_checked() {
    let is_checked = |changes: Value, change: fn(&mut Ending)| {
        let mut t = Timeline::new(changes);
        t.ends(change);
        assert_eq!(t.actions == [Action::Host(HostAction::Settled { turn: 1 })], t.session.records.is_empty());
        t.judge_calls() == 1
    };
    assert!(is_checked(json!({}), |_| ()));
    assert!(!is_checked(json!({ "enabled": false }), |_| ()));
    assert!(!is_checked(json!({}), |ending| ending.route = "relay/other".into()));
    assert!(!is_checked(json!({}), |ending| ending.parent = Some(Default::default())));
    assert!(is_checked(json!({ "minTurnSteps": 5 }), |ending| ending.steps = 1));
    assert!(!is_checked(json!({ "minTurnSteps": 5 }), |ending| ending.steps = 4));
    assert!(is_checked(json!({ "minTurnSteps": 5 }), |ending| ending.steps = 5));
}

#[test]
fn a_bad_configuration_checks_nothing_but_continue_still_works() {
    let mut t = Timeline::new(json!({ "mode": "suggest" }));
    t.stalls().config = None;
    t.event(UserEvent::Clicked(1, Click::Continue)).host_sends().ends(|_| ());
    assert_eq!((t.judge_calls(), t.session.records.len()), (1, 1));
}

#[test]
fn without_a_stall_nothing_is_sent_and_nothing_waits_but_continue_is_offered() {
    for (answer, verdict) in [
        (json!({ "verdict": "finished" }), Verdict::Finished),
        (json!({ "verdict": "uncertain" }), Verdict::Uncertain),
        (json!("continue"), Verdict::Failed),
    ] {
        let mut t = Timeline::new(json!({}));
        t.ends_saying(DONE).judge_says(answer).expect(Status::Closed, 0);
        let record = t.latest();
        assert_eq!((record.verdict(), record.allows(Click::Continue), t.notices()), (Some(verdict), true, 0));
    }
}

#[test]
fn the_model_judges_word_is_final() {
    Timeline::new(json!({})).ends(|_| ()).judge_says(json!({ "verdict": "finished" })).expect(Status::Closed, 0);
    Timeline::new(json!({})).ends_saying(DONE).judged_a_stall().host_sends();
}

#[test]
fn after_a_failed_judge_the_built_in_one_only_suggests() {
    let mut t = Timeline::new(json!({}));
    t.ends(|_| ()).judge_says(json!("nonsense")).expect(Status::Held(Hold::JudgeFailed), 0);
    assert_eq!((t.latest().verdict(), t.notices()), (Some(Verdict::Failed), 1));
}

#[test]
fn the_built_in_judge_resumes_with_no_model_call() {
    let mut t = Timeline::new(json!({ "judge": { "provider": "builtin" } }));
    t.ends(|_| ()).host_sends();
    assert!(matches!(t.latest().ruling.as_ref().unwrap().source, Source::Builtin { .. }) && t.judge_calls() == 0);
}

#[test]
fn a_suspicious_scope_asks_the_model_only_where_the_ending_is_not_plainly_finished() {
    let mut t = Timeline::new(json!({ "judgeScope": "suspicious" }));
    t.ends_saying(DONE).expect(Status::Closed, 0);
    assert_eq!(t.latest().verdict(), Some(Verdict::Finished));
    assert!(matches!(t.latest().ruling.as_ref().unwrap().source, Source::Screened { .. }));
    assert_eq!(t.user_types().ends(|_| ()).judge_calls(), 1);
}

#[test]
fn a_title_that_comes_late_reaches_the_record() {
    assert_eq!(
        Timeline::new(json!({})).ends(|_| ()).event(HostEvent::Titled("Parser".into())).latest().title,
        "Parser"
    );
}
