//! A whole page, rendered on the server.

use leptos::prelude::*;
use leptos::reactive::computed::ScopedFuture;
use leptos_i18n::Locale as _;
use leptos_router::location::RequestUrl;

use crate::address::{Tab, parameter};
use crate::frame::Frame;
use crate::handle::GuardHandle;
use crate::i18n::Locale;
use crate::panel::Start;
use crate::root::root;
use crate::verdicts::{self, Filter};
use crate::words::locale_of;

/// A request for a page.
#[derive(Clone, Copy)]
pub struct Visit<'a> {
    /// The public prefix, such as `/stall-guard`.
    pub base: &'a str,
    /// Without the prefix.
    pub path: &'a str,
    pub query: &'a str,
    pub accept_language: &'a str,
}

impl Visit<'_> {
    pub fn is_known(self) -> bool {
        Tab::at(self.path).is_some()
    }

    fn locale(self) -> Locale {
        let tag = parameter(self.query, "lang").unwrap_or_else(|| self.accept_language.to_owned());
        if tag.is_empty() { Locale::default() } else { locale_of(&tag) }
    }

    fn frame(self) -> Frame {
        match parameter(self.query, "frame").as_deref() {
            Some("panel") => Frame::Panel,
            Some("section") => Frame::Section,
            _ => Frame::None,
        }
    }
}

pub async fn render(guard: &GuardHandle, visit: Visit<'_>) -> String {
    let owner = Owner::new_root(None);
    let loading = owner.with(|| {
        provide_context(guard.clone());
        ScopedFuture::new(load(guard, visit))
    });
    let start = loading.await;
    let html = owner.with(|| {
        // The router wants the address as the browser sees it. The host is never used.
        provide_context(RequestUrl::new(&format!("http://panel/{}", public_path(visit))));
        document(start, parameter(visit.query, "theme")).to_html()
    });
    owner.unset_with_forced_cleanup();
    html
}

fn public_path(visit: Visit) -> String {
    let path = format!("{}{}?{}", visit.base, visit.path, visit.query);
    path.strip_prefix('/').unwrap_or(&path).to_owned()
}

async fn load(guard: &GuardHandle, visit: Visit<'_>) -> Start {
    let mut start = Start {
        base: visit.base.to_owned(),
        frame: visit.frame(),
        locale: visit.locale(),
        overview: guard.overview().await,
        verdicts: None,
        routes: None,
        settings: None,
        models: None,
    };
    match Tab::at(visit.path) {
        Some(Tab::Verdicts) => start.verdicts = Some(verdicts::load(Filter::parse(visit.query)).await),
        // Only the browser knows its time zone, and it asks again with that.
        Some(Tab::Routes) => start.routes = Some(guard.routes(0).await),
        Some(Tab::Settings) => {
            start.settings = Some(guard.settings().await);
            start.models = Some(guard.models().await);
        }
        None => {}
    }
    start
}

fn document(start: Start, theme: Option<String>) -> AnyView {
    let asset = |name: &str| format!("{}/pkg/{name}", start.base);
    let (icon, css, script) = (asset("icon.svg"), asset("app.css"), asset("start.js"));
    let (lang, title) = (start.locale.as_str(), leptos_i18n::td_string!(start.locale, app.name));
    let frame = match start.frame {
        Frame::None => None,
        Frame::Panel => Some("panel"),
        Frame::Section => Some("section"),
    };
    let data = serde_json::to_string(&start).unwrap_or_default();
    view! {
        <!DOCTYPE html>
        <html lang=lang data-theme=theme data-frame=frame>
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <title>{title}</title>
                <link rel="icon" href=icon />
                <link rel="stylesheet" href=css />
                <script type="module" src=script></script>
            </head>
            <body data-start=data>{root(start)}</body>
        </html>
    }
    .into_any()
}
