//! From a record to its verdict: by rule, by the built-in judge or by a model.

use super::{Action, Case, Judgement};
use crate::config::{Config, Judge, JudgeScope};
use crate::ending::Ending;
use crate::judge::prompt::Prompt;
use crate::record::{Basis, Hold, Status, Symptom, Verdict};
use crate::{builtin, irreversible};

impl Case<'_> {
    pub(super) fn stalled_by_rule(&mut self, ending: &Ending, symptom: Symptom, hold: Option<Hold>) {
        self.note_holds(ending, hold);
        self.record.symptom = symptom;
        self.conclude(Verdict::Continue, Basis::Rule);
    }

    pub(super) fn put_to_judge(&mut self, ending: &Ending, config: &Config, hold: Option<Hold>) {
        self.note_holds(ending, hold);
        let opinion = builtin::judge(ending);
        // A rule has seen that this is no proper reply, though a model judge still has the last word.
        let is_broken = matches!(hold, Some(Hold::Repetition | Hold::CannotSucceed));
        let verdict = if is_broken { Verdict::Continue } else { opinion.verdict };
        self.record.facts.suspected = verdict == Verdict::Continue;
        if self.record.symptom == Symptom::Unfinished && opinion.symptom.kind() == Symptom::Unfinished.kind() {
            self.record.symptom = opinion.symptom;
        }

        let is_screened = config.judge_scope == JudgeScope::Suspicious && opinion.plainly_finished && !is_broken;
        let basis = match &config.judge {
            Judge::Builtin => Basis::Builtin,
            Judge::Model(_) if is_screened => Basis::Screened,
            Judge::Model(judge) => {
                let prompt = Prompt::new(ending, config.max_history_messages);
                let (turn, judge, timeout_ms) = (ending.turn, judge.clone(), config.judge_timeout_ms);
                return self.actions.push(Action::AskJudge { turn, prompt, judge, timeout_ms });
            }
        };
        if verdict == opinion.verdict {
            self.record.reason = opinion.reason;
        }
        self.conclude(verdict, basis);
    }

    pub(super) fn judged(&mut self, Judgement { reply, cost }: &Judgement) {
        self.record.cost = Some(*cost);
        let (verdict, reason) = match reply {
            Ok(reply) => (reply.verdict, &reply.reason),
            Err(failure) => (Verdict::Failed, failure),
        };
        self.record.reason.clone_from(reason);
        match reply.as_ref().ok().and_then(|reply| reply.hold) {
            Some(Hold::Irreversible) => self.record.facts.irreversible = true,
            Some(hold) => {
                self.record.facts.hold.get_or_insert(hold);
                if hold == Hold::Partial {
                    self.record.symptom = Symptom::Partial;
                }
            }
            None => {}
        }
        self.conclude(verdict, Basis::Model);
    }

    fn note_holds(&mut self, ending: &Ending, hold: Option<Hold>) {
        self.record.facts.hold = hold;
        self.record.facts.irreversible = irreversible::is_announced(ending);
    }

    fn conclude(&mut self, verdict: Verdict, basis: Basis) {
        (self.record.verdict, self.record.basis) = (Some(verdict), Some(basis));
        if basis == Basis::Builtin && self.record.symptom == Symptom::Partial {
            self.record.facts.hold.get_or_insert(Hold::Partial);
        }
        match verdict {
            Verdict::Continue => self.resume_or_hold(),
            Verdict::Failed if self.record.facts.suspected => self.hold(Hold::JudgeFailed),
            Verdict::Finished | Verdict::Uncertain | Verdict::Failed => self.record.status = Status::Closed,
        }
    }
}
