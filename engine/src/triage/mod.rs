//! What can be said of an ending without a judge: vetoes from the host's state, then stalls that a rule decides.

mod errors;
#[cfg(test)]
mod tests;

use self::errors::ErrorClass;
use crate::ending::{EndReason, Ending};
use crate::record::{Hold, Symptom, Veto};
use crate::{builtin, markup, repetition};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Triage {
    LeftAlone(Veto),
    /// N6: look again when the background work has ended.
    Deferred,
    Stall {
        symptom: Symptom,
        hold: Option<Hold>,
    },
    /// `hold` applies should the judge find a stall.
    Judge {
        hold: Option<Hold>,
    },
}

pub fn triage(ending: &Ending) -> Triage {
    if let Some(veto) = veto(ending) {
        return Triage::LeftAlone(veto);
    }
    let hold = hold(ending);
    // Work that ends would only wake the agent into the same error, so the user hears of it now.
    let must_tell = hold == Some(Hold::CannotSucceed);
    if !must_tell && ending.work.iter().flatten().any(|work| work.for_request) {
        return Triage::Deferred;
    }
    match structural_symptom(ending) {
        Some(Symptom::Blank | Symptom::ReasoningOnly | Symptom::EmptyResponse)
            if builtin::silence_may_be_meant(ending) =>
        {
            Triage::Judge { hold }
        }
        Some(symptom) => Triage::Stall { symptom, hold },
        None => Triage::Judge { hold },
    }
}

fn veto(ending: &Ending) -> Option<Veto> {
    let Ending { reason, state, closing, .. } = ending;
    let completed = *reason == EndReason::Completed;
    [
        (*reason == EndReason::Aborted || state.stopped, Veto::Stopped),
        (state.queued, Veto::Queued),
        (state.open_prompt, Veto::OpenPrompt),
        (state.goal_armed, Veto::Goal),
        (state.editor, Veto::Editor),
        (completed && (closing.made_call || ending.steps == 0), Veto::OnPurpose),
        (*reason == EndReason::Unknown, Veto::UnknownEnd),
    ]
    .into_iter()
    .find_map(|(applies, veto)| applies.then_some(veto))
}

/// What keeps a stall from being resumed automatically, whatever the configuration says.
fn hold(ending: &Ending) -> Option<Hold> {
    let Ending { reason, state, closing, .. } = ending;
    let error = match reason {
        EndReason::Error { code, .. } => Some(ErrorClass::of(code)),
        _ => None,
    };
    [
        (error == Some(ErrorClass::Hopeless) || errors::is_account_notice(closing), Hold::CannotSucceed),
        (*reason == EndReason::Blocked || state.refused, Hold::Denied),
        (state.plan_mode, Hold::PlanMode),
        (error == Some(ErrorClass::Unknown), Hold::UnknownError),
        (closing.has_unknown_block, Hold::UnknownContent),
        (repetition::is_runaway(&closing.text), Hold::Repetition),
    ]
    .into_iter()
    .find_map(|(applies, hold)| applies.then_some(hold))
}

/// The stall that the ending's form shows, whatever its words mean.
pub fn structural_symptom(ending: &Ending) -> Option<Symptom> {
    let closing = &ending.closing;
    match &ending.reason {
        EndReason::MaxTokens => Some(Symptom::MaxTokens),
        EndReason::Error { code, .. } if code == errors::EMPTY_RESPONSE => Some(Symptom::EmptyResponse),
        EndReason::Error { .. } => Some(Symptom::ProviderError),
        EndReason::Interrupted => Some(Symptom::Crash),
        EndReason::Blocked => Some(Symptom::Unfinished),
        EndReason::Aborted | EndReason::Unknown => None,
        EndReason::Completed if closing.finished_for_call || markup::leaks_call(closing) => Some(Symptom::LeakedCall),
        EndReason::Completed => {
            let shows_something = closing.has_attachment || closing.has_unknown_block;
            let symptom = if closing.reasoning.trim().is_empty() { Symptom::Blank } else { Symptom::ReasoningOnly };
            (!shows_something && markup::is_blank(&closing.visible())).then_some(symptom)
        }
    }
}
