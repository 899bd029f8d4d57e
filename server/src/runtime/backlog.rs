//! What waits while the store cannot be written. The host keeps an ending until it is settled, so a restart loses none.

use std::time::Duration;

use engine::ending::SessionId;
use engine::history::Exchange;
use engine::session::{Event, HostAction};

use super::Worker;
use crate::protocol::FromChild;
use crate::store::{self, StoreError};

/// Several for each of the 1,000 endings that the host keeps. Past this the newest are dropped, and the user is told.
const MAX_BACKLOG: usize = 10_000;
const FIRST_RETRY: Duration = Duration::from_millis(500);
const LONGEST_RETRY: Duration = Duration::from_secs(10);
/// A headless task does not wait longer for a store that may never come back.
const HEADLESS_PATIENCE: Duration = Duration::from_secs(10);

pub enum Work {
    Event { session: SessionId, event: Event, exchange: Option<Exchange> },
    PauseAll(bool),
}

impl Worker {
    pub(super) fn is_behind(&self) -> bool {
        !self.backlog.is_empty()
    }

    /// Work from the host, a judge or a timer. If it cannot be stored now, it waits its turn.
    pub(super) fn take(&mut self, work: Work) {
        if !self.is_behind() && self.try_work(&work).is_ok() {
            return self.prune_if_due();
        }
        if let Work::Event { session, event, .. } = &work
            && event.turn().is_some()
        {
            let session = session.clone();
            self.runtime.later(HEADLESS_PATIENCE, |worker| {
                if worker.is_behind() {
                    worker.runtime.host.send(FromChild::Release { session });
                }
            });
        }
        if self.backlog.len() >= MAX_BACKLOG {
            return self.runtime.alerts.event_dropped();
        }
        self.queue(self.backlog.len(), work);
    }

    /// The user has said stop, and that cannot be stored now. It goes before whatever could send.
    pub(super) fn take_first(&mut self, work: Work) {
        self.queue(self.stops_queued, work);
        self.stops_queued += 1;
    }

    fn queue(&mut self, place: usize, work: Work) {
        if !self.is_behind() {
            self.retry_after(FIRST_RETRY);
        }
        self.backlog.insert(place, work);
    }

    fn retry_after(&self, pause: Duration) {
        self.runtime.later(pause, move |worker| {
            if worker.catch_up().is_err() {
                worker.retry_after(LONGEST_RETRY.min(pause * 2));
            }
        });
    }

    pub(super) fn catch_up(&mut self) -> store::Result<()> {
        while let Some(work) = self.backlog.pop_front() {
            self.try_work(&work).inspect_err(|_| self.backlog.push_front(work))?;
            self.stops_queued = self.stops_queued.saturating_sub(1);
        }
        Ok(())
    }

    /// Fails only where the same work may succeed later.
    fn try_work(&mut self, work: &Work) -> store::Result<()> {
        let result = match work {
            Work::PauseAll(paused) => {
                self.store.with(|store| store.pause_all(*paused)).map(|()| self.runtime.changed())
            }
            Work::Event { session, event, exchange } => self.apply(session, event, exchange.as_ref()).map(drop),
        };
        match (result, work) {
            (Err(error @ StoreError::Unavailable(_)), _) => return Err(error),
            (Err(_), Work::Event { session, event, .. }) => {
                if let Some(turn) = event.turn() {
                    self.runtime
                        .host
                        .send(FromChild::Act { session: session.clone(), action: HostAction::Settled { turn } });
                }
            }
            _ => {}
        }
        Ok(())
    }
}
