//! The ways in which a turn stalls.

use serde::{Deserialize, Serialize};

/// The kinds of ending that `resumeOn` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Prose,
    Blank,
    LeakedCall,
    MaxTokens,
    Error,
    Crash,
}

/// What went wrong, closely enough to word a resume.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Symptom {
    /// Prose of no particular shape.
    #[default]
    Unfinished,
    /// The text breaks off in the middle of a thought.
    CutOff,
    /// A lead-in or a promise.
    Announced,
    /// An acknowledgement or a plan, in place of the work.
    PlanOnly,
    /// It says that work is running, and none is.
    PhantomProgress,
    /// A call is acted out in text.
    ImitatedCall,
    /// A scrap of text, or a relay's notice.
    Fragment,
    /// Only some of what was asked for is delivered.
    Partial,
    /// The task was forgotten after a compaction.
    LostThread,
    /// A call's markup arrived as text or reasoning.
    LeakedCall,
    ReasoningOnly,
    Blank,
    MaxTokens,
    /// The provider answered with nothing, and the host's retries are spent.
    EmptyResponse,
    ProviderError,
    Crash,
    /// The guard ended the turn, because the same calls kept bringing the same results.
    CallLoop,
    /// The guard cut the stream, because it repeated itself.
    Repetition,
    /// It was called finished, and a fact says otherwise.
    Unproven,
    /// It waits for background work that shows no sign of life.
    WedgedWork,
    /// It waits for an answer, and nobody is there.
    Unanswered,
    /// A goal's round made no progress.
    IdleRound,
}

impl Symptom {
    pub fn kind(self) -> Kind {
        match self {
            Self::Unfinished
            | Self::CutOff
            | Self::Announced
            | Self::PlanOnly
            | Self::PhantomProgress
            | Self::ImitatedCall
            | Self::Fragment
            | Self::Partial
            | Self::LostThread
            | Self::Repetition
            | Self::Unproven
            | Self::WedgedWork
            | Self::Unanswered
            | Self::IdleRound
            | Self::CallLoop => Kind::Prose,
            Self::LeakedCall => Kind::LeakedCall,
            Self::ReasoningOnly | Self::Blank => Kind::Blank,
            Self::MaxTokens => Kind::MaxTokens,
            Self::EmptyResponse | Self::ProviderError => Kind::Error,
            Self::Crash => Kind::Crash,
        }
    }
}
