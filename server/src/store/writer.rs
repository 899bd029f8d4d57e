//! Loading and saving one session, in one transaction.

use std::path::{Path, PathBuf};
use std::time::Duration;

use engine::Millis;
use engine::ending::{SessionId, Turn};
use engine::history::{Exchange, RowId};
use engine::job::Job;
use engine::record::Record;
use engine::sample::{Label, Sample};
use engine::session::{Ledger, Session};
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params};

use super::Result;
use super::columns::{self, Json, readable};
use super::file::{self, Opened};

const EXCHANGES_KEPT: u32 = 200;

pub struct Store {
    pub(super) connection: Opened,
}

impl Store {
    /// Creates or migrates the store as needed. `patience` is how long a call waits for another's lock.
    pub fn open(dir: &Path, patience: Duration) -> Result<Self> {
        Ok(Self { connection: file::open_to_write(dir, patience)? })
    }

    /// Whether the file is still the folder's store, and has not been deleted or replaced.
    pub fn is_in_place(&self) -> bool {
        self.connection.is_in_place()
    }

    /// Renames a damaged store, which must be closed, and says where to.
    pub fn set_aside_if_damaged(dir: &Path, now: Millis) -> Result<Option<PathBuf>> {
        file::set_aside_if_damaged(dir, now)
    }

    /// Takes the write lock and loads a session: its ledger, its latest job, its latest two records, and the record of `turn`.
    pub fn begin<'a>(&'a mut self, id: &'a SessionId, turn: Option<Turn>) -> Result<Change<'a>> {
        self.begin_for(id, None, turn)
    }

    /// Likewise. A subagent, which `parent` or its own records show it to be, gets its parent's ledger and job.
    pub fn begin_for<'a>(
        &'a mut self,
        id: &'a SessionId,
        parent: Option<&SessionId>,
        turn: Option<Turn>,
    ) -> Result<Change<'a>> {
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // A newer release that shares the folder may have migrated the store since it was opened.
        file::version(&transaction)?;
        let records: Vec<Option<Record>> = transaction
            .prepare_cached(
                "SELECT record FROM verdicts WHERE session = ?1 AND turn IN (
                     SELECT ?2 UNION SELECT * FROM (SELECT turn FROM verdicts WHERE session = ?1 ORDER BY turn DESC LIMIT 2)
                 ) ORDER BY turn",
            )?
            .query_map(params![id.0, turn], |row| Ok(readable(row, 0)))?
            .collect::<rusqlite::Result<_>>()?;
        let root =
            parent.or_else(|| records.iter().flatten().find_map(|record| record.parent.as_ref())).unwrap_or(id).clone();
        // Of a ledger that cannot be read, the pause is still known. The engine notices a budget that is lost.
        let read_ledger = |row: &rusqlite::Row| {
            let paused = row.get(1)?;
            Ok(readable(row, 0).unwrap_or(Ledger { paused, ..Ledger::default() }))
        };
        let query = "SELECT ledger, paused FROM sessions WHERE id = ?1";
        let ledger: Ledger =
            transaction.prepare_cached(query)?.query_row([&root.0], read_ledger).optional()?.unwrap_or_default();
        let job: Option<Option<Job>> = transaction
            .prepare_cached("SELECT job FROM jobs WHERE session = ?1 AND request_seq = ?2")?
            .query_row(params![root.0, ledger.budget.request_seq], |row| Ok(readable(row, 0)))
            .optional()?;
        let has_unreadable = records.contains(&None);
        let (records, jobs) = (records.into_iter().flatten().collect(), job.into_iter().flatten().collect());
        let loaded = Session { subagent: (root != *id).then(|| id.clone()), ledger, records, jobs };
        Ok(Change { transaction, id, root, session: loaded.clone(), loaded, has_unreadable })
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

pub(super) fn save_record(connection: &Connection, record: &Record, is_new: bool, owner: &str) -> Result<()> {
    let statement = if is_new {
        // An unreadable row of this turn stays as it is.
        "INSERT INTO verdicts (session, turn, owner, at, route, verdict, state, resumed_by, recovered, tokens, words, record, job, troubles, parent)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15) ON CONFLICT DO NOTHING"
    } else {
        // A row changes hands only when this process takes it up, not when it retitles or dismisses it.
        "UPDATE verdicts SET owner = iif(?7 IN ('busy', 'scheduled', 'deferred', 'open') AND state IS NOT ?7, ?3, owner),
             at = ?4, route = ?5, verdict = ?6, state = ?7, resumed_by = ?8, recovered = ?9, tokens = ?10,
             words = ?11, record = ?12, job = ?13, troubles = ?14, parent = ?15
         WHERE session = ?1 AND turn = ?2"
    };
    connection.prepare_cached(statement)?.execute(params![
        record.session.0,
        record.turn,
        owner,
        record.at,
        record.route,
        record.verdict().map(columns::verdict),
        columns::state(record),
        columns::resumed_by(record),
        record.recovered == Some(true),
        columns::tokens(record),
        columns::words(record),
        Json(record),
        record.job,
        columns::troubles(record),
        record.parent.as_ref().map(|parent| &parent.0),
    ])?;
    Ok(())
}

