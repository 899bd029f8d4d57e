//! Remedies inside a turn: the job keeps its turn, and the user keeps Stop.

use super::{Action, Context, HostAction, LatestTurn, Order, Session, Then, TurnWatch};
use crate::config::{Config, Topic};
use crate::ending::{CallId, Standing};
use crate::evidence::Learnt;
use crate::incident::{Remedy, Trouble};
use crate::job::Plan;
use crate::record::{Hold, Kind, Sender, State};
use crate::resume_text::{cancelled_text, note_text};

/// For a trouble that is met between two calls to the model.
const NO_CALL: CallId = 0;

impl Session {
    pub(super) fn stepped(&mut self, seen: &Standing, context: Context, actions: &mut Vec<Action>) {
        let (config, learnt) = self.follow_open_turn(seen, context, actions).unzip();
        let learnt = learnt.unwrap_or_default();
        let is_on_fallback = self.ledger.budget.fallback().is_some() && context.can().reroute;
        if let Some(config) = config.filter(|_| is_on_fallback) {
            self.open_record(seen, config, context);
        }
        self.on_turn(seen.turn, context, actions, |latest| latest.goes_on(seen, learnt.has_progressed));
        let is_spent = config.is_some_and(|config| self.ledger.budget.is_past_token_limit(config));
        if let Some(trouble) = &is_spent.then_some(Trouble::TokenLimit).or(learnt.trouble) {
            self.troubled(seen, NO_CALL, trouble, context, actions);
        }
        if seen.parent.is_none() && (seen.state.resumed || self.ledger.gate.is_on) {
            // A host that has just loaded the guard does not know yet.
            actions.push(HostAction::Gate(self.ledger.gate_order(context)).into());
        }
        actions.push(self.watch(seen, context));
    }

    pub(super) fn watch(&self, seen: &Standing, context: Context) -> Action {
        let config = context.config.filter(|config| self.ledger.watches_agent(config, seen));
        Action::Host(HostAction::Watch(TurnWatch {
            turn: seen.turn,
            seq: seen.seq,
            watched: config.is_some(),
            consulted: config.is_some_and(|config| config.can().act_in_turn),
            idle_limit: config.map_or(0, |config| config.idle_seconds),
            silence_limit: config.map_or(0, |config| self.ledger.budget.silence_limit(config.hang_seconds)),
        }))
    }

    pub(super) fn troubled(
        &mut self,
        seen: &Standing,
        call: CallId,
        trouble: &Trouble,
        context: Context,
        actions: &mut Vec<Action>,
    ) {
        // An editor has its own ways, and a turn that the user has stopped once is theirs.
        // Nobody can press Continue for a subagent.
        let is_ours = !seen.state.editor && !seen.state.stopped && (seen.parent.is_none() || context.can().act_in_turn);
        match self.follow_open_turn(seen, context, actions).filter(|_| is_ours) {
            Some((config, _)) => {
                self.open_record(seen, config, context);
                self.on_turn(seen.turn, context, actions, |latest| {
                    latest.record.route.clone_from(&seen.route);
                    latest.record.grounds.refused = seen.state.refused;
                    latest.meet_in_turn(call, trouble);
                });
            }
            None if trouble.is_error() => {
                actions.push(HostAction::Order(Order { turn: seen.turn, call, cut: None, then: Then::Fail }).into())
            }
            None => {}
        }
    }

    /// Like [`Self::follow_job`], for a turn that has not ended.
    pub(super) fn follow_open_turn<'a>(
        &mut self,
        seen: &Standing,
        context: Context<'a>,
        actions: &mut Vec<Action>,
    ) -> Option<(&'a Config, Learnt)> {
        if self.last_recorded() >= Some(seen.turn) {
            return None;
        }
        self.move_past(seen.turn);
        self.follow_job(seen, context, actions)
    }

    pub(super) fn open_record(&mut self, seen: &Standing, config: &Config, context: Context) {
        if self.records.last().is_none_or(|record| record.turn < seen.turn) {
            self.records.push(self.new_record(seen, config, context.now));
        }
    }
}

impl<'a> LatestTurn<'a> {
    /// Another call ends a hang or a wait. Calls that go in circles are over only with progress.
    fn goes_on(&mut self, seen: &Standing, has_progressed: bool) {
        if !self.record.state.is_open() {
            return;
        }
        if let (State::Asking { .. }, Some(question)) = (&self.record.state, self.record.incidents.last_mut()) {
            question.answered_at = Some(self.context.now);
        }
        let is_circling = matches!(&self.record.state, State::Stuck { trouble, .. } if trouble.is_between_steps());
        let is_same_job = std::mem::replace(&mut self.record.job, seen.request_seq()) == seen.request_seq();
        if !is_circling || has_progressed || !is_same_job {
            self.record.state = State::Running;
            self.record.excerpt.clear();
        }
        self.record.route.clone_from(&seen.route);
        self.record.fallback = self.ledger.budget.fallback().map(str::to_owned);
    }

