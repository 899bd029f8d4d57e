//! From a stall to a resume that the host has confirmed, or to the reason why there is none.

use super::{Action, Case, Outcome, release};
use crate::config::{Config, Mode};
use crate::record::{Hold, Sender, Status};
use crate::resume_text::resume_text;

impl<'a> Case<'a> {
    pub(super) fn resume_or_hold(&mut self) {
        let now = self.context.now;
        match self.permission().and_then(|config| self.ledger.budget.reserve(self.record, config, now)) {
            Err(hold) => self.hold(hold),
            Ok((by, due)) => {
                self.record.rounds_used = self.ledger.budget.rounds;
                if due <= now {
                    return self.send(by);
                }
                self.record.status = Status::Scheduled { by, due };
                self.actions.push(Action::Wake { turn: self.record.turn, at: due });
            }
        }
    }

    /// The configuration under which this stall may be resumed automatically, or what stands in the way.
    fn permission(&self) -> Result<&'a Config, Hold> {
        let facts = &self.record.facts;
        if let Some(hold) = facts.hold {
            return Err(hold);
        }
        let config = self.context.config.filter(|config| config.watches(&self.record.route));
        let config = config.ok_or(Hold::ConfigChanged)?;
        let obstacles = [
            (facts.irreversible && config.hold_irreversible, Hold::Irreversible),
            (config.allow_premature_stop, Hold::StopAllowed),
            (config.mode == Mode::Suggest, Hold::SuggestMode),
            (!config.resume_on.contains(&self.record.symptom.kind()), Hold::KindNotChosen),
            (self.context.all_paused || self.ledger.paused, Hold::Paused),
        ];
        obstacles.into_iter().find(|(applies, _)| *applies).map_or(Ok(config), |(_, hold)| Err(hold))
    }

    /// Ends a countdown that may no longer run.
    pub(super) fn reconsider(&mut self) {
        let Status::Scheduled { by, .. } = self.record.status else { return };
        let is_afforded = |config: &Config| match by {
            Sender::Outage if config.outage_minutes == 0 => Err(Hold::OutageOver),
            Sender::Auto if self.ledger.budget.rounds > config.auto_rounds => Err(Hold::BudgetSpent),
            _ => Ok(()),
        };
        if let Err(hold) = self.permission().and_then(is_afforded) {
            release(&mut self.ledger.budget, self.record, by);
            self.hold(hold);
        }
    }

    pub(super) fn send_unless_held(&mut self, by: Sender) {
        self.reconsider();
        if self.record.status.is_pending() {
            self.send(by);
        }
    }

    /// Continue overrides every hold, and neither spends nor refills the budget.
    pub(super) fn send_for_user(&mut self) {
        if self.record.can_cancel() {
            self.retire(Status::Held(Hold::Cancelled));
        }
        self.ledger.before_continue = Some(self.record.status);
        self.send(Sender::User);
    }

    fn send(&mut self, by: Sender) {
        let record = &mut *self.record;
        let fallback = Config::default();
        let text = resume_text(self.context.config.unwrap_or(&fallback).wording(), record.symptom, &record.facts);
        let token = &record.facts.state_token;
        let expect_state = (by != Sender::User && !token.is_empty()).then(|| token.clone());
        record.status = Status::Sending { by };
        self.ledger.budget.resumed = true;
        self.actions.push(Action::Send { turn: record.turn, text, expect_state });
    }

    pub(super) fn answered(&mut self, by: Sender, outcome: Outcome) {
        let before_continue = self.ledger.before_continue.take().filter(|_| by == Sender::User);
        if !matches!(outcome, Outcome::Sent | Outcome::Unknown) {
            release(&mut self.ledger.budget, self.record, by);
        }
        self.record.moved_on |= matches!(outcome, Outcome::Sent | Outcome::MovedOn | Outcome::Gone);
        match (outcome, before_continue) {
            (Outcome::Sent, _) => self.record.status = Status::Resumed { by },
            (Outcome::Unknown, _) => self.hold(Hold::Unconfirmed),
            (_, Some(Status::Deferred)) if self.record.moved_on => self.record.status = Status::Superseded,
            (_, Some(before)) => self.record.status = before,
            (Outcome::StateChanged, None) => self.hold(Hold::StateChanged),
            (Outcome::MovedOn | Outcome::Busy | Outcome::Gone, None) => self.record.status = Status::Superseded,
        }
    }
}
