//! The latest turn, which alone can be pending or be resumed: what its timer, a click and new settings do in each state.

use super::{Action, Context, HostAction, Inquiry, Ledger, Session, Then};
use crate::config::{Config, Topic};
use crate::ending::Turn;
use crate::job::{Job, Outcome};
use crate::notification::Notification;
use crate::record::{Click, Hold, JudgeTries, Record, State};

pub(super) const TIMER_SLACK: crate::Millis = 2_000;

/// The latest record, with all that a decision on it needs.
pub(super) struct LatestTurn<'a> {
    pub record: &'a mut Record,
    pub ledger: &'a mut Ledger,
    /// `None` once it has been pruned.
    pub job: Option<&'a mut Job>,
    pub context: Context<'a>,
    pub actions: &'a mut Vec<Action>,
}

impl Session {
    pub(super) fn latest<'a>(
        &'a mut self,
        context: Context<'a>,
        actions: &'a mut Vec<Action>,
    ) -> Option<LatestTurn<'a>> {
        let record = self.records.last_mut()?;
        let job = self.jobs.last_mut().filter(|job| job.request_seq == record.job);
        Some(LatestTurn { record, ledger: &mut self.ledger, job, context, actions })
    }

    /// Does nothing unless `turn` is the latest.
    pub(super) fn on_turn<'a>(
        &'a mut self,
        turn: Turn,
        context: Context<'a>,
        actions: &'a mut Vec<Action>,
        act: impl FnOnce(&mut LatestTurn<'a>),
    ) {
        if let Some(mut latest) = self.latest(context, actions).filter(|latest| latest.record.turn == turn) {
            act(&mut latest);
        }
    }
}

impl<'a> LatestTurn<'a> {
    pub fn due(&mut self) {
        use State::*;
        if self.wait_afresh() {
            return;
        }
        self.reconsider();
        self.excuse_lateness();
        match self.record.state.clone() {
            Retrying { call, plan } => self.carry_out(call, &plan, None),
            Scheduled(plan) => self.send(plan, None),
            AwaitsAnswer { .. } => self.go_on_unanswered(),
            Judging(JudgeTries { again_at: Some(_), .. }) | Deferred => {
                let inquiry = Inquiry { turn: self.record.turn, host_died: false, host_quit: false };
                self.tell_host(HostAction::Inspect { inquiry });
            }
            // An open prompt has just been reconsidered.
            Running
            | Stuck { .. }
            | Asking { .. }
            | Closing(_)
            | LeftAlone(_)
            | Judging(_)
            | Checking { .. }
            | Closed => {}
            Sending { .. } | Resumed { .. } | Held(_) | Dismissed | Superseded => {}
        }
    }

    /// A plan is overdue only where the machine slept or the host was down.
    pub fn excuse_lateness(&mut self) {
        let lateness = self.record.state.countdown().map(|plan| self.context.now - plan.due);
        self.ledger.budget.excuse(lateness.filter(|lateness| *lateness > TIMER_SLACK).unwrap_or(0));
    }

    /// The state allows this click.
    pub fn clicked(&mut self, click: Click) {
        if click == Click::Continue {
            self.hand_back();
        }
        match (click, self.record.state.clone()) {
            (Click::Continue, State::Retrying { call, plan }) => {
                self.ledger.budget.start_afresh();
                self.carry_out(call, &plan, None);
            }
            (Click::Continue, State::Stuck { call, trouble, .. }) => self.remedy_once(call, &trouble),
            (Click::Continue, _) => self.send_for_user(),
            (Click::Cancel | Click::Dismiss, State::Retrying { .. }) => self.call_off(Hold::Cancelled),
            (Click::Dismiss, State::Stuck { .. }) => self.record.state = State::Running,
            (Click::Dismiss, _) => self.retire(State::Dismissed),
            (Click::Cancel, _) => self.retire(State::Held(Hold::Cancelled)),
        }
    }

    /// Ends what the settings no longer allow, and remedies a stuck turn once they do.
    pub fn reconsider(&mut self) {
        use State::*;
        let obstacle = match self.record.state.clone() {
            Scheduled(plan) => self.obstacle_to(&plan),
            Checking { command } if self.ledger.finish_line.as_ref() != Some(&command) => return self.finish(Closed),
            Asking { .. } => return self.keep_asking(),
            Checking { .. } => self.permission_to_check().err(),
            Retrying { .. } => self.permission_in_turn(true).err(),
            Stuck { call, trouble, .. } if self.permission_against(&trouble).is_ok() => {
                return self.meet_in_turn(call, &trouble);
            }
            Running
            | Stuck { .. }
            | Closing(_)
            | LeftAlone(_)
            | Deferred
            | Judging(_)
            | AwaitsAnswer { .. }
            | Closed => None,
            Sending { .. } | Resumed { .. } | Held(_) | Dismissed | Superseded => None,
        };
        if let Some(hold) = obstacle {
            self.call_off(if hold == Hold::Stuck { Hold::ConfigChanged } else { hold });
        }
    }

    /// Ends a wait. An open turn is held once its error has ended it.
    fn call_off(&mut self, hold: Hold) {
        if let State::Retrying { call, .. } = self.record.state {
            self.withdraw_attempts();
            self.record.state = State::Closing(hold);
            return self.order(call, None, Then::Fail);
        }
        self.retire(State::Held(hold));
        self.hold(hold);
    }

    /// Leaves the stall to the user, and says so.
    pub fn hold(&mut self, hold: Hold) {
        self.record.state = State::Held(hold);
        self.pause_goal_for(hold);
        // What a subagent leaves undone is its parent's to deal with.
        if self.record.is_waiting() && self.record.parent.is_none() {
            self.notify(if hold.outcome() == Outcome::GaveUp { Topic::GaveUp } else { Topic::Waiting });
        }
    }

    pub fn notification(&self, topic: Topic) -> Box<Notification> {
        let pruned = Job::default();
        Box::new(Notification::new(topic, self.record, self.job.as_deref().unwrap_or(&pruned), self.context.now))
    }

    pub fn notify(&mut self, topic: Topic) {
        self.actions.push(Action::Notify(self.notification(topic)));
    }

    pub fn tell_host(&mut self, action: HostAction) {
        self.actions.push(action.into());
    }

    pub fn wake_at(&mut self, at: crate::Millis) {
        self.actions.push(Action::Wake { turn: self.record.turn, at });
    }

    /// The configuration under which the guard may act by itself, or what stands in the way. `obstacles` adds to that.
    pub fn permission<const N: usize>(
        &self,
        obstacles: impl FnOnce(&Config) -> [(bool, Hold); N],
    ) -> Result<&'a Config, Hold> {
        let route = if self.record.parent.is_some() { self.ledger.budget.home() } else { &self.record.route };
        let is_watched = |config: &&Config| self.ledger.watches(config, self.record.job, route);
        let config = self.context.config.filter(is_watched).ok_or(Hold::ConfigChanged)?;
        let paused = (self.context.all_paused || self.ledger.paused, Hold::Paused);
        let obstacle = obstacles(config).into_iter().chain([paused]).find(|(applies, _)| *applies);
        obstacle.map_or(Ok(config), |(_, hold)| Err(hold))
    }
}
