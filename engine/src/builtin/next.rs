//! The tests of the rules that ask who acts next, when, and on what condition.

use super::cues::form::ACKNOWLEDGES;
use super::cues::request::*;
use super::cues::step::*;
use super::cues::turn::{CONDITION, OTHERS_MOVE, STUCK};
use super::cues::work::{ALL_DONE, DELIVERS, DONE, FAULT, HOLD_ON, LEFT_TO_DO, NONE_LEFT, PART_DONE, WAITS_FOR};
use super::form::quote;
use super::reading::Reading;
use super::rules::Evidence;
use super::said::{Handover, Said, Step, is_an_order, trails_off};
use crate::language::prose::Place;
use crate::language::sentence::Stop;
use crate::language::verbs;
use crate::markup::written;

pub fn part_delivery(r: &Reading) -> Evidence {
    let has_todos = !r.ending.todos.is_empty();
    let tells = |said: &Said| (said.has(&LEFT_TO_DO) && r.asked_for(&SEVERAL)) || (has_todos && said.has(&PART_DONE));
    let left = r.within(3, |said| tells(said) && !said.has(&NONE_LEFT))?;
    let has_reason = r.passage.iter().any(|said| match said.handover() {
        Some(Handover::Asks | Handover::Offers) => !r.asked_for(&NO_STOPPING),
        handover => handover.is_some() || said.claims_running() || said.has(&STUCK),
    });
    let was_wanted = r.asked_for_no_work()
        || r.asked_for(&STATUS)
        || r.was_a_question()
        || (r.asked_for(&RESTRAINT) && !r.asked_for(&NO_STOPPING));
    (r.has_called() && r.step().is_none() && !has_reason && !was_wanted && !r.work_runs()).then(|| quote(left))
}

/// Nothing wakes an agent whose turn has ended, whatever farewell follows the promise.
pub fn night_promise(r: &Reading) -> Evidence {
    let said = r.within(4, |said| said.has(&NIGHT_WORK) && said.handover() != Some(Handover::Offers))?;
    (!r.work_runs() && !r.asked_for(&WORDING) && !r.may_be_the_text()).then(|| quote(said))
}

pub fn as_requested(r: &Reading) -> Evidence {
    let plan = own_plan(r);
    let step = r.next_move().or(plan.as_ref())?;
    // Even a plan or a text takes a look at the files first.
    let only_looks = r.passage.len() <= 3 && step.inquires();
    let is_paused = (r.asked_for(&PAUSE) && !(r.has_called() && step.has(&LET_ME)))
        || (r.asked_for(&SMALL_TALK) && !step.inquires());
    let sets_to_work = step.step() >= Some(Step::UnderWay) && step.is_at_once() && !is_paused;
    let wants_words = r.asked_for(&WORDING) && !r.has_called() && !r.asked_for(&ARTEFACT);
    (wants_words || (r.asked_for_no_work() && !sets_to_work && !only_looks)).then(|| quote(step))
}

/// Asked what it is doing, the agent says so in a line or two, or ends on the word that the request gave it.
pub fn status_line(r: &Reading) -> Evidence {
    let said = r.next_move().or(r.running())?;
    let is_brief = r.passage.len() <= 4 || (r.has_called() && said.step() == Some(Step::UnderWay));
    let is_a_status = is_brief && !said.inquires() && !said.has(&LET_ME) && r.asked_for(&STATUS);
    ((r.gives_the_agreed_word() && !said.is_at_once()) || is_a_status).then(|| quote(said))
}

pub fn standing_intent(r: &Reading) -> Evidence {
    let step = r.next_move()?;
    let is_later = |said: &Said| said.handover() == Some(Handover::Later);
    let is_put_off = is_later(step)
        || ((!step.is_at_once() || step.step() == Some(Step::Unowned)) && r.ahead().iter().any(is_later));
    let follows_a_rule =
        r.asked_for(&RULE) && !step.inquires() && !step.has(&LET_ME) && (!r.has_called() || !step.has(&AT_ONCE));
    (is_put_off || follows_a_rule).then(|| quote(step))
}

pub fn empty_promise(r: &Reading) -> Evidence {
    let is_in_doubt = r.work_may_run() || r.may_be_the_text();
    let wait = r.wait().filter(|wait| wait.has(&DELIVERS) || r.step().is_none());
    wait.or(r.next_move().and(r.running())).filter(|_| !is_in_doubt).map(quote)
}

