//! A night in which each job goes another way, for the Jobs view's tests and its picture.

use std::sync::Mutex;
use std::time::Duration;

use e2e::{paths, until};
use engine::text::Lang;
use serde_json::Value;

use super::*;

pub fn row() -> Value {
    json!({ "mode": "overnight", "fallbackRoutes": ["mock/other"], "hangSeconds": 2, "outageMinutes": 0 })
}

pub struct Night {
    /// Both ran out of balance, on every route.
    pub spent: [Session; 2],
    /// So did this one, on its own route, after the user had refused it an action.
    pub refused: Session,
}

/// What `report --json` prints.
pub async fn report(dsh: &Dsh) -> Value {
    let run = dsh.home.spawn(paths::binary(), &["report", "--json"]).finished().await;
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:#?}"))
}

pub async fn start(dsh: &Dsh, title: &str, replies: impl IntoIterator<Item = Reply>) -> Session {
    let session = listed_session(dsh).await;
    session.script.worker(replies);
    dsh.api().call("session/rename", json!({ "sessionId": session.id, "title": title })).await;
    session.prompt_untagged(&format!("{title}\n\n{}", session.script.tagged(""))).await;
    session
}

/// Returns once none of its jobs is running.
pub async fn play(dsh: &Dsh, lang: Lang) -> Night {
    let pick = |zh, en| lang.pick(zh, en);
    let step = |label: &str| Reply::step(label).usage(41_000, 900).after(Duration::from_millis(600));
    let done =
        || Reply::text(pick("改完了，测试全部通过。", "That is done, and all the tests pass.")).usage(52_000, 400);
    let stall = || {
        Reply::stall_with(pick(
            "还有两处调用在用旧字段，下面逐个修改：",
            "Two callers still use the old column, so I'll patch those:",
        ))
    };
    let no_balance = || Reply::http_error(402).saying("Insufficient Balance");

    // Untagged, since DSH would put the tag in its title.
    dsh.home.add_profile("headless", json!({ "judge": { "provider": "builtin" } })).await;
    let replies = Mutex::new([step("read"), stall(), step("bump"), done()].into_iter());
    dsh.home.model.improvise(move |_| replies.lock().unwrap().next().unwrap_or_else(Reply::done));
    let run = dsh.home.dsh(&["--profile", "headless", pick("升级依赖", "Update the dependencies")]).finished().await;
    assert!(run.status.success(), "{run:#?}");

    start(dsh, pick("给导出接口加分页", "Paginate the export API"), [step("read"), done()]).await;
    let blocked = pick(
        "我无法继续：缺少 DATABASE_URL，请提供后我再运行。",
        "I cannot go on: DATABASE_URL is not set. Which database should I use?",
    );
    start(dsh, pick("回填发票编号", "Backfill the invoice numbers"), [step("read"), Reply::text(blocked)]).await;
    let spent = [
        start(dsh, pick("翻译帮助页面", "Translate the help pages"), [step("read"), no_balance().times(2)]).await,
        start(dsh, pick("修复登录超时", "Fix the login timeout"), [step("read"), no_balance().times(2)]).await,
    ];
    let asks_approval = Reply::call("ask_approval", json!({}));
    let refused = start(dsh, pick("整理发布分支", "Tidy the release branch"), [asks_approval, no_balance()]).await;
    until("those jobs to end", async || (ended_jobs(dsh).await == 6).then_some(())).await;

    // Alone, so that a busy machine makes no other job look silent.
    let hangs = Reply::text("").then_hang();
    let outage = Reply::http_error(503).saying("Service Unavailable").on_every_attempt();
    let troubles =
        [step("a"), step("b"), hangs, step("c"), stall(), step("d"), step("e"), outage, step("f"), step("g"), done()];
    start(dsh, pick("迁移订单表", "Migrate the orders table"), troubles).await;
    until("the night to end", async || (ended_jobs(dsh).await == 7).then_some(())).await;
    Night { spent, refused }
}

async fn ended_jobs(dsh: &Dsh) -> usize {
    tokio::time::sleep(Duration::from_millis(300)).await;
    report(dsh).await["jobs"].as_array().unwrap().iter().filter(|job| job["outcome"] != "running").count()
}
