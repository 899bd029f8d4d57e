//! What crosses the wire between the panel and the guard.

use engine::Millis;
pub use engine::config::Settings;
use engine::config::{Problem, Values};
pub use engine::history::*;
pub use engine::notice::Notice;
use engine::record::{Cost, Verdict};
use engine::sample::Label;
use engine::text::Lang;
use serde::{Deserialize, Serialize};

pub type Answer<T> = Result<T, PanelError>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum PanelError {
    #[error("the settings are not valid")]
    Invalid(Vec<Problem>),
    #[error("the settings were changed elsewhere")]
    Stale,
    #[error("settings.yaml cannot be read or written: {0}")]
    SettingsFile(String),
    #[error("there is no such row")]
    NotFound,
    #[error("this turn has been resumed already")]
    AlreadyResumed,
    #[error("the session has moved past this turn")]
    MovedOn,
    #[error("the session is running, or has a message queued")]
    Busy,
    #[error("another DSH process has this session open; continue it from there")]
    OtherProcess,
    #[error("the session no longer exists")]
    SessionGone,
    #[error("that does not apply to this row any more")]
    NotApplicable,
    #[error("the store failed: {0}")]
    Store(String),
    #[error("the host failed: {0}")]
    Host(String),
    #[error("the webhook failed: {0}")]
    Webhook(String),
    #[error("the past sessions could not be scanned: {0}")]
    Scan(String),
    #[error("the request is malformed: {0}")]
    BadRequest(String),
    /// The request did not get through.
    #[error("the guard cannot be reached: {0}")]
    Unreachable(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub stats: Stats,
    pub enabled: bool,
    pub auto_continue: bool,
    /// Some session may be resumed automatically, if only by a mode of its own.
    pub resumes_any: bool,
    pub paused: bool,
    pub notices: Vec<Notice>,
    /// Every route that has a row, for the filter.
    pub routes: Vec<String>,
    /// The guard's clock, which countdowns are measured against.
    pub now: Millis,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RouteStats {
    pub route: String,
    /// False for a route that has rows but is no longer watched.
    pub watched: bool,
    /// Over all stored rows.
    pub total: Tally,
    pub troubles: Troubles,
    /// [`CHART_DAYS`] days, oldest first, each with its start.
    pub days: Vec<(Millis, Tally)>,
}

/// What a draft would come to, by the same check that a save makes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DraftCheck {
    /// Each of these refuses a save.
    pub problems: Vec<Problem>,
    /// Routes that the draft names and DSH's catalog lacks, which do not.
    pub warnings: Vec<Problem>,
    /// The routes of the catalog that it would watch.
    pub watched: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub provider: String,
    pub id: String,
    pub name: String,
    /// The reasoning efforts that it offers.
    pub efforts: Vec<String>,
}

impl Model {
    pub fn route(&self) -> String {
        format!("{}/{}", self.provider, self.id)
    }
}

/// A judge's answer for an ending whose label is known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub label: Label,
    pub excerpt: String,
    pub verdict: Verdict,
    /// The judge's reason or, when it failed, the provider's error.
    pub reason: String,
    pub cost: Cost,
}

/// One thing that `doctor` has found, already worded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Diagnosis {
    pub is_error: bool,
    pub message: String,
    /// What to do, unless all is well.
    pub fix: Option<String>,
}

/// Work that takes long. It runs apart from any request, since a browser allows only six connections to DSH.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Errand {
    /// Runs a stalled and a finished sample through the draft's judge.
    TestJudge(Values),
    /// Judges one item of the plan with the draft's judge.
    Measure(Values, usize),
    /// What `doctor` finds in this profile's files, and what fails right now.
    Doctor(Lang),
    /// Tries what a night relies on.
    Tonight(Lang),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub trials: Vec<Trial>,
    pub diagnoses: Vec<Diagnosis>,
}
