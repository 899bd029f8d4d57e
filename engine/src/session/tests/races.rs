use super::*;
use crate::ending::Work;
use crate::record::Veto;

const SENDING: Status = Status::Sending { by: Sender::Auto };

#[test]
fn a_row_says_resumed_only_once_the_host_has_confirmed_it() {
    let mut t = Timeline::new(json!({}));
    t.ends(|_| ()).expect(Status::Judging, 0).judged_a_stall().opens_turn().expect(SENDING, 1);
    assert!(!t.actions.contains(&Action::Host(HostAction::Settled { turn: 1 })));
    t.host_answers(SendResult::Sent).expect(RESUMED, 1);
    assert_eq!(t.actions.last(), Some(&Action::Host(HostAction::Settled { turn: 1 })));
}

#[test]
fn a_verdict_that_arrives_after_the_user_typed_resumes_nothing() {
    let mut t = Timeline::new(json!({}));
    t.ends(|_| ()).user_types();
    assert_eq!(t.actions.last(), Some(&Action::Host(HostAction::Settled { turn: 1 })));
    t.judged_a_stall().expect(Status::Superseded, 0);
    assert_eq!(t.try_event(UserEvent::Clicked(1, Click::Continue)), Err(Refusal::MovedOn));
}

#[test]
fn a_prompt_retires_a_countdown() {
    Timeline::new(json!({ "graceMs": 5000 })).stalls().user_types().timer_fires().expect(Status::Superseded, 0);
}

#[test]
fn a_stopped_turn_is_resumed_by_nobody() {
    let mut t = Timeline::new(json!({}));
    t.ends(|ending| ending.reason = EndReason::Aborted).expect(Status::LeftAlone(Veto::Stopped), 0);
    assert_eq!(
        (t.try_event(UserEvent::Clicked(1, Click::Continue)), t.judge_calls()),
        (Err(Refusal::NotApplicable), 0)
    );
}

#[test]
fn a_refusal_gives_the_round_back_and_silence_does_not() {
    for (outcome, status, rounds) in [
        (SendResult::MovedOn, Status::Superseded, 0),
        (SendResult::Busy, Status::Superseded, 0),
        (SendResult::Gone, Status::Superseded, 0),
        (SendResult::StateChanged, Status::Held(Hold::StateChanged), 0),
        (SendResult::Unknown, Status::Held(Hold::Unconfirmed), 1),
    ] {
        Timeline::new(json!({})).stalls().host_answers(outcome).expect(status, 1).expect_rounds(rounds);
    }
}

#[test]
fn an_ending_that_is_reported_again_is_only_acknowledged() {
    let mut t = Timeline::new(json!({ "mode": "suggest" }));
    t.ends(|_| ()).stalls().actions.clear();
    t.ends(|_| ()).judged_a_stall();
    assert_eq!(
        (&t.actions[..], t.session.records.len()),
        (&[Action::Host(HostAction::Settled { turn: 1 }), Action::Host(HostAction::Settled { turn: 1 })][..], 1)
    );

    t.session.records.clear();
    assert!(t.ends(|_| ()).session.records.is_empty(), "a pruned ending came back");
}

#[test]
fn two_clicks_send_one_resume() {
    let mut t = Timeline::new(json!({ "mode": "suggest" }));
    t.stalls().event(UserEvent::Clicked(1, Click::Continue));
    assert_eq!(t.try_event(UserEvent::Clicked(1, Click::Continue)), Err(Refusal::AlreadyResumed));
    t.host_sends();
    assert_eq!(t.try_event(UserEvent::Clicked(1, Click::Continue)), Err(Refusal::AlreadyResumed));
    t.expect(Status::Resumed { by: Sender::User }, 1);
}

#[test]
fn a_refused_click_leaves_the_row_waiting_as_it_was() {
    let mut t = Timeline::new(json!({ "mode": "suggest" }));
    t.stalls()
        .event(UserEvent::Clicked(1, Click::Continue))
        .host_answers(SendResult::Busy)
        .expect(Status::Held(Hold::SuggestMode), 1);
    assert_eq!((t.latest().is_waiting(), t.notices()), (true, 1));
}

#[test]
fn continue_during_a_countdown_sends_once_and_spends_nothing() {
    let mut t = Timeline::new(json!({ "graceMs": 5000 }));
    t.stalls().expect_rounds(1).event(UserEvent::Clicked(1, Click::Continue)).timer_fires().host_sends();
    t.expect(Status::Resumed { by: Sender::User }, 1).expect_rounds(0);
}

#[test]
fn a_countdown_sends_at_its_end_unless_the_user_stops_it() {
    let start = || {
        let mut t = Timeline::new(json!({ "graceMs": 5000 }));
        t.stalls().expect(Status::Scheduled { by: Sender::Auto, due: 5000 }, 0);
        t
    };
    start().timer_fires().expect(SENDING, 1);
    for (click, status) in [
        (UserEvent::Clicked(1, Click::Cancel), Status::Held(Hold::Cancelled)),
        (UserEvent::Clicked(1, Click::Dismiss), Status::Dismissed),
        (UserEvent::Paused(true), Status::Held(Hold::Paused)),
    ] {
        start().event(click).expect(status, 0).timer_fires().expect(status, 0).expect_rounds(0);
    }
}

