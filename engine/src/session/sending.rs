//! From a stall to a resume that the host has confirmed, or to the reason why there is none.

use serde_json::json;

use super::{Choice, HostAction, LatestTurn, Resume, SendResult};
use crate::config::Config;
use crate::incident::{Effect, Remedy, Trouble};
use crate::job::{Budget, Outcome, Plan};
use crate::provider_error::{Cause, ProviderError};
use crate::record::{Family, Grounds, Hold, Kind, Record, Sender, State, Verdict};
use crate::resume_text::{allowed_text, resume_text};

impl<'a> LatestTurn<'a> {
    pub(super) fn resume_or_hold(&mut self) {
        let trouble = match &self.record.error {
            Some(error) if self.record.symptom.kind() == Kind::Error => Trouble::Error { error: error.clone() },
            _ => Trouble::Stall { symptom: self.record.symptom },
        };
        self.meet(&trouble);
    }

    fn meet(&mut self, trouble: &Trouble) {
        // A turn that the guard let end has had its incident.
        let Grounds { hold, is_switching, .. } = self.record.grounds;
        if hold.is_none() && !is_switching || self.record.incidents.is_empty() || self.doubt().is_some() {
            self.note_trouble(trouble);
        }
        let plan = self.permission_to_resume().and_then(|config| match self.doubt() {
            // A doubt that a resume cannot lift is the user's to settle, and no giving up.
            Some((hold, kind)) if !self.ledger.budget.confront(&kind) => Err(hold),
            Some((hold, _)) => self.climb(trouble, config).map_err(|_| hold),
            None if is_switching => Ok(Plan::new(&[Remedy::Resume], self.context.now, Sender::Outage)),
            None => self.climb(trouble, config),
        });
        match plan {
            Err(hold) => self.hold(hold),
            Ok(plan) if plan.due <= self.context.now => self.send(plan, None),
            Ok(plan) => {
                self.wake_at(plan.due);
                self.record.state = State::Scheduled(plan);
            }
        }
    }

    /// The session has a new mode of its own, which also applies to a stall that waits.
    pub(super) fn follow_choice(&mut self) {
        let State::Held(hold) = self.record.state else { return };
        let is_lifted = (hold.family() == Family::Settings || self.doubt().is_some())
            && self.record.verdict() == Some(Verdict::Continue)
            && self.permission_to_resume().is_ok();
        match self.ledger.choice {
            _ if self.record.moved_on => {}
            Some(Choice::Off) => self.record.state = State::Dismissed,
            _ if is_lifted => self.resume_or_hold(),
            _ => {}
        }
    }

    /// A hold that only doubts the result, where the guard may put that to the agent, and the kind of doubt.
    fn doubt(&self) -> Option<(Hold, String)> {
        let Grounds { hold, shortfall, .. } = &self.record.grounds;
        let hold = hold.filter(|hold| matches!(hold, Hold::Partial | Hold::Unbacked | Hold::Unproven))?;
        let kind = if hold == Hold::Unproven { json!(shortfall)["kind"].take() } else { json!(hold) };
        self.context.can().confront.then(|| (hold, kind.to_string()))
    }

