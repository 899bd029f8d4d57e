//! The frame around every page: heading, tabs, notices and routing.

use leptos::prelude::*;
use leptos_i18n::Locale as _;
use leptos_router::components::{FlatRoutes, Route, Router};
use leptos_router::hooks::use_location;
use leptos_router::path;

use crate::address::Tab;
use crate::frame::{self, Frame};
use crate::i18n::Locale;
use crate::live::Link;
use crate::panel::{Panel, Start};
use crate::settings::Draft;
use crate::ui::{Button, dynamic, nothing};
use crate::words::{Language, locale, locale_of, tr};
use crate::{browser, overview, routes, settings, ui, verdicts};

const LANGUAGE_KEY: &str = "stall-guard:lang";

/// Takes over the page that the server rendered.
pub fn hydrate() {
    let data = document().body().and_then(|body| body.get_attribute("data-start")).unwrap_or_default();
    let start: Start = serde_json::from_str(&data).expect("the server wrote `data-start` from this same type");
    leptos::server_fn::client::set_server_url(start.base.clone().leak());
    #[cfg(feature = "hydrate")]
    leptos::mount::hydrate_body(move || root(start));
}

pub fn root(start: Start) -> AnyView {
    let language = Language(RwSignal::new(start.locale));
    provide_context(language);
    let panel = Panel::new(start);
    provide_context(panel);
    // Kept here, so that a draft outlives a look at another tab.
    provide_context(Draft::new(panel.settings));
    overview::follow(panel);
    follow_language(panel, language);

    view! {
        <Router base=panel.base()>
            <div class="panel" data-live=move || panel.is_live.get()>
                {translated(header)}
                <main>
                    {translated(overview::notices)}
                    <FlatRoutes fallback=|| translated(not_found)>
                        <Route path=path!("") view=|| translated(verdicts::page) />
                        <Route path=path!("routes") view=|| translated(routes::page) />
                        <Route path=path!("settings") view=|| translated(settings::page) />
                    </FlatRoutes>
                </main>
            </div>
        </Router>
    }
    .into_any()
}

/// Draws a view anew when the language changes.
fn translated(view: fn() -> AnyView) -> AnyView {
    let language = expect_context::<Language>();
    dynamic(move || {
        language.0.track();
        untrack(view)
    })
}

fn follow_language(panel: Panel, language: Language) {
    Effect::new(move || match (panel.frame, browser::recall(LANGUAGE_KEY)) {
        (Frame::None, Some(tag)) if locale_of(&tag) != locale() => language.0.set(locale_of(&tag)),
        (Frame::None, _) => {}
        _ => frame::follow_host(language),
    });
    Effect::new(move || {
        browser::set_root_attribute("lang", language.0.get().as_str());
        document().set_title(tr!(app.name));
    });
}

fn header() -> AnyView {
    let panel = Panel::get();
    let is_whole = panel.frame != Frame::Section;
    view! {
        <header class="top">
            <h1>{tr!(app.name)}</h1>
            {link_state(panel)}
            <div class="actions">
                {if panel.frame == Frame::None { language_button() } else { nothing() }}
                {overview::pause_button(panel)}
            </div>
            {if is_whole { tabs(panel) } else { nothing() }}
        </header>
    }
    .into_any()
}

fn link_state(panel: Panel) -> AnyView {
    let state = dynamic(move || match panel.feed.link.get() {
        Link::Connecting => ui::badge("idle", tr!(app.connecting)),
        Link::Live => ui::badge("good", tr!(app.live)),
        Link::Lost => ui::badge("bad", tr!(app.disconnected)),
    });
    view! { <span id="link" role="status">{state}</span> }.into_any()
}

fn language_button() -> AnyView {
    let language = expect_context::<Language>();
    let other = if locale() == Locale::zh { Locale::en } else { Locale::zh };
    Button::quiet(tr!(app.switch_language)).on_click(move || {
        browser::remember(LANGUAGE_KEY, other.as_str());
        language.0.set(other);
    })
}

fn tabs(panel: Panel) -> AnyView {
    let path = use_location().pathname;
    let link = |tab: Tab| {
        let is_current = move || path.read().strip_prefix(&panel.base()).and_then(Tab::at) == Some(tab);
        let label = match tab {
            Tab::Verdicts => tr!(app.verdicts),
            Tab::Routes => tr!(app.routes),
            Tab::Settings => tr!(app.settings),
        };
        view! { <a href=panel.href(tab) aria-current=move || is_current().then_some("page")>{label}</a> }.into_any()
    };
    view! { <nav class="tabs" aria-label=tr!(app.name)>{Vec::from(Tab::ALL.map(link))}</nav> }.into_any()
}

fn not_found() -> AnyView {
    ui::text("empty", tr!(app.not_found))
}
