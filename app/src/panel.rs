//! What every view can reach.

use leptos::prelude::*;
use leptos_router::hooks::use_location;
use serde::{Deserialize, Serialize};

use crate::address::{Tab, address, parameter};
use crate::clock::Clock;
use crate::frame::{Frame, Host};
use crate::handle::Overview;
use crate::i18n::Locale;
use crate::live::Live;
use crate::overview::get_overview;

/// The parameters that say how the panel is shown, which every link carries on.
const CARRIED: [&str; 3] = ["frame", "lang", "theme"];

/// What the server read from the request for a page. The browser hydrates from the same, so the two cannot differ.
#[derive(Clone, Serialize, Deserialize)]
pub struct Visit {
    /// The public prefix, such as `/stall-guard`.
    pub(crate) base: String,
    pub(crate) frame: Frame,
    pub(crate) locale: Locale,
    pub(crate) theme: String,
}

#[derive(Clone, Copy)]
pub struct Panel {
    base: StoredValue<String>,
    /// The query string of the present address.
    pub query: Memo<String>,
    pub host: Host,
    /// False on the server and while hydrating.
    pub is_live: RwSignal<bool>,
    pub clock: Clock,
    pub overview: Live<Overview>,
}

impl Panel {
    pub fn provide(visit: Visit) -> Self {
        let overview = Live::new(|| (), |()| get_overview());
        let is_live = RwSignal::new(false);
        Effect::new(move || is_live.set(true));
        let panel = Self {
            base: StoredValue::new(visit.base),
            query: use_location().search,
            host: Host::new(visit.frame),
            is_live,
            clock: Clock::new(Memo::new(move |_| overview.value.read().now)),
            overview,
        };
        provide_context(panel);
        panel
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// The tab that is shown.
    pub fn tab(self) -> Option<Tab> {
        use_location().pathname.read().strip_prefix(&*self.base.read_value()).and_then(Tab::at)
    }

    pub fn href(self, tab: Tab) -> String {
        self.href_with(tab, Vec::new())
    }

    pub fn href_with(self, tab: Tab, mut pairs: Vec<(&str, String)>) -> String {
        pairs.extend(CARRIED.map(|name| (name, parameter(&self.query.read_untracked(), name))));
        address(&(self.base.get_value() + tab.path()), pairs)
    }

    /// DSH's own page, where `client.js` opens the session.
    pub fn href_in_dsh(self, session: &engine::ending::SessionId) -> String {
        address("", [("stall-guard-session", session.0.clone())]).replacen('?', &(self.base.get_value() + "/../#"), 1)
    }

    /// The settings, with that field in view.
    pub fn href_of_field(self, field: engine::config::Field) -> String {
        self.href_with(Tab::Settings, vec![("field", field.name().to_owned())])
    }

    /// A part of the overview, which changes far less often than the whole.
    pub fn overview_part<T: PartialEq + Send + Sync + 'static>(self, part: fn(&Overview) -> T) -> Memo<T> {
        Memo::new(move |_| part(&self.overview.value.read()))
    }
}
