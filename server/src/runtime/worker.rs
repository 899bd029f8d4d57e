//! The one path of every event, automatic or clicked: load the session, let the engine decide, commit, then act.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use engine::ending::{SessionId, Turn};
use engine::history::Exchange;
use engine::sample::Sample;
use engine::session::{Action, Context, Event, HostAction, HostEvent, Refusal, SendResult, TimerEvent};
use tokio::sync::oneshot;

use super::Runtime;
use super::backlog::Work;
use super::effects::Effects;
use super::owner::Owner;
use super::recovery::Upkeep;
use super::store_keeper::StoreKeeper;
use crate::clock;
use crate::store::{self};

pub struct Worker {
    pub(super) runtime: Arc<Runtime>,
    pub(super) owner: Owner,
    pub(super) store: StoreKeeper,
    pub(super) upkeep: Upkeep,
    effects: Effects,
    /// While it is not empty, a retry is on its way. The user's stops are at its front, and the rest is oldest first.
    pub(super) backlog: VecDeque<Work>,
    pub(super) stops_queued: usize,
    /// Clicks on Continue that await the host's answer.
    pub(super) clicks: HashMap<(SessionId, Turn), oneshot::Sender<SendResult>>,
}

impl Worker {
    pub(super) fn new(runtime: Arc<Runtime>, host_pid: u32) -> Self {
        Self {
            owner: Owner::of(host_pid),
            store: StoreKeeper::new(runtime.clone()),
            upkeep: Upkeep::default(),
            effects: Effects::new(runtime.clone()),
            backlog: VecDeque::new(),
            stops_queued: 0,
            clicks: HashMap::new(),
            runtime,
        }
    }

    /// Closes the store until it is needed again.
    pub(super) fn rest(&mut self) {
        self.store.close();
    }

    pub(super) fn pending_sessions(&self) -> Vec<SessionId> {
        self.effects.pending_sessions()
    }

    pub(super) fn handle(&mut self, session: SessionId, event: impl Into<Event>) {
        let event = event.into();
        let answer =
            if let Event::Host(HostEvent::Answered(turn, result)) = event { Some((turn, result)) } else { None };
        let click = answer.and_then(|(turn, result)| Some((self.clicks.remove(&(session.clone(), turn))?, result)));
        self.take(Work::Event { session, event, exchange: None });
        // The row is stored first, so that whoever clicked reads it as resumed.
        if let Some((click, result)) = click {
            _ = click.send(result);
        }
    }

    /// Gives the actions that it has carried out.
    pub(super) fn apply(
        &mut self,
        id: &SessionId,
        event: &Event,
        exchange: Option<&Exchange>,
    ) -> store::Result<Result<Vec<Action>, Refusal>> {
        let (settings, owner) = (self.runtime.settings.current(), &self.owner.0);
        let decided = self.store.with(|store| {
            let mut change = store.begin_for(id, event.parent(), event.turn())?;
            let now = clock::now();
            let context = Context { config: settings.config.as_ref(), all_paused: change.all_paused()?, now };
            let actions = match change.session.handle(event, context) {
                Ok(actions) => actions,
                Err(refusal) => return Ok(Err(refusal)),
            };
            let is_changed = change.save(owner, now)?;
            keep_extras(&change, event, exchange, owner)?;
            self.runtime.alerts.keep_for_webhook(&change, &actions, context)?;
            Ok(Ok((actions, is_changed, change.root.clone(), change.commit()?)))
        })?;
        Ok(decided.map(|(actions, is_changed, root, session)| {
            let own_config = session.ledger.own_config(settings.config.as_ref());
            let config = own_config.as_ref().or(settings.config.as_ref());
            for action in &actions {
                // The gate stands before the whole job.
                let is_jobs = matches!(action, Action::Host(HostAction::Gate(_) | HostAction::Say { .. }));
                self.effects.carry_out(if is_jobs { &root } else { id }, action.clone(), config);
            }
            if is_changed {
                self.store.note_written();
                self.runtime.changed();
            }
            actions
        }))
    }
}

/// What the store keeps of an event beside the session itself.
fn keep_extras(change: &store::Change, event: &Event, exchange: Option<&Exchange>, owner: &str) -> store::Result<()> {
    if let Some(ending) = event.ending().filter(|ending| change.touches(ending.turn)) {
        change.keep_sample(ending.turn, &Sample::of(ending))?;
    }
    match (event, exchange) {
        (Event::Host(HostEvent::TurnStarted(turn)), _) => change.turn_started(*turn, owner),
        (Event::Host(HostEvent::TurnEnded(ending)), _) => change.turn_ended(ending.turn),
        (Event::Timer(TimerEvent::Restarted(inquiry)), _) => change.take_over(inquiry.turn, owner),
        (Event::Host(HostEvent::Found(inquiry, _)), _) => change.turn_ended(inquiry.turn),
        (Event::Host(HostEvent::Judged(turn, _)), Some(exchange)) if change.touches(*turn) => {
            change.keep_exchange(*turn, exchange)
        }
        _ => Ok(()),
    }
}
