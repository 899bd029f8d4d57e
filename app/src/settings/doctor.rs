//! Checks whose findings each come with a fix: what `doctor` finds, and whether a night can start.

use leptos::prelude::*;

use crate::errand;
use crate::handle::{Diagnosis, Errand};
use crate::task::{Run, Task};
use crate::ui::{Badge, Failure, Tone};
use crate::words::{lang, tr};

#[component]
pub fn Doctor() -> AnyView {
    check(Errand::Doctor(lang()), "stack doctor", tr!(doctor.run), tr!(doctor.hint))
}

#[component]
pub fn Tonight() -> AnyView {
    check(Errand::Tonight(lang()), "stack tonight", tr!(tonight.title), tr!(tonight.hint))
}

fn check(errand: Errand, class: &'static str, label: &'static str, hint: &'static str) -> AnyView {
    let task = Task::lengthy(move |()| errand::run(errand.clone()));
    let findings = move || task.value().map(|found| found.diagnoses.into_iter().map(line).collect_view());
    view! {
        <div class=class>
            <div class="actions"><Run task label running=tr!(doctor.running) hint /></div>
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
