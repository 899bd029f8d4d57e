//! A notification, worded for the browser. `attention.js` raises it.

use engine::config::Topic;
use engine::ending::SessionId;
use engine::notification::Notification;
use serde::{Deserialize, Serialize};

use crate::wording;
use crate::words::{lang, tr};

#[derive(Serialize, Deserialize)]
pub struct Toast {
    id: String,
    session: Option<SessionId>,
    title: String,
    body: String,
}

impl Toast {
    pub fn of((id, told): (String, Notification), profile: &str) -> Self {
        let is_of_job = told.topic != Topic::JudgeFailing;
        let said = if matches!(told.topic, Topic::NeedsYou | Topic::Finished) { &told.excerpt } else { &told.detail };
        let what = wording::facts(&[told.headline(lang()), said, told.hold.map_or("", |hold| hold.why(lang()))]);
        let waits = told.pending.iter().map(|pending| pending.line(lang()));
        let lines = [wording::facts(&[profile, &told.cwd]), what].into_iter().chain(waits).chain(told.evidence);
        let title = if is_of_job { wording::title(&told.title) } else { String::new() };
        Self {
            id,
            title: wording::facts(&[tr!(app.name), &title]),
            body: lines.collect::<Vec<_>>().join("\n"),
            session: is_of_job.then_some(told.session),
        }
    }
}
