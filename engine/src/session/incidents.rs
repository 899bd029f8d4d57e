//! Keeping the record of troubles, of what was tried against each, and of what came of it.

use std::mem::discriminant;

use super::intake::opened;
use super::{Action, HostAction, LatestTurn, Session};
use crate::config::{Config, Topic};
use crate::incident::{Attempt, Effect, Incident, Remedy, Trouble};
use crate::job::{Plan, Situation};
use crate::record::{Grounds, Hold, Record, State, Verdict};
use crate::text::stable_hash;

/// A long outage leaves its beginning and its end in the record.
const INCIDENTS_KEPT: usize = 60;
const ATTEMPTS_KEPT: usize = 60;

impl LatestTurn<'_> {
    pub(super) fn situation<'c>(&self, config: &'c Config) -> Situation<'c> {
        let (in_turn, Grounds { is_repeat, refused, is_pinned, .. }) =
            (self.record.state.is_open(), &self.record.grounds);
        let stays = *refused || *is_pinned;
        Situation { config, in_turn, is_repeat: *is_repeat, stays, now: self.context.now, seed: self.seed() }
    }

    /// Takes the next remedy out of the budget, and records it.
    pub(super) fn climb(&mut self, trouble: &Trouble, config: &Config) -> Result<Plan, Hold> {
        let at = self.situation(config);
        let budget = &mut self.ledger.budget;
        let (known_fallbacks, troubled_route) = (budget.fallbacks().count(), budget.route().to_owned());
        let plan = budget.climb(trouble, at)?;
        let is_news = plan.needs_mending || budget.fallbacks().count() > known_fallbacks;
        (self.record.rounds_used, self.record.fallback) = (budget.rounds(), budget.fallback().map(str::to_owned));
        self.ledger.gate.is_on |= plan.remedies.iter().any(|remedy| matches!(remedy, Remedy::Reroute { .. }));
        self.note_remedies(&plan.remedies);
        if is_news {
            let mut told = self.notification(Topic::Fallback);
            (told.detail, told.fallback) = (
                trouble.words(told.lang),
                Some(self.ledger.budget.route().to_owned()).filter(|to| *to != troubled_route),
            );
            (told.route, told.hold, told.kind) = (troubled_route, None, None);
            self.actions.push(Action::Notify(told));
        }
        Ok(plan)
    }

    pub(super) fn notify_of(&mut self, topic: Topic, trouble: &Trouble) {
        let mut told = self.notification(topic);
        told.detail = trouble.words(told.lang);
        self.actions.push(Action::Notify(told));
    }

    /// Begins an incident, unless the latest goes on.
    pub(super) fn note_trouble(&mut self, trouble: &Trouble) {
        close_attempts(self.record, Effect::NoHelp);
        let (incidents, route) = (&self.record.incidents, self.ledger.budget.route());
        let goes_on = |incident: &Incident| {
            let is_over = incident.attempts.last().is_some_and(|attempt| attempt.effect == Effect::Recovered);
            incident.route == route && is_alike(&incident.trouble, trouble) && !is_over
        };
        if incidents.last().is_some_and(goes_on) {
            return;
        }
        self.note_event(trouble);
    }

    /// Adds to the timeline what says nothing of the remedies before it.
    pub(super) fn note_event(&mut self, trouble: &Trouble) {
        let (at, route) = (self.context.now, self.ledger.budget.route().to_owned());
        let incident = Incident { at, route, trouble: trouble.clone(), attempts: Vec::new(), answered_at: None };
        push_bounded(&mut self.record.incidents, incident, INCIDENTS_KEPT);
    }

    /// Records what the guard does by itself against the latest incident, and says so.
    pub(super) fn note_remedies(&mut self, remedies: &[Remedy]) {
        let (now, lang) = (self.context.now, self.record.grounds.lang);
        self.note_attempts(remedies);
        if let Some(job) = &mut self.job {
            job.remedies += 1;
        }
        if let Some(Incident { route, trouble, .. }) = self.record.incidents.last() {
            let next: Vec<_> = remedies.iter().map(|remedy| remedy.words(now, lang)).collect();
            let (colon, comma) = lang.pick(("：", "，"), (": ", ", "));
            self.tell_host(HostAction::Say {
                text: format!("{route}{colon}{} → {}", trouble.words(lang), next.join(comma)),
            });
        }
    }

    pub(super) fn note_attempts(&mut self, remedies: &[Remedy]) {
        let Some(incident) = self.record.incidents.last_mut() else { return };
        for remedy in remedies {
            let attempt = Attempt { at: self.context.now, remedy: remedy.clone(), effect: Effect::Open };
            push_bounded(&mut incident.attempts, attempt, ATTEMPTS_KEPT);
        }
    }

    pub(super) fn withdraw_attempts(&mut self) {
        close_attempts(self.record, Effect::NotApplied);
    }

    pub(super) fn seed(&self) -> u32 {
        stable_hash(self.record.session.0.bytes().chain(self.record.turn.to_le_bytes()))
    }
}

impl Session {
    /// The job has made progress in `turn`, so what was tried before has helped.
    pub(super) fn credit_progress(&mut self, turn: u32) {
        let job = self.ledger.budget.request_seq;
        for record in self.records.iter_mut().filter(|record| record.job == job) {
            if record.turn == turn {
                close_attempts(record, Effect::Recovered);
            } else if record.turn + 1 == turn {
                settle_resume(record, true);
            }
        }
    }

    /// Without progress, the latest verdict tells whether what was tried before has helped.
    pub(super) fn weigh_verdict(&mut self) {
        let Some((latest, earlier)) = self.records.split_last_mut() else { return };
        let is_finished = match latest.verdict() {
            Some(Verdict::Finished) => true,
            Some(Verdict::Continue) => false,
            _ => return,
        };
        if is_finished {
            close_attempts(latest, Effect::Recovered);
        }
        if let Some(resumed) = earlier.last_mut().filter(|earlier| opened(earlier, latest)) {
            settle_resume(resumed, is_finished);
        }
    }
}

/// Continue on a turn that was finished recovers nothing.
fn settle_resume(record: &mut Record, has_helped: bool) {
    let is_resumed = matches!(record.state, State::Resumed { .. });
    if is_resumed && record.recovered.is_none() && record.verdict() != Some(Verdict::Finished) {
        record.recovered = Some(has_helped);
        close_attempts(record, if has_helped { Effect::Recovered } else { Effect::NoHelp });
    }
}

pub(super) fn close_attempts(record: &mut Record, effect: Effect) {
    let attempts = record.incidents.iter_mut().flat_map(|incident| &mut incident.attempts);
    let mut has_left_route = false;
    for attempt in attempts.rev().filter(|attempt| attempt.effect == Effect::Open) {
        // What was tried on a route that the job then left is not what helped.
        attempt.effect = if has_left_route && effect == Effect::Recovered { Effect::NoHelp } else { effect };
        has_left_route |= matches!(attempt.remedy, Remedy::Reroute { .. });
    }
}

fn is_alike(one: &Trouble, other: &Trouble) -> bool {
    match (one, other) {
        (Trouble::Error { error: one }, Trouble::Error { error: other }) => one.cause == other.cause,
        // Each has its own length, and its own place on the timeline.
        (Trouble::Silence { .. } | Trouble::IdleTool { .. }, _) => false,
        _ => discriminant(one) == discriminant(other),
    }
}

fn push_bounded<T>(items: &mut Vec<T>, item: T, most: usize) {
    if items.len() == most {
        items.remove(most / 2);
    }
    items.push(item);
}
