//! What an ending is. The live path, `eval`, the panel's trials and the scan of old logs all ask here, so what is
//! measured is what runs.

#[cfg(test)]
mod tests;

use crate::builtin::{self, Opinion};
use crate::config::{Config, Judge, JudgeScope};
use crate::ending::{EndReason, Ending, Goal};
use crate::provider_error::{Cause, Class, Failure, ProviderError};
use crate::record::{Hold, Kind, Symptom, Verdict, Veto};
use crate::{Millis, irreversible, markup, repetition};

/// When an ending that no rule decides goes to a model judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ask {
    Never,
    IfSuspicious,
    Always,
}

impl Ask {
    pub fn of(config: &Config) -> Self {
        match (&config.judge, config.judge_scope) {
            (Judge::Builtin, _) => Self::Never,
            (Judge::Model(_), JudgeScope::Suspicious) => Self::IfSuspicious,
            (Judge::Model(_), JudgeScope::All) => Self::Always,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    pub conclusion: Conclusion,
    /// What keeps the ending, should it be a stall, from being resumed as usual.
    pub hold: Option<Hold>,
    /// What would hold it even if its error were cured, as by another route.
    pub hold_but_for_error: Option<Hold>,
    /// The step that it announces may not be undoable. Not looked at where there is no stall to hold.
    pub irreversible: bool,
    /// The turn's error, or a relay's notice that stands in place of the reply.
    pub error: Option<ProviderError>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Conclusion {
    LeftAlone(Veto),
    /// Look again when the background work has ended.
    Deferred,
    /// A stall that the ending's form shows, whatever its words mean.
    ByRule(Symptom),
    /// The built-in judge has the last word.
    Builtin(Opinion),
    /// So plainly finished that no model is asked.
    Screened(Opinion),
    /// The model judge must be asked. The built-in one's opinion stands by.
    AskJudge(Opinion),
}

/// `now` only dates a quota's renewal.
pub fn assess(ending: &Ending, ask: Ask, now: Millis) -> Assessment {
    assess_after(false, ending, ask, now)
}

/// With `was_cut`, an earlier attempt in the turn was cut for repeating itself.
pub(crate) fn assess_after(was_cut: bool, ending: &Ending, ask: Ask, now: Millis) -> Assessment {
    let error = match &ending.reason {
        EndReason::Error { code, message } => {
            let (code, message) = (code.clone(), message.clone());
            Some(ProviderError::of(
                &Failure { code, message, status: ending.http_status, retry_after_ms: ending.retry_after_ms },
                now,
            ))
        }
        _ => ProviderError::in_reply(&ending.closing, now),
    };
    let hold_but_for_error = hold(ending, was_cut);
    let hold = match error.as_ref().map(|error| error.cause.class()) {
        Some(Class::Account | Class::ContextFull | Class::Refused | Class::Rejected) => Some(Hold::CannotSucceed),
        Some(Class::Unknown) => hold_but_for_error.or(Some(Hold::UnknownError)),
        Some(Class::Transient | Class::Renews) | None => hold_but_for_error,
    };
    let conclusion = conclude(ending, error.as_ref(), hold, ask);
    let may_be_stall = match &conclusion {
        Conclusion::ByRule(_) | Conclusion::AskJudge(_) => true,
        Conclusion::Builtin(opinion) => opinion.verdict == Verdict::Continue,
        Conclusion::LeftAlone(_) | Conclusion::Deferred | Conclusion::Screened(_) => false,
    };
    let irreversible = may_be_stall && irreversible::is_announced(ending);
    Assessment { conclusion, hold, hold_but_for_error, irreversible, error }
}

fn conclude(ending: &Ending, error: Option<&ProviderError>, hold: Option<Hold>, ask: Ask) -> Conclusion {
    if let Some(veto) = veto(ending) {
        return Conclusion::LeftAlone(veto);
    }
    let conclusion = read(ending, error, hold, ask);
    // Work that ends would only wake the agent into the same error, so the user hears of it now.
    if hold != Some(Hold::CannotSucceed) && is_waiting(ending, &conclusion) { Conclusion::Deferred } else { conclusion }
}

/// Whether the job waits for its background work. A reply that leads in to another step does not, nor does one that
/// reports the job done while only commands run, such as a dev server.
fn is_waiting(ending: &Ending, conclusion: &Conclusion) -> bool {
    let live: Vec<_> = ending.work.iter().flatten().filter(|work| work.for_request).collect();
    let only_commands = live.iter().all(|work| work.is_command);
    !live.is_empty()
        && match conclusion {
            Conclusion::Builtin(opinion) | Conclusion::Screened(opinion) | Conclusion::AskJudge(opinion) => {
                let goes_on = opinion.verdict == Verdict::Continue && opinion.symptom != Symptom::PhantomProgress;
                builtin::waits_for_work(ending) || !(goes_on || opinion.verdict == Verdict::Finished && only_commands)
            }
            // A blank reply is how some models wait for a subagent.
            _ => !only_commands && ending.reason == EndReason::Completed && !markup::leaks_call(&ending.closing),
        }
}

fn read(ending: &Ending, error: Option<&ProviderError>, hold: Option<Hold>, ask: Ask) -> Conclusion {
    let symptom = structural_symptom(ending, error);
    let is_silent = matches!(symptom, Some(Symptom::Blank | Symptom::ReasoningOnly | Symptom::EmptyResponse));
    if let Some(symptom) = symptom.filter(|_| !(is_silent && builtin::silence_may_be_meant(ending))) {
        return Conclusion::ByRule(symptom);
    }
    // A goal is finished only when the host says so, and one that is blocked waits for the user.
    if ending.state.goal == Some(Goal::Disarmed) {
        return Conclusion::ByRule(Symptom::Unfinished);
    }

    let mut opinion = builtin::judge(ending);
    if ending.state.goal == Some(Goal::Blocked) {
        let (verdict, symptom) = (Verdict::Finished, Symptom::Unfinished);
        return Conclusion::Builtin(Opinion { verdict, symptom, rule: "goal-blocked", awaits_user: true, ..opinion });
    }
    // A rule has seen that this is no proper reply, though a model judge still has the last word.
    if (error.is_some() && !is_silent || hold == Some(Hold::Repetition)) && opinion.verdict != Verdict::Continue {
        let rule = if error.is_some() { "relay-notice" } else { "repetition" };
        let (verdict, reason) = (Verdict::Continue, String::new());
        opinion = Opinion { verdict, reason, rule, plainly_finished: false, awaits_user: false, ..opinion };
    }
    let is_prose = opinion.symptom.kind() == Kind::Prose;
    let by_error = error.map(|_| Symptom::ProviderError);
    opinion.symptom = symptom.or(by_error).unwrap_or(if is_prose { opinion.symptom } else { Symptom::Unfinished });
    match ask {
        Ask::Never => Conclusion::Builtin(opinion),
        Ask::IfSuspicious if opinion.plainly_finished => Conclusion::Screened(opinion),
        Ask::IfSuspicious | Ask::Always => Conclusion::AskJudge(opinion),
    }
}

fn veto(ending: &Ending) -> Option<Veto> {
    let (Ending { reason, closing, .. }, state) = (ending, &ending.state);
    let (completed, is_short_of_goal) =
        (*reason == EndReason::Completed, matches!(state.goal, Some(Goal::Disarmed | Goal::Blocked)));
    [
        (*reason == EndReason::Aborted || state.stopped || state.goal == Some(Goal::Paused), Veto::Stopped),
        (state.queued, Veto::Queued),
        (state.open_prompt, Veto::OpenPrompt),
        (state.goal == Some(Goal::Armed), Veto::Goal),
        (state.editor, Veto::Editor),
        (completed && (closing.made_call || ending.steps == 0) && !is_short_of_goal, Veto::OnPurpose),
        (*reason == EndReason::Unknown, Veto::UnknownEnd),
    ]
    .into_iter()
    .find_map(|(applies, veto)| applies.then_some(veto))
}

fn hold(ending: &Ending, was_cut: bool) -> Option<Hold> {
    let (Ending { reason, closing, .. }, state) = (ending, &ending.state);
    // Reasoning that went in circles and then came to an answer did no harm. A reply that repeats itself again after a
    // cut, and ends by itself, is honest.
    let circles = repetition::is_runaway(&closing.text) && !(was_cut && *reason == EndReason::Completed)
        || (*reason == EndReason::MaxTokens || closing.text.is_empty()) && repetition::is_runaway(&closing.reasoning);
    [
        (*reason == EndReason::Blocked && !state.ended_by_guard || state.refused, Hold::Denied),
        (state.plan_mode, Hold::PlanMode),
        (closing.has_unknown_block, Hold::UnknownContent),
        (circles, Hold::Repetition),
    ]
    .into_iter()
    .find_map(|(applies, hold)| applies.then_some(hold))
}

fn structural_symptom(ending: &Ending, error: Option<&ProviderError>) -> Option<Symptom> {
    let closing = &ending.closing;
    match &ending.reason {
        EndReason::MaxTokens => Some(Symptom::MaxTokens),
        EndReason::Error { .. } if error.is_some_and(|error| error.cause == Cause::EmptyReply) => {
            Some(Symptom::EmptyResponse)
        }
        EndReason::Error { .. } => Some(Symptom::ProviderError),
        EndReason::Interrupted => Some(Symptom::Crash),
        EndReason::Blocked if ending.state.ended_by_guard => Some(Symptom::CallLoop),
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
