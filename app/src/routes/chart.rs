//! A bar for each day: the turns checked and, within them, the stalls.

use engine::Millis;
use leptos::prelude::*;

use crate::clock::Clock;
use crate::handle::Tally;
use crate::ui;
use crate::words::tr;

pub fn chart(clock: Clock, days: &[(Millis, Tally)]) -> AnyView {
    let busiest = days.iter().map(|(_, tally)| tally.checked).max().unwrap_or(0).max(1);
    // A single stall stays visible beside hundreds of good turns.
    let height = |count: u32| match count {
        0 => "height:0".to_owned(),
        _ => format!("height:max(3px,{}%)", u64::from(count) * 100 / u64::from(busiest)),
    };
    let bar = |&(start, tally): &(Millis, Tally)| {
        let day = clock.day(start);
        let label = tr!(routes.day, day = day, checked = tally.checked, stalls = tally.stalls);
        view! {
            <div class="day" role="img" aria-label=label.clone() title=label>
                <div class="bars">
                    <i class="checked" style=height(tally.checked)></i>
                    <i class="stalls" style=height(tally.stalls)></i>
                </div>
                {ui::span("", day)}
            </div>
        }
        .into_any()
    };
    let legend = vec![
        ui::span("hint", tr!(routes.chart, count = days.len())),
        ui::badge("idle", tr!(routes.checked)),
        ui::badge("warn", tr!(routes.stalls)),
    ];
    ui::group("chart", vec![ui::group("legend", legend), ui::group("days", days.iter().map(bar).collect())])
}
