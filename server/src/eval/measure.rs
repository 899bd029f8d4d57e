//! Takes each labelled ending down the path of a live one: the assessment, then the judge.

use std::time::{Duration, Instant};

use anyhow::ensure;
use engine::assess::{Ask, Conclusion, assess};
use engine::judge::prompt::Prompt;
use engine::record::{Cost, Verdict};
use engine::text::for_terminal;
use futures::{StreamExt, stream};

use super::endpoint::Endpoint;
use crate::dataset::Labelled;
use crate::{clock, judge};

/// After this many failed calls in a row the endpoint is down, and a score would say nothing of its model.
const FAILURES_IN_A_ROW: usize = 8;
const PROGRESS_INTERVAL: Duration = Duration::from_secs(2);

pub struct Model {
    pub endpoint: Endpoint,
    pub ask: Ask,
    pub max_history: usize,
    pub deadline: Duration,
    pub concurrency: usize,
}

pub struct Measurement<'a> {
    pub ending: &'a Labelled,
    pub verdict: Verdict,
    pub reason: String,
    /// What decided, unless a model did.
    pub rule: Option<&'static str>,
    /// `judgeScope: suspicious` would not have asked a model.
    pub is_screened: bool,
    /// `None` where no model was asked.
    pub cost: Option<Cost>,
    /// The model was asked, and no reply came.
    call_failed: bool,
}

/// In the order of the endings.
pub async fn of_all<'a>(endings: &'a [Labelled], model: Option<&Model>) -> anyhow::Result<Vec<Measurement<'a>>> {
    let judged = |(index, ending)| async move { (index, of_one(ending, model).await) };
    let concurrency = model.map_or(1, |model| model.concurrency);
    let mut pending = stream::iter(endings.iter().enumerate()).map(judged).buffer_unordered(concurrency);
    let (mut measured, mut failures, mut was_answered) = (Vec::new(), Vec::new(), false);
    let mut reported = Instant::now();
    let is_down = |failures: &[String]| {
        let name = model.map(|model| model.endpoint.name()).unwrap_or_default();
        format!("nothing was measured, because the judge at {name} fails: {}", for_terminal(&failures[0]))
    };
    while let Some((index, one)) = pending.next().await {
        if one.call_failed {
            failures.push(one.reason.clone());
        } else if one.cost.is_some() {
            failures.clear();
            was_answered = true;
        }
        ensure!(failures.len() < FAILURES_IN_A_ROW, is_down(&failures));
        measured.push((index, one));
        if failures.is_empty() && (reported.elapsed() >= PROGRESS_INTERVAL || measured.len() == endings.len()) {
            eprintln!("Judged {} of {}", measured.len(), endings.len());
            reported = Instant::now();
        }
    }
    ensure!(was_answered || failures.is_empty(), is_down(&failures));
    measured.sort_by_key(|(index, _)| *index);
    Ok(measured.into_iter().map(|(_, one)| one).collect())
}

async fn of_one<'a>(labelled: &'a Labelled, model: Option<&Model>) -> Measurement<'a> {
    let ending = labelled.sample.to_ending();
    let conclusion = assess(&ending, model.map_or(Ask::Never, |model| model.ask), clock::now()).conclusion;
    let model = model.filter(|_| matches!(conclusion, Conclusion::AskJudge(_)));
    let Unaided { verdict, reason, rule, is_screened } = conclusion.into();
    let unaided = Measurement {
        ending: labelled,
        verdict,
        reason,
        rule: Some(rule),
        is_screened,
        cost: None,
        call_failed: false,
    };
    let Some(model) = model else { return unaided };
    let asked = judge::ask(&model.endpoint, &Prompt::new(&ending, model.max_history), model.deadline).await;
    let (verdict, reason) = match asked.judgement.reply {
        Ok(reply) => (reply.verdict, reply.reason),
        Err(failure) => (Verdict::Failed, failure.words(engine::text::Lang::En)),
    };
    Measurement {
        verdict,
        reason,
        rule: None,
        cost: Some(asked.judgement.cost),
        call_failed: asked.text.is_none(),
        ..unaided
    }
}

/// What an assessment says of an ending with no model's help.
pub struct Unaided {
    pub verdict: Verdict,
    pub reason: String,
    pub rule: &'static str,
    pub is_screened: bool,
}

impl From<Conclusion> for Unaided {
    fn from(conclusion: Conclusion) -> Self {
        let by = |rule, verdict, reason| Self { verdict, reason, rule, is_screened: false };
        match conclusion {
            Conclusion::LeftAlone(veto) => by("host-state", Verdict::Finished, format!("Left alone: {veto:?}")),
            Conclusion::Deferred => by("host-state", Verdict::Finished, "Background work is running".into()),
            Conclusion::ByRule(symptom) => by("structure", Verdict::Continue, format!("By rule: {symptom:?}")),
            Conclusion::Builtin(opinion) | Conclusion::Screened(opinion) | Conclusion::AskJudge(opinion) => {
                Self { is_screened: opinion.plainly_finished, ..by(opinion.rule, opinion.verdict, opinion.reason) }
            }
        }
    }
}
