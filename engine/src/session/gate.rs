//! The gate: once a job goes on because of the guard, a call that cannot be undone waits for the user.

use super::{Action, Context, GateOrder, HostAction, LatestTurn, Ledger, Refusal, Session};
use crate::config::Topic;
use crate::ending::{Standing, Turn};
use crate::incident::Trouble;
use crate::job::{HeldStep, Job, Outcome, Pending};
use crate::record::Click;
use crate::resume_text::held_text;
use crate::text::clip_middle;

/// An agent that tries one way after another must not fill the store.
const PENDING_KEPT: usize = 20;

impl Ledger {
    /// A configuration that has become invalid lifts no gate.
    pub(super) fn gate_order(&self, context: Context) -> GateOrder {
        let is_on = self.gate.is_on && context.config.is_none_or(|config| config.hold_irreversible);
        GateOrder { request_seq: self.budget.request_seq, is_on, allowed: self.allowed.clone() }
    }
}

impl Session {
    pub(super) fn about_to_harm(
        &mut self,
        seen: &Standing,
        id: u64,
        step: &HeldStep,
        context: Context,
        actions: &mut Vec<Action>,
    ) {
        let order = self.ledger.gate_order(context);
        // A store that has lost the job cannot say that the guard never resumed it.
        let is_gated = if order.request_seq == seen.request_seq() { order.is_on } else { seen.state.resumed };
        let gate = &mut self.ledger.gate;
        let is_permitted = gate.permits.extract_if(.., |key| *key == step.key).count() > 0;
        gate.untold.retain(|command| *command != step.command);
        let denial = (is_gated && !is_permitted).then(|| held_text(seen.lang()).to_owned());
        if denial.is_some() {
            if let Some((config, _)) = self.follow_open_turn(seen, context, actions) {
                self.open_record(seen, config, context);
            }
            if let Some(mut latest) = self.latest(context, actions)
                && latest.leave_for_user(Pending::Step(step.clone()), true)
            {
                latest.note_event(&Trouble::HeldStep { command: clip_middle(&step.command, 300) });
            }
        }
        actions.push(HostAction::Admit { id, denial }.into());
    }

    /// An agent that is still at work hears of it with its next resume, or when it has ended.
    pub(super) fn allow(
        &mut self,
        turn: Turn,
        key: u32,
        context: Context,
        actions: &mut Vec<Action>,
    ) -> Result<(), Refusal> {
        let mut latest = self.latest(context, actions).filter(|it| it.record.turn == turn).ok_or(Refusal::MovedOn)?;
        let job = latest.job.as_mut().ok_or(Refusal::MovedOn)?;
        let mut found = job.pending.extract_if(.., |pending| pending.step().is_some_and(|step| step.key == key));
        let step = found.next().and_then(|pending| pending.step().cloned()).ok_or(Refusal::NotApplicable)?;
        drop(found);
        job.follow(latest.record, context.now);
        latest.ledger.gate.permits.push(key);
        latest.ledger.gate.untold.push(step.command);
        if !latest.record.state.is_open() && latest.record.allows(Click::Continue) {
            latest.send_for_user();
        }
        Ok(())
    }
}

impl LatestTurn<'_> {
    /// Says whether it is new to the job. With `tells`, the user then hears of it.
    pub(super) fn leave_for_user(&mut self, pending: Pending, tells: bool) -> bool {
        let is_new = |job: &&mut &mut Job| !job.pending.contains(&pending) && job.pending.len() < PENDING_KEPT;
        let Some(job) = self.job.as_mut().filter(is_new) else { return false };
        job.pending.push(pending);
        job.set_outcome(Outcome::NeedsYou);
        if tells {
            self.notify(Topic::NeedsYou);
        }
        true
    }

    /// Continue speaks for the user as a message does: the gate is lifted, and nothing waits for them any more.
    pub(super) fn hand_back(&mut self) {
        self.ledger.gate.is_on = false;
        if let Some(job) = &mut self.job {
            job.pending.clear();
        }
    }
}
