//! The defaults watch nothing, name a judge that stock DSH lacks, and send nothing. This leads on from there.

use engine::config::{BUILTIN_PROVIDER, Field, Values};
use leptos::prelude::*;

use super::past_stalls::PastStallsOffer;
use crate::handle::{Answer, Notice};
use crate::panel::Panel;
use crate::settings::{get_settings, save_settings};
use crate::task::Task;
use crate::ui::{Button, Card, Failure, Look};
use crate::words::tr;

#[component]
pub fn FirstRun() -> AnyView {
    let panel = Panel::get();
    let state = panel.overview_part(|overview| {
        let is_step = |notice: &&Notice| {
            matches!(notice, Notice::WatchesNothing | Notice::JudgeMissing { .. } | Notice::BuiltinStandsIn { .. })
        };
        (
            overview.notices.iter().filter(is_step).cloned().collect::<Vec<_>>(),
            overview.enabled && !overview.auto_continue,
        )
    });
    let draw = move || match state.get() {
        (steps, _) if !steps.is_empty() => view! {
            <div class="first-run">
                <Card title=tr!(setup.title)>
                    <p class="hint">{tr!(setup.intro)}</p>
                    <ul class="steps">{steps.into_iter().map(|notice| view! { <Step notice /> }).collect_view()}</ul>
                </Card>
            </div>
        }
        .into_any(),
        (_, true) => view! {
            <p class="hint only-suggests">
                {tr!(setup.only_suggests)} " " <a href=panel.href_of_field(Field::Mode)>{tr!(setup.choose_mode)}</a>
            </p>
        }
        .into_any(),
        (_, false) => ().into_any(),
    };
    draw.into_any()
}

#[component]
fn Step(notice: Notice) -> AnyView {
    let task = Task::new(|()| use_builtin_judge());
    let offer = (notice == Notice::WatchesNothing).then(PastStallsOffer);
    let (text, builtin, class, label, field) = match notice {
        Notice::JudgeMissing { ref route } | Notice::BuiltinStandsIn { ref route } => {
            let is_missing = matches!(notice, Notice::JudgeMissing { .. });
            let text = if is_missing { tr!(setup.judge_missing, route) } else { tr!(setup.builtin_stands_in, route) };
            let builtin = view! {
                <Button look=Look::Primary label=tr!(setup.use_builtin) disabled=task.pending() on_click=move || task.run(()) />
            };
            (text, Some(builtin), "button", tr!(setup.choose_judge), Field::JudgeModel)
        }
        _ => {
            (tr!(setup.watches_nothing).to_owned(), None, "button primary", tr!(setup.choose_models), Field::WatchMode)
        }
    };
    view! {
        <li class="step">
            <p>{text}</p>
            <div class="actions">{builtin} <a class=class href=Panel::get().href_of_field(field)>{label}</a></div>
            <Failure error=task.error() />
        </li>
        {offer}
    }
    .into_any()
}

async fn use_builtin_judge() -> Answer<()> {
    let draft = Values::from([(Field::JudgeProvider, BUILTIN_PROVIDER.into())]);
    save_settings(draft, get_settings().await?.revision).await.map(drop)
}
