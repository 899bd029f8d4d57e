//! What a session answers with. It is carried out only once the session's new state is stored.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Inquiry;
use crate::Millis;
use crate::config::JudgeModel;
use crate::ending::{CallId, Turn};
use crate::job::Detour;
use crate::judge::failure::JudgeFailure;
use crate::judge::prompt::Prompt;
use crate::notification::Notification;
use crate::text::Lang;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Host(HostAction),
    AskJudge {
        turn: Turn,
        prompt: Prompt,
        judge: JudgeModel,
        timeout_ms: u32,
    },
    /// How the judge has done. A failure comes with what to tell the user, should it be news.
    JudgeResult(Option<(JudgeFailure, Box<Notification>)>),
    Wake {
        turn: Turn,
        at: Millis,
    },
    Notify(Box<Notification>),
    /// Whether this session's job needs the machine to stay awake.
    KeepAwake(bool),
    Reply(Reply),
}

/// Answers `/guard`.
#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    pub text: Result<String, String>,
    /// The command has begun a night. What would fail in it is to be added, in each of these languages.
    pub checks_night_in: Vec<Lang>,
}

/// What the host is to do for the session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum HostAction {
    Resume(Resume),
    Watch(TurnWatch),
    Order(Order),
    /// Not answered while the session is running, or cannot be read.
    Inspect {
        inquiry: Inquiry,
    },
    /// A line for the terminal of a headless run.
    Say {
        text: String,
    },
    Exit(Exit),
    /// Run the finish line, until the turn is settled or another opens. At 0 seconds there is no limit.
    Check {
        turn: Turn,
        command: String,
        seconds: u32,
    },
    Gate(GateOrder),
    PauseGoal,
    /// Answers a call at the gate. Without a text for the agent, the call runs.
    Admit {
        id: u64,
        denial: Option<String>,
    },
    /// Nothing is pending for this turn: its judge call and timer can go, and the host need not wait.
    Settled {
        turn: Turn,
    },
}

impl From<HostAction> for Action {
    fn from(action: HostAction) -> Self {
        Self::Host(action)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Resume {
    pub expect_turn: Turn,
    pub expect_state: Option<String>,
    pub text: String,
    pub detour: Option<Detour>,
    /// Compact the context first.
    pub compact: bool,
    /// Go ahead of prompts that an error left in the inbox.
    pub ahead: bool,
    /// In place of the text, the goal's next round is to run.
    pub by_goal: bool,
}

/// Whether the job's calls are to be shown to the guard before they run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GateOrder {
    pub request_seq: i64,
    pub is_on: bool,
    /// Handed back with each call, so that a harmless one needs no look at the store.
    pub allowed: Vec<String>,
}

/// How the host is to look after the open turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TurnWatch {
    pub turn: Turn,
    /// Of the standing that this answers. Any order for it has come before.
    pub seq: i64,
    pub watched: bool,
    /// The guard is to be heard before each step, and before an error ends the turn.
    pub consulted: bool,
    /// In seconds. At 0 no silence is a hang.
    pub silence_limit: u32,
    /// Likewise, for a tool call.
    pub idle_limit: u32,
}

/// What the host is to do in an open turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Order {
    pub turn: Turn,
    pub call: CallId,
    /// Hang up on the call, with this as its error.
    pub cut: Option<String>,
    #[serde(flatten)]
    pub then: Then,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "then", rename_all = "kebab-case")]
pub enum Then {
    /// Make the failed call again. The fields are those of a [`Resume`].
    Retry { detour: Option<Detour>, compact: bool },
    /// Keep the turn open until the next order for this call.
    Wait,
    /// Let the call's error end the turn.
    Fail,
    /// Add this message before the next step.
    Note { text: String, detour: Option<Detour> },
    /// End this tool call or prompt, with this as its error.
    Cancel { text: String },
    /// End the turn before the next step.
    EndTurn,
}

/// How a headless run ends, if it does before the next of these.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Exit {
    /// `None` leaves the host's own exit status.
    pub status: Option<u8>,
    pub text: String,
    /// For a job that is not finished: what leads in to the command that picks it up, and that command's message.
    pub pick_up: Option<(String, String)>,
}
