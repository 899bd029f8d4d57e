//! The figures of one run. `--json` prints these names, so they are a format.

use std::collections::BTreeMap;

use engine::record::Verdict;
use engine::sample::Label;
use engine::score::{Rate, Score};
use engine::text::tail;
use serde::Serialize;

use super::Detail;
use super::measure::Measurement;
use super::rules::{self, Worth};
use crate::dataset::Labelled;

const EXCERPT_BYTES: usize = 200;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub judge: String,
    #[serde(flatten)]
    pub overall: Figures,
    pub uncertain: u32,
    pub failed: u32,
    pub by_language: BTreeMap<String, Figures>,
    pub by_kind: BTreeMap<String, Figures>,
    pub model_calls: Option<Calls>,
    pub misses: Vec<Judged>,
    /// With `--explain`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub endings: Option<Vec<Judged>>,
    /// With `--rules`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<Vec<Worth>>,
    /// The printed report lists the misses, which JSON always does.
    #[serde(skip)]
    pub lists_misses: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Figures {
    pub total: u32,
    /// 0, with no interval, when nothing was found.
    pub precision: f64,
    /// 0, with no interval, when there are no stalls.
    pub recall: f64,
    pub precision_interval: Option<[f64; 2]>,
    pub recall_interval: Option<[f64; 2]>,
    pub confusion: Score,
    /// What `judgeScope: suspicious` keeps from a model.
    pub skipped_finished: u32,
    pub skipped_stalls: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Calls {
    pub verdicts: usize,
    pub median_ms: u32,
    pub p95_ms: u32,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

#[derive(Serialize)]
pub struct Judged {
    pub line: usize,
    pub id: Option<String>,
    pub kind: Option<String>,
    pub label: Label,
    pub verdict: Verdict,
    /// `None` where a model decided.
    pub rule: Option<&'static str>,
    pub reason: String,
    /// The end of the closing message.
    pub excerpt: String,
}

impl Report {
    pub fn new(model: Option<String>, measured: &[Measurement], detail: &Detail) -> Self {
        let all: Vec<_> = measured.iter().collect();
        let is_miss = |one: &&Measurement| is_found(one) != (one.ending.label == Label::Continue);
        Self {
            judge: model.unwrap_or_else(|| "builtin".into()),
            overall: Figures::of(&all),
            uncertain: count(&all, |one| one.verdict == Verdict::Uncertain),
            failed: count(&all, |one| one.verdict == Verdict::Failed),
            by_language: grouped(measured, |ending| ending.lang.clone()),
            by_kind: grouped(measured, |ending| ending.kind.clone()),
            model_calls: Calls::of(measured),
            misses: measured.iter().filter(is_miss).map(Judged::of).collect(),
            endings: detail.explain.then(|| measured.iter().map(Judged::of).collect()),
            rules: detail.rules.then(|| rules::worth(measured)),
            lists_misses: detail.misses,
        }
    }
}

fn is_found(one: &Measurement) -> bool {
    one.verdict == Verdict::Continue
}

fn count(measured: &[&Measurement], counts: impl Fn(&Measurement) -> bool) -> u32 {
    measured.iter().map(|one| u32::from(counts(one))).sum()
}

/// Empty when no ending names a group.
fn grouped(measured: &[Measurement], group: fn(&Labelled) -> Option<String>) -> BTreeMap<String, Figures> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    if measured.iter().any(|one| group(one.ending).is_some()) {
        for one in measured {
            groups.entry(group(one.ending).unwrap_or_else(|| "(none)".into())).or_default().push(one);
        }
    }
    groups.into_iter().map(|(name, measured)| (name, Figures::of(&measured))).collect()
}

impl Figures {
    fn of(measured: &[&Measurement]) -> Self {
        let score: Score = measured.iter().map(|one| (one.ending.label, is_found(one))).collect();
        let value = |rate: Option<Rate>| rate.map_or(0.0, |rate| rate.value);
        let interval = |rate: Option<Rate>| rate.map(|rate| [rate.low, rate.high]);
        let skipped = |label| count(measured, |one| one.is_screened && one.ending.label == label);
        Self {
            total: score.total(),
            precision: value(score.precision()),
            recall: value(score.recall()),
            precision_interval: interval(score.precision()),
            recall_interval: interval(score.recall()),
            confusion: score,
            skipped_finished: skipped(Label::Finished),
            skipped_stalls: skipped(Label::Continue),
        }
    }
}

impl Calls {
    fn of(measured: &[Measurement]) -> Option<Self> {
        let mut costs: Vec<_> = measured.iter().filter_map(|one| one.cost).collect();
        costs.sort_by_key(|cost| cost.millis);
        let percentile =
            |percent: usize| Some(costs.get((costs.len() * percent).div_ceil(100).checked_sub(1)?)?.millis);
        Some(Self {
            verdicts: costs.len(),
            median_ms: percentile(50)?,
            p95_ms: percentile(95)?,
            input_tokens: costs.iter().map(|cost| u64::from(cost.input_tokens)).sum(),
            output_tokens: costs.iter().map(|cost| u64::from(cost.output_tokens)).sum(),
        })
    }
}

impl Judged {
    fn of(one: &Measurement) -> Self {
        let Labelled { line, id, kind, label, sample, .. } = one.ending;
        Self {
            line: *line,
            id: id.clone(),
            kind: kind.clone(),
            label: *label,
            verdict: one.verdict,
            rule: one.rule,
            reason: one.reason.clone(),
            excerpt: tail(sample.closing.trim_end(), EXCERPT_BYTES).to_owned(),
        }
    }
}
