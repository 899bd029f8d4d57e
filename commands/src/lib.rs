//! What a tool call does. Commands are only ever parsed here, never run.

mod bash;
mod checks;
mod disk;
mod edits;
mod hold;
mod loss;
mod paths;
mod pwsh;
mod real_disk;
mod request;
mod rules;
mod step;
mod words;
mod wrappers;

pub use bash::{MAX_COMMAND_BYTES, MAX_DEPTH};
pub use checks::{CheckKind, CheckRun, check_in};
pub use disk::{Disk, Entry};
pub use edits::{edited_paths, only_reads};
pub use hold::{Call, Harm, Held, Permits, hold, may_be_held};
pub use real_disk::RealDisk;
