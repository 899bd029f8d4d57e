//! The worker's upkeep: taking over what a dead child or a dead DSH left unfinished, and pruning.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use engine::Millis;
use engine::ending::SessionId;
use engine::session::{HostEvent, Inquiry, TimerEvent};

use super::Worker;
use super::owner::{Owner, QUIT_MARK};
use crate::clock::{self, DAY, HOUR};
use crate::protocol::FromChild;
use crate::store::{StoreError, Unfinished};

/// Leaves the store's lock free most of the time, for endings and for other processes.
const PRUNE_PAUSE: Duration = Duration::from_millis(20);
const START_RETRY: Duration = Duration::from_secs(10);
const RECOVERY_INTERVAL: Millis = 5_000;

#[derive(Default)]
pub struct Upkeep {
    /// The turns that this child has taken up already.
    taken_up: HashSet<Unfinished>,
    recovered_at: Millis,
    pruned_at: Millis,
}

impl Worker {
    pub(super) fn start(&mut self) {
        self.runtime.settings.current();
        let detours = self.store.with(|store| store.detours()).unwrap_or_default();
        self.runtime.host.send(FromChild::Detours { detours });
        match self.recover(true) {
            Err(StoreError::Unavailable(_)) => _ = self.runtime.later(START_RETRY, Self::start),
            Err(_) => {}
            Ok(()) => {
                self.store.note_written();
                self.prune();
            }
        }
    }

    /// DSH logs a turn that it quit in just like one that it crashed in. After a mere reload, the next child is told of
    /// the running turns again, which takes the mark off.
    pub(super) fn note_shutdown(&mut self) {
        let owner = &self.owner.0;
        _ = self.store.with(|store| store.mark_running(owner, QUIT_MARK));
    }

    /// Another DSH on this profile may die at any time. That is looked for when someone opens the panel, not by polling.
    pub fn recover_from_others(&mut self) {
        if clock::now() - self.upkeep.recovered_at >= RECOVERY_INTERVAL {
            _ = self.recover(false);
        }
    }

    /// The rows of a live process are never touched, but for those that this host's earlier child left.
    fn recover(&mut self, is_new_child: bool) -> Result<(), StoreError> {
        self.upkeep.recovered_at = clock::now();
        let (mut is_alive, in_hand) = (HashMap::new(), self.pending_sessions());
        let unfinished = self.store.with(|store| store.unfinished())?;
        let marked = unfinished.iter().filter(|turn| turn.owner.ends_with(QUIT_MARK));
        let quit: HashSet<_> = marked.map(|turn| turn.session.clone()).collect();
        for turn in unfinished {
            let host_died = !self.owner.is(&turn.owner);
            let is_orphan = if host_died {
                !*is_alive.entry(turn.owner.clone()).or_insert_with(|| Owner::is_alive(&turn.owner))
            } else {
                is_new_child && !in_hand.contains(&turn.session)
            };
            if is_orphan && self.upkeep.taken_up.insert(turn.clone()) {
                let inquiry = Inquiry { turn: turn.turn, host_died, host_quit: quit.contains(&turn.session) };
                self.handle(turn.session, TimerEvent::Restarted(inquiry));
            }
        }
        Ok(())
    }

    /// Of all that the host has archived, only a few sessions have anything open here.
    pub(super) fn archived(&mut self, mut sessions: Vec<SessionId>) {
        if !self.is_behind()
            && let Ok(open) = self.store.with(|store| store.open_sessions())
        {
            sessions.retain(|session| open.contains(session));
        }
        sessions.into_iter().for_each(|session| self.handle(session, HostEvent::Left));
    }

    /// Pruning rides on other events, so that an idle guard needs no timer.
    pub(super) fn prune_if_due(&mut self) {
        if clock::now() - self.upkeep.pruned_at >= HOUR {
            self.upkeep.pruned_at = clock::now();
            self.runtime.later(PRUNE_PAUSE, Self::prune);
        }
    }

    /// Deletes one batch, and comes back for the next.
    pub fn prune(&mut self) {
        self.upkeep.pruned_at = clock::now();
        let Some(days) = self.runtime.settings.current().config.as_ref().map(|config| config.retention_days) else {
            return;
        };
        let cutoff = clock::now() - Millis::from(days) * DAY;
        if let Ok(true) = self.store.with(|store| store.prune(cutoff)) {
            self.runtime.changed();
            self.runtime.later(PRUNE_PAUSE, Self::prune);
        }
    }

    /// A reader has met damage that no write has touched yet.
    pub fn replace_damaged_store(&mut self, detail: &str) {
        if self.store.replace(detail).is_ok() {
            _ = self.store.with(|_| Ok(()));
        }
    }
}
