//! Each route's figures, worst first: which relay is dropping turns?

mod chart;

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::handle::{PanelError, RouteStats, Tally};
use crate::live::{Live, Loaded};
use crate::panel::Panel;
use crate::ui::Figures;
use crate::verdicts::Filter;
use crate::wording::{count, percent};
use crate::words::tr;
use chart::Chart;

#[server(endpoint = "routes", input = Json)]
async fn get_routes(utc_offset_minutes: i32) -> Result<Vec<RouteStats>, PanelError> {
    crate::api::guard()?.routes(utc_offset_minutes).await
}

#[component]
pub fn RoutesPage() -> AnyView {
    let panel = Panel::get();
    let routes = Live::new(move || panel.clock.utc_offset_minutes(), get_routes);
    let cards = move || {
        let mut routes = routes.value.get();
        routes.sort_by(|a, b| concern(b.total).total_cmp(&concern(a.total)));
        let none = routes.is_empty().then(|| view! { <p class="empty">{tr!(routes.none)}</p> });
        (none, routes.into_iter().map(|route| view! { <RouteCard route /> }).collect_view())
    };
    view! { <div class="page"><p class="hint">{tr!(routes.intro)}</p><Loaded from=routes.state>{cards}</Loaded></div> }
        .into_any()
}

/// The stall rate. A route with no turns comes last.
fn concern(tally: Tally) -> f64 {
    if tally.checked == 0 { f64::NEG_INFINITY } else { f64::from(tally.stalls) / f64::from(tally.checked) }
}

#[component]
fn RouteCard(route: RouteStats) -> AnyView {
    let total = route.total;
    let figures = [
        (tr!(routes.checked), count(total.checked.into())),
        (tr!(routes.stall_rate), percent(total.stalls, total.checked)),
        (tr!(counter.failed), count(total.failed.into())),
        (tr!(routes.errors), count(route.troubles.errors.into())),
        (tr!(routes.hangs), count(route.troubles.hangs.into())),
        (tr!(routes.loops), count(route.troubles.loops.into())),
        (tr!(routes.resumes), count(total.resumes.into())),
        (tr!(routes.recovered), count(total.recovered.into())),
        (tr!(routes.tokens), count(total.tokens)),
    ];
    let verdicts = Filter { route: route.route.clone(), ..Filter::default() }.href(Panel::get());
    view! {
        <section class="card route">
            <div class="heading">
                <h2><a href=verdicts>{route.route}</a></h2>
                {(!route.watched).then(|| view! { <span class="pill">{tr!(routes.unwatched)}</span> })}
            </div>
            <Figures figures />
            <Chart days=route.days />
        </section>
    }
    .into_any()
}
