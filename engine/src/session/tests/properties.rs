//! Invariants 2 to 4 under any order of events. The host here is careless: it checks nothing before it sends, and
//! answers late, so the engine alone has to keep them.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::{Config as Runner, RngSeed};

use super::*;
use crate::ending::Work;

#[derive(Clone, Debug)]
enum Move {
    UserTypes,
    PluginOpensTurn,
    Ends(fn(&mut Ending)),
    WorkEnds,
    Judged,
    /// The user sets a finish line, a turn is judged finished, or a check ends with this status.
    Until,
    Claims,
    Checked(i32),
    /// Makes an event for the turn that many before the last.
    Late(fn(Turn) -> Event, u32),
    Answers(SendResult),
    Restarts,
    Pauses(bool),
}

fn moves() -> impl Strategy<Value = Move> {
    let endings: Vec<fn(&mut Ending)> = vec![
        |_| (),
        |ending| ending.reason = EndReason::MaxTokens,
        |ending| ending.reason = EndReason::Error { code: "SERVER".into(), message: String::new() },
        |ending| ending.reason = EndReason::Aborted,
        |ending| ending.state.queued = true,
        |ending| {
            ending.work = Some(vec![Work { label: String::new(), for_request: true, ..Default::default() }]);
            ending.closing.text = "I am waiting for the build to end.".into();
        },
    ];
    let due = |turn| TimerEvent::Due(turn).into();
    let late: Vec<fn(Turn) -> Event> = vec![
        due,
        due,
        |turn| UserEvent::Clicked(turn, Click::Continue).into(),
        |turn| UserEvent::Clicked(turn, Click::Dismiss).into(),
        |turn| UserEvent::Clicked(turn, Click::Cancel).into(),
    ];
    let refusals = vec![SendResult::MovedOn, SendResult::Busy, SendResult::StateChanged, SendResult::Unknown];
    prop_oneof![
        1 => Just(Move::UserTypes),
        1 => Just(Move::PluginOpensTurn),
        10 => prop::sample::select(endings).prop_map(Move::Ends),
        2 => Just(Move::WorkEnds),
        5 => Just(Move::Judged),
        1 => Just(Move::Until),
        4 => Just(Move::Claims),
        4 => prop::sample::select(vec![0, 1, 1, 127]).prop_map(Move::Checked),
        8 => (prop::sample::select(late), 0..2u32).prop_map(|(event, back)| Move::Late(event, back)),
        8 => Just(Move::Answers(SendResult::Sent)),
        2 => prop::sample::select(refusals).prop_map(Move::Answers),
        1 => Just(Move::Restarts),
        1 => prop::bool::weighted(0.3).prop_map(Move::Pauses),
    ]
}

#[derive(Default)]
struct Host {
    /// Resumes that were handed over and not refused: their turn, human message and whether they spent a round.
    resumes: BTreeMap<Turn, (i64, bool)>,
    unanswered: Option<Turn>,
    /// How the last turn ended, once it has.
    ended: Option<fn(&mut Ending)>,
    /// Turns that the user stopped, queued over, dismissed or cancelled.
    taken_by_user: BTreeSet<Turn>,
}

fn is_verified(t: &Timeline) -> bool {
    t.session.jobs.last().is_some_and(|job| job.proof.verified)
}

impl Host {
    fn play(&mut self, next: &Move, t: &mut Timeline) {
        let turn = t.turn;
        match *next {
            Move::UserTypes => _ = t.user_types(),
            Move::PluginOpensTurn => _ = t.opens_turn(),
            Move::Ends(how) => {
                let ending = t.ending(*self.ended.get_or_insert(how));
                if ending.reason == EndReason::Aborted || ending.state.queued {
                    self.taken_by_user.insert(turn);
                }
                t.event(HostEvent::TurnEnded(ending));
            }
            Move::WorkEnds if self.ended.is_some() => _ = t.event(HostEvent::WorkEnded(t.ending(|_| ()))),
            Move::Judged if !t.session.records.is_empty() => _ = t.judged_a_stall(),
            // By the ledger, so that the mode and its budget stay as they are.
            Move::Until => t.session.ledger.finish_line = Some("make check".into()),
            Move::Claims if !t.session.records.is_empty() => _ = t.judge_says(json!({ "verdict": "finished" })),
            Move::Checked(status) => {
                let was_checking =
                    t.session.record(turn).is_some_and(|record| matches!(record.state, State::Checking { .. }));
                let was_verified = is_verified(t);
                t.check_exits(status);
                assert_eq!(is_verified(t), was_verified && !was_checking || was_checking && status == 0);
            }
            Move::Late(event, back) => {
                let event = event(turn.saturating_sub(back));
                if let (Ok(()), Event::User(UserEvent::Clicked(turn, Click::Dismiss | Click::Cancel))) =
                    (t.try_event(event.clone()), event)
                {
                    self.taken_by_user.insert(turn);
                }
            }
            Move::Answers(outcome) => self.answer(outcome, t),
            Move::Restarts => {
                t.event(TimerEvent::Restarted(Inquiry { turn, host_died: false, host_quit: false }));
                self.answer(SendResult::Sent, t);
            }
            Move::Pauses(paused) => _ = t.event(UserEvent::Paused(paused)),
            Move::WorkEnds | Move::Judged | Move::Claims => {}
        }
        if t.turn != turn {
            self.ended = None;
        }
    }

    fn answer(&mut self, outcome: SendResult, t: &mut Timeline) {
        let Some(turn) = self.unanswered.take() else { return };
        if matches!(outcome, SendResult::Sent | SendResult::Unknown) {
            t.opens_turn();
        } else {
            self.resumes.remove(&turn);
        }
        t.event(HostEvent::Answered(turn, outcome));
    }

    fn check(&mut self, next: &Move, t: &mut Timeline, rounds: usize) {
        for action in std::mem::take(&mut t.actions) {
            if let Action::Host(HostAction::Check { turn, .. }) = action {
                assert!(
                    turn == t.turn && !self.taken_by_user.contains(&turn) && !t.session.ledger.paused,
                    "a check over the user"
                );
            }
            let Action::Host(HostAction::Resume(Resume { expect_turn: turn, expect_state, .. })) = action else {
                continue;
            };
            let is_automatic = expect_state.is_some();
            let spends = t.status() == Status::Sending { by: Sender::Auto };
            assert!(self.resumes.insert(turn, (t.request_seq, spends)).is_none(), "two resumes for one ending");
            let spent = self.resumes.values().filter(|resume| **resume == (t.request_seq, true)).count();
            assert!(spent <= rounds, "over budget");
            assert_eq!(turn, t.turn, "a resume over a newer turn");
            assert!(!is_automatic || !(self.taken_by_user.contains(&turn) || t.session.ledger.paused), "over the user");
            assert!(is_automatic || matches!(next, Move::Late(..)), "a click that nobody made");
            self.unanswered = Some(turn);
        }
    }
}

proptest! {
    #![proptest_config(Runner { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Runner::default() })]

    #[test]
    fn no_order_of_events_resumes_twice_overspends_or_talks_over_the_user(
        moves in prop::collection::vec(moves(), 0..120),
        rounds in 0..3usize,
        grace in prop::sample::select(vec![0, 1000]),
        outage in 0..2u32,
    ) {
        let mut t = Timeline::new(json!({ "autoRounds": rounds, "graceMs": grace, "outageMinutes": outage }));
        let mut host = Host::default();
        for next in &moves {
            t.now += 5000;
            host.play(next, &mut t);
            host.check(next, &mut t, rounds);
        }
    }
}
