//! Which models are watched: chosen from the catalog, or matched by a pattern.

use engine::config::Field;
use leptos::prelude::*;

use super::Catalog;
use super::draft::{Draft, items};
use super::field::{ControlGroup, Fields, Labelled};
use crate::handle::Model;
use crate::ui::{Failure, Report, Search, Tick};
use crate::words::tr;

/// A route that can be ticked.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Candidate {
    route: String,
    /// `None` for a saved route that has left the catalog.
    name: Option<String>,
}

#[component]
pub fn WatchScope(draft: Draft, catalog: Catalog) -> AnyView {
    // The other mode's field is still validated, so it shows while it has an error to mend.
    let needs =
        |mode: &'static str, field| move || draft.text(Field::WatchMode) == mode || draft.cause(field).is_some();
    view! {
        <Show when=needs("exact", Field::WatchRoutes)><Picker draft catalog /></Show>
        <Show when=needs("regex", Field::WatchRegex)><Pattern draft catalog /></Show>
    }
    .into_any()
}

#[component]
fn Picker(draft: Draft, catalog: Catalog) -> AnyView {
    let (field, search) = (Field::WatchRoutes, RwSignal::new(String::new()));
    let chosen = Memo::new(move |_| draft.items(field));
    let candidates = Memo::new(move |_| {
        // The saved routes too, so that one which is unticked can be ticked again.
        let candidates = candidates(catalog.read().as_deref(), [items(&draft.unedited(field)), chosen.get()].concat());
        // By what is saved, so that a tick moves nothing.
        let saved = items(&draft.unedited(field));
        let is_saved = |one: &Candidate| saved.iter().any(|route| route.eq_ignore_ascii_case(&one.route));
        let (first, rest): (Vec<_>, Vec<_>) = candidates.into_iter().partition(is_saved);
        let mut candidates = [first, rest].concat();
        let wanted = search.read().trim().to_lowercase();
        candidates.retain(|one| {
            format!("{} {}", one.route, one.name.as_deref().unwrap_or("")).to_lowercase().contains(&wanted)
        });
        candidates
    });
    let list = move || {
        let none = if catalog.read().is_some() { tr!(watch.no_match) } else { tr!(app.loading) };
        let none = candidates.read().is_empty().then(|| view! { <p class="empty">{none}</p> });
        (none, candidates.get().into_iter().map(|candidate| view! { <Route draft chosen candidate /> }).collect_view())
    };
    let count = move || match chosen.read().len() {
        0 => view! { <p class="notice">{tr!(watch.none_chosen).to_owned()}</p> },
        total => view! { <p class="hint">{tr!(watch.chosen, total)}</p> },
    };
    view! {
        <Labelled draft field>
            <ControlGroup field class="stack">
                <Search id="model-search" label=tr!(watch.search) value=search on_edit=move |text| search.set(text) />
                <div class="models">{list}</div>
                {count}
            </ControlGroup>
        </Labelled>
    }
    .into_any()
}

/// The known routes that the catalog lacks, then the catalog. Without a catalog, nothing is said to have left it.
fn candidates(catalog: Option<&[Model]>, known: Vec<String>) -> Vec<Candidate> {
    let listed = catalog.unwrap_or_default().iter();
    let listed: Vec<_> =
        listed.map(|model| Candidate { route: model.route(), name: Some(model.name.clone()) }).collect();
    let mut all: Vec<Candidate> = Vec::new();
    for route in known {
        if !listed.iter().chain(&all).any(|other| other.route.eq_ignore_ascii_case(&route)) {
            all.push(Candidate { route, name: catalog.is_none().then(String::new) });
        }
    }
    all.extend(listed);
    all
}

#[component]
fn Route(draft: Draft, chosen: Memo<Vec<String>>, candidate: Candidate) -> AnyView {
    let Candidate { route, name } = candidate;
    let note = match name {
        None => Some(("pill gone", tr!(watch.gone).to_owned())),
        Some(name) => Some(("hint", name)).filter(|(_, name)| !route.ends_with(name)),
    };
    let route = StoredValue::new(route);
    let checked =
        Signal::derive(move || chosen.read().iter().any(|known| known.eq_ignore_ascii_case(&route.read_value())));
    let on_toggle = move |on| draft.toggle(Field::WatchRoutes, &route.get_value(), on);
    view! {
        <Tick name=Field::WatchRoutes.name() checked on_toggle>
            <span class="code">{route.get_value()}</span>
            {note.map(|(class, text)| view! { <span class=class>{text}</span> })}
        </Tick>
    }
    .into_any()
}

#[component]
fn Pattern(draft: Draft, catalog: Catalog) -> AnyView {
    let matches = move || {
        if draft.check_error.read().is_some() {
            return Some(view! { <Failure error=draft.check_error /> }.into_any());
        }
        // The field shows its own errors.
        let total = catalog.read().as_ref().filter(|_| draft.cause(Field::WatchRegex).is_none())?.len();
        let routes = draft.check.read().watched.clone();
        if routes.is_empty() {
            let pattern = draft.text(Field::WatchRegex);
            let hint = within_slashes(pattern.trim()).map(|pattern| tr!(watch.slashes, pattern));
            return Some(view! { <p class="notice">{tr!(watch.none_matched)} " " {hint}</p> }.into_any());
        }
        let text = tr!(watch.matched, matched = routes.len(), total);
        let routes = routes.into_iter().map(|route| view! { <li class="pill code">{route}</li> });
        Some(view! { <Report text /> <ul class="matches">{routes.collect_view()}</ul> }.into_any())
    };
    view! { <Fields draft of=&[Field::WatchRegex] /> <div class="pattern-preview stack sequel">{matches}</div> }
        .into_any()
}

/// The pattern within a JavaScript literal, such as `/^relay/i`.
fn within_slashes(typed: &str) -> Option<&str> {
    let (pattern, flags) = typed.strip_prefix('/')?.rsplit_once('/')?;
    (!pattern.is_empty() && flags.chars().all(|flag| "dgimsuvy".contains(flag))).then_some(pattern)
}

#[cfg(test)]
mod tests {
    use super::within_slashes;

    #[test]
    fn a_javascript_literal_is_told_from_a_pattern_with_slashes() {
        let found = ["/^relay/", r"/^a\/b/gi", "^relay/", "/org/fast", "/", "//"].map(within_slashes);
        assert_eq!(found, [Some("^relay"), Some(r"^a\/b"), None, None, None, None]);
    }
}
