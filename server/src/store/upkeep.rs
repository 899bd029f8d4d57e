//! What is done across sessions: finding unfinished business, and pruning.

use engine::Millis;
use engine::ending::{SessionId, Turn};
use rusqlite::params;

use super::{Result, Store};

/// Few enough that an ending which arrives meanwhile waits for milliseconds.
const PRUNED_AT_ONCE: usize = 200;

/// A turn that some process has yet to see through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unfinished {
    pub session: SessionId,
    pub turn: Turn,
    pub owner: String,
    /// It is being judged, counted down or sent. Otherwise it is running or deferred, and only the host can tell more.
    pub is_pending: bool,
}

impl Store {
    pub fn unfinished(&self) -> Result<Vec<Unfinished>> {
        let mut statement = self.connection.prepare_cached(
            "SELECT session, turn, owner, state != 'deferred' FROM verdicts WHERE state IN ('busy', 'scheduled', 'deferred')
             UNION ALL SELECT session, turn, owner, false FROM running",
        )?;
        let rows = statement.query_map([], |row| {
            Ok(Unfinished {
                session: SessionId(row.get(0)?),
                turn: row.get(1)?,
                owner: row.get(2)?,
                is_pending: row.get(3)?,
            })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    pub fn forget_running(&self, turn: &Unfinished) -> Result<()> {
        let statement = "DELETE FROM running WHERE session = ?1 AND turn = ?2 AND owner = ?3";
        self.connection.execute(statement, params![turn.session.0, turn.turn, turn.owner])?;
        Ok(())
    }

    /// Deletes some of what is older than `cutoff`, and says whether it found any. A session that is paused, or has
    /// drawn on its budget, keeps its ledger: its next turn may come at any time without a human message.
    pub fn prune(&self, cutoff: Millis) -> Result<bool> {
        let statements = [
            "DELETE FROM verdicts WHERE id IN (SELECT id FROM verdicts WHERE at < ?1 LIMIT ?2)",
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
