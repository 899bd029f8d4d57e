//! From an ending to its record.

use super::{Action, Context, Session};
use crate::Millis;
use crate::assess::{Ask, Assessment, Conclusion, assess_after};
use crate::config::Config;
use crate::ending::{EndReason, Ending, Goal, Standing, Turn};
use crate::incident::{Incident, Trouble};
use crate::job::Pending;
use crate::provider_error::Class;
use crate::record::{Grounds, Hold, JudgeTries, Kind, Record, State, Symptom};
use crate::text::{GAP, head, stable_hash, tail};

const EXCERPT_BYTES: usize = 400;
const TODOS_NAMED: usize = 8;

impl Session {
    pub(super) fn look_again(&mut self, ending: &Ending, context: Context, actions: &mut Vec<Action>) {
        if self.record(ending.turn).is_some_and(|record| record.state == State::Deferred) {
            self.take_in(ending, None, context, actions);
        }
    }

    /// `hold` applies unless the ending itself brings one.
    pub(super) fn take_in(&mut self, ending: &Ending, hold: Option<Hold>, context: Context, actions: &mut Vec<Action>) {
        match self.record(ending.turn).map(|record| &record.state) {
            // The host shuts down during a wait, which its successor takes up.
            Some(State::Retrying { .. } | State::Asking { .. }) if is_shutdown(ending) => {}
            Some(state) if state.is_open() || *state == State::Deferred => self.assess(ending, hold, context, actions),
            _ if self.last_recorded() >= Some(ending.turn) => {}
            _ => self.assess(ending, hold, context, actions),
        }
    }

    /// Gives the ending a record, which takes the place of any that its turn has.
    pub(super) fn assess(&mut self, ending: &Ending, hold: Option<Hold>, context: Context, actions: &mut Vec<Action>) {
        self.close_earlier(ending);
        let has_record = self.record(ending.turn).is_some();
        let config = self
            .follow_job(ending, context, actions)
            .map(|(config, _)| config)
            .filter(|config| has_record || self.ledger.finish_line.is_some() || is_long_enough(ending, config));
        let config = config.filter(|config| has_record || ending.parent.is_none() || config.can().act_in_turn);
        let Some(config) = config else { return self.pass_over(ending, context, actions) };

        if let Some(mut latest) = self.latest(context, actions).filter(|latest| latest.record.turn == ending.turn) {
            latest.excuse_lateness();
        }
        let earlier = self.records.pop_if(|record| record.turn == ending.turn);
        let shortfall = ending.parent.is_none().then(|| self.ledger.evidence.shortfall(ending)).flatten();
        // No screen may skip an ending that the facts contradict.
        let ask = Some(Ask::of(config)).filter(|ask| *ask != Ask::IfSuspicious || shortfall.is_none());
        let is_cut = |it: &Incident| matches!(it.trouble, Trouble::Repetition { .. }) && !it.attempts.is_empty();
        let was_cut = earlier.as_ref().is_some_and(|earlier| earlier.incidents.iter().any(is_cut));
        let mut assessment = assess_after(was_cut, ending, ask.unwrap_or(Ask::Always), context.now);
        let mut record = self.new_record(ending, config, context.now);
        describe(&mut record, ending, &assessment);
        let may_go_on = shortfall.is_some() || self.ledger.finish_line.is_some();
        record.grounds.asks_to_go_on = may_go_on && crate::builtin::asks_to_go_on(ending);
        record.grounds.shortfall = shortfall;
        record.grounds.is_repeat = self.is_repeat(&record, ending);
        record.grounds.hold = hold_in(config, &assessment).or(hold);
        let (mut tries, mut unanswered) = (JudgeTries::default(), None);
        if let Some(earlier) = earlier {
            if let State::Judging(so_far) = earlier.state {
                tries = so_far;
            }
            // The host has restarted, and the open prompt went with it.
            if let (State::Asking { prompt, .. }, EndReason::Interrupted) = (&earlier.state, &ending.reason) {
                (unanswered, record.symptom) = (Some(prompt.clone()), Symptom::Unanswered);
                if *prompt == Pending::PlanReview || !config.can().end_waits || config.away_seconds == 0 {
                    record.grounds.hold.get_or_insert(Hold::Restarted);
                }
                assessment.conclusion = Conclusion::ByRule(Symptom::Unanswered);
            }
            if let State::Closing(hold) = earlier.state {
                record.grounds.hold = Some(hold);
                // The host logs the guard's own cut as a timeout, and its end of the turn as a refusal.
                match hold {
                    Hold::Looping if record.error.take().is_some() => {
                        (record.symptom, record.reason) = (Symptom::Repetition, String::new())
                    }
                    Hold::TokenLimit if record.symptom == Symptom::CallLoop => record.symptom = Symptom::Unfinished,
                    _ => {}
                }
            }
            record.at = if earlier.state.is_open() { record.at } else { earlier.at };
            record.incidents = earlier.incidents;
        }

        let budget = &mut self.ledger.budget;
        if let (Some(route), Some(_)) = (&ending.state.switch_to, &record.error) {
            record.grounds.is_switching = true;
            budget.follow(route);
        }
        if ending.state.resumed && !budget.resumed && ending.parent.is_none() {
            budget.seat.given_up.get_or_insert(Hold::BudgetLost);
        }
        if record.error.is_none() && ending.reason != EndReason::Interrupted {
            budget.end_outage();
        }
        if ending.parent.is_none() {
            self.ledger.last_recorded = Some(ending.turn);
        }
        self.records.push(record);
        self.on_turn(ending.turn, context, actions, |latest| {
            if let Some(prompt) = unanswered {
                latest.leave_for_user(prompt, true);
            }
            latest.follow(ending, config, assessment.conclusion, tries);
        });
    }

