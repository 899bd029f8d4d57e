//! Finds a command that fails in the same way again and again, whatever is done between.

use serde::{Deserialize, Serialize};

use super::ToolCall;
use crate::incident::Trouble;
use crate::text::{head, stable_hash};

/// So many make a loop, which is reported again after as many more.
pub const SAME_FAILURES: u32 = 5;
const KINDS_KEPT: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Failures(Vec<Failure>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Failure {
    command: u32,
    fingerprint: u32,
    times: u32,
    /// The command has not failed in another way since.
    is_latest: bool,
}

impl Failures {
    pub fn add(&mut self, call: &ToolCall) -> Option<Trouble> {
        let text = call.command().filter(|_| call.exit.is_some() && !call.sleeps() && !call.found_nothing())?;
        let (command, fingerprint) = (stable_hash(text.bytes()), call.fingerprint());
        if !call.is_failed_command() {
            self.0.retain(|failure| failure.command != command);
            return None;
        }
        self.0.iter_mut().filter(|failure| failure.command == command).for_each(|failure| failure.is_latest = false);
        let times = 1 + self.0.extract_if(.., |it| it.fingerprint == fingerprint).map(|it| it.times).sum::<u32>();
        self.0.insert(0, Failure { command, fingerprint, times, is_latest: true });
        self.0.truncate(KINDS_KEPT);
        times.is_multiple_of(SAME_FAILURES).then(|| Trouble::SameFailure { command: head(text, 200).to_owned(), times })
    }

    pub fn is_looping(&self) -> bool {
        self.0.iter().any(|failure| failure.is_latest && failure.times >= SAME_FAILURES)
    }
}
