//! Checking the judge: what it was sent and answered, marking a verdict right or wrong, and exporting the marks.

use engine::record::Verdict;
use engine::sample::Label;
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::browser;
use crate::handle::{Exchange, PanelError, Row, RowId};
use crate::live::Task;
use crate::ui::{self, Button, dynamic};
use crate::words::tr;

const EXPORT_NAME: &str = "stall-guard-marked.jsonl";

#[server(endpoint = "exchange", input = Json)]
async fn get_exchange(id: RowId) -> Result<Exchange, PanelError> {
    crate::api::guard()?.exchange(id).await
}

#[server(endpoint = "mark", input = Json)]
async fn mark(id: RowId, label: Option<Label>) -> Result<(), PanelError> {
    crate::api::guard()?.mark(id, label).await
}

#[server(endpoint = "export_marked", input = Json)]
async fn export_marked() -> Result<String, PanelError> {
    crate::api::guard()?.export_marked().await
}

pub struct Review {
    pub buttons: AnyView,
    /// What the buttons bring up.
    pub unfolded: AnyView,
}

pub fn review(row: Memo<Row>) -> Review {
    let (id, task, shown) = (row.read_untracked().id, Task::new(), RwSignal::new(None::<Exchange>));
    let toggle = move || match shown.write().take() {
        Some(_) => {}
        None => task.run(async move { get_exchange(id).await.map(|exchange| drop(shown.try_set(Some(exchange)))) }),
    };
    let unfold = dynamic(move || match (row.read().has_exchange, shown.read().is_some()) {
        (false, false) => ui::nothing(),
        (_, is_shown) => Button::quiet(tr!(review.exchange)).expanded(is_shown).on_click(toggle),
    });
    let exchange = dynamic(move || {
        let Some(Exchange { prompt, reply }) = shown.get() else { return ui::nothing() };
        let part = |(label, text)| [ui::text("label", label), ui::verbatim(label, text)];
        let parts = [(tr!(review.prompt), prompt), (tr!(review.reply), reply)];
        ui::group("exchange stack", parts.into_iter().flat_map(part).collect())
    });
    Review {
        buttons: ui::group("review", vec![unfold, dynamic(move || marks(&row.read(), task))]),
        unfolded: vec![ui::failure(task.error), exchange].into_any(),
    }
}

/// A mark says what the ending really was. Where the judge took no side, there is no right or wrong to say.
fn marks(row: &Row, task: Task) -> AnyView {
    let (right, wrong) = (tr!(review.right), tr!(review.wrong));
    let choices = match row.record.verdict {
        None => return ui::nothing(),
        Some(Verdict::Continue) => [(right, Label::Continue), (wrong, Label::Finished)],
        Some(Verdict::Finished) => [(right, Label::Finished), (wrong, Label::Continue)],
        Some(_) => [(tr!(review.was_stall), Label::Continue), (tr!(review.was_finished), Label::Finished)],
    };
    let button = |(text, label)| {
        let (id, is_set) = (row.id, row.mark == Some(label));
        Button::quiet(text).pressed(is_set).on_click(move || task.run(mark(id, (!is_set).then_some(label))))
    };
    Vec::from(choices.map(button)).into_any()
}

pub fn export_button() -> AnyView {
    let (task, is_empty) = (Task::new(), RwSignal::new(false));
    let export = move || async move {
        let lines = export_marked().await?;
        is_empty.try_set(lines.is_empty());
        if !lines.is_empty() {
            browser::download(EXPORT_NAME, &lines).map_err(|error| PanelError::Unreachable(format!("{error:?}")))?;
        }
        Ok(())
    };
    let hint = dynamic(move || if is_empty.get() { ui::status(tr!(review.none_marked).into()) } else { ui::nothing() });
    let button = Button::quiet(tr!(review.export)).disabled(task.busy).on_click(move || task.run(export()));
    ui::group("actions", vec![hint, ui::failure(task.error), button])
}
