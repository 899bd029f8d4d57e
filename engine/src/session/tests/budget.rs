use super::*;

#[test]
fn only_a_human_message_refills_the_budget() {
    let mut t = Timeline::new(json!({}));
    t.stalls().host_sends().stalls().host_sends().stalls().expect(Status::Held(Hold::BudgetSpent), 2);
    assert_eq!(t.notices(), 1);
    t.restarts().event(UserEvent::Clicked(3, Click::Continue)).host_sends();
    t.stalls().expect(Status::Held(Hold::BudgetSpent), 3).expect_rounds(2);
    t.opens_turn().stalls().expect(Status::Held(Hold::BudgetSpent), 3);
    t.user_types().stalls().host_sends().expect(RESUMED, 4).expect_rounds(1);
}

#[test]
fn a_resume_that_brings_the_same_ending_and_no_call_is_the_last() {
    let again =
        |text: &'static str| move |ending: &mut Ending| (ending.tool_calls, ending.closing.text) = (0, text.into());
    let mut t = Timeline::new(json!({ "autoRounds": 9 }));
    t.stalls().host_sends().ends(again("Next, the lexer:")).judged_a_stall().host_sends();
    t.ends(again("next the  lexer：")).judged_a_stall().expect(Status::Held(Hold::NoProgress), 2);
    t.opens_turn().stalls().expect(Status::Held(Hold::NoProgress), 2);
    t.user_types().ends(again("Next, the lexer:")).judged_a_stall().host_sends();
}

#[test]
fn the_same_transient_error_spends_rounds_and_no_more() {
    let mut t = Timeline::new(json!({ "autoRounds": 3 }));
    t.fails().host_sends().fails().host_sends().fails().host_sends().fails();
    t.expect(Status::Held(Hold::BudgetSpent), 3);
    assert_eq!((t.latest().reason.as_str(), t.judge_calls()), ("SERVER: bad gateway", 0));
}

#[test]
fn a_session_resumed_before_its_budget_was_lost_waits_for_a_human() {
    let mut t = Timeline::new(json!({}));
    t.ends(|ending| ending.state.resumed = true).judged_a_stall().expect(Status::Held(Hold::BudgetLost), 0);
    t.user_types().stalls().host_sends();
    t.ends(|ending| ending.state.resumed = true).judged_a_stall().host_sends();
}

#[test]
fn an_outage_is_retried_with_growing_pauses_outside_the_rounds_until_its_time_is_up() {
    let mut t = Timeline::new(json!({ "autoRounds": 1, "outageMinutes": 30 }));
    let mut pauses = Vec::new();
    while let Status::Scheduled { by: Sender::Outage, due } = t.fails().status() {
        pauses.push(due - t.now);
        t.timer_fires().host_sends();
    }
    t.expect(Status::Held(Hold::OutageOver), pauses.len()).expect_rounds(0);
    assert_eq!(t.now, 30 * 60_000);
    for (tries, pause) in pauses[..pauses.len() - 1].iter().enumerate() {
        let full = (2000 << tries).min(300_000);
        assert!((full / 2..=full).contains(pause), "{pauses:?}");
    }
    assert_ne!(pauses[8], pauses[9], "there is no jitter");
    t.user_types().fails().timer_fires().host_sends();
}

#[test]
fn a_second_outage_has_its_own_time_once_the_job_has_recovered_from_the_first() {
    let mut t = Timeline::new(json!({ "outageMinutes": 10 }));
    t.fails().timer_fires().host_sends().stalls().host_sends();
    t.now += 3 * 3_600_000;
    t.fails().timer_fires().host_sends().expect(Status::Resumed { by: Sender::Outage }, 3);
}

#[test]
fn a_resume_has_recovered_when_the_next_turn_makes_progress_or_finishes() {
    let recovered = |(tool, verdict): (&str, &str)| {
        let mut t = Timeline::new(json!({}));
        let mut step = new_step(1);
        step.calls[0].tool = tool.into();
        t.stalls().host_sends().ends(|ending| ending.job.steps = vec![step]);
        t.judge_says(json!({ "verdict": verdict })).session.records[0].recovered
    };
    let next_turns =
        [("edit", "continue"), ("todo_write", "finished"), ("todo_write", "continue"), ("plan", "uncertain")];
    assert_eq!(next_turns.map(recovered), [Some(true), Some(true), Some(false), None]);
}
