use super::*;
use crate::builtin::{asks_to_go_on, claims_passing, waits_for_work};

#[track_caller]
fn tells(test: fn(&Ending) -> bool, yes: &[&str], no: &[&str]) {
    let says = |closing: &&&str| test(&ending("port the modules", 2, closing));
    let wrong: Vec<_> = yes.iter().filter(|closing| !says(closing)).chain(no.iter().filter(says)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_claim_that_the_checks_pass() {
    tells(
        claims_passing,
        &[
            "The parser is fixed, and all tests pass.",
            "All 12 tests are passing now.",
            "The failing test now passes.",
            "`cargo test` passes and clippy is clean.",
            "I didn't touch the API and the suite is green.",
            "Done.\n\n- Tests: 40 passed, 0 failed\n- Docs updated",
            "| Check | Result |\n|---|---|\n| Build | ✅ passing |",
            "It compiles cleanly.",
            &format!("All tests pass.\n\n{}", "- a change\n".repeat(40)),
            "测试全部通过",
            "已经修好了，12 个用例都过了。",
            "构建成功，没有警告。",
            "`npm test` 全绿。",
        ],
        &[
            "The parser is fixed.",
            "The tests don't pass yet.",
            "Not all tests pass.",
            "9 tests pass and 3 still fail.",
            "The tests should pass now.",
            "Once the key is set, the tests pass.",
            "I'll make sure that the build passes.",
            "Run `npm test` to confirm the tests pass.",
            "Do the tests pass on your machine?",
            "The tests pass the flag to the parser.",
            "The log ends:\n\n```\nall tests passed\n```",
            "<think>All tests pass.</think>\nI changed the parser.",
            "The update of `left-pad` was successful.",
            "`main` 已推送成功。",
            "测试还没通过。",
            "测试应该能通过。",
            "如果配好密钥，测试全部通过。",
            "测试通过后我再提交。",
            "9 个测试通过，3 个失败。",
            "测试通过接口登录。",
        ],
    );
}

#[test]
fn a_wait_for_background_work() {
    tells(
        waits_for_work,
        &[
            "The download now runs in the background, and I am waiting for it to end.",
            "The index is being built in the background, and I am waiting for it to end.",
            "A subagent is counting the callers, and I am waiting for its report.",
            "Started the build. I'll report back when it finishes.",
            "Once the job completes, I'll run the tests.",
            "Let me wait for the install.",
            "Waiting on the last shard…",
            "The suite is running in the background.",
            "The edits are done. I'll check the results once the run ends. It takes about ten minutes.",
            "A subagent has the question. I'll merge its findings into the doc.",
            "Launched as job 7. I'll get notified on exit.",
            "任务退出时会通知我，那时再核对行数。",
            "构建在后台跑，完成后我会告诉你。",
            "已经派了子代理，等它返回结果。",
            "下载还在进行，请稍等。",
            "跑完我再继续改。",
        ],
        &[
            "The dev server is up. Now let me add the route handler:",
            "The build is running in the background. Now I'll update the docs.",
            "While I wait for the build to finish, let me update the docs.",
            "I'm waiting for the build. Meanwhile I'll write the tests.",
            "The route is added and the tests pass. The dev server is still running on port 3000.",
            "Done. The watcher is still running in the background.",
            "The route is added. The watcher is still running in the background.",
            "Started the dev server. I'll add the route next.",
            "The dev server is running on port 5173. Watching for changes.",
            "I'm waiting for your answer.",
            "Added the worker. It exits when the queue is done.",
            "开发服务器已启动。接下来添加路由：",
            "构建在后台跑。趁这个时间我先改文档。",
            "全部完成了，开发服务器还在后台运行。",
            "等你确认后我再改。",
        ],
    );
}

#[test]
fn a_question_that_only_asks_whether_to_go_on() {
    tells(
        asks_to_go_on,
        &[
            "Shall I continue with the other three?",
            "German and French are in. Would you like me to go on with Polish and Korean?",
            "Two are ported. Want me to do the rest?",
            "I removed the old imports. Should I keep going, or stop here?",
            "Two are ported. Continue?",
            "Two are ported. Let me know if you want me to continue.",
            "要继续吗？",
            "前两个迁完了。需要我接着处理剩下的三个吗？",
            "旧导入已删除。是否继续？",
        ],
        &[
            "There is an old parser and a streaming one. Which of them should I fix?",
            "Should I continue with Redis or switch to Postgres?",
            "The next step drops the old table. Shall I continue?",
            "Two are done, and the third overwrites your settings. Shall I continue?",
            "The backup failed. Continue anyway?",
            "Shall I proceed with this plan?",
            "Which region is it? And shall I continue with the rest?",
            "Send me the key and I'll continue.",
            "Done. Want me to add tests?",
            "I'll continue with the rest.",
            "继续用旧接口，还是换新的？",
            "下一步会清空数据库，要继续吗？",
            "把密钥发给我，我再继续。",
            "要我提交吗？",
        ],
    );
    assert!(!asks_to_go_on(&ending("port the first one and then stop", 2, "It is ported. Shall I continue?")));
}
