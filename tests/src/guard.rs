//! The guard's own API, called through DSH as the panel calls it.

pub use app::handle::{Counter, Exchange, Notice, Overview, Page, PanelError, Query, Row, RowId, Settings};
use engine::Millis;
use engine::ending::Turn;
use engine::record::{Record, State};
use reqwest::{Method, RequestBuilder};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::dsh::{Api, Session};
use crate::wait::{eventually, until};

/// Speaks to one launch of DSH: take a new one from [`crate::Dsh::guard`] after a restart.
#[derive(Clone)]
pub struct Guard {
    api: Api,
}

impl Guard {
    pub fn new(api: Api) -> Self {
        Self { api }
    }

    /// A request for one method of [`app::handle`], with the login and no body yet.
    pub fn request(&self, method: &str) -> RequestBuilder {
        self.api.request(Method::POST, &format!("/stall-guard/api/{method}"))
    }

    /// Calls any method. An answer that is not the guard's, as while its child restarts, is `Unreachable`.
    pub async fn call<T: DeserializeOwned>(&self, method: &str, arguments: Value) -> Result<T, PanelError> {
        let unreachable = |error: reqwest::Error| PanelError::Unreachable(error.to_string());
        let response = self.request(method).json(&arguments).send().await.map_err(unreachable)?;
        let (status, body) = (response.status(), response.text().await.map_err(unreachable)?);
        let answer = if status.is_success() {
            serde_json::from_str(&body).map(Ok)
        } else {
            serde_json::from_str(&body).map(Err)
        };
        answer.unwrap_or_else(|error| Err(PanelError::Unreachable(format!("{status}, {error}: {body:.300}"))))
    }

    /// Waits until the child answers.
    pub async fn ready(&self) -> Overview {
        self.read("overview", json!({})).await
    }

    pub async fn overview(&self) -> Overview {
        self.ready().await
    }

    /// Waits for a notice that `wanted` accepts.
    pub async fn notice(&self, wanted: impl Fn(&Notice) -> bool) -> Notice {
        until("a notice in the panel", async || self.overview().await.notices.into_iter().find(&wanted)).await
    }

    /// Every row that `query` finds, oldest first.
    pub async fn search(&self, query: Query) -> Vec<Row> {
        self.search_back_to(Millis::MIN, query).await
    }

    async fn search_back_to(&self, since: Millis, mut query: Query) -> Vec<Row> {
        let mut rows = Vec::new();
        loop {
            let page = self.page(&query).await;
            query.before = page.older.filter(|_| page.rows.iter().any(|row| row.record.at >= since));
            rows.extend(page.rows);
            if query.before.is_none() {
                rows.sort_by_key(|row| row.id);
                rows.dedup_by_key(|row| row.id);
                return rows;
            }
        }
    }

    /// One page of the list, with the rows that are pinned to it.
    pub async fn page(&self, Query { search, route, verdict, counter, before }: &Query) -> Page {
        let (route, pages) = (route.as_deref().unwrap_or_default(), before.as_slice());
        let filter =
            json!({ "search": search, "route": route, "verdict": verdict, "counter": counter, "pages": pages });
        self.read("listing", json!({ "filter": filter, "acted": [], "shown": [] })).await
    }

    /// A session's rows, oldest first.
    pub async fn rows(&self, session: &Session) -> Vec<Row> {
        let mut rows = self.search_back_to(session.since, Query::default()).await;
        rows.retain(|row| row.record.session.0 == session.id);
        rows
    }

    /// Waits until the row of `turn`, counted from 1, is one that `wanted` accepts.
    pub async fn row_when(&self, session: &Session, turn: Turn, wanted: impl Fn(&Record) -> bool) -> Row {
        let is_wanted = |row: &Row| row.record.turn == turn && wanted(&row.record);
        match eventually(async || self.rows(session).await.into_iter().find(is_wanted)).await {
            Some(row) => row,
            None => panic!("timed out waiting for turn {turn}'s row. There are: {:#?}", self.rows(session).await),
        }
    }

    /// Waits until the guard has done all that it will do about `turn`. After this, "no resume" can be asserted.
    pub async fn settled(&self, session: &Session, turn: Turn) -> Row {
        self.row_when(session, turn, |record| !record.state.is_open() && !record.state.is_pending()).await
    }

    /// Like [`Self::settled`], and asserts what it came to.
    pub async fn expect(&self, session: &Session, turn: Turn, status: State) -> Row {
        let row = self.settled(session, turn).await;
        assert_eq!(row.record.state, status, "turn {turn}: {row:#?}");
        row
    }

    /// What the judge was sent for a row, and what it answered.
    pub async fn exchange(&self, id: RowId) -> Exchange {
        self.read("exchange", json!({ "id": id })).await
    }

    /// Presses Continue.
    pub async fn resume(&self, id: RowId) -> Result<(), PanelError> {
        self.call("click", json!({ "id": id, "button": "continue" })).await
    }

    pub async fn dismiss(&self, id: RowId) -> Result<(), PanelError> {
        self.call("click", json!({ "id": id, "button": "dismiss" })).await
    }

    pub async fn cancel(&self, id: RowId) -> Result<(), PanelError> {
        self.call("click", json!({ "id": id, "button": "cancel" })).await
    }

    /// Pauses one session or, given none, all.
    pub async fn pause(&self, session: Option<&Session>, paused: bool) {
        let arguments = json!({ "session": session.map(|session| &session.id), "paused": paused });
        self.call::<()>("pause", arguments).await.expect("the pause is set");
    }

    pub async fn settings(&self) -> Settings {
        self.read("settings", json!({})).await
    }

    /// Saves panel edits, such as `{ "judge.model": "other" }`.
    pub async fn save(&self, draft: Value) -> Result<Settings, PanelError> {
        self.call("save_settings", json!({ "draft": draft, "revision": self.settings().await.revision })).await
    }

    /// Calls a method that changes nothing, and waits for the child if it is starting.
    async fn read<T: DeserializeOwned>(&self, method: &str, arguments: Value) -> T {
        let ask = async || self.call(method, arguments.clone()).await;
        let reached = async || Some(ask().await).filter(|answer| !matches!(answer, Err(PanelError::Unreachable(_))));
        let answer = match eventually(reached).await {
            Some(answer) => answer,
            None => ask().await,
        };
        answer.unwrap_or_else(|error| panic!("the guard's `{method}` failed: {error}"))
    }
}
