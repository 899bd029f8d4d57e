//! Opening the store's file: its version, and what becomes of one that is damaged or has been deleted.

use std::fs::{self, File, TryLockError};
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::time::Duration;

use engine::Millis;
use engine::record::Record;
use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::migration::migrate;
use super::{Result, StoreError, columns};
use crate::{clock, data_dir};

pub const FILE_NAME: &str = "guard.db";
pub const VERSION: u32 = 3;
/// Another guard's transaction takes milliseconds. A longer lock is reported, and the write is tried again later.
pub const LOCK_PATIENCE: Duration = Duration::from_secs(2);

/// Whoever has the store open holds a shared lock on this file. Setting the store aside takes the lock alone.
const USERS_FILE: &str = ".users";
const SET_ASIDE_PREFIX: &str = "guard.damaged-";
const SIDECARS: [&str; 2] = ["-wal", "-shm"];

/// A connection that keeps others from setting the store aside.
pub struct Opened {
    connection: Connection,
    path: PathBuf,
    identity: Option<u64>,
    /// Last, so that it outlives the connection.
    _share: Option<File>,
}

impl Opened {
    fn new(dir: &Path, flags: OpenFlags, patience: Duration) -> Result<Self> {
        // A folder that no guard of this release has written has no such file, and nobody who heeds it.
        let share = File::open(dir.join(USERS_FILE)).ok();
        share.as_ref().map(File::lock_shared).transpose()?;
        let path = dir.join(FILE_NAME);
        let connection = Connection::open_with_flags(&path, flags)?;
        connection.busy_timeout(patience)?;
        Ok(Self { connection, identity: identity(&path), path, _share: share })
    }

    pub fn is_in_place(&self) -> bool {
        self.identity.is_some() && identity(&self.path) == self.identity
    }
}

impl Deref for Opened {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

impl DerefMut for Opened {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.connection
    }
}

/// Tells a file from one that took its name. Windows lets nobody delete or replace a store that is open.
fn identity(path: &Path) -> Option<u64> {
    #[cfg(unix)]
    return path.metadata().ok().map(|metadata| std::os::unix::fs::MetadataExt::ino(&metadata));
    #[cfg(not(unix))]
    return path.exists().then_some(0);
}

fn sidecar(dir: &Path, suffix: &str) -> PathBuf {
    dir.join(format!("{FILE_NAME}{suffix}"))
}

/// The store to read from and its format, or `None` where there is none yet. An earlier release may still be at work on
/// one of its format, so that is read through a migrated copy in memory.
pub fn open_to_read(dir: &Path) -> Result<Option<(Opened, u32)>> {
    let mut found = open_existing(dir, LOCK_PATIENCE)?;
    if let Some((opened, version @ ..VERSION)) = &mut found {
        let mut copy = Connection::open_in_memory()?;
        if Backup::new(opened, &mut copy)?.step(-1)? != StepResult::Done {
            return Err(StoreError::Unavailable("database is locked".into()));
        }
        let migration = copy.transaction()?;
        migrate(&migration, *version)?;
        migration.commit()?;
        opened.connection = copy;
    }
    Ok(found)
}

fn open_existing(dir: &Path, patience: Duration) -> Result<Option<(Opened, u32)>> {
    if !dir.join(FILE_NAME).try_exists()? {
        return Ok(None);
    }
    let connection = Opened::new(dir, OpenFlags::SQLITE_OPEN_READ_ONLY, patience)?;
    let version = version(&connection)?;
    Ok((version > 0).then_some((connection, version)))
}