#[test]
fn config_and_pause_are_read_again_just_before_sending() {
    let cases: [(fn(&mut Timeline), _); 5] = [
        (|t| t.all_paused = true, Hold::Paused),
        (|t| t.config = None, Hold::ConfigChanged),
        (|t| t.config = Some(config(json!({ "enabled": false }))), Hold::ConfigChanged),
        (|t| t.config = Some(config(json!({ "mode": "suggest" }))), Hold::SuggestMode),
        (|t| t.config = Some(config(json!({ "autoRounds": 0 }))), Hold::BudgetSpent),
    ];
    for (change, hold) in cases {
        let mut counting_down = Timeline::new(json!({ "graceMs": 5000 }));
        change(counting_down.stalls());
        counting_down.timer_fires().expect(Status::Held(hold), 0).expect_rounds(0);

        let mut judging = Timeline::new(json!({}));
        change(judging.ends(|_| ()));
        judging.judged_a_stall().expect(Status::Held(hold), 0);
    }
}

#[test]
fn dismiss_while_judging_outranks_the_verdict() {
    Timeline::new(json!({}))
        .ends(|_| ())
        .event(UserEvent::Clicked(1, Click::Dismiss))
        .judged_a_stall()
        .expect(Status::Dismissed, 0);
}

#[test]
fn after_a_restart_whatever_was_pending_waits_and_its_round_stays_spent() {
    let waits = Status::Held(Hold::Restarted);
    Timeline::new(json!({})).ends(|_| ()).restarts().stalls().expect(waits, 0);
    Timeline::new(json!({})).stalls().restarts().stalls().expect(waits, 1).expect_rounds(1);
    let mut t = Timeline::new(json!({ "graceMs": 5000 }));
    t.stalls().restarts().timer_fires().expect(waits, 0).expect_rounds(1);
    t.event(UserEvent::Clicked(1, Click::Continue)).host_sends();
}

#[test]
fn a_deferred_ending_is_looked_at_again_when_its_work_ends() {
    let working = |ending: &mut Ending| {
        ending.work = Some(vec![Work { label: "build".into(), for_request: true, ..Default::default() }]);
        ending.closing.text = "The build runs in the background, and I am waiting for it.".into();
    };
    let mut t = Timeline::new(json!({}));
    t.ends(working);
    t.event(HostEvent::WorkEnded(t.ending(working))).expect(Status::Deferred, 0);
    t.event(HostEvent::WorkEnded(t.ending(|_| ())));
    t.judged_a_stall().expect(SENDING, 1);
    assert_eq!((t.session.records.len(), t.judge_calls()), (1, 1));

    let mut woken = Timeline::new(json!({}));
    let late = HostEvent::WorkEnded(woken.ending(|_| ()));
    woken.ends(working).opens_turn().event(late).expect(Status::Superseded, 0);
}

#[test]
fn the_end_of_work_never_brings_up_an_ending_that_was_not_deferred() {
    let mut t = Timeline::new(json!({}));
    assert!(t.event(HostEvent::WorkEnded(t.ending(|_| ()))).session.records.is_empty());
}

#[test]
fn of_what_a_dead_host_left_only_a_crash_is_resumed_and_only_if_chosen() {
    let found = |resume_on: Value, reason: EndReason| {
        let mut t = Timeline::new(json!({ "resumeOn": resume_on }));
        t.event(HostEvent::Found(
            Inquiry { turn: 1, host_died: true, host_quit: false },
            Some(t.ending(|ending| ending.reason = reason)),
        ))
        .status()
    };
    assert_eq!(found(Value::Null, EndReason::Interrupted), Status::Held(Hold::KindNotChosen));
    assert_eq!(found(json!(["crash"]), EndReason::Interrupted), SENDING);
    assert_eq!(found(json!(["crash", "max-tokens"]), EndReason::MaxTokens), Status::Held(Hold::Restarted));
}

#[test]
fn a_resume_that_a_dead_host_confirmed_and_never_logged_waits_with_continue() {
    let mut t = Timeline::new(json!({}));
    let logged = t.ending(|_| ());
    t.stalls()
        .host_sends()
        .event(HostEvent::Found(Inquiry { turn: 2, host_died: true, host_quit: false }, Some(logged)));
    t.expect(Status::Held(Hold::Unconfirmed), 1).expect_rounds(1);
    t.event(UserEvent::Clicked(1, Click::Continue)).expect(Status::Sending { by: Sender::User }, 2);
}

#[test]
fn an_archived_session_neither_waits_nor_counts_down() {
    let mut t = Timeline::new(json!({ "graceMs": 5000 }));
    t.stalls().event(HostEvent::Left).timer_fires().expect(Status::Superseded, 0);
    assert!(!Timeline::new(json!({ "mode": "suggest" })).stalls().event(HostEvent::Left).latest().is_waiting());
}

#[test]
fn a_countdown_that_outlives_its_host_goes_on_only_once_the_next_has_read_the_log() {
    let inquiry = Inquiry { turn: 1, host_died: true, host_quit: false };
    let mut t = Timeline::new(json!({ "mode": "overnight", "graceMs": 5000 }));
    t.stalls().actions.clear();
    t.event(TimerEvent::Restarted(inquiry));
    assert!(t.actions.contains(&HostAction::Inspect { inquiry }.into()));
    assert_eq!(t.count(|action| matches!(action, Action::Wake { .. })), 0);
    t.event(HostEvent::Found(inquiry, Some(t.ending(|_| ())))).timer_fires().expect(SENDING, 1).expect_rounds(1);
}

#[test]
fn a_job_whose_session_is_gone_at_its_resume_is_not_left_running() {
    let mut t = Timeline::new(json!({}));
    assert_eq!(t.stalls().host_answers(SendResult::Gone).outcome(), crate::job::Outcome::Stopped);
}
