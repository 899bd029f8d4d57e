//! The panel's queries. Each request has a connection of its own, so a slow search never delays a verdict.

use std::collections::BTreeMap;
use std::path::Path;

use engine::Millis;
use engine::ending::SessionId;
use engine::history::{CHART_DAYS, Counter, Exchange, PAGE_ROWS, Page, Query, Row, RowId, Stats, Tally, Troubles};
use engine::sample::{Label, Sample};
use engine::secrets::mask;
use engine::session::Ledger;
use rusqlite::types::Value;
use rusqlite::{OptionalExtension, params, params_from_iter};

use super::columns::{self, masked, readable};
use super::file::{self, Opened};
use super::{Result, writer};
use crate::clock::DAY;

const QUARTER_HOUR: Millis = 900_000;
const ATTENTION_ROWS: usize = 200;

const SELECT_ROWS: &str = "SELECT id, record, mark,
    EXISTS (SELECT 1 FROM sessions WHERE sessions.id = session AND paused),
    EXISTS (SELECT 1 FROM exchanges WHERE verdict_id = verdicts.id),
    (SELECT jobs.job -> '$.pending' FROM jobs WHERE jobs.session = verdicts.session AND request_seq = verdicts.job
        AND urgency = 2 AND json_valid(jobs.job) AND jobs.job ->> '$.turn' = turn) FROM verdicts";
const SUM_TALLY: &str = "total(checked), total(stalls), total(resumes), total(recovered), total(failed), total(tokens)";

pub struct Reader {
    pub(super) connection: Opened,
}

impl Reader {
    /// `None` where there is no store yet.
    pub fn open(dir: &Path) -> Result<Option<Self>> {
        Ok(file::open_to_read(dir)?.map(|(connection, _)| Self { connection }))
    }

    pub fn all_paused(&self) -> Result<bool> {
        writer::all_paused(&self.connection)
    }

    pub fn stats(&self) -> Result<Stats> {
        let query = "SELECT total(checked), total(auto_resumes), total(waiting), total(finished), total(failed)
                     FROM tallies WHERE quarter = -1";
        Ok(self.connection.query_row(query, [], |row| {
            let [checked, auto_resumed, waiting, finished, failed] = sums(row)?.map(|sum| sum as u32);
            Ok(Stats { checked, auto_resumed, waiting, finished, failed })
        })?)
    }

    /// Every route that has a row.
    pub fn routes(&self) -> Result<Vec<String>> {
        self.list("SELECT route FROM tallies WHERE quarter = -1 ORDER BY route", [], |row| row.get(0))
    }

    /// Of each route that has had any, also one that a fallback took over from before its turn ended.
    pub fn troubles(&self) -> Result<BTreeMap<String, Troubles>> {
        let query =
            "SELECT route, sum(count * (kind = 'error')), sum(count * (kind = 'hang')), sum(count * (kind = 'loop'))
                     FROM trouble_tallies GROUP BY route";
        let read = |row: &rusqlite::Row| {
            Ok((row.get(0)?, Troubles { errors: row.get(1)?, hangs: row.get(2)?, loops: row.get(3)? }))
        };
        Ok(self.list(query, [], read)?.into_iter().collect())
    }

    pub fn total(&self, route: &str) -> Result<Tally> {
        self.tally(route, -1, 0)
    }

    /// The days up to the one that begins at `today`, oldest first.
    pub fn days(&self, route: &str, today: Millis) -> Result<Vec<(Millis, Tally)>> {
        let day = |start: Millis| Ok((start, self.tally(route, start / QUARTER_HOUR, (start + DAY) / QUARTER_HOUR)?));
        (0..CHART_DAYS as Millis).rev().map(|back| day(today - back * DAY)).collect()
    }

    fn tally(&self, route: &str, from: i64, until: i64) -> Result<Tally> {
        let query = format!("SELECT {SUM_TALLY} FROM tallies WHERE quarter >= ?1 AND quarter < ?2 AND route = ?3");
        let mut tally = self.connection.prepare_cached(&query)?.query_row(params![from, until, route], |row| {
            let [checked, stalls, resumes, recovered, failed] = sums(row)?.map(|sum| sum as u32);
            Ok(Tally { checked, stalls, failed, resumes, recovered, tokens: row.get::<_, f64>(5)? as u64 })
        })?;
        // Where the model judge failed, the built-in one's opinion counts, so that the rate is of all turns.
        if tally.failed > 0 {
            let query = "SELECT count(*) FROM verdicts WHERE verdict = 'failed' AND route = ?3
                AND (?1 < 0 OR at >= ?1 AND at < ?2) AND json_valid(record) AND record ->> '$.grounds.isSuspected'";
            let values = params![from * QUARTER_HOUR, until * QUARTER_HOUR, route];
            tally.stalls += self.connection.prepare_cached(query)?.query_row(values, |row| row.get::<_, u32>(0))?;
        }
        Ok(tally)
    }

