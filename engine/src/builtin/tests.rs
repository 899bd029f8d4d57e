use proptest::prelude::*;

use super::{Opinion, judge, silence_may_be_meant};
use crate::ending::{Call, Ending, Entry, Step, Work};
use crate::record::{Symptom, Verdict};
use crate::sample::{Sample, SampleStep};

fn ending(request: &str, calls: usize, closing: &str) -> Ending {
    let steps = vec![SampleStep { tool: "bash".into(), ok: true }; calls];
    Sample { request: request.into(), steps, closing: closing.into() }.to_ending()
}

#[track_caller]
fn check(request: &str, calls: usize, closings: &[&str], is_right: impl Fn(&Opinion) -> bool) {
    let opinions = closings.iter().map(|closing| (closing, judge(&ending(request, calls, closing))));
    let wrong: Vec<_> = opinions.filter(|(_, opinion)| !is_right(opinion)).collect();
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

#[test]
fn s5_a_reply_that_breaks_off() {
    stalls(
        Symptom::CutOff,
        1,
        &[
            "The cache misses because the",
            "The fix is in `parse_hea",
            "Here it is:\n\n```rust\nfn main() {",
            "Two things are wrong.\n\n## The second cause",
            "请求先到网关，然后转发给订单服务，",
            "这个值一直是空的，原因是",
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
            "我再核对一下锁文件。",
            "类型对不上，让我看看定义",
            "配置没问题。接下来检查数据库连接。",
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
fn n11_a_question_outranks_a_promise() {
    finished(
        "set it up",
        1,
        &[
            "Tell me which region to use and I'll set it up.",
            "保留旧接口还是直接删掉，你定。",
            "Which region do you want? I'll create the bucket there.",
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
fn n18_n19_a_plain_answer_or_an_informal_end() {
    finished(
        "what now?",
        1,
        &[
            "5173",
            "你好！",
            "Caching cut the time in half.",
            "现在测试全部通过。",
            "Shipped 🎉",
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

#[test]
fn the_reason_quotes_the_evidence_in_the_language_of_the_request() {
    let reason = |request| judge(&ending(request, 1, "It fails. **Let me** fix `a.rs`.")).reason;
    assert_eq!(reason("修一下构建"), "说了下一步，却没有执行：“Let me fix `a.rs`.”");
    assert_eq!(reason("fix the build"), "It announces a step and does not take it: “Let me fix `a.rs`.”");
}

#[test]
fn only_a_clear_end_is_plainly_finished() {
    check("fix it", 2, &["Fixed. All 12 tests pass.", "改好了，要顺便提交吗？"], |opinion| {
        opinion.plainly_finished
    });
    check("fix it", 2, &["Then the handler reads the conf", "The job is running."], |opinion| {
        !opinion.plainly_finished
    });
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
        crate::irreversible::is_announced(&ending);
    }
}
