//! Verdicts as lines on the terminal.

use std::collections::HashMap;

use e2e::Guard;
use e2e::guard::{Page, Query, Row, RowId};
use engine::record::{Sender, State, Verdict};
use engine::text::for_terminal;
use serde::Serialize;
use serde_json::json;

/// Prints a row once it has settled, and again if the user changes what became of it.
#[derive(Default)]
pub struct Printer {
    printed: HashMap<RowId, State>,
}

impl Printer {
    /// Prints nothing while the guard cannot be reached, as during a reload.
    pub async fn print_news(&mut self, guard: &Guard) {
        let latest: Page = guard.page(&Query::default()).await;
        latest.rows.iter().rev().for_each(|row| self.print(row));
    }

    /// These have been told of in another way.
    pub fn pass_over(&mut self, rows: &[Row]) {
        self.printed.extend(rows.iter().map(|row| (row.id, row.record.state.clone())));
    }

    pub fn print(&mut self, Row { id, record, .. }: &Row) {
        if record.state.is_open()
            || record.state.is_pending()
            || self.printed.insert(*id, record.state.clone()).as_ref() == Some(&record.state)
        {
            return;
        }
        let verdict = match record.verdict() {
            Some(Verdict::Continue) if record.reason.is_empty() => format!("stalled ({})", word(record.symptom)),
            Some(Verdict::Continue) => format!("stalled ({})", record.reason),
            Some(verdict) => format!("{} ({})", word(verdict), record.reason),
            None => "none".to_owned(),
        };
        println!("  turn {} ended on: \"{}\"", record.turn, for_terminal(record.excerpt.trim()));
        println!("    verdict: {}", for_terminal(&verdict));
        println!("    guard:   {}", action(record.state.clone()));
    }
}

fn action(status: State) -> String {
    match status {
        State::Resumed { by: Sender::User } => "resumed it, because you pressed Continue".to_owned(),
        State::Resumed { .. } => "resumed it".to_owned(),
        State::Held(hold) => format!("waits for you to press Continue ({})", word(hold)),
        State::LeftAlone(veto) => format!("left it alone ({})", word(veto)),
        State::Closed => "nothing to do".to_owned(),
        other => word(other),
    }
}

/// The name that a value is stored under, such as `leaked-call`.
fn word(value: impl Serialize) -> String {
    json!(value).as_str().unwrap_or_default().to_owned()
}
