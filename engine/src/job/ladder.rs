//! Which remedy a trouble gets: the first that is left. Every remedy uses something up, so the ladder always ends.

use serde::{Deserialize, Serialize};

use super::Budget;
use super::budget::Lane;
use crate::Millis;
use crate::config::Config;
use crate::evidence::SAME_FAILURES;
use crate::incident::{Remedy, Trouble};
use crate::provider_error::{Class, ProviderError};
use crate::record::{Hold, Sender, Symptom};

/// On one route, before a silence counts as an outage or a loop rules the route out.
const CUTS: u32 = 2;
const FIRST_BACK_OFF: Millis = 2_000;
const LONGEST_BACK_OFF: Millis = 300_000;

/// Where and when a trouble is met.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    pub config: &'a Config,
    /// The turn is still open, so a remedy needs no resume.
    pub in_turn: bool,
    /// The last resume brought no call and the same ending.
    pub is_repeat: bool,
    /// No other route may be taken.
    pub stays: bool,
    pub now: Millis,
    /// Differs between sessions.
    pub seed: u32,
}

/// What the guard is about to do. It is stored, so that a restart carries on from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    /// In the order in which they are carried out.
    pub remedies: Vec<Remedy>,
    pub due: Millis,
    /// What pays for the resume, if there is one.
    pub by: Sender,
    /// A route was ruled out for a cause that only the user can mend.
    pub needs_mending: bool,
}

impl Plan {
    pub fn new(remedies: &[Remedy], due: Millis, by: Sender) -> Self {
        Self { remedies: remedies.into(), due, by, needs_mending: false }
    }

    pub fn has(&self, remedy: &Remedy) -> bool {
        self.remedies.contains(remedy)
    }
}

impl Budget {
    /// Takes the next remedy out of the budget, or says why there is none.
    pub fn climb(&mut self, trouble: &Trouble, at: Situation) -> Result<Plan, Hold> {
        if self.is_past_token_limit(at.config) {
            return Err(Hold::TokenLimit);
        }
        self.given_up.map_or(Ok(()), Err)?;
        let (before, on) = (self.route().to_owned(), self.on);
        let plan = Plan::new(&[], at.now, Sender::Auto);
        let mut climb = Climb { budget: self, at, plan };
        let result = climb.meet(trouble).and_then(|()| climb.pay_for_resume());
        let mut plan = climb.plan;
        if let Err(hold) = result {
            self.on = on;
            return Err(hold);
        }
        self.has_remedied = true;
        if self.route() != before {
            plan.remedies.push(Remedy::Reroute { to: self.route().to_owned() });
        }
        if plan.due > at.now {
            plan.remedies.push(Remedy::Wait { until: plan.due });
        }
        if !at.in_turn {
            plan.remedies.push(Remedy::Resume);
            plan.due = plan.due.max(at.now + Millis::from(at.config.grace_ms));
        }
        Ok(plan)
    }
}

struct Climb<'a> {
    budget: &'a mut Budget,
    at: Situation<'a>,
    plan: Plan,
}

