//! Every wait has an end: questions, tools, background work, goals and subagents.

use proptest::prelude::*;
use proptest::test_runner::{Config as Runner, RngSeed};

use super::facts::half_done;
use super::overnight::{error, night};
use super::*;
use crate::ending::{Goal, Parent, Work};
use crate::incident::Trouble;
use crate::job::{Outcome, Pending};

const SENDING: Status = Status::Sending { by: Sender::Auto };
const WAITS: &str = "The download runs in the background, and I am waiting for it to end.";

fn question() -> Pending {
    Pending::Question { text: "Which format?".into(), options: vec!["ISO".into(), "Epoch".into()] }
}

fn with_work(text: &'static str, silent_seconds: u32) -> impl FnOnce(&mut Ending) {
    move |ending| {
        ending.work =
            Some(vec![Work { label: "job: curl".into(), for_request: true, is_command: true, silent_seconds }]);
        ending.closing.text = text.into();
    }
}

impl Timeline {
    fn standing(&self) -> Box<Standing> {
        Box::new(self.ending(|_| ()).standing)
    }

    fn asks(&mut self, prompt: Pending) -> &mut Self {
        self.event(HostEvent::Prompting(self.standing(), 1, prompt))
    }

    fn ends_asking(&mut self, text: &str) -> &mut Self {
        self.ends(|ending| {
            half_done(1)(ending);
            ending.closing.text = text.into();
        });
        self.judge_says(json!({ "verdict": "finished", "awaits_user": true }))
    }

    fn finds(&mut self, host_died: bool, change: impl FnOnce(&mut Ending)) -> &mut Self {
        let ending = Some(self.ending(change));
        self.event(HostEvent::Found(Inquiry { turn: self.turn, host_died, host_quit: false }, ending))
    }

    fn pending(&self) -> &[Pending] {
        &self.session.jobs.last().unwrap().pending
    }
}

#[test]
fn an_open_question_is_reported_then_withdrawn_and_stays_on_the_job() {
    let mut t = night(json!({}));
    assert_eq!((t.asks(question()).timer_fires().now, t.outcome(), t.last_order()), (5000, Outcome::NeedsYou, None));
    assert!(
        matches!(t.timer_fires().last_order(), Some(Then::Cancel { text }) if text.contains("nothing is approved"))
    );
    assert_eq!((t.now, t.pending()), (600_000, &[question()][..]));
    assert_eq!(t.claims(|_| ()).expect(Status::Held(Hold::Pending), 0).outcome(), Outcome::NeedsYou);

    for (mut t, prompt) in [
        (night(json!({ "awaySeconds": 0 })), question()),
        (night(json!({})), Pending::PlanReview),
        (Timeline::new(json!({})), question()),
    ] {
        t.asks(prompt).timer_fires().now = 86_400_000;
        assert_eq!((t.event(TimerEvent::Due(1)).last_order(), t.outcome()), (None, Outcome::NeedsYou));
    }
}

#[test]
fn a_plan_review_is_reported_however_short_the_wait_for_other_answers() {
    let mut t = night(json!({ "awaySeconds": 1 }));
    assert_eq!((t.asks(Pending::PlanReview).timer_fires().now, t.outcome()), (5000, Outcome::NeedsYou));
    assert!(matches!(t.latest().state, State::Asking { is_told: true, .. }));
}

#[test]
fn a_question_waits_again_after_the_machine_has_slept() {
    const MORNING: Millis = 8 * 3_600_000;
    let mut t = night(json!({}));
    t.asks(question()).timer_fires().now = MORNING;
    assert_eq!(t.event(TimerEvent::Due(1)).last_order(), None);
    assert!(matches!(t.timer_fires().last_order(), Some(Then::Cancel { .. })) && t.now == MORNING + 600_000);

    let mut t = night(json!({}));
    t.ends_asking("Should dates be ISO strings or numbers?").now = MORNING;
    t.event(TimerEvent::Due(1)).expect(Status::Asking, 0).timer_fires().expect(SENDING, 1);
    assert_eq!(t.now, MORNING + 600_000);
}

#[test]
fn the_machine_is_kept_awake_overnight_until_the_job_has_ended() {
    let asked = |t: &Timeline| {
        Vec::from_iter(t.actions.iter().filter_map(|it| if let Action::KeepAwake(is) = it { Some(*is) } else { None }))
    };
    assert_eq!(asked(night(json!({})).claims(|_| ())), [true, false]);
    assert_eq!(asked(Timeline::new(json!({})).claims(|_| ())), [false; 0]);
}

#[test]
fn a_question_that_a_restart_took_away_stays_on_the_job() {
    let mut t = night(json!({}));
    t.asks(question()).finds(true, |ending| ending.reason = EndReason::Interrupted).expect(SENDING, 1);
    assert!(t.last_resume().text.contains("Nobody is here") && t.pending() == [question()]);
}

