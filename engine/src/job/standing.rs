//! How a job stands in a list of jobs, and which jobs may be continued together.

use super::{Job, Outcome};
use crate::Millis;
use crate::provider_error::{Cause, Class};
use crate::record::{Family, Grounds, Hold, Record, State, Symptom, Verdict};
use crate::text::Lang;

impl Job {
    pub const MOST_URGENT: u8 = 2;

    /// A list has the jobs that wait for the user first, then the running ones, then the rest.
    pub fn urgency(&self) -> u8 {
        match self.outcome {
            Outcome::NeedsYou | Outcome::GaveUp => Self::MOST_URGENT,
            Outcome::Unknown if self.hold.is_some() => Self::MOST_URGENT,
            Outcome::Running => 1,
            Outcome::Finished | Outcome::Unknown | Outcome::Stopped | Outcome::Replaced => 0,
        }
    }

    /// A headless session has no title.
    pub fn name(&self) -> &str {
        [&self.title, &self.request].into_iter().find(|name| !name.trim().is_empty()).unwrap_or(&self.session.0)
    }

    /// Its outcome, with "finished" told apart from "verified".
    pub fn badge(&self, lang: Lang) -> &'static str {
        let is_verified = self.outcome == Outcome::Finished && self.proof.verified;
        if is_verified { lang.pick("已验证完成", "Verified") } else { self.outcome.words(lang) }
    }

    /// What its calls and checks show, as phrases.
    pub fn evidence(&self, lang: Lang, now: Millis) -> Vec<String> {
        let running =
            self.still_running.iter().map(|work| format!("{}{work}", lang.pick("仍在运行：", "Still running: ")));
        self.proof.words(self.outcome == Outcome::Finished, lang, now).into_iter().chain(running).collect()
    }

    pub fn end(&self, now: Millis) -> Millis {
        self.started_at.max(if self.outcome == Outcome::Running { now } else { self.updated_at })
    }

    /// Why it waits, or has no verdict. It holds a model's own text.
    pub fn why(&self, lang: Lang) -> Option<String> {
        let cause = self.cause.map(|cause| format!("{}{}", cause.words(lang), lang.pick("。", ".")));
        let (open, close) = lang.pick(('「', '」'), ('“', '”'));
        let detail = (!self.detail.is_empty()).then(|| format!("{open}{}{close}", self.detail));
        let holds = [self.hold, self.caution].into_iter().flatten().map(|hold| hold.why(lang).to_owned());
        let shortfall = self.shortfall.as_ref().map(|shortfall| shortfall.words(lang));
        let parts: Vec<_> = cause.into_iter().chain(shortfall).chain(holds).chain(detail).collect();
        (self.outcome != Outcome::Running && !parts.is_empty()).then(|| parts.join(lang.pick("", " ")))
    }
}

/// What several jobs may have stopped for, so that one click can continue them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SharedCause {
    Error(Cause),
    Hold(Hold),
}

impl Grounds {
    /// A reason of safety not to go on, whichever reason is given.
    pub(super) fn caution(&self) -> Option<Hold> {
        let holds = [self.hold, self.hold_but_for_error, self.irreversible.then_some(Hold::Irreversible)];
        holds.into_iter().flatten().find(|hold| hold.family() == Family::Safety)
    }
}

impl Record {
    /// `None` unless it waits, and wherever the user should look at the session before it goes on.
    pub fn shared_cause(&self) -> Option<SharedCause> {
        let (&State::Held(hold), Some(Verdict::Continue), false) = (&self.state, self.verdict(), self.moved_on) else {
            return None;
        };
        let cause = self.error.as_ref().map(|error| error.cause);
        let needs_a_look = hold.family() == Family::Safety
            || self.grounds.caution().is_some()
            || self.grounds.hold.is_some() && self.grounds.is_incomplete
            || self.symptom == Symptom::Partial
            || matches!(hold, Hold::Cancelled | Hold::Unconfirmed | Hold::StateChanged)
            || cause.is_some_and(|cause| matches!(cause.class(), Class::Refused | Class::Rejected | Class::Unknown));
        (!needs_a_look).then(|| cause.map_or(SharedCause::Hold(hold), SharedCause::Error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{Config, Field, Values};
    use crate::ending::{Closing, EndReason, Ending, HostState, Standing};
    use crate::session::{Context, HostEvent, Session};

    fn shared_cause(mode: &str, error: Option<&str>, text: &str, state: HostState) -> Option<SharedCause> {
        let values = Values::from([
            (Field::Mode, mode.into()),
            (Field::WatchRoutes, ["relay/fast"].into()),
            (Field::JudgeProvider, "builtin".into()),
        ]);
        let reason = error.map(|message| EndReason::Error { code: "HTTP".into(), message: message.into() });
        let (reason, closing) = (reason.unwrap_or_default(), Closing { text: text.into(), ..Closing::default() });
        let standing = Standing { turn: 1, steps: 1, route: "relay/fast".into(), state, ..Standing::default() };
        let ending = Ending { standing, reason, closing, ..Ending::default() };
        let (mut session, config) = (Session::default(), Config::read(&values).unwrap());
        let context = Context { config: Some(&config), all_paused: false, now: 0 };
        session.handle(&HostEvent::TurnEnded(Box::new(ending)).into(), context).unwrap();
        assert!(session.records[0].is_waiting(), "{mode} {error:?} {text}");
        session.records[0].shared_cause()
    }

    #[test]
    fn a_safety_hold_is_never_continued_with_others_even_behind_an_error() {
        let (spent, plain) = (Some("402 Insufficient Balance"), HostState::default);
        for mode in ["suggest", "auto-continue", "overnight"] {
            assert_eq!(shared_cause(mode, spent, "", plain()), Some(SharedCause::Error(Cause::NoBalance)));
            assert_eq!(shared_cause(mode, spent, "", HostState { refused: true, ..plain() }), None);
            assert_eq!(shared_cause(mode, spent, "", HostState { plan_mode: true, ..plain() }), None);
            assert_eq!(shared_cause(mode, Some("400 Content Exists Risk"), "", plain()), None);
            for error in [None, spent] {
                assert_eq!(shared_cause(mode, error, "Now let me force-push it to main:", plain()), None);
            }
        }
        let suggested = shared_cause("suggest", None, "Now let me patch it:", plain());
        assert_eq!(suggested, Some(SharedCause::Hold(Hold::SuggestMode)));
    }
}
