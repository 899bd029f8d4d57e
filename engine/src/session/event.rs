//! What a session is told.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Millis;
use crate::config::{Capabilities, Config};
use crate::ending::{CallId, Ending, SessionId, Standing, Turn};
use crate::incident::Trouble;
use crate::job::{HeldStep, Pending};
use crate::judge::failure::JudgeFailure;
use crate::judge::reply::Reply;
use crate::record::{Click, Cost};

/// How things stand when an event is handled.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// `None` while the configuration is not valid.
    pub config: Option<&'a Config>,
    pub all_paused: bool,
    pub now: Millis,
}

impl Context<'_> {
    pub fn can(&self) -> Capabilities {
        self.config.map(Config::can).unwrap_or_default()
    }
}

/// Any event may come late, twice or out of order.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Host(HostEvent),
    User(UserEvent),
    Timer(TimerEvent),
}

#[derive(Clone, Debug, PartialEq)]
pub enum HostEvent {
    TurnStarted(Turn),
    /// The open turn takes a step or calls the model, or a stream that was silent goes on.
    Stepped(Box<Standing>),
    /// A call of the open turn has trouble. An error is answered with an order in any case.
    Troubled(Box<Standing>, CallId, Trouble),
    /// A call of the open turn waits for the user to answer or approve this. The next step ends that.
    Prompting(Box<Standing>, CallId, Pending),
    /// An order came too late.
    Missed(Turn),
    TurnEnded(Box<Ending>),
    /// Background work ended and the agent is still idle. Carries the last turn's ending, as it looks now.
    WorkEnded(Box<Ending>),
    /// The answer to an inquiry: the session's last ending, if it exists and has one.
    Found(Inquiry, Option<Box<Ending>>),
    Judged(Turn, Judgement),
    /// The answer to a resume.
    Answered(Turn, SendResult),
    /// The answer to a check, with its command.
    Checked(Turn, String, CheckResult),
    /// The job is about to make a call that cannot be undone. The number is the host's, for the answer.
    AboutToHarm(Box<Standing>, u64, HeldStep),
    Titled(String),
    /// The session was archived or deleted.
    Left,
    /// It is archived no more.
    Returned,
    /// It has just been branched from a session with this mode and finish line.
    Branched(Option<super::Choice>, Option<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum UserEvent {
    Clicked(Turn, Click),
    /// "Allow and continue", for the held step with this key.
    Allowed(Turn, u32),
    Paused(bool),
    /// `/guard` and what was typed after it.
    Command(Box<Standing>, String),
    /// The configuration or the pause of all sessions has changed. An open turn last stood like this.
    SettingsChanged(Option<Box<Standing>>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum TimerEvent {
    Due(Turn),
    /// Whoever had this turn and its timer in hand is gone.
    Restarted(Inquiry),
}

impl From<HostEvent> for Event {
    fn from(event: HostEvent) -> Self {
        Self::Host(event)
    }
}

impl From<UserEvent> for Event {
    fn from(event: UserEvent) -> Self {
        Self::User(event)
    }
}

impl From<TimerEvent> for Event {
    fn from(event: TimerEvent) -> Self {
        Self::Timer(event)
    }
}

impl Event {
    /// The ending that this brings.
    pub fn ending(&self) -> Option<&Ending> {
        use HostEvent::*;
        if let Self::Host(TurnEnded(it) | WorkEnded(it) | Found(_, Some(it))) = self { Some(it) } else { None }
    }

    /// Of a subagent's event that says so: the session whose job it works for.
    pub fn parent(&self) -> Option<&SessionId> {
        use HostEvent::*;
        let standing = match self {
            Self::Host(Stepped(it) | Troubled(it, ..) | Prompting(it, ..))
            | Self::User(UserEvent::SettingsChanged(Some(it))) => it,
            _ => &self.ending()?.standing,
        };
        standing.parent.as_ref().map(|parent| &parent.session)
    }

    /// The turn whose record this is about.
    pub fn turn(&self) -> Option<Turn> {
        match self {
            Self::Host(HostEvent::Judged(turn, _) | HostEvent::Answered(turn, _) | HostEvent::Missed(turn))
            | Self::Host(HostEvent::Checked(turn, ..))
            | Self::User(UserEvent::Clicked(turn, _) | UserEvent::Allowed(turn, _))
            | Self::Timer(TimerEvent::Due(turn)) => Some(*turn),
            _ => self.ending().map(|ending| ending.turn),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Inquiry {
    pub turn: Turn,
    /// The host that ran it is gone too, not only the guard.
    pub host_died: bool,
    /// It was told to quit, and did not crash.
    pub host_quit: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub reply: Result<Reply, JudgeFailure>,
    pub cost: Cost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum SendResult {
    Sent,
    /// A later turn has opened.
    MovedOn,
    /// The agent is running, or a message waits in its inbox.
    Busy,
    /// The user's prompts wait in the inbox after an error, and the resume was not to go ahead of them.
    Stranded,
    StateChanged,
    /// The host does not have the route that the resume was to take.
    NoSuchRoute,
    /// The session does not exist, or is archived.
    Gone,
    /// The host failed or said nothing, so the resume may or may not have been sent.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum CheckResult {
    Exited { status: i32 },
    TimedOut,
    CannotStart { detail: String },
}

/// Why a click changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    AlreadyResumed,
    MovedOn,
    NotApplicable,
}
