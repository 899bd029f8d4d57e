//! The one state of a turn. Every view, status and outcome is computed from it.

use serde::{Deserialize, Serialize};

use super::{Hold, Veto};
use crate::Millis;
use crate::ending::CallId;
use crate::incident::Trouble;
use crate::job::{Pending, Plan};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum State {
    /// The turn is open. It has had trouble, or runs on a fallback.
    #[default]
    Running,
    /// The open turn hangs or loops, and the guard may not remedy that by itself.
    Stuck {
        call: CallId,
        trouble: Trouble,
        hold: Hold,
    },
    /// The open turn's call has failed, and is made again when the plan is due.
    Retrying {
        call: CallId,
        plan: Plan,
    },
    /// The open turn waits for the user's answer or approval. `is_told` once they have been notified of that.
    Asking {
        call: CallId,
        prompt: Pending,
        since: Millis,
        is_told: bool,
    },
    /// The guard lets the open turn end, and will hold its ending for this reason.
    Closing(Hold),
    LeftAlone(Veto),
    /// Background work for this job is live.
    Deferred,
    Judging(JudgeTries),
    /// The host runs the finish line.
    Checking {
        command: String,
    },
    /// It ended on a question, with work left to do, and is resumed at this time unless the user answers.
    AwaitsAnswer {
        due: Millis,
    },
    /// No stall was found.
    Closed,
    /// A resume is due: after `graceMs`, or after a back-off.
    Scheduled(Plan),
    /// Recorded and handed to the host. Should that refuse the user's Continue, the turn returns to `before`.
    Sending {
        plan: Plan,
        before: Option<Box<State>>,
    },
    Resumed {
        by: Sender,
    },
    /// A stall that the guard will not resume by itself.
    Held(Hold),
    Dismissed,
    /// The session moved on while this was pending.
    Superseded,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct JudgeTries {
    pub failures: u32,
    pub failing_since: Option<Millis>,
    /// Set while no call is under way.
    pub again_at: Option<Millis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sender {
    /// The guard, spending one of `autoRounds`.
    Auto,
    /// The guard, within `outageMinutes`.
    Outage,
    /// The user's Continue.
    User,
}

/// What the user can do about a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Click {
    Continue,
    Dismiss,
    Cancel,
}

impl State {
    pub fn is_open(&self) -> bool {
        matches!(
            self,
            Self::Running | Self::Stuck { .. } | Self::Retrying { .. } | Self::Asking { .. } | Self::Closing(_)
        )
    }

    /// Whether the guard may still act by itself, and soon.
    pub fn is_pending(&self) -> bool {
        self.countdown().is_some()
            || matches!(
                self,
                Self::Judging(_) | Self::Checking { .. } | Self::AwaitsAnswer { .. } | Self::Sending { .. }
            )
    }

    /// Why it waits for the user.
    pub fn hold(&self) -> Option<Hold> {
        if let Self::Held(hold) | Self::Stuck { hold, .. } = self { Some(*hold) } else { None }
    }

    pub fn awaits_answer(&self) -> bool {
        matches!(self, Self::Asking { is_told: true, .. } | Self::AwaitsAnswer { .. })
    }

    /// The plan that waits for its time.
    pub fn countdown(&self) -> Option<&Plan> {
        if let Self::Scheduled(plan) | Self::Retrying { plan, .. } = self { Some(plan) } else { None }
    }

    pub fn allows(&self, click: Click) -> bool {
        let waits = self.hold().is_some() || matches!(self, Self::Deferred | Self::AwaitsAnswer { .. });
        self.countdown().is_some()
            || match click {
                Click::Continue => waits || matches!(self, Self::Dismissed | Self::Closed),
                Click::Dismiss => waits || matches!(self, Self::Judging(_) | Self::Checking { .. }),
                Click::Cancel => false,
            }
    }
}
