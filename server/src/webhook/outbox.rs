//! Messages on their way. A bot's are paced to its limit, and those that pile up meanwhile become one summary.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{Semaphore, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use super::Letter;
use super::delivery::{Failure, PATIENCE, Target, WebhookError};
use super::service::Service;
use crate::locked;

/// A webhook that is down must not make an outage's worth of messages pile up.
const MAX_WAITING: usize = 1000;
/// Each delivery holds a TLS client.
const MAX_IN_FLIGHT: usize = 4;
/// How long a bot's message waits for others, since an outage ends many turns at nearly the same time.
const GATHERING: Duration = Duration::from_secs(1);
/// A bot that asks for a longer wait than this is not tried again.
const LONGEST_BLOCK: Duration = Duration::from_mins(15);

pub struct Outbox {
    shared: Arc<Shared>,
    tasks: Mutex<JoinSet<()>>,
}

struct Shared {
    /// Hears how each delivery went.
    report: Box<dyn Fn(Result<(), WebhookError>) + Send + Sync>,
    in_flight: Semaphore,
    /// The events for a bot's next message. While there are some, a task waits to send them.
    gathered: Mutex<Vec<(Target, Vec<Letter>)>>,
    /// When each bot may next be called.
    free_at: Mutex<Vec<(Target, Instant)>>,
    is_closing: watch::Sender<bool>,
}

impl Outbox {
    pub fn new(report: impl Fn(Result<(), WebhookError>) + Send + Sync + 'static) -> Self {
        let shared = Shared {
            report: Box::new(report),
            in_flight: Semaphore::new(MAX_IN_FLIGHT),
            gathered: Mutex::default(),
            free_at: Mutex::default(),
            is_closing: watch::Sender::new(false),
        };
        Self { shared: Arc::new(shared), tasks: Mutex::default() }
    }

    /// Returns at once.
    pub fn post(&self, target: Target, event: Letter) {
        let (shared, mut tasks) = (self.shared.clone(), locked(&self.tasks));
        while tasks.try_join_next().is_some() {}
        let gathered: usize = locked(&shared.gathered).iter().map(|(_, events)| events.len()).sum();
        if tasks.len() + gathered >= MAX_WAITING {
            (shared.report)(Err(WebhookError::Backlog(MAX_WAITING)));
        } else if target.service() == Service::Generic {
            // A program reads these, and wants every event.
            tasks.spawn(async move { _ = shared.send_and_report(&target, &[event]).await });
        } else if shared.gather(&target, vec![event]) {
            tasks.spawn(async move { shared.send_gathered(&target).await });
        }
    }

    pub async fn send_test(&self, target: &Target) -> Result<(), WebhookError> {
        self.shared.send(target, &[]).await.map_err(|failure| failure.error)
    }

    /// Sends what waits without further delay, for a process that is about to exit.
    pub async fn close(&self) {
        self.shared.is_closing.send_replace(true);
        let tasks = std::mem::take(&mut *locked(&self.tasks));
        tasks.join_all().await;
    }
}

impl Shared {
    /// Whether these are the first events of a message, which the caller must then send.
    fn gather(&self, target: &Target, events: Vec<Letter>) -> bool {
        let mut gathered = locked(&self.gathered);
        let Some((_, earlier)) = gathered.iter_mut().find(|(bot, _)| bot == target) else {
            gathered.push((target.clone(), events));
            return true;
        };
        earlier.extend(events);
        false
    }

    async fn send_gathered(&self, target: &Target) {
        let mut due = self.free_at(target).max(Instant::now() + GATHERING);
        loop {
            self.wait_until(due).await;
            let taken = locked(&self.gathered).extract_if(.., |(bot, _)| bot == target).next();
            let Some((_, events)) = taken else { return };
            let Err(Some(block)) = self.send_and_report(target, &events).await else { return };
            // Something else has used up the bot's limit, so the events wait for the block to end.
            let will_pass = !block.is_zero() && block <= LONGEST_BLOCK && !*self.is_closing.borrow();
            if !(will_pass && self.gather(target, events)) {
                return;
            }
            due = Instant::now() + block;
        }
    }

    /// The error is the wait after which another delivery may succeed.
    async fn send_and_report(&self, target: &Target, events: &[Letter]) -> Result<(), Option<Duration>> {
        let sent = self.send(target, events).await;
        (self.report)(sent.as_ref().copied().map_err(|failure| failure.error.clone()));
        sent.map_err(|failure| failure.retry_after)
    }

    async fn send(&self, target: &Target, events: &[Letter]) -> Result<(), Failure> {
        let _permit = self.in_flight.acquire().await;
        let turn = || self.wait_until(self.reserve(target));
        target.deliver(&target.service().body(events), PATIENCE, turn).await
    }

    fn free_at(&self, target: &Target) -> Instant {
        let booked = locked(&self.free_at).iter().find(|(bot, _)| bot == target).map(|(_, at)| *at);
        booked.unwrap_or_else(Instant::now)
    }

    /// Books the bot's next free moment.
    fn reserve(&self, target: &Target) -> Instant {
        let (mut free_at, now) = (locked(&self.free_at), Instant::now());
        free_at.retain(|(_, at)| *at > now);
        let moment = free_at.extract_if(.., |(bot, _)| bot == target).next().map_or(now, |(_, at)| at);
        free_at.push((target.clone(), moment + target.service().interval()));
        moment
    }

    async fn wait_until(&self, moment: Instant) {
        let mut is_closing = self.is_closing.subscribe();
        tokio::select! {
            () = sleep_until(moment) => {}
            _ = is_closing.wait_for(|is_closing| *is_closing) => {}
        }
    }
}
