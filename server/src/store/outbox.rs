//! The notifications that the webhook has yet to hear.

use engine::Millis;
use engine::notification::Notification;
use rusqlite::{Connection, params};

use super::columns::{Json, readable};
use super::{Change, Reader, Result, Store};
use crate::clock::HOUR;

const KEPT_FOR: Millis = 12 * HOUR;

#[derive(Clone, Debug)]
pub struct Letter {
    pub id: i64,
    pub posted_at: Millis,
    pub notification: Notification,
    /// Of a text that takes several messages: how much has arrived.
    pub sent_bytes: u32,
    /// How often the receiver has turned down a message that held it.
    pub refusals: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Delivered,
    SentUpTo(u32),
    Refused,
}

#[derive(Debug, Default)]
pub struct Undelivered {
    pub count: u32,
    /// When the latest was posted.
    pub latest_at: Millis,
    /// The next to go.
    pub first: Vec<Letter>,
}

impl Change<'_> {
    pub fn post(&self, notification: &Notification, now: Millis) -> Result<()> {
        let statement = "INSERT INTO outbox (session, at, notification) VALUES (?1, ?2, ?3)";
        self.transaction.prepare_cached(statement)?.execute(params![self.root.0, now, Json(notification)])?;
        Ok(())
    }

    /// Takes back what this change has made untrue.
    pub fn recall_outdated(&self) -> Result<()> {
        let mut query = self.transaction.prepare_cached("SELECT id, notification FROM outbox WHERE session = ?1")?;
        let rows = query.query_map([&self.root.0], |row| Ok((row.get::<_, i64>(0)?, readable(row, 1))))?;
        for (id, notification) in rows.collect::<rusqlite::Result<Vec<_>>>()? {
            if notification.is_some_and(|told: Notification| !told.is_true_of(&self.session)) {
                self.transaction.execute("DELETE FROM outbox WHERE id = ?1", [id])?;
            }
        }
        Ok(())
    }
}

impl Store {
    pub fn undelivered(&self, most: u32, now: Millis) -> Result<Undelivered> {
        undelivered(&self.connection, most, now)
    }

    /// Deletes the letters that are too old to send, and counts them. With none, it takes no lock.
    pub fn expire_letters(&self, now: Millis) -> Result<usize> {
        let cutoff = [now - KEPT_FOR];
        if !self.connection.prepare_cached("SELECT 1 FROM outbox WHERE at <= ?1")?.exists(cutoff)? {
            return Ok(0);
        }
        Ok(self.connection.execute("DELETE FROM outbox WHERE at <= ?1", cutoff)?)
    }

    pub fn note_progress(&self, letters: &[i64], progress: Progress) -> Result<()> {
        let (these, ids) = ("WHERE id IN (SELECT value FROM json_each(?1))", Json(letters));
        match progress {
            Progress::Delivered => self.connection.execute(&format!("DELETE FROM outbox {these}"), [ids]),
            Progress::SentUpTo(bytes) => {
                self.connection.execute(&format!("UPDATE outbox SET sent_bytes = ?2 {these}"), params![ids, bytes])
            }
            Progress::Refused => {
                self.connection.execute(&format!("UPDATE outbox SET refusals = refusals + 1 {these}"), [ids])
            }
        }?;
        Ok(())
    }
}

impl Reader {
    pub fn undelivered(&self, most: u32, now: Millis) -> Result<Undelivered> {
        undelivered(&self.connection, most, now)
    }
}

/// Oldest first, but a letter that was refused goes behind the others, so that it holds none of them up.
fn undelivered(connection: &Connection, most: u32, now: Millis) -> Result<Undelivered> {
    let cutoff = now - KEPT_FOR;
    let mut totals = connection.prepare_cached("SELECT count(*), ifnull(max(at), 0) FROM outbox WHERE at > ?1")?;
    let (count, latest_at) = totals.query_row([cutoff], |row| Ok((row.get(0)?, row.get(1)?)))?;
    let mut query = connection.prepare_cached(
        "SELECT id, at, notification, sent_bytes, refusals FROM outbox WHERE +at > ?1 ORDER BY refusals, id",
    )?;
    let read = |row: &rusqlite::Row| {
        let (id, posted_at, sent_bytes, refusals) = (row.get(0)?, row.get(1)?, row.get(3)?, row.get(4)?);
        Ok(readable(row, 2).map(|notification| Letter { id, posted_at, notification, sent_bytes, refusals }))
    };
    let letters = query.query_map([cutoff], read)?.filter_map(rusqlite::Result::transpose);
    Ok(Undelivered { count, latest_at, first: letters.take(most as usize).collect::<rusqlite::Result<_>>()? })
}
