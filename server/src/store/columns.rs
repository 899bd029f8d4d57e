//! How the engine's types are spelt in columns.

use engine::record::{Record, Sender, Status, Verdict};
use rusqlite::ToSql;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?.to_sql(column)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_slice(value.as_bytes()?).map(Self).map_err(|error| FromSqlError::Other(error.into()))
    }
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
    match record.status {
        Status::Judging | Status::Sending { .. } => Some("busy"),
        Status::Scheduled { .. } => Some("scheduled"),
        Status::Deferred => Some("deferred"),
        _ => record.is_waiting().then_some("waiting"),
    }
}

pub fn resumed_by(record: &Record) -> Option<&'static str> {
    match record.status {
        Status::Resumed { by: Sender::User } => Some("user"),
        Status::Resumed { by: Sender::Auto | Sender::Outage } => Some("guard"),
        _ => None,
    }
}

pub fn tokens(record: &Record) -> i64 {
    record.cost.map_or(0, |cost| i64::from(cost.input_tokens) + i64::from(cost.output_tokens))
}

/// What a search looks in. SQLite folds the case of ASCII alone, so it is done here.
pub fn words(record: &Record) -> String {
    format!("{}\n{}\n{}", record.title, record.excerpt, record.reason).to_lowercase()
}
