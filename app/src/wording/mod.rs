//! The guard's states and errors in plain words.

mod fault;

use engine::config::{Cause, Field, Problem};
use engine::provider_error;
use engine::record::{Cost, Source, Symptom, Verdict, Veto};

pub use fault::{fault, fault_in_chinese};

use crate::handle::PanelError;
use crate::ui::Tone;
use crate::words::{lang, tr};

/// Those that are not empty, with a dot between them.
pub fn facts(facts: &[&str]) -> String {
    joined(facts, " · ")
}

pub fn sentences(sentences: &[&str]) -> String {
    joined(sentences, lang().pick("", " "))
}

fn joined(parts: &[&str], between: &str) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(between)
}

/// A phrase of `engine`'s, for the start of a line.
pub fn capitalised(phrase: &str) -> String {
    let mut phrase = phrase.to_owned();
    if let Some(first) = phrase.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    phrase
}

pub fn title(title: &str) -> String {
    engine::text::for_terminal(if title.trim().is_empty() { tr!(row.untitled) } else { title })
}

/// The judge's reason or, where it failed, why.
pub fn reason(verdict: Option<Verdict>, reason: &str) -> String {
    if verdict == Some(Verdict::Failed) { fault(reason) } else { reason.to_owned() }
}

pub fn provider_cause(cause: provider_error::Cause) -> &'static str {
    cause.words(lang())
}

/// A verdict's tone and name.
pub fn verdict(verdict: Verdict) -> (Tone, &'static str) {
    match verdict {
        Verdict::Continue => (Tone::Warn, tr!(verdict.stalled)),
        Verdict::Finished => (Tone::Good, tr!(verdict.finished)),
        Verdict::Uncertain => (Tone::Idle, tr!(verdict.uncertain)),
        Verdict::Failed => (Tone::Bad, tr!(verdict.failed)),
    }
}

pub fn source(source: &Source) -> &'static str {
    match source {
        Source::Rule => tr!(basis.rule),
        Source::Evidence => tr!(basis.evidence),
        Source::Model { .. } => tr!(basis.model),
        Source::Builtin { .. } => tr!(basis.builtin),
        Source::Screened { .. } => tr!(basis.screened),
    }
}

pub fn cost(cost: Cost) -> String {
    let time = duration(cost.millis);
    match u64::from(cost.input_tokens) + u64::from(cost.output_tokens) {
        0 => time,
        tokens => tr!(row.cost, time, tokens = count(tokens)),
    }
}

pub fn duration(millis: u32) -> String {
    if millis < 1000 { format!("{millis} ms") } else { format!("{}.{} s", millis / 1000, millis % 1000 / 100) }
}

/// `12,345`.
pub fn count(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", self::count(count / 1000), count % 1000) }
}

/// `2.5%`, or a dash for a share of nothing.
pub fn percent(part: u32, whole: u32) -> String {
    let tenths = (u64::from(part) * 1000 + u64::from(whole) / 2).checked_div(u64::from(whole));
    tenths.map_or_else(|| "–".to_owned(), |tenths| format!("{}.{}%", tenths / 10, tenths % 10))
}

pub fn symptom(symptom: Symptom) -> &'static str {
    symptom.words(lang())
}

pub fn veto(veto: Veto) -> &'static str {
    match veto {
        Veto::Stopped => tr!(veto.stopped),
        Veto::Queued => tr!(veto.queued),
        Veto::OpenPrompt => tr!(veto.open_prompt),
        Veto::Goal => tr!(veto.goal),
        Veto::Editor => tr!(veto.editor),
        Veto::OnPurpose => tr!(veto.on_purpose),
        Veto::UnknownEnd => tr!(veto.unknown_end),
    }
}

