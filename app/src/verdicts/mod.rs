//! The counters and the list of verdicts.

mod counters;
mod filter;
mod review;
mod row;

use std::sync::Arc;

use engine::record::Verdict;
use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use leptos_router::NavigateOptions;
use leptos_router::hooks::{use_location, use_navigate};

pub use filter::Filter;

use crate::browser;
use crate::handle::{Answer, PAGE_ROWS, Page, PanelError, Query, Row};
use crate::panel::Panel;
use crate::ui::{self, Choice, OnText, dynamic};
use crate::words::tr;
use crate::{overview, wording};

#[server(endpoint = "verdicts", input = Json)]
async fn get_verdicts(query: Query) -> Result<Page, PanelError> {
    crate::api::guard()?.verdicts(query).await
}

#[server(endpoint = "attention", input = Json)]
async fn get_attention() -> Result<Vec<Row>, PanelError> {
    crate::api::guard()?.attention().await
}

/// The page that a filter shows. Stalls are rare, so the unfiltered list puts those that need the user on top.
pub async fn load(filter: Filter) -> Answer<Page> {
    let mut page = get_verdicts(filter.query()).await?;
    if filter == Filter::default() {
        let mut rows = get_attention().await?;
        rows.truncate(PAGE_ROWS);
        page.rows.retain(|row| rows.iter().all(|first| first.id != row.id));
        page.rows.splice(..0, rows);
    }
    Ok(page)
}

pub fn page() -> AnyView {
    let panel = Panel::get();
    let search = use_location().search;
    let filter = Memo::new(move |_| Filter::parse(&search.read()));
    panel.verdicts.follow(panel.feed, move || Box::pin(load(filter.get())));
    view! {
        <div class="page">
            {overview::first_run()}
            {counters::counters(panel, filter)}
            <section class="verdicts">
                <div class="heading"><h2>{tr!(list.title)}</h2>{review::export_button()}</div>
                {filters(panel, filter)}
                {ui::loading(panel.verdicts)}
                {rows(panel)}
                {footer(panel, filter)}
            </section>
        </div>
    }
    .into_any()
}

fn filters(panel: Panel, filter: Memo<Filter>) -> AnyView {
    let navigate = use_navigate();
    let on_change = move |change: fn(&mut Filter, String)| -> OnText {
        let navigate = navigate.clone();
        Arc::new(move |value| {
            let mut changed = filter.get_untracked().newest();
            change(&mut changed, value);
            let in_place = NavigateOptions { resolve: false, replace: true, scroll: false, ..Default::default() };
            navigate(&changed.href(panel), in_place);
        })
    };
    let typed = Signal::derive(move || filter.read().search.clone());
    let search = ui::search("search", tr!(list.search), typed, on_change(|filter, text| filter.search = text));

    let routes = panel.overview_part(|overview| overview.routes.clone());
    let pick_route = on_change(|filter, route| filter.route = route);
    let route = dynamic(move || {
        let (mut routes, chosen) = (routes.get(), filter.read().route.clone());
        if !chosen.is_empty() && !routes.contains(&chosen) {
            routes.push(chosen.clone());
        }
        let mut choices = vec![Choice::new("", tr!(list.all_routes))];
        choices.extend(routes.iter().map(|route| Choice::new(route, route)));
        ui::select("route", tr!(list.route), choices, &chosen, pick_route.clone())
    });

    let pick_verdict = on_change(|filter, name| filter.verdict = filter::from_name(&name));
    let verdict = dynamic(move || {
        let verdicts = [Verdict::Continue, Verdict::Finished, Verdict::Uncertain, Verdict::Failed];
        let mut choices = vec![Choice::new("", tr!(list.all_verdicts))];
        choices.extend(verdicts.map(|verdict| Choice::new(filter::name(Some(verdict)), wording::verdict(verdict).1)));
        ui::select("verdict", tr!(list.verdict), choices, &filter::name(filter.read().verdict), pick_verdict.clone())
    });
    ui::group("filters", vec![search, route, verdict])
}

/// Keyed by id, so that a row keeps its focus and what is unfolded while others arrive.
fn rows(panel: Panel) -> AnyView {
    let all = move || {
        // A row that stops waiting moves down the list.
        if cfg!(feature = "hydrate") {
            browser::keep_focus();
        }
        panel.verdicts.value.read().as_ref().map(|page| page.rows.clone()).unwrap_or_default()
    };
    let one = move |first: Row| {
        row::row(Memo::new(move |last: Option<&Row>| {
            let page = panel.verdicts.value.read();
            let current = page.iter().flat_map(|page| &page.rows).find(|row| row.id == first.id);
            current.or(last).unwrap_or(&first).clone()
        }))
    };
    view! { <div class="rows"><For each=all key=|row| row.id children=one /></div> }.into_any()
}

fn footer(panel: Panel, filter: Memo<Filter>) -> AnyView {
    dynamic(move || {
        let (page, filter) = (panel.verdicts.value.read(), filter.get());
        let Some(page) = page.as_ref() else { return ui::nothing() };
        let empty = match (page.rows.is_empty(), filter == Filter::default()) {
            (false, _) => ui::nothing(),
            (true, true) => ui::text("empty", tr!(list.none_yet)),
            (true, false) => ui::text("empty", tr!(list.no_match)),
        };
        let link =
            |to: Option<Filter>, label| to.map_or_else(ui::nothing, |to| ui::link("button", to.href(panel), label));
        let links = vec![
            link((filter.newest() != Filter::default()).then(Filter::default), tr!(list.clear)),
            link(filter.newer(), tr!(list.newer)),
            link(page.older.map(|before| filter.older(before)), tr!(list.older)),
        ];
        ui::group("", vec![empty, ui::group("actions paging", links)])
    })
}
