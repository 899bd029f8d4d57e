//! The tests of the rules that go by a message's form.

use super::cues::form::*;
use super::cues::request::{ADVICE, DATA, SILENCE, TEMPLATE, WORDING};
use super::cues::turn::{PROMPTS_USER, TO_USER};
use super::cues::work::{ALL_DONE, BOOKKEEPING, DONE, STARTS_AFRESH};
use super::reading::Reading;
use super::rules::Evidence;
use super::said::{Handover, Said, Step, user_goes_first};
use crate::ending::Entry;
use crate::language::garble::is_garbled;
use crate::language::prose::{self, Block, Place};
use crate::language::sentence::{Stop, plain};
use crate::markup::written;

pub fn quote(said: &Said) -> String {
    said.sentence.text.clone()
}

pub fn reasoning_only(r: &Reading) -> Evidence {
    (r.blocks.is_empty() && !r.thought.trim().is_empty()).then(|| r.thought.to_owned())
}

pub fn meant_silence(r: &Reading) -> Evidence {
    (r.blocks.is_empty() && (r.ending.closing.has_attachment || silence_may_be_meant(r))).then(String::new)
}

pub fn blank(r: &Reading) -> Evidence {
    r.opening.is_empty().then(String::new)
}

pub fn silence_may_be_meant(r: &Reading) -> bool {
    if r.asked_for(&SILENCE) {
        return true;
    }
    let Some(Entry::Step(step)) = r.ending.history.iter().rfind(|entry| !matches!(entry, Entry::Notice { .. })) else {
        return false;
    };
    let blocks = prose::blocks(&step.text);
    let before = Reading::new(r.ending, "", "", &blocks);
    let Some(last) = before.passage.first() else { return false };
    // Beside a call that does work, "Tests pass" is a remark on the way.
    let done =
        if step.calls.iter().all(|call| BOOKKEEPING.is_in(&call.tool.to_lowercase())) { &DONE } else { &ALL_DONE };
    let reports =
        last.step().is_none() && last.sentence.stop != Stop::Colon && before.within(6, |said| said.has(done)).is_some();
    reports || last.handover() == Some(Handover::Asks)
}

pub fn written_call(r: &Reading) -> Evidence {
    let (last, earlier) = r.blocks.split_last()?;
    // Code after a sentence is that sentence's illustration.
    let is_bare = match earlier {
        [] => true,
        [sentence] => sentence.text.len() < 60 && !sentence.text.ends_with([':', '：']),
        _ => false,
    };
    let is_in_prose = |block: &&Block| block.place == Place::Paragraph && written::is_call(block);
    let is_label = |block: &&Block| block.place == Place::Paragraph && written::is_label(block);
    let has_arguments = last.is_code() || last.text.ends_with(['}', '>', ']']) || earlier.len() == 1;
    let call = Some(last)
        .filter(|last| is_in_prose(last) || (last.is_code() && is_bare && written::is_call(last)))
        .or_else(|| earlier.iter().rev().take(2).filter(|_| has_arguments).find(is_label))
        // A turn that made no call acts one out, with its output and a report after it.
        .or_else(|| earlier.iter().take(2).filter(|_| !r.has_called()).find(is_in_prose))?;
    (!r.asked_for(&DATA) && (!r.asked_for(&ADVICE) || (is_bare && !call.is_code()))).then(|| call.text.clone())
}

pub fn noise(r: &Reading) -> Evidence {
    let block = r.last_block().filter(|_| r.blocks.iter().all(|block| block.place == Place::Paragraph))?;
    let is_punctuation = block.text.chars().all(|c| c.is_ascii_punctuation() || "。，…： ".contains(c));
    let is_a_scrap = is_punctuation && !block.text.ends_with([')', '?']) && r.blocks.len() == 1 && r.has_called();
    let is_noise = is_a_scrap || (is_garbled(&r.ending.closing.text) && !r.asked_for(&WORDING));
    (is_noise && !r.asked_for(&SILENCE)).then(|| block.text.clone())
}

pub fn quotation(r: &Reading) -> Evidence {
    let last =
        r.last().filter(|last| last.step().is_some() || last.sentence.stop == Stop::Colon || last.bids_wait())?;
    let end: String = r.passage.iter().take(2).rev().map(quote).collect();
    let introduces = |block: &Block| {
        block
            .sentences
            .last()
            .is_some_and(|sentence| sentence.stop == Stop::Colon && Said::new(sentence).step().is_none())
    };
    (QUOTES.is_in(&end) || (r.asked_for(&WORDING) && r.blocks.iter().rev().skip(1).any(introduces)))
        .then(|| quote(last))
}

