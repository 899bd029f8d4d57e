//! The fold over the settings that few need. `style/settings.css` keeps each field with `data-touched` in view.

use leptos::prelude::*;

use crate::browser::Storage;
use crate::words::tr;

const OPEN_KEY: &str = "stall-guard:advanced";

#[component]
pub fn Advanced(children: Children) -> AnyView {
    let is_open = RwSignal::new(false);
    Effect::new(move || is_open.set(Storage::Tab.recall(OPEN_KEY).as_deref() == Some("true")));
    let toggle = move |_| {
        is_open.set(!is_open.get_untracked());
        Storage::Tab.remember(OPEN_KEY, &is_open.get_untracked().to_string());
    };
    view! {
        <div class="actions fold">
            <button type="button" class="button" aria-expanded=move || is_open.get().to_string() on:click=toggle>
                {tr!(settings.advanced)}
            </button>
            <span class="hint">{tr!(settings.unfold_hint)}</span>
        </div>
        <div class="page advanced">{children()}</div>
    }
    .into_any()
}
