//! The panel inside DSH: the messages that its frame trades with `client.js`. Each is a string of JSON.

use engine::ending::SessionId;
use leptos::prelude::*;
use leptos_router::hooks::use_location;
use serde::{Deserialize, Serialize};
use web_sys::KeyboardEvent;

use crate::browser::set_root_attribute;
use crate::words::{Language, locale_of};

/// Where the panel is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Frame {
    /// In a tab of its own.
    None,
    /// Behind the sidebar entry.
    Panel,
    /// As a section of DSH's Settings, which has its own heading and navigation.
    Section,
}

#[cfg(feature = "ssr")]
impl Frame {
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::None => None,
            Self::Panel => Some("panel"),
            Self::Section => Some("section"),
        }
    }

    pub fn named(name: &str) -> Self {
        [Self::Panel, Self::Section].into_iter().find(|frame| frame.name() == Some(name)).unwrap_or(Self::None)
    }
}

#[derive(Deserialize)]
struct FromHost {
    lang: String,
    theme: String,
    /// Declarations of DSH's design tokens, which do not cross into a frame by themselves.
    tokens: String,
    archived: Vec<SessionId>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum ToHost {
    Ready,
    /// Where to open the frame next time: DSH takes it down whenever it shows something else.
    Moved {
        address: String,
    },
    OpenSession {
        session: SessionId,
    },
    Escape,
}

/// DSH, as seen from within its frame.
#[derive(Clone, Copy)]
pub struct Host {
    pub frame: Frame,
    /// DSH opens a blank page for these.
    archived: RwSignal<Vec<SessionId>>,
}

impl Host {
    pub fn new(frame: Frame) -> Self {
        let host = Self { frame, archived: RwSignal::default() };
        if frame != Frame::None {
            let (language, location) = (expect_context(), use_location());
            Effect::new(move || host.listen(language));
            Effect::new(move || {
                tell(&ToHost::Moved { address: format!("{}?{}", location.pathname.read(), location.search.read()) });
            });
        }
        host
    }

    pub fn is_archived(self, session: &SessionId) -> bool {
        self.archived.read().contains(session)
    }

    pub fn open_session(self, session: SessionId) {
        tell(&ToHost::OpenSession { session });
    }

    fn listen(self, language: Language) {
        window_event_listener(leptos::ev::message, move |event| {
            let is_from_host = window().location().origin().is_ok_and(|origin| origin == event.origin());
            let text = event.data().as_string().filter(|_| is_from_host).unwrap_or_default();
            let Ok(told) = serde_json::from_slice::<FromHost>(text.as_bytes()) else { return };
            set_root_attribute("data-theme", &told.theme);
            set_root_attribute("style", &told.tokens);
            language.switch_to(locale_of(&told.lang));
            self.archived.set(told.archived);
        });
        window_event_listener(leptos::ev::keydown, |event| {
            if event.key() == "Escape" && !is_taken(&event) {
                tell(&ToHost::Escape);
            }
        });
        tell(&ToHost::Ready);
    }
}

/// Whether Escape is there to leave an input method, or to empty a search field.
fn is_taken(escape: &KeyboardEvent) -> bool {
    let search = document().query_selector("[type=search]:focus:not(:placeholder-shown)");
    escape.is_composing() || matches!(search, Ok(Some(_)))
}

fn tell(message: &ToHost) {
    if let (Ok(Some(host)), Ok(text)) = (window().parent(), serde_json::to_string(message)) {
        // "/" stands for our own origin.
        let _ = host.post_message(&text.into(), "/");
    }
}
