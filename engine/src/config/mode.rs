//! The modes, and what each lets the guard do. No other code asks which mode it is.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Field, Shape, Values};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    #[default]
    Suggest,
    AutoContinue,
    Overnight,
}

/// What the guard may do by itself. By default, nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capabilities {
    pub resume: bool,
    /// Cut a stream, add a note, retry a call or end the turn, while it is open.
    pub act_in_turn: bool,
    pub reroute: bool,
    pub compact: bool,
    /// Progress gives rounds back, and Continue refills them. `tokenLimit` bounds that.
    pub earn_rounds: bool,
    /// Ask a route again whatever its error says, and wait for a failing judge or let the built-in one stand in.
    pub outlast: bool,
    /// Carry on after a restart, and ahead of prompts that an error has stranded.
    pub recover: bool,
    /// Resume a result that is partial, unbacked or contradicted by the calls.
    pub confront: bool,
    /// Withdraw a question that nobody answers, and resume a job whose background work is wedged.
    pub end_waits: bool,
    /// Re-arm a goal, bound its rounds, and pause it on giving up.
    pub drive_goals: bool,
    pub keep_awake: bool,
    /// Set a headless run's exit status.
    pub set_exit: bool,
}

impl Mode {
    /// The mode that `values` name, or the default where they name none that is valid.
    pub fn of(values: &Values) -> Self {
        let clean = values.get(&Field::Mode).and_then(|written| Field::Mode.clean(written).ok());
        clean.and_then(|word| Self::deserialize(word).ok()).unwrap_or_default()
    }

    pub fn capabilities(self) -> Capabilities {
        let alone = self == Self::Overnight;
        Capabilities {
            resume: self != Self::Suggest,
            act_in_turn: alone,
            reroute: alone,
            compact: alone,
            earn_rounds: alone,
            outlast: alone,
            recover: alone,
            confront: alone,
            end_waits: alone,
            drive_goals: alone,
            keep_awake: alone,
            set_exit: alone,
        }
    }
}

impl Field {
    /// What the field holds in `mode` unless the user sets it.
    pub fn default_in(self, mode: Mode) -> Value {
        match (mode, self, self.shape()) {
            (Mode::Overnight, Self::OutageMinutes, _) => json!(120),
            (Mode::Overnight, Self::ResumeOn | Self::NotifyOn, Shape::SomeOf(all)) => json!(all),
            _ => self.default_value(),
        }
    }
}
