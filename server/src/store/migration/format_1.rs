//! Format 1 kept each turn as one flat row, and knew no jobs.

use engine::job::{Job, Outcome};
use engine::provider_error::ProviderError;
use engine::record::{Record, Sender, State};
use engine::session::Ledger;
use rusqlite::{Connection, OptionalExtension};
use serde_json::{Value, json};

use super::format_2;
use crate::store::Result;
use crate::store::columns::readable;
use crate::store::writer::{save_job, save_record};

pub fn upgrade(connection: &Connection) -> Result<()> {
    let mut sessions = connection.prepare("SELECT session FROM verdicts GROUP BY session ORDER BY min(id)")?;
    let mut ledger = connection.prepare("SELECT ledger FROM sessions WHERE id = ?1")?;
    let mut rows = connection.prepare("SELECT record FROM verdicts WHERE session = ?1 ORDER BY turn")?;
    for session in sessions.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<Vec<String>>>()? {
        let ledger = ledger.query_row([&session], |row| Ok(readable::<Ledger>(row, 0))).optional()?.flatten();
        let read = rows.query_map([&session], |row| Ok(readable(row, 0).and_then(record)))?;
        let mut records: Vec<_> = read.filter_map(|row| row.transpose()).collect::<rusqlite::Result<_>>()?;
        // Only the latest job's place in the log was kept. The others get one that no message can have.
        let mut latest_seq = ledger.map(|ledger| ledger.budget.request_seq);
        // A resume shows that the next turn is of the same job.
        let is_linked =
            |one: &Record, next: &Record| matches!(one.state, State::Resumed { .. }) && one.turn + 1 == next.turn;
        for turns in records.chunk_by_mut(is_linked).rev() {
            let request_seq = latest_seq.take().unwrap_or(-2 - i64::from(turns[0].turn));
            for record in turns.iter_mut() {
                record.job = request_seq;
                save_record(connection, record, false, "")?;
            }
            save_job(connection, &job_of(turns))?;
        }
    }
    Ok(())
}

fn record(mut old: Value) -> Option<Record> {
    let status = old.get_mut("status")?.take();
    let source = match old["basis"].as_str() {
        Some("model") if old["cost"].is_null() => json!({ "model": { "cost": engine::record::Cost::default() } }),
        Some("model") => json!({ "model": { "cost": old["cost"] } }),
        Some(basis @ ("builtin" | "screened")) => json!({ basis: {} }),
        _ => json!("rule"),
    };
    let finding = old["verdict"].as_str().map(|it| json!({ "verdict": it, "source": source, "awaitsUser": false }));
    let course = if status == "judging" { json!({ "judging": {} }) } else { status };
    // An error was kept only as `CODE: message`.
    let is_error =
        matches!(old["symptom"].as_str(), Some("provider-error" | "empty-response")) && old["basis"] != "model";
    let (written, at) = (old["reason"].as_str()?.split_once(": ").filter(|_| is_error), old["at"].as_i64()?);
    old["error"] = json!(written.map(|(code, message)| ProviderError::read(code, message, at)));
    old["stage"] = json!({ "ended": { "finding": finding, "course": course } });
    (old["job"], old["incidents"]) = (json!(0), json!([]));
    format_2::record(old)
}

fn job_of(records: &[Record]) -> Job {
    let (first, last) = (&records[0], &records[records.len() - 1]);
    let is_remedy = |record: &&Record| matches!(record.state, State::Resumed { by } if by != Sender::User);
    let mut job = Job {
        session: last.session.clone(),
        request_seq: last.job,
        title: last.title.clone(),
        lang: last.grounds.lang,
        started_at: first.at,
        turn: last.turn,
        remedies: records.iter().filter(is_remedy).count() as u32,
        ..Job::default()
    };
    records.iter().for_each(|record| job.note_route(&record.route));
    job.follow(last, last.at);
    match last.state {
        State::Resumed { .. } => job.close(Outcome::Unknown),
        State::Superseded if last.moved_on => job.outcome = Outcome::Replaced,
        _ if last.moved_on => job.close(Outcome::Replaced),
        _ => {}
    }
    job
}