    pub(super) fn meet_in_turn(&mut self, call: CallId, trouble: &Trouble) {
        self.note_trouble(trouble);
        let config = match self.permission_against(trouble) {
            Ok(config) => config,
            Err(_) if trouble.is_error() => return self.order(call, None, Then::Fail),
            Err(hold) => {
                let stuck = State::Stuck { call, trouble: trouble.clone(), hold };
                let is_news = std::mem::replace(&mut self.record.state, stuck).hold().is_none();
                return if is_news {
                    self.notify_of(Topic::Waiting, trouble)
                };
            }
        };
        let at = self.situation(config);
        if self.ledger.budget.lets_run(trouble, at) {
            return;
        }
        let cut = Some(trouble).filter(|trouble| trouble.is_in_stream());
        match self.climb(trouble, config) {
            Ok(plan) if plan.due > self.context.now => {
                self.wake_at(plan.due);
                self.record.state = State::Retrying { call, plan };
                self.order(call, cut, Then::Wait);
            }
            Ok(plan) => self.carry_out(call, &plan, Some(trouble)),
            Err(hold) => {
                // With no time for outages, the error is resumed for a round like any stall.
                let spends_a_round = hold == Hold::OutageOver && config.outage_minutes == 0;
                self.record.state = if spends_a_round { State::Running } else { State::Closing(hold) };
                let then = match trouble {
                    Trouble::IdleTool { seconds, .. } => self.cancellation(*seconds),
                    _ if trouble.is_between_steps() => Then::EndTurn,
                    _ => Then::Fail,
                };
                self.order(call, cut, then);
            }
        }
    }

    /// Continue on a turn that is stuck.
    pub(super) fn remedy_once(&mut self, call: CallId, trouble: &Trouble) {
        let remedy = match trouble {
            Trouble::IdleTool { .. } => Remedy::Cancel,
            _ if trouble.is_in_stream() => Remedy::Cut,
            _ => Remedy::Note,
        };
        let plan = Plan::new(&[remedy], self.context.now, Sender::User);
        self.note_attempts(&plan.remedies);
        self.carry_out(call, &plan, Some(trouble));
    }

    /// After a refusal, "try another way" could be read as a way round it.
    pub(super) fn permission_against(&self, trouble: &Trouble) -> Result<&'a Config, Hold> {
        let config = self.permission_in_turn(trouble.is_error())?;
        let is_circling = trouble.is_between_steps() && *trouble != Trouble::TokenLimit;
        if is_circling && self.record.grounds.refused { Err(Hold::Denied) } else { Ok(config) }
    }

    pub(super) fn permission_in_turn(&self, is_error: bool) -> Result<&'a Config, Hold> {
        self.permission(|config| {
            [
                (!config.can().act_in_turn, Hold::Stuck),
                (config.allow_premature_stop, Hold::StopAllowed),
                (is_error && !config.resume_on.contains(&Kind::Error), Hold::KindNotChosen),
            ]
        })
    }

    pub(super) fn carry_out(&mut self, call: CallId, plan: &Plan, trouble: Option<&Trouble>) {
        self.record.state = State::Running;
        let then = if let Some(Trouble::IdleTool { seconds, .. }) = trouble {
            self.cancellation(*seconds)
        } else if plan.has(&Remedy::Note) {
            Then::Note { text: note_text(self.record.grounds.lang), detour: self.ledger.budget.detour() }
        } else if plan.has(&Remedy::EndTurn) {
            Then::EndTurn
        } else {
            Then::Retry { detour: self.ledger.budget.detour(), compact: plan.has(&Remedy::Compact) }
        };
        self.order(call, trouble.filter(|trouble| trouble.is_in_stream()), then);
    }

    fn cancellation(&self, seconds: u32) -> Then {
        Then::Cancel { text: cancelled_text(Some(seconds), self.record.grounds.lang) }
    }

    /// `cut` is the trouble to hang up on the call for.
    pub(super) fn order(&mut self, call: CallId, cut: Option<&Trouble>, then: Then) {
        let lang = self.record.grounds.lang;
        let cut = cut.map(|trouble| format!("{}{}", lang.pick("断流守卫：", "Stall Guard: "), trouble.words(lang)));
        self.tell_host(HostAction::Order(Order { turn: self.record.turn, call, cut, then }));
    }

    /// The host did not carry out the latest order.
    pub(super) fn missed(&mut self) {
        if self.record.state.is_open() {
            self.withdraw_attempts();
        }
    }
}
