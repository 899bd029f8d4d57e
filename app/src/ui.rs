//! The pieces that views are made of. All are type-erased: each distinct view type costs wasm size and compile time.

use std::sync::Arc;

use leptos::prelude::*;

use crate::handle::PanelError;
use crate::live::{Link, Live};
use crate::panel::Panel;
use crate::wording;
use crate::words::tr;

pub fn nothing() -> AnyView {
    ().into_any()
}

/// A view that is drawn again when a signal that it reads changes. Elements of the same shape are kept, with their focus.
pub fn dynamic(view: impl FnMut() -> AnyView + Send + 'static) -> AnyView {
    (Box::new(view) as Box<dyn FnMut() -> AnyView + Send>).into_any()
}

pub fn group(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn list(class: &'static str, items: Vec<AnyView>) -> AnyView {
    let items: Vec<_> = items.into_iter().map(|item| view! { <li>{item}</li> }).collect();
    view! { <ul class=class>{items}</ul> }.into_any()
}

pub fn text(class: &'static str, text: impl Into<String>) -> AnyView {
    let text: String = text.into();
    view! { <p class=class>{text}</p> }.into_any()
}

pub fn span(class: &'static str, text: impl Into<String>) -> AnyView {
    let text: String = text.into();
    view! { <span class=class>{text}</span> }.into_any()
}

pub fn link(class: &'static str, href: String, label: impl Into<String>) -> AnyView {
    let label: String = label.into();
    view! { <a class=class href=href>{label}</a> }.into_any()
}

/// Text as it was written, in a box that the keyboard can scroll.
pub fn verbatim(label: &'static str, text: String) -> AnyView {
    view! { <div class="verbatim" role="group" aria-label=label tabindex="0">{text}</div> }.into_any()
}

/// A word with a coloured dot. `tone` is `good`, `warn`, `bad`, `info` or `idle`.
pub fn badge(tone: &'static str, label: &'static str) -> AnyView {
    view! { <span class="badge" data-tone=tone>{label}</span> }.into_any()
}

pub fn card(title: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <section class="card"><h2>{title}</h2>{children}</section> }.into_any()
}

pub fn figures(figures: Vec<(&'static str, String)>) -> AnyView {
    let figure = |(label, value)| view! { <div><dt>{label}</dt><dd>{value}</dd></div> };
    view! { <dl class="figures">{figures.into_iter().map(figure).collect::<Vec<_>>()}</dl> }.into_any()
}

/// A message that a screen reader announces when it appears.
pub fn alert(message: String) -> AnyView {
    view! { <p class="error" role="alert">{message}</p> }.into_any()
}

pub fn status(message: String) -> AnyView {
    view! { <p class="hint" role="status">{message}</p> }.into_any()
}

/// Why a task failed, while it has.
pub fn failure(error: RwSignal<Option<PanelError>>) -> AnyView {
    dynamic(move || error.read().as_ref().map_or_else(nothing, |error| alert(wording::error(error))))
}

/// The one treatment of loading and of a failed fetch. It stands beside the view of the data.
pub fn loading<T: Send + Sync + 'static>(live: Live<T>) -> AnyView {
    let feed = Panel::get().feed;
    dynamic(move || match &*live.error.read() {
        // The heading already says so.
        Some(PanelError::Unreachable(_)) if feed.link.get() == Link::Lost => nothing(),
        Some(error) => {
            let retry = Button::plain(tr!(app.retry)).on_click(move || feed.retried.notify());
            group("actions", vec![alert(wording::error(error)), retry])
        }
        None if live.value.read().is_none() => text("empty", tr!(app.loading)),
        None => nothing(),
    })
}

pub struct Button {
    class: &'static str,
    label: String,
    disabled: Option<Signal<bool>>,
    pressed: Option<bool>,
    expanded: Option<bool>,
}

impl Button {
    pub fn primary(label: impl Into<String>) -> Self {
        Self { class: "button primary", ..Self::plain(label) }
    }

    pub fn plain(label: impl Into<String>) -> Self {
        Self { class: "button", label: label.into(), disabled: None, pressed: None, expanded: None }
    }

    pub fn quiet(label: impl Into<String>) -> Self {
        Self { class: "button quiet", ..Self::plain(label) }
    }

    /// Looks like the text around it.
    pub fn inline(label: impl Into<String>) -> Self {
        Self { class: "inline-button", ..Self::plain(label) }
    }

    pub fn disabled(self, disabled: impl Into<Signal<bool>>) -> Self {
        Self { disabled: Some(disabled.into()), ..self }
    }

    pub fn pressed(self, pressed: bool) -> Self {
        Self { pressed: Some(pressed), ..self }
    }

    pub fn expanded(self, expanded: bool) -> Self {
        Self { expanded: Some(expanded), ..self }
    }

    pub fn on_click(self, click: impl Fn() + Send + Sync + 'static) -> AnyView {
        self.view(Arc::new(click))
    }

    fn view(self, click: Arc<dyn Fn() + Send + Sync>) -> AnyView {
        let Self { class, label, disabled, pressed, expanded } = self;
        let word = |state: bool| if state { "true" } else { "false" };
        // Not `disabled`, which would take the keyboard's focus away from a button that is merely busy.
        let is_disabled = move || disabled.and_then(|disabled| disabled.try_get()).unwrap_or(false);
        view! {
            <button
                type="button"
                class=class
                aria-disabled=move || is_disabled().then_some("true")
                aria-pressed=pressed.map(word)
                aria-expanded=expanded.map(word)
                on:click=move |_| if !untrack(is_disabled) { click() }
            >
                {label}
            </button>
        }
        .into_any()
    }
}

/// One option of a [`select`].
#[derive(Clone, PartialEq)]
pub struct Choice {
    pub value: String,
    pub label: String,
    pub disabled: bool,
}

impl Choice {
    pub fn new(value: impl Into<String>, label: impl Into<String>) -> Self {
        Self { value: value.into(), label: label.into(), disabled: false }
    }
}

pub type OnText = Arc<dyn Fn(String) + Send + Sync>;

pub fn select(id: &'static str, label: &'static str, choices: Vec<Choice>, chosen: &str, pick: OnText) -> AnyView {
    let option = |Choice { value, label, disabled }| {
        let selected = value == chosen;
        view! { <option value=value disabled=disabled selected=selected prop:selected=selected>{label}</option> }
    };
    let options: Vec<_> = choices.into_iter().map(option).collect();
    view! { <select id=id aria-label=label on:change=move |event| pick(event_target_value(&event))>{options}</select> }
        .into_any()
}

pub fn search(id: &'static str, label: &'static str, value: Signal<String>, edit: OnText) -> AnyView {
    view! {
        <input
            id=id
            type="search"
            maxlength="200"
            aria-label=label
            placeholder=label
            value=value.get_untracked()
            prop:value=value
            on:input=move |event| edit(event_target_value(&event))
        />
    }
    .into_any()
}

/// A checkbox or radio button with its label. Those of one `name` form a group.
pub fn tick(
    kind: &'static str,
    name: &'static str,
    label: AnyView,
    checked: Signal<bool>,
    toggle: Arc<dyn Fn(bool) + Send + Sync>,
) -> AnyView {
    view! {
        <label class="tick">
            <input
                type=kind
                name=name
                checked=checked.get_untracked()
                prop:checked=checked
                on:change=move |event| toggle(event_target_checked(&event))
            />
            {label}
        </label>
    }
    .into_any()
}
