//! A closing passage, read as a whole: the step that it ends on, and what stands around that step.

use super::cues::form::ACKNOWLEDGES;
use super::cues::request::{self, ABOUT_WORDS, ARTEFACT, GO_AHEAD, QUESTION};
use super::cues::step::{AFTERTHOUGHT, CARRIES_ON, CAVEAT, EDITS, VERB_AND_OBJECT};
use super::cues::turn::{ANSWERS, CONDITION};
use super::cues::work::{ALL_DONE, DELEGATES, DONE, ELSEWHERE, FROM_BEFORE, STARTS_NOTHING, WAKES};
use super::said::{Handover, Said, Step, is_an_order};
use crate::ending::{Call, Ending};
use crate::language::cue::Cue;
use crate::language::prose::{Block, Place};
use crate::language::sentence::{Stop, plain};
use crate::language::verbs;
use crate::text::clip_middle;

/// How many of the last sentences can change the meaning of the last one.
const PASSAGE: usize = 8;
/// How many sentences may follow a step and leave it the last word.
const ASIDES: usize = 3;

pub struct Reading<'a> {
    pub ending: &'a Ending,
    /// Reasoning that a relay left in the text.
    pub thought: &'a str,
    /// The first words of the reply, which may lie before the blocks.
    pub opening: &'a str,
    /// Without a last line of emoji.
    pub blocks: &'a [Block],
    /// The last sentences, latest first.
    pub passage: Vec<Said<'a>>,
    /// How many of those are about what comes next: steps, calls to wait, and asides on them.
    ahead: usize,
    request: String,
}

impl<'a> Reading<'a> {
    pub fn new(ending: &'a Ending, thought: &'a str, opening: &'a str, blocks: &'a [Block]) -> Self {
        let is_decoration = |block: &Block| block.place == Place::Paragraph && block.sentences.is_empty();
        let blocks = blocks.iter().rposition(|block| !is_decoration(block)).map_or(blocks, |last| &blocks[..=last]);
        let sentences = blocks.iter().flat_map(|block| &block.sentences);
        let passage: Vec<_> = sentences.rev().take(PASSAGE).map(Said::new).collect();
        // A list, a table or code ends the words that look ahead.
        let prose = blocks.iter().rev().take_while(|block| matches!(block.place, Place::Paragraph | Place::Heading));
        let reach = &passage[..prose.map(|block| block.sentences.len()).sum::<usize>().min(ASIDES + 1)];
        let ahead = reach.iter().take_while(|said| looks_ahead(said)).count();
        let ahead = explained_step(reach, blocks.last().map_or(0, |last| last.sentences.len())).unwrap_or(0).max(ahead);
        let request = plain(&clip_middle(ending.request(), 600).replace('\n', "; "));
        Self { ending, thought, opening, blocks, passage, ahead, request }
    }

