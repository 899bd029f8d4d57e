//! Loading and saving one session, in one transaction.

use std::path::{Path, PathBuf};

use app::handle::{Exchange, RowId};
use engine::Millis;
use engine::ending::{SessionId, Turn};
use engine::record::Record;
use engine::sample::{Label, Sample};
use engine::session::{Ledger, Session};
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params};

use super::columns::{self, Json};
use super::{Result, file};

const EXCHANGES_KEPT: u32 = 200;

pub struct Store {
    pub(super) connection: Connection,
}

impl Store {
    /// Creates or migrates the store as needed.
    pub fn open(dir: &Path) -> Result<Self> {
        Ok(Self { connection: file::open_to_write(dir)? })
    }

    /// Renames a damaged store, which must be closed, and says where to.
    pub fn set_aside_if_damaged(dir: &Path, now: Millis) -> Result<Option<PathBuf>> {
        file::set_aside_if_damaged(dir, now)
    }

    /// Takes the write lock and loads a session: its ledger, its latest two records, and the record of `turn`.
    pub fn begin<'a>(&'a mut self, id: &'a SessionId, turn: Option<Turn>) -> Result<Change<'a>> {
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // A newer release that shares the folder may have migrated the store since it was opened.
        file::version(&transaction)?;
        let ledger = transaction
            .prepare_cached("SELECT ledger FROM sessions WHERE id = ?1")?
            .query_row([&id.0], |row| row.get::<_, Json<Ledger>>(0))
            .optional()?;
        let records = transaction
            .prepare_cached(
                "SELECT record FROM verdicts WHERE session = ?1 AND turn IN (
                     SELECT ?2 UNION SELECT * FROM (SELECT turn FROM verdicts WHERE session = ?1 ORDER BY turn DESC LIMIT 2)
                 ) ORDER BY turn",
            )?
            .query_map(params![id.0, turn], |row| row.get(0).map(|Json(record)| record))?
            .collect::<rusqlite::Result<_>>()?;
        let loaded = Session { ledger: ledger.map(|Json(ledger)| ledger).unwrap_or_default(), records };
        Ok(Change { transaction, id, session: loaded.clone(), loaded })
    }

    /// A row's session and turn, and the process that last had it in hand.
    pub fn locate(&self, id: RowId) -> Result<Option<(SessionId, Turn, String)>> {
        let query = "SELECT session, turn, owner FROM verdicts WHERE id = ?1";
        let read = |row: &rusqlite::Row| Ok((SessionId(row.get(0)?), row.get(1)?, row.get(2)?));
        Ok(self.connection.query_row(query, [id.0], read).optional()?)
    }

    /// Whether there is such a row.
    pub fn mark(&self, id: RowId, label: Option<Label>) -> Result<bool> {
        Ok(self.connection.execute("UPDATE verdicts SET mark = ?2 WHERE id = ?1", params![id.0, label.map(Json)])? > 0)
    }

    pub fn pause_all(&self, paused: bool) -> Result<()> {
        let statement = if paused {
            "INSERT OR IGNORE INTO flags VALUES ('paused')"
        } else {
            "DELETE FROM flags WHERE name = 'paused'"
        };
        self.connection.execute(statement, [])?;
        Ok(())
    }
}

pub(super) fn all_paused(connection: &Connection) -> Result<bool> {
    Ok(connection.prepare_cached("SELECT 1 FROM flags WHERE name = 'paused'")?.exists([])?)
}

/// A session that is being changed. Nothing is kept without [`Change::commit`].
pub struct Change<'a> {
    transaction: Transaction<'a>,
    id: &'a SessionId,
    loaded: Session,
    pub session: Session,
}

impl Change<'_> {
    pub fn all_paused(&self) -> Result<bool> {
        all_paused(&self.transaction)
    }

    pub fn turn_started(&self, turn: Turn, owner: &str) -> Result<()> {
        let statement = "INSERT OR REPLACE INTO running VALUES (?1, ?2, ?3)";
        self.transaction.prepare_cached(statement)?.execute(params![self.id.0, turn, owner])?;
        Ok(())
    }

    pub fn turn_ended(&self, turn: Turn) -> Result<()> {
        let statement = "DELETE FROM running WHERE session = ?1 AND turn <= ?2";
        self.transaction.prepare_cached(statement)?.execute(params![self.id.0, turn])?;
        Ok(())
    }

    /// Whether this change has added or altered the record of `turn`.
    pub fn touches(&self, turn: Turn) -> bool {
        self.session.record(turn) != self.loaded.record(turn)
    }

    /// Writes what has changed in the session, and says whether anything has.
    pub fn save(&self, owner: &str, now: Millis) -> Result<bool> {
        let ledger = &self.session.ledger;
        if *ledger != self.loaded.ledger {
            self.transaction
                .prepare_cached("INSERT OR REPLACE INTO sessions VALUES (?1, ?2, ?3, ?4, ?5)")?
                .execute(params![self.id.0, Json(ledger), ledger.paused, ledger.budget.is_in_use(), now])?;
        }
        for record in self.session.records.iter().filter(|record| self.touches(record.turn)) {
            self.save_record(record, owner)?;
        }
        Ok(self.session != self.loaded)
    }

    fn save_record(&self, record: &Record, owner: &str) -> Result<()> {
        let statement = if self.loaded.record(record.turn).is_some() {
            // A row changes hands only when this process takes it up, not when it retitles or dismisses it.
            "UPDATE verdicts SET owner = iif(?7 IN ('busy', 'scheduled', 'deferred') AND state IS NOT ?7, ?3, owner),
                 at = ?4, route = ?5, verdict = ?6, state = ?7, resumed_by = ?8, recovered = ?9, tokens = ?10,
                 words = ?11, record = ?12
             WHERE session = ?1 AND turn = ?2"
        } else {
            "INSERT INTO verdicts (session, turn, owner, at, route, verdict, state, resumed_by, recovered, tokens, words, record)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)"
        };
        self.transaction.prepare_cached(statement)?.execute(params![
            self.id.0,
            record.turn,
            owner,
            record.at,
            record.route,
            record.verdict.map(columns::verdict),
            columns::state(record),
            columns::resumed_by(record),
            record.recovered == Some(true),
            columns::tokens(record),
            columns::words(record),
            Json(record),
        ])?;
        Ok(())
    }

    /// For a record that has been saved.
    pub fn keep_sample(&self, turn: Turn, sample: &Sample) -> Result<()> {
        let statement = "INSERT OR REPLACE INTO samples SELECT id, ?3 FROM verdicts WHERE session = ?1 AND turn = ?2";
        self.transaction.prepare_cached(statement)?.execute(params![self.id.0, turn, Json(sample)])?;
        Ok(())
    }

    /// For a record that has been saved. The oldest exchange makes room for it.
    pub fn keep_exchange(&self, turn: Turn, exchange: &Exchange) -> Result<()> {
        let insert =
            "INSERT OR REPLACE INTO exchanges SELECT id, ?3, ?4 FROM verdicts WHERE session = ?1 AND turn = ?2";
        self.transaction.prepare_cached(insert)?.execute(params![self.id.0, turn, exchange.prompt, exchange.reply])?;
        let trim =
            "DELETE FROM exchanges WHERE verdict_id <= (SELECT id FROM verdicts ORDER BY id DESC LIMIT 1 OFFSET ?1)";
        self.transaction.prepare_cached(trim)?.execute([EXCHANGES_KEPT])?;
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        Ok(self.transaction.commit()?)
    }
}
