//! Choosing the judge, and trying it on two samples.

use engine::config::{BUILTIN_PROVIDER, Field};
use engine::record::Verdict;
use engine::sample::Label;
use leptos::prelude::*;

use super::Catalog;
use super::draft::Draft;
use super::field::Labelled;
use crate::handle::{Errand, Model, Trial};
use crate::task::{Run, Task};
use crate::ui::{Badge, Choice, Failure, Select, Tone};
use crate::words::tr;
use crate::{errand, wording};

/// The draft's judge: its route, or [`BUILTIN_PROVIDER`].
pub fn chosen(draft: Draft) -> Memo<String> {
    Memo::new(move |_| match draft.text(Field::JudgeProvider) {
        provider if provider.eq_ignore_ascii_case(BUILTIN_PROVIDER) => BUILTIN_PROVIDER.to_owned(),
        provider => format!("{provider}/{}", draft.text(Field::JudgeModel)),
    })
}

#[component]
pub fn JudgePicker(draft: Draft, catalog: Catalog) -> AnyView {
    let chosen = chosen(draft);
    let find = move |route: &str| catalog.read().iter().flatten().find(|model| model.route() == route).cloned();
    let models =
        Memo::new(move |_| model_choices(catalog.read().as_deref(), &draft.check.read().watched, &chosen.read()));
    let pick_model = move |route: String| match untrack(|| find(&route)) {
        Some(model) => {
            draft.set(Field::JudgeProvider, model.provider);
            draft.set(Field::JudgeModel, model.id);
        }
        None if route == BUILTIN_PROVIDER => draft.set(Field::JudgeProvider, route),
        None => {}
    };

    let (model, effort) = (Field::JudgeModel, Field::JudgeReasoningEffort);
    let chosen_effort = Memo::new(move |_| draft.text(effort));
    let efforts = Memo::new(move |_| effort_choices(find(&chosen.read()), &chosen_effort.read()));
    let pick_effort = move |picked: String| draft.set(effort, picked);
    view! {
        <Labelled draft field=model also=Field::JudgeProvider>
            <Select id=model.name() label=wording::field(model).0 choices=models chosen on_pick=pick_model />
        </Labelled>
        <Show when=move || chosen.get() != BUILTIN_PROVIDER>
            <Labelled draft field=effort>
                <Select id=effort.name() label=wording::field(effort).0 choices=efforts chosen=chosen_effort on_pick=pick_effort />
            </Labelled>
        </Show>
    }
    .into_any()
}

fn model_choices(catalog: Option<&[Model]>, watched: &[String], chosen: &str) -> Vec<Choice> {
    let mut choices = vec![Choice::new(BUILTIN_PROVIDER, tr!(judge.builtin))];
    for route in catalog.unwrap_or_default().iter().map(Model::route) {
        let disabled = watched.contains(&route);
        let label = if disabled { tr!(judge.watched, route = &route) } else { route.clone() };
        choices.push(Choice { disabled, ..Choice::new(route, label) });
    }
    if !choices.iter().any(|choice| choice.value == chosen) {
        let label = if catalog.is_some() { tr!(judge.missing, route = chosen) } else { chosen.to_owned() };
        choices.push(Choice::new(chosen, label));
    }
    choices
}

fn effort_choices(model: Option<Model>, chosen: &str) -> Vec<Choice> {
    let mut choices = vec![Choice::new("", tr!(judge.default_effort))];
    choices.extend(model.iter().flat_map(|model| &model.efforts).map(|effort| Choice::new(effort, effort)));
    if !choices.iter().any(|choice| choice.value == chosen) {
        let label = if model.is_some() { tr!(judge.effort_not_offered, effort = chosen) } else { chosen.to_owned() };
        choices.push(Choice::new(chosen, label));
    }
    choices
}

#[component]
pub fn JudgeTest(draft: Draft) -> AnyView {
    let test = Task::lengthy(move |()| errand::run(Errand::TestJudge(draft.changes.get()))).about(chosen(draft));
    view! {
        <div id="judge-test" class="field">
            <div class="actions">
                <Run task=test label=tr!(judge.test) hint=tr!(judge.test_hint) running=tr!(judge.testing) />
            </div>
            <Failure error=test.error() />
            <div role="status">{move || test.value().map(|found| view! { <Trials trials=found.trials /> })}</div>
        </div>
    }
    .into_any()
}

#[component]
pub fn Trials(trials: Vec<Trial>) -> AnyView {
    let item = |trial: Trial| {
        let (tone, label) = wording::verdict(trial.verdict);
        let (sample, expected) = match trial.label {
            Label::Continue => (tr!(judge.stalled_sample), Verdict::Continue),
            Label::Finished => (tr!(judge.finished_sample), Verdict::Finished),
        };
        let tone = if [expected, Verdict::Failed].contains(&trial.verdict) { tone } else { Tone::Warn };
        let agreement = if trial.verdict == expected { tr!(judge.as_expected) } else { tr!(judge.not_as_expected) };
        view! {
            <li class="stack">
                <div class="status">
                    <span class="label">{sample}</span>
                    <Badge tone label />
                    <span class="hint">{format!("{agreement} · {}", wording::cost(trial.cost))}</span>
                </div>
                <p class="excerpt">{trial.excerpt.trim().to_owned()}</p>
                <p class=if trial.verdict == Verdict::Failed { "error" } else { "hint" }>
                    {wording::reason(Some(trial.verdict), &trial.reason)}
                </p>
            </li>
        }
    };
    view! { <ul class="trials">{trials.into_iter().map(item).collect_view()}</ul> }.into_any()
}
