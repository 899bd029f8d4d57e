//! The frame around every page: heading, tabs, notices and routing.

use leptos::prelude::*;
use leptos_i18n::Locale as _;
use leptos_router::components::{FlatRoutes, Route, Router};
use leptos_router::path;

use crate::address::{Tab, parameter};
use crate::browser::{self, Storage};
use crate::frame::Frame;
use crate::i18n::Locale;
use crate::jobs::JobsPage;
use crate::live::{Feed, Link, Loaded};
use crate::overview::{Notices, PauseAll};
use crate::panel::{Panel, Visit};
use crate::routes::RoutesPage;
use crate::settings::SettingsPage;
use crate::ui::{Badge, Button, Look, Tone};
use crate::verdicts::VerdictsPage;
use crate::words::{Language, locale, locale_of, tr};

const LANGUAGE_KEY: &str = "stall-guard:lang";

/// Takes over the page that the server rendered.
pub fn hydrate() {
    let data = document().body().and_then(|body| body.get_attribute("data-visit")).unwrap_or_default();
    let visit: Visit =
        serde_json::from_slice(data.as_bytes()).expect("the server wrote `data-visit` from this same type");
    leptos::server_fn::client::set_server_url(visit.base.clone().leak());
    #[cfg(feature = "hydrate")]
    leptos::mount::hydrate_body(move || view! { <App visit /> });
}

#[component]
pub fn App(visit: Visit) -> AnyView {
    Language::provide(visit.locale);
    Feed::provide();
    let base = visit.base.clone();
    view! { <Router base><Layout visit /></Router> }.into_any()
}

#[component]
fn Layout(visit: Visit) -> AnyView {
    let panel = Panel::provide(visit);
    follow_language(panel);
    view! {
        <div class="panel" data-live=move || panel.is_live.get()>
            {translated(Top)}
            <main>
                <FlatRoutes fallback=|| translated(NotFound)>
                    <Route path=path!("") view=|| translated(VerdictsPage) />
                    <Route path=path!("jobs") view=|| translated(JobsPage) />
                    <Route path=path!("routes") view=|| translated(RoutesPage) />
                    <Route path=path!("settings") view=|| translated(SettingsPage) />
                </FlatRoutes>
            </main>
        </div>
    }
    .into_any()
}

/// Draws a component anew when the language changes.
fn translated(component: fn() -> AnyView) -> AnyView {
    let language = expect_context::<Language>();
    let draw = move || {
        language.get();
        component()
    };
    draw.into_any()
}

fn follow_language(panel: Panel) {
    let language = expect_context::<Language>();
    Effect::new(move || {
        let is_free = panel.host.frame == Frame::None && parameter(&panel.query.read_untracked(), "lang").is_empty();
        if let Some(tag) = Storage::Browser.recall(LANGUAGE_KEY).filter(|_| is_free) {
            language.switch_to(locale_of(&tag));
        }
    });
    Effect::new(move || {
        browser::set_root_attribute("lang", language.get().as_str());
        document().set_title(tr!(app.name));
    });
}

#[component]
fn Top() -> AnyView {
    let (panel, link) = (Panel::get(), Feed::get().link);
    let link = move || match link.get() {
        Link::Connecting => view! { <Badge tone=Tone::Idle label=tr!(app.connecting) /> },
        Link::Live => view! { <Badge tone=Tone::Good label=tr!(app.live) /> },
        Link::Lost => view! { <Badge tone=Tone::Bad label=tr!(app.disconnected) /> },
    };
    view! {
        <Loaded from=panel.overview.state quietly=true>
            <header class="top">
                <h1>{tr!(app.name)}</h1>
                <span id="link" role="status">{link}</span>
                <div class="actions">{(panel.host.frame == Frame::None).then(LanguageButton)} <PauseAll /></div>
                {(panel.host.frame != Frame::Section).then(Tabs)}
                <Notices />
            </header>
        </Loaded>
    }
    .into_any()
}

#[component]
fn LanguageButton() -> AnyView {
    let (panel, language, replace) = (Panel::get(), expect_context::<Language>(), browser::use_replace_address());
    let other = if locale() == Locale::zh { Locale::en } else { Locale::zh };
    let switch = move || {
        Storage::Browser.remember(LANGUAGE_KEY, other.as_str());
        // A `lang` in the address would win over this choice at the next load.
        let query = panel.query.get_untracked();
        let rest: Vec<_> = query.split('&').filter(|pair| !pair.starts_with("lang=")).collect();
        if let Ok(path) = location().pathname() {
            replace.run(format!("{path}?{}", rest.join("&")));
        }
        language.switch_to(other);
    };
    view! { <Button look=Look::Quiet label=tr!(app.switch_language) on_click=switch /> }.into_any()
}

#[component]
fn Tabs() -> AnyView {
    let panel = Panel::get();
    let link = |tab: Tab| {
        let label = match tab {
            Tab::Verdicts => tr!(app.verdicts),
            Tab::Jobs => tr!(app.jobs),
            Tab::Routes => tr!(app.routes),
            Tab::Settings => tr!(app.settings),
        };
        view! { <a href=panel.href(tab) aria-current=move || (panel.tab() == Some(tab)).then_some("page")>{label}</a> }
    };
    view! { <nav class="tabs" aria-label=tr!(app.name)>{Tab::ALL.map(link).collect_view()}</nav> }.into_any()
}

#[component]
fn NotFound() -> AnyView {
    view! { <p class="empty">{tr!(app.not_found)}</p> }.into_any()
}
