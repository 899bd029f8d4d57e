//! One field: label, control, hint and error. The control follows from the field's shape.

use engine::config::{Field, Shape};
use leptos::prelude::*;

use super::draft::Draft;
use crate::ui::{Alert, Button, Look, Tick};
use crate::words::tr;
use crate::{browser, wording};

#[component]
pub fn Fields(draft: Draft, of: &'static [Field]) -> AnyView {
    let one = |&field: &Field| {
        let control = move || match field.shape() {
            Shape::Switch => view! { <Switch draft field /> },
            Shape::OneOf(words) => view! { <Ticks draft field kind="radio" words /> },
            Shape::SomeOf(words) => view! { <Ticks draft field kind="checkbox" words /> },
            _ => view! { <Typed draft field /> },
        };
        view! { <Labelled draft field>{control()}</Labelled> }
    };
    of.iter().map(one).collect_view().into_any()
}

/// Puts a label around a control whose id is the field's name.
#[component]
pub fn Labelled(
    draft: Draft,
    field: Field,
    /// A further field that the control sets.
    #[prop(optional)]
    also: Option<Field>,
    children: Children,
) -> AnyView {
    let (name, (label, hint)) = (field.name(), wording::field(field));
    let all = move || also.into_iter().chain([field]);
    let differs = Memo::new(move |_| all().any(|field| draft.differs_from_row(field)));
    // It stays so, or a field would fold away while it is typed in.
    let is_touched = Memo::new(move |was| {
        was == Some(&true) || differs.get() || !draft.is_default(field) || draft.cause(field).is_some()
    });
    let reset = move || {
        all().for_each(|field| draft.reset(field));
        browser::focus(name);
    };
    let changed = move || {
        differs.get().then(|| {
            view! {
                <div class="actions">
                    <span class="pill">{tr!(settings.differs)}</span>
                    <Button look=Look::Quiet label=tr!(settings.reset) on_click=reset />
                </div>
            }
        })
    };
    let error =
        move || all().find_map(|field| draft.cause(field)).map(|cause| view! { <Alert text=wording::cause(&cause) /> });
    view! {
        <div class=if field.shape() == Shape::Switch { "field beside" } else { "field" } data-field=name data-touched=move || is_touched.get()>
            <div class="field-heading">
                <label id=format!("{name}-label") for=name>{label}</label>
                <code>{name}</code>
                {changed}
            </div>
            {children()}
            <div id=format!("{name}-help") class="help">{error} <p class="hint">{hint}</p></div>
        </div>
    }
    .into_any()
}

/// Controls that together stand for one field.
#[component]
pub fn ControlGroup(field: Field, class: &'static str, children: Children) -> AnyView {
    let name = field.name();
    view! { <div id=name class=class role="group" tabindex="-1" aria-labelledby=format!("{name}-label")>{children()}</div> }
        .into_any()
}

#[component]
fn Switch(draft: Draft, field: Field) -> AnyView {
    let (name, is_on) = (field.name(), Signal::derive(move || draft.value(field) == true));
    view! {
        <input
            id=name
            type="checkbox"
            role="switch"
            aria-describedby=format!("{name}-help")
            checked=is_on.get_untracked()
            prop:checked=is_on
            on:change=move |event| draft.set(field, event_target_checked(&event))
        />
    }
    .into_any()
}

#[component]
fn Ticks(draft: Draft, field: Field, kind: &'static str, words: &'static [&'static str]) -> AnyView {
    let tick = move |&word: &&'static str| {
        let checked =
            Signal::derive(move || draft.value(field) == word || draft.items(field).iter().any(|item| item == word));
        let on_toggle = move |on| if kind == "radio" { draft.set(field, word) } else { draft.toggle(field, word, on) };
        view! { <Tick kind name=field.name() checked on_toggle><span>{wording::choice(word)}</span></Tick> }
    };
    view! { <ControlGroup field class="ticks">{words.iter().map(tick).collect_view()}</ControlGroup> }.into_any()
}

/// Numbers are text too: a number input would hide what was typed when it is not one.
#[component]
fn Typed(draft: Draft, field: Field) -> AnyView {
    let (name, typed) = (field.name(), Memo::new(move |_| draft.text(field)));
    let (help, invalid) = (format!("{name}-help"), move || draft.cause(field).map(|_| "true"));
    let edit = move |event| draft.set(field, event_target_value(&event));
    let (class, mode) = match field.shape() {
        Shape::Text { .. } => {
            return view! {
                <textarea id=name rows="2" aria-describedby=help aria-invalid=invalid prop:value=typed on:input=edit></textarea>
            }
            .into_any();
        }
        Shape::Number { .. } => ("number", "numeric"),
        Shape::Url => ("code", "url"),
        _ => ("code", "text"),
    };
    view! {
        <input
            id=name
            type="text"
            class=class
            inputmode=mode
            autocomplete="off"
            spellcheck="false"
            aria-describedby=help
            aria-invalid=invalid
            value=typed.get_untracked()
            prop:value=typed
            on:input=edit
        />
    }
    .into_any()
}
