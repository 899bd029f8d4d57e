//! Stored records as rows, pages and counts.

use serde::{Deserialize, Serialize};

use crate::job::Pending;
use crate::record::{Record, Verdict};
use crate::sample::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RowId(pub i64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub id: RowId,
    pub record: Record,
    /// Of the job, on the row of its latest turn.
    pub pending: Vec<Pending>,
    pub session_paused: bool,
    /// The judge's prompt and reply are still kept.
    pub has_exchange: bool,
    pub mark: Option<Label>,
}

/// The five counters. Each is also a filter that lists exactly what it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Counter {
    /// Rows with a verdict, by rule or by judge.
    Checked,
    /// Resumes that the guard sent by itself, and the host confirmed.
    AutoResumed,
    /// Held stalls whose turn is still the session's last.
    Waiting,
    Finished,
    Failed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    pub checked: u32,
    pub auto_resumed: u32,
    pub waiting: u32,
    pub finished: u32,
    pub failed: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Query {
    /// Looked for in the title, excerpt and reason.
    pub search: String,
    pub route: Option<String>,
    pub verdict: Option<Verdict>,
    pub counter: Option<Counter>,
    /// Only rows older than this one.
    pub before: Option<RowId>,
}

pub const PAGE_ROWS: usize = 25;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub rows: Vec<Row>,
    /// The `before` of the next page, if there is one.
    pub older: Option<RowId>,
    /// Rows among these that this release cannot read. They are kept as they are.
    pub unreadable: Vec<RowId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    pub prompt: String,
    pub reply: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub checked: u32,
    pub stalls: u32,
    /// Those of `checked` that the judge failed on, which a stall rate leaves out.
    pub failed: u32,
    /// Automatic and manual.
    pub resumes: u32,
    pub recovered: u32,
    pub tokens: u64,
}

/// Incidents, however many remedies each took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Troubles {
    pub errors: u32,
    pub hangs: u32,
    pub loops: u32,
}

pub const CHART_DAYS: usize = 14;
