//! Which models are watched: chosen from the catalog, or matched by a pattern.

use std::sync::Arc;

use engine::config::{Cause, Field};
use leptos::prelude::*;

use super::draft::{Draft, items};
use super::field::{control_group, field, labelled};
use crate::handle::Model;
use crate::panel::Panel;
use crate::ui::{self, dynamic};
use crate::wording;
use crate::words::tr;

/// A route that can be ticked.
#[derive(Clone, PartialEq)]
struct Candidate {
    route: String,
    /// `None` for a saved route that has left the catalog.
    name: Option<String>,
}

pub fn scope(panel: Panel, draft: Draft) -> AnyView {
    // The other mode's field is still validated, so it shows while it has an error to mend.
    let shown = |mode: &'static str, which: Field, view: fn(Panel, Draft) -> AnyView| {
        let is_chosen = Memo::new(move |_| draft.text(Field::WatchMode) == mode);
        let has_error = Memo::new(move |_| draft.cause(which).is_some());
        let is_shown = Memo::new(move |_| is_chosen.get() || has_error.get());
        dynamic(move || if is_shown.get() { untrack(|| view(panel, draft)) } else { ui::nothing() })
    };
    let fields = [shown("exact", Field::WatchRoutes, picker), shown("regex", Field::WatchRegex, pattern)];
    ui::group("", fields.into_iter().chain([ui::loading(panel.models)]).collect())
}

fn picker(panel: Panel, draft: Draft) -> AnyView {
    let (search, chosen) = (RwSignal::new(String::new()), draft.value(Field::WatchRoutes));
    let candidates = Memo::new(move |_| {
        // The saved routes too, so that one which is unticked can be ticked again.
        let saved = draft.base.read().as_ref().and_then(|base| base.values.get(&Field::WatchRoutes).map(items));
        let known = [saved.unwrap_or_default(), items(&chosen.read())].concat();
        let mut candidates = candidates(panel.models.value.read().as_deref(), known);
        let wanted = search.read().trim().to_lowercase();
        candidates.retain(|one| {
            format!("{} {}", one.route, one.name.as_deref().unwrap_or("")).to_lowercase().contains(&wanted)
        });
        candidates
    });
    let chosen = Memo::new(move |_| items(&chosen.read()));
    let list = dynamic(move || {
        let candidates = candidates.get();
        if candidates.is_empty() {
            return ui::text("empty", tr!(watch.no_match));
        }
        ui::group("models", candidates.into_iter().map(|one| untrack(|| tick(draft, chosen, one))).collect())
    });
    let count = dynamic(move || match chosen.read().len() {
        0 => ui::text("notice", tr!(watch.none_chosen)),
        count => ui::text("hint", tr!(watch.chosen, count = count)),
    });
    let search = ui::search("model-search", tr!(watch.search), search.into(), Arc::new(move |text| search.set(text)));
    labelled(draft, Field::WatchRoutes, &[], control_group(Field::WatchRoutes, "stack", vec![search, list, count]))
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

fn tick(draft: Draft, chosen: Memo<Vec<String>>, Candidate { route, name }: Candidate) -> AnyView {
    let note = match name {
        None => ui::span("pill gone", tr!(watch.gone)),
        Some(name) if name.is_empty() || route.ends_with(&name) => ui::nothing(),
        Some(name) => ui::span("hint", name),
    };
    let label = vec![ui::span("code", &route), note].into_any();
    let own = route.clone();
    let is_on = Signal::derive(move || chosen.read().iter().any(|known| known.eq_ignore_ascii_case(&own)));
    let toggle = Arc::new(move |on| draft.toggle(Field::WatchRoutes, &route, on));
    ui::tick("checkbox", Field::WatchRoutes.name(), label, is_on, toggle)
}

fn pattern(panel: Panel, draft: Draft) -> AnyView {
    let has_error = Memo::new(move |_| draft.cause(Field::WatchRegex).is_some());
    let matches = dynamic(move || {
        let (watch, catalog) = (draft.watch.read(), panel.models.value.read());
        // The field shows its own errors.
        let (Ok(watch), Some(catalog), false) = (watch.as_ref(), catalog.as_ref(), has_error.get()) else {
            return ui::nothing();
        };
        let covered = |route: String| watch.covers(&route).map(|covers| covers.then_some(route)).transpose();
        match catalog.iter().map(Model::route).filter_map(covered).collect::<Result<Vec<_>, Cause>>() {
            Err(cause) => ui::alert(wording::cause(&cause)),
            Ok(routes) if routes.is_empty() => ui::text("notice", tr!(watch.none_matched)),
            Ok(routes) => {
                let summary = ui::status(tr!(watch.matched, count = routes.len(), total = catalog.len()));
                let routes = routes.iter().map(|route| ui::span("pill code", route)).collect();
                ui::group("stack", vec![summary, ui::list("matches", routes)])
            }
        }
    });
    ui::group("", vec![field(draft, Field::WatchRegex), ui::group("pattern-preview sequel", vec![matches])])
}
