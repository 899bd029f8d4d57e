//! Races as timelines on a fake clock. Only [`Timeline`] touches the session's API.

mod budget;
mod facts;
mod holds;
mod meanings;
mod nights;
mod overnight;
mod properties;
mod races;
mod routes;
mod verdicts;
mod waits;

use serde_json::{Value, json};

use super::*;
use crate::Millis;
use crate::config::{Config, Layer, Topic};
use crate::ending::{Closing, EndReason, Ending, HostState, Request, Standing};
use crate::evidence::{ToolCall, ToolStep};
use crate::judge::failure::JudgeFailure;
use crate::judge::reply;
use crate::record::{Cost, Hold, Sender, Veto};

const ROUTE: &str = "relay/worker";
const RESUMED: Status = Status::Resumed { by: Sender::Auto };

/// As much of a [`State`] as a test names.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Status {
    Running,
    Retrying { due: Millis },
    Judging,
    Checking,
    Asking,
    Deferred,
    Scheduled { by: Sender, due: Millis },
    Sending { by: Sender },
    Resumed { by: Sender },
    Held(Hold),
    Dismissed,
    Superseded,
    LeftAlone(Veto),
    Closed,
}

/// Watches [`ROUTE`] and resumes by itself, unless `changes` say otherwise.
fn config(changes: Value) -> Config {
    let mut values = Layer::read(&json!({ "watchRoutes": [ROUTE], "mode": "auto-continue" })).values;
    values.extend(Layer::read(&changes).values);
    Config::read(&values).unwrap()
}

/// The `number`th step of a job, whose call is new and succeeds.
fn new_step(number: u32) -> ToolStep {
    let call = ToolCall { tool: "read".into(), result: number.to_string(), ok: true, ..ToolCall::default() };
    ToolStep { seq: number.into(), calls: vec![call] }
}

struct Timeline {
    session: Session,
    config: Option<Config>,
    all_paused: bool,
    now: Millis,
    /// The host's last turn, and its latest human message.
    turn: Turn,
    request_seq: i64,
    actions: Vec<Action>,
}

impl Timeline {
    fn new(changes: Value) -> Self {
        let (session, config) = (Session::default(), Some(config(changes)));
        Self { session, config, all_paused: false, now: 0, turn: 1, request_seq: 1, actions: Vec::new() }
    }

    fn try_event(&mut self, event: impl Into<Event>) -> Result<(), Refusal> {
        let context = Context { config: self.config.as_ref(), all_paused: self.all_paused, now: self.now };
        self.actions.extend(self.session.handle(&event.into(), context)?);
        Ok(())
    }

    #[track_caller]
    fn event(&mut self, event: impl Into<Event>) -> &mut Self {
        self.try_event(event).unwrap();
        self
    }

    /// A two-step turn that ends on a lead-in.
    fn ending(&self, change: impl FnOnce(&mut Ending)) -> Box<Ending> {
        let standing = Standing {
            session: "s".into(),
            turn: self.turn,
            route: ROUTE.into(),
            steps: 2,
            tool_calls: 1,
            requests: vec![Request { seq: self.request_seq, text: "Fix the parser, please".into() }],
            state: HostState { token: "state".into(), ..HostState::default() },
            ..Standing::default()
        };
        let closing = Closing { text: "Now let me patch it:".into(), ..Closing::default() };
        let mut ending = Ending { standing, closing, work: Some(Vec::new()), ..Ending::default() };
        change(&mut ending);
        Box::new(ending)
    }

    fn ends(&mut self, change: impl FnOnce(&mut Ending)) -> &mut Self {
        self.event(HostEvent::TurnEnded(self.ending(change)))
    }

    fn ends_saying(&mut self, text: &str) -> &mut Self {
        self.ends(|ending| ending.closing.text = text.into())
    }

    fn fails(&mut self) -> &mut Self {
        self.ends(|ending| {
            (ending.tool_calls, ending.closing.text) = (0, String::new());
            ending.reason = EndReason::Error { code: "SERVER".into(), message: "bad gateway".into() };
        })
    }

