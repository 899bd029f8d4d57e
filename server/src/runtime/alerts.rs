//! Telling the user: on stderr, in the panel and through the webhook.

use std::collections::VecDeque;
use std::sync::Mutex;

use engine::config::Config;
use engine::judge::failure::JudgeFailure;
use engine::notice::Notice;
use engine::notification::{JudgeHealth, Notification};
use engine::privacy::masked;
use engine::session::{Action, Context};
use tokio::sync::watch;

use crate::store::{self, Change};
use crate::webhook::WebhookError;
use crate::{clock, locked};

/// A browser fetches these after each change, so only a burst needs more than one.
const RECENT_KEPT: usize = 50;

pub struct Alerts {
    /// For browser notifications, oldest first. No two have the same id, also after a restart.
    recent: Mutex<VecDeque<(String, Notification)>>,
    faults: Faults,
    judge_health: Mutex<JudgeHealth>,
}

/// What is wrong at the moment.
struct Faults {
    store: Mutex<Option<Notice>>,
    judge: Mutex<Option<Notice>>,
    webhook: Mutex<Option<Notice>>,
    dropped: Mutex<Option<Notice>>,
    changes: watch::Sender<u64>,
}

impl Faults {
    /// Whether this is a fault where there was none.
    fn set(&self, slot: &Mutex<Option<Notice>>, fault: Option<Notice>) -> bool {
        let earlier = std::mem::replace(&mut *locked(slot), fault.clone());
        if earlier != fault {
            self.changes.send_modify(|count| *count += 1);
        }
        earlier.is_none() && fault.is_some()
    }
}

impl Alerts {
    pub fn new(changes: watch::Sender<u64>) -> Self {
        let faults = Faults {
            store: Mutex::default(),
            judge: Mutex::default(),
            webhook: Mutex::default(),
            dropped: Mutex::default(),
            changes,
        };
        Self { recent: Mutex::default(), faults, judge_health: Mutex::default() }
    }

    pub fn notices(&self) -> Vec<Notice> {
        let Faults { store, judge, webhook, dropped, .. } = &self.faults;
        [store, judge, webhook, dropped].into_iter().filter_map(|slot| locked(slot).clone()).collect()
    }

    /// Whether this is news.
    pub fn store_fault(&self, fault: Option<Notice>) -> bool {
        self.faults.set(&self.faults.store, fault)
    }

    /// Brings the outbox in step with a change, in its transaction: what is stored is told, and nothing else.
    pub fn keep_for_webhook(&self, change: &Change, actions: &[Action], context: Context) -> store::Result<()> {
        change.recall_outdated()?;
        let own_config = change.session.ledger.own_config(context.config);
        let config = own_config.as_ref().or(context.config);
        let Some(config) = config.filter(|config| !config.webhook_url.is_empty()) else { return Ok(()) };
        // A copy, since the change may yet fail.
        let is_judge_news = || locked(&self.judge_health).clone().note(true, context.now);
        let told = actions.iter().filter_map(|action| match action {
            Action::Notify(notification) => Some(notification),
            Action::JudgeResult(Some((_, notification))) if is_judge_news() => Some(notification),
            _ => None,
        });
        told.filter(|notification| config.notify_on.contains(&notification.topic))
            .try_for_each(|notification| change.post(&masked(Notification::clone(notification)), context.now))
    }

    /// On stderr and in the browser. `config` is in the session's own mode.
    pub fn tell(&self, notification: Notification, config: Option<&Config>) {
        // It may tell of a row that an earlier release stored.
        let notification = masked(notification);
        let Notification { session, lang, topic, hold, .. } = &notification;
        if let Some(hold) = hold {
            let waits = lang.pick(format!("会话 {session} 等你处理："), format!("session {session} waits for you: "));
            tracing::info!("{waits}{}", hold.why(*lang));
        }
        if !config.is_some_and(|config| config.notify_on.contains(topic)) {
            return;
        }
        let mut recent = locked(&self.recent);
        if recent.len() == RECENT_KEPT {
            recent.pop_front();
        }
        self.faults.changes.send_modify(|count| {
            *count += 1;
            recent.push_back((format!("{}-{count}", clock::now()), notification.clone()));
        });
    }

    /// The latest that `notifyOn` chose.
    pub fn recent(&self) -> Vec<(String, Notification)> {
        locked(&self.recent).iter().cloned().collect()
    }

    /// The store has failed for so long that one more event cannot be kept for it.
    pub fn event_dropped(&self) {
        let earlier = if let Some(Notice::EventsDropped { count }) = *locked(&self.faults.dropped) { count } else { 0 };
        if self.faults.set(&self.faults.dropped, Some(Notice::EventsDropped { count: earlier + 1 })) {
            tracing::warn!("the store has failed for so long that events are being dropped");
        }
    }

    /// Whether it was announced.
    pub fn judge_result(&self, failure: Option<(JudgeFailure, Box<Notification>)>, config: Option<&Config>) -> bool {
        let (failure, notification) = failure.unzip();
        self.faults.set(&self.faults.judge, failure.map(Notice::JudgeFailing));
        let is_news = locked(&self.judge_health).note(notification.is_some(), clock::now());
        if let Some(notification) = notification.filter(|_| is_news) {
            tracing::warn!("{}{}", notification.lang.pick("判定模型失败：", "the judge failed: "), notification.detail);
            self.tell(*notification, config);
        }
        is_news
    }

    /// Another judge has been chosen, or the chosen one has passed a test.
    pub fn forget_judge_fault(&self) {
        self.faults.set(&self.faults.judge, None);
        *locked(&self.judge_health) = JudgeHealth::default();
    }

    pub fn webhook_result(&self, failure: Option<&WebhookError>) {
        let notice = failure.map(|error| Notice::WebhookFailing { detail: error.to_string() });
        if let (true, Some(error)) = (self.faults.set(&self.faults.webhook, notice), failure) {
            tracing::warn!("{error}");
        }
    }
}
