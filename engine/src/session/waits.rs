//! Every wait has an end: for the user's answer or approval, and for background work.

use super::latest::TIMER_SLACK;
use super::{Action, Context, LatestTurn, Session, Then};
use crate::Millis;
use crate::config::{Config, Topic};
use crate::ending::{CallId, Ending, Standing, Work};
use crate::evidence::Shortfall;
use crate::incident::{Remedy, Trouble};
use crate::job::Pending;
use crate::record::{Hold, State, Symptom};
use crate::resume_text::cancelled_text;
use crate::text::clip_middle;

/// A prompt that is answered sooner has a user who is watching, and is no news.
const NEWS_AFTER: Millis = 5_000;

impl Session {
    pub(super) fn prompting(
        &mut self,
        seen: &Standing,
        call: CallId,
        prompt: &Pending,
        context: Context,
        actions: &mut Vec<Action>,
    ) {
        let Some((config, _)) = self.follow_open_turn(seen, context, actions).filter(|_| !seen.state.editor) else {
            return;
        };
        self.open_record(seen, config, context);
        self.on_turn(seen.turn, context, actions, |latest| {
            // The host repeats a prompt to a new child.
            if !matches!(&latest.record.state, State::Asking { prompt: known, .. } if known == prompt) {
                let lang = latest.record.grounds.lang;
                latest.note_event(&Trouble::Question { text: clip_middle(&prompt.line(lang), 300) });
                latest.record.excerpt = prompt.words(lang).1;
                latest.record.state =
                    State::Asking { call, prompt: prompt.clone(), since: context.now, is_told: false };
            }
            if let State::Asking { call: known, .. } = &mut latest.record.state {
                *known = call;
            }
            latest.keep_asking();
        });
    }
}

impl LatestTurn<'_> {
    /// How long a question waits before the job goes on without it, if it ever does.
    fn away_millis(&self) -> Option<Millis> {
        let config =
            self.permission(|config| [(!config.can().end_waits || config.allow_premature_stop, Hold::Stuck)]).ok()?;
        (config.away_seconds > 0).then(|| Millis::from(config.away_seconds) * 1000)
    }

    /// When the wait for an answer is over, if it has an end.
    fn answer_due(&self) -> Option<Millis> {
        match &self.record.state {
            State::Asking { prompt, since, .. } if *prompt != Pending::PlanReview => Some(since + self.away_millis()?),
            State::AwaitsAnswer { due } => Some(*due),
            _ => None,
        }
    }

    /// Tells the user of the open prompt or withdraws it, whichever is due, and sets the timer for the next.
    pub(super) fn keep_asking(&mut self) {
        let State::Asking { call, prompt, since, is_told } = self.record.state.clone() else { return };
        let now = self.context.now;
        let withdrawal = self.answer_due();
        if withdrawal.is_some_and(|due| due <= now) {
            self.record.state = State::Running;
            self.record.excerpt.clear();
            self.note_remedies(&[Remedy::Cancel]);
            self.leave_for_user(prompt, !is_told);
            // From here on the job runs because of the guard.
            self.ledger.gate.is_on = true;
            return self.order(call, None, Then::Cancel { text: cancelled_text(None, self.record.grounds.lang) });
        }
        let news = (!is_told).then_some(since + NEWS_AFTER);
        if news.is_some_and(|due| due <= now) {
            self.record.state = State::Asking { call, prompt, since, is_told: true };
            self.notify(Topic::NeedsYou);
        }
        if let Some(due) = news.filter(|due| *due > now).into_iter().chain(withdrawal).min() {
            self.wake_at(due);
        }
    }

    /// A wait for an answer is overdue only where the machine slept or the host was down, when nobody could answer.
    /// Says whether it has begun again for that reason.
    pub(super) fn wait_afresh(&mut self) -> bool {
        let now = self.context.now;
        let is_overdue = self.answer_due().is_some_and(|due| now - due > TIMER_SLACK);
        let Some(away) = self.away_millis().filter(|_| is_overdue) else { return false };
        match &mut self.record.state {
            State::Asking { since, .. } => {
                *since = now;
                self.keep_asking();
            }
            State::AwaitsAnswer { due } if !self.record.grounds.is_headless => {
                *due = now + away;
                self.wake_at(now + away);
            }
            _ => return false,
        }
        true
    }

    /// The turn has ended on a question. Says whether the job will go on without the answer, as it has work left.
    pub(super) fn await_answer(&mut self) -> bool {
        let grounds = &self.record.grounds;
        let has_work_left = grounds.shortfall.as_ref().is_some_and(|shortfall| *shortfall != Shortfall::Untested);
        let Some(away) = self.away_millis().filter(|_| has_work_left && grounds.hold.is_none()) else { return false };
        let due = self.context.now + if grounds.is_headless { 0 } else { away };
        if !self.ledger.budget.confront("unanswered") {
            return false;
        }
        self.record.state = State::AwaitsAnswer { due };
        self.wake_at(due);
        true
    }

    pub(super) fn go_on_unanswered(&mut self) {
        self.record.state = State::Closed;
        if self.away_millis().is_none() {
            return;
        }
        if !self.record.grounds.asks_to_go_on {
            self.leave_for_user(Pending::Question { text: self.record.excerpt.clone(), options: Vec::new() }, false);
        }
        self.stall(Symptom::Unanswered);
    }

    /// The turn has ended, and waits for its background work.
    pub(super) fn defer(&mut self, ending: &Ending, config: &Config) {
        self.record.state = State::Deferred;
        let (now, limit) = (self.context.now, Millis::from(config.idle_seconds) * 1000);
        // Where the guard acts in a subagent's turn, that has its own end.
        let silence_of =
            |work: &Work| if work.is_command || !config.can().act_in_turn { work.silent_seconds } else { 0 };
        let silences = ending.work.iter().flatten().filter(|work| work.for_request).map(silence_of);
        let silence = (Millis::from(silences.min().unwrap_or(0)) * 1000).min(now - self.record.at);
        if limit == 0 {
            return;
        }
        if silence < limit {
            return self.wake_at(now + limit - silence);
        }
        if !config.can().end_waits {
            self.record.grounds.hold.get_or_insert(Hold::Stuck);
        }
        self.stall(Symptom::WedgedWork);
    }
}
