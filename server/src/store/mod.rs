//! `guard.db`: verdicts, jobs, budgets and running turns. It is the only copy of that state, and several processes may
//! share it, so every decision reads and writes it in one transaction.

mod columns;
mod file;
mod jobs;
mod migration;
mod outbox;
mod reader;
#[cfg(test)]
mod tests;
mod upkeep;
mod writer;

use rusqlite::ErrorCode;

pub use self::file::{FILE_NAME, Inspection, LOCK_PATIENCE, inspect, set_aside_files};
pub use self::outbox::{Letter, Progress, Undelivered};
pub use self::reader::Reader;
pub use self::upkeep::Unfinished;
pub use self::writer::{Change, Store};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(
        "a newer release wrote it (format {found}; this one reads up to {}), so it is left untouched",
        file::VERSION
    )]
    TooNew { found: u32 },
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// Locked, full or not writable: the same call may work later.
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Other(String),
}

pub type Result<T> = std::result::Result<T, StoreError>;

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode::*;
        let detail = error.to_string();
        match error.sqlite_error_code() {
            Some(DatabaseCorrupt | NotADatabase) => Self::Damaged(detail),
            Some(
                DatabaseBusy
                | DatabaseLocked
                | DiskFull
                | SystemIoFailure
                | CannotOpen
                | ReadOnly
                | PermissionDenied
                | FileLockingProtocolFailed
                | OutOfMemory,
            ) => Self::Unavailable(detail),
            _ => Self::Other(detail),
        }
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}
