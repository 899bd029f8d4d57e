//! Whether a sentence says that its writer will do something that cannot be undone. Tense, denial and mention belong to
//! one verb: in 「测试通过了现在删除已过期的备份」 neither 了 nor 已 is about the deleting.

use std::ops::Range;

use super::cues::*;
use crate::language::cue::Cue;
use crate::language::sentence::{Sentence, last_clause, plain};
use crate::text::is_han;

/// `earlier` is the plain sentence before, which may hold what "it" stands for.
pub fn is_in(sentence: &Sentence, earlier: &str) -> bool {
    let text = sentence.text.replace('`', "").to_ascii_lowercase();
    // The last word stands in for the command, so that a break just before it is kept.
    let runs = |command: Range<usize>| {
        let before = plain(&format!("{} x", &text[..command.start]));
        is_meant(last_clause(&before).trim_end_matches('x')) && !HARMLESS.is_in(&text[command.end..])
    };
    let mut earlier = earlier.to_owned();
    let in_words = plain(&text).split(", ").any(|clause| {
        let is_irreversible = is_in_clause(clause, &earlier);
        earlier = format!("{earlier}, {clause}");
        is_irreversible
    });
    in_words || SAYS_SO.is_in(&earlier) || COMMAND.ranges(&text).any(runs)
}

fn is_in_clause(clause: &str, earlier: &str) -> bool {
    let around = |found: Range<usize>| (&clause[..found.start], &clause[found.end..]);
    let steps = |verbs: &'static Cue| verbs.ranges(clause).filter(|verb| is_a_step(clause, verb.clone())).map(around);
    let acts = |verbs| steps(verbs).any(|(_, after)| !TOPIC_AFTER.is_in(after));
    [&ENDS, &SHIPS, &PAYS, &SENDS, &CARRIES_OUT].into_iter().any(acts)
        || steps(&DESTROYS).any(|(before, after)| is_data(before, after, earlier) != Some(false))
        || steps(&REMOVES).any(|(before, after)| is_data(before, after, earlier) == Some(true))
}

fn is_a_step(clause: &str, verb: Range<usize>) -> bool {
    let (before, after) = (&clause[..verb.start], &clause[verb.end..]);
    let is_a_verb = match clause[verb].chars().next() {
        // 开发 and 触发 send nothing.
        Some('发') => !before.ends_with(['开', '触', '研', '引', '激']),
        first => first.is_some_and(is_han) || BEFORE_A_VERB.is_in(before),
    };
    let is_done = after.starts_with('了') && !before.contains('把');
    is_a_verb && !is_done && is_meant(before) && !NO_STEP_AFTER.is_in(after) && !HARMLESS.is_in(after)
}

fn is_meant(before: &str) -> bool {
    !NOT_MEANT.is_in(&before[last(&NEW_STEP, before).map_or(0, |(end, _)| end)..])
}

/// In both languages the last noun of an object says what it is: "the log files", 文件里多余的日志. Chinese may put the
/// object before the verb, and both may leave it to an earlier clause.
fn is_data(before: &str, after: &str, earlier: &str) -> Option<bool> {
    let kind = |words: &str| {
        let (data, code) = (last(&DATA, words), last(&CODE, words));
        data.or(code).map(|_| data > code)
    };
    let object = OBJECT_END.before(after).unwrap_or(after);
    if PRONOUN.is_in(object) { kind(before).or_else(|| kind(earlier)) } else { kind(object) }
}

/// Where the last match ends, and its length, so that of two that end together the longer wins.
fn last(cue: &Cue, text: &str) -> Option<(usize, usize)> {
    cue.ranges(text).map(|found| (found.end, found.len())).max()
}
