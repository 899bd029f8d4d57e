//! A job's edits and its runs of checks, and what they say against "finished".

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CheckKind, CheckRun, FileChange, Proof, Shortfall, ToolCall};
use crate::Millis;
use crate::ending::Standing;
use crate::text::head;

const FILES_KEPT: usize = 200;
/// The shell's word for a command that does not exist, which says nothing of the project.
const NOT_FOUND: i32 = 127;
const PROSE: [&str; 6] = ["md", "mdx", "markdown", "rst", "adoc", "txt"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Work {
    /// Lines added and removed by the calls.
    edits: BTreeMap<String, (u32, u32)>,
    /// The host's own count, which also sees what a script changes.
    changes: Vec<FileChange>,
    /// A command has run that may have changed any file.
    ran_script: bool,
    /// No command has run since the last edit to anything but prose.
    is_untested: bool,
    /// The latest run of each kind, where it failed.
    failed: BTreeMap<CheckKind, FailedRun>,
    todos: Vec<String>,
    pub last_check: Option<CheckRun>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct FailedRun {
    command: String,
    status: i32,
    was_edited_since: bool,
}

impl Work {
    pub fn add(&mut self, call: &ToolCall, cwd: &str, now: Millis) {
        for FileChange { path, added, removed } in call.changed_files() {
            let path = relative(&path, cwd);
            if !is_prose(path) {
                self.is_untested = true;
                self.failed.values_mut().for_each(|run| run.was_edited_since = true);
            }
            if self.edits.len() < FILES_KEPT || self.edits.contains_key(path) {
                let lines = self.edits.entry(path.to_owned()).or_default();
                *lines = (lines.0.saturating_add(added), lines.1.saturating_add(removed));
            }
        }
        let Some(shell) = call.shell.as_ref().filter(|shell| call.ok && !shell.only_reads) else { return };
        let Some(check) = &shell.check else {
            self.ran_script = true;
            self.is_untested &= !shell.edited.is_empty();
            return;
        };
        self.is_untested = false;
        let (command, status) = (head(&check.name, 200).to_owned(), call.exit.filter(|_| check.shows_status));
        // Tests that run after a mended build have built it.
        let is_covered =
            |kind: CheckKind| kind == check.kind || (kind, check.kind) == (CheckKind::Build, CheckKind::Test);
        match status {
            Some(NOT_FOUND) => return,
            Some(0) => self.failed.retain(|kind, _| !is_covered(*kind)),
            Some(status) => {
                self.failed.insert(check.kind, FailedRun { command: command.clone(), status, was_edited_since: false });
            }
            // It proves nothing either way, so a failure stands only while nothing has been changed.
            None => self.failed.retain(|kind, run| !(is_covered(*kind) && run.was_edited_since)),
        }
        self.last_check = Some(CheckRun { command, status, at: now, by_guard: false });
    }

    /// What the host keeps for the job's own agent.
    pub fn take_totals(&mut self, seen: &Standing) {
        self.todos.clone_from(&seen.job.todos);
        if !seen.job.changes.is_empty() {
            self.changes = seen.job.changes.iter().take(FILES_KEPT).cloned().collect();
        }
    }

    /// `claims_passing` is asked only where its answer matters.
    pub fn shortfall(&self, claims_passing: impl FnOnce() -> bool) -> Option<Shortfall> {
        if self.files().is_empty() {
            return None;
        }
        if let Some(FailedRun { command, status, .. }) = self.failed.values().next() {
            return Some(Shortfall::FailedRun { command: command.clone(), status: *status });
        }
        if self.is_untested && claims_passing() {
            return Some(Shortfall::Untested);
        }
        (!self.todos.is_empty()).then(|| Shortfall::OpenTodos { todos: self.todos.iter().take(8).cloned().collect() })
    }

    pub fn proof(&self, verified: bool) -> Proof {
        let files = self.files();
        let tests_changed = files.iter().any(|file| is_test(&file.path));
        Proof { verified, last_check: self.last_check.clone(), files, tests_changed, open_todos: self.todos.clone() }
    }

    /// What changes while a job only reads and tests is someone else's work, or a test's litter.
    fn files(&self) -> Vec<FileChange> {
        let is_ours = |file: &&FileChange| self.ran_script || self.edits.contains_key(&file.path);
        let mut files = self.edits.clone();
        files.extend(self.changes.iter().filter(is_ours).map(|file| (file.path.clone(), (file.added, file.removed))));
        files.into_iter().map(|(path, (added, removed))| FileChange { path, added, removed }).collect()
    }
}

fn relative<'a>(path: &'a str, cwd: &str) -> &'a str {
    let inside = path.strip_prefix(cwd).filter(|_| !cwd.is_empty()).and_then(|rest| rest.strip_prefix(['/', '\\']));
    inside.unwrap_or(path).trim_start_matches("./")
}

fn is_prose(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
    let is_input = ["requirements", "constraints", "cmakelists"].iter().any(|known| name.starts_with(known));
    match name.rsplit_once('.') {
        Some((_, extension)) => PROSE.contains(&extension) && !is_input,
        None => ["readme", "license", "changelog", "notice", "authors"].contains(&name.as_str()),
    }
}

fn is_test(path: &str) -> bool {
    const WORDS: [&str; 7] = ["test", "tests", "spec", "specs", "conftest", "snap", "e2e"];
    let is_marked = |word: &str| {
        WORDS.iter().any(|known| word.eq_ignore_ascii_case(known)) || word.ends_with("Test") || word.ends_with("Tests")
    };
    !is_prose(path) && path.split(|c: char| !c.is_ascii_alphanumeric()).any(is_marked)
}
