//! What the guard found for one turn, and what it did about it. This is stored, so names here are a format.

mod hold;
mod ruling;
mod state;
mod symptom;

use serde::{Deserialize, Serialize};

pub use self::hold::{Family, Hold, Veto};
pub use self::ruling::{Cost, Ruling, Source, Verdict};
pub use self::state::{Click, JudgeTries, Sender, State};
pub use self::symptom::{Kind, Symptom};
use crate::Millis;
use crate::ending::{SessionId, Turn};
use crate::evidence::Shortfall;
use crate::incident::Incident;
use crate::provider_error::ProviderError;
use crate::text::Lang;

/// What is kept of an ending in order to decide on its resume, and to word it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Grounds {
    pub lang: Lang,
    /// Holds the ending if it is a stall, whatever the configuration says.
    pub hold: Option<Hold>,
    /// What would hold it even if its error were cured.
    pub hold_but_for_error: Option<Hold>,
    /// It was stored without that.
    pub is_incomplete: bool,
    pub irreversible: bool,
    /// The built-in judge's ruling and reason, for a model judge that fails or does not say whether the agent asks.
    pub standby: Option<(Ruling, String)>,
    /// The model judge failed, and the built-in one took it for a stall.
    pub is_suspected: bool,
    /// Equal for two endings that say the same.
    pub fingerprint: u32,
    /// See [`crate::ending::HostState::token`].
    pub state_token: String,
    /// A resume brought no tool call, and this same ending again.
    pub is_repeat: bool,
    /// Open todos, for a resume that names what remains.
    pub remaining: Vec<String>,
    /// The user's prompts wait in the inbox, and a resume would go ahead of them.
    pub stranded: bool,
    /// What speaks against a verdict of "finished".
    pub shortfall: Option<Shortfall>,
    /// The user has refused an action in this turn, so no other model may try.
    pub refused: bool,
    /// A subagent can have no new turn after an error, which its host would need to change its model.
    pub is_pinned: bool,
    /// The turn ended only so that its job could change routes, which has been paid for.
    pub is_switching: bool,
    /// The job has a goal that is not complete, so it goes on by that goal's next round.
    pub has_goal: bool,
    /// No user can answer.
    pub is_headless: bool,
    /// Its closing question only asks whether to carry on.
    pub asks_to_go_on: bool,
    /// The background work that still runs for the job.
    pub work: Vec<String>,
}

/// A turn gets its record when it ends, or earlier if it has trouble or runs on a fallback.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub session: SessionId,
    pub turn: Turn,
    /// Of a subagent: the session whose job it works for.
    pub parent: Option<SessionId>,
    /// The `request_seq` of its job.
    pub job: i64,
    pub at: Millis,
    pub title: String,
    pub route: String,
    /// The route that stands in for the user's own.
    pub fallback: Option<String>,
    /// The end of the closing message.
    pub excerpt: String,
    /// Means something only for a stall.
    pub symptom: Symptom,
    /// The judge's reason, why it failed, or the provider's error. Empty where the symptom says it all.
    pub reason: String,
    pub error: Option<ProviderError>,
    pub state: State,
    /// `None` until there is one, and where the user or a restart came first.
    pub ruling: Option<Ruling>,
    /// The timeline, oldest first. It is written and shown, and nothing decides by it.
    pub incidents: Vec<Incident>,
    /// The session has opened a later turn, or is gone.
    pub moved_on: bool,
    /// Rounds spent on the job's route, this record's included, and `autoRounds` at the time.
    pub rounds_used: u32,
    pub rounds_allowed: u32,
    /// After a stall was resumed: whether progress or a finish followed.
    pub recovered: Option<bool>,
    /// The browser shows none of it, and is spared the code that reads it.
    #[cfg_attr(target_arch = "wasm32", serde(skip))]
    pub grounds: Grounds,
}

impl Record {
    pub fn verdict(&self) -> Option<Verdict> {
        self.ruling.as_ref().map(|ruling| ruling.verdict)
    }

    pub fn cost(&self) -> Option<Cost> {
        if let Source::Model { cost } = self.ruling.as_ref()?.source { Some(cost) } else { None }
    }

    /// The name of the built-in judge's rule that decided.
    pub fn rule(&self) -> Option<String> {
        match &self.ruling.as_ref()?.source {
            Source::Builtin { rule } | Source::Screened { rule } => rule.clone(),
            Source::Rule | Source::Evidence | Source::Model { .. } => None,
        }
    }

    pub fn awaits_user(&self) -> bool {
        self.ruling.as_ref().is_some_and(|ruling| ruling.awaits_user)
    }

    /// Counts as 待你继续, and raises the chat bar.
    pub fn is_waiting(&self) -> bool {
        (self.state.hold().is_some() || self.state.awaits_answer()) && !self.moved_on
    }

    /// It waits, or has ended on a question.
    pub fn needs_user(&self) -> bool {
        self.is_waiting() || self.state == State::Closed && self.awaits_user() && !self.moved_on
    }

    pub fn allows(&self, click: Click) -> bool {
        let is_question = click == Click::Dismiss && self.state == State::Closed && self.awaits_user();
        (self.state.allows(click) || is_question) && !self.moved_on
    }
}
