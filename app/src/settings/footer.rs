//! Save, Discard and "Copy as YAML".

use engine::config::Values;
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use super::draft::Draft;
use super::save_settings;
use crate::browser;
use crate::handle::{Answer, PanelError};
use crate::live::Task;
use crate::panel::Panel;
use crate::ui::{self, Button, dynamic};
use crate::words::tr;

#[server(endpoint = "settings_yaml", input = Json)]
async fn settings_yaml(draft: Values) -> Result<String, PanelError> {
    crate::api::guard()?.settings_yaml(draft).await
}

/// What the footer's last action led to.
#[derive(Clone)]
enum Outcome {
    None,
    Saved,
    Yaml { text: String, copied: bool },
}

pub fn footer(panel: Panel, draft: Draft) -> AnyView {
    let (task, outcome) = (Task::new(), RwSignal::new(Outcome::None));
    // An edit outdates whatever was said about the draft before it.
    let values = Memo::new(move |_| draft.values.get());
    let forget = move || {
        task.error.set(None);
        outcome.update(|outcome| {
            if draft.is_edited.get_untracked() || !matches!(outcome, Outcome::Saved) {
                *outcome = Outcome::None;
            }
        });
    };
    Effect::watch(move || values.with(|_| ()), move |_, _, _| forget(), false);

    let is_outdated = Memo::new(move |_| {
        let (base, latest) = (draft.base.read(), panel.settings.value.read());
        base.as_ref().map(|base| &base.revision) != latest.as_ref().map(|latest| &latest.revision)
    });
    let message = dynamic(move || match outcome.get() {
        Outcome::Yaml { text, copied } => {
            let told = if copied { tr!(settings.copied) } else { tr!(settings.copy_by_hand) };
            ui::group("stack yaml", vec![ui::status(told.into()), ui::verbatim("YAML", text)])
        }
        _ if task.error.read().is_some() => ui::failure(task.error),
        _ if draft.is_edited.get() && is_outdated.get() && !task.busy.get() => {
            ui::status(tr!(settings.outdated).into())
        }
        _ if draft.is_edited.get() => ui::status(tr!(settings.unsaved).into()),
        Outcome::Saved => ui::status(tr!(settings.saved).into()),
        Outcome::None => ui::nothing(),
    });

    let idle = Signal::derive(move || task.busy.get() || !draft.is_edited.get());
    let discard = move || panel.settings.value.get_untracked().into_iter().for_each(|latest| draft.restart(latest));
    let buttons = vec![
        Button::quiet(tr!(settings.copy_yaml)).disabled(task.busy).on_click(move || task.run(copy(draft, outcome))),
        Button::plain(tr!(settings.discard)).disabled(idle).on_click(discard),
        Button::primary(tr!(settings.save)).disabled(idle).on_click(move || task.run(save(panel, draft, outcome))),
    ];
    ui::group("footer", vec![message, ui::group("actions", buttons)])
}

async fn save(panel: Panel, draft: Draft, outcome: RwSignal<Outcome>) -> Answer<()> {
    let sent = draft.values.get_untracked();
    let revision = draft.base.get_untracked().map(|base| base.revision).unwrap_or_default();
    outcome.try_set(Outcome::None);
    let saved = save_settings(sent.clone(), revision).await?;
    // What was typed during the save stays a draft.
    if draft.values.with_untracked(|values| *values == sent) {
        draft.values.set(saved.values.clone());
    }
    draft.base.set(Some(saved.clone()));
    panel.settings.value.set(Some(saved));
    outcome.try_set(Outcome::Saved);
    Ok(())
}

/// Shows the row too, for a browser that has no clipboard to give.
async fn copy(draft: Draft, outcome: RwSignal<Outcome>) -> Answer<()> {
    outcome.try_set(Outcome::None);
    let text = settings_yaml(draft.values.get_untracked()).await?;
    let copied = browser::copy(&text).await;
    outcome.try_set(Outcome::Yaml { text, copied });
    Ok(())
}
