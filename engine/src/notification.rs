//! What the user is told of a job. The webhook, the browser and the terminal only word it.

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::config::Topic;
use crate::ending::{SessionId, Turn};
use crate::job::{Job, Outcome, Pending};
use crate::record::{Hold, Kind, Record, State};
use crate::session::Session;
use crate::text::Lang;

/// Its fields are those of the webhook's JSON, and it is stored, so names here are a format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Notification {
    #[serde(rename = "event")]
    pub topic: Topic,
    pub lang: Lang,
    pub cwd: String,
    pub session: SessionId,
    /// With `session`, it names the job.
    pub request_seq: i64,
    /// Set where `turn` is a subagent's.
    pub subagent: Option<SessionId>,
    pub turn: Turn,
    pub at: Millis,
    pub title: String,
    /// The route that it is about.
    pub route: String,
    pub fallback: Option<String>,
    /// Of an ended turn that waits.
    pub kind: Option<Kind>,
    pub hold: Option<Hold>,
    /// The judge's reason or failure, or what went wrong.
    pub detail: String,
    pub excerpt: String,
    /// The turn has not ended, so `excerpt` is what it asks.
    pub open: bool,
    pub rounds_used: u32,
    pub rounds_allowed: u32,
    pub verified: bool,
    /// What the job's calls and checks show, as phrases.
    pub evidence: Vec<String>,
    pub pending: Vec<Pending>,
}

impl Notification {
    pub fn new(topic: Topic, record: &Record, job: &Job, now: Millis) -> Self {
        let (hold, open) = (record.state.hold(), record.state.is_open());
        let asked = if let State::Asking { prompt, .. } = &record.state { Some(prompt) } else { None };
        let asked = asked.filter(|prompt| !job.pending.contains(prompt));
        Self {
            topic,
            lang: record.grounds.lang,
            cwd: job.cwd.clone(),
            session: record.parent.as_ref().unwrap_or(&record.session).clone(),
            request_seq: record.job,
            subagent: record.parent.is_some().then(|| record.session.clone()),
            turn: record.turn,
            at: record.at,
            title: record.title.clone(),
            route: record.route.clone(),
            fallback: record.fallback.clone(),
            kind: (hold.is_some() && !open).then(|| record.symptom.kind()),
            hold,
            detail: record.reason.clone(),
            excerpt: record.excerpt.clone(),
            open,
            rounds_used: record.rounds_used,
            rounds_allowed: record.rounds_allowed,
            verified: job.proof.verified,
            evidence: job.evidence(record.grounds.lang, now),
            pending: job.pending.iter().chain(asked).cloned().collect(),
        }
    }

    /// Whether it is still worth sending, now that its session, or a subagent's of it, stands like this. What has
    /// happened stays true. That a job waits holds only until it is continued, dismissed or replaced.
    pub fn is_true_of(&self, session: &Session) -> bool {
        if matches!(self.topic, Topic::Finished | Topic::Fallback | Topic::JudgeFailing) {
            return true;
        }
        let job = session.jobs.iter().find(|job| job.request_seq == self.request_seq);
        // A question may have been withdrawn since, and is then left on the job.
        let tells_of =
            |pending| self.pending.contains(pending) || self.topic == Topic::NeedsYou && self.pending.is_empty();
        let waits =
            |record: &Record| record.is_waiting() || !record.moved_on && Outcome::of(record) == Outcome::NeedsYou;
        if job.is_some_and(|job| job.pending.iter().any(tells_of)) {
            true
        } else if self.subagent == session.subagent {
            session.record(self.turn).is_some_and(waits)
        } else {
            // The turn is another agent's, and is not at hand.
            session.subagent.is_some() || job.is_some_and(|job| job.outcome.is_open())
        }
    }

    /// A headless session has no title.
    pub fn name(&self) -> &str {
        if self.title.trim().is_empty() { &self.session.0 } else { &self.title }
    }

