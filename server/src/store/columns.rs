//! How the engine's types are spelt in columns.

use engine::incident::{Incident, Trouble};
use engine::record::{Record, RecordView, Sender, Status, Verdict};
use engine::text::Lang;
use rusqlite::ToSql;
use rusqlite::types::Assign;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?.to_sql(column)
    }
}

/// `None` for what this release cannot read. Such a row is kept as it is, and skipped.
pub fn readable<T: DeserializeOwned>(row: &rusqlite::Row, column: usize) -> Option<T> {
    serde_json::from_slice(row.get_ref(column).ok()?.as_bytes().ok()?).ok()
}

/// A record in a store of `version`, which only a writer can migrate.
pub fn view(row: &rusqlite::Row, column: usize, version: u32) -> Option<RecordView> {
    if version == 1 { readable(row, column) } else { readable(row, column).as_ref().map(Record::view) }
}

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Continue => "continue",
        Verdict::Finished => "finished",
        Verdict::Uncertain => "uncertain",
        Verdict::Failed => "failed",
    }
}

pub fn state(record: &Record) -> Option<&'static str> {
    match record.status() {
        Status::Judging | Status::Sending { .. } => Some("busy"),
        Status::Scheduled { .. } | Status::Retrying { .. } => Some("scheduled"),
        Status::Running => Some("open"),
        Status::Deferred => Some("deferred"),
        _ => record.is_waiting().then_some("waiting"),
    }
}

pub fn resumed_by(record: &Record) -> Option<&'static str> {
    match record.status() {
        Status::Resumed { by: Sender::User } => Some("user"),
        Status::Resumed { by: Sender::Auto | Sender::Outage } => Some("guard"),
        _ => None,
    }
}

pub fn tokens(record: &Record) -> i64 {
    record.cost().map_or(0, |cost| i64::from(cost.input_tokens) + i64::from(cost.output_tokens))
}

/// Each error, hang and loop, with the route that had it.
pub fn troubles(record: &Record) -> Option<Json<Vec<(String, &'static str)>>> {
    let kind = |Incident { route, trouble, .. }: &Incident| match trouble {
        Trouble::Error { .. } => Some((route.clone(), "error")),
        Trouble::Silence { .. } => Some((route.clone(), "hang")),
        Trouble::Repetition | Trouble::CallLoop { .. } => Some((route.clone(), "loop")),
        Trouble::Stall { .. } | Trouble::JudgeFailure => None,
    };
    let troubles: Vec<_> = record.known_incidents().iter().filter_map(kind).collect();
    (!troubles.is_empty()).then_some(Json(troubles))
}

/// What a search looks in: all that the row says, in either language. SQLite folds the case of ASCII alone, so it is
/// done here.
pub fn words(record: &Record) -> String {
    let symptom = (record.verdict() == Some(Verdict::Continue)).then_some(record.symptom);
    let said = |lang: Lang| {
        let cause = record.error.as_ref().map(|error| error.cause.words(lang));
        symptom.map(|symptom| symptom.words(lang)).into_iter().chain(cause)
    };
    let own = [&record.title, &record.excerpt, &record.reason].map(String::as_str);
    own.into_iter().chain(said(Lang::Zh)).chain(said(Lang::En)).collect::<Vec<_>>().join("\n").to_lowercase()
}
