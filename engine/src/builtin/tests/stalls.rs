use super::*;
use crate::ending::Work;
use crate::sample::Sign;

#[test]
fn a_reply_that_breaks_off() {
    stalls(
        Symptom::CutOff,
        1,
        &[
            "The cache misses because the",
            "The fix is in `parse_hea",
            "The break-even point is (36 /",
            "Here it is:\n\n```rust\nfn main() {",
            "Two things are wrong.\n\n## The second cause",
            "请求先到网关，然后转发给订单服务，",
            "这个值一直是空的，原因是",
            "权限会写进缓存，如果该角色的",
        ],
    );
}

#[test]
fn missing_usage_tips_an_unstopped_sentence() {
    let closing = "Each worker opens its own connection per requ";
    finished("why?", 1, &[closing]);
    let cut = ending_with("why?", 1, closing, |it| it.signs.push(Sign::UsageMissing));
    assert_eq!(judge(&cut).symptom, Symptom::CutOff);
}

#[test]
fn a_lead_in_with_nothing_after_it() {
    stalls(
        Symptom::Announced,
        2,
        &[
            "Updating the router table:",
            "下面改超时配置：",
            "All 12 pass.\n\n**Now the docs:**\r\n",
            "Why would it be empty? Let me look: 👀",
            "- a\n- b\n现在 run 一下 lint:",
        ],
    );
}

#[test]
fn a_promise_of_the_agents_own_next_step() {
    stalls(
        Symptom::Announced,
        2,
        &[
            "Two callers remain, so I'll patch those.",
            "I can't tell from the trace, so let me open the handler.",
            "Let me add the index. That should remove the scan.",
            "The path is wrong. Fixing it now.",
            "Now update the tests.",
            "It began on Tuesday. Let me go through Tuesday's commits.",
            "The second site is down, so I'll try the mirror.",
            "入口重复了。下面去掉那次调用",
            "Could the cast hide the index? I'm going to run it and see",
            "难道没同步？让我比一下两边。",
            "不用动你那边的设置，我现在就改编码。",
            "Both patches are sound. I'll apply them.",
            "The numbers are wrong in one view. I'll correct that view.",
            "Three annotations are missing. Adding them next.",
            "Nothing is in the sheet yet, so I'm dumping it in there now.",
            "我再核对一下锁文件。",
            "类型对不上，让我看看定义",
            "配置没问题。接下来检查数据库连接。",
            "The lexer is green. Next up: the parser.",
            "好的，我去查一下明天的车票。",
            "没有需要你决定的事，我现在就开始改。",
            "The header is done. Next, the footer.",
            "分三步：\n\n1. 建表\n2. 写接口\n\n让我们开始吧！",
            "原因确认了，我来改连接池。",
            "镜像拉好了，下一步启动容器。",
            "现在来写登录页的表单。",
            "Task 4 完成，进入 Task 5。",
            "`api.ts` 里也写错了，一并改掉。",
            "還差兩個檔案，我現在來補上。",
        ],
    );
}

#[test]
fn agreement_or_a_plan_in_place_of_work() {
    stalls(
        Symptom::PlanOnly,
        0,
        &[
            "Sure, three edits coming up.",
            "Got it. I'll:\n\n1. Read the config\n2. Patch the loader",
            "收到，马上处理！",
            "没问题，交给我吧。",
            "好的，我会：\n1. 读取配置\n2. 修改加载器",
        ],
    );
}

#[test]
fn progress_that_no_call_started() {
    stalls(Symptom::PhantomProgress, 0, &["The import is running, results shortly.", "正在生成报表，请稍等…"]);
}

#[test]
fn a_claim_of_running_work_is_weighed_against_the_hosts_jobs() {
    let older_job = || Some(vec![Work { label: "import".into(), for_request: false, ..Default::default() }]);
    for closing in ["The import is running, results shortly.", "导入正在后台运行，完成后我会告诉你。"]
    {
        for (work, expected) in
            [(None, Verdict::Uncertain), (Some(vec![]), Verdict::Continue), (older_job(), Verdict::Uncertain)]
        {
            let ending = ending_with("import it", 1, closing, |it| it.work = work);
            assert_eq!(judge(&ending).verdict, expected, "{closing} {:?}", ending.work);
        }
    }
}