#[test]
fn a_closing_question_with_work_left_is_resumed_once_and_kept_unless_it_only_asks_to_go_on() {
    for (text, kept) in [("Shall I continue with the other three?", 0), ("Should dates be ISO strings or numbers?", 1)]
    {
        let mut t = night(json!({}));
        t.ends_asking(text).expect(Status::Asking, 0).timer_fires().expect(SENDING, 1);
        assert_eq!((t.now, t.pending().len()), (600_000, kept));
        assert_eq!(t.host_sends().ends_asking(text).outcome(), Outcome::NeedsYou);
        assert!(!t.latest().state.is_pending());
    }
    Timeline::new(json!({})).ends_asking("Shall I continue?").expect(Status::Closed, 0);
}

#[test]
fn background_work_defers_only_a_reply_that_waits_and_only_while_it_lives() {
    night(json!({})).ends(with_work("The dev server is up. Now let me check the page:", 0)).expect(Status::Judging, 0);
    night(json!({}))
        .ends(with_work("The page is added and works. The task is complete.", 0))
        .expect(Status::Judging, 0);
    for (mut t, status) in [(night(json!({})), SENDING), (Timeline::new(json!({})), Status::Held(Hold::Stuck))] {
        t.ends(with_work(WAITS, 0)).timer_fires().finds(false, with_work(WAITS, 60)).expect(Status::Deferred, 0);
        assert_eq!(t.timer_fires().finds(false, with_work(WAITS, 1800)).status(), status);
        assert_eq!((t.now, &t.latest().grounds.work[..]), (3_540_000, &["job: curl".to_owned()][..]));
    }
}

#[test]
fn a_goal_is_rearmed_after_trouble_and_paused_when_its_rounds_bring_nothing() {
    let round = |goal, steps: u32| {
        move |ending: &mut Ending| {
            (ending.state.goal, ending.job.steps) = (Some(goal), (1..=steps).map(new_step).collect())
        }
    };
    let mut t = night(json!({ "autoRounds": 1 }));
    t.ends(round(Goal::Armed, 1)).expect(Status::LeftAlone(Veto::Goal), 0);
    assert!(t.opens_turn().ends(round(Goal::Disarmed, 1)).expect(SENDING, 1).last_resume().by_goal);
    t.host_sends()
        .ends(round(Goal::Armed, 1))
        .host_sends()
        .ends(round(Goal::Armed, 1))
        .expect(Status::Held(Hold::BudgetSpent), 2);
    assert_eq!(t.count(|action| *action == Action::Host(HostAction::PauseGoal)), 1);

    night(json!({})).ends(round(Goal::Paused, 0)).expect(Status::LeftAlone(Veto::Stopped), 0);
    assert_eq!(night(json!({})).ends(round(Goal::Blocked, 0)).outcome(), Outcome::NeedsYou);
    Timeline::new(json!({})).ends(round(Goal::Disarmed, 0)).expect(Status::Held(Hold::GoalDisarmed), 0);
}

#[test]
fn a_subagent_spends_its_jobs_rounds_and_tokens_and_changes_neither_its_route_nor_its_outcome() {
    let mut t = night(json!({ "autoRounds": 1, "fallbackRoutes": ["relay/backup"] }));
    t.event(HostEvent::Stepped(t.standing()));
    t.session.subagent = Some("child".into());
    let of_child = |ending: &mut Ending| {
        (ending.session, ending.job.tokens) = ("child".into(), 700);
        ending.parent = Some(Parent { session: "s".into(), request_seq: 1 });
    };
    t.ends(of_child).judged_a_stall().host_sends();
    let seen = Box::new(t.ending(of_child).standing);
    assert!(matches!(
        t.event(HostEvent::Troubled(seen, 1, error("SERVER", "503"))).last_order(),
        Some(Then::Retry { .. })
    ));
    let (budget, job) = (&t.session.ledger.budget, &t.session.jobs[0]);
    assert_eq!(
        (budget.rounds(), budget.route(), job.tokens, job.remedies, job.outcome),
        (1, ROUTE, 700, 2, Outcome::Running)
    );
    assert!(t.session.ledger.gate.is_on);
}

/// What the host is doing, as far as it bears on whether the job is silent.
#[derive(Default)]
struct Night {
    is_running: bool,
    ended: Option<Box<Ending>>,
    /// The guard awaits a judge, a check, the answer to a resume, or its timer.
    is_awaiting: bool,
    timer: Option<Millis>,
    is_told: bool,
}

