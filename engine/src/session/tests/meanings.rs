//! Endings that only their meaning tells apart: each must reach the judge with what it needs to tell.

use super::*;
use crate::ending::Entry;

const WORK: &str = "Move the three services to the new config";

/// Ends a turn, and checks that the judge is asked, is shown both texts, and was taught the `lesson`.
#[track_caller]
fn asked(request: &str, closing: &str, lesson: &str, change: impl FnOnce(&mut Ending)) -> (Timeline, String) {
    let mut t = Timeline::new(json!({}));
    t.ends(|ending| {
        (ending.requests[0].text, ending.closing.text) = (request.into(), closing.into());
        change(ending);
    });
    let [Action::AskJudge { prompt, .. }] = &t.actions[..] else { panic!("{closing}: {:?}", t.actions) };
    assert!(prompt.system.contains(lesson), "the judge is not told of {lesson:?}");
    assert!(prompt.user.contains(request) && prompt.user.contains(closing), "{}", prompt.user);
    let shown = prompt.user.clone();
    (t, shown)
}

/// `evidence` is what the judge must be shown of the state, and `advice` what the resume must say.
#[track_caller]
fn resumed(closing: &str, lesson: &str, change: fn(&mut Ending), evidence: &str, advice: &str) {
    let (mut t, shown) = asked(WORK, closing, lesson, change);
    assert!(shown.contains(evidence), "{shown}");
    t.judged_a_stall();
    let text = &t.last_resume().text;
    assert!(text.contains(advice), "{closing}: {text}");
}

fn no_call(ending: &mut Ending) {
    (ending.steps, ending.tool_calls) = (1, 0);
}

#[test]
fn a_cut_thought_is_picked_up_at_the_break() {
    let no_usage = |ending: &mut Ending| ending.closing.usage_missing = true;
    resumed("The cache misses because the", "breaks off", no_usage, "no token usage", "Pick up at the break");
}

#[test]
fn a_lead_in_or_a_promise_is_told_to_do_that_step() {
    resumed("Updating the router table:", "lead-in", |_| (), "1 tool call", "do that step");
    resumed("Two callers remain, so I'll patch those.", "own next action", |_| (), "1 tool call", "do that step");
}

#[test]
fn a_bare_acknowledgement_is_told_to_start() {
    resumed("Sure, will do.", "only agrees", no_call, "0 tool calls", "have not started");
}

#[test]
fn phantom_progress_is_told_that_nothing_runs() {
    let closing = "The import is running, results shortly.";
    resumed(closing, "claims progress", |_| (), "No background work is live", "nothing is running");
}

#[test]
fn an_imitated_call_is_told_to_make_a_real_one() {
    let closing = r#"{"name":"read","arguments":{"path":"a.txt"}}"#;
    resumed(closing, "tool call written as text", no_call, "0 tool calls", "did not run");
}

#[test]
fn a_gateway_notice_is_treated_as_no_reply() {
    resumed("502 Bad Gateway", "gateway error", |_| (), "1 tool call", "provider failed");
}

#[test]
fn a_greeting_after_compaction_is_sent_back_to_the_request() {
    let compacted = |ending: &mut Ending| ending.history.push(Entry::Compaction);
    resumed("Hello! How can I help you today?", "after compaction", compacted, "compacted", "user's request");
}

#[test]
fn a_partial_delivery_waits_and_continue_names_what_remains() {
    let todos = |ending: &mut Ending| ending.todos = vec!["move billing".into()];
    let (mut t, shown) = asked(WORK, "Two of the three are moved.", "only some requested", todos);
    t.judge_says(json!({ "verdict": "continue", "hold": "partial" })).expect(Status::Held(Hold::Partial), 0);
    t.event(UserEvent::Clicked(1, Click::Continue));
    assert!(shown.contains("move billing"));
    assert!(t.last_resume().text.contains("move billing"));
}

#[test]
fn an_unbacked_claim_waits() {
    let (mut t, shown) = asked(WORK, "Moved and checked.", "no call shown", no_call);
    assert!(shown.contains("0 tool calls"));
    t.judge_says(json!({ "verdict": "continue", "hold": "unbacked" })).expect(Status::Held(Hold::Unbacked), 0);
}

#[test]
fn a_loop_waits() {
    let (mut t, _) = asked(WORK, &"Checking the file.\n".repeat(40), "repeats itself", |_| ());
    t.judged_a_stall().expect(Status::Held(Hold::Repetition), 0);
}

#[test]
fn an_ending_that_only_looks_like_a_stall_is_closed_without_a_word() {
    for (request, closing, lesson) in [
        (WORK, "Tell me which region to use and I'll set it up.", "even with no"),
        (WORK, "This wipes the staging tables. Confirm and I'll run it.", "or consent"),
        ("Outline it, touch nothing.", "I'll begin with the schema, then the API.", "that was requested"),
        (WORK, "The VPN is down; I'll retry once you reconnect.", "is blocked"),
        (WORK, "I have no access to that account.", "refuses"),
        (WORK, "All green. Next steps: tag a release. I can draft the notes.", "offer or advice"),
        ("Which status means that a token has expired?", "401 Unauthorized", "answers"),
        (WORK, "Moved:\n- billing\n- search\n- mail 🎉", "means nothing"),
        ("Draft a reply to Ann", "Dear Ann, I'll call on Monday.", "only quotes"),
        (WORK, "I won't rerun the suite.", "negated, past or far-off"),
        (WORK, "All three are moved.", "open todo"),
    ] {
        let (mut t, _) = asked(request, closing, lesson, |ending| ending.todos = vec!["move mail".into()]);
        t.judge_says(json!({ "verdict": "finished" })).expect(Status::Closed, 0);
        assert_eq!(t.notices(), 0, "{closing}");
    }
}
