//! The counters and the list of verdicts.

#[cfg(feature = "ssr")]
mod bar;
mod counters;
mod filter;
mod incidents;
mod listing;
#[cfg(feature = "ssr")]
mod notification;
mod pending;
mod review;
mod row;
mod status;

use engine::record::Verdict;
use leptos::prelude::*;

pub use filter::Filter;
pub use pending::{PendingItem, PendingList};
pub use row::Command;

use crate::handle::Row;
use crate::live::Loaded;
use crate::overview::FirstRun;
use crate::panel::Panel;
use crate::ui::{Choice, Search, Select};
use crate::words::tr;
use crate::{browser, wording};
use counters::Counters;
use listing::List;
use review::ExportMarked;
use row::{UnreadableRow, VerdictRow};

#[component]
pub fn VerdictsPage() -> AnyView {
    let panel = Panel::get();
    let filter = Memo::new(move |_| Filter::parse(&panel.query.read()));
    let list = List::new(filter);
    let held_back = move || list.is_held_back().then(|| tr!(list.held_back));
    view! {
        <div class="page">
            <Loaded from=list.state>
                <FirstRun />
                <Counters filter />
                <section class="verdicts">
                    <div class="heading">
                        <h2>{tr!(list.title)}</h2>
                        <span class="hint held-back">{held_back}</span>
                        <ExportMarked />
                    </div>
                    <Filters filter />
                    <Rows list />
                    <Paging list />
                </section>
            </Loaded>
        </div>
    }
    .into_any()
}

#[component]
fn Filters(filter: Memo<Filter>) -> AnyView {
    let (panel, replace) = (Panel::get(), browser::use_replace_address());
    let change = move |change: fn(&mut Filter, String)| {
        move |value: String| {
            let mut changed = filter.get_untracked().newest();
            change(&mut changed, value);
            replace.run(changed.href(panel));
        }
    };
    let part = move |part: fn(&Filter) -> String| Signal::derive(move || part(&filter.read()));
    let routes = Memo::new(move |_| {
        let (mut routes, chosen) = (panel.overview.value.read().routes.clone(), filter.read().route.clone());
        if !chosen.is_empty() && !routes.contains(&chosen) {
            routes.push(chosen);
        }
        let routes = routes.iter().map(|route| Choice::new(route, route));
        [Choice::new("", tr!(list.all_routes))].into_iter().chain(routes).collect::<Vec<_>>()
    });
    let verdicts = [Verdict::Continue, Verdict::Finished, Verdict::Uncertain, Verdict::Failed];
    let verdicts = verdicts.map(|verdict| Choice::new(filter::name(Some(verdict)), wording::verdict(verdict).1));
    let verdicts: Vec<_> = [Choice::new("", tr!(list.all_verdicts))].into_iter().chain(verdicts).collect();
    view! {
        <div class="filters">
            <Search
                id="search"
                label=tr!(list.search)
                value=part(|filter| filter.search.clone())
                on_edit=change(|filter, text| filter.search = text)
            />
            <Select
                id="route"
                label=tr!(list.route)
                choices=routes
                chosen=part(|filter| filter.route.clone())
                on_pick=change(|filter, route| filter.route = route)
            />
            <Select
                id="verdict"
                label=tr!(list.verdict)
                choices=verdicts
                chosen=part(|filter| filter::name(filter.verdict))
                on_pick=change(|filter, name| filter.verdict = filter::from_name(&name))
            />
        </div>
    }
    .into_any()
}

/// Keyed by id, so that a row keeps its focus and what is unfolded while others arrive.
#[component]
fn Rows(list: List) -> AnyView {
    let each = move || {
        // A row that stops waiting moves down the list.
        if cfg!(feature = "hydrate") {
            browser::keep_focus();
        }
        list.rows()
    };
    let children = move |first: Row| {
        let row =
            Memo::new(move |last: Option<&Row>| list.row(first.id).unwrap_or_else(|| last.unwrap_or(&first).clone()));
        view! { <VerdictRow row list /> }
    };
    view! {
        <div
            class="rows"
            on:pointerenter=move |_| list.is_pointed_at.set(true)
            on:pointerleave=move |_| list.is_pointed_at.set(false)
        >
            <For each key=|row| row.id children />
            {move || list.listing.read().unreadable.iter().map(|&id| view! { <UnreadableRow id /> }).collect_view()}
        </div>
    }
    .into_any()
}

#[component]
fn Paging(list: List) -> AnyView {
    let panel = Panel::get();
    let draw = move || {
        let listing = list.listing.read();
        let filter = &listing.filter;
        let none = if *filter == Filter::default() { tr!(list.none_yet) } else { tr!(list.no_match) };
        let links = [
            ((filter.newest() != Filter::default()).then(Filter::default), tr!(list.clear)),
            (filter.newer(), tr!(list.newer)),
            (listing.older.map(|before| filter.older(before)), tr!(list.older)),
        ];
        let links = links.map(|(to, label)| to.map(|to| view! { <a class="button" href=to.href(panel)>{label}</a> }));
        view! {
            {(listing.rows.is_empty() && listing.unreadable.is_empty()).then(|| view! { <p class="empty">{none}</p> })}
            <div class="actions paging">{links.collect_view()}</div>
        }
    };
    draw.into_any()
}
