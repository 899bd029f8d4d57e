//! What a job's calls show. Progress, loops, "finished" and the morning's report are all read from here. This is stored,
//! so names here are a format.

mod call;
mod cycle;
mod failures;
mod proof;
#[cfg(test)]
mod tests;
mod work;

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

pub use self::call::{CheckCommand, CheckKind, FileChange, JobSoFar, ShellFacts, ToolCall, ToolStep};
use self::cycle::Cycle;
use self::failures::Failures;
pub use self::failures::SAME_FAILURES;
pub use self::proof::{CheckRun, Proof, Shortfall};
use self::work::Work;
use crate::Millis;
use crate::ending::{Ending, SessionId, Standing, Turn};
use crate::incident::Trouble;

const CALLS_REMEMBERED: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Evidence {
    /// The fingerprints of the latest calls that succeeded.
    known_calls: VecDeque<u32>,
    trails: BTreeMap<SessionId, Trail>,
    failures: Failures,
    work: Work,
    /// There has been progress since the job's own agent last ended a turn.
    has_news: bool,
}

/// How far one agent of the job has been followed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Trail {
    /// Of its latest step. The host repeats steps to a new child, and none may count twice.
    seq: i64,
    turn: Turn,
    tokens: u64,
    cycle: Cycle,
}

/// What the latest steps have shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Learnt {
    pub has_progressed: bool,
    pub trouble: Option<Trouble>,
}

impl Evidence {
    pub fn add(&mut self, seen: &Standing, now: Millis) -> Learnt {
        let mut trail = self.trails.remove(&seen.session).unwrap_or_default();
        if std::mem::replace(&mut trail.turn, seen.turn) != seen.turn {
            trail.cycle = Cycle::default();
        }
        trail.tokens = trail.tokens.max(seen.job.tokens);
        let mut learnt = Learnt::default();
        for step in seen.job.steps.iter().skip_while(move |step| step.seq <= trail.seq) {
            trail.seq = step.seq;
            learnt.trouble = trail.cycle.add(step);
            for call in &step.calls {
                learnt.has_progressed |= self.is_progress(call);
                learnt.trouble = self.failures.add(call).or(learnt.trouble);
                self.work.add(call, &seen.cwd, now);
            }
        }
        if seen.parent.is_none() {
            self.work.take_totals(seen);
        }
        self.has_news |= learnt.has_progressed;
        self.trails.insert(seen.session.clone(), trail);
        learnt
    }

    /// In and out, of all the job's agents.
    pub fn tokens(&self) -> u64 {
        self.trails.values().fold(0, |sum, trail| sum.saturating_add(trail.tokens))
    }

    /// What contradicts this ending, should it be judged finished.
    pub fn shortfall(&self, ending: &Ending) -> Option<Shortfall> {
        self.work.shortfall(|| crate::builtin::claims_passing(ending))
    }

    pub fn proof(&self, verified: bool) -> Proof {
        self.work.proof(verified)
    }

    pub fn note_check(&mut self, check: CheckRun) {
        self.work.last_check = Some(check);
    }

    /// Whether the turn that has ended made progress.
    pub fn end_turn(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    pub fn forget_failures(&mut self) {
        self.failures = Failures::default();
    }

    fn is_progress(&mut self, call: &ToolCall) -> bool {
        let fingerprint = call.fingerprint();
        let is_futile = self.failures.is_looping() && !call.changed_files().is_empty();
        if !call.ok
            || call.is_failed_command()
            || call.is_bookkeeping()
            || is_futile
            || self.known_calls.contains(&fingerprint)
        {
            return false;
        }
        self.known_calls.push_front(fingerprint);
        self.known_calls.truncate(CALLS_REMEMBERED);
        true
    }
}
