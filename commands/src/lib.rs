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
pub use disk::{Disk, Entry};
use engine::evidence::ShellFacts;
pub use hold::{Call, Held, Permits, hold};
pub use real_disk::RealDisk;

/// What a command shows about a job. One that cannot be parsed shows nothing.
pub fn facts(command: &str) -> ShellFacts {
    let steps = bash::steps(command, step::Place::at(".")).unwrap_or_default();
    ShellFacts {
        check: checks::check_in(&steps),
        only_reads: edits::only_reads(&steps),
        edited: edits::edited_paths(&steps),
    }
}