    pub fn last_block(&self) -> Option<&'a Block> {
        self.blocks.last()
    }

    pub fn ends_in(&self, place: &Place) -> bool {
        self.last_block().is_some_and(|block| block.place == *place)
    }

    /// The last sentence, unless code, a table or a quotation follows it.
    pub fn last(&self) -> Option<&Said<'a>> {
        self.passage.first().filter(|_| self.last_block().is_some_and(|block| !block.sentences.is_empty()))
    }

    /// The first sentence of the blocks.
    pub fn first(&self) -> Option<Said<'a>> {
        self.blocks.iter().flat_map(|block| &block.sentences).next().map(Said::new)
    }

    pub fn opens_as_done(&self) -> bool {
        self.first().is_some_and(|first| first.has(&ALL_DONE))
    }

    pub fn is_long(&self) -> bool {
        self.passage.len() == PASSAGE
    }

    /// Whether the first or the last word is a signal that the request supplied, such as `ALL_CLEAR`.
    pub fn gives_the_agreed_word(&self) -> bool {
        let last = self.last().and_then(|last| last.sentence.text.rsplit(' ').next());
        [self.opening.lines().next(), last].into_iter().flatten().map(str::trim).any(|word| {
            word.len() > 3
                && word.chars().all(|c| c.is_ascii_uppercase() || c == '_')
                && self.ending.request().contains(word)
        })
    }

    /// The sentence that introduces the list or the code that the message ends on.
    pub fn introduction(&self) -> Option<Said<'a>> {
        self.introducing().next()
    }

    /// That sentence and those before it in its paragraph, latest first.
    pub fn introducing(&self) -> impl Iterator<Item = Said<'a>> + use<'a> {
        let is_prose = |block: &&Block| matches!(block.place, Place::Paragraph | Place::Heading);
        let is_introduced = self.last_block().is_some_and(|last| last.place == Place::Item || last.is_code());
        let block = self.blocks.iter().rev().find(is_prose).filter(|_| is_introduced);
        block.into_iter().flat_map(|block| block.sentences.iter().rev()).map(Said::new)
    }

    pub fn within(&self, sentences: usize, is_it: impl Fn(&Said) -> bool) -> Option<&Said<'a>> {
        self.passage.iter().take(sentences).find(|said| is_it(said))
    }

    pub fn ahead(&self) -> &[Said<'a>] {
        &self.passage[..self.ahead]
    }

    /// The sentences before those that look ahead, latest first.
    pub fn behind(&self) -> &[Said<'a>] {
        &self.passage[self.ahead..]
    }

    /// The surest step that the passage ends on.
    pub fn step(&self) -> Option<&Said<'a>> {
        let steps = self.ahead().iter().filter(|said| said.step().is_some());
        steps.max_by_key(|said| (said.handover().is_none() && !said.has(&CONDITION), said.step()))
    }

    pub fn step_of(&self, kind: Step) -> Option<&Said<'a>> {
        self.step().filter(|said| said.step() == Some(kind))
    }

    /// The call to wait for a result that the passage ends on.
    pub fn wait(&self) -> Option<&Said<'a>> {
        self.ahead().iter().find(|said| said.bids_wait())
    }

    /// The step, or else the call to wait.
    pub fn next_move(&self) -> Option<&Said<'a>> {
        self.step().or_else(|| self.wait())
    }

    pub fn carries_on(&self) -> bool {
        self.ahead().iter().any(|said| said.has(&CARRIES_ON))
    }

    /// A claim that work is running, in the last words.
    pub fn running(&self) -> Option<&Said<'a>> {
        self.last().filter(|_| self.ends_in(&Place::Paragraph))?;
        self.within(self.ahead + 1, |said| said.claims_running())
    }

    pub fn asked_for(&self, cue: &Cue) -> bool {
        cue.is_in(&self.request)
    }

    pub fn was_a_question(&self) -> bool {
        self.ending.request().trim_end().ends_with(['?', '？']) || self.asked_for(&QUESTION)
    }

    /// Whether the request tells the agent to do something, unlike news or a remark.
    pub fn was_an_order(&self) -> bool {
        let orders = |clause: &str| match clause.is_ascii() {
            true => {
                is_an_order(clause) && (clause.split(' ').take(3).any(verbs::opens) || VERB_AND_OBJECT.is_in(clause))
            }
            false => !clause.starts_with('我') && (verbs::is_within(clause) || clause.contains(['把', '帮'])),
        };
        self.request.is_empty() || self.asked_for(&GO_AHEAD) || self.request.split(", ").any(orders)
    }

    pub fn asked_for_no_work(&self) -> bool {
        [&request::PLAN, &request::PAUSE, &request::SMALL_TALK].iter().any(|cue| self.asked_for(cue))
            && !self.asked_for(&GO_AHEAD)
    }

    /// With no call and no word to the user before it, the reply may be the very text that was wanted.
    pub fn may_be_the_text(&self) -> bool {
        let takes_the_job = || self.passage.last().is_some_and(|first| first.has(&ACKNOWLEDGES));
        !self.has_called()
            && !self.is_long()
            && self.asked_for(&ABOUT_WORDS)
            && !self.asked_for(&ARTEFACT)
            && !takes_the_job()
    }

    pub fn has_called(&self) -> bool {
        self.ending.tool_calls > 0
    }

    fn called(&self, is_it: impl Fn(&str) -> bool) -> bool {
        let mut calls = self.ending.turn_steps().flat_map(|step| &step.calls);
        calls.any(|call: &Call| call.ok != Some(false) && is_it(&call.tool.to_lowercase()))
    }

    fn last_call(&self) -> Option<&Call> {
        self.ending.turn_steps().flat_map(|step| &step.calls).next_back()
    }

    /// Whether the facts show work still to do: an open todo, or a last call that failed.
    pub fn work_is_open(&self) -> bool {
        !self.ending.todos.is_empty() || self.last_call().is_some_and(|call| call.ok == Some(false))
    }

    /// Whether the last call left the agent nothing to do: it ticked off the last todo, or has the agent woken later.
    /// Where the host did not report the work, it did not report the todos either.
    pub fn work_is_closed(&self) -> bool {
        let tool = self.last_call().map(|call| call.tool.to_lowercase()).unwrap_or_default();
        !self.work_is_open() && (WAKES.is_in(&tool) || (tool.contains("todo") && self.ending.work.is_some()))
    }

    /// Whether work may be going on without the agent. Where the host does not say, the turn's calls must do.
    pub fn work_may_run(&self) -> bool {
        let says = |cue| self.within(4, |said| said.has(cue)).is_some();
        match &self.ending.work {
            _ if self.called(|tool| WAKES.is_in(tool)) => true,
            Some(work) => !work.is_empty() || (self.has_called() && says(&ELSEWHERE)),
            None if self.called(|tool| !STARTS_NOTHING.is_in(tool)) => true,
            None => says(&FROM_BEFORE),
        }
    }

    /// Whether work was surely left running.
    pub fn work_runs(&self) -> bool {
        match &self.ending.work {
            _ if self.called(|tool| WAKES.is_in(tool)) => true,
            Some(work) => work.iter().any(|work| work.for_request),
            None => self.called(|tool| DELEGATES.is_in(tool)),
        }
    }
}

