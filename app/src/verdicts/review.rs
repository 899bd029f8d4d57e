//! Checking the judge: what it was sent and answered, marking a verdict right or wrong, and exporting the marks.

use engine::record::Verdict;
use engine::sample::Label;
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::browser;
use crate::handle::{Exchange, PanelError, Row, RowId};
use crate::live::Feed;
use crate::task::{Task, after_change};
use crate::ui::{Button, Failure, Look, Report, Verbatim};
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

/// A row's last line, with `children` at its end, and what Details unfolds below it.
#[component]
pub fn Review(row: Memo<Row>, children: Children) -> AnyView {
    let (id, is_open) = (row.read_untracked().id, RwSignal::new(false));
    let (exchange, marking) = (Task::new(move |()| get_exchange(id)), Task::new(move |label| mark(id, label)));
    let toggle = move || {
        is_open.set(!is_open.get_untracked());
        exchange.forget();
        if is_open.get_untracked() && row.read_untracked().has_exchange {
            exchange.run(());
        }
    };
    let buttons = move || {
        let row = row.read();
        let details = (is_open.get() || row.has_exchange || row.record.rule().is_some()).then(|| {
            view! { <Button look=Look::Quiet label=tr!(review.exchange) expanded=is_open.get() on_click=toggle /> }
        });
        let marks = marks(row.record.verdict()).into_iter().map(|(text, label)| {
            let pressed = row.mark == Some(label);
            view! { <Button look=Look::Quiet label=text pressed on_click=move || marking.run((!pressed).then_some(label)) /> }
        });
        (details, marks.collect_view())
    };
    let details = move || {
        let rule = row.read().record.rule();
        is_open.get().then(|| view! { <Details rule exchange=exchange.value() /> })
    };
    view! {
        <div class="row-footer"><div class="review">{buttons}</div>{children()}</div>
        <Failure error=marking.error() />
        <Failure error=exchange.error() />
        {details}
    }
    .into_any()
}

/// A mark says what the ending really was. Where the judge took no side, there is no right or wrong to say.
fn marks(verdict: Option<Verdict>) -> Vec<(&'static str, Label)> {
    let (right, wrong) = (tr!(review.right), tr!(review.wrong));
    match verdict {
        None => Vec::new(),
        Some(Verdict::Continue) => vec![(right, Label::Continue), (wrong, Label::Finished)],
        Some(Verdict::Finished) => vec![(right, Label::Finished), (wrong, Label::Continue)],
        Some(_) => vec![(tr!(review.was_stall), Label::Continue), (tr!(review.was_finished), Label::Finished)],
    }
}

#[component]
fn Details(rule: Option<String>, exchange: Option<Exchange>) -> AnyView {
    let rule = rule
        .map(|rule| view! { <p class="rule"><span class="label">{tr!(review.rule)}</span>" "<code>{rule}</code></p> });
    let parts = exchange
        .into_iter()
        .flat_map(|Exchange { prompt, reply }| [(tr!(review.prompt), prompt), (tr!(review.reply), reply)]);
    let parts = parts.map(|(label, text)| view! { <p class="label">{label}</p> <Verbatim label text /> });
    view! { <div class="exchange stack">{rule} {parts.collect_view()}</div> }.into_any()
}

#[component]
pub fn ExportMarked() -> AnyView {
    let export = Task::new(|()| async {
        let lines = export_marked().await?;
        if !lines.is_empty() {
            browser::download(EXPORT_NAME, &lines).map_err(|error| PanelError::Unreachable(format!("{error:?}")))?;
        }
        Ok(lines.is_empty())
    });
    // Any change may be a mark.
    after_change(Feed::get().changes, (move || export.forget()).into());
    view! {
        <div class="actions">
            {move || (export.value() == Some(true)).then(|| view! { <Report text=tr!(review.none_marked) /> })}
            <Failure error=export.error() />
            <Button look=Look::Quiet label=tr!(review.export) disabled=export.pending() on_click=move || export.run(()) />
        </div>
    }
    .into_any()
}
