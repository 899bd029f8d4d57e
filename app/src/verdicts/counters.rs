//! The five counters. Each links to the list of what it counts.

use leptos::prelude::*;

use super::filter::{self, Filter};
use crate::handle::{Counter, Stats};
use crate::panel::Panel;
use crate::ui::{self, dynamic};
use crate::wording;
use crate::words::tr;

const ALL: [Counter; 5] =
    [Counter::Checked, Counter::AutoResumed, Counter::Waiting, Counter::Finished, Counter::Failed];

pub fn counters(panel: Panel, filter: Memo<Filter>) -> AnyView {
    let stats = panel.overview_part(|overview| overview.stats);
    let one = |counter| dynamic(move || tile(panel, counter, stats.get(), filter.read().counter == Some(counter)));
    view! { <nav class="counters" aria-label=tr!(counter.title)>{Vec::from(ALL.map(one))}</nav> }.into_any()
}

fn tile(panel: Panel, counter: Counter, stats: Stats, is_chosen: bool) -> AnyView {
    let (count, tone, label, hint) = match counter {
        Counter::Checked => (stats.checked, "idle", tr!(counter.checked), tr!(counter.checked_hint)),
        Counter::AutoResumed => (stats.auto_resumed, "info", tr!(counter.resumed), tr!(counter.resumed_hint)),
        Counter::Waiting => (stats.waiting, "warn", tr!(counter.waiting), tr!(counter.waiting_hint)),
        Counter::Finished => (stats.finished, "good", tr!(counter.finished), tr!(counter.finished_hint)),
        Counter::Failed => (stats.failed, "bad", tr!(counter.failed), tr!(counter.failed_hint)),
    };
    let target = Filter { counter: (!is_chosen).then_some(counter), ..Filter::default() };
    let class = if counter == Counter::Waiting && count > 0 { "counter urgent" } else { "counter" };
    view! {
        <a
            class=class
            href=target.href(panel)
            data-counter=filter::name(Some(counter))
            aria-current=is_chosen.then_some("true")
        >
            {vec![ui::badge(tone, label), ui::span("figure", wording::count(count.into())), ui::span("hint", hint)]}
        </a>
    }
    .into_any()
}