impl Climb<'_> {
    fn meet(&mut self, trouble: &Trouble) -> Result<(), Hold> {
        let lane = self.budget.lane_mut();
        match trouble {
            Trouble::Silence { .. } => {
                self.plan.remedies.push(Remedy::Cut);
                lane.silences += 1;
                if lane.silences > CUTS { self.outage(None) } else { Ok(()) }
            }
            Trouble::Repetition => {
                self.plan.remedies.push(Remedy::Cut);
                lane.since_progress.cuts += 1;
                if lane.since_progress.cuts > CUTS { self.leave_route(Hold::Looping) } else { Ok(()) }
            }
            Trouble::CallLoop { .. } => {
                let was_told = std::mem::replace(&mut lane.since_progress.note, true);
                self.plan.remedies.push(if was_told { Remedy::EndTurn } else { Remedy::Note });
                Ok(())
            }
            Trouble::SameFailure { times, .. } => {
                self.plan.remedies.push(if *times == SAME_FAILURES { Remedy::Note } else { Remedy::EndTurn });
                Ok(())
            }
            Trouble::TokenLimit => Err(Hold::TokenLimit),
            Trouble::Stall { symptom: Symptom::CallLoop } => self.leave_route(Hold::Looping),
            Trouble::Stall { .. } if self.at.is_repeat => {
                let left = self.leave_route(Hold::NoProgress);
                left.inspect_err(|hold| self.budget.given_up = Some(*hold))
            }
            Trouble::Stall { .. } | Trouble::JudgeFailure | Trouble::HeldStep { .. } => Ok(()),
            Trouble::Error { error } => self.error(error),
        }
    }

    fn error(&mut self, error: &ProviderError) -> Result<(), Hold> {
        let can = self.at.config.can();
        let lasting = if can.reroute { Hold::NoRouteLeft } else { Hold::CannotSucceed };
        let renews_in_time = error.renews_at.map_or(can.outlast, |at| at <= self.outage_end());
        match error.cause.class() {
            Class::Transient => self.outage(error.renews_at),
            Class::Renews if renews_in_time && self.at.config.outage_minutes > 0 => self.outage(error.renews_at),
            Class::Renews | Class::Account => {
                self.plan.needs_mending = true;
                self.leave_route(lasting)
            }
            Class::ContextFull if can.compact && !self.budget.lane().since_progress.compaction => {
                self.budget.lane_mut().since_progress.compaction = true;
                self.plan.remedies.push(Remedy::Compact);
                Ok(())
            }
            Class::ContextFull => self.leave_route(lasting),
            Class::Refused | Class::Rejected => Err(Hold::CannotSucceed),
            Class::Unknown => Err(Hold::UnknownError),
        }
    }

    fn outage_end(&self) -> Millis {
        self.budget.outage_since.unwrap_or(self.at.now) + self.at.config.outage_millis()
    }

    /// A route that has not failed yet is taken at once. After that, all take turns, with growing pauses.
    fn outage(&mut self, back_at: Option<Millis>) -> Result<(), Hold> {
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
            (self.plan.due, self.plan.by) = (due(&next), Sender::Outage);
            self.budget.take(next);
        }
        self.budget.outage_tries += 1;
        Ok(())
    }

    /// Rules the present route out for this job, and takes the next.
    fn leave_route(&mut self, otherwise: Hold) -> Result<(), Hold> {
        self.budget.lane_mut().is_dropped = true;
        let next = self.other_routes().into_iter().next().ok_or(otherwise)?;
        self.budget.take(next);
        Ok(())
    }

    fn pay_for_resume(&mut self) -> Result<(), Hold> {
        let config = self.at.config;
        if self.at.in_turn || self.plan.by == Sender::Outage {
            return Ok(());
        }
        if std::mem::take(&mut self.budget.has_progressed) && config.can().earn_rounds && config.auto_rounds > 0 {
            let left = config.progress_rounds.saturating_sub(self.budget.lanes().map(|lane| lane.given_back).sum());
            // This resume's round, and those of the resumes that led up to the progress.
            self.budget.lane_mut().given_back += left.min(self.budget.rounds() + 1);
        }
        let has_round = |lane: &Lane| lane.rounds < config.auto_rounds + lane.given_back;
        if !has_round(self.budget.lane()) {
            let next = self.other_routes().into_iter().find(has_round).ok_or(Hold::BudgetSpent)?;
            self.budget.take(next);
        }
        self.budget.lane_mut().rounds += 1;
        Ok(())
    }

    /// The routes that are not ruled out, in turn from the one after the present.
    fn other_routes(&self) -> Vec<Lane> {
        let (budget, config) = (&*self.budget, self.at.config);
        let is_home = |route: &&String| route.eq_ignore_ascii_case(&budget.home.route);
        let lane = |route: &String| {
            let known = budget.lanes().find(|lane| lane.route == *route).cloned();
            known.unwrap_or_else(|| Lane { route: route.clone(), ..Lane::default() })
        };
        let fallbacks = config.fallback_routes.iter().filter(|route| !is_home(route)).map(lane);
        let mut all: Vec<_> = std::iter::once(budget.home.clone()).chain(fallbacks).collect();
        let present = all.iter().position(|lane| lane.route == budget.route()).unwrap_or(0);
        all.rotate_left(present);
        all.retain(|lane| config.can().reroute && !self.at.stays && !lane.is_dropped && lane.route != budget.route());
        all
    }
}

/// Doubles with each try. Up to half is taken off, differently for each session, so that sessions which failed
/// together do not return to the provider together.
pub fn back_off(tries: u32, seed: u32) -> Millis {
    let full = (FIRST_BACK_OFF << tries.min(16)).min(LONGEST_BACK_OFF);
    full - Millis::from(seed.rotate_left(tries)) % (full / 2)
}
