//! What `doctor` finds, for those who have no terminal.

use engine::text::Lang;
use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::handle::{Diagnosis, PanelError};
use crate::task::{Run, Task};
use crate::ui::{Badge, Failure, Tone};
use crate::words::{lang, tr};

#[server(endpoint = "doctor", input = Json)]
async fn run_doctor(lang: Lang) -> Result<Vec<Diagnosis>, PanelError> {
    crate::api::guard()?.doctor(lang).await
}

#[component]
pub fn Doctor() -> AnyView {
    let lang = lang();
    let task = Task::new(move |()| run_doctor(lang));
    let findings = move || task.value().map(|findings| findings.into_iter().map(line).collect_view());
    view! {
        <div class="stack doctor">
            <div class="actions"><Run task label=tr!(doctor.run) running=tr!(doctor.running) hint=tr!(doctor.hint) /></div>
            <Failure error=task.error() />
            {findings}
        </div>
    }
    .into_any()
}

fn line(Diagnosis { is_error, message, fix }: Diagnosis) -> AnyView {
    let (tone, label) = match fix {
        None => (Tone::Good, tr!(doctor.ok)),
        Some(_) if is_error => (Tone::Bad, tr!(doctor.error)),
        Some(_) => (Tone::Warn, tr!(doctor.warning)),
    };
    view! { <p><Badge tone label />" · "{message}" "<span class="hint">{fix}</span></p> }.into_any()
}
