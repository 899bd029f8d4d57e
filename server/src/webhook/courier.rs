//! Empties the store's outbox into the webhook, one message at a time. With nothing to deliver it sets no timer.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use engine::Millis;
use reqwest::Url;
use tokio::sync::{Notify, watch};
use tokio::time::sleep;

use super::message::Sender;
use super::pace::Pace;
use super::service::Service;
use super::{Target, WebhookError};
use crate::clock::{self, HOUR, MINUTE};
use crate::runtime::Runtime;
use crate::store::{self, Progress, Store, StoreError, Undelivered};
use crate::{data_dir, locked};

/// Held from reading a letter until its fate is stored, so that two processes never both send it.
const LOCK_FILE: &str = "outbox.lock";
const LOCK_RETRY: Duration = Duration::from_millis(200);
const STORE_RETRY: Duration = Duration::from_secs(5);
/// How long a bot's message waits for others, since an outage ends many turns at nearly the same time.
const GATHERING: Millis = 1000;
/// More than fit in one message.
const MOST_MERGED: u32 = 50;
/// A receiver that asks for a longer wait is tried after this one.
const LONGEST_BLOCK: Duration = Duration::from_mins(15);

#[derive(Default)]
pub struct Courier {
    panel: Mutex<Option<Url>>,
    news: Notify,
    is_idle: AtomicBool,
    /// The intervals that a bot wants between messages, and the waits that a receiver has asked for.
    turns: Pace,
    blocks: Pace,
    phase: watch::Sender<Phase>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Open,
    Closing,
    Closed,
}

impl Courier {
    /// There is a new letter, or reason to think that the receiver works again.
    pub fn wake(&self) {
        self.news.notify_one();
    }

    /// There are letters, which a process that has since died may have left.
    pub fn wake_if_idle(&self) {
        if self.is_idle.load(Ordering::Relaxed) {
            self.wake();
        }
    }

    /// What an earlier run has left waits for this, since DSH's address may have changed.
    pub fn host_started(&self, panel: Option<&str>) {
        *locked(&self.panel) = panel.and_then(|url| Url::parse(url).ok());
        self.wake();
    }

    pub async fn send_test(&self, target: &Target) -> Result<(), WebhookError> {
        sleep(self.turns.book(target, target.service().interval())).await;
        target.deliver(&target.service().test()).await.map_err(|failure| failure.error)?;
        self.blocks.forget(target);
        Ok(())
    }

    /// Sends what waits without further delay, up to the first failure, for a process that is about to exit.
    pub async fn close(&self) {
        self.phase.send_replace(Phase::Closing);
        _ = self.phase.subscribe().wait_for(|phase| *phase == Phase::Closed).await;
    }

    pub async fn run(runtime: Arc<Runtime>) {
        let (courier, mut pause) = (&runtime.courier, None);
        while *courier.phase.borrow() != Phase::Closed {
            courier.is_idle.store(pause.is_none(), Ordering::Relaxed);
            tokio::select! {
                () = courier.news.notified() => {}
                () = courier.closing() => {}
                () = sleep(pause.unwrap_or_default()), if pause.is_some() => {}
            }
            courier.is_idle.store(false, Ordering::Relaxed);
            let is_last = *courier.phase.borrow() == Phase::Closing;
            pause = match courier.deliver_all(&runtime).await {
                Err(StoreError::Unavailable(_)) => Some(STORE_RETRY),
                delivered => delivered.ok().flatten(),
            };
            if is_last {
                courier.phase.send_replace(Phase::Closed);
            }
        }
    }

