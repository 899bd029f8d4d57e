//! What overnight mode may do, and the routes that stand in for one that fails.

use engine::config::{Field, Shape};
use leptos::prelude::*;

use super::draft::Draft;
use super::field::{ControlGroup, Labelled};
use super::{Catalog, judge};
use crate::browser;
use crate::handle::Model;
use crate::ui::{Button, Choice, Look, Select};
use crate::words::tr;

const FALLBACKS: Field = Field::FallbackRoutes;

/// One sentence, with the draft's own bounds.
#[component]
pub fn OvernightSummary(draft: Draft) -> AnyView {
    let summary = move || {
        let [rounds, progress, minutes] =
            [Field::AutoRounds, Field::ProgressRounds, Field::OutageMinutes].map(|field| draft.text(field));
        let text = tr!(overnight.summary, rounds, progress, minutes);
        (draft.text(Field::Mode) == "overnight").then(|| view! { <p class="notice info sequel">{text}</p> })
    };
    summary.into_any()
}

#[component]
pub fn Fallbacks(draft: Draft, catalog: Catalog) -> AnyView {
    let (routes, judge) = (Memo::new(move |_| draft.items(FALLBACKS)), judge::chosen(draft));
    let choices = Memo::new(move |_| {
        let is_full = matches!(FALLBACKS.shape(), Shape::Routes { max } if routes.read().len() >= max);
        let mut choices = vec![Choice::new("", if is_full { tr!(overnight.full) } else { tr!(overnight.add) })];
        for route in catalog.read().iter().flatten().map(Model::route).filter(|route| !routes.read().contains(route)) {
            let is_judge = route == *judge.read();
            let label = if is_judge { tr!(overnight.is_judge, route = &route) } else { route.clone() };
            choices.push(Choice { disabled: is_judge || is_full, ..Choice::new(route, label) });
        }
        choices
    });
    // Picking adds nothing, since each arrow key on a closed list picks.
    let picked = RwSignal::new(String::new());
    let add = move || {
        draft.toggle(FALLBACKS, &picked.get_untracked(), true);
        picked.set(String::new());
    };
    let disabled = Signal::derive(move || picked.read().is_empty());
    view! {
        <Labelled draft field=FALLBACKS>
            <ControlGroup field=FALLBACKS class="stack">
                <ol class="fallbacks">
                    <For each=move || routes.get() key=String::clone let:route><Fallback draft catalog route /></For>
                </ol>
                <div class="actions add-fallback">
                    <Select id="add-fallback" label=tr!(overnight.add) choices chosen=picked on_pick=move |route| picked.set(route) />
                    <Button label=tr!(overnight.add_chosen) disabled on_click=add />
                </div>
            </ControlGroup>
        </Labelled>
    }
    .into_any()
}

#[component]
fn Fallback(draft: Draft, catalog: Catalog, route: String) -> AnyView {
    let route = StoredValue::new(route);
    let place = move || draft.items(FALLBACKS).iter().position(|known| *known == *route.read_value()).unwrap_or(0);
    let move_up = move || {
        let (mut routes, place) = untrack(|| (draft.items(FALLBACKS), place()));
        routes.swap(place.saturating_sub(1), place);
        browser::keep_focus();
        draft.set(FALLBACKS, routes);
    };
    let remove = move || {
        browser::focus(FALLBACKS.name());
        draft.toggle(FALLBACKS, &route.get_value(), false);
    };
    let gone = move || {
        let is_listed = catalog.read().as_ref()?.iter().any(|model| model.route() == *route.read_value());
        (!is_listed).then(|| view! { <span class="pill gone">{tr!(watch.gone)}</span> })
    };
    view! {
        <li>
            <span class="code">{route.get_value()}</span>
            {gone}
            <div class="actions">
                <Button look=Look::Quiet label=tr!(overnight.up) disabled=Signal::derive(move || place() == 0) on_click=move_up />
                <Button look=Look::Quiet label=tr!(overnight.remove) on_click=remove />
            </div>
        </li>
    }
    .into_any()
}
