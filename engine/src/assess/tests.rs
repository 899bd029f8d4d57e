use super::*;
use crate::ending::{Entry, Step, Work};
use crate::sample::Sample;

type Change = fn(&mut Ending);

/// An assessment without the built-in judge's opinion, which has tests of its own.
#[derive(Debug, PartialEq)]
enum Seen {
    LeftAlone(Veto),
    Deferred,
    Stall { symptom: Symptom, hold: Option<Hold> },
    Judge { hold: Option<Hold> },
}

fn see(ending: &Ending) -> Seen {
    let Assessment { conclusion, hold, .. } = assess(ending, Ask::Always, 0);
    match conclusion {
        Conclusion::LeftAlone(veto) => Seen::LeftAlone(veto),
        Conclusion::Deferred => Seen::Deferred,
        Conclusion::ByRule(symptom) => Seen::Stall { symptom, hold },
        _ => Seen::Judge { hold },
    }
}

const ASK: Seen = Seen::Judge { hold: None };

fn stall(symptom: Symptom) -> Seen {
    Seen::Stall { symptom, hold: None }
}

fn error(code: &str) -> EndReason {
    EndReason::Error { code: code.into(), message: String::new() }
}

fn say(ending: &mut Ending, text: &str) {
    ending.closing.text = text.into();
}

#[track_caller]
fn check(cases: &[(&str, Change, Seen)]) {
    for (name, change, expected) in cases {
        let closing = "Now let me patch it:".into();
        let mut ending =
            Sample { request: "Fix the parser".into(), steps: vec![], closing, ..Sample::default() }.to_ending();
        change(&mut ending);
        assert_eq!(see(&ending), *expected, "{name}");
    }
}

#[test]
fn host_state_comes_before_any_stall() {
    use Seen::LeftAlone;
    fn work(for_request: bool) -> Option<Vec<Work>> {
        Some(vec![Work { label: "build".into(), for_request, ..Default::default() }])
    }
    check(&[
        ("stopped", |e| e.reason = EndReason::Aborted, LeftAlone(Veto::Stopped)),
        ("stopped in an earlier turn", |e| e.state.stopped = true, LeftAlone(Veto::Stopped)),
        ("queued input", |e| (e.state.queued, e.reason) = (true, EndReason::MaxTokens), LeftAlone(Veto::Queued)),
        ("an open prompt", |e| e.state.open_prompt = true, LeftAlone(Veto::OpenPrompt)),
        (
            "background work",
            |e| (e.work, e.closing.text) = (work(true), "I am waiting for the build.".into()),
            Seen::Deferred,
        ),
        (
            "work beside a cut reply",
            |e| (e.work, e.reason) = (work(true), EndReason::MaxTokens),
            stall(Symptom::MaxTokens),
        ),
        ("an old dev server", |e| e.work = work(false), ASK),
        ("a goal", |e| e.state.goal = Some(crate::ending::Goal::Armed), LeftAlone(Veto::Goal)),
        ("an editor", |e| e.state.editor = true, LeftAlone(Veto::Editor)),
        ("no step", |e| (e.steps, e.closing.text) = (0, String::new()), LeftAlone(Veto::OnPurpose)),
        (
            "markup beside a real call",
            |e| (e.closing.made_call, e.closing.text) = (true, "<tool_call>\n<function=read>".into()),
            LeftAlone(Veto::OnPurpose),
        ),
        (
            "a lasting error is not deferred",
            |e| (e.work, e.reason) = (work(true), error("AUTH")),
            Seen::Stall { symptom: Symptom::ProviderError, hold: Some(Hold::CannotSucceed) },
        ),
        ("an unknown end", |e| e.reason = EndReason::Unknown, LeftAlone(Veto::UnknownEnd)),
    ]);
}