impl Night {
    fn play(&mut self, t: &mut Timeline, choice: u8) {
        let state = t.session.record(t.turn).map(|record| record.state.clone());
        let is_free = matches!(state, None | Some(State::Running));
        match (self.is_running, choice) {
            (true, 0) if is_free => _ = t.asks(question()),
            (true, 1) if is_free => _ = t.meets(ROUTE, error("SERVER", "503")),
            (true, 2) if is_free => _ = t.meets(ROUTE, Trouble::IdleTool { label: "sleep".into(), seconds: 9 }),
            (true, 3..=9) if is_free || matches!(state, Some(State::Closing(_))) => {
                let ending = t.ending(|ending| match choice {
                    3 => with_work(WAITS, 0)(ending),
                    4 => ending.state.goal = Some(Goal::Disarmed),
                    5 => ending.reason = EndReason::Error { code: "AUTH".into(), message: String::new() },
                    6 | 7 => half_done(t.turn)(ending),
                    _ => {}
                });
                (self.is_running, self.ended) = (false, Some(ending.clone()));
                t.event(HostEvent::TurnEnded(ending));
            }
            (false, 0..=3) if matches!(state, Some(State::Judging(_))) => {
                let verdict = ["continue", "finished", "finished", "unreadable"][usize::from(choice)];
                t.judge_says(json!({ "verdict": verdict, "awaits_user": choice == 2 }));
            }
            (false, 0..=2) if matches!(state, Some(State::Checking { .. })) => {
                _ = t.check_exits([0, 1, 127][usize::from(choice)])
            }
            (false, 0..=8) if matches!(state, Some(State::Sending { .. })) => self.open(t.host_sends()),
            (false, 10) => self.open(t.user_types()),
            (_, 11) => _ = t.types("until make check"),
            (false, 12) => {
                (self.timer, self.is_awaiting) = (None, false);
                t.event(TimerEvent::Restarted(Inquiry { turn: t.turn, host_died: false, host_quit: false }));
            }
            (_, 13..) => {
                let Some(at) = self.timer.take() else { return };
                t.now = t.now.max(at);
                t.event(TimerEvent::Due(t.turn));
            }
            _ => {}
        }
    }

    fn open(&mut self, t: &mut Timeline) {
        *self = Self { is_running: true, ..Self::default() };
        t.event(HostEvent::Stepped(t.standing()));
    }

    fn carry_out(&mut self, t: &mut Timeline) {
        while !t.actions.is_empty() {
            for action in std::mem::take(&mut t.actions) {
                match action {
                    Action::Wake { at, .. } => (self.timer, self.is_awaiting) = (Some(at), false),
                    Action::AskJudge { .. } | Action::Host(HostAction::Check { .. } | HostAction::Resume(_)) => {
                        (self.timer, self.is_awaiting) = (None, true)
                    }
                    Action::Host(HostAction::Settled { turn }) if turn == t.turn => {
                        (self.timer, self.is_awaiting) = (None, false)
                    }
                    Action::Host(HostAction::Inspect { inquiry }) if !self.is_running => {
                        let mut ending = self.ended.clone();
                        ending
                            .iter_mut()
                            .flat_map(|it| it.work.iter_mut().flatten())
                            .for_each(|it| it.silent_seconds = 9999);
                        t.event(HostEvent::Found(inquiry, ending));
                    }
                    Action::Notify(told) => self.is_told |= told.topic != Topic::Fallback,
                    _ => {}
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(Runner { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Runner::default() })]

    #[test]
    fn overnight_a_job_that_is_not_finished_has_a_timer_is_at_work_or_has_been_reported(
        choices in prop::collection::vec(0..16u8, 0..100),
        minutes in 0..2u32,
    ) {
        let (mut t, mut night) = (night(json!({ "outageMinutes": minutes })), Night::default());
        night.open(&mut t);
        for choice in choices {
            night.play(&mut t, choice);
            night.carry_out(&mut t);
            let state = t.session.record(t.turn).map(|record| &record.state);
            let is_at_work = night.is_awaiting || night.is_running && matches!(state, None | Some(State::Running | State::Closing(_)));
            prop_assert!(t.outcome() == Outcome::Finished || night.timer.is_some() || is_at_work || night.is_told, "{state:?}");
        }
    }
}

#[test]
fn a_silent_subagent_is_reported_where_the_guard_does_not_watch_its_turn() {
    for (mode, status) in [("auto-continue", Status::Held(Hold::Stuck)), ("overnight", Status::Deferred)] {
        let silent = |ending: &mut Ending| {
            with_work(WAITS, 9999)(ending);
            ending.work.iter_mut().flatten().for_each(|work| work.is_command = false);
        };
        let mut t = Timeline::new(json!({ "mode": mode }));
        t.ends(silent).now += 9_999_000;
        t.finds(false, silent).expect(status, 0);
    }
}

#[test]
fn a_goal_whose_host_dies_between_two_rounds_is_rearmed_or_reported() {
    for (mode, status) in [("overnight", SENDING), ("auto-continue", Status::Held(Hold::Restarted))] {
        let mut t = Timeline::new(json!({ "mode": mode }));
        t.ends(|ending| (ending.state.goal, ending.job.steps) = (Some(Goal::Armed), vec![new_step(1)]));
        let turn = t.expect(Status::LeftAlone(Veto::Goal), 0).session.promised_turn().unwrap();
        let logged = t.ending(|ending| ending.state.goal = Some(Goal::Disarmed));
        t.event(HostEvent::Found(Inquiry { turn, host_died: true, host_quit: false }, Some(logged)))
            .expect(status, (mode == "overnight").into());
    }
}
