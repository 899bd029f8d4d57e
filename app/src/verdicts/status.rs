//! Where a row stands, in words that the list and the chat bar share.

use engine::Millis;
use engine::incident::{Effect, Trouble};
use engine::job::{Outcome, Plan};
use engine::record::{Click, Hold, Record, Sender, State, Verdict};
use serde::{Deserialize, Serialize};

use crate::ui::Tone;
use crate::wording;
use crate::words::{lang, tr};

/// What the guard did, or why it held back.
pub struct Standing {
    pub tone: Tone,
    pub label: &'static str,
    pub countdown: Option<Countdown>,
    /// Whole sentences, or nothing.
    pub detail: String,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Countdown {
    pub due: Millis,
    /// Whether it waits for a provider, and not merely for the user to object.
    pub is_retry: bool,
}

/// `None` for a turn that needs nothing.
pub fn standing(record: &Record) -> Option<Standing> {
    let (tone, label, detail) = match record.state {
        State::Closed if record.awaits_user() && !record.moved_on => (Tone::Idle, tr!(status.awaits_user), ""),
        State::Closed | State::Judging(_) => return None,
        State::Running | State::Closing(_) if record.fallback.is_some() => (Tone::Info, tr!(status.on_fallback), ""),
        State::Running | State::Closing(_) if is_being_remedied(record) => (Tone::Info, tr!(status.running), ""),
        State::Running | State::Closing(_) => return None,
        State::Checking { .. } => (Tone::Info, tr!(status.checking), ""),
        State::Asking { is_told: false, .. } => return None,
        State::Asking { .. } | State::AwaitsAnswer { .. } => (Tone::Warn, tr!(status.awaits_user), ""),
        State::Deferred => (Tone::Idle, tr!(status.deferred), tr!(status.deferred_detail)),
        State::Retrying { .. } | State::Scheduled(Plan { by: Sender::Outage, .. }) => {
            (Tone::Info, tr!(status.outage), "")
        }
        State::Scheduled(_) => (Tone::Info, tr!(status.scheduled), ""),
        State::Sending { .. } => (Tone::Info, tr!(status.sending), ""),
        State::Resumed { by } => (Tone::Info, sender(by), recovery(record.recovered)),
        State::Held(hold) if record.moved_on => (Tone::Idle, tr!(status.not_resumed), hold.why(lang())),
        State::Held(hold) if hold.outcome() == Outcome::GaveUp => (Tone::Warn, tr!(status.gave_up), hold.why(lang())),
        State::Held(hold) | State::Stuck { hold, .. } => (Tone::Warn, tr!(status.waiting), hold.why(lang())),
        State::Dismissed => (Tone::Idle, tr!(status.dismissed), ""),
        State::Superseded => (Tone::Idle, tr!(status.not_resumed), ""),
        State::LeftAlone(veto) => (Tone::Idle, tr!(status.left_alone), wording::veto(veto)),
    };
    let countdown = record.state.countdown();
    let countdown = countdown.map(|plan| Countdown { due: plan.due, is_retry: plan.by == Sender::Outage });
    let fallback = record.fallback.as_ref().filter(|_| !record.moved_on).map(|route| tr!(status.fallback, route));
    let sentences = [detail, first_remedy(record), fallback.as_deref().unwrap_or_default()];
    Some(Standing { tone, label, countdown, detail: wording::sentences(&sentences) })
}

/// Whether the latest remedy has yet to show what came of it.
fn is_being_remedied(record: &Record) -> bool {
    let latest = record.incidents.last().and_then(|incident| incident.attempts.last());
    latest.is_some_and(|attempt| attempt.effect == Effect::Open)
}

/// What went wrong, as a phrase. It is empty where nothing did.
pub fn headline(record: &Record) -> String {
    let open_trouble = record.incidents.last().filter(|_| record.state.is_open()).map(|incident| &incident.trouble);
    match (&record.error, open_trouble) {
        (_, Some(Trouble::Error { error })) | (Some(error), None) => wording::provider_cause(error.cause).to_owned(),
        (_, Some(trouble)) => trouble.words(lang()),
        (None, None) if record.verdict() == Some(Verdict::Continue) || record.is_waiting() => {
            wording::symptom(record.symptom).to_owned()
        }
        (None, None) => String::new(),
    }
}

/// What Continue does to a turn that is stuck.
fn first_remedy(record: &Record) -> &'static str {
    match &record.state {
        State::Stuck { trouble: Trouble::IdleTool { .. }, .. } => tr!(status.continue_cancels),
        State::Stuck { trouble, hold: Hold::Stuck, .. } if record.allows(Click::Continue) => {
            if trouble.is_between_steps() { tr!(status.continue_notes) } else { tr!(status.continue_cuts) }
        }
        _ => "",
    }
}

fn sender(by: Sender) -> &'static str {
    match by {
        Sender::Auto => tr!(status.resumed_auto),
        Sender::Outage => tr!(status.resumed_outage),
        Sender::User => tr!(status.resumed_user),
    }
}

fn recovery(recovered: Option<bool>) -> &'static str {
    match recovered {
        Some(true) => tr!(status.recovered),
        Some(false) => tr!(status.not_recovered),
        None => "",
    }
}