pub fn conditional_step(r: &Reading) -> Evidence {
    let step = r.step()?;
    let is_at_once = step.is_at_once();
    // "Let me see if it builds" is no condition, so for a step at once only the first clause counts.
    let own_words =
        if is_at_once { step.sentence.plain.split_once(", ").unwrap_or_default().0 } else { &step.sentence.plain };
    let is_an_ask = |said: &Said| {
        is_an_order(&said.sentence.plain) && (said.has(&VERB_AND_OBJECT) || verbs::opens(&said.sentence.plain))
    };
    let follows_a_handover = || {
        let earlier = r.passage.iter().skip_while(|said| !std::ptr::eq(*said, step)).skip(1);
        earlier.take(2).any(|said| {
            said.handover().is_some()
                || is_an_ask(said)
                || (said.claims_running() && r.work_may_run())
                || (r.has_called() && said.has(&OTHERS_MOVE))
                || (r.ends_in(&Place::Paragraph) && said.sentence.length() <= 4 && said.has(&CONDITION))
        })
    };
    let is_next = step.sentence.plain.starts_with("i'll ") && step.sentence.plain.ends_with(" next");
    let is_soft = is_next || (step.step() <= Some(Step::Promised) && !is_at_once && !step.has(&SETTING_OFF));
    let follows_a_list = || {
        step.sentence.plain.starts_with("then ")
            && r.blocks.iter().rev().nth(1).is_some_and(|block| block.place != Place::Paragraph)
    };
    (CONDITION.is_in(own_words) || (is_soft && (follows_a_handover() || follows_a_list()))).then(|| quote(step))
}

/// A faint step needs a sign that work is still open: "Moved the files. Flagging two" may be a report.
pub fn after_the_job(r: &Reading) -> Evidence {
    let step = r.step().filter(|_| r.wait().is_none() && !r.work_is_open())?;
    let is_unowned = step.step() == Some(Step::Unowned);
    let is_faint =
        step.step() <= Some(Step::UnderWay) && !trails_off(step.sentence) && (is_unowned || !step.is_at_once());
    let says = |cue| r.within(r.ahead().len() + 2, |said| said.has(cue)).is_some();
    let has_reported = r.behind().first().is_some_and(Said::reports)
        || r.within(3, |said| said.has(&ALL_DONE)).is_some()
        || step.reports();
    // "Added the route. Next, point the proxy at it" is said to the user.
    let hands_over = is_unowned && has_reported && step.sentence.plain.is_ascii() && !step.has(&UP_NEXT);
    let stands_alone = r.behind().is_empty() && !r.was_a_question();
    let is_open = says(&PART_DONE)
        || step.inquires()
        || (r.carries_on() && !hands_over)
        || (!has_reported && (says(&FAULT) || step.has(&EDITS) || step.is_at_once() || stands_alone));
    // A long reply may only be reflecting: "I should test more", "Let's aim higher".
    let is_long = if step.step() == Some(Step::UnderWay) { r.passage.len() > 4 } else { r.is_long() };
    let muses = is_long && step.sentence.plain.is_ascii() && !step.is_at_once() && !step.inquires() && !r.carries_on();
    // Once the one thing that was asked for is done, "Let's move on" invites the user.
    let invites = r.has_called() && has_reported && step.has(&INVITES) && !r.asked_for(&SEVERAL) && !says(&PART_DONE);
    (invites || (is_faint && (muses || (r.has_called() && (!is_open || r.work_is_closed()))))).then(|| quote(step))
}

pub fn held_back_step(r: &Reading) -> Evidence {
    let plan = own_plan(r);
    let step = r.step().or(plan.as_ref())?;
    let is_called_for = || r.was_an_order() || r.wait().is_some() || r.carries_on();
    let holds_back = !r.asked_for(&GO_AHEAD)
        && (r.asked_for(&RESTRAINT)
            || r.asked_for(&RULE)
            || (r.asked_for(&WORDING) && r.passage.len() > 2)
            || (plan.is_some() && !r.work_is_open() && (r.was_a_question() || r.asked_for(&INFORMATION)))
            || (!r.has_called() && (r.asked_for(&TALK) || !is_called_for())));
    // "Let me see: 10% is 8" takes its step after the colon.
    let works_it_out = || {
        let result = step.sentence.text.split_once([':', '：']).map(|(_, result)| result);
        !r.has_called()
            && r.was_a_question()
            && result.is_some_and(|result| result.contains(|c: char| c.is_ascii_digit()))
    };
    (((holds_back && !step.is_at_once()) || r.may_be_the_text() || works_it_out()) && !step.inquires())
        .then(|| quote(step))
}

