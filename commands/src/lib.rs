//! What a tool call does. Commands are only ever parsed here, never run.

mod bash;
mod checks;
mod edits;
mod paths;
mod step;
mod words;
mod wrappers;

pub use bash::{MAX_COMMAND_BYTES, MAX_DEPTH};
pub use checks::{CheckKind, CheckRun, check_in};
pub use edits::{edited_paths, only_reads};