    pub fn page(&self, query: &Query) -> Result<Page> {
        let text = |text: &str| Value::from(text.to_owned());
        let search = query.search.trim().to_lowercase();
        let filters = [
            query.before.map(|id| ("id < ?", id.0.into())),
            query.route.as_deref().map(|route| ("route = ?", text(route))),
            query.verdict.map(|verdict| ("verdict = ?", text(columns::verdict(verdict)))),
            (!search.is_empty()).then(|| ("instr(words, ?)", text(&search))),
        ];
        let (mut conditions, values): (Vec<_>, Vec<_>) = filters.into_iter().flatten().unzip();
        conditions.push(query.counter.map_or("true", counted_by));

        let sql = format!("{SELECT_ROWS} WHERE {} ORDER BY id DESC LIMIT {}", conditions.join(" AND "), PAGE_ROWS + 1);
        let mut found = self.list(&sql, params_from_iter(values), |row| self.read_row(row))?;
        let older = (found.len() > PAGE_ROWS).then(|| found[PAGE_ROWS - 1].0);
        found.truncate(PAGE_ROWS);
        let unreadable = found.iter().filter(|(_, row)| row.is_none()).map(|(id, _)| *id).collect();
        Ok(Page { rows: found.into_iter().filter_map(|(_, row)| row).collect(), older, unreadable })
    }

    pub fn attention(&self) -> Result<Vec<Row>> {
        let ids = format!(
            "SELECT id FROM verdicts WHERE state IN ('waiting', 'asks', 'scheduled', 'open') ORDER BY id DESC LIMIT {ATTENTION_ROWS}"
        );
        self.among(&ids, [])
    }

    /// The sessions that have a mode or a finish line of their own, latest first.
    pub fn own_terms(&self) -> Result<Vec<(SessionId, Ledger)>> {
        let query =
            format!("SELECT id, ledger FROM sessions WHERE has_terms ORDER BY touched_at DESC LIMIT {ATTENTION_ROWS}");
        let rows = self.list(&query, [], |row| Ok((SessionId(row.get(0)?), readable(row, 1))))?;
        Ok(rows.into_iter().filter_map(|(session, ledger)| Some((session, ledger?))).collect())
    }

    pub fn rows(&self, ids: &[RowId]) -> Result<Vec<Row>> {
        self.among("SELECT value FROM json_each(?1)", [columns::Json(ids)])
    }

    /// The readable rows whose ids a query selects, newest first.
    fn among(&self, ids: &str, values: impl rusqlite::Params) -> Result<Vec<Row>> {
        let query = format!("{SELECT_ROWS} WHERE id IN ({ids}) ORDER BY id DESC");
        Ok(self.list(&query, values, |row| self.read_row(row))?.into_iter().filter_map(|(_, row)| row).collect())
    }

    pub fn exchange(&self, id: RowId) -> Result<Option<Exchange>> {
        let query = "SELECT prompt, reply FROM exchanges WHERE verdict_id = ?1";
        let read = |row: &rusqlite::Row| {
            let text = |column| row.get::<_, String>(column).map(|text| mask(&text).into_owned());
            Ok(Exchange { prompt: text(0)?, reply: text(1)? })
        };
        Ok(self.connection.query_row(query, [id.0], read).optional()?)
    }

    pub fn marked(&self) -> Result<Vec<(RowId, Label, Sample)>> {
        let query =
            "SELECT id, mark, sample FROM verdicts JOIN samples ON verdict_id = id WHERE mark IS NOT NULL ORDER BY id";
        let rows = self.list(query, [], |row| Ok((RowId(row.get(0)?), readable(row, 1), masked(row, 2))))?;
        Ok(rows.into_iter().filter_map(|(id, label, sample)| Some((id, label?, sample?))).collect())
    }

    fn read_row(&self, row: &rusqlite::Row) -> rusqlite::Result<(RowId, Option<Row>)> {
        let (id, mark, session_paused, has_exchange) = (RowId(row.get(0)?), readable(row, 2), row.get(3)?, row.get(4)?);
        Ok((
            id,
            masked(row, 1).map(|record| Row {
                id,
                record,
                pending: readable(row, 5).unwrap_or_default(),
                session_paused,
                has_exchange,
                mark,
            }),
        ))
    }

    pub(super) fn list<T>(
        &self,
        query: &str,
        values: impl rusqlite::Params,
        read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.connection.prepare_cached(query)?.query_map(values, read)?.collect::<rusqlite::Result<_>>()?)
    }
}

fn counted_by(counter: Counter) -> &'static str {
    match counter {
        // The plus keeps SQLite off the index, which would have it sort nearly every row.
        Counter::Checked => "+verdict IS NOT NULL",
        Counter::AutoResumed => "resumed_by = 'guard'",
        Counter::Waiting => "state = 'waiting'",
        Counter::Finished => "verdict = 'finished'",
        Counter::Failed => "verdict = 'failed'",
    }
}

fn sums(row: &rusqlite::Row) -> rusqlite::Result<[f64; 5]> {
    Ok([row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?, row.get(4)?])
}
