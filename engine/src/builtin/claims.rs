//! What a closing reply says of its checks, of background work and of going on, for the guard to hold against facts.

use super::cues::claim::*;
use super::cues::request::{GO_AHEAD, RESTRAINT};
use super::cues::turn::PLEASANTRY;
use super::cues::work::{ALL_DONE, DONE};
use super::read;
use super::said::{Handover, Said, Step};
use crate::ending::Ending;
use crate::language::prose::{self, Place, split_thought};
use crate::language::sentence::{Sentence, Stop};

/// Whether the reply says, anywhere in it, that the tests, the build or the checks pass.
pub fn claims_passing(ending: &Ending) -> bool {
    let visible = ending.closing.visible();
    prose::all_blocks(split_thought(&visible).1).iter().any(|block| match block.place {
        Place::Cell => says_it_passes(&Sentence::new(&block.text)),
        _ => block.sentences.iter().any(says_it_passes),
    })
}

fn says_it_passes(sentence: &Sentence) -> bool {
    let plain = &sentence.plain;
    let is_meant = |claim: std::ops::Range<usize>| {
        let start = plain[..claim.start].rfind(", ").map_or(0, |at| at + 2);
        // In "I didn't touch the API and the tests pass", the denial is another clause's.
        let clause = &plain[start..claim.end];
        let own = clause.rsplit_once(" and the ").or(clause.rsplit_once(" and all ")).map_or(clause, |(_, own)| own);
        !NOT_SO.is_in(own) && !SOME_FAIL.is_in(&plain[claim.end..])
    };
    sentence.stop != Stop::Question && !SUPPOSES.is_in(plain) && PASSES.ranges(plain).any(is_meant)
}

/// Whether the reply waits for, or will report on, something in the background. The latest sentence that tells decides.
pub fn waits_for_work(ending: &Ending) -> bool {
    read(ending, |r| {
        let tells = |said: &Said| {
            let waits = (said.has(&AWAITS_WORK) && said.has(&OWN_WAIT)) || said.bids_wait();
            let leads_in = said.step().is_some_and(|step| step != Step::UnderWay || !said.claims_running());
            if said.handover() == Some(Handover::Asks) {
                None
            } else if waits && said.sentence.stop != Stop::Colon && !(leads_in && said.has(&MEANWHILE)) {
                Some(true)
            } else {
                (leads_in || said.has(&ALL_DONE)).then_some(false)
            }
        };
        let only_runs = || {
            let reports = |said: &Said| said.reports() && !said.claims_running() && !said.has(&LAUNCHES);
            r.within(3, |said| said.claims_running()).is_some() && !r.opens_as_done() && r.within(4, reports).is_none()
        };
        let ends_on_a_lead_in = r.last().is_some_and(|last| last.sentence.stop == Stop::Colon);
        !ends_on_a_lead_in && r.passage.iter().take(4).find_map(tells).unwrap_or_else(only_runs)
    })
}

/// Whether the closing question only asks whether to carry on, unlike a choice or a request for consent.
pub fn asks_to_go_on(ending: &Ending) -> bool {
    read(ending, |r| {
        let asks = |said: &&Said| said.handover() == Some(Handover::Asks);
        let goes_on = |said: &Said| {
            let words = OR_STOP.before(&said.sentence.plain).unwrap_or(&said.sentence.plain);
            GO_ON.is_in(words) && !WEIGHS.is_in(words) && said.has(&SEEKS_LEAVE)
        };
        let (going_on, others): (Vec<_>, Vec<_>) = r.passage.iter().take(4).filter(asks).partition(|it| goes_on(it));
        // A user who told the agent to stop there wants to be asked.
        let was_held_back = r.asked_for_no_work() || (r.asked_for(&RESTRAINT) && !r.asked_for(&GO_AHEAD));
        !going_on.is_empty()
            && others.iter().all(|said| said.has(&PLEASANTRY))
            && r.within(3, |said| said.sentence.clauses().any(|it| STAKES.is_in(it) && !DONE.is_in(it))).is_none()
            && !was_held_back
    })
}
