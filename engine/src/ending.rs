//! How a turn ended, as the host reports it: one bounded shape for every host version.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::evidence::JobSoFar;
use crate::text::{GAP, Lang};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(transparent)]
pub struct SessionId(pub String);

impl std::fmt::Display for SessionId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl From<&str> for SessionId {
    fn from(id: &str) -> Self {
        Self(id.to_owned())
    }
}

/// A turn's number in its session. Every resume opens a new one.
pub type Turn = u32;

/// One request to the model, numbered by the host.
pub type CallId = u64;

/// How a turn stands, whether it is open or has ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Standing {
    pub session: SessionId,
    pub turn: Turn,
    /// The place in the session's log that this tells of.
    pub seq: i64,
    pub title: String,
    /// The session's working folder.
    pub cwd: String,
    /// `provider/model`.
    pub route: String,
    /// Model steps in this turn, the closing one included.
    pub steps: u32,
    pub tool_calls: u32,
    /// The two latest human messages, oldest first.
    pub requests: Vec<Request>,
    /// Of a subagent: the job that it works for.
    pub parent: Option<Parent>,
    pub state: HostState,
    pub job: JobSoFar,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Parent {
    pub session: SessionId,
    pub request_seq: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Ending {
    #[serde(flatten)]
    pub standing: Standing,
    pub reason: EndReason,
    /// Of the error that ended it, where the host has them.
    pub http_status: Option<u16>,
    pub retry_after_ms: Option<u64>,
    /// What came before the closing message, across turns, oldest first.
    pub history: Vec<Entry>,
    pub closing: Closing,
    /// Todos that are not completed.
    pub todos: Vec<String>,
    /// Live background work. `None` where nobody could tell, as for an ending read from a file.
    pub work: Option<Vec<Work>>,
}

impl Deref for Ending {
    type Target = Standing;

    fn deref(&self) -> &Standing {
        &self.standing
    }
}

impl DerefMut for Ending {
    fn deref_mut(&mut self) -> &mut Standing {
        &mut self.standing
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum EndReason {
    #[default]
    Completed,
    MaxTokens,
    Error {
        code: String,
        message: String,
    },
    Aborted,
    Blocked,
    Interrupted,
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Request {
    /// The message's position in the session's log. The budget is keyed by it.
    pub seq: i64,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Entry {
    Step(Step),
    Human(Request),
    /// One of the guard's own resumes.
    Resume,
    /// The host replaced earlier history with a summary.
    Compaction,
    /// A message from the host or a plugin, such as a finished job's.
    Notice {
        text: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    pub turn: Turn,
    pub text: String,
    pub calls: Vec<Call>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Call {
    pub tool: String,
    pub arguments: String,
    /// `None` while no result has come.
    pub ok: Option<bool>,
    /// Of a shell command that has ended.
    #[serde(default)]
    pub exit: Option<i32>,
    pub result: String,
}

/// The turn's last step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Closing {
    /// The visible text or, where it was clipped, its end.
    pub text: String,
    /// The start of a text that was clipped.
    pub head: Option<String>,
    /// The end of the reasoning.
    pub reasoning: String,
    pub has_attachment: bool,
    pub has_unknown_block: bool,
    /// The step made a real tool call.
    pub made_call: bool,
    /// The provider said that it stopped for a tool call.
    pub finished_for_call: bool,
    /// The provider reported no token usage, as when a stream is cut.
    pub usage_missing: bool,
}

impl Closing {
    /// All the visible text that was kept, with a mark where some was not.
    pub fn visible(&self) -> std::borrow::Cow<'_, str> {
        match &self.head {
            Some(head) => format!("{head}\n\n{GAP}\n\n{}", self.text).into(),
            None => self.text.as_str().into(),
        }
    }
}

/// A live job, subagent or scheduled wake-up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Work {
    pub label: String,
    /// Started since the latest human message, unlike an old dev server.
    pub for_request: bool,
    /// A command, which may run for ever. A subagent or a wake-up always comes back to the agent.
    #[serde(default)]
    pub is_command: bool,
    /// Since its last sign of life.
    #[serde(default)]
    pub silent_seconds: u32,
}

/// A goal of the present job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    /// The host starts its next round by itself.
    Armed,
    /// It is not complete, and an error, the token limit or a restart has ended its rounds.
    Disarmed,
    Paused,
    Blocked,
    Complete,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct HostState {
    /// Nobody can answer a question.
    pub headless: bool,
    /// An editor drives the session.
    pub editor: bool,
    pub goal: Option<Goal>,
    pub plan_mode: bool,
    /// A message that the host will run waits in the inbox, or has opened the next turn.
    pub queued: bool,
    /// The user's prompts wait in the inbox, and after this ending the host runs none of them.
    pub stranded: bool,
    /// The turn ended as `blocked` because the guard ended it.
    pub ended_by_guard: bool,
    /// The host fixes a step's model, so a failed call can go to another only in a new turn.
    pub keeps_model: bool,
    /// There, the guard has let the turn fail so that the job can go on on this route.
    pub switch_to: Option<String>,
    /// A question, approval or plan review is unanswered.
    pub open_prompt: bool,
    /// The user refused an action in this turn.
    pub refused: bool,
    /// The user stopped a turn since the latest human message.
    pub stopped: bool,
    /// The log holds a resume of the guard's since the latest human message.
    pub resumed: bool,
    /// Opaque. Handed back with a resume, so that the host can refuse it if the state has changed.
    pub token: String,
}

impl Standing {
    /// The `seq` of the job's human message, or -1 in a session that has had none.
    pub fn request_seq(&self) -> i64 {
        let own = || self.requests.last().map_or(-1, |request| request.seq);
        self.parent.as_ref().map_or_else(own, |parent| parent.request_seq)
    }

    /// The latest human message's text.
    pub fn request(&self) -> &str {
        self.requests.last().map_or("", |request| &request.text)
    }

    /// The human's language. A bare "ok" or "continue" says little, so the message before it decides.
    fn human_lang(&self) -> Option<Lang> {
        let texts = || self.requests.iter().rev().map(|request| request.text.as_str());
        let is_telling = |text: &&str| !text.is_ascii() || text.split_whitespace().nth(2).is_some();
        texts().filter(is_telling).chain(texts()).find_map(Lang::of)
    }

    pub fn lang(&self) -> Lang {
        self.human_lang().unwrap_or_default()
    }
}

impl Ending {
    /// The steps of this turn that the history still holds, the closing one excepted.
    pub fn turn_steps(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.history.iter().filter_map(|entry| match entry {
            Entry::Step(step) if step.turn == self.turn => Some(step),
            _ => None,
        })
    }

    /// Whether the history was compacted since the latest human message, and no call has followed.
    pub fn was_just_compacted(&self) -> bool {
        let is_idle = |entry: &&Entry| match entry {
            Entry::Step(step) => step.calls.is_empty(),
            Entry::Human(_) => false,
            _ => true,
        };
        self.history.iter().rev().take_while(is_idle).any(|entry| *entry == Entry::Compaction)
    }

    pub fn lang(&self) -> Lang {
        self.human_lang().or_else(|| Lang::of(&self.closing.text)).unwrap_or_default()
    }
}
