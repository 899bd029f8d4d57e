//! The configuration: its fields, how a written value is read, and how defaults, the row and panel edits combine.

mod field;
mod form;
mod layers;
mod mode;
mod problem;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use field::{Field, Shape, Values};
pub use form::Settings;
pub use layers::{Edit, Edits, Layer, Resolved, Source};
pub use mode::{Capabilities, Mode};
pub use problem::{Cause, Problem};

use crate::record::Kind;
use crate::watch::Watch;

/// The `judge.provider` that selects the built-in judge.
pub const BUILTIN_PROVIDER: &str = "builtin";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WatchMode {
    Exact,
    Regex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ResumeStyle {
    Plain,
    Guided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum JudgeScope {
    All,
    Suspicious,
}

/// The events that `notifyOn` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Waiting,
    GaveUp,
    JudgeFailing,
    NeedsYou,
    Finished,
    Fallback,
}

/// A model that judges, reached through the host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JudgeModel {
    pub provider: String,
    pub model: String,
    /// Empty leaves the choice to the provider.
    pub reasoning_effort: String,
}

impl JudgeModel {
    pub fn route(&self) -> String {
        format!("{}/{}", self.provider, self.model)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judge {
    Builtin,
    Model(JudgeModel),
}

/// A configuration that passed validation as a whole.
#[derive(Clone, Debug)]
pub struct Config {
    pub enabled: bool,
    pub watch: Watch,
    pub judge: Judge,
    pub mode: Mode,
    pub auto_rounds: u32,
    pub min_turn_steps: u32,
    pub max_history_messages: usize,
    pub allow_premature_stop: bool,
    pub confirm_rewrite: bool,
    pub resume_style: ResumeStyle,
    pub resume_text: String,
    pub judge_timeout_ms: u32,
    pub resume_on: Vec<Kind>,
    pub hold_irreversible: bool,
    pub grace_ms: u32,
    pub outage_minutes: u32,
    pub judge_scope: JudgeScope,
    pub webhook_url: String,
    pub webhook_secret: String,
    pub notify_on: Vec<Topic>,
    pub retention_days: u32,
    pub progress_rounds: u32,
    pub hang_seconds: u32,
    pub fallback_routes: Vec<String>,
    pub token_limit: u32,
    pub away_seconds: u32,
    pub idle_seconds: u32,
    /// What this was read from, for a session that has a mode of its own.
    chosen: Values,
}

impl Config {
    /// Reads `values` over the defaults, and reports every problem rather than the first.
    pub fn read(values: &Values) -> Result<Self, Vec<Problem>> {
        let mut reader = Reader { values, problems: Vec::new() };
        let config = reader.config();
        let mut problems = reader.problems;
        problems.extend(config.judge_conflict(&problems));
        if problems.is_empty() { Ok(config) } else { Err(problems) }
    }

    /// Whether endings of this route are checked at all.
    pub fn watches(&self, route: &str) -> bool {
        self.enabled && self.watch.covers(route).unwrap_or(false)
    }

    /// The same choices under another mode, with that mode's defaults.
    pub fn in_mode(&self, mode: Mode) -> Self {
        let mut values = self.chosen.clone();
        values.insert(Field::Mode, serde_json::json!(mode));
        Reader { values: &values, problems: Vec::new() }.config()
    }

    pub fn can(&self) -> Capabilities {
        self.mode.capabilities()
    }

    pub fn outage_millis(&self) -> crate::Millis {
        crate::Millis::from(self.outage_minutes) * 60_000
    }

    /// Whether the user has set this field, and not left it to its default.
    pub fn is_chosen(&self, field: Field) -> bool {
        self.chosen.get(&field).is_some_and(|value| !value.is_null())
    }

    /// Nobody has chosen a judge, so the built-in one stands in where the host lacks the default.
    pub fn has_default_judge(&self) -> bool {
        self.judge == Self::default().judge
    }

    pub fn is_judge(&self, route: &str) -> bool {
        matches!(&self.judge, Judge::Model(judge) if judge.route().eq_ignore_ascii_case(route))
    }

    /// The judge must not be a watched route: a flaky model would then vouch for itself.
    fn judge_conflict(&self, problems: &[Problem]) -> Option<Problem> {
        let Judge::Model(judge) = &self.judge else { return None };
        if problems.iter().any(|problem| problem.field.starts_with("judge.")) {
            return None;
        }
        if self.fallback_routes.iter().any(|route| self.is_judge(route)) {
            return Some(Problem::new(Field::FallbackRoutes, Cause::JudgeIsWatched { route: judge.route() }));
        }
        match self.watch.covers(&judge.route()) {
            Ok(false) => None,
            Ok(true) => Some(Problem::new(Field::JudgeModel, Cause::JudgeIsWatched { route: judge.route() })),
            Err(cause) => Some(Problem::new(Field::WatchRegex, cause)),
        }
    }
}

impl Default for Config {
    fn default() -> Self {
        Reader { values: &Values::new(), problems: Vec::new() }.config()
    }
}

/// Reads field after field. A bad one is noted and replaced by its default, so that the rest are still checked.
struct Reader<'a> {
    values: &'a Values,
    problems: Vec<Problem>,
}

impl Reader<'_> {
    fn config(&mut self) -> Config {
        Config {
            enabled: self.get(Field::Enabled),
            watch: self.watch(),
            judge: self.judge(),
            mode: self.get(Field::Mode),
            auto_rounds: self.get(Field::AutoRounds),
            min_turn_steps: self.get(Field::MinTurnSteps),
            max_history_messages: self.get(Field::MaxHistoryMessages),
            allow_premature_stop: self.get(Field::AllowPrematureStop),
            confirm_rewrite: self.get(Field::ConfirmRewrite),
            resume_style: self.get(Field::ResumeStyle),
            resume_text: self.get(Field::ResumeText),
            judge_timeout_ms: self.get(Field::JudgeTimeoutMs),
            resume_on: self.get(Field::ResumeOn),
            hold_irreversible: self.get(Field::HoldIrreversible),
            grace_ms: self.get(Field::GraceMs),
            outage_minutes: self.get(Field::OutageMinutes),
            judge_scope: self.get(Field::JudgeScope),
            webhook_url: self.get(Field::WebhookUrl),
            webhook_secret: self.get(Field::WebhookSecret),
            notify_on: self.get(Field::NotifyOn),
            retention_days: self.get(Field::RetentionDays),
            progress_rounds: self.get(Field::ProgressRounds),
            hang_seconds: self.get(Field::HangSeconds),
            fallback_routes: self.get(Field::FallbackRoutes),
            token_limit: self.get(Field::TokenLimit),
            away_seconds: self.get(Field::AwaySeconds),
            idle_seconds: self.get(Field::IdleSeconds),
            chosen: self.values.clone(),
        }
    }

