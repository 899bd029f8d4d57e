//! What one sentence says about who acts next.

use std::cell::OnceCell;

use super::cues::step::*;
use super::cues::turn::{
    ASKS, ASKS_NOTHING, BLOCKED, CONDITION, DECLINES, INTERROGATIVE, LATER, NO_ORDER, OFFERS, THEN_I, TO_USER,
    USER_FIRST,
};
use super::cues::work::{DEED, DELIVERS, DONE, HOLD_ON, RUNNING, SERVING, WAIT_FOR_OTHERS, WAITS_FOR};
use crate::language::cue::Cue;
use crate::language::sentence::{Sentence, Stop, last_clause};
use crate::language::verbs;
use crate::text::is_han;

/// How a sentence names a step of the agent's, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// "Now run the tests", 先跑测试. It may be said to the user.
    Unowned,
    /// "I'll patch those", 我会改掉. It may be meant for later.
    Promised,
    /// "Checking the logs", 正在重建索引.
    UnderWay,
    /// "Let me check", 我这就去查.
    Immediate,
}

/// How a sentence leaves the next move to somebody else, or to another time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handover {
    Asks,
    Offers,
    Blocked,
    Declines,
    Later,
}

/// A sentence and its readings, each worked out when a rule first needs it.
pub struct Said<'a> {
    pub sentence: &'a Sentence,
    step: OnceCell<Option<Step>>,
    handover: OnceCell<Option<Handover>>,
    bids_wait: OnceCell<bool>,
}

impl<'a> Said<'a> {
    pub fn new(sentence: &'a Sentence) -> Self {
        Self { sentence, step: OnceCell::new(), handover: OnceCell::new(), bids_wait: OnceCell::new() }
    }

    pub fn has(&self, cue: &Cue) -> bool {
        cue.is_in(&self.sentence.plain)
    }

    pub fn step(&self) -> Option<Step> {
        *self.step.get_or_init(|| announced(self.sentence).max(is_under_way(self.sentence).then_some(Step::UnderWay)))
    }

    pub fn handover(&self) -> Option<Handover> {
        *self.handover.get_or_init(|| handovers(self.sentence).find(|&handover| !self.overrides(handover)))
    }

    /// Whether it tells the user to wait for a result.
    pub fn bids_wait(&self) -> bool {
        *self.bids_wait.get_or_init(|| (self.has(&HOLD_ON) && !self.has(&WAIT_FOR_OTHERS)) || self.has(&DELIVERS))
    }

    /// Whether it says that something other than the agent is at work, or is waited for.
    pub fn claims_running(&self) -> bool {
        (self.has(&RUNNING) && !self.has(&SERVING))
            || (self.has(&WAITS_FOR) && (trails_off(self.sentence) || self.has(&I_AM)))
    }

    /// Whether it tells of work that was done.
    pub fn reports(&self) -> bool {
        self.has(&DONE) || self.has(&DEED)
    }

    /// Whether the step only looks at something, which even a plan or an answer may need.
    pub fn inquires(&self) -> bool {
        self.sentence.clauses().any(|clause| INQUIRY.is_in(clause))
    }

    /// Whether its own words put the step at this very moment, as those of a plan never do.
    pub fn is_at_once(&self) -> bool {
        self.has(&AT_ONCE) || (self.step() == Some(Step::UnderWay) && trails_off(self.sentence))
    }

    /// "I can't see it from here, so let me open the file" hands nothing over.
    fn overrides(&self, handover: Handover) -> bool {
        let can_yield = match handover {
            Handover::Asks => false,
            Handover::Offers => !self.has(&CONDITION) && !self.sentence.plain.contains("或者"),
            Handover::Blocked | Handover::Declines => !self.has(&CONDITION),
            // The day is then the step's topic: "Let me go through Tuesday's commits".
            Handover::Later => self.sentence.plain.contains("let me "),
        };
        can_yield && self.step() == Some(Step::Immediate)
    }
}

