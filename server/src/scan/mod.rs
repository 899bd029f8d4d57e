//! Finds the stalls in a DSH home's past session logs. It calls no model and changes nothing.

mod digest;
mod event;
mod files;
mod session;
mod summary;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::mpsc::sync_channel;
use std::thread;

use engine::Millis;

use self::files::{Found, LineReader};
pub use self::session::{Flaw, Next, PastTurn};
pub use self::summary::{Counts, RouteCounts, Summary};

/// Each has its own buffers and the built-in judge's caches.
const MAX_THREADS: usize = 4;
/// How many logs a thread may read ahead of the slowest.
const READ_AHEAD: usize = 16;

pub struct Scan<'a> {
    pub home: &'a Path,
    /// Turns that ended earlier are not counted.
    pub since: Millis,
    /// Whether each [`PastTurn`] keeps a sample of its ending.
    pub keeps_samples: bool,
}

/// One log that has been read.
pub struct Progress<'a> {
    pub read: usize,
    pub total: usize,
    pub turns: &'a [PastTurn],
}

impl Scan<'_> {
    /// Calls `each` after every log, in the order of their paths, and stops at its first error.
    pub fn run<E>(&self, mut each: impl FnMut(Progress) -> Result<(), E>) -> Result<Summary, E> {
        let Found { logs, skipped } = Found::under(&self.home.join("sessions"), self.since);
        let mut summary = Summary::default();
        for (path, flaw) in skipped {
            summary.add_flaw(&path, &flaw);
        }
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        thread::scope(|scope| {
            let read_share = |first| {
                let (sender, receiver) = sync_channel(READ_AHEAD);
                let (mut share, mut reader) = (logs.iter().skip(first).step_by(threads), LineReader::default());
                scope.spawn(move || share.all(|log| sender.send(session::read(self, &mut reader, log)).is_ok()));
                receiver
            };
            let shares: Vec<_> = (0..threads).map(read_share).collect();
            let sessions = shares.iter().cycle().map_while(|share| share.recv().ok());
            for (index, (log, (turns, flaw))) in logs.iter().zip(sessions).enumerate() {
                summary.add_session(&turns);
                if let Some(flaw) = flaw {
                    summary.add_flaw(log, &flaw);
                }
                each(Progress { read: index + 1, total: logs.len(), turns: &turns })?;
            }
            Ok(summary)
        })
    }
}
