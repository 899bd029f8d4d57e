//! Every decision of the guard. Nothing here does I/O or reads a clock, so it all runs in wasm and on a fake clock.

pub mod assess;
pub mod builtin;
pub mod config;
pub mod ending;
pub mod evidence;
pub mod history;
pub mod hook;
pub mod incident;
pub mod irreversible;
pub mod job;
pub mod judge;
mod language;
pub mod lookout;
pub mod markup;
pub mod notice;
pub mod notification;
pub mod privacy;
pub mod provider_error;
pub mod record;
pub mod repetition;
pub mod resume_text;
pub mod sample;
pub mod score;
pub mod secrets;
pub mod session;
pub mod text;
pub mod watch;
pub mod wording;

pub use language::cue::prefer_speed_to_memory;

/// A point in time, in milliseconds since the Unix epoch.
pub type Millis = i64;
