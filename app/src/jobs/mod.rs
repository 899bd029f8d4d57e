//! One line for each job, of every profile: how did the night go?

mod board;
#[cfg(feature = "ssr")]
mod compose;
mod continue_all;
mod line;
#[cfg(feature = "ssr")]
mod story;

use engine::Millis;
use leptos::prelude::*;
use leptos_i18n::Locale as _;

use crate::live::{Live, Loaded};
use crate::overview::FirstRun;
use crate::panel::Panel;
use crate::settings::Tonight;
use crate::words::{locale, tr};
use board::{JobLine, Place, get_board};
use continue_all::ContinueAll;
use line::Line;

/// The feed tells neither of other profiles nor of a running job's clock.
const REFRESH: Millis = 3000;

#[component]
pub fn JobsPage() -> AnyView {
    let (panel, lang) = (Panel::get(), locale().as_str());
    let place = Memo::new(move |_| Place::parse(&panel.query.read()));
    let request = move || (place.get(), lang, panel.is_live.get().then(|| panel.clock.now() / REFRESH));
    let live = Live::new(request, |(place, lang, _)| get_board(place, lang.to_owned()));
    let board = live.value;

    let link = move |to: Place, label: &'static str, is_current: bool| {
        view! { <a class="button" href=to.href(panel) aria-current=is_current.then_some("true")>{label}</a> }.into_any()
    };
    let chosen = Memo::new(move |_| {
        let since = &place.read().since;
        ["7d", "all"].into_iter().find(|known| known == since).unwrap_or_default()
    });
    let ranges = move || {
        let range = |(since, label): (&str, _)| {
            link(Place { since: since.into(), ..Place::default() }, label, since == chosen.get())
        };
        [("", tr!(jobs.hours)), ("7d", tr!(jobs.days)), ("all", tr!(jobs.all))].map(range).collect_view()
    };
    let pages = Memo::new(move |_| (place.read().page, board.read().more, board.read().jobs.is_empty()));
    let paging = move || {
        let (page, has_more, is_past_the_end) = pages.get();
        let to = |page, label| link(Place { since: chosen.get().into(), page, job: String::new() }, label, false);
        (
            (page > 0).then(|| to(if is_past_the_end { 0 } else { page - 1 }, tr!(jobs.previous))),
            has_more.then(|| to(page.saturating_add(1), tr!(jobs.next))),
        )
    };
    let notices =
        move || board.get().notices.into_iter().map(|text| view! { <p class="notice">{text}</p> }).collect_view();
    let earlier = Memo::new(move |_| board.read().earlier.clone());
    let earlier = move || {
        let all = Place { since: "all".into(), ..Place::default() }.href(panel);
        Some(earlier.get())
            .filter(|text| !text.is_empty())
            .map(|text| view! { <a class="hint earlier" href=all>{text}</a> })
    };
    // Keyed, so that a line keeps the focus while others arrive.
    let line = move |first: JobLine| {
        let line = Memo::new(move |last: Option<&JobLine>| {
            board.read().jobs.iter().find(|line| line.key == first.key).or(last).unwrap_or(&first).clone()
        });
        view! { <Line line place /> }
    };
    view! {
        <div class="page">
            <Loaded from=live.state>
                <FirstRun />
                <div class="heading summary">
                    <div>
                        <h2>{move || board.read().summary.clone()}</h2>
                        <p class="hint">{move || board.read().cost.clone()}</p>
                    </div>
                    <nav class="actions ranges" aria-label=tr!(jobs.range)>{ranges}</nav>
                </div>
                {earlier}
                {notices}
                <ContinueAll board />
                <div class="jobs"><For each=move || board.get().jobs key=|line| line.key.clone() children=line /></div>
                <div class="actions paging">{paging}</div>
                <Tonight />
            </Loaded>
        </div>
    }
    .into_any()
}
