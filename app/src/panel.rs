//! What every view can reach.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::address::Tab;
use crate::clock::Clock;
use crate::frame::Frame;
use crate::handle::{Answer, Model, Overview, Page, RouteStats, Settings};
use crate::i18n::Locale;
use crate::live::{Feed, Live};

/// What the server rendered a page from. The browser hydrates from the same, so the two cannot differ.
#[derive(Clone, Serialize, Deserialize)]
pub struct Start {
    /// The public prefix, such as `/stall-guard`.
    pub base: String,
    pub frame: Frame,
    pub locale: Locale,
    pub overview: Answer<Overview>,
    pub verdicts: Option<Answer<Page>>,
    pub routes: Option<Answer<Vec<RouteStats>>>,
    pub settings: Option<Answer<Settings>>,
    pub models: Option<Answer<Vec<Model>>>,
}

#[derive(Clone, Copy)]
pub struct Panel {
    base: StoredValue<String>,
    pub frame: Frame,
    /// False on the server and while hydrating.
    pub is_live: RwSignal<bool>,
    pub feed: Feed,
    pub clock: Clock,
    pub overview: Live<Overview>,
    pub verdicts: Live<Page>,
    pub routes: Live<Vec<RouteStats>>,
    pub settings: Live<Settings>,
    pub models: Live<Vec<Model>>,
}

impl Panel {
    pub fn new(start: Start) -> Self {
        let overview = Live::new(Some(start.overview));
        let is_live = RwSignal::new(false);
        Effect::new(move || is_live.set(true));
        Self {
            base: StoredValue::new(start.base),
            frame: start.frame,
            is_live,
            feed: Feed::new(),
            clock: Clock::new(Signal::derive(move || overview.value.read().as_ref().map(|overview| overview.now))),
            overview,
            verdicts: Live::new(start.verdicts),
            routes: Live::new(start.routes),
            settings: Live::new(start.settings),
            models: Live::new(start.models),
        }
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn base(self) -> String {
        self.base.get_value()
    }

    pub fn href(self, tab: Tab) -> String {
        self.base() + tab.path()
    }

    /// A part of the overview, which changes far less often than the whole.
    pub fn overview_part<T: Default + PartialEq + Send + Sync + 'static>(self, part: fn(&Overview) -> T) -> Memo<T> {
        Memo::new(move |_| self.overview.value.read().as_ref().map(part).unwrap_or_default())
    }
}