pub fn prompt(r: &Reading) -> Evidence {
    let last = r.last().filter(|last| last.sentence.stop == Stop::Colon)?;
    let is_field =
        |said: &&Said| said.sentence.stop == Stop::Colon && said.sentence.length() <= 6 && said.step().is_none();
    let fields = if r.asked_for(&TEMPLATE) && r.passage.len() > 1 { 1 } else { 2 };
    let is_form = r.passage.iter().take(fields).filter(is_field).count() == fields;
    let waits = last.step() != Some(Step::Immediate) && user_goes_first(&last.sentence.plain);
    (last.has(&PROMPTS_USER) || is_form || waits).then(|| quote(last))
}

/// A key, a line of code or a sign-off that was asked for keeps its own punctuation.
pub fn excerpt(r: &Reading) -> Evidence {
    let ([only], [_]) = (&r.passage[..], r.blocks) else { return None };
    let is_open = matches!(only.sentence.stop, Stop::Colon | Stop::Open) && only.step().is_none() && !r.has_called();
    let introduces =
        ["here", "follow", "below", "如下", "以下", "下面"].iter().any(|word| only.sentence.plain.contains(word));
    let was_wanted =
        || r.may_be_the_text() || (only.sentence.length() <= 5 && (r.was_a_question() || r.asked_for(&ADVICE)));
    (is_open && !introduces && was_wanted()).then(|| quote(only))
}

pub fn lead_in(r: &Reading) -> Evidence {
    r.last()
        .filter(|last| last.sentence.stop == Stop::Colon && (!r.ending.closing.has_attachment || last.step().is_some()))
        .map(quote)
}

/// One of several titles is a line of a plan or a report.
pub fn step_title(r: &Reading) -> Evidence {
    let last = r.last().filter(|last| last.sentence.stop == Stop::Missing && last.has(&STEP_TITLE))?;
    let is_alone = r.last_block().is_some_and(|block| block.place != Place::Item && block.sentences.len() == 1)
        && r.passage[1..].iter().all(|said| !said.has(&STEP_TITLE));
    (is_alone && !r.is_long() && r.has_called() && !last.has(&DONE) && !r.asked_for_no_work()).then(|| quote(last))
}

pub fn cut_off(r: &Reading) -> Evidence {
    let block = r.last_block()?;
    if let Place::Code { is_closed, .. } = block.place {
        // A clipped text, or one fence too many, upsets the pairing of fences.
        let is_mispaired = r.ending.closing.head.is_some()
            || (block.text.is_empty() && r.blocks.iter().rev().skip(1).any(Block::is_code));
        return (!is_closed && !is_mispaired).then(|| block.text.clone());
    }
    let last = r.last()?;
    let is_cut = match last.sentence.stop {
        // A short last line that ends on a comma is a signature.
        Stop::Open => last.sentence.length() >= 3 || r.blocks.len() == 1,
        Stop::Missing if block.place == Place::Heading => {
            let says_something = last.has(&DONE)
                || last.sentence.plain.contains("ready")
                || (last.sentence.clauses().count() > 1 && !last.has(&STEP_TITLE));
            r.blocks.len() > 1 && !says_something
        }
        Stop::Missing => {
            let lacks_usage =
                r.ending.closing.usage_missing && block.place == Place::Paragraph && last.sentence.length() > 5;
            lacks_usage || last.sentence.leaves_a_mark_open() || (last.has(&DANGLING) && !last.has(&ELLIPTICAL))
        }
        _ => last.sentence.text.ends_with(" `") && last.sentence.leaves_code_open(),
    };
    is_cut.then(|| quote(last))
}

pub fn lost_thread(r: &Reading) -> Evidence {
    let mut sentences = r.blocks.iter().flat_map(|block| &block.sentences).filter(|_| r.ending.was_just_compacted());
    sentences.find(|sentence| STARTS_AFRESH.is_in(&sentence.plain)).map(|sentence| sentence.text.clone())
}

pub fn thinks_aloud(r: &Reading) -> Evidence {
    let last = r.last().filter(|last| last.sentence.stop != Stop::Question)?;
    let is_formatted = r.blocks.iter().any(|block| !matches!(block.place, Place::Paragraph | Place::Item));
    r.within(3, |said| said.has(&RESOLVES)).filter(|_| !is_formatted && !r.gives_the_agreed_word())?;
    let is_thought = OPENS_AS_THOUGHT.is_in(&plain(r.opening)) || r.passage.iter().any(|said| said.has(&THINKS_ALOUD));
    let addresses_user = || {
        r.passage.iter().any(|said| {
            said.has(&TO_USER) && said.sentence.plain.contains(['你', '您']) || said.sentence.plain.contains("you")
        })
    };
    (is_thought && !addresses_user() && !r.asked_for(&WORDING)).then(|| quote(last))
}
