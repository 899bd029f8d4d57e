//! Every view, in both themes and both languages, wide and at 360 px.
//!
//! With `PANEL_SCREENSHOTS=<folder>` it also saves each, and the two pictures of `docs/images`.

use std::path::PathBuf;
use std::time::Duration;

use engine::text::Lang;

use super::*;
use crate::common::LEAKED_CALL;

const VIEWS: [(&str, &str); 3] = [("/", ".row"), ("/routes", ".route"), ("/settings", ".models")];

type ZhAndEn = [&'static str; 2];

/// A job's request, its closing message, the verdict and the judge's reason.
const JOBS: [(ZhAndEn, ZhAndEn, &str, ZhAndEn); 4] = [
    (
        ["给导出接口加分页", "Paginate the export API"],
        ["分页已经加好，新增的 6 个测试全部通过。", "The export now pages by cursor, and the 6 new tests pass."],
        "finished",
        ["报告了结果，没有遗留的步骤。", "It reports its result and leaves nothing open."],
    ),
    (["修复登录超时", "Fix the login timeout"], [LEAKED_CALL; 2], "continue", [""; 2]),
    (
        ["迁移订单表", "Migrate the orders table"],
        ["还有两处调用在用旧字段，下面逐个修改：", "Two callers still use the old column, so I'll patch those:"],
        "continue",
        ["以冒号结尾，宣布的修改没有发生。", "It ends on a colon, and the edit never came."],
    ),
    (
        ["整理发布分支", "Tidy the release branch"],
        ["提交历史整理好了。现在强制推送到 main：", "The history is tidy now. Force-pushing it to main:"],
        "continue",
        ["宣布了推送，但没有调用工具。", "It announces the push and makes no call."],
    ),
];

#[tokio::test]
async fn every_view_is_accessible_and_fits_in_both_themes_and_languages() {
    let row = json!({ "watchRoutes": ["mock/worker", "mock/other"] });
    let dsh = Dsh::start(row).await;
    play_jobs(&dsh, Lang::En).await;
    let browser = logged_in(&dsh).await;
    for (path, content) in VIEWS {
        open(&browser, &dsh, path).await;
        for (lang, switch) in [("en", "中文"), ("zh", "English")] {
            browser.holds(&format!("document.documentElement.lang === '{lang}'")).await;
            browser.find(content).await;
            for (theme, width) in [("light", 900), ("dark", 900), ("light", 360), ("dark", 360)] {
                look_at(&browser, theme, width, &format!("{}.{lang}", &content[1..])).await;
            }
            browser.press(".top", switch).await;
        }
    }
    browser.assert_clean_console(&[]).await;

    if screenshots().is_some() {
        for lang in [Lang::Zh, Lang::En] {
            picture_for_the_readme(lang).await;
        }
    }
}

fn screenshots() -> Option<PathBuf> {
    std::env::var_os("PANEL_SCREENSHOTS").map(PathBuf::from)
}

/// Saves what the browser shows, if screenshots are asked for.
pub async fn picture(browser: &Browser, name: &str) {
    if let Some(folder) = screenshots() {
        browser.screenshot(&folder.join(format!("{name}.png"))).await;
    }
}

pub async fn look_at(browser: &Browser, theme: &str, width: u32, view: &str) {
    browser.prefer_theme(theme).await;
    browser.resize(width, 800).await;
    let ground = if theme == "dark" { "rgb(21, 21, 23)" } else { "rgb(255, 255, 255)" };
    browser.holds(&format!("getComputedStyle(document.body).backgroundColor === '{ground}'")).await;
    browser.holds(&format!("innerWidth === {width} && document.documentElement.scrollWidth <= innerWidth")).await;
    if let Some(folder) = screenshots() {
        let height = browser.run("return document.documentElement.scrollHeight", []).await;
        browser.resize(width, height.as_u64().unwrap() as u32).await;
        browser.screenshot(&folder.join(format!("{view}.{theme}.{width}.png"))).await;
    }
    browser.assert_accessible("html").await;
}

async fn play_jobs(dsh: &Dsh, lang: Lang) {
    let pick = |[zh, en]: ZhAndEn| lang.pick(zh, en);
    let answer = |verdict, reason| {
        Reply::text(json!({ "verdict": verdict, "reason": reason }).to_string()).after(Duration::from_millis(300))
    };
    let done = answer("finished", pick(JOBS[0].3));
    for (request, closing, verdict, reason) in JOBS {
        let session = listed_session(dsh).await;
        let first = (!pick(reason).is_empty()).then(|| answer(verdict, pick(reason)));
        session.script.judge(first.into_iter().chain([done.clone()]));
        let finished = lang.pick("改完了，测试全部通过。", "That is done, and all the tests pass.");
        session.script.worker([Reply::step(1), Reply::text(pick(closing)), Reply::step(2), Reply::text(finished)]);
        dsh.api().call("session/rename", json!({ "sessionId": session.id, "title": pick(request) })).await;
        session.prompt(pick(request)).await;
        if dsh.guard().settled(&session, 1).await.record.state == crate::common::AUTO_RESUMED {
            dsh.guard().settled(&session, 2).await;
        }
    }
}

async fn picture_for_the_readme(lang: Lang) {
    let dsh = Dsh::start(night::row()).await;
    night::play(&dsh, lang).await;
    let browser = Browser::start().await;
    browser.resize(1200, 1000).await;
    open_dsh(&browser, &dsh).await;
    if lang == Lang::Zh {
        open_dsh_settings(&browser, dsh.home.host).await;
        for label in ["English", "中文", "关闭"] {
            browser.press("body", label).await;
        }
    }
    let (name, code, folder) = (lang.pick("断流守卫", NAME), lang.pick("zh", "en"), screenshots().unwrap());
    enter_panel(&browser, name).await;
    browser.press(".tabs", lang.pick("任务", "Jobs")).await;
    browser.click(".job:nth-child(5) > button").await;
    browser.find(".timeline").await;
    // It names the test's temporary folder.
    browser.run("document.querySelector('.timeline .hint').hidden = true", []).await;
    browser.point_away().await;
    browser.screenshot(&folder.join(format!("panel.{code}.png"))).await;
    browser.press(".tabs", lang.pick("判定", "Verdicts")).await;
    browser.click(".row.waiting h3 button").await;
    browser.switch_to(&browser.tab().await).await;
    browser.find(".stall-guard-bar").await;
    browser.screenshot(&folder.join(format!("bar.{code}.png"))).await;
}