    pub fn headline(&self, lang: Lang) -> &'static str {
        let (zh, en) = match self.topic {
            Topic::Waiting | Topic::NeedsYou if !self.pending.is_empty() => {
                ("任务需要你：有事项等你决定", "A job needs you: something waits for your decision")
            }
            Topic::Finished if self.verified => ("任务已完成，并通过了验收命令", "A job is finished and verified"),
            Topic::Waiting => ("会话中断，等你继续", "A stalled session waits for you"),
            Topic::GaveUp => ("已停止自动续跑，会话等你处理", "Gave up resuming a session"),
            Topic::JudgeFailing => ("判定模型出错了", "The judge is failing"),
            Topic::NeedsYou => {
                ("任务需要你：模型在提问，或者遇到了阻碍", "A job needs you: the agent asks or is blocked")
            }
            Topic::Finished => ("任务在守卫的帮助下完成了", "A job is finished, with the guard's help"),
            Topic::Fallback if self.fallback.is_none() => {
                ("模型不可用了，守卫会继续尝试", "A model has stopped working, and the guard keeps asking it")
            }
            Topic::Fallback => ("任务改用了另一个模型", "A job has switched to another model"),
        };
        lang.pick(zh, en)
    }
}

/// A failing judge is announced once, and one that comes and goes at most once an hour.
#[derive(Clone, Default)]
pub struct JudgeHealth {
    is_failing: bool,
    announced_at: Option<Millis>,
}

impl JudgeHealth {
    /// Whether this result is to be announced.
    pub fn note(&mut self, has_failed: bool, now: Millis) -> bool {
        let begins = !std::mem::replace(&mut self.is_failing, has_failed) && has_failed;
        let is_news = begins && self.announced_at.is_none_or(|at| now - at >= 3_600_000);
        self.announced_at = is_news.then_some(now).or(self.announced_at);
        is_news
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::job::{Harm, HeldStep};

    fn session(state: State, pending: &[Pending]) -> Session {
        let job = Job { pending: pending.to_vec(), ..Job::default() };
        Session { records: vec![Record { state, ..Record::default() }], jobs: vec![job], ..Session::default() }
    }

    fn told(topic: Topic, session: &Session) -> Notification {
        Notification::new(topic, &session.records[0], &session.jobs[0], 0)
    }

    #[test]
    fn a_wait_is_true_until_the_user_acts_and_what_has_happened_stays_true() {
        let held = session(State::Held(Hold::BudgetSpent), &[]);
        let mut replaced = held.clone();
        replaced.records[0].moved_on = true;
        assert!(told(Topic::GaveUp, &held).is_true_of(&held));
        for later in [replaced, session(State::Dismissed, &[]), Session::default()] {
            let topics = [Topic::Waiting, Topic::GaveUp, Topic::NeedsYou, Topic::Finished, Topic::Fallback];
            assert_eq!(topics.map(|topic| told(topic, &held).is_true_of(&later)), [false, false, false, true, true]);
        }
    }

    #[test]
    fn a_held_command_or_a_withdrawn_question_is_true_while_the_job_goes_on_without_it() {
        let question = Pending::Question { text: "Which one?".into(), options: vec!["a".into(), "b".into()] };
        let step = [Pending::Step(HeldStep::new("git push -f", "/work", Harm::RemoteHistory))];
        let asking = State::Asking { call: 1, prompt: question.clone(), since: 0, is_told: true };
        for (then, left) in [(session(asking, &[]), [question]), (session(State::Running, &step), step.clone())] {
            let told = told(Topic::NeedsYou, &then);
            assert_eq!(told.pending, left);
            assert!(told.is_true_of(&then) && told.is_true_of(&session(State::Closed, &left)));
            assert!(!told.is_true_of(&session(State::Running, &[])));
        }
    }

    #[test]
    fn a_subagents_turn_says_nothing_of_its_parents() {
        let subagent = Session { subagent: Some("child".into()), ..session(State::Running, &[]) };
        assert!(told(Topic::Waiting, &session(State::Held(Hold::Stuck), &[])).is_true_of(&subagent));
    }
}
