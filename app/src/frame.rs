//! The panel inside DSH: the messages that its frame trades with `client.js`. Each is a string of JSON.

use engine::ending::SessionId;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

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

/// DSH's appearance.
#[derive(Deserialize)]
struct Look {
    lang: String,
    theme: String,
    /// Declarations of DSH's design tokens, which do not cross into a frame by themselves.
    tokens: String,
}

/// Follows DSH's theme and language as they change.
pub fn follow_host(language: Language) {
    let listener = window_event_listener(leptos::ev::message, move |event| {
        let is_from_host = window().location().origin().is_ok_and(|origin| origin == event.origin());
        let text = event.data().as_string().filter(|_| is_from_host).unwrap_or_default();
        let Ok(look) = serde_json::from_str::<Look>(&text) else { return };
        set_root_attribute("data-theme", &look.theme);
        set_root_attribute("style", &look.tokens);
        if language.0.get_untracked() != locale_of(&look.lang) {
            language.0.set(locale_of(&look.lang));
        }
    });
    on_cleanup(move || listener.remove());
    tell_host(&json!({ "type": "ready" }));
}

pub fn open_session(session: &SessionId) {
    tell_host(&json!({ "type": "open-session", "session": session }));
}

fn tell_host(message: &Value) {
    if let Ok(Some(host)) = window().parent() {
        // "/" stands for our own origin.
        let _ = host.post_message(&message.to_string().into(), "/");
    }
}
