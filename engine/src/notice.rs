//! What is wrong with the guard itself.

use serde::{Deserialize, Serialize};

use crate::config::Problem;
use crate::hook::Hook;
use crate::judge::failure::JudgeFailure;

/// Something that the user should know about the guard itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Notice {
    /// Nothing is checked until this is mended.
    BadConfig(Problem),
    ConfigWarning(Problem),
    /// Nothing is checked until the file is mended or removed.
    SettingsUnreadable {
        path: String,
        detail: String,
    },
    /// No route of the host's catalog is watched.
    WatchesNothing,
    /// The host's catalog lacks the judge.
    JudgeMissing {
        route: String,
    },
    /// It lacks the default judge, and the built-in one stands in.
    BuiltinStandsIn {
        route: String,
    },
    JudgeFailing(JudgeFailure),
    WebhookFailing {
        detail: String,
    },
    /// The webhook has yet to hear of these. `first` names a few.
    Undelivered {
        count: u32,
        first: Vec<String>,
    },
    HostLacks(Hook),
    /// The store is locked, full or cannot be opened. Nothing is sent meanwhile.
    StoreFailing {
        detail: String,
    },
    /// A damaged store was moved to `path`, and a new one begun.
    StoreSetAside {
        path: String,
    },
    /// The store failed for so long that this many events could not be kept for it.
    EventsDropped {
        count: u32,
    },
    /// A newer release wrote the store. It is left untouched, and nothing is checked.
    StoreTooNew {
        path: String,
    },
}