pub fn error(error: &PanelError) -> String {
    let text = match error {
        PanelError::Invalid(problems) => return problems.iter().map(problem).collect::<Vec<_>>().join("\n"),
        PanelError::SettingsFile(detail) => return tr!(error.settings_file, detail = fault(detail)),
        PanelError::Store(detail) => return tr!(error.store, detail = fault(detail)),
        PanelError::Host(detail) => return tr!(error.host, detail = fault(detail)),
        PanelError::Webhook(detail) => return tr!(error.webhook, detail = fault(detail)),
        PanelError::Scan(detail) => return tr!(error.scan, detail = fault(detail)),
        PanelError::BadRequest(_) => tr!(error.bad_request),
        PanelError::Stale => tr!(error.stale),
        PanelError::NotFound => tr!(error.not_found),
        PanelError::AlreadyResumed => tr!(error.already_resumed),
        PanelError::MovedOn => tr!(error.moved_on),
        PanelError::OtherProcess => tr!(error.other_process),
        PanelError::Busy => tr!(error.busy),
        PanelError::SessionGone => tr!(error.session_gone),
        PanelError::NotApplicable => tr!(error.not_applicable),
        PanelError::Unreachable(_) => tr!(error.unreachable),
    };
    text.to_owned()
}

/// Names the field both as the panel labels it and as the row spells it.
pub fn problem(problem: &Problem) -> String {
    let (name, cause) = (&problem.field, cause(&problem.cause));
    match Field::ALL.iter().find(|field| field.name() == name) {
        Some(&known) => tr!(cause.of_field, label = field(known).0, name, cause),
        None => tr!(cause.of_name, name, cause),
    }
}

pub fn cause(cause: &Cause) -> String {
    let text = match cause {
        Cause::OutOfRange { min, max } => return tr!(cause.out_of_range, min, max),
        Cause::NotOneOf { choices } => return tr!(cause.not_one_of, choices),
        Cause::TooLong { max } => return tr!(cause.too_long, max),
        Cause::TooMany { max } => return tr!(cause.too_many, max),
        Cause::NotARoute { value } => return tr!(cause.not_a_route, value),
        Cause::BadRegex { detail } => return tr!(cause.bad_regex, detail = fault(detail)),
        Cause::NotInCatalog { route } => return tr!(cause.not_in_catalog, route),
        Cause::JudgeIsWatched { route } => return tr!(cause.judge_is_watched, route),
        Cause::UnknownField { nearest } => return tr!(cause.unknown_field, nearest),
        Cause::Misspelt { name } => return tr!(cause.misspelt, name),
        Cause::NotASwitch => tr!(cause.not_a_switch),
        Cause::NotANumber => tr!(cause.not_a_number),
        Cause::NotText => tr!(cause.not_text),
        Cause::Garbled => tr!(cause.garbled),
        Cause::NotAList => tr!(cause.not_a_list),
        Cause::NotAMap => tr!(cause.not_a_map),
        Cause::Empty => tr!(cause.empty),
        Cause::NotAUrl => tr!(cause.not_a_url),
        Cause::SlowRegex => tr!(cause.slow_regex),
        Cause::Repeated => tr!(cause.repeated),
    };
    text.to_owned()
}