    pub(super) fn permission_to_resume(&self) -> Result<&'a Config, Hold> {
        let grounds = &self.record.grounds;
        grounds.hold.filter(|_| self.doubt().is_none()).map_or(Ok(()), Err)?;
        self.permission(|config| {
            [
                (grounds.irreversible && config.hold_irreversible, Hold::Irreversible),
                (grounds.stranded && !config.can().recover, Hold::PromptsStranded),
                (grounds.has_goal && !config.can().drive_goals, Hold::GoalDisarmed),
                (config.allow_premature_stop, Hold::StopAllowed),
                (!config.can().resume, Hold::SuggestMode),
                (!config.resume_on.contains(&self.record.symptom.kind()), Hold::KindNotChosen),
            ]
        })
    }

    /// Why a countdown may no longer run.
    pub(super) fn obstacle_to(&self, plan: &Plan) -> Option<Hold> {
        let budget = &self.ledger.budget;
        let stays = budget.route() == self.record.route;
        let is_afforded = |config: &Config| match plan.by {
            _ if !stays && !config.can().reroute => Err(Hold::ConfigChanged),
            Sender::Outage if config.outage_minutes == 0 && stays => Err(Hold::OutageOver),
            Sender::Auto if budget.rounds() > config.auto_rounds => Err(Hold::BudgetSpent),
            _ => Ok(()),
        };
        self.permission_to_resume().and_then(is_afforded).err()
    }

    /// Continue overrides every hold, and spends nothing.
    pub(super) fn send_for_user(&mut self) {
        if self.record.state.countdown().is_some() {
            self.retire(State::Held(Hold::Cancelled));
        }
        if self.context.can().earn_rounds {
            self.ledger.budget.start_afresh();
            self.ledger.evidence.forget_failures();
        }
        self.send(Plan::new(&[Remedy::Resume], self.context.now, Sender::User), Some(self.record.state.clone()));
    }

    /// Ends a countdown, if there is one, and gives its round back.
    pub(super) fn retire(&mut self, state: State) {
        if let State::Scheduled(plan) = std::mem::replace(&mut self.record.state, state) {
            release(&mut self.ledger.budget, plan.by, self.record);
        }
    }

    pub(super) fn send(&mut self, plan: Plan, before: Option<State>) {
        let (defaults, is_users) = (Config::default(), plan.by == Sender::User);
        let Record { symptom, grounds, turn, .. } = &*self.record;
        let text = match self.ledger.gate.untold.as_slice() {
            [] => resume_text(self.context.config.unwrap_or(&defaults).wording(), *symptom, grounds),
            allowed => allowed_text(allowed, grounds.lang),
        };
        self.ledger.gate.is_on |= !is_users;
        self.tell_host(HostAction::Resume(Resume {
            expect_turn: *turn,
            expect_state: Some(grounds.state_token.clone()).filter(|token| !is_users && !token.is_empty()),
            text,
            detour: self.ledger.budget.detour(),
            compact: plan.has(&Remedy::Compact),
            by_goal: grounds.has_goal && self.ledger.gate.untold.is_empty(),
            ahead: is_users || self.context.can().recover,
        }));
        self.record.state = State::Sending { plan, before: before.map(Box::new) };
        self.ledger.budget.resumed |= self.record.parent.is_none();
    }

    pub(super) fn answered(&mut self, result: SendResult) {
        use SendResult::*;
        let State::Sending { plan: Plan { by, .. }, before } = self.record.state.clone() else { return };
        let meant_route = self.ledger.budget.route().to_owned();
        if !matches!(result, Sent | Unknown) {
            release(&mut self.ledger.budget, by, self.record);
        }
        self.record.moved_on |= matches!(result, Sent | MovedOn | Gone);
        if let Some(job) = self.job.as_mut().filter(|_| result == Gone && self.record.parent.is_none()) {
            job.close(Outcome::Stopped);
        }
        if result == Sent {
            self.ledger.gate.untold.clear();
        }
        if (result, by) == (Sent, Sender::User) {
            self.note_attempts(&[Remedy::Resume]);
        }
        match (result, before.map(|state| *state)) {
            (Sent, _) => self.record.state = State::Resumed { by },
            (Unknown, _) => self.hold(Hold::Unconfirmed),
            (_, Some(State::Deferred)) if self.record.moved_on => self.record.state = State::Superseded,
            (_, Some(before)) => self.record.state = before,
            (StateChanged, None) => self.hold(Hold::StateChanged),
            (Stranded, None) => self.hold(Hold::PromptsStranded),
            (NoSuchRoute, None) if !self.record.moved_on => {
                self.ledger.budget.follow(&meant_route);
                let error =
                    ProviderError { cause: Cause::UnknownModel, message: meant_route, ..ProviderError::default() };
                self.meet(&Trouble::Error { error });
            }
            (MovedOn | Busy | Gone | NoSuchRoute, None) => self.record.state = State::Superseded,
        }
    }
}

/// Undoes the plan for a resume that is known not to have been sent.
pub(super) fn release(budget: &mut Budget, by: Sender, record: &mut Record) {
    budget.release(by);
    budget.follow(&record.route);
    (record.rounds_used, record.fallback) = (budget.rounds(), budget.fallback().map(str::to_owned));
    super::incidents::close_attempts(record, Effect::NotApplied);
}
