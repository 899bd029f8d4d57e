//! What is kept of a session beside its records. This is stored, so names here are a format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::config::{Config, Mode};
use crate::ending::{SessionId, Standing, Turn};
use crate::evidence::Evidence;
use crate::job::{Budget, Pending, Seat};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Ledger {
    /// The latest turn whose ending was given a record. It outlives the record, so that no ending is handled twice.
    pub last_recorded: Option<Turn>,
    pub paused: bool,
    pub choice: Option<Choice>,
    /// The command of `/guard until`, until it passes.
    pub finish_line: Option<String>,
    /// The prefixes of `/guard allow`.
    pub allowed: Vec<String>,
    /// Of the latest job, as are the evidence and the gate.
    pub budget: Budget,
    pub evidence: Evidence,
    pub gate: Gate,
    pub keeps_awake: bool,
    /// The turn that waited when the session was archived, and what waited with it.
    pub put_away: Option<(Turn, Vec<Pending>)>,
    /// Of the subagents that are at work.
    pub seats: BTreeMap<SessionId, Seat>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Gate {
    /// The job goes on because of the guard, and not because of the user.
    pub is_on: bool,
    /// The keys of the held steps that may each run once.
    pub permits: Vec<u32>,
    /// Those of their commands that the agent has yet to hear of.
    pub untold: Vec<String>,
}

/// What `/guard` has set for this session alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Choice {
    Off,
    /// Also watches the session's route, unless that is the judge.
    Mode(Mode),
}

impl Ledger {
    /// Whether it must outlive the session's records.
    pub fn is_in_use(&self) -> bool {
        self.choice.is_some() || self.finish_line.is_some() || !self.allowed.is_empty() || self.budget.is_in_use()
    }

    /// The configuration under the session's own mode, where that differs.
    pub fn own_config(&self, config: Option<&Config>) -> Option<Config> {
        let Some(Choice::Mode(mode)) = self.choice else { return None };
        config.filter(|config| config.mode != mode).map(|config| config.in_mode(mode))
    }

    /// A subagent is looked after as long as its job is, whatever its own route.
    pub(super) fn watches_agent(&self, config: &Config, seen: &Standing) -> bool {
        let is_of_job =
            seen.parent.is_none() || self.budget.request_seq == seen.request_seq() && !config.is_judge(&seen.route);
        let route = if seen.parent.is_some() { self.budget.home() } else { &seen.route };
        is_of_job && self.watches(config, seen.request_seq(), route)
    }

    /// Whether the guard looks after `job` on this route. A fallback is watched while it stands in.
    pub(super) fn watches(&self, config: &Config, job: i64, route: &str) -> bool {
        let stands_in =
            self.budget.request_seq == job && self.budget.fallbacks().any(|known| known.eq_ignore_ascii_case(route));
        match self.choice {
            Some(Choice::Off) => false,
            None if !stands_in => config.watches(route),
            _ => config.enabled && !config.is_judge(route),
        }
    }
}