/// The strongest first.
fn handovers(sentence: &Sentence) -> impl Iterator<Item = Handover> {
    let is_unmarked = || {
        sentence.stop != Stop::Colon
            && !sentence.text.ends_with(['.', '。', '!', '！'])
            && INTERROGATIVE.is_in(&sentence.plain)
    };
    // "Let me check the hook: does it end there?" asks what the look is to answer.
    let is_a_question = (sentence.stop == Stop::Question || is_unmarked())
        && (!INQUIRY.is_in(&sentence.plain) || TO_USER.is_in(&sentence.plain));
    let mut clauses: Vec<_> = sentence.clauses().filter(|clause| !ASKS_NOTHING.is_in(clause)).collect();
    let asks = is_a_question || user_goes_first(&clauses.join(", "));
    clauses.retain(|clause| !INQUIRY.is_in(clause));
    let plain = clauses.join(", ");
    let cues = [
        (&ASKS, Handover::Asks),
        (&BLOCKED, Handover::Blocked),
        (&OFFERS, Handover::Offers),
        (&DECLINES, Handover::Declines),
        (&LATER, Handover::Later),
    ];
    let found = cues.into_iter().filter(move |(cue, _)| cue.is_in(&plain)).map(|(_, handover)| handover);
    asks.then_some(Handover::Asks).into_iter().chain(found)
}

/// "Plug it in and I'll retry", 再发一次，我马上处理.
pub fn user_goes_first(plain: &str) -> bool {
    let Some(before) = THEN_I.before(plain) else { return false };
    let is_own = before.replace("给我", "").contains('我')
        || before.split([' ', '\'']).any(|word| word == "i")
        || LET_ME.is_in(before);
    !is_own && !HOLD_ON.is_in(before) && (USER_FIRST.is_in(before) || is_an_order(last_clause(before)))
}

pub fn is_an_order(clause: &str) -> bool {
    let clause = clause.trim_start_matches("so ").trim_start_matches("just ").trim_start_matches("please ");
    !clause.is_empty() && clause.is_ascii() && !NO_ORDER.is_in(clause)
}

fn announced(sentence: &Sentence) -> Option<Step> {
    // A comma may follow the opening word: "Now, I'll…", 接下来，修改配置.
    let is_opener =
        |word: &str| ["next", "next up", "first"].contains(&word) || NOW_THEN.skip(&format!("{word} ")).is_empty();
    let joined = sentence.plain.split_once(", ").filter(|(first, _)| is_opener(first));
    let joined = joined.map(|(first, rest)| format!("{first}{}{rest}", if first.is_ascii() { " " } else { "" }));
    let plain = joined.as_deref().unwrap_or(&sentence.plain);
    // Only at a sentence's start do "will" and "need" go without their subject.
    let clauses = plain.split(", ").enumerate().filter(|(index, clause)| {
        *index == 0 || *clause == "will do" || !(clause.starts_with("will ") || clause.starts_with("need "))
    });
    let step = clauses.filter_map(|(_, clause)| in_clause(OPENER.skip(clause))).max()?;
    let is_told_of = !LET_ME.is_in(plain) && !plain.contains("让我") && ACCOUNT.is_in(plain);
    let is_not_own = step == Step::Unowned && (USERS_STEP.is_in(plain) || OUTCOME.is_in(plain));
    (!is_told_of && !is_not_own).then_some(step)
}

fn in_clause(clause: &str) -> Option<Step> {
    if EMBEDDED.is_in(clause) && !LEADS_ON.is_in(clause) {
        return None;
    }
    if KEEPS_ON.is_in(clause) {
        return Some(Step::Promised);
    }
    if let Some(rest) = LET_ME.after(clause) {
        // 让我 is also "makes me".
        let has_verb = rest.is_ascii()
            || verbs::is_within(rest)
            || rest.starts_with(['想', '开', '与', '和'])
            || rest.contains("一下");
        return (LEADS_TO_WORK.is_in(rest) || (has_verb && !NO_WORK.is_in(rest) && !NO_WORK.is_in(ADVERBS.skip(rest))))
            .then_some(Step::Immediate);
    }
    let own_words = LOOKS_AT.before(clause).unwrap_or(clause);
    if PAST.is_in(own_words) {
        return None;
    }
    if let Some(rest) = I_AM_ABOUT_TO.after(clause) {
        // 现在我有三份 and 现在我在出错时都会重试 say how things stand.
        let is_a_state = clause.starts_with("现在")
            && ADVERBS.skip(rest) == rest
            && !rest.starts_with('把')
            && STATE.is_in(own_words);
        return (!is_a_state && (is_work(rest, true) || own_words != clause)).then_some(Step::Immediate);
    }
    if let Some(rest) = I_WILL.after(clause) {
        // 我会 alone tells of a skill or a habit.
        let is_habit = clause.starts_with("我会")
            && !rest.is_empty()
            && ADVERBS.skip(rest) == rest
            && !rest.starts_with(['把', '从']);
        let is_now = rest.is_ascii() && AT_ONCE.is_in(rest);
        let step = if is_now { Step::Immediate } else { Step::Promised };
        return (is_work(rest, is_now || rest.ends_with(" away")) && !is_habit).then_some(step);
    }
    if UP_NEXT.is_in(clause) && !verbs::opens_as_gerund(clause) {
        return Some(Step::Unowned);
    }
    if STATE.is_in(own_words) {
        return None;
    }
    if let Some(rest) = SETTING_OFF.after(clause) {
        return (rest.is_ascii() || is_work(rest, false) || rest.starts_with(['第', '下'])).then_some(Step::Promised);
    }
    // Many English verbs are nouns too, as in "Now search ignores case". The next word shows which.
    let rest = NOW_THEN.after(clause)?;
    let words = ADVERBS.skip(rest);
    let is_a_noun = words.split(' ').skip(1).take(2).any(|word| word.ends_with('s')) && words.split(' ').count() > 2;
    let has_object = !clause.is_ascii() || VERB_AND_OBJECT.is_in(words) || !is_a_noun;
    ((verbs::opens(words) || verbs::opens(rest)) && has_object).then_some(Step::Unowned)
}

