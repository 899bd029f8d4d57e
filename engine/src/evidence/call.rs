//! A job's tool calls, as the host has seen them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Millis;
use crate::text::stable_hash;

/// Words in the names of tools that keep notes on a job and do none of its work.
const BOOKKEEPING: &[&str] = &["todo", "todos", "todowrite", "plan", "goal", "memory", "think", "sequentialthinking"];
/// A call that takes this long waits for something.
const WAITING_MILLIS: u32 = 2_000;

/// What an agent has done since the latest human message, across turns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct JobSoFar {
    /// When that message came, or 0 in a session that has had none.
    pub started_at: Millis,
    /// In and out, with summaries and an estimate for attempts that reported none.
    pub tokens: u64,
    /// Those that this child may not have heard of, oldest first.
    pub steps: Vec<ToolStep>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolStep {
    /// The place of its last result in the session's log.
    pub seq: i64,
    pub calls: Vec<ToolCall>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct ToolCall {
    pub tool: String,
    /// Each as text. A long one is clipped, and ends on a hash of the whole.
    pub arguments: BTreeMap<String, String>,
    /// Its first and last lines, with a hash of those between.
    pub result: String,
    pub ok: bool,
    pub millis: u32,
}

impl ToolCall {
    /// Equal for two calls with the same name, arguments and result.
    pub(super) fn fingerprint(&self) -> u32 {
        let arguments = self.arguments.iter().flat_map(|(name, value)| [name, value]);
        stable_hash([&self.tool, &self.result].into_iter().chain(arguments).flat_map(|text| text.bytes().chain([0])))
    }

    pub(super) fn is_bookkeeping(&self) -> bool {
        self.is_named(BOOKKEEPING)
    }

    /// Polling is no loop.
    pub(super) fn waits(&self) -> bool {
        let is_time = |text: &str| text.starts_with(|first: char| first.is_ascii_digit() || first == '-');
        let sleeps = |value: &String| value.to_lowercase().split("sleep ").skip(1).any(is_time);
        self.millis >= WAITING_MILLIS || self.is_named(&["wait", "sleep"]) || self.arguments.values().any(sleeps)
    }

    fn is_named(&self, names: &[&str]) -> bool {
        let mut words = self.tool.split(|c: char| !c.is_ascii_alphabetic());
        words.any(|word| names.iter().any(|name| word.eq_ignore_ascii_case(name)))
    }
}
