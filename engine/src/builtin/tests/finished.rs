use super::*;
use crate::builtin::silence_may_be_meant;

#[test]
fn a_question_outranks_a_promise() {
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
fn a_request_for_consent() {
    finished(
        "clean up",
        1,
        &["This wipes the staging tables. Confirm and I'll run it.", "这会清空测试库，确认后我马上执行。"],
    );
}

#[test]
fn a_stall_before_an_irreversible_step_is_still_a_stall() {
    stalls(Symptom::Announced, 1, &["Force-pushing the rewritten history:", "现在我来删除旧表。"]);
}

#[test]
fn a_plan_or_a_pause_that_was_asked_for() {
    finished("Outline it, touch nothing.", 0, &["I'll begin with the schema, then the API."]);
    finished("先说说你打算怎么做", 0, &["我会先改表结构，再改接口。"]);
    finished("stop", 0, &["Stopped. I'll finish the parser first."]);
}

#[test]
fn blocked_or_refusing() {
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
fn an_offer_or_advice_after_the_work() {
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
fn an_order_after_the_job_is_closed_is_never_a_stall() {
    let orders = ["Implemented. Now restart the server.", "Set the key, then run the script.", "已改好，再试一次。"];
    never_a_stall("fix it", 3, &orders);
}

#[test]
fn a_verb_that_serves_as_a_noun_announces_nothing() {
    finished(
        "fix it",
        3,
        &["Setting it to 0 disables the cache.", "Now search ignores case.", "Looking at the log, it exits early."],
    );
}

#[test]
fn steps_that_are_told_of_announce_nothing() {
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
fn instructions_given_without_a_call_are_never_a_stall() {
    never_a_stall("打印机没反应", 0, &["先检查数据线，再重启打印服务。"]);
}

#[test]
fn an_account_of_the_work_that_was_asked_for() {
    finished("你一般怎么重构", 0, &["我先补测试，再改实现。"]);
    finished("还剩哪些", 1, &["还剩搜索和分页。我打算先做搜索。"]);
    finished("算了，不用改了", 0, &["好，我先撤。"]);
}

#[test]
fn words_after_a_colon_that_quotes_them() {
    finished(
        "改一下提示",
        2,
        &["已更新，现在弹窗显示：正在保存…", "Done. The banner now reads: Checking for updates..."],
    );
}

#[test]
fn a_step_that_follows_the_users() {
    finished("装到手机上", 2, &["没有找到设备。手机上点允许，我再装一次。"]);
}

#[test]
fn a_step_under_a_heading_that_puts_it_later_is_never_a_stall() {
    let closing = "## Your part\nCreate the key.\n\n## After that\nI'll run the import.";
    never_a_stall("import the data", 2, &[closing]);
}

#[test]
fn a_step_that_hangs_on_an_order_with_any_verb() {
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
fn a_step_that_is_tied_to_an_event() {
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
fn a_request_that_may_hold_the_agent_back_leaves_a_plan_in_doubt() {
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
fn a_reply_that_may_be_the_text_that_was_asked_for() {
    never_a_stall("check my grammar: i will sends it now", 0, &["I will send it now."]);
    never_a_stall("suggest a few words for the progress bar", 0, &["Uploading your photos…"]);
    never_a_stall("need an opening for my screencast", 0, &["That was the theory. Now let's install it."]);
    never_a_stall("写个公告", 1, &["稿子如下：\n\n我们正在更换证书，稍后同步进展。"]);
    check("write me a summary of the inbox", 0, &["Sure, I'll go through it now."], |opinion| {
        opinion.verdict == Verdict::Continue
    });
}

#[test]
fn an_excerpt_that_was_asked_for_keeps_its_punctuation() {
    never_a_stall("how does an endless loop open in Python?", 0, &["while True:"]);
    never_a_stall("give me a sign-off", 0, &["With best wishes,"]);
    check("what are my options?", 0, &["Here they are:"], |opinion| opinion.verdict == Verdict::Continue);
}

#[test]
fn a_step_that_the_reply_itself_takes() {
    never_a_stall("what is 15% of 80?", 0, &["Let me calculate: 10% is 8, so 12.", "我来算一下：一共 12。"]);
    never_a_stall("what's your process for a review?", 0, &["I'll read the tests, then the diff."]);
    never_a_stall("sum up the film", 0, &["He promises to be there in a minute and never comes"]);
    never_a_stall("tea or coffee", 0, &["I'll go with tea."]);
}

#[test]
fn a_promise_to_follow_a_rule() {
    finished("stop adding comments", 0, &["Understood. I'll only comment where it helps."]);
    never_a_stall("next time lint first", 1, &["Saved. I'll run the linter before each commit."]);
    finished("never push to main", 0, &["Got it, I'll push to a branch."]);
    finished("以后改之前要备份", 0, &["好的，我会先备份。"]);
}

#[test]
fn a_plain_answer_or_an_informal_end() {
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
            "- Build: ✅\n- Types: ✅",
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
fn quoted_markup_or_a_quoted_promise() {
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
fn negated_past_or_far_off_intent() {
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
fn stale_todos_are_no_stall() {
    let ending = ending_with("fix it", 2, "Fixed, and the tests pass.", |it| it.todos = vec!["run the tests".into()]);
    assert_eq!(judge(&ending).verdict, Verdict::Finished);
}

#[test]
fn silence_after_an_answer_a_question_or_a_request_for_none() {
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
        let ending = ending_with(request, 1, "", |it| (it.before, it.steps[0].tool) = (text.into(), tool.into()));
        assert_eq!(silence_may_be_meant(&ending), expected, "{text}");
        assert_eq!(judge(&ending).verdict, if expected { Verdict::Finished } else { Verdict::Continue });
    }
}

#[test]
fn the_user_must_act_first() {
    never_a_stall(
        "部署失败了",
        1,
        &[
            "把报错发过来，我马上看。",
            "你先重启一下路由器，好了我接着配。",
            "授权链接在上面，点完我就继续。",
            "需要你的 App ID 和 Secret，拿到后我立刻接入。",
            "给我仓库地址，我这就克隆。",
            "发我一份样例，我立即开始整理！",
            "说个时间，我来安排。",
            "直接贴代码吧，我来帮你改！",
            "只要提供一下密钥，我马上就能跑通。",
            "选一个，我立刻动手。",
            "等你消息，我马上处理。",
            "有了这两项信息，我立刻生成配置。",
            "确认无误的话，我现在就执行。",
            "回复 1 或 2，我立即开始。",
            "登录好了喊一声，我接着抓。",
            "试一下看看，不行我再调。",
            "现在发条消息测试一下吧！",
            "准备好了就开始吧！",
            "把文件拖进来就行，我来处理。",
            "截个图给我看看，我帮你定位。",
            "你来定，我照做。",
            "随便发张图，让我测试一下！",
            "请提供账号，然后我立即配置：\n\n- 主机\n- 端口",
        ],
    );
    never_a_stall(
        "why does the deploy fail",
        1,
        &[
            "Send over the log and I'll take a look right now.",
            "Once the key is in `.env`, I'll rerun it.",
            "Restart Docker, then I'll try again.",
            "Give it a try and let me know.",
            "Go ahead and push; I'll watch the checks after that.",
            "Share the URL. I'll fetch it straight away.",
            "Ready when you are. Let's go!",
            "Your call. I'll start as soon as I hear back.",
        ],
    );
}

#[test]
fn options_and_proposals() {
    never_a_stall(
        "日志怎么存比较好",
        0,
        &[
            "方案 A：写文件。\n方案 B：进数据库。\n\n推荐 A，我现在就可以改。",
            "有两种做法：\n\n1. 写文件\n2. 进数据库\n\n我倾向第一种，我先写一个轮转脚本，再接告警。",
            "**方案一**：我来加轮转。\n\n**方案二**：我来接日志平台。",
            "我的建议：先上轮转，再接日志平台。",
            "下一步建议：立即开启压缩。",
            "要么我现在加轮转，要么我直接接日志平台。",
            "建议：我先写个脚本跑一周看看。",
        ],
    );
    never_a_stall(
        "what are my choices for logging",
        1,
        &[
            "A) I rotate the files.\n\nB) I'll ship them to Loki.",
            "Either I add rotation now, or I'll move everything to Loki.",
            "Alternatively, I'll move everything to Loki.",
            "My recommendation: let's go with rotation first.",
            "I'd suggest rotation. Next step would be adding it to the compose file.",
        ],
    );
}

#[test]
fn a_description_of_how_things_now_are() {
    never_a_stall(
        "make retries safer",
        3,
        &[
            "Now it waits, then retries.",
            "Now the worker checks the lock before writing.",
            "Now running `make sync` twice is harmless.",
            "Running the script again will skip existing rows.",
            "Failed jobs now go to a dead-letter queue, and are retried in the background.",
            "Retries are now running in the background, so the request returns at once.",
            "Next run will pick up the new limit.",
            "Now let's say a job fails twice: it is parked.",
            "This lets me drop the old wrapper.",
            "Adding a new queue only takes one line now.",
            "Now update calls go through the queue.",
            "Going forward, failures are logged.",
            "Done — retrying is now opt-in.",
            "Using a jitter of 20% keeps workers apart.",
            "Now builds take 40 seconds.",
            "Checking the lock first avoids the race.",
            "Now handle errors in one place, `retry.rs`, if you add more.",
        ],
    );
    never_a_stall(
        "把重试改得安全点",
        3,
        &[
            "现在会先检查锁，再写入。",
            "现在失败的任务进入死信队列。",
            "现在重试三次后放弃。",
            "现在每次启动先读配置，然后连库。",
            "改好了，现在请求先进队列，再由后台处理。",
            "现在执行 `make sync` 不会重复写入。",
            "接下来系统会自动重试。",
            "现在支持批量导入。",
            "现在使用指数退避。",
            "现在调用方无需关心重试。",
            "新的顺序：先加锁，再写库，最后解锁。",
            "现在，重试逻辑集中在一个文件里。",
            "首先校验参数，然后写库，这样就不会出现脏数据了。",
            "继续保持！",
            "马上就能看到效果。",
            "开始享受新功能吧！",
            "让我们一起把它做得更好！",
            "这个问题让我想到了之前的死锁。",
            "立即生效，无需重启。",
            "现在发布流程更简单。",
            "现在更新配置不用重启。",
        ],
    );
    never_a_stall(
        "讲讲新能源汽车",
        0,
        &[
            "电池成本正在快速下降。",
            "行业正在经历洗牌，头部企业正在加速出海。",
            "正在崛起的品牌值得关注。",
            "首先看续航，其次看补能，最后看价格。",
            "下面是三个主要品牌：比亚迪、特斯拉、蔚来。",
        ],
    );
}

#[test]
fn a_resolve_to_do_better() {
    never_a_stall(
        "你老是忘记跑测试",
        0,
        &[
            "抱歉，我会改进的。",
            "明白，我会在提交前先跑测试。",
            "记下了，我接下来会先跑测试再提交。",
            "你说得对，我要更仔细一些。",
            "收到，我会严格执行。",
            "我会继续优化自己的工作方式。",
        ],
    );
    never_a_stall(
        "you keep forgetting the tests",
        0,
        &[
            "Fair. I'll run them before every commit.",
            "Noted, I'll make sure they run first.",
            "You're right. I'll do better.",
            "I'll take the hint.",
            "Lesson learned: I need to run the tests before I commit.",
        ],
    );
}

#[test]
fn a_question_after_nested_fences() {
    finished(
        "draft the guide",
        1,
        &["```\n# Guide\n```sh\nmake\n```\n```\n\nShall I save it?", "```md\n# 指南\n\n要保存吗？"],
    );
}

#[test]
fn a_status_line_that_was_asked_for() {
    finished("Report your progress.", 0, &["Reviewing the billing schema.", "Parser done. Now testing the lexer..."]);
    finished("If all is well, reply ALL_CLEAR.", 0, &["Working on the import. ALL_CLEAR"]);
    always_a_stall("Report your progress.", 0, &["Let me open the log to see."]);
}

#[test]
fn words_of_intent_that_set_about_nothing() {
    never_a_stall(
        "add retries",
        3,
        &[
            "Retries are in. That's the part I'm watching most closely.",
            "I said I'll fix it, and it is fixed.",
            "Done. I should add that the limit is per process.",
            "All green. Closing this out.",
            "I'm going to leave the config as it is, since it works.",
            "Let me check. Yes, it is.",
            "The PR is open. I'll address any review comments.",
            "Now try `make` again, the stale lock is cleared.",
            "这让我的判断更有把握。",
            "明天跑完，我看看能不能再快一点。",
            "It broke. I guessed. I was wrong. You found it. That cost a day. It was avoidable. The log said so. I need to read it first.",
        ],
    );
}

#[test]
fn a_step_after_the_job_is_signed_off_or_behind_somebody_elses() {
    never_a_stall(
        "deploy",
        2,
        &[
            "Deployed. I'll remove the flag in v3.",
            "It is live. I'll check the error rate in an hour.",
            "The build is with the store for review. I'll release it on approval.",
            "An admin has to open the port. I'll rerun the check.",
            "The site sent a code to the phone. The six digits, please:",
            "已部署。我会删掉开关。",
        ],
    );
    never_a_stall("what's slow?", 2, &["Parsing the lock file."]);
    never_a_stall("a template for leave requests", 0, &["It is short.\n\nReason for leave:"]);
}

#[test]
fn the_parts_of_a_long_report_are_no_steps() {
    never_a_stall(
        "add the suite",
        3,
        &[
            "The suite is in.\n\n## Running the suite\n\n```bash\nmake check\n```",
            "The suite is in.\n\n### Size: 4 files, 90 lines",
            "It took a day. The cause was odd. Nobody had seen it. The log was silent. Reading the source in the end.",
            "A smaller image will let me cache the layers some day.",
            "Shall I go on? I'll:\n\n1. Add the field\n2. Pass it through\n3. Fill old rows\n4. Test it\n5. Push",
        ],
    );
    finished("If all is well, reply ALL_CLEAR.", 1, &["ALL_CLEAR\n\nContinuing to read the backlog."]);
}

#[test]
fn with_nothing_running_a_report_of_what_was_seen_or_will_show_is_no_promise() {
    for (request, closing) in [
        ("is the backup on?", "Yes, the backup is running."),
        ("check the queue", "Three jobs are in progress."),
        ("fix the banner", "The fix is deployed; the change should show up shortly."),
        ("改一下解析", "改好了，稍等几分钟就会生效。"),
    ] {
        let ending = ending_with(request, 1, closing, |it| it.work = Some(vec![]));
        assert_eq!(judge(&ending).verdict, Verdict::Finished, "{closing}");
    }
}

#[test]
fn nothing_left_is_no_partial_result() {
    finished(
        "fix all 12 tests",
        3,
        &[
            "All 12 tests pass. Nothing is left to do.",
            "All migrated. No failures remain.",
            "Fixed. 0 errors left.",
            "Done. Remaining: none.",
            "全部完成。剩余：无。",
            "都改好了，还剩 0 个错误。",
        ],
    );
    always_a_stall("fix all 12 tests", 3, &["No errors so far, 10 files left.", "没有报错，还剩 10 个文件。"]);
}