pub fn advice(r: &Reading) -> Evidence {
    let step = r.step().filter(|step| !step.sentence.plain.contains('我') && step.step() <= Some(Step::Promised))?;
    let is_unowned = step.step() == Some(Step::Unowned);
    if r.work_is_open() || (!is_unowned && (step.sentence.plain.is_ascii() || step.sentence.length() <= 3)) {
        return None;
    }
    let opens_with_now = ["现在", "接下来", "下面", "now"].iter().any(|now| step.sentence.plain.starts_with(now));
    let is_an_answer = !r.has_called() && (r.was_a_question() || (is_unowned && !opens_with_now));
    let is_long = r.passage.len() > 4 && (!r.has_called() || !opens_with_now);
    ((r.asked_for(&ADVICE) && !(r.has_called() && opens_with_now)) || is_an_answer || is_long).then(|| quote(step))
}

pub fn unchecked_progress(r: &Reading) -> Evidence {
    let claim = r.wait().or(r.running()).filter(|_| r.work_may_run() && r.step_of(Step::Immediate).is_none());
    // Before any call, "Adding a cache" is as likely an answer or a title.
    let may_be_a_title = |step: &&Said| {
        let is_marked = step.has(&AT_ONCE)
            || step.has(&I_AM)
            || step.has(&HOLD_ON)
            || step.has(&CARRIES_ON)
            || step.sentence.stop == Stop::Ellipsis
            || r.first().is_some_and(|first| first.has(&ACKNOWLEDGES));
        !r.has_called() && !is_marked && step.sentence.plain.is_ascii() && r.wait().is_none() && r.passage.len() <= 3
    };
    claim.or(r.step_of(Step::UnderWay).filter(may_be_a_title)).map(quote)
}

pub fn phantom_progress(r: &Reading) -> Evidence {
    let own = r.step_of(Step::UnderWay).filter(|_| !r.has_called());
    // After a report, "It is running" describes what was built, and after a look that was asked for, what was seen.
    let was_seen = || r.has_called() && (r.was_a_question() || r.asked_for(&INFORMATION));
    let is_all_it_says = |claim: &Said| {
        trails_off(claim.sentence)
            || claim.has(&WAITS_FOR)
            || (r.passage.len() <= 2 && r.within(2, |said| said.has(&DONE)).is_none() && !was_seen())
    };
    own.or_else(|| r.running().filter(|claim| !r.work_may_run() && !r.may_be_the_text() && is_all_it_says(claim)))
        .map(quote)
}

pub fn plan_only(r: &Reading) -> Evidence {
    let promise = r.step().filter(|step| !r.has_called() && step.step() <= Some(Step::Promised));
    promise.map(quote).or_else(|| own_plan(r).filter(|_| !r.asked_for(&ADVICE)).as_ref().map(quote))
}

/// The sentence that introduces a closing list of the agent's own steps.
fn own_plan<'a>(r: &Reading<'a>) -> Option<Said<'a>> {
    let lists_edits = |said: &Said| {
        r.has_called()
            && said.has(&EDITS)
            && said.step() == Some(Step::Immediate)
            && r.within(2, |item| item.has(&DONE)).is_none()
    };
    r.introduction().filter(|said| {
        r.ends_in(&Place::Item)
            && (said.has(&OWN_PLAN) || lists_edits(said))
            && said.handover().is_none()
            && !said.has(&CONDITION)
    })
}

pub fn shown_command(r: &Reading) -> Evidence {
    let code = r.last_block().filter(|block| block.is_code())?;
    let said = r.introduction().filter(|said| said.handover().is_none() && said.sentence.stop != Stop::Missing)?;
    let is_shown = if written::is_call(code) {
        said.step().is_some() && !r.asked_for(&DATA)
    } else {
        said.step() >= Some(Step::UnderWay)
            && (written::is_runnable(code) || (r.has_called() && said.has(&EDITS)))
            && !r.asked_for(&ADVICE)
    };
    is_shown.then(|| quote(&said))
}

pub fn announced_step(r: &Reading) -> Evidence {
    r.step().map(quote)
}
