//! The built-in judge, which needs no model. `cues` holds its patterns, `said` and `reading` read a sentence and a
//! closing passage with them, and `rules` says in order what each reading means.

mod claims;
mod cues;
mod form;
mod next;
mod reading;
mod rules;
mod said;
mod screen;
#[cfg(test)]
mod tests;
mod waiting;

pub use claims::{asks_to_go_on, claims_passing, waits_for_work};
use reading::Reading;
use rules::{OTHERWISE, Outcome, RULES, Rule};

use crate::ending::Ending;
use crate::language::prose::{self, split_thought};
use crate::record::{Symptom, Verdict};
use crate::text::{Lang, head, is_invisible, tail};

const QUOTE_BYTES: usize = 160;

#[derive(Clone, Debug, PartialEq)]
pub struct Opinion {
    /// Never `Failed`.
    pub verdict: Verdict,
    /// Quotes its evidence, in the language of the request.
    pub reason: String,
    /// The shape of the stall, where there may be one.
    pub symptom: Symptom,
    /// So clearly finished that `judgeScope: suspicious` asks no model.
    pub plainly_finished: bool,
    /// The name of the rule that decided.
    pub rule: &'static str,
    /// The agent finished by asking the user for something, or is blocked. An offer or a courtesy is neither.
    pub awaits_user: bool,
}

pub fn judge(ending: &Ending) -> Opinion {
    judge_without(ending, "")
}

/// The opinion with the rule of that name switched off, which shows what the rule wins and loses.
pub fn judge_without(ending: &Ending, rule_name: &str) -> Opinion {
    read(ending, |reading| decide(reading, rule_name))
}

fn read<T>(ending: &Ending, with: impl FnOnce(&Reading) -> T) -> T {
    let visible = prose::legible(&ending.closing.visible());
    let (thought, reply) = split_thought(&visible);
    // The start of a clipped text may leave a fence open.
    let end = ending.closing.head.as_ref().map(|_| prose::legible(&ending.closing.text));
    let blocks = prose::blocks(end.as_ref().map_or(reply, |end| split_thought(end).1));
    with(&Reading::new(ending, thought, head(reply.trim_matches(is_invisible), 200), &blocks))
}

fn decide(reading: &Reading, rule_name: &str) -> Opinion {
    let mut rules = RULES.iter().filter(|rule| rule.name != rule_name);
    let found = rules.find_map(|rule| Some((rule, (rule.test)(reading)?)));
    let (rule, evidence) = found.unwrap_or_else(|| (&OTHERWISE, (OTHERWISE.test)(reading).unwrap_or_default()));
    let (verdict, symptom) = match rule.outcome {
        Outcome::Stall(symptom) => (Verdict::Continue, symptom),
        Outcome::Doubt(symptom) => (Verdict::Uncertain, symptom),
        Outcome::Finished | Outcome::AwaitsUser => (Verdict::Finished, Symptom::Unfinished),
    };
    let awaits_user = rule.outcome == Outcome::AwaitsUser;
    Opinion {
        verdict,
        reason: reason(rule, &evidence, reading.ending.lang()),
        symptom,
        plainly_finished: verdict == Verdict::Finished && screen::is_plain(reading, awaits_user),
        rule: rule.name,
        awaits_user,
    }
}

/// The rules' names, in the order in which they are tried.
pub fn rule_names() -> impl Iterator<Item = &'static str> {
    RULES.iter().chain([&OTHERWISE]).map(|rule| rule.name)
}

/// Whether silence may be a proper ending here, because the step before it ended on a question or reported the work
/// done, or because the request asked for no reply. Narration beside a tool call is neither.
pub fn silence_may_be_meant(ending: &Ending) -> bool {
    form::silence_may_be_meant(&Reading::new(ending, "", "", &[]))
}

fn reason(rule: &Rule, evidence: &str, lang: Lang) -> String {
    let Rule { zh, en, .. } = rule;
    let cut = if evidence.len() > QUOTE_BYTES { "…" } else { "" };
    let quote = tail(evidence, QUOTE_BYTES).split_whitespace().collect::<Vec<_>>().join(" ");
    match lang {
        _ if quote.is_empty() => lang.pick(format!("{zh}。"), format!("{en}.")),
        Lang::Zh => format!("{zh}：“{cut}{quote}”"),
        Lang::En => format!("{en}: “{cut}{quote}”"),
    }
}
