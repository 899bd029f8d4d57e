//! One session's state machine. The caller loads a [`Session`], gives it one [`Event`], stores it, and only then
//! carries out the [`Action`]s. So whatever is sent has been recorded first.

mod action;
mod command;
mod event;
mod finishing;
mod gate;
mod goals;
mod incidents;
mod intake;
mod jobs;
mod judging;
mod latest;
mod ledger;
mod open_turn;
mod recovery;
mod sending;
#[cfg(test)]
mod tests;
mod waits;

pub use self::action::*;
pub use self::event::*;
use self::latest::LatestTurn;
pub use self::ledger::{Choice, Gate, Ledger};
use crate::ending::{SessionId, Turn};
use crate::job::{Job, Seat};
use crate::record::{Click, Record, State};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Session {
    /// Set where this is a subagent's session. The records are then its own, and the ledger and the job its parent's.
    pub subagent: Option<SessionId>,
    pub ledger: Ledger,
    /// Oldest first. It must hold the latest two, and the one that the event names.
    pub records: Vec<Record>,
    /// Oldest first. It must hold the one that the budget belongs to.
    pub jobs: Vec<Job>,
}

impl Session {
    pub fn handle(&mut self, event: &Event, context: Context) -> Result<Vec<Action>, Refusal> {
        let Some(id) = self.subagent.clone() else { return self.decide(event, context) };
        let seat = self.ledger.seats.remove(&id).unwrap_or_else(Seat::of_subagent);
        let parents = std::mem::replace(&mut self.ledger.budget.seat, seat);
        let actions = self.decide(event, context);
        let seat = std::mem::replace(&mut self.ledger.budget.seat, parents);
        // A subagent that is not sent on is gone, and the user cannot continue it.
        let is_at_work = |record: &Record| record.state.is_open() || record.state.is_pending();
        self.records.iter_mut().for_each(|record| record.moved_on |= !is_at_work(record));
        let goes_on = |record: &Record| is_at_work(record) || matches!(record.state, State::Resumed { .. });
        if self.records.last().is_some_and(goes_on) {
            self.ledger.seats.insert(id, seat);
        }
        actions
    }

    fn decide(&mut self, event: &Event, context: Context) -> Result<Vec<Action>, Refusal> {
        let (before, mut actions) = (self.records.last().cloned(), Vec::new());
        let gate_before = (self.ledger.gate.is_on, self.ledger.allowed.clone());
        // A command may change the session's mode, under which all that follows is decided.
        let choice_before = self.ledger.choice;
        if let Event::User(UserEvent::Command(seen, typed)) = event {
            actions.push(Action::Reply(self.command(seen, typed, context)));
        }
        let own_config = self.ledger.own_config(context.config);
        let context = Context { config: own_config.as_ref().or(context.config), ..context };
        match event {
            Event::Host(event) => self.handle_host(event, context, &mut actions),
            Event::User(event) => self.handle_user(event, context, &mut actions)?,
            Event::Timer(event) => self.handle_timer(event, context, &mut actions),
        }
        if let Some(mut latest) = self.latest(context, &mut actions).filter(|it| it.ledger.choice != choice_before) {
            latest.follow_choice();
        }
        if self.records.last() != before.as_ref() {
            self.weigh_verdict();
            self.update_job(before.as_ref(), context, &mut actions);
        }
        if self.subagent.is_none() {
            self.keep_awake(context, &mut actions);
        }
        let is_reconfigured = matches!(event, Event::User(UserEvent::SettingsChanged(_))) && self.ledger.gate.is_on;
        if is_reconfigured || (gate_before.0, &gate_before.1) != (self.ledger.gate.is_on, &self.ledger.allowed) {
            // First, so that the gate is up before the resume that it stands behind.
            actions.insert(0, HostAction::Gate(self.ledger.gate_order(context)).into());
        }

        let was_pending = before.filter(|record| record.state.is_pending()).map(|record| record.turn);
        let mut turns: Vec<_> = was_pending.into_iter().chain(event.turn()).collect();
        turns.dedup();
        // A headless run that may end a wait itself stays for it.
        let is_awaited = |state: &State| {
            state.is_pending() || state.is_open() || *state == State::Deferred && context.can().end_waits
        };
        turns.retain(|turn| self.record(*turn).is_none_or(|record| !is_awaited(&record.state)));
        actions.extend(turns.into_iter().map(|turn| HostAction::Settled { turn }.into()));
        // Settling a turn ends its timer, and one that is set now must outlive that.
        actions.sort_by_key(|action| matches!(action, Action::Wake { .. }));
        Ok(actions)
    }

