//! The queries behind the Jobs view and `report`. None takes longer as the history grows.

use engine::Millis;
use engine::job::{Job, Totals};
use engine::record::Record;
use rusqlite::params;

use super::columns::{masked, readable};
use super::{Reader, Result};
use crate::clock::{DAY, HOUR, MINUTE};

impl Reader {
    /// Adds to `totals` the jobs that ran since then. Gives the first `most` of them, by urgency and then latest first.
    pub fn jobs(&self, since: Millis, most: usize, totals: &mut Totals) -> Result<Vec<Job>> {
        // One snapshot, so that the totals count what is listed.
        let _snapshot = self.connection.unchecked_transaction()?;
        self.add_totals(since, totals)?;
        let query =
            "SELECT job FROM jobs WHERE urgency = ?1 AND updated_at >= ?2 ORDER BY updated_at DESC, id DESC LIMIT ?3";
        let mut jobs = Vec::new();
        for urgency in (0..=Job::MOST_URGENT).rev() {
            let values = params![urgency, since, i64::try_from(most - jobs.len()).unwrap_or(i64::MAX)];
            jobs.extend(self.list(query, values, |row| Ok(masked::<Job>(row, 0)))?.into_iter().flatten());
        }
        Ok(jobs)
    }

    /// The jobs that are stored as running, and were last heard of before then. A turn without trouble writes nothing.
    pub fn running_jobs_before(&self, since: Millis) -> Result<Vec<Job>> {
        let query = "SELECT job FROM jobs WHERE urgency = 1 AND updated_at < ?1";
        let jobs = self.list(query, [since], |row| Ok(masked(row, 0)))?;
        Ok(jobs.into_iter().flatten().collect())
    }

    /// How many jobs wait for the user and last ran before then, up to `most`.
    pub fn waiting_jobs_before(&self, since: Millis, most: u32) -> Result<u32> {
        let query = "SELECT count(*) FROM (SELECT 1 FROM jobs WHERE urgency = ?1 AND updated_at < ?2 LIMIT ?3)";
        let values = params![Job::MOST_URGENT, since, most];
        Ok(self.connection.query_row(query, values, |row| row.get(0))?)
    }

    /// The rest of the first minute comes from the jobs themselves. The running sums give the rest of that hour, the
    /// rest of that day, and the days after it.
    fn add_totals(&self, since: Millis, totals: &mut Totals) -> Result<()> {
        let slots = |length: Millis, from: &str, until: &str| {
            format!(
                "UNION ALL SELECT outcome, jobs, remedies, tokens, tokens_after_guard FROM job_tallies
                 WHERE length = {length} AND slot >= {from} / {length} AND slot < {until} / {length} "
            )
        };
        let query = format!(
            "SELECT json_quote(outcome), total(jobs), total(remedies), total(tokens), total(tokens_after_guard) FROM (
                SELECT outcome, 1 AS jobs, remedies, tokens, tokens_after_guard FROM jobs
                WHERE updated_at >= ?1 AND updated_at < ?2 {}
            ) GROUP BY outcome",
            slots(MINUTE, "?2", "?3") + &slots(HOUR, "?3", "?4") + &slots(DAY, "?4", "?5"),
        );
        let next = |length: Millis| (since / length + 1) * length;
        let read = |row: &rusqlite::Row| {
            let sums: [f64; 4] = [row.get(1)?, row.get(2)?, row.get(3)?, row.get(4)?];
            Ok(readable(row, 0).map(|outcome| (outcome, sums.map(|sum| sum as u64))))
        };
        let sums = self.list(&query, [since, next(MINUTE), next(HOUR), next(DAY), Millis::MAX], read)?;
        sums.into_iter().flatten().for_each(|(outcome, sums)| totals.add_sums(outcome, sums));
        Ok(())
    }

    /// Oldest first, with those of its subagents.
    pub fn records_of(&self, job: &Job) -> Result<Vec<Record>> {
        let query = "SELECT record FROM verdicts WHERE (session = ?1 OR parent = ?1) AND job = ?2 ORDER BY id";
        let records = self.list(query, params![job.session.0, job.request_seq], |row| Ok(masked(row, 0)))?;
        Ok(records.into_iter().flatten().collect())
    }

    /// The processes that run a job's turn, or last had its latest record in hand.
    pub fn owners_of(&self, job: &Job) -> Result<Vec<String>> {
        let query = "SELECT owner FROM running WHERE session = ?1
                     UNION SELECT owner FROM verdicts WHERE session = ?1 AND turn = ?2";
        self.list(query, params![job.session.0, job.turn], |row| row.get(0))
    }
}