    /// Goes on until a message fails, and gives the pause before the next try.
    async fn deliver_all(&self, runtime: &Runtime) -> store::Result<Option<Duration>> {
        while let Some(target) = saved_target(runtime) {
            let Some(next) = undelivered(runtime, 1).await?.first.pop() else { break };
            let (service, block) = (target.service(), self.blocks.wait(&target));
            if !block.is_zero() {
                return Ok(Some(block));
            }
            if service != Service::Generic {
                let gathering = millis((next.posted_at + GATHERING - clock::now()).min(GATHERING));
                self.pause(gathering.max(self.turns.wait(&target))).await;
            }
            let Ok(_lock) = lock(&runtime.data_dir) else {
                sleep(LOCK_RETRY).await;
                continue;
            };
            if let Some(pause) = self.deliver_next(runtime, &target).await? {
                return Ok(Some(pause));
            }
        }
        Ok(None)
    }

    /// Gives a pause if the message has failed.
    async fn deliver_next(&self, runtime: &Runtime, target: &Target) -> store::Result<Option<Duration>> {
        let (service, waiting) = (target.service(), undelivered(runtime, MOST_MERGED).await?);
        let sender = Sender { profile: data_dir::profile_of(&runtime.data_dir), panel: locked(&self.panel).clone() };
        let Some(post) = service.next_post(&waiting.first, &sender) else { return Ok(None) };
        self.turns.book(target, service.interval());
        let sent = target.deliver(&post.body).await;
        let progress = match &sent {
            Ok(()) => Some(post.progress),
            Err(failure) => failure.may_be_about_the_message().then_some(Progress::Refused),
        };
        if let Some(progress) = progress {
            note(runtime, &post.letters, progress).await?;
        }
        runtime.alerts.webhook_result(sent.as_ref().err().map(|failure| &failure.error));
        let Err(failure) = sent else { return Ok(None) };
        let asked = failure.retry_after.unwrap_or_default().min(LONGEST_BLOCK);
        self.blocks.book(target, asked);
        Ok(Some(asked.max(retry_pause(clock::now() - waiting.latest_at))))
    }

    async fn pause(&self, length: Duration) {
        _ = tokio::time::timeout(length, self.closing()).await;
    }

    async fn closing(&self) {
        _ = self.phase.subscribe().wait_for(|phase| *phase != Phase::Open).await;
    }
}

/// By the age of the latest letter, so that a restart forgets nothing. At first it doubles with each try.
pub(super) fn retry_pause(age: Millis) -> Duration {
    millis(if age < HOUR { age.clamp(1000, 30_000) } else { 5 * MINUTE })
}

fn millis(length: Millis) -> Duration {
    Duration::from_millis(length.try_into().unwrap_or(0))
}

fn saved_target(runtime: &Runtime) -> Option<Target> {
    let settings = runtime.settings.current();
    let config = settings.config.as_ref().filter(|config| !config.webhook_url.is_empty())?;
    let target = Target::new(&config.webhook_url, &config.webhook_secret);
    target.inspect_err(|error| runtime.alerts.webhook_result(Some(error))).ok()
}

/// Fails only while another process has the lock. Where none can be had, telling twice is better than never.
fn lock(dir: &Path) -> Result<Option<File>, TryLockError> {
    let Ok(file) = File::options().create(true).write(true).truncate(false).open(dir.join(LOCK_FILE)) else {
        return Ok(None);
    };
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(TryLockError::WouldBlock),
        _ => Ok(Some(file)),
    }
}

async fn undelivered(runtime: &Runtime, most: u32) -> store::Result<Undelivered> {
    let read =
        move |store: &mut Store| Ok((store.expire_letters(clock::now())?, store.undelivered(most, clock::now())?));
    let (expired, waiting) = runtime.with_store(read).await?;
    if expired > 0 {
        tracing::warn!("notifications that the webhook did not take in 12 hours are dropped: {expired}");
        runtime.changed();
    }
    Ok(waiting)
}

/// Waits for a store that is locked or full, since what is not noted would be sent again.
async fn note(runtime: &Runtime, letters: &[i64], progress: Progress) -> store::Result<()> {
    loop {
        let letters = letters.to_vec();
        match runtime.with_store(move |store| store.note_progress(&letters, progress)).await {
            Err(StoreError::Unavailable(_)) => sleep(STORE_RETRY).await,
            noted => return noted.inspect(|()| runtime.changed()),
        }
    }
}
