//! The ladder's rungs for an error. A failed request costs nothing, and a wrong "this will not pass" costs the night, so
//! where the guard may outlast an error, its words choose only the order and the pace of the remedies.

use super::budget::Lane;
use super::ladder::Climb;
use crate::Millis;
use crate::config::Field;
use crate::incident::Remedy;
use crate::provider_error::{Class, ProviderError};
use crate::record::{Hold, Sender};

const MINUTE: Millis = 60_000;
const FIRST_BACK_OFF: Millis = 2_000;
const LONGEST_BACK_OFF: Millis = 5 * MINUTE;
const FIRST_PROBE: Millis = 10_000;
/// Once probes have slowed down, about this many fill `outageMinutes`.
const SLOW_PROBES: Millis = 16;
const LONGEST_STATED_WAIT: Millis = 12 * 60 * MINUTE;
/// A provider's clock, or its rounding, may be off by this much.
const STATED_SLACK: Millis = 10 * MINUTE;

impl Climb<'_> {
    pub(super) fn error(&mut self, error: &ProviderError) -> Result<(), Hold> {
        let can = self.at.config.can();
        let has_time = self.at.config.outage_minutes > 0;
        match (error.cause.class(), error.renews_at) {
            (Class::Refused, _) => Err(Hold::CannotSucceed),
            (Class::ContextFull, _) if can.compact && !self.budget.lane().since_progress.compaction => {
                self.budget.lane_mut().since_progress.compaction = true;
                self.plan.remedies.push(Remedy::Compact);
                Ok(())
            }
            (Class::ContextFull, _) => self.leave_for_good(false),
            (Class::Unknown, _) if !can.outlast => Err(Hold::UnknownError),
            (Class::Account | Class::Rejected, _) if !can.outlast => self.leave_for_good(false),
            (_, Some(at)) if has_time && self.can_wait_until(at) => self.outage(Some(at)),
            (Class::Transient, Some(at)) if !(can.outlast && has_time) => self.outage(Some(at)),
            (_, Some(_)) => self.mend_and_leave(false),
            (Class::Transient | Class::Unknown, None) => self.outage(None),
            (Class::Renews, None) if can.outlast && has_time => self.outage(None),
            (Class::Renews | Class::Account | Class::Rejected, None) => {
                self.mend_and_leave(can.outlast && has_time && self.budget.lane().has_answered)
            }
        }
    }

    fn outage_end(&self) -> Millis {
        let end = self.budget.outage_since.unwrap_or(self.at.now) + self.at.config.outage_millis();
        end.max(self.budget.outage_until.unwrap_or(end))
    }

    /// A stated time may lie past `outageMinutes`, unless the user has set that.
    fn can_wait_until(&mut self, at: Millis) -> bool {
        let (config, since) = (self.at.config, self.budget.outage_since.unwrap_or(self.at.now));
        if config.can().outlast && !config.is_chosen(Field::OutageMinutes) && at - since <= LONGEST_STATED_WAIT {
            self.budget.outage_until = self.budget.outage_until.max(Some(at + STATED_SLACK));
        }
        at <= self.outage_end()
    }

    /// A route that has not failed yet is taken at once. After that, all take turns, with growing pauses.
    pub(super) fn outage(&mut self, back_at: Option<Millis>) -> Result<(), Hold> {
        let (now, end) = (self.at.now, self.outage_end());
        self.budget.outage_since.get_or_insert(now);
        self.budget.lane_mut().down_until = Some(back_at.unwrap_or(now));
        let mut routes = self.other_routes();
        if let Some(untried) = routes.iter().find(|lane| lane.down_until.is_none()) {
            self.budget.take(untried.clone());
            self.plan.by = Sender::Outage;
            return Ok(());
        }
        if self.at.config.outage_minutes == 0 && !self.at.in_turn {
            return Ok(());
        }
        if now >= end {
            return Err(Hold::OutageOver);
        }
        let soonest = now + back_off(self.budget.outage_tries, self.at.seed);
        let due = |lane: &Lane| lane.down_until.unwrap_or(now).max(soonest).min(end);
        routes.push(self.budget.lane().clone());
        if let Some(next) = routes.into_iter().min_by_key(due) {
            self.wait_for(due(&next), next);
        }
        Ok(())
    }

    fn wait_for(&mut self, due: Millis, lane: Lane) {
        (self.plan.due, self.plan.by) = (due, Sender::Outage);
        self.budget.take(lane);
        self.budget.outage_tries += 1;
    }

    /// The user hears of it once for each route.
    fn mend_and_leave(&mut self, may_return: bool) -> Result<(), Hold> {
        self.plan.needs_mending = !self.budget.lane().may_return;
        self.leave_for_good(may_return)
    }

    /// Takes the next route. With none, a route that has answered in this job is asked again, ever more slowly.
    fn leave_for_good(&mut self, may_return: bool) -> Result<(), Hold> {
        let (now, config) = (self.at.now, self.at.config);
        let lane = self.budget.lane_mut();
        (lane.may_return, lane.down_until) = (may_return, Some(now));
        let Err(hold) = self.leave_route(if config.can().reroute { Hold::NoRouteLeft } else { Hold::CannotSucceed })
        else {
            // A route that is left for another in an outage has its own time.
            let back_at = self.budget.lane().down_until.filter(|at| *at > now);
            back_at.inspect(|at| (self.plan.due, self.plan.by) = (*at, Sender::Outage));
            return Ok(());
        };
        let may_ask = |lane: &&Lane| lane.may_return && (!self.at.stays || lane.route == self.budget.route());
        let next = self.budget.lanes().filter(may_ask).min_by_key(|lane| lane.down_until).cloned().ok_or(hold)?;
        let end = self.outage_end();
        if now >= end {
            return Err(hold);
        }
        self.budget.outage_since.get_or_insert(now);
        let pause = (FIRST_PROBE << self.budget.outage_tries.min(16))
            .min(FIRST_PROBE.max(config.outage_millis() / SLOW_PROBES));
        self.wait_for(end.min(now + pause), next);
        Ok(())
    }
}

/// Doubles with each try. Up to half is taken off, differently for each session, so that sessions which failed
/// together do not return to the provider together.
pub fn back_off(tries: u32, seed: u32) -> Millis {
    let full = (FIRST_BACK_OFF << tries.min(16)).min(LONGEST_BACK_OFF);
    full - Millis::from(seed.rotate_left(tries)) % (full / 2)
}
