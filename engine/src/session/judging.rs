//! From an assessment to a verdict: by rule, by the built-in judge or by a model.

use super::{Action, Judgement, LatestTurn};
use crate::assess::Conclusion;
use crate::builtin::Opinion;
use crate::config::{Config, Judge, Topic};
use crate::ending::Ending;
use crate::incident::{Effect, Remedy, Trouble};
use crate::job::back_off;
use crate::judge::failure::JudgeFailure;
use crate::judge::prompt::Prompt;
use crate::judge::reply::Reply;
use crate::provider_error::Cause;
use crate::record::{Hold, JudgeTries, Ruling, Source, State, Symptom, Verdict, Veto};

impl LatestTurn<'_> {
    pub(super) fn follow(&mut self, ending: &Ending, config: &Config, conclusion: Conclusion, tries: JudgeTries) {
        let ruling = |Opinion { verdict, rule, awaits_user, reason, .. }, source: fn(_) -> Source| {
            (Ruling { verdict, source: source(Some(rule.to_owned())), awaits_user }, reason)
        };
        let has_progressed = ending.parent.is_none() && self.ledger.evidence.end_turn();
        match conclusion {
            Conclusion::LeftAlone(Veto::OnPurpose) => self.finish(State::LeftAlone(Veto::OnPurpose)),
            Conclusion::LeftAlone(Veto::Goal) => self.end_round(ending, config, has_progressed),
            Conclusion::LeftAlone(veto) => self.record.state = State::LeftAlone(veto),
            Conclusion::Deferred => self.defer(ending, config),
            Conclusion::ByRule(_) => self.stall(self.record.symptom),
            Conclusion::Builtin(opinion) => self.take_opinion(ruling(opinion, |rule| Source::Builtin { rule })),
            Conclusion::Screened(opinion) => self.take_opinion(ruling(opinion, |rule| Source::Screened { rule })),
            Conclusion::AskJudge(opinion) => {
                self.record.grounds.standby = Some(ruling(opinion, |rule| Source::Builtin { rule }));
                self.record.state = State::Judging(JudgeTries { again_at: None, ..tries });
                if let Judge::Model(judge) = &config.judge {
                    let prompt = Prompt::new(ending, config.max_history_messages);
                    let (turn, judge, timeout_ms) = (ending.turn, judge.clone(), config.judge_timeout_ms);
                    self.actions.push(Action::AskJudge { turn, prompt, judge, timeout_ms });
                }
            }
        }
    }

    /// A stall that needs no judge.
    pub(super) fn stall(&mut self, symptom: Symptom) {
        self.record.symptom = symptom;
        self.conclude(Ruling { verdict: Verdict::Continue, source: Source::Rule, awaits_user: false });
    }

    fn take_opinion(&mut self, (ruling, reason): (Ruling, String)) {
        if self.record.symptom == Symptom::Partial {
            self.record.grounds.hold.get_or_insert(Hold::Partial);
        }
        self.record.reason = reason;
        self.conclude(ruling);
    }

    pub(super) fn judged(&mut self, Judgement { reply, cost }: &Judgement) {
        let State::Judging(tries @ JudgeTries { again_at: None, .. }) = self.record.state else { return };
        let source = Source::Model { cost: *cost };
        match reply {
            Ok(reply) => self.take_reply(reply, source, tries),
            Err(failure) => self.judge_failed(failure, source, tries),
        }
    }

    fn take_reply(&mut self, reply: &Reply, source: Source, tries: JudgeTries) {
        self.actions.push(Action::JudgeResult(None));
        if tries.failures > 0 {
            super::incidents::close_attempts(self.record, Effect::Recovered);
        }
        let grounds = &mut self.record.grounds;
        match reply.hold {
            Some(Hold::Irreversible) => grounds.irreversible = true,
            hold => grounds.hold = grounds.hold.or(hold),
        }
        let asks = grounds.standby.take().is_some_and(|(ruling, _)| ruling.awaits_user);
        if reply.hold == Some(Hold::Partial) {
            self.record.symptom = Symptom::Partial;
        }
        self.record.reason.clone_from(&reply.reason);
        self.conclude(Ruling { verdict: reply.verdict, source, awaits_user: reply.awaits_user.unwrap_or(asks) });
    }

    fn judge_failed(&mut self, failure: &JudgeFailure, source: Source, tries: JudgeTries) {
        let (config, now, can) = (self.context.config, self.context.now, self.context.can());
        let is_missing_default =
            failure.cause() == Some(Cause::UnknownModel) && config.is_some_and(Config::has_default_judge);
        self.record.reason = failure.words(self.record.grounds.lang);
        if !is_missing_default {
            self.actions.push(Action::JudgeResult(Some((failure.clone(), self.notification(Topic::JudgeFailing)))));
        }
        let since = tries.failing_since.unwrap_or(now);
        let end = since + config.map_or(0, Config::outage_millis);
        match self.record.grounds.standby.take() {
            // A subagent's turn is held open for its verdict.
            Some(opinion)
                if is_missing_default || can.outlast && (failure.is_lasting() || self.record.parent.is_some()) =>
            {
                self.take_opinion(opinion)
            }
            // A failing judge is an outage too, unless a finish line can answer in its place.
            _ if can.outlast && now < end && self.ledger.finish_line.is_none() => {
                let at = end.min(now + back_off(tries.failures, self.seed()));
                self.note_trouble(&Trouble::JudgeFailure);
                self.note_remedies(&[Remedy::Wait { until: at }]);
                let failures = tries.failures + 1;
                self.record.state =
                    State::Judging(JudgeTries { failures, failing_since: Some(since), again_at: Some(at) });
                self.wake_at(at);
            }
            standby => {
                self.conclude(Ruling { verdict: Verdict::Failed, source, awaits_user: false });
                let is_suspected = standby.is_some_and(|(ruling, _)| ruling.verdict == Verdict::Continue);
                self.record.grounds.is_suspected = is_suspected;
                if is_suspected && self.record.state == State::Closed {
                    self.hold(Hold::JudgeFailed);
                }
            }
        }
    }

    fn conclude(&mut self, ruling: Ruling) {
        let verdict = ruling.verdict;
        self.record.ruling = Some(Ruling { awaits_user: ruling.awaits_user && verdict == Verdict::Finished, ..ruling });
        self.record.state = State::Closed;
        if verdict == Verdict::Continue { self.resume_or_hold() } else { self.finish(State::Closed) }
    }
}