    fn judge_says(&mut self, answer: Value) -> &mut Self {
        let turn = self.latest().turn;
        let reply = reply::read(&answer.to_string()).ok_or(JudgeFailure::Unreadable);
        self.event(HostEvent::Judged(turn, Judgement { reply, cost: Cost::default() }))
    }

    fn judged_a_stall(&mut self) -> &mut Self {
        self.judge_says(json!({ "verdict": "continue", "reason": "it stops at a colon" }))
    }

    fn stalls(&mut self) -> &mut Self {
        self.ends(|_| ()).judged_a_stall()
    }

    fn opens_turn(&mut self) -> &mut Self {
        self.turn += 1;
        self.event(HostEvent::TurnStarted(self.turn))
    }

    fn user_types(&mut self) -> &mut Self {
        self.request_seq += 1;
        self.opens_turn()
    }

    fn host_answers(&mut self, outcome: SendResult) -> &mut Self {
        self.event(HostEvent::Answered(self.latest().turn, outcome))
    }

    #[track_caller]
    fn host_sends(&mut self) -> &mut Self {
        assert!(matches!(self.status(), Status::Sending { .. }), "{:?}", self.status());
        self.opens_turn().host_answers(SendResult::Sent)
    }

    /// Jumps to the last timer that was set, and fires it.
    fn timer_fires(&mut self) -> &mut Self {
        let wake = |action: &Action| if let Action::Wake { turn, at } = action { Some((*turn, *at)) } else { None };
        let (turn, at) = self.actions.iter().rev().find_map(wake).unwrap();
        self.now = at;
        self.event(TimerEvent::Due(turn))
    }

    /// The child alone has died.
    fn restarts(&mut self) -> &mut Self {
        self.event(TimerEvent::Restarted(Inquiry { turn: self.latest().turn, host_died: false, host_quit: false }))
    }

    fn latest(&self) -> &Record {
        self.session.records.last().unwrap()
    }

    fn status(&self) -> Status {
        match &self.latest().state {
            State::Running | State::Closing(_) => Status::Running,
            State::Retrying { plan, .. } => Status::Retrying { due: plan.due },
            State::Judging(_) => Status::Judging,
            State::Checking { .. } => Status::Checking,
            State::Asking { .. } | State::AwaitsAnswer { .. } => Status::Asking,
            State::Deferred => Status::Deferred,
            State::Scheduled(plan) => Status::Scheduled { by: plan.by, due: plan.due },
            State::Sending { plan, .. } => Status::Sending { by: plan.by },
            State::Resumed { by } => Status::Resumed { by: *by },
            State::Held(hold) | State::Stuck { hold, .. } => Status::Held(*hold),
            State::Dismissed => Status::Dismissed,
            State::Superseded => Status::Superseded,
            State::LeftAlone(veto) => Status::LeftAlone(*veto),
            State::Closed => Status::Closed,
        }
    }

    fn count(&self, is_it: fn(&Action) -> bool) -> usize {
        self.actions.iter().filter(|action| is_it(action)).count()
    }

    fn judge_calls(&self) -> usize {
        self.count(|action| matches!(action, Action::AskJudge { .. }))
    }

    fn notices(&self) -> usize {
        self.count(
            |action| matches!(action, Action::Notify(told) if matches!(told.topic, Topic::Waiting | Topic::GaveUp)),
        )
    }

    fn last_resume(&self) -> &Resume {
        self.actions
            .iter()
            .rev()
            .find_map(|action| if let Action::Host(HostAction::Resume(resume)) = action { Some(resume) } else { None })
            .unwrap()
    }

    /// The latest record's status, and how many resumes were handed to the host in all.
    #[track_caller]
    fn expect(&mut self, status: Status, sends: usize) -> &mut Self {
        let sent = self.count(|action| matches!(action, Action::Host(HostAction::Resume(_))));
        assert_eq!((self.status(), sent), (status, sends));
        self
    }

    #[track_caller]
    fn expect_rounds(&mut self, rounds: u32) -> &mut Self {
        assert_eq!((self.session.ledger.budget.rounds(), self.latest().rounds_used), (rounds, rounds));
        self
    }
}
