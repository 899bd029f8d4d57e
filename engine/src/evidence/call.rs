//! A job's tool calls, as the host has seen them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Millis;
use crate::text::{pattern, stable_hash};

/// Words in the names of tools that keep notes on a job and do none of its work.
const BOOKKEEPING: &[&str] = &["todo", "todos", "todowrite", "plan", "goal", "memory", "think", "sequentialthinking"];
/// A call that takes this long waits for something.
const WAITING_MILLIS: u32 = 2_000;

/// Arguments that only say what a call is for.
const PROSE: [&str; 2] = ["description", "justification"];

/// A duration, or a time of day.
static TIMING: LazyLock<Regex> = LazyLock::new(|| {
    let units = "(?:[mnu]?s|secs?|seconds?|m|mins?|minutes?)\\b|(?u:µs|毫秒|秒)";
    pattern(&format!(
        r"(?i-u)[\d.]+ ?(?:{units})|\d+:\d\d(?::\d\d)?(?:[.,]\d+)?|(?:duration|elapsed|time|took)\w*[:= ]+[\d.]+"
    ))
});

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
    /// The open todos of a list that was written in this job.
    pub todos: Vec<String>,
    /// What the host itself has seen change in the workspace, by any means.
    pub changes: Vec<FileChange>,
    /// The routes that have answered.
    pub answered: Vec<String>,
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
    /// Of a shell command that has ended. The host calls one that fails `ok`.
    pub exit: Option<i32>,
    pub edits: Vec<FileChange>,
    pub millis: u32,
    /// Set once the command has been parsed, which the host does not do.
    #[serde(skip)]
    pub shell: Option<ShellFacts>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FileChange {
    pub path: String,
    /// In lines, as is `removed`.
    pub added: u32,
    pub removed: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShellFacts {
    pub check: Option<CheckCommand>,
    pub only_reads: bool,
    pub edited: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CheckCommand {
    pub kind: CheckKind,
    /// Without its variables, `cd`, redirections, pipes or wrappers. Several are joined by ` && `.
    pub name: String,
    /// No pipe or later command hides it.
    pub shows_status: bool,
}

/// Strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckKind {
    Test,
    Build,
    Lint,
}

impl ToolCall {
    pub fn command(&self) -> Option<&str> {
        self.arguments.get("command").map(String::as_str).filter(|_| matches!(self.tool.as_str(), "bash" | "pwsh"))
    }

    /// Equal for two calls with the same name, arguments and result, their prose and timings aside. A call that the tool
    /// turns down in the same words is the same, however it was put.
    pub(super) fn fingerprint(&self) -> u32 {
        let result = TIMING.replace_all(&self.result, "");
        let arguments = self.arguments.iter().filter(|(name, _)| self.ok && !PROSE.contains(&name.as_str()));
        let arguments = arguments.flat_map(|(name, value)| [name.as_str(), value]);
        stable_hash([self.tool.as_str(), &result].into_iter().chain(arguments).flat_map(|text| text.bytes().chain([0])))
    }

    pub(super) fn is_failed_command(&self) -> bool {
        self.exit.is_some_and(|status| status != 0)
    }

    /// As `grep` or `diff` says "no".
    pub(super) fn found_nothing(&self) -> bool {
        self.exit == Some(1) && self.shell.as_ref().is_some_and(|shell| shell.only_reads)
    }

    pub(super) fn changed_files(&self) -> Vec<FileChange> {
        let by_shell = self.shell.iter().flat_map(|shell| &shell.edited);
        let by_shell = by_shell.map(|path| FileChange { path: path.clone(), ..FileChange::default() });
        self.edits.iter().cloned().chain(by_shell).filter(|_| self.ok).collect()
    }

    pub(super) fn is_bookkeeping(&self) -> bool {
        self.is_named(BOOKKEEPING)
    }

    /// Polling is no loop.
    pub(super) fn waits(&self) -> bool {
        self.ok && (self.millis >= WAITING_MILLIS || self.sleeps())
    }

    pub(super) fn sleeps(&self) -> bool {
        let is_time = |text: &str| text.starts_with(|first: char| first.is_ascii_digit() || first == '-');
        let sleeps = |value: &String| value.to_lowercase().split("sleep ").skip(1).any(is_time);
        self.is_named(&["wait", "sleep"]) || self.arguments.values().any(sleeps)
    }

    fn is_named(&self, names: &[&str]) -> bool {
        let mut words = self.tool.split(|c: char| !c.is_ascii_alphabetic());
        words.any(|word| names.iter().any(|name| word.eq_ignore_ascii_case(name)))
    }
}
