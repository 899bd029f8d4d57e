//! Opening the store's file: its version, its migrations, and what becomes of a damaged one.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use engine::Millis;
use engine::record::Record;
use engine::session::Ledger;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::columns::Json;
use super::{Result, StoreError};
use crate::data_dir;

pub const FILE_NAME: &str = "guard.db";
const SET_ASIDE_PREFIX: &str = "guard.damaged-";

/// Step `n` takes format `n` to `n + 1`. A released step never changes.
const MIGRATIONS: &[&str] = &[include_str!("schema-1.sql")];
pub const VERSION: u32 = MIGRATIONS.len() as u32;

/// Another guard's transaction takes milliseconds. A longer lock is reported, and the write is tried again later.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

/// The store to read from, or `None` where there is none yet.
pub fn open_to_read(dir: &Path) -> Result<Option<Connection>> {
    let path = dir.join(FILE_NAME);
    if !path.try_exists()? {
        return Ok(None);
    }
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.busy_timeout(LOCK_PATIENCE)?;
    Ok((version(&connection)? > 0).then_some(connection))
}

pub fn open_to_write(dir: &Path) -> Result<Connection> {
    // Read-only first: merely closing a writable connection could checkpoint a newer release's file.
    open_to_read(dir)?;
    data_dir::create(dir)?;
    let mut connection = Connection::open(dir.join(FILE_NAME))?;
    connection.busy_timeout(LOCK_PATIENCE)?;
    connection.set_prepared_statement_cache_capacity(32);
    // NORMAL survives any killed process. A power cut may lose the last commits, but never damages the file.
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;
         PRAGMA journal_size_limit = 16777216",
    )?;
    if version(&connection)? < VERSION {
        let migration = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Read again under the lock, since another process may have come first.
        for step in &MIGRATIONS[version(&migration)? as usize..] {
            migration.execute_batch(step)?;
        }
        migration.pragma_update(None, "user_version", VERSION)?;
        migration.commit()?;
    }
    Ok(connection)
}

pub fn version(connection: &Connection) -> Result<u32> {
    match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
        found if found > VERSION => Err(StoreError::TooNew { found }),
        found => Ok(found),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inspection {
    pub version: u32,
    pub verdicts: u32,
}

/// Reads the whole store and changes nothing. `None` where there is no store yet.
pub fn inspect(dir: &Path) -> Result<Option<Inspection>> {
    let Some(connection) = open_to_read(dir)? else { return Ok(None) };
    let finding: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if finding != "ok" {
        return Err(StoreError::Damaged(finding));
    }
    count_readable::<Ledger>(&connection, "SELECT ledger FROM sessions")?;
    let verdicts = count_readable::<Record>(&connection, "SELECT record FROM verdicts")?;
    Ok(Some(Inspection { version: version(&connection)?, verdicts }))
}

fn count_readable<T: serde::de::DeserializeOwned>(connection: &Connection, query: &str) -> Result<u32> {
    let mut statement = connection.prepare(query)?;
    let mut rows = statement.query_map([], |row| row.get::<_, Json<T>>(0))?;
    rows.try_fold(0, |count, row| Ok(row.map(|_| count + 1)?))
}

/// Renames the store if it is damaged, and says where to. It is checked again first: another process may have
/// replaced it already.
pub fn set_aside_if_damaged(dir: &Path, now: Millis) -> Result<Option<PathBuf>> {
    let _lock = data_dir::lock(dir)?;
    match inspect(dir) {
        Err(StoreError::Damaged(_)) => {}
        other => return other.map(|_| None),
    }
    let name = format!("{SET_ASIDE_PREFIX}{now}.db");
    // The main file goes last: a log left beside a new store would be replayed into it.
    for suffix in ["-wal", "-shm", ""] {
        let file = dir.join(format!("{FILE_NAME}{suffix}"));
        if file.try_exists()? {
            fs::rename(file, dir.join(format!("{name}{suffix}")))?;
        }
    }
    Ok(Some(dir.join(name)))
}

/// The damaged stores that still lie in the data directory, oldest first.
pub fn set_aside_files(dir: &Path) -> Vec<PathBuf> {
    let is_one = |name: &str| name.starts_with(SET_ASIDE_PREFIX) && name.ends_with(".db");
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    let mut files: Vec<_> =
        entries.filter(|entry| is_one(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect();
    files.sort();
    files
}
