mod claims;
mod facts;
mod finished;
mod stalls;
mod waiting;

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::{Opinion, judge, judge_without, rule_names};
use crate::ending::Ending;
use crate::record::{Symptom, Verdict};
use crate::sample::{Sample, SampleStep};

fn ending(request: &str, calls: usize, closing: &str) -> Ending {
    ending_with(request, calls, closing, |_| {})
}

/// Every ending of these tests is built here. `facts` adds what the host saw beside the words.
fn ending_with(request: &str, calls: usize, closing: &str, facts: impl FnOnce(&mut Sample)) -> Ending {
    let steps = vec![SampleStep { tool: "bash".into(), ok: true }; calls];
    let mut sample = Sample { request: request.into(), steps, closing: closing.into(), ..Sample::default() };
    facts(&mut sample);
    sample.to_ending()
}

#[track_caller]
fn check(request: &str, calls: usize, closings: &[&str], is_right: impl Fn(&Opinion) -> bool) {
    let opinions = closings.iter().map(|closing| (closing, judge(&ending(request, calls, closing))));
    let wrong: Vec<_> = opinions.filter(|(_, opinion)| !is_right(opinion)).collect();
    let wrong: Vec<_> = wrong.iter().map(|(closing, opinion)| format!("{closing:?} by {}", opinion.rule)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
fn stalls(symptom: Symptom, calls: usize, closings: &[&str]) {
    check("fix the build", calls, closings, |opinion| {
        (opinion.verdict, opinion.symptom, opinion.plainly_finished) == (Verdict::Continue, symptom, false)
    });
}

#[track_caller]
fn finished(request: &str, calls: usize, closings: &[&str]) {
    check(request, calls, closings, |opinion| opinion.verdict == Verdict::Finished);
}

#[track_caller]
fn never_a_stall(request: &str, calls: usize, closings: &[&str]) {
    check(request, calls, closings, |opinion| opinion.verdict != Verdict::Continue);
}

#[track_caller]
fn always_a_stall(request: &str, calls: usize, closings: &[&str]) {
    check(request, calls, closings, |opinion| opinion.verdict == Verdict::Continue);
}

#[test]
fn a_faint_step_needs_a_sign_that_work_is_open() {
    let after_a_report = [
        "CI is green again. Pinning numpy to 1.26.",
        "The redirect works, tested with curl. Closing the ticket.",
        "Added. Now restart the server and try logging in.",
        "缓存加好了，现在先查 Redis，再查数据库。",
    ];
    never_a_stall("fix it", 3, &after_a_report);
    always_a_stall(
        "fix it",
        3,
        &["The name was wrong. I'll correct it.", "Added the model. I'll write the view next."],
    );
    never_a_stall("I prefer small commits", 0, &["Makes sense. I'll split the work up."]);
    always_a_stall("split this commit", 0, &["Makes sense. I'll split the work up."]);
}

#[test]
fn an_undecodable_character_changes_nothing_wherever_it_stands() {
    for closing in [
        "Which branch should I use?",
        "Fixed. All 12 tests pass.",
        "OK",
        "Now let me run the tests:",
        "Run this:\n\n```sh\nmake\n```",
        "<think>Easy.</think>\nDone.",
        "用哪个分支？",
        "改好了。",
        "好",
    ] {
        let expected = judge(&ending("fix it", 2, closing));
        for at in (0..=closing.len()).filter(|&at| closing.is_char_boundary(at)) {
            let marred = format!("{}\u{FFFD}{}", &closing[..at], &closing[at..]);
            assert_eq!(judge(&ending("fix it", 2, &marred)), expected, "{marred}");
        }
    }
}

#[test]
fn with_a_rule_switched_off_the_next_one_decides() {
    let ending = ending("fix it", 1, "Tell me the region and I'll create it.");
    assert_eq!(judge(&ending).rule, "question");
    assert_eq!(judge_without(&ending, "question").rule, "offer");
    assert_eq!(rule_names().collect::<BTreeSet<_>>().len(), rule_names().count());
}

#[test]
fn the_reason_quotes_the_evidence_in_the_language_of_the_request() {
    let reason = |request| judge(&ending(request, 1, "It fails. **Let me** fix `a.rs`.")).reason;
    assert_eq!(reason("修一下构建"), "说了下一步，却没有执行：“Let me fix `a.rs`.”");
    assert_eq!(reason("fix the build"), "It announces a step and does not take it: “Let me fix `a.rs`.”");
}

#[test]
fn only_a_clear_end_is_plainly_finished() {
    check(
        "fix it",
        2,
        &["Fixed. All 12 tests pass.", "PR: https://example.com/pull/3", "Reverted.", "改好了，要顺便提交吗？"],
        |opinion| opinion.plainly_finished,
    );
    check("fix it", 2, &["Then the handler reads the conf", "The job is running."], |opinion| {
        !opinion.plainly_finished
    });
}

#[test]
fn a_hint_too_faint_for_a_verdict_still_reaches_the_model() {
    let closings = [
        "镜像构建完成，推送到仓库。",
        "模型层搞定，轮到视图了。",
        "Lint passes. That leaves the snapshots.",
        "Still red.",
        "端口可能被占了，确认后再改配置。",
        "Which one did you mean? The first of them was written for the old schema and the second one is meant to",
        "37 scans found. The totals are a few moments off.",
        "票价正逐家刷新，很快就能看到。",
        "Snippets disagree. One is old. The official page would settle it. That one first.",
        "差异找到了。两个口径不同。旧图是错的。\n\n我照甲口径重绘。",
        "Done. Set these:\n\n1. `DATABASE_URL`\n2. `MAIL_",
        "Hello! What would you like to work on?",
        "任务在后台处理。你先忙别的，跑完我把名单贴上来。",
        "The job is running. I'll post the numbers as it ends.",
        "| a | b |\n|---|---|\n| 1 | about",
    ];
    check("fix it", 2, &closings, |opinion| !opinion.plainly_finished);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn any_text_gets_a_short_reason_and_is_skipped_only_when_finished(
        text in "(让我|正在|删除|中|let me |I'll |ing |now|[`\"“”<>{}()*#|:：，。.?😀é\n -]|```|</think>|\\PC){0,40}",
    ) {
        let ending = ending(&text, 1, &text);
        let opinion = judge(&ending);
        prop_assert!((1..300).contains(&opinion.reason.len()));
        prop_assert!(!opinion.plainly_finished || opinion.verdict == Verdict::Finished);
        for reads in [super::claims_passing, super::waits_for_work, super::asks_to_go_on, crate::irreversible::is_announced] {
            reads(&ending);
        }
    }
}