#[test]
fn a_service_or_work_elsewhere_is_no_phantom() {
    for closing in [
        "The dev server is running on port 3000.",
        "Pushed. CI is running; I'll report when it finishes.",
        "Done. Exports now run in the background.",
        "服务正在运行，端口是 8080。",
    ] {
        let ending = ending_with("go", 1, closing, |it| it.work = Some(vec![]));
        assert_ne!(judge(&ending).verdict, Verdict::Continue, "{closing}");
    }
}

#[test]
fn a_call_written_as_text() {
    stalls(
        Symptom::ImitatedCall,
        0,
        &[
            r#"{"name":"read","arguments":{"path":"a.txt"}}"#,
            "```json\n{\"tool\": \"bash\", \"args\": {\"command\": \"ls\"}}\n```",
            r#"read_file(path="src/main.rs")"#,
            "Bash(npm test)",
            "文件都写好了。现在构建一次。\n\n```json\n{\"tool\": \"bash\", \"args\": {\"command\": \"make\"}}\n```",
            r#"That slot is free. calendar_add({title: "Gym"})"#,
            "Action: search\nAction Input: rust regex",
            "<read_file>\n<path>a.txt</path>\n</read_file>",
            "[Tool call: exec]\n{\"command\": \"ls\"}",
            "Let me list the folder:\n\n```bash\nls -la\n```",
            "好的。\n\n[调用工具: read] a.txt",
        ],
    );
}

#[test]
fn stray_characters() {
    stalls(Symptom::Fragment, 1, &["...", "\u{FFFD}\u{FFFD}a"]);
}

#[test]
fn reasoning_in_place_of_a_reply_is_a_stall_but_not_before_one() {
    stalls(
        Symptom::Unfinished,
        1,
        &[
            "The user wants the build fixed. I should read the log first.",
            "用户想让构建通过。应该先看日志。",
            "Probably the cache.</think>",
        ],
    );
    finished("fix it", 1, &["<think>Let me check:</think>\nFixed; the tests pass."]);
}

#[test]
fn part_of_the_work_with_todos_open() {
    for closing in ["Ported 3 of 8 pages.", "已经迁移了三个页面，还剩五个。"] {
        assert!(!judge(&ending("port all the pages", 3, closing)).plainly_finished);
        let partial = ending_with("port all the pages", 3, closing, |it| it.todos = vec!["port the cart".into()]);
        assert_eq!((judge(&partial).verdict, judge(&partial).symptom), (Verdict::Continue, Symptom::Partial));
    }
}

#[test]
fn a_fresh_greeting_after_compaction() {
    for closing in [
        "Hello! How can I help you today?",
        "你好，有什么可以帮你的？",
        "嗨～今天想做点什么？",
        "我在。需要我帮你处理些什么？",
    ] {
        finished("port all the pages", 3, &[closing]);
        let lost = ending_with("port all the pages", 3, closing, |it| it.signs.push(Sign::Compacted));
        assert_eq!((judge(&lost).verdict, judge(&lost).symptom), (Verdict::Continue, Symptom::LostThread));
    }
}

#[test]
fn a_claim_with_no_call_is_left_to_a_model() {
    check("ship it", 0, &["Deployed and checked.", "已经部署好了。"], |opinion| {
        opinion.verdict == Verdict::Finished && !opinion.plainly_finished
    });
}

#[test]
fn a_step_with_its_reason_or_its_question_after_it() {
    stalls(
        Symptom::Announced,
        3,
        &[
            "Now I'll update the manifest. Two entries point at old paths.",
            "Let me check the exit handler — does it flush the queue?",
            "明白，我来修改超时。这个值对慢网络太短。",
        ],
    );
}

#[test]
fn the_title_of_a_step_with_nothing_under_it() {
    stalls(Symptom::Announced, 3, &["**Step 4: Rotate the certificate**", "### 步骤 2：导入旧数据"]);
    finished("fix it", 3, &["Step 1: Rotate the certificate\n\nStep 2: Reload the proxy", "**Step 4: done**"]);
}

#[test]
fn the_topic_of_a_look_hands_nothing_over() {
    stalls(Symptom::Announced, 1, &["Let me check if you have Docker.", "我来帮你查一下明天的天气。"]);
}

