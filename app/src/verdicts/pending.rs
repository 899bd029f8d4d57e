//! What waits for the user while a job goes on: each held command or withdrawn question, whole and as text.

use engine::job::Pending;
use futures::TryFutureExt;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::row::allow;
use crate::handle::RowId;
use crate::task::Task;
use crate::ui::{Button, Failure};
use crate::words::{lang, tr};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PendingItem {
    label: String,
    text: String,
    /// Of a step that can be allowed.
    step: Option<u32>,
}

impl PendingItem {
    pub fn of(pending: &Pending) -> Self {
        let (label, text) = pending.words(lang());
        // A character that reorders or hides text would show the user another command than the one that they allow.
        let text = text.lines().map(engine::text::for_terminal).collect::<Vec<_>>().join("\n");
        Self { label, text, step: pending.step().map(|step| step.key) }
    }
}

/// Without the row of the job's latest turn, nothing can be allowed.
#[component]
pub fn PendingList(id: Option<RowId>, items: Vec<PendingItem>) -> AnyView {
    let item = move |PendingItem { label, text, step }| {
        let task = Task::new(|(id, step)| allow(id, step).map_ok(|()| true));
        let disabled = Signal::derive(move || task.pending().get() || task.value().is_some());
        let button =
            id.zip(step).map(|it| view! { <Button label=tr!(row.allow) disabled on_click=move || task.run(it) /> });
        view! { <div class="pending"><b>{label}</b><pre>{text}</pre>{button}<Failure error=task.error() /></div> }
            .into_any()
    };
    items.into_iter().map(item).collect_view().into_any()
}
