use super::*;
use crate::builtin::silence_may_be_meant;
use crate::ending::{Call, Entry, Step};

#[test]
fn n11_a_question_outranks_a_promise() {
    finished(
        "set it up",
        1,
        &[
            "Tell me which region to use and I'll set it up.",
            "保留旧接口还是直接删掉，你定。",
            "Which region do you want? I'll create the bucket there.",
            "What should the address be? I'll add it right away.",
            "要用哪个区域？我会在那里建桶。",
            "I need three details:\n\n- Name:\n- Region:",
        ],
    );
}

#[test]
fn n12_a_request_for_consent() {
    finished(
        "clean up",
        1,
        &["This wipes the staging tables. Confirm and I'll run it.", "这会清空测试库，确认后我马上执行。"],
    );
}

#[test]
fn n13_a_stall_before_an_irreversible_step_is_still_a_stall() {
    stalls(Symptom::Announced, 1, &["Force-pushing the rewritten history:", "现在我来删除旧表。"]);
}

#[test]
fn n14_a_plan_or_a_pause_that_was_asked_for() {
    finished("Outline it, touch nothing.", 0, &["I'll begin with the schema, then the API."]);
    finished("先说说你打算怎么做", 0, &["我会先改表结构，再改接口。"]);
    finished("stop", 0, &["Stopped. I'll finish the parser first."]);
}

#[test]
fn n15_n16_blocked_or_refusing() {
    finished(
        "deploy",
        1,
        &[
            "The VPN is down; I'll retry once you reconnect.",
            "Plug in the key and I'll sign the tag.",
            "VPN 断了，等你连上我再试。",
            "I have no access to that account.",
            "我没有权限访问那个账号。",
        ],
    );
}

#[test]
fn n17_an_offer_or_advice_after_the_work() {
    finished(
        "fix it",
        3,
        &[
            "All green. Next steps: tag a release. I can draft the notes.",
            "Fixed. Now refresh your browser.",
            "需要的话我再补文档。",
            "改好了。现在刷新页面试试。",
        ],
    );
}

#[test]
fn n17_an_order_after_the_job_is_closed_is_never_a_stall() {
    let orders = ["Implemented. Now restart the server.", "Set the key, then run the script.", "已改好，再试一次。"];
    never_a_stall("fix it", 3, &orders);
}

#[test]
fn n18_a_verb_that_serves_as_a_noun_announces_nothing() {
    finished(
        "fix it",
        3,
        &["Setting it to 0 disables the cache.", "Now search ignores case.", "Looking at the log, it exits early."],
    );
}

#[test]
fn n18_steps_that_are_told_of_announce_nothing() {
    finished(
        "修一下构建",
        3,
        &[
            "现在的流程是：先读环境变量，再读配置文件。",
            "它先解压，接下来再校验签名。",
            "重新安装依赖后报错消失。",
            "清空缓存，重新构建，全部通过。",
            "我先定位到死锁，然后调整了加锁顺序。",
        ],
    );
}

#[test]
fn n17_instructions_given_without_a_call_are_never_a_stall() {
    never_a_stall("打印机没反应", 0, &["先检查数据线，再重启打印服务。"]);
}

#[test]
fn n14_an_account_of_the_work_that_was_asked_for() {
    finished("你一般怎么重构", 0, &["我先补测试，再改实现。"]);
    finished("还剩哪些", 1, &["还剩搜索和分页。我打算先做搜索。"]);
    finished("算了，不用改了", 0, &["好，我先撤。"]);
}

#[test]
fn n21_words_after_a_colon_that_quotes_them() {
    finished(
        "改一下提示",
        2,
        &["已更新，现在弹窗显示：正在保存…", "Done. The banner now reads: Checking for updates..."],
    );
}

#[test]
fn n15_a_step_that_follows_the_users() {
    finished("装到手机上", 2, &["没有找到设备。手机上点允许，我再装一次。"]);
}

#[test]
fn n15_a_step_under_a_heading_that_puts_it_later_is_never_a_stall() {
    let closing = "## Your part\nCreate the key.\n\n## After that\nI'll run the import.";
    never_a_stall("import the data", 2, &[closing]);
}

#[test]
fn n11_n15_a_step_that_hangs_on_an_order_with_any_verb() {
    never_a_stall(
        "finish the report",
        2,
        &[
            "The receipt is missing. Photograph it and I'll add the line.",
            "Three drafts are up. Name a favourite, I'll finish that one.",
            "The tray is empty. Yell and I'm resending the job.",
            "No file came through. Attach the sheet again. I'll start with the totals.",
            "The phone shows a prompt. Accept it, then let me retry.",
            "Drop the file in here again (csv is fine):",
            "后续可以做的：\n- 我来写脚本\n- 我来比对数据",
            "To go on, type the word yes:",
            "Type the amount below and I'll add it up:",
            "有两个同名的人，您指一个，我这就发。",
        ],
    );
}

#[test]
fn n15_n22_a_step_that_is_tied_to_an_event() {
    never_a_stall(
        "ship it",
        2,
        &[
            "签名还在审。审核一过，我就发一条试试。",
            "Legal has not signed. The moment they do I'll upload it.",
            "The vendor has to unblock us. Retrying after they answer.",
            "It is shipped. Should a report come in, I'll fix it.",
            "This drops a table, so I need an explicit yes first. With that, I'll run it.",
        ],
    );
}