/// No list holds every verb, so where the time is sure, any verb with an object will do.
fn is_work(rest: &str, is_sure: bool) -> bool {
    let words = ADVERBS.skip(rest);
    let has_verb = if words.contains(is_han) { verbs::is_within(words) } else { verbs::opens(words) };
    let is_named =
        words.is_empty() || has_verb || words.starts_with("need to ") || (is_sure && VERB_AND_OBJECT.is_in(words));
    is_named && !NO_WORK.is_in(words)
}

/// A remark in brackets may follow the dots.
pub fn trails_off(sentence: &Sentence) -> bool {
    let before_remark = sentence.text.rsplit_once(['(', '（']).map(|(words, _)| words.trim_end());
    matches!(sentence.stop, Stop::Ellipsis | Stop::Colon)
        || before_remark.is_some_and(|words| words.ends_with("..") || words.ends_with('…'))
}

fn is_under_way(sentence: &Sentence) -> bool {
    let clauses: Vec<_> = sentence.clauses().map(|clause| OPENER.skip(clause)).collect();
    let trails_off = trails_off(sentence);
    clauses.iter().enumerate().any(|(index, clause)| {
        if clause.contains(is_han) {
            return is_under_way_in_chinese(clause, trails_off);
        }
        let subject = I_AM.after(clause).filter(|_| !EMBEDDED.is_in(clause) || LEADS_ON.is_in(clause));
        let words = ADVERBS.skip(subject.unwrap_or(clause));
        let is_gerund = words.split(' ').next().is_some_and(|verb| verb.ends_with("ing") && !verb.ends_with("thing"));
        if !is_gerund || (index > 0 && *clause == "starting now") || NOT_AN_ACT.is_in(words) {
            return false;
        }
        let is_now = AT_ONCE.is_in(clause);
        // Beside another clause an -ing form is mostly a participle: "Looking at the log, it exits early".
        let stands_alone = index == 0 && clauses[1..].iter().all(|next| GOES_ON.is_in(next));
        let is_a_step =
            || (trails_off || is_now || stands_alone) && !PREDICATE.is_in(SUBORDINATOR.before(words).unwrap_or(words));
        (verbs::opens_as_gerund(words) || (is_now && words.split(' ').count() > 3))
            && (subject.is_some() || is_a_step())
    })
}

fn is_under_way_in_chinese(clause: &str, trails_off: bool) -> bool {
    let Some(rest) = I_AM.after(clause) else {
        // 导入中…
        let stem = clause.strip_suffix('中').filter(|stem| !stem.contains(['在', '从', '到']) && !PAST.is_in(stem));
        return trails_off && stem.is_some_and(verbs::is_within);
    };
    // A bare 在 is mostly a place, but not in 在弄了.
    let has_verb = if clause.contains("正在") {
        verbs::is_within(rest) || trails_off
    } else {
        (clause.contains("还在") || clause.ends_with(['了', '呢', '中'])) && verbs::opens(rest)
    };
    has_verb && !NO_WORK.is_in(rest) && (trails_off || !NOT_AN_ACT.is_in(rest))
}
