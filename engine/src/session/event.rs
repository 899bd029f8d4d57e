//! What a session is told, and what it answers with.

use crate::Millis;
use crate::config::{Config, JudgeModel};
use crate::ending::{Ending, Turn};
use crate::judge::prompt::Prompt;
use crate::judge::reply::Reply;
use crate::record::{Cost, Record};

/// How things stand when an event is handled.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// `None` while the configuration is not valid.
    pub config: Option<&'a Config>,
    pub all_paused: bool,
    pub now: Millis,
}

/// Any event may come late, twice or out of order.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    TurnStarted(Turn),
    /// The session is gone, or has left this turn behind unseen.
    Passed(Turn),
    TurnEnded(Box<Ending>),
    /// Background work ended and the agent is still idle. Carries the last turn's ending, as it looks now.
    WorkEnded(Box<Ending>),
    /// An ending read from the log of a host that is gone.
    Found(Box<Ending>),
    Titled(String),
    Judged(Turn, Judgement),
    /// The time of an [`Action::Wake`] has come.
    Due(Turn),
    /// The host's answer to an [`Action::Send`].
    Answered(Turn, Outcome),
    Continue(Turn),
    Dismiss(Turn),
    Cancel(Turn),
    Pause(bool),
    /// The configuration, or the pause of all sessions, has changed.
    Reconsider,
    /// Whoever was judging, counting down or sending is gone.
    Restarted,
}

impl Event {
    /// The turn whose ending this is about.
    pub fn ended_turn(&self) -> Option<Turn> {
        use Event::*;
        match self {
            TurnEnded(ending) | WorkEnded(ending) | Found(ending) => Some(ending.turn),
            Judged(turn, _) | Due(turn) | Answered(turn, _) | Continue(turn) | Dismiss(turn) | Cancel(turn) => {
                Some(*turn)
            }
            TurnStarted(_) | Passed(_) | Titled(_) | Pause(_) | Reconsider | Restarted => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// The error says why there is no verdict.
    pub reply: Result<Reply, String>,
    pub cost: Cost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Sent,
    /// A later turn has opened.
    MovedOn,
    /// The agent is running, or a message waits in its inbox.
    Busy,
    StateChanged,
    /// The session does not exist.
    Gone,
    /// The host failed or said nothing, so the resume may or may not have been sent.
    Unknown,
}

/// To be carried out only once the session's new state is stored.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    AskJudge {
        turn: Turn,
        prompt: Prompt,
        judge: JudgeModel,
        timeout_ms: u32,
    },
    Wake {
        turn: Turn,
        at: Millis,
    },
    Send {
        turn: Turn,
        text: String,
        expect_state: Option<String>,
    },
    /// The session has begun to wait for the user.
    Notify(Box<Record>),
    /// Nothing is pending for this turn: its judge call and timer can go, and the host need not wait.
    Settled(Turn),
}

/// Why a click changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    AlreadyResumed,
    MovedOn,
    NotApplicable,
}
