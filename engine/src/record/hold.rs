//! Why the guard does not go on by itself. `wording` says each in words.

use serde::{Deserialize, Serialize};

use crate::job::Outcome;

/// Why a stall waits for the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hold {
    SuggestMode,
    /// `allowPrematureStop` is on.
    StopAllowed,
    /// `resumeOn` lacks this kind.
    KindNotChosen,
    Paused,
    /// The user cancelled the countdown.
    Cancelled,
    /// The user or a hook refused an action.
    Denied,
    PlanMode,
    /// The same request would fail the same way.
    CannotSucceed,
    /// An error that may or may not pass.
    UnknownError,
    /// The closing message holds a block that the guard cannot read.
    UnknownContent,
    /// `autoRounds` is spent.
    BudgetSpent,
    /// A resume brought no tool call and the same ending.
    NoProgress,
    /// `outageMinutes` has run out.
    OutageOver,
    /// The session was resumed before, and the store no longer knows how often.
    BudgetLost,
    Irreversible,
    Partial,
    /// It claims work that no call backs up.
    Unbacked,
    Repetition,
    /// The model judge failed, and the built-in one sees a stall.
    JudgeFailed,
    /// The guard restarted while this was pending.
    Restarted,
    /// The host never said whether the resume was sent.
    Unconfirmed,
    /// The route, plan mode, goal or background work changed after the verdict, or the host could not send.
    StateChanged,
    /// The guard was switched off, stopped watching the route, or lost its valid configuration.
    ConfigChanged,
    /// The turn is still open, and hangs or loops. Continue applies the first remedy, once.
    Stuck,
    /// An error left the user's prompts in the inbox, and the host runs none of them.
    PromptsStranded,
    /// Another route could have helped, and none is left.
    NoRouteLeft,
    /// The stream or the calls went in circles on the last route.
    Looping,
    /// `tokenLimit` is reached.
    TokenLimit,
    /// It was called finished, and a fact says otherwise.
    Unproven,
    /// The finish line could not start, or did not end in time.
    CheckFailed,
    /// The rest is done, and the job holds something that waits for the user.
    Pending,
    /// A trouble has ended a goal's rounds. Continue re-arms it.
    GoalDisarmed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Settings,
    Safety,
    CannotSucceed,
    GaveUp,
    LostTrack,
}

impl Hold {
    pub fn family(self) -> Family {
        use Hold::*;
        match self {
            SuggestMode | StopAllowed | KindNotChosen | Paused | Cancelled | ConfigChanged | Stuck
            | PromptsStranded | GoalDisarmed => Family::Settings,
            Denied | PlanMode | Irreversible | Partial | Unbacked | Repetition | UnknownError | UnknownContent
            | JudgeFailed | Unproven | CheckFailed | Pending => Family::Safety,
            CannotSucceed | NoRouteLeft => Family::CannotSucceed,
            BudgetSpent | NoProgress | OutageOver | Looping | TokenLimit => Family::GaveUp,
            BudgetLost | Restarted | Unconfirmed | StateChanged => Family::LostTrack,
        }
    }

    /// How a job stands that waits for this reason. The list, the Jobs view and notifications all ask here.
    pub fn outcome(self) -> Outcome {
        match self.family() {
            _ if self == Self::JudgeFailed => Outcome::Unknown,
            Family::CannotSucceed | Family::GaveUp => Outcome::GaveUp,
            Family::Settings | Family::Safety | Family::LostTrack => Outcome::NeedsYou,
        }
    }
}

/// Why an ending is not the guard's business.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Veto {
    Stopped,
    /// The user's message, or another plugin's, runs next.
    Queued,
    /// A question or an approval is unanswered.
    OpenPrompt,
    Goal,
    Editor,
    /// The turn ended with a tool call, or had no step.
    OnPurpose,
    UnknownEnd,
}
