//! The panel: one Leptos app, with a module for each feature that holds its server functions beside its views.

#![recursion_limit = "256"]

pub mod handle;

mod address;
mod api;
mod browser;
mod clock;
mod errand;
mod frame;
mod jobs;
mod live;
mod overview;
mod panel;
mod root;
mod routes;
mod settings;
#[cfg(feature = "ssr")]
mod shell;
mod task;
mod ui;
mod verdicts;
mod wording;
mod words;

pub use panel::Visit;
pub use root::hydrate;
#[cfg(feature = "ssr")]
pub use shell::{has_page, shell};
pub use wording::fault_in_chinese;

// The module `i18n`: the typed keys of `app/locales`.
include!(concat!(env!("OUT_DIR"), "/i18n.rs"));
