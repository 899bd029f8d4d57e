//! A verdict, and who gave it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ruling {
    pub verdict: Verdict,
    pub source: Source,
    /// The turn is finished, but its agent asks something or is blocked.
    pub awaits_user: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// A stall.
    Continue,
    Finished,
    Uncertain,
    /// The judge timed out, failed or could not be read.
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// The symptom says which.
    Rule,
    /// The finish line, or the job's calls.
    Evidence,
    Builtin {
        rule: Option<String>,
    },
    /// `judgeScope: suspicious` skipped the model.
    Screened {
        rule: Option<String>,
    },
    Model {
        cost: Cost,
    },
}

/// What one verdict of a model judge took, a retry included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    pub millis: u32,
    pub input_tokens: u32,
    pub output_tokens: u32,
}
