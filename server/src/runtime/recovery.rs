//! The worker's upkeep: taking over what a dead child or a dead DSH left unfinished, and pruning.

use std::collections::HashMap;
use std::time::Duration;

use engine::Millis;
use engine::ending::{EndReason, Ending, SessionId};
use engine::session::Event;

use super::Worker;
use super::owner::Owner;
use crate::clock::{self, DAY, HOUR};
use crate::protocol::FromChild;
use crate::store::{StoreError, Unfinished};

/// Leaves the store's lock free most of the time, for endings and for other processes.
const PRUNE_PAUSE: Duration = Duration::from_millis(20);
const START_RETRY: Duration = Duration::from_secs(10);
const RECOVERY_INTERVAL: Millis = 5_000;

#[derive(Default)]
pub struct Upkeep {
    /// The turns that the host has been asked about.
    inspecting: HashMap<SessionId, Unfinished>,
    recovered_at: Millis,
    pruned_at: Millis,
}

impl Worker {
    pub(super) fn start(&mut self) {
        self.runtime.settings.current();
        match self.recover(true) {
            Err(StoreError::Unavailable(_)) => _ = self.runtime.later(START_RETRY, Self::start),
            Err(_) => {}
            Ok(()) => {
                self.vault.note_written();
                self.prune();
            }
        }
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
        for turn in self.vault.with(|store| store.unfinished())? {
            let is_orphan = if self.owner.is(&turn.owner) {
                is_new_child && !in_hand.contains(&turn.session)
            } else {
                !*is_alive.entry(turn.owner.clone()).or_insert_with(|| Owner::is_alive(&turn.owner))
            };
            if is_orphan && turn.is_pending {
                self.handle(turn.session, Event::Restarted, None);
            } else if is_orphan && self.upkeep.inspecting.get(&turn.session) != Some(&turn) {
                self.runtime.host.send(FromChild::Inspect { session: turn.session.clone() });
                self.upkeep.inspecting.insert(turn.session.clone(), turn);
            }
        }
        Ok(())
    }

    pub(super) fn inspected(&mut self, session: SessionId, ending: Option<Box<Ending>>) {
        let Some(asked) = self.upkeep.inspecting.remove(&session) else { return };
        let event = match ending {
            Some(ending) if ending.turn == asked.turn && !self.owner.is(&asked.owner) => Some(Event::Found(ending)),
            // Only a dead process has crashed, and this host is alive.
            Some(ending) if ending.turn == asked.turn => {
                (ending.reason != EndReason::Interrupted).then_some(Event::TurnEnded(ending))
            }
            // The turn never reached the log.
            Some(ending) if ending.turn < asked.turn => None,
            _ => Some(Event::Passed(asked.turn)),
        };
        if let Some(event) = event {
            self.handle(session, event, None);
        }
        if !self.is_behind() {
            _ = self.vault.with(|store| store.forget_running(&asked));
        }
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
        if let Ok(true) = self.vault.with(|store| store.prune(cutoff)) {
            self.runtime.changed();
            self.runtime.later(PRUNE_PAUSE, Self::prune);
        }
    }

    /// A reader has met damage that no write has touched yet.
    pub fn replace_damaged_store(&mut self, detail: &str) {
        if self.vault.replace(detail).is_ok() {
            _ = self.vault.with(|_| Ok(()));
        }
    }
}
