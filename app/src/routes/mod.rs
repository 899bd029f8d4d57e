//! Each route's figures, worst first: which relay is dropping turns?

mod chart;

use leptos::prelude::*;
use leptos::server_fn::codec::Json;

use crate::clock::utc_offset_minutes;
use crate::handle::{PanelError, RouteStats};
use crate::panel::Panel;
use crate::ui::{self, dynamic};
use crate::verdicts::Filter;
use crate::wording::{count, percent};
use crate::words::tr;

#[server(endpoint = "routes", input = Json)]
async fn get_routes(utc_offset_minutes: i32) -> Result<Vec<RouteStats>, PanelError> {
    crate::api::guard()?.routes(utc_offset_minutes).await
}

pub fn page() -> AnyView {
    let panel = Panel::get();
    panel.routes.follow(panel.feed, || Box::pin(get_routes(utc_offset_minutes())));
    let cards = dynamic(move || match panel.routes.value.get() {
        None => ui::nothing(),
        Some(routes) if routes.is_empty() => ui::text("empty", tr!(routes.none)),
        Some(mut routes) => {
            routes.sort_by(|a, b| stall_rate(b).total_cmp(&stall_rate(a)));
            ui::group("page", routes.iter().map(|route| card(panel, route)).collect())
        }
    });
    ui::group("page", vec![ui::text("hint", tr!(routes.intro)), ui::loading(panel.routes), cards])
}

fn stall_rate(route: &RouteStats) -> f64 {
    f64::from(route.total.stalls) / f64::from(route.total.checked.max(1))
}

fn card(panel: Panel, route: &RouteStats) -> AnyView {
    let total = route.total;
    let figures = [
        (tr!(routes.checked), count(total.checked.into())),
        (tr!(routes.stall_rate), percent(total.stalls, total.checked)),
        (tr!(routes.resumes), count(total.resumes.into())),
        (tr!(routes.recovered), count(total.recovered.into())),
        (tr!(routes.tokens), count(total.tokens)),
    ];
    let verdicts = Filter { route: route.route.clone(), ..Filter::default() }.href(panel);
    let title = ui::link("", verdicts, &route.route);
    let mark = if route.watched { ui::nothing() } else { ui::span("pill", tr!(routes.unwatched)) };
    view! {
        <section class="card route">
            <div class="heading"><h2>{title}</h2>{mark}</div>
            {ui::figures(figures.into())}
            {chart::chart(panel.clock, &route.days)}
        </section>
    }
    .into_any()
}
