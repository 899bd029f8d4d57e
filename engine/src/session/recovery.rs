//! Taking up what a dead guard or a dead host left unfinished. Nobody expects a session to stir because its host was
//! started again, unless they chose that: for crashes with `resumeOn`, and for everything with overnight mode.

use super::intake::is_shutdown;
use super::{Action, Context, HostAction, Inquiry, LatestTurn, Session};
use crate::ending::{EndReason, Ending, Turn};
use crate::job::{Outcome, Plan};
use crate::record::{Hold, Sender, State, Veto};

impl Session {
    /// The turn that the host is about to open. It counts as running, so that a host which dies first is asked about it.
    pub fn promised_turn(&self) -> Option<Turn> {
        let record = self.records.last().filter(|_| self.subagent.is_none())?;
        matches!(record.state, State::Resumed { .. } | State::LeftAlone(Veto::Goal | Veto::Queued))
            .then_some(record.turn + 1)
    }

    pub(super) fn restarted(&mut self, inquiry: Inquiry, context: Context, actions: &mut Vec<Action>) {
        use State::*;
        let (inspect, recovers) = (HostAction::Inspect { inquiry }, context.can().recover);
        let Some(mut latest) = self.latest(context, actions).filter(|latest| latest.record.turn == inquiry.turn) else {
            return actions.push(inspect.into());
        };
        match &latest.record.state {
            // A subagent ends with its host. A host that lives repeats its call, its prompt or its ending.
            _ if latest.record.parent.is_some() && inquiry.host_died => latest.retire(Superseded),
            Judging(_) | Scheduled(_) if latest.record.parent.is_some() => latest.retire(Running),
            Sending { .. } if latest.record.parent.is_some() => latest.retire(Superseded),
            // A dead host's log may lack the turn, and its successor can send nothing until it has booted.
            AwaitsAnswer { .. } | Scheduled(_) if recovers && inquiry.host_died => latest.tell_host(inspect),
            AwaitsAnswer { due } => latest.wake_at(*due),
            Running | Stuck { .. } | Retrying { .. } | Asking { .. } | Closing(_) | Deferred => {
                latest.tell_host(inspect)
            }
            Scheduled(plan) if recovers => latest.wake_at(plan.due),
            // Only the log can tell whether a resume was sent.
            Judging(_) | Checking { .. } | Sending { .. } if recovers && !latest.record.moved_on => {
                latest.tell_host(inspect)
            }
            Scheduled(_) | Judging(_) | Checking { .. } | Sending { .. } => latest.hold(Hold::Restarted),
            LeftAlone(_) | Closed | Resumed { .. } | Held(_) | Dismissed | Superseded => {}
        }
    }

    pub(super) fn found(
        &mut self,
        inquiry: Inquiry,
        ending: Option<&Ending>,
        context: Context,
        actions: &mut Vec<Action>,
    ) {
        let Some(ending) = ending else { return self.leave() };
        // Only a dead process has crashed.
        if !inquiry.host_died && ending.reason == EndReason::Interrupted && self.record(ending.turn).is_none() {
            return;
        }
        if ending.turn > inquiry.turn {
            let is_same_job = self.jobs.last().is_some_and(|job| job.request_seq == ending.request_seq());
            if !is_same_job || self.record(ending.turn).is_some() {
                return self.lose_track(inquiry, context, actions);
            }
        }
        let is_cut_short = ending.turn < inquiry.turn && inquiry.host_died;
        if is_cut_short {
            self.forget_after(ending, context);
        }
        let has_crashed = ending.reason == EndReason::Interrupted && !inquiry.host_quit;
        let is_expected = !inquiry.host_died || context.can().recover || has_crashed;
        let hold = (!is_expected).then_some(Hold::Restarted);
        match self.record(ending.turn).filter(|record| !record.moved_on).map(|record| record.state.clone()) {
            Some(State::Retrying { .. } | State::Asking { .. }) if is_shutdown(ending) => {
                self.assess(&Ending { reason: EndReason::Interrupted, ..ending.clone() }, None, context, actions);
            }
            Some(State::Judging(_) | State::Checking { .. }) => self.assess(ending, hold, context, actions),
            Some(State::AwaitsAnswer { due } | State::Scheduled(Plan { due, .. })) => {
                self.on_turn(ending.turn, context, actions, |latest| latest.wake_at(due))
            }
            // The turn that was to follow never began.
            Some(State::LeftAlone(Veto::Goal | Veto::Queued)) if is_cut_short => {
                self.assess(ending, hold, context, actions)
            }
            Some(State::Held(hold)) if is_cut_short => self.on_turn(ending.turn, context, actions, |it| it.hold(hold)),
            Some(State::Sending { plan: Plan { by, .. }, .. } | State::Resumed { by }) => {
                self.on_turn(ending.turn, context, actions, |latest| latest.send_again(by, inquiry.host_quit))
            }
            _ if ending.turn == inquiry.turn || self.record(ending.turn).is_none() => {
                self.take_in(ending, hold, context, actions)
            }
            _ => {}
        }
    }

    /// The session has left the turn behind unseen.
    fn lose_track(&mut self, inquiry: Inquiry, context: Context, actions: &mut Vec<Action>) {
        self.move_past(inquiry.turn + 1);
        self.on_turn(inquiry.turn, context, actions, |latest| {
            if let State::Sending { .. } = latest.record.state {
                latest.hold(Hold::Unconfirmed);
            }
        });
        self.jobs.iter_mut().filter(|job| job.turn <= inquiry.turn).for_each(|job| job.close(Outcome::Unknown));
    }

    /// The host died before later turns reached its log, so they never were, and their numbers will be used again.
    fn forget_after(&mut self, ending: &Ending, context: Context) {
        self.records.retain(|record| record.turn <= ending.turn);
        self.ledger.last_recorded = self.ledger.last_recorded.min(Some(ending.turn));
        if let Some(record) = self.records.last_mut().filter(|record| record.turn == ending.turn) {
            record.moved_on = false;
        }
        for job in &mut self.jobs {
            job.turn = job.turn.min(ending.turn);
            match self.records.last().filter(|record| (record.job, record.turn) == (job.request_seq, job.turn)) {
                Some(record) if job.outcome.is_open() => job.follow(record, context.now),
                _ => job.close(Outcome::Unknown),
            }
        }
    }
}

impl LatestTurn<'_> {
    /// The resume never reached the log. After a crash its round stays spent, so that no run of crashes is endless.
    fn send_again(&mut self, by: Sender, host_quit: bool) {
        if host_quit {
            self.ledger.budget.release(by);
        }
        self.withdraw_attempts();
        self.ledger.budget.follow(&self.record.route);
        if by == Sender::User || !self.context.can().recover {
            self.hold(Hold::Unconfirmed)
        } else {
            self.resume_or_hold()
        }
    }
}
