//! "Measure this judge": a balanced sample of the bundled endings through the draft's judge, one request each.

use engine::config::BUILTIN_PROVIDER;
use engine::record::Verdict;
use engine::sample::Label;
use engine::score::{Rate, Score};
use futures::{StreamExt, TryStreamExt, stream};
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use super::draft::Draft;
use super::judge::{self, Trials};
use crate::handle::{Answer, Errand, PanelError, Trial};
use crate::task::{Task, after_change};
use crate::ui::{Alert, Button, Failure, Figures, Look, Report};
use crate::words::tr;
use crate::{errand, wording};

const PARALLEL_CALLS: usize = 2;
/// A judge that fails this many times in a row is down.
const FAILURES_TO_STOP: usize = 4;

#[server(endpoint = "measure_plan", input = Json)]
async fn measure_plan() -> Result<Vec<Label>, PanelError> {
    crate::api::guard()?.measure_plan().await
}

async fn measure(draft: Draft, planned: usize, trials: RwSignal<Vec<Trial>>) -> Answer<()> {
    let values = &draft.changes.get();
    let calls = stream::iter(0..planned).map(|index| errand::run(Errand::Measure(values.clone(), index)));
    let mut answers = calls.buffer_unordered(PARALLEL_CALLS);
    while let Some(found) = answers.try_next().await? {
        trials.try_update(|trials| trials.extend(found.trials));
        if trials.try_with_untracked(|trials| outage(trials).is_some()) != Some(false) {
            break;
        }
    }
    Ok(())
}

#[component]
pub fn Measure(draft: Draft) -> AnyView {
    let chosen = judge::chosen(draft);
    // `planned` is set by Start, and cleared when the result no longer belongs to the draft's judge.
    let (planned, trials) = (RwSignal::new(None), RwSignal::new(Vec::new()));
    let plan = Task::new(|()| async { Ok(measure_plan().await?.len()) }).about(chosen);
    let run = Task::lengthy(move |()| measure(draft, planned.get().unwrap_or(0), trials)).about(chosen);
    after_change(chosen, (move || planned.set(None)).into());
    let ask = move || {
        planned.set(None);
        run.forget();
        plan.run(());
    };
    let start = move || {
        planned.set(plan.value());
        trials.set(Vec::new());
        plan.forget();
        run.run(());
    };

    let is_running = run.pending();
    // The first button stays the same element through the three stages, and so keeps the keyboard's focus.
    let button = move || {
        let (look, label, on_click): (_, _, Callback<()>) = match plan.value() {
            _ if is_running.get() => (Look::Plain, tr!(row.cancel), (move || run.cancel()).into()),
            Some(_) => (Look::Primary, tr!(measure.start), start.into()),
            None => (Look::Plain, tr!(measure.open), ask.into()),
        };
        view! { <Button look label disabled=plan.pending() on_click /> }
    };
    let beside = move || match (plan.value(), planned.get()) {
        (_, Some(total)) if is_running.get() => {
            let done = trials.read().len();
            let text = tr!(measure.progress, done, total);
            view! { <progress value=done max=total aria-label=text.clone()></progress> <span class="hint">{text}</span> }.into_any()
        }
        (Some(total), _) => {
            let text = match chosen.get() {
                judge if judge == BUILTIN_PROVIDER => tr!(measure.no_calls, total),
                route => tr!(measure.calls, total, route),
            };
            view! { <Button label=tr!(row.cancel) on_click=move || plan.forget() /> <Report text /> }.into_any()
        }
        _ => view! { <span class="hint">{tr!(measure.hint)}</span> }.into_any(),
    };
    let result =
        move || planned.get().filter(|_| !is_running.get()).map(|total| view! { <Scores trials=trials.get() total /> });
    view! {
        <div id="measure" class="field">
            <div class="actions">{button} {beside}</div>
            <Failure error=plan.error() />
            <Failure error=run.error() />
            {result}
        </div>
    }
    .into_any()
}

/// The provider's error, once it is plain that nothing else is coming.
fn outage(trials: &[Trial]) -> Option<&str> {
    let last = trials.last_chunk::<FAILURES_TO_STOP>()?;
    last.iter().all(|trial| trial.verdict == Verdict::Failed).then(|| last[0].reason.as_str())
}

/// A failed call says nothing of the judge's accuracy, so it is counted beside the rates and not in them.
#[component]
fn Scores(trials: Vec<Trial>, total: usize) -> AnyView {
    let down =
        outage(&trials).map(|detail| view! { <Alert text=tr!(measure.down, detail = wording::fault(detail)) /> });
    let (failed, judged): (Vec<_>, Vec<_>) = trials.into_iter().partition(|trial| trial.verdict == Verdict::Failed);
    let done = view! { <Report text=tr!(measure.progress, done = judged.len(), total) /> };
    if judged.is_empty() {
        return (down, done).into_any();
    }
    let found = |trial: &Trial| trial.verdict == Verdict::Continue;
    let score: Score = judged.iter().map(|trial| (trial.label, found(trial))).collect();
    let millis: u64 = judged.iter().map(|trial| u64::from(trial.cost.millis)).sum();
    let tokens = judged
        .iter()
        .chain(&failed)
        .map(|trial| u64::from(trial.cost.input_tokens) + u64::from(trial.cost.output_tokens));
    let figures = [
        (tr!(measure.precision), rate(score.precision())),
        (tr!(measure.recall), rate(score.recall())),
        (tr!(counter.failed), failed.len().to_string()),
        (tr!(measure.time), wording::duration((millis / judged.len() as u64) as u32)),
        (tr!(routes.tokens), wording::count(tokens.sum())),
    ];
    let trials: Vec<_> = judged.into_iter().filter(|trial| found(trial) != (trial.label == Label::Continue)).collect();
    let summary = tr!(measure.misses, total = trials.len());
    let misses =
        (!trials.is_empty()).then(|| view! { <details><summary>{summary}</summary><Trials trials /></details> });
    view! { {down} {done} <Figures figures /> <p class="hint">{tr!(measure.explain)}</p> {misses} }.into_any()
}

fn rate(rate: Option<Rate>) -> String {
    let percent = |share: f64| (share * 100.0).round() as u32;
    rate.map_or("–".to_owned(), |rate| {
        format!("{}% ({}–{})", percent(rate.value), percent(rate.low), percent(rate.high))
    })
}