    /// The latest turn whose ending has been given a record.
    pub(super) fn last_recorded(&self) -> Option<Turn> {
        let own = || self.records.iter().rfind(|record| !record.state.is_open()).map(|record| record.turn);
        if self.subagent.is_some() { own() } else { self.ledger.last_recorded }
    }

    fn close_earlier(&mut self, ending: &Ending) {
        self.move_past(ending.turn);
        for record in self.records.iter_mut().filter(|record| record.turn < ending.turn) {
            if let State::Sending { .. } = record.state {
                record.state = State::Held(Hold::Unconfirmed);
            }
        }
    }

    /// An ending that is not checked closes what its turn has opened.
    fn pass_over(&mut self, ending: &Ending, context: Context, actions: &mut Vec<Action>) {
        if let Some(record) = self.records.last_mut().filter(|record| record.turn == ending.turn) {
            record.state = State::Superseded;
        }
        if ending.parent.is_none() {
            self.lose_sight_of_job(ending.request_seq(), context, actions);
        }
    }

    pub(super) fn new_record(&self, seen: &Standing, config: &Config, now: Millis) -> Record {
        Record {
            session: seen.session.clone(),
            turn: seen.turn,
            parent: seen.parent.as_ref().map(|parent| parent.session.clone()),
            job: seen.request_seq(),
            at: now,
            title: self.jobs.last().filter(|_| seen.parent.is_some()).map_or(&seen.title, |job| &job.title).clone(),
            route: seen.route.clone(),
            fallback: self.ledger.budget.fallback().map(str::to_owned),
            rounds_used: self.ledger.budget.rounds(),
            rounds_allowed: config.auto_rounds,
            grounds: Grounds {
                lang: seen.lang(),
                is_pinned: seen.state.keeps_model && seen.parent.is_some(),
                ..Grounds::default()
            },
            ..Record::default()
        }
    }

    fn is_repeat(&self, record: &Record, ending: &Ending) -> bool {
        let repeats = |earlier: &Record| {
            opened(earlier, record)
                && earlier.route == record.route
                && earlier.grounds.fingerprint == record.grounds.fingerprint
        };
        // An error or a crash says nothing of the model.
        let is_models = !matches!(record.symptom.kind(), Kind::Error | Kind::Crash);
        ending.tool_calls == 0 && is_models && self.records.last().is_some_and(repeats)
    }
}

/// Whether a resume of `earlier` opened the turn of `later`.
pub(super) fn opened(earlier: &Record, later: &Record) -> bool {
    matches!(earlier.state, State::Resumed { .. }) && earlier.turn + 1 == later.turn && earlier.job == later.job
}

/// The host has stopped the turn, and the user has not.
pub(super) fn is_shutdown(ending: &Ending) -> bool {
    ending.reason == EndReason::Aborted && !ending.state.stopped
}

/// A stream most often dies in its first step, so `minTurnSteps` never hides that one.
fn is_long_enough(ending: &Ending, config: &Config) -> bool {
    ending.steps <= 1 || ending.steps >= config.min_turn_steps
}

/// Another route may cure a lasting error, but a refusal is never taken to one.
fn hold_in(config: &Config, assessment: &Assessment) -> Option<Hold> {
    match assessment.error.as_ref().map(|error| error.cause.class()) {
        Some(Class::Account | Class::ContextFull | Class::Rejected | Class::Unknown) if config.can().reroute => {
            assessment.hold_but_for_error
        }
        _ => assessment.hold,
    }
}

fn describe(record: &mut Record, ending: &Ending, assessment: &Assessment) {
    record.excerpt = excerpt(&ending.closing.text);
    record.symptom = match &assessment.conclusion {
        Conclusion::ByRule(symptom) => *symptom,
        Conclusion::Builtin(opinion) | Conclusion::Screened(opinion) | Conclusion::AskJudge(opinion) => opinion.symptom,
        Conclusion::LeftAlone(_) | Conclusion::Deferred => Symptom::Unfinished,
    };
    record.error.clone_from(&assessment.error);
    if let (EndReason::Error { code, .. }, Some(error)) = (&ending.reason, &record.error) {
        record.reason = format!("{code}: {}", head(&error.message, EXCERPT_BYTES));
    }
    let grounds = &mut record.grounds;
    grounds.lang = ending.lang();
    grounds.hold_but_for_error = assessment.hold_but_for_error;
    grounds.irreversible = assessment.irreversible;
    grounds.fingerprint = fingerprint(&ending.closing.text, record.symptom.kind());
    grounds.state_token.clone_from(&ending.state.token);
    grounds.has_goal = matches!(ending.state.goal, Some(Goal::Armed | Goal::Disarmed | Goal::Blocked));
    grounds.is_headless = ending.state.headless;
    grounds.work =
        ending.work.iter().flatten().filter(|work| work.for_request).map(|work| work.label.clone()).collect();
    grounds.refused = ending.state.refused;
    grounds.stranded = ending.state.stranded;
    grounds.remaining = ending.todos.iter().take(TODOS_NAMED).map(|todo| head(todo, 120).to_owned()).collect();
}

fn excerpt(text: &str) -> String {
    let text = text.trim();
    let gap = if text.len() > EXCERPT_BYTES { GAP.trim_start() } else { "" };
    format!("{gap}{}", tail(text, EXCERPT_BYTES))
}

/// Spacing, punctuation and letter case make no other ending.
fn fingerprint(text: &str, kind: Kind) -> u32 {
    let words: String = text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    stable_hash(words.bytes().chain([kind as u8]))
}
