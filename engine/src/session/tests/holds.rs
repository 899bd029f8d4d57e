use super::*;

/// The stall waits, the user is told once, and Continue overrides the hold without a look at the host's state.
#[track_caller]
fn expect_held(t: &mut Timeline, hold: Hold) {
    t.expect(Status::Held(hold), 0).expect_rounds(0);
    assert_eq!((t.latest().is_waiting(), t.notices()), (true, 1));
    t.event(UserEvent::Clicked(1, Click::Continue));
    assert_eq!((&t.last_resume().expect_state, t.last_resume().ahead), (&None, true));
    t.host_sends().expect_rounds(0);
}

#[test]
fn the_configuration_holds_a_stall() {
    for (changes, hold) in [
        (json!({ "mode": "suggest" }), Hold::SuggestMode),
        (json!({ "allowPrematureStop": true }), Hold::StopAllowed),
        (json!({ "resumeOn": ["blank"] }), Hold::KindNotChosen),
        (json!({ "autoRounds": 0 }), Hold::BudgetSpent),
    ] {
        expect_held(Timeline::new(changes).stalls(), hold);
    }
}

#[test]
fn a_paused_session_is_still_judged_and_lifting_the_pause_sends_nothing() {
    let mut t = Timeline::new(json!({}));
    expect_held(t.event(UserEvent::Paused(true)).stalls().event(UserEvent::Paused(false)), Hold::Paused);
}

#[test]
fn a_rule_holds_what_the_judge_calls_a_stall() {
    let cases: [(fn(&mut Ending), _); 3] = [
        (|ending| ending.state.refused = true, Hold::Denied),
        (|ending| ending.state.plan_mode = true, Hold::PlanMode),
        (|ending| ending.closing.text = "Checking the file.\n".repeat(40), Hold::Repetition),
    ];
    for (change, hold) in cases {
        expect_held(Timeline::new(json!({})).ends(change).judged_a_stall(), hold);
    }
}

#[test]
fn the_judge_can_hold_a_stall() {
    for (word, hold) in [("irreversible", Hold::Irreversible), ("partial", Hold::Partial), ("unbacked", Hold::Unbacked)]
    {
        let answer = json!({ "verdict": "continue", "hold": word });
        expect_held(Timeline::new(json!({})).ends(|_| ()).judge_says(answer), hold);
    }
}

#[test]
fn an_irreversible_step_is_held_though_no_judge_flags_it_unless_that_is_switched_off() {
    let push = "Force-pushing the rewritten history:";
    expect_held(Timeline::new(json!({})).ends_saying(push).judged_a_stall(), Hold::Irreversible);
    let leaked = format!("{push}\n<tool_call>\n<function=bash>");
    expect_held(Timeline::new(json!({})).ends_saying(&leaked), Hold::Irreversible);

    let answer = json!({ "verdict": "continue", "hold": "irreversible" });
    Timeline::new(json!({ "holdIrreversible": false })).ends_saying(push).judge_says(answer).host_sends();
}

#[test]
fn an_automatic_resume_asks_the_host_to_compare_its_state() {
    let mut t = Timeline::new(json!({ "resumeStyle": "plain" }));
    let Resume { text, expect_state, detour, ahead, .. } = t.stalls().last_resume();
    assert_eq!(
        (&text[..], expect_state.as_deref(), detour, ahead),
        ("[Stall Guard] Continue", Some("state"), &None, &false)
    );
}

#[test]
fn prompts_that_an_error_has_stranded_wait_for_continue() {
    let mut t = Timeline::new(json!({}));
    t.ends(|ending| {
        (ending.reason, ending.state.stranded) = (EndReason::Error { code: "SERVER".into(), message: "".into() }, true);
    });
    expect_held(&mut t, Hold::PromptsStranded);
}
