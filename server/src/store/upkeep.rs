//! What is done across sessions: finding unfinished business, and pruning.

use std::collections::HashSet;

use engine::Millis;
use engine::ending::{SessionId, Turn};
use engine::job::Detour;
use engine::session::Ledger;
use rusqlite::params;

use super::columns::readable;
use super::{Result, Store};

/// Few enough that an ending which arrives meanwhile waits for milliseconds.
const PRUNED_AT_ONCE: usize = 200;

/// A turn that some process has yet to see through.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unfinished {
    pub session: SessionId,
    pub turn: Turn,
    pub owner: String,
}

impl Store {
    /// A session's earlier turn comes first.
    pub fn unfinished(&self) -> Result<Vec<Unfinished>> {
        let mut statement = self.connection.prepare_cached(
            "SELECT session, turn, owner FROM verdicts WHERE state IN ('busy', 'scheduled', 'deferred', 'open')
             UNION SELECT session, turn, owner FROM running ORDER BY turn",
        )?;
        let read = |row: &rusqlite::Row| {
            Ok(Unfinished { session: SessionId(row.get(0)?), turn: row.get(1)?, owner: row.get(2)? })
        };
        Ok(statement.query_map([], read)?.collect::<rusqlite::Result<_>>()?)
    }

    /// Adds `mark` to the owner of each turn that `owner` is running.
    pub fn mark_running(&self, owner: &str, mark: &str) -> Result<()> {
        self.connection.execute("UPDATE running SET owner = owner || ?2 WHERE owner = ?1", [owner, mark])?;
        Ok(())
    }

    /// The sessions in which something waits, counts down or runs.
    pub fn open_sessions(&self) -> Result<HashSet<SessionId>> {
        let mut statement = self.connection.prepare_cached(
            "SELECT session FROM verdicts WHERE state IS NOT NULL
             UNION SELECT session FROM jobs WHERE urgency > 0",
        )?;
        Ok(statement.query_map([], |row| row.get(0).map(SessionId))?.collect::<rusqlite::Result<_>>()?)
    }

    /// The sessions whose latest job has used a fallback.
    pub fn detours(&self) -> Result<Vec<(SessionId, Detour)>> {
        let mut statement = self.connection.prepare_cached("SELECT id, ledger FROM sessions WHERE has_detour")?;
        let rows = statement.query_map([], |row| Ok((SessionId(row.get(0)?), readable::<Ledger>(row, 1))))?;
        let rows = rows.collect::<rusqlite::Result<Vec<_>>>()?;
        Ok(rows.into_iter().filter_map(|(session, ledger)| Some((session, ledger?.budget.detour()?))).collect())
    }

    /// Deletes some of what is older than `cutoff`, and says whether it found any. A session that is paused, has a mode
    /// of its own or has drawn on its budget, keeps its ledger: its next turn may come at any time without a human message.
    pub fn prune(&self, cutoff: Millis) -> Result<bool> {
        let statements = [
            "DELETE FROM verdicts WHERE id IN (SELECT id FROM verdicts WHERE at < ?1 LIMIT ?2)",
            "DELETE FROM jobs WHERE id IN (SELECT id FROM jobs WHERE updated_at < ?1 LIMIT ?2)",
            "DELETE FROM outbox WHERE id IN (SELECT id FROM outbox WHERE at < ?1 LIMIT ?2)",
            "DELETE FROM sessions WHERE id IN (
                 SELECT id FROM sessions WHERE NOT paused AND NOT budget_in_use AND touched_at < ?1 LIMIT ?2)",
        ];
        let mut deleted = 0;
        for statement in statements {
            deleted += self.connection.execute(statement, params![cutoff, PRUNED_AT_ONCE as i64])?;
        }
        Ok(deleted > 0)
    }
}
