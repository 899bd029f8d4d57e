//! One trouble in a job, and what the guard tried against it. This is stored, so names here are a format.

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::provider_error::ProviderError;
use crate::record::Symptom;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Incident {
    pub at: Millis,
    /// The route that had the trouble.
    pub route: String,
    pub trouble: Trouble,
    /// Oldest first.
    pub attempts: Vec<Attempt>,
    /// When the user answered its question.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answered_at: Option<Millis>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Trouble {
    /// The turn ended with the job half done.
    Stall {
        symptom: Symptom,
    },
    /// The model sent nothing for this long.
    Silence {
        seconds: u32,
    },
    /// The stream says the same thing over and over.
    Repetition {
        /// Equal for two streams that repeat the same thing.
        #[serde(default)]
        shape: u32,
    },
    /// The same calls bring the same results. `tools` are those of one cycle.
    CallLoop {
        tools: Vec<String>,
    },
    /// One command has failed in the same way this often.
    SameFailure {
        command: String,
        times: u32,
    },
    TokenLimit,
    /// A tool call has shown no sign of life for this long.
    IdleTool {
        label: String,
        seconds: u32,
    },
    /// The agent asked this of the user.
    Question {
        text: String,
    },
    /// The gate kept this from running.
    HeldStep {
        command: String,
    },
    Error {
        error: ProviderError,
    },
    JudgeFailure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub at: Millis,
    pub remedy: Remedy,
    pub effect: Effect,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Remedy {
    Resume,
    /// Hang up on the model, so that the host asks again.
    Cut,
    /// A message into the open turn.
    Note,
    /// End the turn between two steps.
    EndTurn,
    Compact,
    /// End one tool call, or withdraw a question, and tell the agent why.
    Cancel,
    Reroute {
        to: String,
    },
    /// Try again at that time.
    Wait {
        until: Millis,
    },
}

/// What came of an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// Not known yet, or never learnt because the user stepped in.
    Open,
    /// Progress or a finish followed.
    Recovered,
    /// More trouble followed, with no progress between.
    NoHelp,
    /// The host could not carry it out, or the need had passed.
    NotApplied,
}

impl Trouble {
    pub fn is_error(&self) -> bool {
        matches!(self, Self::Error { .. })
    }

    pub fn is_in_stream(&self) -> bool {
        matches!(self, Self::Silence { .. } | Self::Repetition { .. })
    }

    /// It shows in the tool calls, so no call to the model is there to cut or retry.
    pub fn is_between_steps(&self) -> bool {
        matches!(self, Self::CallLoop { .. } | Self::SameFailure { .. } | Self::TokenLimit)
    }
}
