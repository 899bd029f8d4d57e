//! One session's state machine. The caller loads a [`Session`], gives it one [`Event`], stores it, and only then
//! carries out the [`Action`]s. So whatever is sent has been recorded first.

mod budget;
mod event;
mod intake;
mod sending;
#[cfg(test)]
mod tests;
mod verdict;

use serde::{Deserialize, Serialize};

pub use self::budget::Budget;
pub use self::event::{Action, Context, Event, Judgement, Outcome, Refusal};
use crate::ending::Turn;
use crate::record::{Hold, Record, Status};

/// What is kept of a session beside its records. This is stored, so names here are a format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Ledger {
    /// The latest turn that was given a record. It outlives the record, so that no ending is handled twice.
    pub last_recorded: Option<Turn>,
    pub paused: bool,
    pub budget: Budget,
    /// While the user's Continue is being sent: the status to return to, should the host refuse.
    pub before_continue: Option<Status>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Session {
    pub ledger: Ledger,
    /// Oldest first. It must hold the latest two, and the one that the event names.
    pub records: Vec<Record>,
}

impl Session {
    pub fn handle(&mut self, event: &Event, context: Context) -> Result<Vec<Action>, Refusal> {
        let was_pending = self.records.last().filter(|record| record.status.is_pending()).map(|record| record.turn);
        let mut actions = Vec::new();
        match event {
            Event::TurnStarted(turn) => self.move_past(*turn),
            Event::Passed(turn) => self.move_past(turn.saturating_add(1)),
            Event::TurnEnded(ending) => self.take_in(ending, context, &mut actions),
            Event::WorkEnded(ending) => self.look_again(ending, context, &mut actions),
            Event::Found(ending) => self.take_in_found(ending, context, &mut actions),
            Event::Titled(title) => self.records.iter_mut().for_each(|record| record.title.clone_from(title)),
            Event::Pause(paused) => {
                self.ledger.paused = *paused;
                self.handle_on_latest(&Event::Reconsider, context, &mut actions)?;
            }
            _ => self.handle_on_latest(event, context, &mut actions)?,
        }
        self.credit_recovery();

        let mut turns: Vec<_> = was_pending.into_iter().chain(event.ended_turn()).collect();
        turns.dedup();
        let is_settled = |turn: &Turn| self.record(*turn).is_none_or(|record| !record.status.is_pending());
        actions.extend(turns.into_iter().filter(is_settled).map(Action::Settled));
        Ok(actions)
    }

    pub fn record(&self, turn: Turn) -> Option<&Record> {
        self.records.iter().find(|record| record.turn == turn)
    }

    /// Only the latest record can be pending, or be resumed.
    fn handle_on_latest(&mut self, event: &Event, context: Context, actions: &mut Vec<Action>) -> Result<(), Refusal> {
        self.check_click(event)?;
        let is_meant = |record: &&mut Record| event.ended_turn().is_none_or(|turn| turn == record.turn);
        let Some(record) = self.records.last_mut().filter(is_meant) else { return Ok(()) };
        let mut case = Case { record, ledger: &mut self.ledger, context, actions };
        match (event, case.record.status) {
            (Event::Judged(_, judgement), Status::Judging) => case.judged(judgement),
            (Event::Due(_), Status::Scheduled { by, .. }) => case.send_unless_held(by),
            (Event::Reconsider, Status::Scheduled { .. }) => case.reconsider(),
            (Event::Answered(_, outcome), Status::Sending { by }) => case.answered(by, *outcome),
            (Event::Continue(_), _) => case.send_for_user(),
            (Event::Dismiss(_), _) => case.retire(Status::Dismissed),
            (Event::Cancel(_), _) => case.retire(Status::Held(Hold::Cancelled)),
            (Event::Restarted, status) if status.is_pending() => case.hold(Hold::Restarted),
            _ => {}
        }
        Ok(())
    }

    fn check_click(&self, event: &Event) -> Result<(), Refusal> {
        let (turn, is_allowed): (_, fn(&Record) -> bool) = match event {
            Event::Continue(turn) => (turn, Record::can_continue),
            Event::Dismiss(turn) => (turn, Record::can_dismiss),
            Event::Cancel(turn) => (turn, Record::can_cancel),
            _ => return Ok(()),
        };
        match self.record(*turn) {
            Some(record) if is_allowed(record) => Ok(()),
            Some(Record { status: Status::Sending { .. } | Status::Resumed { .. }, .. }) => {
                Err(Refusal::AlreadyResumed)
            }
            Some(Record { moved_on: true, .. }) => Err(Refusal::MovedOn),
            _ => Err(Refusal::NotApplicable),
        }
    }

    /// The human goes first: a newer turn retires whatever was pending.
    fn move_past(&mut self, turn: Turn) {
        for record in self.records.iter_mut().filter(|record| record.turn < turn) {
            record.moved_on = true;
            if let Status::Scheduled { by, .. } = record.status {
                release(&mut self.ledger.budget, record, by);
            }
            // A resume that is being sent opens a turn itself. The host's answer will tell whose this one is.
            if matches!(record.status, Status::Judging | Status::Deferred | Status::Scheduled { .. }) {
                record.status = Status::Superseded;
            }
        }
    }
}

fn release(budget: &mut Budget, record: &mut Record, by: crate::record::Sender) {
    budget.release(by);
    record.rounds_used = budget.rounds;
}

/// The latest record, with all that a decision on it needs.
struct Case<'a> {
    record: &'a mut Record,
    ledger: &'a mut Ledger,
    context: Context<'a>,
    actions: &'a mut Vec<Action>,
}

impl Case<'_> {
    /// Leaves the stall to the user, and says so.
    fn hold(&mut self, hold: Hold) {
        self.record.status = Status::Held(hold);
        if self.record.is_waiting() {
            self.actions.push(Action::Notify(Box::new(self.record.clone())));
        }
    }

    /// Ends a countdown, if there is one, and gives its round back.
    fn retire(&mut self, status: Status) {
        if let Status::Scheduled { by, .. } = self.record.status {
            release(&mut self.ledger.budget, self.record, by);
        }
        self.record.status = status;
    }
}
