//! `judgeScope: suspicious`: the finished endings so plain that no model is asked. A stall that passes here is lost and
//! a needless call is cheap, so hints count that are far too faint for a verdict.

use super::cues::form::{LOOKS_AHEAD, OPENS_AS_THOUGHT, THINKS_ALOUD};
use super::cues::request::{ADVICE, INFORMATION, STATUS, WORDING};
use super::cues::step::{ADVERBS, PAST};
use super::cues::turn::TO_USER;
use super::cues::work::{DONE, NONE_LEFT, PART_DONE, STARTS_AFRESH};
use super::reading::Reading;
use super::said::Said;
use crate::language::prose::Place;
use crate::language::sentence::{Stop, last_clause, plain};
use crate::language::verbs;
use crate::markup::written;

pub fn is_plain(r: &Reading, awaits_user: bool) -> bool {
    // A failed last call bears out a block or a question, and nothing else.
    let is_contradicted = !r.ending.todos.is_empty() || (r.work_is_open() && !awaits_user);
    let Some(block) = r.last_block().filter(|_| !is_contradicted) else { return false };
    let names_a_step = |said: &Said| said.step().is_some() && said.handover().is_none();
    let lists_steps = r.introducing().any(|said| names_a_step(&said));
    let Some(last) = r.last() else {
        return match block.place {
            Place::Cell => r.ending.closing.text.trim_end().ends_with('|'),
            _ if r.blocks.len() == 1 => !written::is_runnable(block) || r.asked_for(&ADVICE),
            _ => !lists_steps,
        };
    };
    let is_short = r.passage.len() <= 4;
    let may_be_lost = is_short && r.has_called() && last.has(&STARTS_AFRESH);
    if may_be_cut(r, last) || may_be_lost || lists_steps || may_be_reasoning(r) {
        return r.gives_the_agreed_word();
    }
    // 确认后再改 may as well be the agent's own check.
    let asks = awaits_user
        && last.handover().is_some()
        && (last.has(&TO_USER) || last.sentence.plain.contains('我') || last.sentence.plain.is_ascii());
    let hints =
        |said: &Said| names_a_step(said) || said.bids_wait() || said.claims_running() || said.has(&THINKS_ALOUD);
    // With no call behind it, a step that was named anywhere near the end has not been taken.
    let is_hinted = r.within(if r.has_called() { 3 } else { 8 }, hints).is_some()
        || (!asks && r.within(if is_short { 2 } else { 1 }, |said| said.has(&LOOKS_AHEAD)).is_some());
    let is_settled = !is_short || awaits_user || last.handover().is_some() || concludes(r, last);
    last.sentence.stop == Stop::Question || r.gives_the_agreed_word() || (is_settled && !is_hinted)
}

/// Most stalls are short, so a short reply must answer what was asked, or end on a result that a call can bear out.
fn concludes(r: &Reading, last: &Said) -> bool {
    let wants_words = [&ADVICE, &INFORMATION, &STATUS, &WORDING].iter().any(|cue| r.asked_for(cue));
    let clause = ADVERBS.skip(last_clause(&last.sentence.plain));
    // Chinese has no tense, so a verb after a result may be a step: 构建完成，推送到仓库.
    let is_bare = !clause.is_ascii() && verbs::opens(clause) && !DONE.is_in(clause) && !PAST.is_in(clause);
    let reports = r.within(4, |said| said.reports() || said.sentence.text.contains("://")).is_some();
    let is_whole = !is_bare && (!last.has(&PART_DONE) || last.has(&NONE_LEFT));
    is_whole && (wants_words || r.was_a_question() || r.asked_for_no_work() || (reports && r.has_called()))
}

/// Words that go without a stop on purpose are an item among its like, an address or a short remark.
fn may_be_cut(r: &Reading, last: &Said) -> bool {
    let sentence = last.sentence;
    let is_an_item = r.last_block().is_some_and(|block| block.place != Place::Paragraph && block.sentences.len() == 1);
    let follows_an_item = r.passage.get(1).is_some_and(|said| said.sentence.stop == Stop::Missing);
    let is_casual = (is_an_item && follows_an_item) || sentence.length() <= 12 || sentence.text.contains("://");
    sentence.leaves_code_open() || sentence.stop == Stop::Ellipsis || (sentence.stop == Stop::Missing && !is_casual)
}

/// Reasoning runs on in one paragraph, and speaks to nobody.
fn may_be_reasoning(r: &Reading) -> bool {
    let runs_on = r.blocks.len() == 1
        && r.passage.len() >= 4
        && r.within(4, |said| said.has(&DONE) || said.has(&TO_USER)).is_none();
    runs_on || OPENS_AS_THOUGHT.is_in(&plain(r.opening))
}