pub fn open_to_write(dir: &Path, patience: Duration) -> Result<Opened> {
    // Read-only first: merely closing a writable connection could checkpoint a newer release's file.
    let is_new = open_existing(dir, patience)?.is_none();
    // Held until a new store has its tables, so that two processes do not clear each other's files away.
    let _creating = is_new.then(|| data_dir::lock(dir)).transpose()?;
    let has_had_store = dir.join(USERS_FILE).try_exists()?;
    if !has_had_store {
        File::create(dir.join(USERS_FILE))?;
    }
    mend_sidecars(dir)?;
    let mut connection = Opened::new(dir, OpenFlags::default(), patience)?;
    connection.set_prepared_statement_cache_capacity(32);
    // NORMAL survives any killed process. A power cut may lose the last commits, but never damages the file.
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;
         PRAGMA journal_size_limit = 16777216",
    )?;
    if version(&connection)? < VERSION {
        let migration = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Read again under the lock, since another process may have come first.
        let from = version(&migration)?;
        migrate(&migration, from)?;
        if from == 0 && has_had_store {
            // A page may still show the rows of the store before, and their ids must not come to mean others.
            migration.execute("INSERT INTO sqlite_sequence VALUES ('verdicts', ?1), ('jobs', ?1)", [clock::now()])?;
        }
        migration.pragma_update(None, "user_version", VERSION)?;
        migration.commit()?;
    }
    Ok(connection)
}

/// Those of a deleted store would be shared with a process that still has it open. Those that were made beside a
/// read-only store are read-only too, and would stay so.
fn mend_sidecars(dir: &Path) -> Result<()> {
    let store = dir.join(FILE_NAME).metadata().ok().map(|metadata| metadata.permissions());
    for file in SIDECARS.map(|suffix| sidecar(dir, suffix)) {
        match (&store, file.metadata()) {
            (None, Ok(_)) => fs::remove_file(file)?,
            (Some(store), Ok(own)) if own.permissions().readonly() => fs::set_permissions(file, store.clone())?,
            _ => {}
        }
    }
    Ok(())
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
    /// Rows that this release cannot read, beside those verdicts.
    pub unreadable: u32,
}

/// Reads the whole store and changes nothing. `None` where there is no store yet.
pub fn inspect(dir: &Path) -> Result<Option<Inspection>> {
    check(dir)?;
    let Some((connection, version)) = open_to_read(dir)? else { return Ok(None) };
    let mut inspection = Inspection { version, verdicts: 0, unreadable: 0 };
    let mut statement = connection.prepare("SELECT record FROM verdicts")?;
    for is_readable in statement.query_map([], |row| Ok(columns::readable::<Record>(row, 0).is_some()))? {
        *(if is_readable? { &mut inspection.verdicts } else { &mut inspection.unreadable }) += 1;
    }
    Ok(Some(inspection))
}

/// SQLite's own word on the file, whatever it holds.
fn check(dir: &Path) -> Result<()> {
    let path = dir.join(FILE_NAME);
    if !path.try_exists()? {
        return Ok(());
    }
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.busy_timeout(LOCK_PATIENCE)?;
    version(&connection)?;
    let finding: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if finding == "ok" { Ok(()) } else { Err(StoreError::Damaged(finding)) }
}

/// Renames the store if it is damaged, and says where to. It is checked again first: another process may have
/// replaced it already. While another has it open, this fails; an idle guard closes it within a second.
pub fn set_aside_if_damaged(dir: &Path, now: Millis) -> Result<Option<PathBuf>> {
    let _lock = data_dir::lock(dir)?;
    match check(dir) {
        Err(StoreError::Damaged(_)) => {}
        other => return other.map(|()| None),
    }
    let users = File::create(dir.join(USERS_FILE))?;
    users.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => {
            StoreError::Unavailable("it is damaged, and another process still has it open".into())
        }
        TryLockError::Error(error) => error.into(),
    })?;
    let name = format!("{SET_ASIDE_PREFIX}{now}.db");
    // The main file goes last: a log left beside a new store would be replayed into it.
    for suffix in SIDECARS.into_iter().chain([""]) {
        if sidecar(dir, suffix).try_exists()? {
            fs::rename(sidecar(dir, suffix), dir.join(format!("{name}{suffix}")))?;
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