    fn handle_host(&mut self, event: &HostEvent, context: Context, actions: &mut Vec<Action>) {
        match event {
            HostEvent::TurnStarted(turn) => self.move_past(*turn),
            HostEvent::Stepped(seen) => self.stepped(seen, context, actions),
            HostEvent::Troubled(seen, call, trouble) => self.troubled(seen, *call, trouble, context, actions),
            HostEvent::Prompting(seen, call, prompt) => self.prompting(seen, *call, prompt, context, actions),
            HostEvent::Missed(turn) => self.on_turn(*turn, context, actions, LatestTurn::missed),
            HostEvent::TurnEnded(ending) => self.take_in(ending, None, context, actions),
            HostEvent::WorkEnded(ending) => self.look_again(ending, context, actions),
            HostEvent::Found(inquiry, ending) => self.found(*inquiry, ending.as_deref(), context, actions),
            HostEvent::Judged(turn, judgement) => self.on_turn(*turn, context, actions, |it| it.judged(judgement)),
            HostEvent::Answered(turn, result) => self.on_turn(*turn, context, actions, |it| it.answered(*result)),
            HostEvent::Checked(turn, command, result) => {
                self.on_turn(*turn, context, actions, |it| it.checked(command.clone(), result))
            }
            HostEvent::AboutToHarm(seen, id, step) => self.about_to_harm(seen, *id, step, context, actions),
            HostEvent::Titled(title) => {
                self.records.iter_mut().for_each(|record| record.title.clone_from(title));
                self.jobs.iter_mut().for_each(|job| job.title.clone_from(title));
            }
            HostEvent::Left => self.leave(),
            HostEvent::Returned => self.come_back(context),
            HostEvent::Branched(choice, finish_line) => {
                (self.ledger.choice, self.ledger.finish_line) = (*choice, finish_line.clone())
            }
        }
    }

    fn handle_user(&mut self, event: &UserEvent, context: Context, actions: &mut Vec<Action>) -> Result<(), Refusal> {
        match event {
            UserEvent::Clicked(turn, click) => {
                self.check_click(*turn, *click)?;
                self.on_turn(*turn, context, actions, |latest| latest.clicked(*click));
                return Ok(());
            }
            UserEvent::Allowed(turn, key) => return self.allow(*turn, *key, context, actions),
            UserEvent::Paused(paused) => self.ledger.paused = *paused,
            UserEvent::SettingsChanged(Some(seen)) => actions.push(self.watch(seen, context)),
            UserEvent::SettingsChanged(None) | UserEvent::Command(..) => {}
        }
        if let Some(mut latest) = self.latest(context, actions) {
            latest.reconsider();
        }
        Ok(())
    }

    fn handle_timer(&mut self, event: &TimerEvent, context: Context, actions: &mut Vec<Action>) {
        match event {
            TimerEvent::Due(turn) => self.on_turn(*turn, context, actions, LatestTurn::due),
            TimerEvent::Restarted(inquiry) => self.restarted(*inquiry, context, actions),
        }
    }

    pub fn record(&self, turn: Turn) -> Option<&Record> {
        self.records.iter().find(|record| record.turn == turn)
    }

    fn check_click(&self, turn: Turn, click: Click) -> Result<(), Refusal> {
        match self.record(turn) {
            Some(record) if record.allows(click) => Ok(()),
            Some(Record { state: State::Sending { .. } | State::Resumed { .. }, .. }) => Err(Refusal::AlreadyResumed),
            Some(Record { moved_on: true, .. }) => Err(Refusal::MovedOn),
            _ => Err(Refusal::NotApplicable),
        }
    }

    /// The human goes first: a newer turn retires whatever was pending.
    fn move_past(&mut self, turn: Turn) {
        use State::*;
        for record in self.records.iter_mut().filter(|record| record.turn < turn) {
            record.moved_on = true;
            match &record.state {
                Scheduled(plan) => sending::release(&mut self.ledger.budget, plan.by, record),
                Running | Stuck { .. } | Retrying { .. } | Closing(_) | Judging(_) | Checking { .. } | Deferred => {}
                Asking { .. } | AwaitsAnswer { .. } => {}
                // A resume that is being sent opens a turn itself. The host's answer will tell whose this one is.
                Sending { .. } | LeftAlone(_) | Closed | Resumed { .. } | Held(_) | Dismissed | Superseded => continue,
            }
            record.state = Superseded;
        }
    }
}
