//! Save, Discard and "Copy as YAML", and what stands in a save's way.

use engine::config::{BUILTIN_PROVIDER, Cause, Field, Problem, Values};
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use super::draft::{Draft, items, text};
use super::{get_settings, save_settings};
use crate::handle::{Answer, PanelError};
use crate::task::{Task, after_change};
use crate::ui::{Button, Failure, Look, Report, Verbatim};
use crate::words::tr;
use crate::{browser, wording};

#[server(endpoint = "settings_yaml", input = Json)]
async fn settings_yaml(draft: Values) -> Result<String, PanelError> {
    crate::api::guard()?.settings_yaml(draft).await
}

#[component]
pub fn Footer(draft: Draft) -> AnyView {
    let (saving, copying) = (Task::new(move |()| save(draft)), Task::new(move |()| copy(draft)).about(draft.changes));
    let is_edited = move || !draft.changes.read().is_empty();
    let conflicts = Memo::new(move |_| draft.edits().conflicts(&draft.saved.value.read()));
    let forget_refusal = Callback::new(move |()| {
        if saving.error().read_untracked().is_some() {
            saving.forget();
        }
    });
    after_change(draft.changes, forget_refusal);
    after_change(
        conflicts,
        Callback::new(move |()| {
            if conflicts.read_untracked().is_empty() {
                forget_refusal.run(())
            }
        }),
    );

    let message = move || {
        let is_saved = saving.value().is_some_and(|revision| revision == draft.saved.value.read().revision);
        let text = match copying.value() {
            Some((_, true)) => tr!(settings.copied),
            Some((_, false)) => tr!(settings.copy_by_hand),
            None if saving.error().read().is_some() || copying.error().read().is_some() => return None,
            None if is_edited() => tr!(settings.unsaved),
            None if is_saved && draft.check.read().warnings.is_empty() => tr!(settings.saved),
            None if is_saved => tr!(settings.saved_with_warning),
            None => return None,
        };
        Some(view! { <Report text /> })
    };
    let above = move || {
        let conflicts = conflicts.get().into_iter().map(|field| view! { <Conflict draft field /> });
        let warnings = draft.check.get().warnings.into_iter().map(|warning| view! { <Warning draft warning /> });
        let close =
            move || view! { <Button look=Look::Quiet label=tr!(jobs.close) on_click=move || copying.forget() /> };
        let yaml = copying.value().map(|(text, _)| [view! { <Verbatim label="YAML" text /> }, close()]);
        conflicts.chain(warnings).chain(yaml.into_iter().flatten()).collect_view()
    };
    let is_idle = Signal::derive(move || saving.pending().get() || !is_edited());
    let run_one = move |is_save| {
        saving.forget();
        copying.forget();
        if is_save { saving.run(()) } else { copying.run(()) }
    };
    view! {
        <div class="footer">
            {above}
            {message}
            <Failure error=saving.error() />
            <Failure error=copying.error() />
            <div class="actions">
                <Button look=Look::Quiet label=tr!(settings.copy_yaml) disabled=copying.pending() on_click=move || run_one(false) />
                <Button label=tr!(settings.discard) disabled=is_idle on_click=move || draft.discard() />
                <Button look=Look::Primary label=tr!(settings.save) disabled=is_idle on_click=move || run_one(true) />
            </div>
        </div>
    }
    .into_any()
}

#[component]
fn Conflict(draft: Draft, field: Field) -> AnyView {
    let theirs = move || {
        let value = draft.unedited(field);
        let value = if value.is_array() { items(&value).join(", ") } else { text(&value) };
        tr!(settings.conflict, label = wording::field(field).0, value)
    };
    view! {
        <div class="notice step conflict">
            <p>{theirs}</p>
            <div class="actions">
                <Button label=tr!(settings.use_theirs) on_click=move || draft.undo(field) />
                <Button label=tr!(settings.keep_mine) on_click=move || draft.keep(field) />
            </div>
        </div>
    }
    .into_any()
}

#[component]
fn Warning(draft: Draft, warning: Problem) -> AnyView {
    let (text, offer) = match &warning.cause {
        Cause::NotInCatalog { route } if warning.field == Field::JudgeModel.name() => {
            let on_click = move || draft.set(Field::JudgeProvider, BUILTIN_PROVIDER);
            (tr!(setup.judge_missing, route), Some(view! { <Button label=tr!(setup.use_builtin) on_click /> }))
        }
        _ => (wording::problem(&warning), None),
    };
    view! { <div class="notice step"><p>{text}</p>{offer}</div> }.into_any()
}

/// Gives the revision that it made.
async fn save(draft: Draft) -> Answer<String> {
    let (sent, edits) = (draft.changes.get_untracked(), draft.edits());
    // The page may be behind the guard, and only a field that was changed twice refuses the save.
    let latest = get_settings().await?;
    if !edits.conflicts(&latest).is_empty() {
        return Err(PanelError::Stale);
    }
    let saved = save_settings(sent.clone(), latest.revision).await?;
    draft.was_saved(&sent, saved.clone());
    Ok(saved.revision)
}

/// Gives the row too, and whether it was copied: a browser may have no clipboard to give.
async fn copy(draft: Draft) -> Answer<(String, bool)> {
    let text = settings_yaml(draft.changes.get_untracked()).await?;
    let is_copied = browser::copy(&text).await;
    Ok((text, is_copied))
}