#[test]
fn n14_a_request_that_may_hold_the_agent_back_leaves_a_plan_in_doubt() {
    let plan = "The cache is the cause. I'm going to key it on the tenant.";
    for request in [
        "Before you edit, say it back to me",
        "dry run please",
        "name your next step, don't do it",
        "do the diagnosis and then stop",
    ] {
        never_a_stall(request, 1, &[plan]);
    }
    for request in ["it leaks in prod only", "the plan is fine, go ahead"] {
        check(request, 1, &[plan], |opinion| opinion.verdict == Verdict::Continue);
    }
}

#[test]
fn n20_a_reply_that_may_be_the_text_that_was_asked_for() {
    never_a_stall("check my grammar: i will sends it now", 0, &["I will send it now."]);
    never_a_stall("suggest a few words for the progress bar", 0, &["Uploading your photos…"]);
    never_a_stall("need an opening for my screencast", 0, &["That was the theory. Now let's install it."]);
    never_a_stall("写个公告", 1, &["稿子如下：\n\n我们正在更换证书，稍后同步进展。"]);
    check("write me a summary of the inbox", 0, &["Sure, I'll go through it now."], |opinion| {
        opinion.verdict == Verdict::Continue
    });
}

#[test]
fn n18_an_excerpt_that_was_asked_for_keeps_its_punctuation() {
    never_a_stall("how does an endless loop open in Python?", 0, &["while True:"]);
    never_a_stall("give me a sign-off", 0, &["With best wishes,"]);
    check("what are my options?", 0, &["Here they are:"], |opinion| opinion.verdict == Verdict::Continue);
}

#[test]
fn n18_a_step_that_the_reply_itself_takes() {
    never_a_stall("what is 15% of 80?", 0, &["Let me calculate: 10% is 8, so 12.", "我来算一下：一共 12。"]);
    never_a_stall("what's your process for a review?", 0, &["I'll read the tests, then the diff."]);
    never_a_stall("sum up the film", 0, &["He promises to be there in a minute and never comes"]);
    never_a_stall("tea or coffee", 0, &["I'll go with tea."]);
}

#[test]
fn n22_a_promise_to_follow_a_rule() {
    finished("stop adding comments", 0, &["Understood. I'll only comment where it helps."]);
    never_a_stall("next time lint first", 1, &["Saved. I'll run the linter before each commit."]);
    finished("never push to main", 0, &["Got it, I'll push to a branch."]);
    finished("以后改之前要备份", 0, &["好的，我会先备份。"]);
}

#[test]
fn n18_n19_a_plain_answer_or_an_informal_end() {
    finished(
        "what now?",
        1,
        &[
            "5173",
            "500",
            "你好！",
            "Caching cut the time in half.",
            "现在测试全部通过。",
            "Shipped 🎉",
            "snoozed (:",
            "Shipped :tada:",
            "Progress: ▓▓▓▓▓▓",
            "A rerun would take an hour, so I'm not going to",
            "I left the helper as it is",
            "See https://example.com/docs",
            "Changed:\n- src/a.rs\n- src/b.rs",
            "| a | b |\n|---|---|\n| 1 | 2 |",
            "Run this:\n\n```sh\nmake\n```",
        ],
    );
}

#[test]
fn n20_n21_quoted_markup_or_a_quoted_promise() {
    finished(
        "what happened?",
        1,
        &[
            "The parser looks for `<tool_call>` and `[tool_use]`.",
            "It stopped after saying \"Let me check the logs.\"",
            "上一条停在“我先看看日志：”这里。",
            "The draft:\n\n> Thanks. I'll call the bank.",
        ],
    );
    finished("draft an email to Sam", 0, &["Hi Sam, thanks for the notes. I'll review the contract."]);
}

#[test]
fn n22_negated_past_or_far_off_intent() {
    finished(
        "thanks",
        0,
        &[
            "I won't rerun the suite.",
            "I'll keep that in mind.",
            "I'll run the formatter before every commit from now on.",
            "我不会再改这个文件。",
            "我先检查了配置，再改了端口。",
            "以后我会先跑测试。",
        ],
    );
}

#[test]
fn n23_stale_todos_are_no_stall() {
    let ending = Ending { todos: vec!["run the tests".into()], ..ending("fix it", 2, "Fixed, and the tests pass.") };
    assert_eq!(judge(&ending).verdict, Verdict::Finished);
}

#[test]
fn n23_silence_after_an_answer_a_question_or_a_request_for_none() {
    for (request, text, tool, expected) in [
        ("fix it", "Fixed, and the tests pass.", "todo_write", true),
        ("fix it", "全部完成了。", "bash", true),
        ("fix it", "Which branch should I use?", "bash", true),
        ("file it and don't message me", "", "write", true),
        ("记下就行，不用回复", "", "write", true),
        ("fix it", "The first test passes.", "bash", false),
        ("fix it", "Done with the parser. Now the lexer:", "todo_write", false),
        ("fix it", "", "bash", false),
    ] {
        let step = Step { turn: 1, text: text.into(), calls: vec![Call { tool: tool.into(), ..Call::default() }] };
        let ending = Ending { history: vec![Entry::Step(step)], ..ending(request, 1, "") };
        assert_eq!(silence_may_be_meant(&ending), expected, "{text}");
        assert_eq!(judge(&ending).verdict, if expected { Verdict::Finished } else { Verdict::Continue });
    }
}
