//! Which remedy a trouble gets: the first that is left. Every remedy uses something up, so the ladder always ends.

use serde::{Deserialize, Serialize};

use super::Budget;
use super::budget::Lane;
use crate::Millis;
use crate::config::Config;
use crate::evidence::SAME_FAILURES;
use crate::incident::{Remedy, Trouble};
use crate::record::{Hold, Sender, Symptom};

/// On one route, before a silence counts as an outage or a loop rules the route out.
const CUTS: u32 = 2;
const SHAPES_KEPT: usize = 8;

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
    /// Honest output can repeat itself. What comes again after it was cut, with no other route left, is left to run.
    pub fn lets_run(&mut self, trouble: &Trouble, at: Situation) -> bool {
        let is_again = matches!(trouble, Trouble::Repetition { shape } if self.cut_for.contains(shape));
        is_again && Climb { budget: self, at, plan: Plan::new(&[], at.now, Sender::Auto) }.other_routes().is_empty()
    }

    /// Takes the next remedy out of the budget, or says why there is none.
    pub fn climb(&mut self, trouble: &Trouble, at: Situation) -> Result<Plan, Hold> {
        if self.is_past_token_limit(at.config) {
            return Err(Hold::TokenLimit);
        }
        self.seat.given_up.map_or(Ok(()), Err)?;
        let (before, on) = (self.route().to_owned(), self.seat.on);
        let plan = Plan::new(&[], at.now, Sender::Auto);
        let mut climb = Climb { budget: self, at, plan };
        let result = climb.meet(trouble).and_then(|()| climb.pay_for_resume());
        let mut plan = climb.plan;
        if let Err(hold) = result {
            self.seat.on = on;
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

pub(super) struct Climb<'a> {
    pub budget: &'a mut Budget,
    pub at: Situation<'a>,
    pub plan: Plan,
}

impl Climb<'_> {
    fn meet(&mut self, trouble: &Trouble) -> Result<(), Hold> {
        let lane = self.budget.lane_mut();
        match trouble {
            Trouble::Silence { .. } => {
                self.plan.remedies.push(Remedy::Cut);
                let route = lane.route.clone();
                let cuts = self.budget.seat.cut_silences.entry(route).or_default();
                *cuts += 1;
                if *cuts > CUTS { self.outage(None) } else { Ok(()) }
            }
            Trouble::Repetition { shape } => {
                self.plan.remedies.push(Remedy::Cut);
                lane.since_progress.cuts += 1;
                let is_spent = lane.since_progress.cuts > CUTS;
                self.budget.cut_for.insert(0, *shape);
                self.budget.cut_for.truncate(SHAPES_KEPT);
                if is_spent { self.leave_route(Hold::Looping) } else { Ok(()) }
            }
            Trouble::CallLoop { .. } => {
                let was_told = std::mem::replace(&mut lane.since_progress.note, true);
                self.break_loop(was_told)
            }
            Trouble::SameFailure { times, .. } => self.break_loop(*times > SAME_FAILURES),
            Trouble::IdleTool { .. } => {
                self.plan.remedies.push(Remedy::Cancel);
                Ok(())
            }
            Trouble::TokenLimit => Err(Hold::TokenLimit),
            Trouble::Stall { symptom: Symptom::CallLoop } => self.leave_route(Hold::Looping),
            Trouble::Stall { .. } if self.at.is_repeat => {
                let left = self.leave_route(Hold::NoProgress);
                left.inspect_err(|hold| self.budget.seat.given_up = Some(*hold))
            }
            Trouble::Stall { .. } | Trouble::JudgeFailure | Trouble::HeldStep { .. } | Trouble::Question { .. } => {
                Ok(())
            }
            Trouble::Error { error } => self.error(error),
        }
    }

    /// A subagent whose turn is ended cannot be resumed, so it changes its route within the turn.
    fn break_loop(&mut self, was_told: bool) -> Result<(), Hold> {
        let is_subagent = self.budget.seat.is_subagent;
        self.plan.remedies.push(if was_told && !is_subagent { Remedy::EndTurn } else { Remedy::Note });
        if was_told && is_subagent { self.leave_route(Hold::Looping) } else { Ok(()) }
    }

    /// Rules the present route out for this job, and takes the next.
    pub(super) fn leave_route(&mut self, otherwise: Hold) -> Result<(), Hold> {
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
    pub(super) fn other_routes(&self) -> Vec<Lane> {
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