    fn watch(&mut self) -> Watch {
        let exact = Watch::exact(self.get(Field::WatchRoutes));
        let regex = Watch::regex(&self.get::<String>(Field::WatchRegex)).unwrap_or_else(|cause| {
            self.problems.push(Problem::new(Field::WatchRegex, cause));
            Watch::exact(Vec::new())
        });
        match self.get(Field::WatchMode) {
            WatchMode::Exact => exact,
            WatchMode::Regex => regex,
        }
    }

    fn judge(&mut self) -> Judge {
        let provider: String = self.get(Field::JudgeProvider);
        if provider.eq_ignore_ascii_case(BUILTIN_PROVIDER) {
            return Judge::Builtin;
        }
        let model: String = self.get(Field::JudgeModel);
        for (field, value) in [(Field::JudgeProvider, &provider), (Field::JudgeModel, &model)] {
            if value.is_empty() {
                self.problems.push(Problem::new(field, Cause::Empty));
            }
        }
        Judge::Model(JudgeModel { provider, model, reasoning_effort: self.get(Field::JudgeReasoningEffort) })
    }

    fn get<T: serde::de::DeserializeOwned>(&mut self, field: Field) -> T {
        let written = self.values.get(&field).filter(|written| !written.is_null());
        let clean = written.and_then(|written| {
            field.clean(written).map_err(|cause| self.problems.push(Problem::new(field, cause))).ok()
        });
        let clean = clean.unwrap_or_else(|| field.default_in(Mode::of(self.values)));
        T::deserialize(clean).expect("a field's shape matches its type in `Config`")
    }
}
