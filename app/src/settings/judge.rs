//! Choosing the judge, and trying it on two samples.

use std::sync::Arc;

use engine::config::{BUILTIN_PROVIDER, Field, Values};
use engine::record::Verdict;
use engine::sample::Label;
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use super::draft::Draft;
use super::field::labelled;
use crate::handle::{Model, PanelError, Trial};
use crate::live::Task;
use crate::panel::Panel;
use crate::ui::{self, Button, Choice, dynamic};
use crate::wording;
use crate::words::tr;

#[server(endpoint = "test_judge", input = Json)]
async fn test_judge(draft: Values) -> Result<Vec<Trial>, PanelError> {
    crate::api::guard()?.test_judge(draft).await
}

/// The draft's judge: its route, or [`BUILTIN_PROVIDER`].
pub fn chosen(draft: Draft) -> Memo<String> {
    Memo::new(move |_| match draft.text(Field::JudgeProvider) {
        provider if provider.eq_ignore_ascii_case(BUILTIN_PROVIDER) => BUILTIN_PROVIDER.to_owned(),
        provider => format!("{provider}/{}", draft.text(Field::JudgeModel)),
    })
}

pub fn picker(panel: Panel, draft: Draft) -> AnyView {
    let chosen = chosen(draft);
    let model = Memo::new(move |_| find(panel, &chosen.read()));
    let is_missing = Memo::new(move |_| {
        chosen.get() != BUILTIN_PROVIDER && model.read().is_none() && panel.models.value.read().is_some()
    });
    let offer = dynamic(move || {
        if !is_missing.get() {
            return ui::nothing();
        }
        let builtin = Button::plain(tr!(setup.use_builtin));
        let builtin = builtin.on_click(move || draft.set(Field::JudgeProvider, BUILTIN_PROVIDER));
        ui::group("notice step", vec![ui::text("", tr!(setup.judge_missing, route = chosen.get())), builtin])
    });
    let models = dynamic(move || model_select(panel, draft, &chosen.read(), is_missing.get()));
    let models = labelled(draft, Field::JudgeModel, &[Field::JudgeProvider], ui::group("stack", vec![models, offer]));

    let is_builtin = Memo::new(move |_| chosen.get() == BUILTIN_PROVIDER);
    let efforts = dynamic(move || {
        if is_builtin.get() {
            return ui::nothing();
        }
        let effort = Memo::new(move |_| draft.text(Field::JudgeReasoningEffort));
        let select = dynamic(move || effort_select(draft, model.get(), &effort.read()));
        labelled(draft, Field::JudgeReasoningEffort, &[], select)
    });
    ui::group("", vec![models, efforts])
}

fn find(panel: Panel, route: &str) -> Option<Model> {
    panel.models.value.read().iter().flatten().find(|model| model.route() == route).cloned()
}

fn model_select(panel: Panel, draft: Draft, chosen: &str, is_missing: bool) -> AnyView {
    let mut choices = vec![Choice::new(BUILTIN_PROVIDER, tr!(judge.builtin))];
    for route in panel.models.value.read().iter().flatten().map(Model::route) {
        let is_watched = draft.watch.read().as_ref().is_ok_and(|watch| watch.covers(&route) == Ok(true));
        let label = if is_watched { tr!(judge.watched, route = route) } else { route.clone() };
        choices.push(Choice { disabled: is_watched, ..Choice::new(route, label) });
    }
    if !choices.iter().any(|choice| choice.value == chosen) {
        let label = if is_missing { tr!(judge.missing, route = chosen) } else { chosen.to_owned() };
        choices.push(Choice::new(chosen, label));
    }
    let pick = move |route: String| match untrack(|| find(panel, &route)) {
        Some(model) => {
            draft.set(Field::JudgeProvider, model.provider);
            draft.set(Field::JudgeModel, model.id);
        }
        None if route == BUILTIN_PROVIDER => draft.set(Field::JudgeProvider, route),
        None => {}
    };
    ui::select(Field::JudgeModel.name(), wording::field(Field::JudgeModel).0, choices, chosen, Arc::new(pick))
}

fn effort_select(draft: Draft, model: Option<Model>, chosen: &str) -> AnyView {
    let field = Field::JudgeReasoningEffort;
    let mut choices = vec![Choice::new("", tr!(judge.default_effort))];
    choices.extend(model.iter().flat_map(|model| &model.efforts).map(|effort| Choice::new(effort, effort)));
    if !choices.iter().any(|choice| choice.value == chosen) {
        choices.push(Choice::new(chosen, tr!(judge.effort_not_offered, effort = chosen)));
    }
    ui::select(field.name(), wording::field(field).0, choices, chosen, Arc::new(move |effort| draft.set(field, effort)))
}

pub fn test(draft: Draft) -> AnyView {
    let (task, chosen) = (Task::new(), chosen(draft));
    // With the judge that they came from, since the draft may name another by the time they arrive.
    let trials = RwSignal::new((String::new(), Vec::new()));
    let run = move || {
        let (judge, values) = (chosen.get_untracked(), draft.values.get_untracked());
        task.run(async move {
            trials.try_set(Default::default());
            trials.try_set((judge, test_judge(values).await?));
            Ok(())
        });
    };
    let results = dynamic(move || match &*trials.read() {
        _ if task.busy.get() => ui::text("hint", tr!(judge.testing)),
        (judge, trials) if *judge == chosen.get() => ui::list("trials", trials.iter().map(trial).collect()),
        _ => ui::nothing(),
    });
    let button = Button::plain(tr!(judge.test)).disabled(task.busy).on_click(run);
    view! {
        <div id="judge-test" class="field">
            {ui::group("actions", vec![button, ui::span("hint", tr!(judge.test_hint))])}
            {ui::failure(task.error)}
            <div role="status">{results}</div>
        </div>
    }
    .into_any()
}

pub fn trial(trial: &Trial) -> AnyView {
    let (tone, verdict) = wording::verdict(trial.verdict);
    let (sample, expected) = match trial.label {
        Label::Continue => (tr!(judge.stalled_sample), Verdict::Continue),
        Label::Finished => (tr!(judge.finished_sample), Verdict::Finished),
    };
    let agreement = if trial.verdict == expected { tr!(judge.as_expected) } else { tr!(judge.not_as_expected) };
    let facts = format!("{agreement} · {}", wording::cost(trial.cost));
    let parts = vec![
        ui::group("status", vec![ui::span("label", sample), ui::badge(tone, verdict), ui::span("hint", facts)]),
        ui::text("excerpt", trial.excerpt.trim()),
        ui::text(if trial.verdict == Verdict::Failed { "error" } else { "hint" }, &trial.reason),
    ];
    ui::group("stack", parts)
}