pub(super) fn save_job(connection: &Connection, job: &Job) -> Result<()> {
    let statement =
        "INSERT INTO jobs (session, request_seq, updated_at, outcome, urgency, remedies, tokens, tokens_after_guard, job)
         VALUES (?1, ?2, ?3, ?4 ->> '$', ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE SET
             updated_at = ?3, outcome = excluded.outcome, urgency = ?5, remedies = ?6, tokens = ?7,
             tokens_after_guard = ?8, job = ?9";
    // A provider can report any number, and the sums must not overflow.
    let [tokens, after_guard] = [job.tokens, job.tokens_after_guard].map(|tokens| tokens.min(1 << 40) as i64);
    let (session, outcome) = (&job.session.0, Json(job.outcome));
    let values = params![
        session,
        job.request_seq,
        job.updated_at,
        outcome,
        job.urgency(),
        job.remedies,
        tokens,
        after_guard,
        Json(job)
    ];
    connection.prepare_cached(statement)?.execute(values)?;
    Ok(())
}

/// A session that is being changed. Nothing is kept without [`Change::commit`].
pub struct Change<'a> {
    pub(super) transaction: Transaction<'a>,
    id: &'a SessionId,
    /// The session that has the ledger and the job.
    pub root: SessionId,
    loaded: Session,
    has_unreadable: bool,
    pub session: Session,
}

impl Change<'_> {
    pub fn all_paused(&self) -> Result<bool> {
        all_paused(&self.transaction)
    }

    pub fn turn_started(&self, turn: Turn, owner: &str) -> Result<()> {
        let statement = "INSERT OR REPLACE INTO running VALUES (?1, ?2, ?3)";
        self.transaction.prepare_cached(statement)?.execute(params![self.id.0, turn, owner])?;
        if self.has_unreadable {
            // The engine cannot retire a row that it was not shown, which would count as waiting for ever.
            let statement = "UPDATE verdicts SET state = NULL, record = record WHERE session = ?1 AND turn < ?2 AND state IN ('waiting', 'asks')";
            self.transaction.execute(statement, params![self.id.0, turn])?;
        }
        Ok(())
    }

    /// This process sees the turn through from now on.
    pub fn take_over(&self, turn: Turn, owner: &str) -> Result<()> {
        let statement =
            "UPDATE verdicts SET owner = ?3 WHERE session = ?1 AND turn = ?2 AND state IN ('busy', 'scheduled')";
        self.transaction.execute(statement, params![self.id.0, turn, owner])?;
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
            let has_terms = ledger.choice.is_some() || ledger.finish_line.is_some();
            let has_detour = ledger.budget.fallbacks().next().is_some();
            self.transaction
                .prepare_cached("INSERT OR REPLACE INTO sessions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)")?
                .execute(params![
                    self.root.0,
                    Json(ledger),
                    ledger.paused,
                    ledger.is_in_use(),
                    now,
                    has_detour,
                    has_terms
                ])?;
        }
        for gone in self.loaded.records.iter().filter(|record| self.session.record(record.turn).is_none()) {
            let statement = "DELETE FROM verdicts WHERE session = ?1 AND turn = ?2";
            self.transaction.execute(statement, params![self.id.0, gone.turn])?;
        }
        for record in self.session.records.iter().filter(|record| self.touches(record.turn)) {
            save_record(&self.transaction, record, self.loaded.record(record.turn).is_none(), owner)?;
        }
        for job in self.session.jobs.iter().filter(|job| !self.loaded.jobs.contains(job)) {
            save_job(&self.transaction, job)?;
        }
        if let Some(turn) = self.session.promised_turn().filter(|turn| self.loaded.promised_turn() != Some(*turn)) {
            self.turn_started(turn, owner)?;
        }
        Ok(self.session != self.loaded)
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

    /// Gives the session as it is now stored.
    pub fn commit(self) -> Result<Session> {
        self.transaction.commit()?;
        Ok(self.session)
    }
}
