//! How often one human message may be resumed automatically. This is stored, so names here are a format.

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::config::Config;
use crate::record::{Hold, Kind, Record, Sender};
use crate::text::stable_hash;

const FIRST_BACK_OFF: Millis = 2_000;
const LONGEST_BACK_OFF: Millis = 300_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Budget {
    /// The human message that this budget belongs to.
    pub request_seq: i64,
    /// Rounds spent or reserved.
    pub rounds: u32,
    /// A resume, the user's included, was handed to the host.
    pub resumed: bool,
    /// Set once the guard has given up on this message.
    pub given_up: Option<Hold>,
    pub outage_since: Option<Millis>,
    pub outage_tries: u32,
}

impl Budget {
    /// Only another human message brings a new budget.
    pub fn open_for(&mut self, request_seq: i64) {
        if self.request_seq != request_seq {
            *self = Self { request_seq, ..Self::default() };
        }
    }

    /// Whether losing this budget would allow more resumes than keeping it.
    pub fn is_in_use(&self) -> bool {
        *self != Self { request_seq: self.request_seq, ..Self::default() }
    }

    /// Takes one resume out of the budget, and says when it is due.
    pub fn reserve(&mut self, stall: &Record, config: &Config, now: Millis) -> Result<(Sender, Millis), Hold> {
        if let Some(hold) = self.given_up {
            return Err(hold);
        }
        let after_grace = now + Millis::from(config.grace_ms);
        if stall.symptom.kind() == Kind::Error && config.outage_minutes > 0 {
            let end = *self.outage_since.get_or_insert(now) + Millis::from(config.outage_minutes) * 60_000;
            if now >= end {
                return Err(Hold::OutageOver);
            }
            let due = now + back_off(self.outage_tries, stall);
            self.outage_tries += 1;
            return Ok((Sender::Outage, due.min(end).max(after_grace)));
        }
        if self.rounds >= config.auto_rounds {
            return Err(Hold::BudgetSpent);
        }
        self.rounds += 1;
        Ok((Sender::Auto, after_grace))
    }

    /// Gives back what was reserved for a resume that is known not to have been sent.
    pub fn release(&mut self, by: Sender) {
        if by == Sender::Auto {
            self.rounds = self.rounds.saturating_sub(1);
        }
    }
}

/// Doubles with each try. Up to half is taken off, differently for each session, so that sessions which failed
/// together do not return to the provider together.
fn back_off(tries: u32, stall: &Record) -> Millis {
    let full = (FIRST_BACK_OFF << tries.min(16)).min(LONGEST_BACK_OFF);
    let jitter = stable_hash(stall.session.0.bytes().chain(stall.turn.to_le_bytes()));
    full - Millis::from(jitter) % (full / 2)
}
