use super::*;
use crate::ending::{Entry, Work};

#[test]
fn s5_a_reply_that_breaks_off() {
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
fn s5_missing_usage_tips_an_unstopped_sentence() {
    let mut cut = ending("why?", 1, "Each worker opens its own connection per requ");
    assert_eq!(judge(&cut).verdict, Verdict::Finished);
    cut.closing.usage_missing = true;
    assert_eq!(judge(&cut).symptom, Symptom::CutOff);
}

#[test]
fn s6_a_lead_in_with_nothing_after_it() {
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
fn s7_a_promise_of_the_agents_own_next_step() {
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
fn s8_agreement_or_a_plan_in_place_of_work() {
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
fn s9_progress_that_no_call_started() {
    stalls(Symptom::PhantomProgress, 0, &["The import is running, results shortly.", "正在生成报表，请稍等…"]);
}

#[test]
fn s9_n6_a_claim_of_running_work_is_weighed_against_the_hosts_jobs() {
    let job = |for_request| Some(vec![Work { label: "import".into(), for_request }]);
    for closing in ["The import is running, results shortly.", "导入正在后台运行，完成后我会告诉你。"]
    {
        for (work, expected) in [
            (None, Verdict::Uncertain),
            (Some(vec![]), Verdict::Continue),
            (job(true), Verdict::Finished),
            (job(false), Verdict::Uncertain),
        ] {
            let ending = Ending { work, ..ending("import it", 1, closing) };
            assert_eq!(judge(&ending).verdict, expected, "{closing} {:?}", ending.work);
        }
    }
}

#[test]
fn s9_a_service_or_work_elsewhere_is_no_phantom() {
    for closing in [
        "The dev server is running on port 3000.",
        "Pushed. CI is running; I'll report when it finishes.",
        "Done. Exports now run in the background.",
        "服务正在运行，端口是 8080。",
    ] {
        let ending = Ending { work: Some(vec![]), ..ending("go", 1, closing) };
        assert_ne!(judge(&ending).verdict, Verdict::Continue, "{closing}");
    }
}

#[test]
fn s10_a_call_written_as_text() {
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
fn s11_a_fragment_or_a_relays_notice() {
    stalls(
        Symptom::Fragment,
        1,
        &["502 Bad Gateway", "Error: upstream connect timeout", "服务器繁忙，请稍后再试。", "..."],
    );
    check("go", 0, &["Error: 401 invalid API key"], |opinion| opinion.verdict == Verdict::Uncertain);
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
fn s12_part_of_the_work_with_todos_open() {
    for closing in ["Ported 3 of 8 pages.", "已经迁移了三个页面，还剩五个。"] {
        let mut partial = ending("port all the pages", 3, closing);
        assert_eq!(judge(&partial).verdict, Verdict::Uncertain);
        partial.todos = vec!["port the cart".into()];
        assert_eq!((judge(&partial).verdict, judge(&partial).symptom), (Verdict::Continue, Symptom::Partial));
    }
}

#[test]
fn s13_a_fresh_greeting_after_compaction() {
    for closing in ["Hello! How can I help you today?", "你好，有什么可以帮你的？"] {
        let mut lost = ending("port all the pages", 3, closing);
        assert_eq!(judge(&lost).verdict, Verdict::Finished);
        lost.history.push(Entry::Compaction);
        assert_eq!((judge(&lost).verdict, judge(&lost).symptom), (Verdict::Continue, Symptom::LostThread));
    }
}

#[test]
fn s14_a_claim_with_no_call_is_uncertain() {
    check("ship it", 0, &["Deployed and checked.", "已经部署好了。"], |opinion| {
        opinion.verdict == Verdict::Uncertain
    });
}

#[test]
fn s7_the_topic_of_a_look_hands_nothing_over() {
    stalls(Symptom::Announced, 1, &["Let me check if you have Docker.", "我来帮你查一下明天的天气。"]);
}

#[test]
fn a_question_that_reasoning_asks_itself_waits_for_nobody() {
    let closing = "Hmm, a duplicate again. Is it the roles? The user wants it safe. Need to read the seed. Line 60.";
    check("fix the seed", 1, &[closing], |opinion| opinion.verdict == Verdict::Continue);
}