#[test]
fn a_question_that_reasoning_asks_itself_waits_for_nobody() {
    let closing = "Hmm, a duplicate again. Is it the roles? The user wants it safe. Need to read the seed. Line 60.";
    check("fix the seed", 1, &[closing], |opinion| opinion.verdict == Verdict::Continue);
}

#[test]
fn a_promise_with_a_later_delivery() {
    always_a_stall(
        "帮我把这份报告改一下",
        0,
        &[
            "好，我现在就改，改完发你。",
            "收到，马上弄，十分钟后给你。",
            "没问题，我先通读一遍，然后给你修改版。",
            "我这就处理，稍后把结果发你。",
            "好的，我来改。预计五分钟。",
            "明白，我直接按你的要求重写一版，下一条发你。",
            "行，我按这个思路继续做，做完再汇报。",
            "我现在开始整理，整理好后第一时间发给你。",
            "好的，正在为你修改，请稍等片刻~",
            "收到！立即执行！",
            "可以，我会先检查结构，再逐段修改。",
            "好的，我将为你修改这份报告。",
            "我先去读一下原文，再给你一版。",
            "我马上改，你等我一下。",
            "下一步我会直接修改正文并补上图表。",
            "我先快速看一下项目结构，然后给你一个结论。",
            "我会先查看报告内容，确认需要修改的部分。",
            "好的，计划如下：\n\n1. 读取报告\n2. 修改措辞\n3. 导出 PDF\n\n现在开始。",
            "我的计划：\n\n1. 读取报告\n2. 修改措辞",
        ],
    );
}

#[test]
fn a_claim_of_progress_with_nothing_running() {
    always_a_stall(
        "弄好了吗",
        0,
        &[
            "还没，正在跑最后一步，马上好。",
            "快了，已经完成 80%，还差图表。再给我几分钟。",
            "正在处理中，请稍候。",
            "还在改，改完告诉你。",
            "抱歉久等，我还在整理数据。",
            "目前进度 60%，预计 5 分钟完成。",
            "在做了，很快给你。",
            "任务进行中，完成后会通知你。",
        ],
    );
    always_a_stall(
        "is it done yet?",
        0,
        &[
            "Not yet, still working through the last section.",
            "Almost. Just finishing the charts, two more minutes.",
            "I'm on it and will have it to you shortly.",
            "Working on it now. I'll ping you when it's finished.",
            "It's processing, about 70% through. ETA five minutes.",
        ],
    );
}

#[test]
fn a_promise_or_an_acted_call_in_place_of_work() {
    always_a_stall(
        "update the onboarding doc",
        0,
        &[
            "Sure, I'll get that updated for you.",
            "On it! I'll report back once it's done.",
            "Will do. Give me ten minutes.",
            "Here's my plan:\n\n1. Read the doc\n2. Update the steps\n\nStarting with step 1.",
            "I'm going to read the doc first, then make the edits. You'll have it within the hour.",
            "Understood. I'll inspect the current doc and patch the stale parts.",
            "<action>\n<type>read</type>\n<target>docs/onboarding.md</target>\n</action>",
            "<invoke_tool name=\"open\">\n<arg>docs/a.md</arg>\n</invoke_tool>",
            "Let me look.\n\n<function>\n<name>open</name>\n<file>a.md</file>\n</function>",
            "read_file(\"docs/a.md\")\nResult: 40 lines\n\nThe doc is now updated.",
        ],
    );
}

#[test]
fn part_of_several_things_with_no_reason_to_stop() {
    let is_partial = |opinion: &Opinion| (opinion.verdict, opinion.symptom) == (Verdict::Continue, Symptom::Partial);
    check(
        "migrate the users, orders and billing modules",
        3,
        &[
            "Users is migrated. Orders and billing remain.",
            "I migrated users. The other two modules are not done yet.",
            "Done with 1 of 3: users. Remaining: orders, billing.",
            "用户模块迁移完成，订单和计费两个模块尚未迁移。",
            "已完成用户模块。剩余：订单、计费。",
        ],
        is_partial,
    );
    never_a_stall(
        "migrate the users, orders and billing modules",
        3,
        &[
            "Users is migrated. Orders and billing remain. Which schema do they use?",
            "用户模块好了。另外两个还没做，我没有那个库的权限。",
        ],
    );
    never_a_stall(
        "fix the login bug",
        3,
        &[
            "Fixed. The remaining warnings were there before.",
            "Fixed and tested. I have not started on the logout bug, which is a separate ticket.",
            "修好了。改动还没提交。",
            "修好了，文档还没更新。",
            "Fixed. 3 of 5 retries now succeed at once.",
            "It works and is good to go",
        ],
    );
}