/// A field's label and hint.
pub fn field(field: Field) -> (&'static str, &'static str) {
    match field {
        Field::Enabled => (tr!(field.enabled), tr!(field.enabled_hint)),
        Field::WatchMode => (tr!(field.watch_mode), tr!(field.watch_mode_hint)),
        Field::WatchRoutes => (tr!(field.watch_routes), tr!(field.watch_routes_hint)),
        Field::WatchRegex => (tr!(field.watch_regex), tr!(field.watch_regex_hint)),
        Field::JudgeProvider => (tr!(field.judge_provider), tr!(field.judge_provider_hint)),
        Field::JudgeModel => (tr!(field.judge_model), tr!(field.judge_model_hint)),
        Field::JudgeReasoningEffort => (tr!(field.judge_reasoning_effort), tr!(field.judge_reasoning_effort_hint)),
        Field::Mode => (tr!(field.mode), tr!(field.mode_hint)),
        Field::AutoRounds => (tr!(field.auto_rounds), tr!(field.auto_rounds_hint)),
        Field::MinTurnSteps => (tr!(field.min_turn_steps), tr!(field.min_turn_steps_hint)),
        Field::MaxHistoryMessages => (tr!(field.max_history_messages), tr!(field.max_history_messages_hint)),
        Field::AllowPrematureStop => (tr!(field.allow_premature_stop), tr!(field.allow_premature_stop_hint)),
        Field::ConfirmRewrite => (tr!(field.confirm_rewrite), tr!(field.confirm_rewrite_hint)),
        Field::ResumeStyle => (tr!(field.resume_style), tr!(field.resume_style_hint)),
        Field::ResumeText => (tr!(field.resume_text), tr!(field.resume_text_hint)),
        Field::JudgeTimeoutMs => (tr!(field.judge_timeout_ms), tr!(field.judge_timeout_ms_hint)),
        Field::ResumeOn => (tr!(field.resume_on), tr!(field.resume_on_hint)),
        Field::HoldIrreversible => (tr!(field.hold_irreversible), tr!(field.hold_irreversible_hint)),
        Field::GraceMs => (tr!(field.grace_ms), tr!(field.grace_ms_hint)),
        Field::OutageMinutes => (tr!(field.outage_minutes), tr!(field.outage_minutes_hint)),
        Field::JudgeScope => (tr!(field.judge_scope), tr!(field.judge_scope_hint)),
        Field::WebhookUrl => (tr!(field.webhook_url), tr!(field.webhook_url_hint)),
        Field::WebhookSecret => (tr!(field.webhook_secret), tr!(field.webhook_secret_hint)),
        Field::NotifyOn => (tr!(field.notify_on), tr!(field.notify_on_hint)),
        Field::RetentionDays => (tr!(field.retention_days), tr!(field.retention_days_hint)),
        Field::ProgressRounds => (tr!(field.progress_rounds), tr!(field.progress_rounds_hint)),
        Field::HangSeconds => (tr!(field.hang_seconds), tr!(field.hang_seconds_hint)),
        Field::FallbackRoutes => (tr!(field.fallback_routes), tr!(field.fallback_routes_hint)),
        Field::AwaySeconds => (tr!(field.away_seconds), tr!(field.away_seconds_hint)),
        Field::IdleSeconds => (tr!(field.idle_seconds), tr!(field.idle_seconds_hint)),
        Field::TokenLimit => (tr!(field.token_limit), tr!(field.token_limit_hint)),
    }
}

/// One of the words that a field accepts.
pub fn choice(word: &'static str) -> &'static str {
    match word {
        "exact" => tr!(choice.exact),
        "regex" => tr!(choice.regex),
        "suggest" => tr!(choice.suggest),
        "auto-continue" => tr!(choice.auto_continue),
        "overnight" => tr!(choice.overnight),
        "plain" => tr!(choice.plain),
        "guided" => tr!(choice.guided),
        "prose" => tr!(choice.prose),
        "blank" => tr!(choice.blank),
        "leaked-call" => tr!(choice.leaked_call),
        "max-tokens" => tr!(choice.max_tokens),
        "error" => tr!(choice.error),
        "crash" => tr!(choice.crash),
        "waiting" => tr!(choice.waiting),
        "gave-up" => tr!(choice.gave_up),
        "judge-failing" => tr!(choice.judge_failing),
        "needs-you" => tr!(choice.needs_you),
        "finished" => tr!(choice.finished),
        "fallback" => tr!(choice.fallback),
        "all" => tr!(choice.all),
        "suspicious" => tr!(choice.suspicious),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use engine::config::Shape;

    use super::*;

    #[test]
    fn every_word_that_a_field_accepts_has_a_label() {
        for field in Field::ALL {
            if let Shape::OneOf(words) | Shape::SomeOf(words) = field.shape() {
                words.iter().for_each(|word| assert_ne!(choice(word), *word));
            }
        }
    }

    #[test]
    fn figures_are_grouped_and_rounded() {
        assert_eq!([count(999), count(1000), count(12_005_040)], ["999", "1,000", "12,005,040"]);
        assert_eq!([percent(1, 40), percent(2, 3), percent(0, 0)], ["2.5%", "66.7%", "–"]);
        assert_eq!([duration(999), duration(61_250)], ["999 ms", "61.2 s"]);
    }
}
