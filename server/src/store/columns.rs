//! How the engine's types are spelt in columns.

use engine::incident::{Incident, Trouble};
use engine::privacy::mask_json;
use engine::record::{Record, Sender, State, Verdict};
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

/// Like [`readable`], for what is shown, sent or exported. An earlier release stored its text unmasked.
pub fn masked<T: DeserializeOwned>(row: &rusqlite::Row, column: usize) -> Option<T> {
    let mut json = readable(row, column)?;
    mask_json(&mut json);
    serde_json::from_value(json).ok()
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
    match record.state {
        State::Judging(_) | State::Checking { .. } | State::Sending { .. } => Some("busy"),
        State::Scheduled(_) | State::Retrying { .. } | State::AwaitsAnswer { .. } => Some("scheduled"),
        State::Running | State::Asking { .. } | State::Closing(_) => Some("open"),
        State::Deferred => Some("deferred"),
        State::Closed => record.needs_user().then_some("asks"),
        _ => record.is_waiting().then_some("waiting"),
    }
}

pub fn resumed_by(record: &Record) -> Option<&'static str> {
    match record.state {
        State::Resumed { by: Sender::User } => Some("user"),
        State::Resumed { by: Sender::Auto | Sender::Outage } => Some("guard"),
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
        Trouble::Silence { .. } | Trouble::IdleTool { .. } => Some((route.clone(), "hang")),
        Trouble::Repetition { .. } | Trouble::CallLoop { .. } | Trouble::SameFailure { .. } => {
            Some((route.clone(), "loop"))
        }
        Trouble::Stall { .. }
        | Trouble::JudgeFailure
        | Trouble::TokenLimit
        | Trouble::HeldStep { .. }
        | Trouble::Question { .. } => None,
    };
    let troubles: Vec<_> = record.incidents.iter().filter_map(kind).collect();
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
