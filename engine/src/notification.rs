//! What the user is told of a job. The webhook, the browser and the terminal only word it.

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::config::Topic;
use crate::ending::{SessionId, Turn};
use crate::job::{Job, Pending};
use crate::record::{Hold, Kind, Record};
use crate::text::Lang;

/// Its fields are those of the webhook's JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Notification {
    #[serde(rename = "event")]
    pub topic: Topic,
    pub lang: Lang,
    pub cwd: String,
    pub session: SessionId,
    pub turn: Turn,
    pub at: Millis,
    pub title: String,
    /// The route that it is about.
    pub route: String,
    pub fallback: Option<String>,
    /// Of an ended turn that waits.
    pub kind: Option<Kind>,
    pub hold: Option<Hold>,
    /// The judge's reason or failure, or what went wrong.
    pub detail: String,
    pub excerpt: String,
    /// The turn has not ended, so `excerpt` is what it asks.
    pub open: bool,
    pub rounds_used: u32,
    pub rounds_allowed: u32,
    pub verified: bool,
    /// What the job's calls and checks show, as phrases.
    pub evidence: Vec<String>,
    pub pending: Vec<Pending>,
}

impl Notification {
    pub fn new(topic: Topic, record: &Record, job: &Job, now: Millis) -> Self {
        let (hold, open) = (record.state.hold(), record.state.is_open());
        Self {
            topic,
            lang: record.grounds.lang,
            cwd: job.cwd.clone(),
            session: record.parent.as_ref().unwrap_or(&record.session).clone(),
            turn: record.turn,
            at: record.at,
            title: record.title.clone(),
            route: record.route.clone(),
            fallback: record.fallback.clone(),
            kind: (hold.is_some() && !open).then(|| record.symptom.kind()),
            hold,
            detail: record.reason.clone(),
            excerpt: record.excerpt.clone(),
            open,
            rounds_used: record.rounds_used,
            rounds_allowed: record.rounds_allowed,
            verified: job.proof.verified,
            evidence: job.evidence(record.grounds.lang, now),
            pending: job.pending.clone(),
        }
    }

    pub fn headline(&self, lang: Lang) -> &'static str {
        let (zh, en) = match self.topic {
            Topic::Waiting | Topic::NeedsYou if !self.pending.is_empty() => {
                ("任务需要你：有事项等你决定", "A job needs you: something waits for your decision")
            }
            Topic::Finished if self.verified => ("任务已完成，并通过了验收命令", "A job is finished and verified"),
            Topic::Waiting => ("会话中断，等你继续", "A stalled session waits for you"),
            Topic::GaveUp => ("已停止自动续跑，会话等你处理", "Gave up resuming a session"),
            Topic::JudgeFailing => ("判定模型出错了", "The judge is failing"),
            Topic::NeedsYou => {
                ("任务需要你：模型在提问，或者遇到了阻碍", "A job needs you: the agent asks or is blocked")
            }
            Topic::Finished => ("任务在守卫的帮助下完成了", "A job is finished, with the guard's help"),
            Topic::Fallback if self.fallback.is_none() => {
                ("模型不可用了，守卫会继续尝试", "A model has stopped working, and the guard keeps asking it")
            }
            Topic::Fallback => ("任务改用了另一个模型", "A job has switched to another model"),
        };
        lang.pick(zh, en)
    }
}

/// A failing judge is announced once, and one that comes and goes at most once an hour.
#[derive(Default)]
pub struct JudgeHealth {
    is_failing: bool,
    announced_at: Option<Millis>,
}

impl JudgeHealth {
    /// Whether this result is to be announced.
    pub fn note(&mut self, has_failed: bool, now: Millis) -> bool {
        let begins = !std::mem::replace(&mut self.is_failing, has_failed) && has_failed;
        let is_news = begins && self.announced_at.is_none_or(|at| now - at >= 3_600_000);
        self.announced_at = is_news.then_some(now).or(self.announced_at);
        is_news
    }
}
