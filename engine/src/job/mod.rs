//! A job is one human message and all that follows it, up to the next. This is stored, so names here are a format.

mod budget;
mod ladder;
mod outage;
mod pending;
mod standing;
mod timeline;
mod totals;

use serde::{Deserialize, Serialize};

pub use self::budget::{Budget, Detour, Seat};
pub use self::ladder::{Plan, Situation};
pub use self::outage::back_off;
pub use self::pending::{Harm, HeldStep, Pending};
pub use self::standing::SharedCause;
pub use self::timeline::{Activity, Span, spans};
pub use self::totals::{Totals, rounded};
use crate::Millis;
use crate::ending::{SessionId, Turn};
use crate::evidence::{Proof, Shortfall};
use crate::provider_error::Cause;
use crate::record::{Hold, Record, State, Symptom, Verdict, Veto};
use crate::text::Lang;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    #[default]
    Running,
    Finished,
    /// The agent asks or is blocked, or a stall waits for the user's word.
    NeedsYou,
    /// The remedies ran out, or the cause cannot pass.
    GaveUp,
    /// There is no usable verdict.
    Unknown,
    /// By the user.
    Stopped,
    /// By the user's next message.
    Replaced,
}

impl Outcome {
    /// Where a job stands if this is its latest record.
    pub fn of(record: &Record) -> Self {
        use State::*;
        match record.state {
            Held(hold) | Stuck { hold, .. } => hold.outcome(),
            Closed if record.awaits_user() => Self::NeedsYou,
            Closed if record.verdict() == Some(Verdict::Finished) => Self::Finished,
            LeftAlone(Veto::OpenPrompt) | Asking { .. } | AwaitsAnswer { .. } => Self::NeedsYou,
            LeftAlone(Veto::OnPurpose) => Self::Finished,
            LeftAlone(Veto::Stopped) | Dismissed => Self::Stopped,
            LeftAlone(Veto::Editor | Veto::UnknownEnd) | Closed | Superseded => Self::Unknown,
            LeftAlone(Veto::Queued | Veto::Goal) | Running | Retrying { .. } | Closing(_) => Self::Running,
            Deferred | Judging(_) | Checking { .. } | Scheduled(_) | Sending { .. } | Resumed { .. } => Self::Running,
        }
    }

    /// Whether more was still to come of the job.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Running | Self::NeedsYou | Self::GaveUp)
    }

    /// Of a headless run that ends now. `None` leaves the host's own.
    pub fn exit_status(self) -> Option<u8> {
        match self {
            Self::Finished => None,
            Self::NeedsYou => Some(3),
            Self::GaveUp => Some(4),
            Self::Unknown | Self::Running | Self::Stopped | Self::Replaced => Some(5),
        }
    }
}

/// How a job went, in one line. Its turns' records hold the details.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Job {
    pub session: SessionId,
    /// The place of the human message in the session's log.
    pub request_seq: i64,
    pub title: String,
    /// The start of the human message.
    pub request: String,
    pub cwd: String,
    pub lang: Lang,
    pub started_at: Millis,
    /// When the job last ran. A later prompt, title or Dismiss does not move it.
    pub updated_at: Millis,
    /// Its latest turn.
    pub turn: Turn,
    pub outcome: Outcome,
    /// Why the latest turn waits, and the cause of its error.
    pub hold: Option<Hold>,
    pub cause: Option<Cause>,
    /// A further reason, of safety, which `hold` would hide.
    pub caution: Option<Hold>,
    /// Of an agent that waits for the user, its last words. Of a job with no verdict, what the judge said.
    pub detail: String,
    /// In the order of their first use.
    pub routes: Vec<String>,
    /// What the guard has tried by itself.
    pub remedies: u32,
    pub tokens: u64,
    /// Those used after the first remedy.
    pub tokens_after_guard: u64,
    #[serde(flatten)]
    pub proof: Proof,
    /// The fact that keeps it from being finished.
    pub shortfall: Option<Shortfall>,
    pub pending: Vec<Pending>,
    /// The background work that still ran when it last ended a turn.
    pub still_running: Vec<String>,
}

impl Job {
    /// Takes the outcome from the job's latest record.
    pub fn follow(&mut self, record: &Record, now: Millis) {
        if self.outcome == Outcome::Running {
            self.updated_at = now;
        }
        self.set_outcome(Outcome::of(record));
        self.still_running.clone_from(&record.grounds.work);
        self.shortfall = record.grounds.shortfall.clone().filter(|_| record.symptom == Symptom::Unproven);
        self.hold = record.state.hold();
        self.cause = record.error.as_ref().map(|error| error.cause).filter(|_| self.hold.is_some());
        self.caution = record.grounds.caution().filter(|caution| self.hold.is_some_and(|hold| hold != *caution));
        self.detail = match self.outcome {
            Outcome::NeedsYou if self.hold == Some(Hold::CheckFailed) => record.reason.clone(),
            Outcome::NeedsYou if self.cause.is_none() && Outcome::of(record) == Outcome::NeedsYou => {
                record.excerpt.clone()
            }
            Outcome::Unknown => record.reason.clone(),
            _ => String::new(),
        };
    }

    /// While anything waits for the user, the job needs them, however the rest goes.
    pub fn set_outcome(&mut self, outcome: Outcome) {
        if outcome == Outcome::Stopped {
            self.pending.clear();
        }
        self.outcome = if self.pending.is_empty() || outcome == Outcome::GaveUp { outcome } else { Outcome::NeedsYou };
    }

    /// Nothing more will come of it. A job that was finished stays so.
    pub fn close(&mut self, outcome: Outcome) {
        if self.outcome.is_open() {
            (self.outcome, self.hold, self.cause, self.caution) = (outcome, None, None, None);
            (self.detail, self.shortfall, self.pending) = Default::default();
        }
    }

    pub fn note_route(&mut self, route: &str) {
        if !self.routes.iter().any(|known| known == route) {
            self.routes.push(route.to_owned());
        }
    }
}