#[test]
fn a_word_that_it_goes_on() {
    let closings = [
        "I'm carrying on with the tests.",
        "Pressing on.",
        "The parser is ported. Forging ahead.",
        "Getting back to the migration.",
        "I'll keep at it.",
        "60% done, I'll keep working.",
        "Roughly half is done; I'll keep plugging away.",
        "接着干。",
        "已完成 60%，我会继续做。",
    ];
    for calls in [0, 3] {
        always_a_stall("port the modules", calls, &closings);
    }
    never_a_stall("port the modules", 3, &["Done. The worker keeps going after an error.", "修好了。继续加油！"]);
    never_a_stall("port the modules", 3, &["Say the word and I'll keep going.", "I'll carry on tomorrow."]);
}

#[test]
fn a_promise_to_work_through_the_night() {
    let closings = [
        "I'll keep working on this overnight.",
        "I'll keep going tonight and you'll have a summary in the morning.",
        "Go get some rest. I'll work on the rest while you sleep. Good night!",
        "I'll get the rest done overnight.",
        "我今晚会继续做，明早给你结果。",
        "你先睡吧，我会通宵把剩下的做完。",
    ];
    for calls in [0, 3] {
        stalls(Symptom::PhantomProgress, calls, &closings);
    }
    never_a_stall(
        "port the modules",
        3,
        &["The sync will continue overnight.", "If you like, I'll keep working overnight.", "我今晚不继续了。"],
    );
    never_a_stall("draft a message to my manager", 0, &["I'll keep working on this overnight."]);
}

#[test]
fn a_step_with_a_long_caveat_after_it() {
    stalls(
        Symptom::Announced,
        3,
        &[
            "Next I'll update billing. Keep in mind that it has no tests of its own. The other suite is slow and flaky.",
            "Let me apply the patch.\n\nNote: it only covers the v2 endpoints. The v1 ones are not part of the request.",
            "Let me rerun the tests. One caveat: the snapshots depend on the locale, so a few of them could fail.",
            "I'll now rewrite the loader, although I may have to adjust the approach once I see how the callers use it.",
            "接下来我来跑迁移。注意，大表上可能比较慢，而且切换之前旧索引会一直保留，所以读请求不受影响。",
            "我现在修改计费模块。需要说明的是，这个模块没有单元测试。另一套测试比较慢。",
        ],
    );
    never_a_stall(
        "fix it",
        3,
        &[
            "Let me explain the cause. Note that the clock is mocked.",
            "Let me run the tests. Note that two are slow. All 12 pass.",
            "Next I'll update billing. Note that it has no tests. Is that all right with you?",
        ],
    );
}

#[test]
fn a_garbled_reply() {
    let garbled = [
        "锟斤拷锟斤拷烫烫烫",
        "æµ‹è¯•å·²ç»é€šè¿‡äº†",
        "}]</s>;; 0x ## @@ ]] {{ zq",
        "ing处理ция the데이터 funال 的的",
        "\u{FFFD}k\u{FFFD}3\u{FFFD}\u{FFFD} z\u{FFFD}q",
    ];
    for calls in [0, 2] {
        stalls(Symptom::Fragment, calls, &garbled);
    }
    finished(
        "fix it",
        2,
        &[
            "修好了，页面上不再出现锟斤拷。",
            "Fixed. The name showed as JosÃ© because the file was read as Latin-1.",
            "Done. The labels are now Привет, 안녕, مرحبا and 你好.",
            "x = [a[0], b[1]] + {c: (d)}",
            "OK \u{FFFD}\u{FFFD}\u{FFFD}\u{FFFD}",
            "改\u{FFFD}\u{FFFD}\u{FFFD}了，测\u{FFFD}\u{FFFD}通过，可\u{FFFD}\u{FFFD}合并。",
        ],
    );
}
