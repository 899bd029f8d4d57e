//! "Measure this judge": a balanced sample of the bundled endings through the draft's judge, one request each.

use engine::config::{BUILTIN_PROVIDER, Values};
use engine::record::Verdict;
use engine::sample::Label;
use engine::score::{Rate, Score};
use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use leptos::task::spawn_local_scoped_with_cancellation;

use super::draft::Draft;
use super::judge;
use crate::handle::{PanelError, Trial};
use crate::live::Task;
use crate::ui::{self, Button, dynamic};
use crate::wording;
use crate::words::tr;

/// Of the six connections that a browser allows to DSH.
const PARALLEL_CALLS: usize = 2;
/// A judge whose first calls all fail is down, and has no score.
const FAILURES_TO_STOP: usize = 4;

#[server(endpoint = "measure_plan", input = Json)]
async fn measure_plan() -> Result<Vec<Label>, PanelError> {
    crate::api::guard()?.measure_plan().await
}

#[server(endpoint = "measure_one", input = Json)]
async fn measure_one(draft: Values, index: usize) -> Result<Trial, PanelError> {
    crate::api::guard()?.measure_one(draft, index).await
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Idle,
    /// Says how many calls it will make.
    Asking,
    Running,
    Ended,
}

#[derive(Clone, Copy)]
struct Measurement {
    stage: RwSignal<Stage>,
    planned: RwSignal<usize>,
    trials: RwSignal<Vec<Trial>>,
    task: Task,
}

impl Measurement {
    fn ask(self) {
        self.task.run(async move {
            self.planned.try_set(measure_plan().await?.len());
            self.trials.try_set(Vec::new());
            self.stage.try_set(Stage::Asking);
            Ok(())
        });
    }

    /// Works through every [`PARALLEL_CALLS`]th item, from `first` on.
    async fn work(self, draft: Values, first: usize) {
        let planned = self.planned.get_untracked();
        for index in (first..planned).step_by(PARALLEL_CALLS) {
            match measure_one(draft.clone(), index).await {
                Ok(trial) => self.trials.write().push(trial),
                Err(error) => self.task.error.set(Some(error)),
            }
            let is_over = self.trials.with_untracked(|trials| trials.len() == planned || outage(trials).is_some());
            if is_over || self.task.error.read_untracked().is_some() {
                return self.stage.set(Stage::Ended);
            }
        }
    }
}

pub fn measure(draft: Draft) -> AnyView {
    let chosen = judge::chosen(draft);
    let (stage, planned, trials) = (RwSignal::new(Stage::Idle), RwSignal::new(0), RwSignal::new(Vec::new()));
    let run = Measurement { stage, planned, trials, task: Task::new() };
    // Leaving `Running`, or the page, drops the workers, and that aborts their calls.
    Effect::new(move || {
        if stage.get() == Stage::Running {
            for first in 0..PARALLEL_CALLS {
                spawn_local_scoped_with_cancellation(run.work(draft.values.get_untracked(), first));
            }
        }
    });
    // A result belongs to the judge that gave it.
    Effect::watch(move || chosen.get(), move |_, _, _| stage.set(Stage::Idle), false);

    let controls = dynamic(move || {
        let to = |button: Button, next| button.on_click(move || stage.set(next));
        let parts = match stage.get() {
            Stage::Idle | Stage::Ended => {
                let button = Button::plain(tr!(measure.open)).disabled(run.task.busy).on_click(move || run.ask());
                [button, ui::nothing(), ui::span("hint", tr!(measure.hint))]
            }
            Stage::Asking => {
                let calls = match chosen.get() {
                    judge if judge == BUILTIN_PROVIDER => tr!(measure.no_calls, count = planned.get()),
                    judge => tr!(measure.calls, count = planned.get(), route = judge),
                };
                let start = to(Button::primary(tr!(measure.start)), Stage::Running);
                [start, to(Button::plain(tr!(row.cancel)), Stage::Idle), ui::status(calls)]
            }
            Stage::Running => [to(Button::plain(tr!(row.cancel)), Stage::Ended), ui::nothing(), progress(run)],
        };
        ui::group("actions", parts.into())
    });
    let result = dynamic(move || match stage.get() {
        Stage::Ended => report(&trials.read(), planned.get()),
        _ => ui::nothing(),
    });
    view! { <div id="measure" class="field">{controls} {ui::failure(run.task.error)} {result}</div> }.into_any()
}

fn progress(run: Measurement) -> AnyView {
    dynamic(move || {
        let (done, planned) = (run.trials.read().len(), run.planned.get());
        let text = tr!(measure.progress, done = done, total = planned);
        view! { <progress value=done max=planned aria-label=text.clone()></progress> {ui::span("hint", text)} }
            .into_any()
    })
}

/// The provider's error, once it is plain that nothing else is coming.
fn outage(trials: &[Trial]) -> Option<&str> {
    let all_failed = trials.iter().all(|trial| trial.verdict == Verdict::Failed);
    trials.get(FAILURES_TO_STOP - 1).filter(|_| all_failed).map(|trial| trial.reason.as_str())
}

fn report(trials: &[Trial], planned: usize) -> AnyView {
    if let Some(detail) = outage(trials) {
        return ui::alert(tr!(measure.down, detail = detail));
    }
    let done = ui::status(tr!(measure.progress, done = trials.len(), total = planned));
    if trials.is_empty() {
        return done;
    }
    let found = |trial: &Trial| trial.verdict == Verdict::Continue;
    let score: Score = trials.iter().map(|trial| (trial.label, found(trial))).collect();
    let sum = |part: fn(&Trial) -> u32| trials.iter().map(|trial| u64::from(part(trial))).sum::<u64>();
    let figures = [
        (tr!(measure.precision), rate(score.precision())),
        (tr!(measure.recall), rate(score.recall())),
        (tr!(counter.failed), sum(|trial| (trial.verdict == Verdict::Failed).into()).to_string()),
        (tr!(measure.time), wording::duration((sum(|trial| trial.cost.millis) / trials.len() as u64) as u32)),
        (
            tr!(routes.tokens),
            wording::count(sum(|trial| trial.cost.input_tokens) + sum(|trial| trial.cost.output_tokens)),
        ),
    ];
    let misses = trials.iter().filter(|trial| found(trial) != (trial.label == Label::Continue));
    let misses: Vec<_> = misses.map(judge::trial).collect();
    let misses = match misses.len() {
        0 => ui::nothing(),
        count => {
            let summary = tr!(measure.misses, count = count);
            view! { <details><summary>{summary}</summary>{ui::list("trials", misses)}</details> }.into_any()
        }
    };
    ui::group("stack", vec![done, ui::figures(figures.into()), ui::text("hint", tr!(measure.explain)), misses])
}

fn rate(rate: Option<Rate>) -> String {
    let percent = |share: f64| (share * 100.0).round() as u32;
    rate.map_or("–".to_owned(), |rate| {
        format!("{}% ({}–{})", percent(rate.value), percent(rate.low), percent(rate.high))
    })
}
