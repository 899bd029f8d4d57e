//! What a job's calls show. Progress and loops are read from here. This is stored, so names here are a format.

mod call;
mod cycle;

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

pub use self::call::{JobSoFar, ToolCall, ToolStep};
use self::cycle::Cycle;
use crate::ending::{SessionId, Standing, Turn};
use crate::incident::Trouble;

const CALLS_REMEMBERED: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Evidence {
    /// The fingerprints of the latest calls that succeeded.
    known_calls: VecDeque<u32>,
    trails: BTreeMap<SessionId, Trail>,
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
    pub fn add(&mut self, seen: &Standing) -> Learnt {
        let mut trail = self.trails.remove(&seen.session).unwrap_or_default();
        if std::mem::replace(&mut trail.turn, seen.turn) != seen.turn {
            trail.cycle = Cycle::default();
        }
        trail.tokens = trail.tokens.max(seen.job.tokens);
        let mut learnt = Learnt::default();
        for step in seen.job.steps.iter().skip_while(move |step| step.seq <= trail.seq) {
            trail.seq = step.seq;
            learnt.trouble = trail.cycle.add(step);
            step.calls.iter().for_each(|call| learnt.has_progressed |= self.is_progress(call));
        }
        self.trails.insert(seen.session.clone(), trail);
        learnt
    }

    /// In and out, of all the job's agents.
    pub fn tokens(&self) -> u64 {
        self.trails.values().fold(0, |sum, trail| sum.saturating_add(trail.tokens))
    }

    fn is_progress(&mut self, call: &ToolCall) -> bool {
        let fingerprint = call.fingerprint();
        if !call.ok || call.is_bookkeeping() || self.known_calls.contains(&fingerprint) {
            return false;
        }
        self.known_calls.push_front(fingerprint);
        self.known_calls.truncate(CALLS_REMEMBERED);
        true
    }
}
