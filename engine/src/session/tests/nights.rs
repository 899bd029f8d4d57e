//! Whole nights on a fake clock: a host that does as it is told, routes with tempers, and a user and a machine that
//! interrupt. Every job must end, within its bounds.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::*;
use crate::config::Mode;
use crate::evidence::JobSoFar;
use crate::incident::Trouble;
use crate::job::{Detour, Outcome};
use crate::provider_error::ProviderError;

const NIGHTS: u64 = 10_000;
/// Far more than any bounded night takes.
const MOST_MOVES: usize = 5_000;
const ROUTES: [&str; 4] = [ROUTE, "relay/b", "relay/c", "relay/d"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Turnout {
    Progress,
    Stall,
    Silence,
    Repetition,
    Circle,
    Fails(&'static str, &'static str),
}

const DOWN: Turnout = Turnout::Fails("SERVER", "503 Service unavailable");
const REFUSED: Turnout = Turnout::Fails("SERVER", "The request contains sensitive words.");
const TROUBLES: [Turnout; 8] = [
    Turnout::Stall,
    Turnout::Stall,
    Turnout::Silence,
    Turnout::Repetition,
    Turnout::Circle,
    DOWN,
    Turnout::Fails("QUOTA", "insufficient quota"),
    Turnout::Fails("CONTEXT_WINDOW_EXCEEDED", "prompt is too long"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Temper {
    Healthy,
    Flaky,
    Always(Turnout),
}

#[derive(Clone, Debug, PartialEq)]
enum Phase {
    Idle(EndReason),
    Running,
    /// The call has failed like this, or hangs.
    AwaitsOrder(EndReason),
}

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

/// What the host knows of the job since its human message.
#[derive(Default)]
struct JobSeen {
    done: u32,
    is_stopped: bool,
    was_refused: bool,
    was_told: bool,
    lost_a_resume: bool,
    rounds: BTreeMap<String, u32>,
    answered: Vec<String>,
    /// Since when no model has answered.
    down_since: Option<Millis>,
}

struct Night {
    t: Timeline,
    dice: Dice,
    tempers: Vec<Temper>,
    length: u32,
    interruptions: usize,
    phase: Phase,
    route: String,
    steps: u32,
    call: u64,
    job: JobSeen,
    resumed_turns: BTreeSet<Turn>,
    timer: Option<(Turn, Millis)>,
    judging: Option<Turn>,
    queue: VecDeque<Action>,
}

impl Night {
    fn new(seed: u64) -> Self {
        let mut dice = Dice(seed);
        let fallbacks = &ROUTES[1..=dice.below(ROUTES.len())];
        let t = Timeline::new(json!({
            "mode": dice.pick(&["overnight", "overnight", "overnight", "auto-continue"]),
            "autoRounds": dice.below(4),
            "progressRounds": dice.pick(&[0, 2, 30]),
            "outageMinutes": dice.pick(&[0, 1, 20]),
            "graceMs": dice.pick(&[0, 5000]),
            "tokenLimit": dice.pick(&[0, 0, 20_000]),
            "fallbackRoutes": fallbacks,
        }));
        let temper = |_| {
            let always = Temper::Always(dice.pick(&TROUBLES));
            dice.pick(&[Temper::Healthy, Temper::Flaky, Temper::Flaky, always])
        };
        Self {
            tempers: (0..=fallbacks.len()).map(temper).collect(),
            length: dice.pick(&[1, 4, 12]),
            interruptions: dice.pick(&[0, 0, 1, 4]),
            phase: Phase::Running,
            route: ROUTE.into(),
            steps: 0,
            call: 0,
            job: JobSeen::default(),
            resumed_turns: BTreeSet::new(),
            timer: None,
            judging: None,
            queue: VecDeque::new(),
            t,
            dice,
        }
    }

    fn config(&self) -> &Config {
        self.t.config.as_ref().unwrap()
    }

    fn seen(&self, reason: EndReason) -> Box<Ending> {
        self.t.ending(|ending| {
            ending.route.clone_from(&self.route);
            ending.steps = self.steps;
            ending.closing.text = if reason == EndReason::Completed { "Done.".into() } else { String::new() };
            (ending.state.stopped, ending.state.ended_by_guard) = (self.job.is_stopped, reason == EndReason::Blocked);
            let steps = (1..=self.job.done).map(new_step).collect();
            ending.job = JobSoFar {
                started_at: 1,
                steps,
                tokens: self.call * 1000,
                answered: self.job.answered.clone(),
                ..JobSoFar::default()
            };
            ending.reason = reason;
        })
    }

    fn standing(&self) -> Box<Standing> {
        Box::new(self.seen(EndReason::Unknown).standing)
    }

    fn tell(&mut self, event: impl Into<Event>) {
        self.t.event(event);
        self.queue.extend(self.t.actions.drain(..));
        // As much as the store loads.
        let records = &mut self.t.session.records;
        records.drain(..records.len().saturating_sub(2));
    }

    fn open_turn(&mut self) {
        (self.t.turn, self.steps, self.phase) = (self.t.turn + 1, 0, Phase::Running);
        self.tell(HostEvent::TurnStarted(self.t.turn));
    }

    fn end_turn(&mut self, reason: EndReason) {
        self.phase = Phase::Idle(reason.clone());
        self.tell(HostEvent::TurnEnded(self.seen(reason)));
    }

    fn call_model(&mut self) {
        self.t.now += 1000;
        self.call += 1;
        self.steps = self.steps.max(1);
        self.tell(HostEvent::Stepped(self.standing()));
        if self.queue.iter().any(|action| matches!(action, Action::Host(HostAction::Order(_)))) {
            // The token limit.
            self.phase = Phase::AwaitsOrder(EndReason::Blocked);
            return;
        }
        let turnout = match self.tempers[ROUTES.iter().position(|route| *route == self.route).unwrap()] {
            Temper::Always(turnout) => turnout,
            Temper::Flaky if self.dice.below(60) == 0 => REFUSED,
            Temper::Flaky if self.dice.below(2) == 0 => self.dice.pick(&TROUBLES),
            Temper::Flaky | Temper::Healthy => Turnout::Progress,
        };
        self.job.was_refused |= turnout == REFUSED;
        let error = |code: &str, message: &str| EndReason::Error { code: code.into(), message: message.into() };
        let (trouble, reason) = match turnout {
            Turnout::Progress | Turnout::Stall => {
                self.job.down_since = None;
                self.job.answered = vec![self.route.clone()];
                return match turnout {
                    Turnout::Stall => self.end_turn(EndReason::MaxTokens),
                    _ if self.job.done == self.length => self.end_turn(EndReason::Completed),
                    _ => (self.job.done, self.steps) = (self.job.done + 1, self.steps + 1),
                };
            }
            Turnout::Silence => (Trouble::Silence { seconds: 180 }, error("TIMEOUT", "timed out")),
            Turnout::Repetition => (Trouble::Repetition { shape: self.call as u32 }, error("TIMEOUT", "timed out")),
            Turnout::Circle => (Trouble::CallLoop { tools: vec!["read".into()] }, EndReason::Blocked),
            Turnout::Fails(code, message) if self.config().mode != Mode::Overnight => {
                return self.end_turn(error(code, message));
            }
            Turnout::Fails(code, message) => {
                (Trouble::Error { error: ProviderError::read(code, message, 0) }, error(code, message))
            }
        };
        self.phase = Phase::AwaitsOrder(reason);
        self.tell(HostEvent::Troubled(self.standing(), self.call, trouble));
    }

    fn take_route(&mut self, detour: Option<Detour>) {
        assert!(!self.job.was_refused, "a refusal was tried again");
        assert!(!self.job.is_stopped, "the guard went on after a Stop");
        if let Some(Detour { route, .. }) = detour {
            assert!(route == ROUTE || self.config().fallback_routes.contains(&route), "a route that nobody chose");
            assert_eq!(self.config().mode, Mode::Overnight, "a fallback in another mode");
            self.route = route;
        }
    }

    fn carry_out(&mut self, action: Action) {
        match action {
            Action::AskJudge { turn, .. } => self.judging = Some(turn),
            Action::Wake { turn, at } => self.timer = Some((turn, at)),
            Action::Host(HostAction::Resume(resume)) => self.resume(resume),
            Action::Host(HostAction::Order(order)) => self.follow(order),
            Action::Host(HostAction::Inspect { inquiry }) => {
                if let Phase::Idle(reason) = self.phase.clone() {
                    self.tell(HostEvent::Found(inquiry, Some(self.seen(reason))));
                }
            }
            Action::Notify(told) => {
                self.job.was_told |= matches!(told.topic, Topic::Waiting | Topic::GaveUp | Topic::NeedsYou)
            }
            Action::Host(_) | Action::Reply(_) | Action::JudgeResult(_) | Action::KeepAwake(_) => {}
        }
    }

    fn resume(&mut self, resume: Resume) {
        let turn = resume.expect_turn;
        assert!(turn == self.t.turn && matches!(self.phase, Phase::Idle(_)), "a resume over a newer turn");
        assert!(self.resumed_turns.insert(turn), "two resumes for one ending");
        self.take_route(resume.detour);
        if self.t.status() == (Status::Sending { by: Sender::Auto }) {
            *self.job.rounds.entry(self.route.clone()).or_default() += 1;
            let config = self.config();
            let given_back: u32 = self.job.rounds.values().map(|used| used.saturating_sub(config.auto_rounds)).sum();
            assert!(
                given_back <= if config.mode == Mode::Overnight { config.progress_rounds } else { 0 },
                "over budget"
            );
        } else {
            self.expect_outage_in_time();
        }
        if self.interruptions > 0 && self.dice.below(8) == 0 {
            return self.die_while_resuming(turn);
        }
        self.open_turn();
        self.tell(HostEvent::Answered(turn, SendResult::Sent));
    }

    /// The guard may have heard that the resume was sent, or that its turn began. The log may have that turn or not.
    fn die_while_resuming(&mut self, turn: Turn) {
        let [is_answered, is_announced, is_logged] = [(); 3].map(|()| self.dice.below(2) == 0);
        if is_announced {
            self.tell(HostEvent::TurnStarted(turn + 1));
        }
        if is_answered {
            self.tell(HostEvent::Answered(turn, SendResult::Sent));
        }
        (self.interruptions, self.timer) = (self.interruptions - 1, None);
        if is_logged {
            (self.t.turn, self.steps, self.phase) = (turn + 1, 0, Phase::Idle(EndReason::Interrupted));
        } else {
            self.resumed_turns.remove(&turn);
        }
        self.job.lost_a_resume = true;
        // What the store lists as unfinished.
        let pending = self.t.latest().state.is_pending().then_some(turn);
        let running = is_announced.then_some(turn + 1).or(self.t.session.promised_turn());
        for turn in pending.into_iter().chain(running) {
            self.tell(TimerEvent::Restarted(Inquiry { turn, host_died: true, host_quit: false }));
        }
    }

    fn expect_outage_in_time(&mut self) {
        let lasted = self.t.now - *self.job.down_since.get_or_insert(self.t.now);
        // Each route is tried once whatever the time, and a try takes time.
        assert!(lasted <= Millis::from(self.config().outage_minutes + 2) * 60_000, "an outage of {lasted} ms");
    }

    fn follow(&mut self, order: Order) {
        assert_eq!(self.config().mode, Mode::Overnight, "an open turn was touched in another mode");
        let Phase::AwaitsOrder(reason) = self.phase.clone() else { panic!("{order:?} while {:?}", self.phase) };
        assert!(order.turn == self.t.turn && [0, self.call].contains(&order.call));
        match order.then {
            Then::Wait => self.expect_outage_in_time(),
            Then::Fail | Then::EndTurn => self.end_turn(reason),
            Then::Cancel { .. } => unreachable!("no tool hangs here"),
            Then::Note { .. } => (self.phase, self.steps) = (Phase::Running, self.steps + 1),
            Then::Retry { detour, .. } => {
                self.take_route(detour);
                self.phase = Phase::Running;
            }
        }
    }

    fn interrupt(&mut self) {
        self.interruptions -= 1;
        let is_idle = matches!(self.phase, Phase::Idle(_));
        match self.dice.below(4) {
            0 if !is_idle => {
                self.job.is_stopped = true;
                self.end_turn(EndReason::Aborted);
            }
            1 if is_idle => {
                (self.job, self.route) = (JobSeen::default(), ROUTE.into());
                self.t.request_seq += 1;
                self.open_turn();
            }
            2 => self.restart(false),
            3 => self.restart(true),
            _ => {}
        }
    }

    fn restart(&mut self, host_died: bool) {
        let was_pending = self.t.session.records.last().is_some_and(|record| record.state.is_pending());
        let was_open = !matches!(self.phase, Phase::Idle(_));
        (self.timer, self.judging) = (None, None);
        match self.phase.clone() {
            Phase::Idle(_) => {}
            _ if host_died => self.phase = Phase::Idle(EndReason::Interrupted),
            Phase::AwaitsOrder(reason) if was_pending => self.phase = Phase::Idle(reason),
            Phase::AwaitsOrder(_) | Phase::Running => self.phase = Phase::Running,
        }
        if was_pending || was_open {
            self.tell(TimerEvent::Restarted(Inquiry { turn: self.t.turn, host_died, host_quit: false }));
        }
    }

    /// Says whether there was anything left to do.
    fn advance(&mut self) -> bool {
        if let Some(action) = self.queue.pop_front() {
            self.carry_out(action);
        } else if self.interruptions > 0 && self.dice.below(6) == 0 {
            self.interrupt();
        } else if self.phase == Phase::Running {
            self.call_model();
        } else if let Some(turn) = self.judging.take() {
            let reply = reply::read(r#"{"verdict":"finished"}"#).filter(|_| self.dice.below(8) > 0);
            self.tell(HostEvent::Judged(
                turn,
                Judgement { reply: reply.ok_or(JudgeFailure::Unreadable), cost: Cost::default() },
            ));
        } else if let Some((turn, at)) = self.timer.take() {
            self.t.now = self.t.now.max(at);
            self.tell(TimerEvent::Due(turn));
        } else {
            return false;
        }
        true
    }

    /// With these, nothing but a refusal or a judge that stays down may keep the job from finishing.
    fn must_finish(&self) -> bool {
        let config = self.config();
        let has_means = config.auto_rounds > 0 && config.token_limit == 0 && config.outage_minutes > 1;
        config.mode == Mode::Overnight && has_means && self.tempers.contains(&Temper::Healthy)
    }

    fn play(mut self) -> Outcome {
        assert!((0..MOST_MOVES).any(|_| !self.advance()), "the night has no end");
        let outcome = self.t.session.jobs.last().unwrap().outcome;
        match outcome {
            Outcome::Finished => assert_eq!(self.job.done, self.length),
            Outcome::Stopped => assert!(self.job.is_stopped),
            Outcome::NeedsYou | Outcome::GaveUp => assert!(self.job.was_told, "nobody was told"),
            Outcome::Unknown => assert_eq!(self.job.done, self.length, "only the judge's word may be missing"),
            Outcome::Running | Outcome::Replaced => panic!("the job is left {outcome:?}"),
        }
        let is_excused = self.job.is_stopped || self.job.was_refused || self.job.lost_a_resume;
        assert!(outcome == Outcome::Finished || is_excused || !self.must_finish(), "{outcome:?} with a healthy route");
        outcome
    }
}

#[test]
fn every_night_ends_and_breaks_no_invariant() {
    let mut outcomes = BTreeMap::new();
    for seed in 0..NIGHTS {
        let played = std::panic::catch_unwind(|| Night::new(seed).play());
        *outcomes.entry(format!("{:?}", played.unwrap_or_else(|_| panic!("night {seed}")))).or_insert(0) += 1;
    }
    assert_eq!(Vec::from_iter(outcomes.keys()), ["Finished", "GaveUp", "NeedsYou", "Stopped", "Unknown"]);
    assert!(outcomes.values().all(|nights| *nights >= 100), "{outcomes:?}");
}