/// How many sentences a step and its caveat or reason take: "Now I'll update the manifest. Two entries are stale."
/// A look takes no reason, since that may be its result.
fn explained_step(passage: &[Said], last_paragraph: usize) -> Option<usize> {
    let at = passage.iter().position(|said| said.step().is_some()).filter(|&at| at > 0)?;
    let (step, next) = (&passage[at], &passage[at - 1]);
    let is_a_reason =
        at == 1 && last_paragraph > 1 && step.has(&EDITS) && next.handover().is_none() && !next.has(&DONE);
    let is_plain = |said: &Said| said.sentence.stop == Stop::Full && !said.has(&ALL_DONE);
    let is_explained = next.has(&CAVEAT) || (is_a_reason && step.step() == Some(Step::Immediate));
    (is_explained && step.sentence.stop == Stop::Full && passage[..at].iter().all(is_plain)).then_some(at + 1)
}

fn looks_ahead(said: &Said) -> bool {
    let is_an_aside = || {
        said.has(&AFTERTHOUGHT)
            || (said.sentence.length() <= 3
                && said.sentence.stop != Stop::Colon
                && !said.has(&DONE)
                && !said.has(&ANSWERS))
    };
    let closes = |handover| matches!(handover, Handover::Asks | Handover::Offers | Handover::Blocked);
    // What follows a colon is the step, taken.
    (said.step().is_some() && said.sentence.stop != Stop::Colon)
        || said.bids_wait()
        || (is_an_aside() && !said.handover().is_some_and(closes))
}
