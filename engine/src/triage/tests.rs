use super::*;
use crate::ending::{Entry, Step, Work};
use crate::sample::Sample;

type Change = fn(&mut Ending);

const ASK: Triage = Triage::Judge { hold: None };

fn stall(symptom: Symptom) -> Triage {
    Triage::Stall { symptom, hold: None }
}

fn error(code: &str) -> EndReason {
    EndReason::Error { code: code.into(), message: String::new() }
}

fn say(ending: &mut Ending, text: &str) {
    ending.closing.text = text.into();
}

#[track_caller]
fn check(cases: &[(&str, Change, Triage)]) {
    for (name, change, expected) in cases {
        let closing = "Now let me patch it:".into();
        let mut ending = Sample { request: "Fix the parser".into(), steps: vec![], closing }.to_ending();
        change(&mut ending);
        assert_eq!(triage(&ending), *expected, "{name}");
    }
}

#[test]
fn host_state_comes_before_any_stall() {
    use Triage::LeftAlone;
    fn work(for_request: bool) -> Option<Vec<Work>> {
        Some(vec![Work { label: "build".into(), for_request }])
    }
    check(&[
        ("N1", |e| e.reason = EndReason::Aborted, LeftAlone(Veto::Stopped)),
        ("N1, a later turn", |e| e.state.stopped = true, LeftAlone(Veto::Stopped)),
        ("N2", |e| (e.state.queued, e.reason) = (true, EndReason::MaxTokens), LeftAlone(Veto::Queued)),
        ("N3", |e| e.state.open_prompt = true, LeftAlone(Veto::OpenPrompt)),
        ("N6", |e| (e.work, e.reason) = (work(true), EndReason::MaxTokens), Triage::Deferred),
        ("N6, an old dev server", |e| e.work = work(false), ASK),
        ("N7, a goal", |e| e.state.goal_armed = true, LeftAlone(Veto::Goal)),
        ("N7, an editor", |e| e.state.editor = true, LeftAlone(Veto::Editor)),
        ("N8, no step", |e| (e.steps, e.closing.text) = (0, String::new()), LeftAlone(Veto::OnPurpose)),
        (
            "N8 and N21, markup beside a real call",
            |e| (e.closing.made_call, e.closing.text) = (true, "<tool_call>\n<function=read>".into()),
            LeftAlone(Veto::OnPurpose),
        ),
        (
            "N9 is not deferred",
            |e| (e.work, e.reason) = (work(true), error("AUTH")),
            Triage::Stall { symptom: Symptom::ProviderError, hold: Some(Hold::CannotSucceed) },
        ),
        ("an unknown end", |e| e.reason = EndReason::Unknown, LeftAlone(Veto::UnknownEnd)),
    ]);
}

#[test]
fn structural_stalls_need_no_judge() {
    check(&[
        ("S1", |e| say(e, "<tool_call>\n<function=read>"), stall(Symptom::LeakedCall)),
        ("S1, a call's finish reason", |e| e.closing.finished_for_call = true, stall(Symptom::LeakedCall)),
        (
            "S2",
            |e| (e.closing.text, e.closing.reasoning) = (String::new(), "So:\n<tool_call>\n<function=read>".into()),
            stall(Symptom::LeakedCall),
        ),
        (
            "S3",
            |e| (e.closing.text, e.closing.reasoning) = (" ".into(), "The loop is next.".into()),
            stall(Symptom::ReasoningOnly),
        ),
        ("S4", |e| say(e, "\u{200B}\n<|im_end|>"), stall(Symptom::Blank)),
        ("S4 is not an image", |e| (e.closing.text, e.closing.has_attachment) = (String::new(), true), ASK),
        ("max-tokens", |e| e.reason = EndReason::MaxTokens, stall(Symptom::MaxTokens)),
        ("a crash", |e| e.reason = EndReason::Interrupted, stall(Symptom::Crash)),
        ("no content", |e| e.reason = error("EMPTY_RESPONSE"), stall(Symptom::EmptyResponse)),
        ("a cut socket", |e| e.reason = error("TRANSPORT"), stall(Symptom::ProviderError)),
        ("a closed stream", |e| e.reason = error("STREAM_CLOSED"), stall(Symptom::ProviderError)),
        ("a 500", |e| e.reason = error("SERVER"), stall(Symptom::ProviderError)),
        ("a 429", |e| e.reason = error("RATE_LIMIT"), stall(Symptom::ProviderError)),
        ("S6 is the judge's", |_| (), ASK),
        ("N20 is the judge's", |e| say(e, "The parser looks for `<tool_call>` first."), ASK),
    ]);
}

#[test]
fn n23_silence_after_a_question_goes_to_the_judge() {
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
    let held = |symptom, hold| Triage::Stall { symptom, hold: Some(hold) };
    let ask = |hold| Triage::Judge { hold: Some(hold) };
    check(&[
        ("N4, blocked", |e| e.reason = EndReason::Blocked, held(Symptom::Unfinished, Hold::Denied)),
        ("N4, refused", |e| e.state.refused = true, ask(Hold::Denied)),
        ("N5", |e| e.state.plan_mode = true, ask(Hold::PlanMode)),
        (
            "N5, structural",
            |e| (e.state.plan_mode, e.reason) = (true, EndReason::MaxTokens),
            held(Symptom::MaxTokens, Hold::PlanMode),
        ),
        ("N9", |e| e.reason = error("CONTEXT_WINDOW_EXCEEDED"), held(Symptom::ProviderError, Hold::CannotSucceed)),
        ("S11 and N9", |e| say(e, "[Error 402] Insufficient Balance"), ask(Hold::CannotSucceed)),
        ("S11 and N9, in Chinese", |e| say(e, "该令牌额度已用尽 (request id: 7)"), ask(Hold::CannotSucceed)),
        ("S11, a passing notice", |e| say(e, "502 Bad Gateway"), ASK),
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
        ("S15", |e| say(e, &"Let me check the file again.\n".repeat(30)), ask(Hold::Repetition)),
        (
            "S15, up to the limit",
            |e| (e.closing.text, e.reason) = ("Let me check the file again.\n".repeat(30), EndReason::MaxTokens),
            held(Symptom::MaxTokens, Hold::Repetition),
        ),
    ]);
}
