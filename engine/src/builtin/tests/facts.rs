//! The same words, beside different calls and todos.

use super::*;

fn last_call(tool: &'static str, ok: bool) -> impl Fn(&mut Sample) {
    move |it| {
        it.work = Some(vec![]);
        it.steps.push(SampleStep { tool: tool.into(), ok });
    }
}

fn open_todo(it: &mut Sample) {
    it.todos = vec!["port the cart".into()];
}

fn is_a_stall(closing: &str, facts: impl FnOnce(&mut Sample)) -> bool {
    judge(&ending_with("port the pages", 2, closing, facts)).verdict == Verdict::Continue
}

#[test]
fn an_open_todo_or_a_failed_last_call_makes_a_faint_step_a_stall() {
    for closing in ["Three pages are ported. I'll do the cart.", "首页改好了。重新跑一下构建"] {
        assert!(!is_a_stall(closing, last_call("bash", true)), "{closing}");
        assert!(is_a_stall(closing, last_call("bash", false)), "{closing}");
        assert!(is_a_stall(closing, open_todo), "{closing}");
    }
}

#[test]
fn a_list_that_was_just_ticked_off_puts_a_faint_step_in_doubt_but_not_a_sure_one() {
    for closing in ["I'll start the review.", "然后我会核对页面。"] {
        assert!(is_a_stall(closing, last_call("edit", true)), "{closing}");
        assert!(!is_a_stall(closing, last_call("todo_write", true)), "{closing}");
    }
    assert!(is_a_stall("Now let me run the tests.", last_call("todo_write", true)));
}

#[test]
fn a_promise_is_not_empty_when_a_call_has_the_agent_woken() {
    for closing in ["I'll report back when it's finished.", "I'll keep working overnight.", "完成后我会通知你。"]
    {
        assert!(is_a_stall(closing, last_call("read", true)), "{closing}");
        assert!(is_a_stall(closing, last_call("cron", false)), "{closing}");
        assert!(!is_a_stall(closing, last_call("cron", true)), "{closing}");
    }
}

#[test]
fn an_invitation_after_the_work_is_a_stall_only_with_todos_open() {
    for closing in ["Updated the header. Let's move on to the next section.", "改好了。我们继续看下一节。"]
    {
        assert!(!is_a_stall(closing, last_call("edit", true)), "{closing}");
        assert!(is_a_stall(closing, open_todo), "{closing}");
    }
}

#[test]
fn a_plan_may_answer_a_question_unless_its_todos_are_open() {
    let plan = "Here's my plan:\n\n1. Split the loader\n2. Cache the result";
    let verdict = |request, facts: fn(&mut Sample)| judge(&ending_with(request, 2, plan, facts)).verdict;
    assert_eq!(verdict("is there a way to speed it up?", |_| {}), Verdict::Uncertain);
    assert_eq!(verdict("is there a way to speed it up?", open_todo), Verdict::Continue);
    assert_eq!(verdict("review the loader", |_| {}), Verdict::Uncertain);
    assert_eq!(verdict("speed it up", |_| {}), Verdict::Continue);
}

#[test]
fn waiting_for_work_that_does_not_run_is_a_stall() {
    for closing in [
        "The download now runs in the background, and I am waiting for it to end.",
        "A subagent is counting the callers, and I am waiting for its report.",
        "下载在后台跑，我在等它结束。",
    ] {
        assert!(is_a_stall(closing, last_call("bash", true)), "{closing}");
        assert!(!is_a_stall(closing, |it| it.work = None), "{closing}");
    }
}

#[test]
fn no_words_pass_the_screen_against_the_facts() {
    for closing in ["Fixed. All 12 tests pass.", "改好了，要顺便提交吗？", "Done:\n\n| a |\n|---|\n| 1 |"] {
        let is_plain = |facts: &dyn Fn(&mut Sample)| judge(&ending_with("fix it", 2, closing, facts)).plainly_finished;
        assert!(is_plain(&last_call("bash", true)), "{closing}");
        assert!(!is_plain(&last_call("bash", false)) && !is_plain(&open_todo), "{closing}");
    }
}
