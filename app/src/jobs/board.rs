//! What the Jobs view fetches. The server words it, which keeps the engine's types and sentences out of the wasm.

use engine::Millis;
use engine::ending::SessionId;
use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};

use crate::address::{Tab, parameter};
use crate::handle::{PanelError, RowId};
use crate::panel::Panel;
use crate::verdicts::{Command, PendingItem};

/// The part of the view that its address keeps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    /// `7d`, `all`, or anything else for 12 hours.
    pub since: String,
    /// From 0.
    pub page: u16,
    /// The key of the job that shows its timeline.
    pub job: String,
}

impl Place {
    pub fn parse(query: &str) -> Self {
        let page = parameter(query, "page").parse().unwrap_or(0);
        Self { since: parameter(query, "since"), page, job: parameter(query, "job") }
    }

    pub fn href(self, panel: Panel) -> String {
        let page = if self.page > 0 { self.page.to_string() } else { String::new() };
        panel.href_with(Tab::Jobs, vec![("since", self.since), ("page", page), ("job", self.job)])
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Board {
    pub summary: String,
    pub cost: String,
    /// On older jobs that still wait.
    pub earlier: String,
    pub notices: Vec<String>,
    pub groups: Vec<Group>,
    pub jobs: Vec<JobLine>,
    pub more: bool,
}

/// Jobs that stopped for one cause, none of them for safety.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub text: String,
    pub jobs: Vec<(RowId, String)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct JobLine {
    pub key: String,
    /// As `report --json` names it, and in words.
    pub outcome: (String, String),
    pub title: String,
    /// What was asked, where the title does not say it. A session's jobs share their title.
    pub request: String,
    /// Empty for the panel's own.
    pub profile: String,
    /// When it last ran.
    pub at: Millis,
    pub duration: String,
    pub facts: String,
    pub why: String,
    /// Whether it is verified, and what its calls show.
    pub evidence: String,
    pub pending: Vec<PendingItem>,
    /// The row of its latest turn, where that waits, counts down or is open.
    pub row: Option<RowId>,
    /// Only of the panel's own profile, where the job needs the user or has been opened.
    pub controls: Option<Controls>,
    pub story: Option<Story>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    pub session: SessionId,
    /// Of [`JobLine::row`].
    pub commands: Vec<Command>,
    /// The one thing to do is to answer in the session.
    pub asks: bool,
}

/// A job that has been opened.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Story {
    pub about: String,
    /// Spans and marks, each with its place as a style.
    pub drawing: Vec<(Entry, String)>,
    pub legend: Vec<Entry>,
    pub events: Vec<Entry>,
    /// The files that changed and the open todos, each under its heading.
    pub lists: Vec<(String, Vec<String>)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// A class of `style/jobs.css`.
    pub kind: String,
    pub at: Millis,
    pub text: String,
}

#[server(endpoint = "jobs", input = Json)]
pub async fn get_board(#[server(default)] place: Place, #[server(default)] lang: String) -> Result<Board, PanelError> {
    super::compose::board(&crate::api::guard()?, &place, &lang).await
}

/// Presses Continue on each of these rows that is still in a [`Group`]. Gives those that were not resumed, and why.
#[server(endpoint = "continue_all", input = Json)]
pub async fn continue_all(ids: Vec<RowId>) -> Result<Vec<(RowId, PanelError)>, PanelError> {
    let guard = crate::api::guard()?;
    let rows = guard.rows(ids.clone()).await?;
    let resume = async |id| match rows.iter().find(|row| row.id == id) {
        None => Err(PanelError::NotFound),
        Some(row) if row.record.shared_cause().is_none() || !row.pending.is_empty() => Err(PanelError::NotApplicable),
        Some(_) => guard.click(id, engine::record::Click::Continue, None).await,
    };
    let outcomes = futures::future::join_all(ids.iter().copied().map(resume)).await;
    Ok(ids.into_iter().zip(outcomes).filter_map(|(id, outcome)| Some((id, outcome.err()?))).collect())
}