#[test]
fn structural_stalls_need_no_judge() {
    check(&[
        ("a leaked call", |e| say(e, "<tool_call>\n<function=read>"), stall(Symptom::LeakedCall)),
        ("a call's finish reason", |e| e.closing.finished_for_call = true, stall(Symptom::LeakedCall)),
        (
            "a call in the reasoning",
            |e| (e.closing.text, e.closing.reasoning) = (String::new(), "So:\n<tool_call>\n<function=read>".into()),
            stall(Symptom::LeakedCall),
        ),
        (
            "reasoning alone",
            |e| (e.closing.text, e.closing.reasoning) = (" ".into(), "The loop is next.".into()),
            stall(Symptom::ReasoningOnly),
        ),
        ("blank", |e| say(e, "\u{200B}\n<|im_end|>"), stall(Symptom::Blank)),
        ("an image is not blank", |e| (e.closing.text, e.closing.has_attachment) = (String::new(), true), ASK),
        ("max-tokens", |e| e.reason = EndReason::MaxTokens, stall(Symptom::MaxTokens)),
        ("a crash", |e| e.reason = EndReason::Interrupted, stall(Symptom::Crash)),
        ("no content", |e| e.reason = error("EMPTY_RESPONSE"), stall(Symptom::EmptyResponse)),
        ("a cut socket", |e| e.reason = error("TRANSPORT"), stall(Symptom::ProviderError)),
        ("a closed stream", |e| e.reason = error("STREAM_CLOSED"), stall(Symptom::ProviderError)),
        ("a 500", |e| e.reason = error("SERVER"), stall(Symptom::ProviderError)),
        ("a 429", |e| e.reason = error("RATE_LIMIT"), stall(Symptom::ProviderError)),
        ("a lead-in is the judge's", |_| (), ASK),
        ("quoted markup is the judge's", |e| say(e, "The parser looks for `<tool_call>` first."), ASK),
    ]);
}

#[test]
fn silence_after_a_question_goes_to_the_judge() {
    fn fall_silent(ending: &mut Ending) {
        let text = "Which of the two parsers should I keep?".into();
        ending.history.push(Entry::Step(Step { turn: 1, text, calls: vec![] }));
        (ending.steps, ending.closing.text) = (2, String::new());
    }
    check(&[
        ("blank", fall_silent, ASK),
        (
            "no content",
            |e| {
                fall_silent(e);
                e.reason = error("EMPTY_RESPONSE");
            },
            ASK,
        ),
    ]);
}

#[test]
fn some_stalls_are_only_ever_suggested() {
    let held = |symptom, hold| Seen::Stall { symptom, hold: Some(hold) };
    let ask = |hold| Seen::Judge { hold: Some(hold) };
    check(&[
        ("blocked", |e| e.reason = EndReason::Blocked, held(Symptom::Unfinished, Hold::Denied)),
        ("refused", |e| e.state.refused = true, ask(Hold::Denied)),
        ("plan mode", |e| e.state.plan_mode = true, ask(Hold::PlanMode)),
        (
            "plan mode, at the limit",
            |e| (e.state.plan_mode, e.reason) = (true, EndReason::MaxTokens),
            held(Symptom::MaxTokens, Hold::PlanMode),
        ),
        (
            "a full context",
            |e| e.reason = error("CONTEXT_WINDOW_EXCEEDED"),
            held(Symptom::ProviderError, Hold::CannotSucceed),
        ),
        ("a relay's notice", |e| say(e, "[Error 402] Insufficient Balance"), ask(Hold::CannotSucceed)),
        ("a relay's notice, in Chinese", |e| say(e, "该令牌额度已用尽 (request id: 7)"), ask(Hold::CannotSucceed)),
        ("a passing notice", |e| say(e, "502 Bad Gateway"), ASK),
        ("the agent's own words", |e| say(e, "The test gets 401 Unauthorized, so I'll add the header."), ASK),
        ("the agent's report", |e| say(e, "Fixed the expired token bug."), ASK),
        ("the agent's report, in Chinese", |e| say(e, "已修复余额不足时的提示。"), ASK),
        ("the agent's answer", |e| say(e, "The API returns 401 Unauthorized without a header."), ASK),
        (
            "a possible refusal",
            |e| e.reason = error("MALFORMED_RESPONSE"),
            held(Symptom::ProviderError, Hold::UnknownError),
        ),
        ("an unknown code", |e| e.reason = error("SOLAR_FLARE"), held(Symptom::ProviderError, Hold::UnknownError)),
        (
            "an unknown block",
            |e| (e.closing.text, e.closing.has_unknown_block) = (String::new(), true),
            ask(Hold::UnknownContent),
        ),
        ("repetition", |e| say(e, &"Let me check the file again.\n".repeat(30)), ask(Hold::Repetition)),
        (
            "repetition, up to the limit",
            |e| (e.closing.text, e.reason) = ("Let me check the file again.\n".repeat(30), EndReason::MaxTokens),
            held(Symptom::MaxTokens, Hold::Repetition),
        ),
    ]);
}
