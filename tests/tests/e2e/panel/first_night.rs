//! A new user's way to a first night, in Chinese and at a phone's width, and the choices that lie on it.

use std::time::Instant;

use e2e::{Home, Webhook, paths};
use fantoccini::key::Key;

use super::looks::{look_at, picture};
use super::*;
use crate::common::write;

#[tokio::test]
async fn from_a_fresh_install_to_a_verified_job_takes_one_command() {
    let (home, start) = (Home::bare(Host::default(), "web").await, Instant::now());
    home.add_plugin(paths::tarball().to_str().unwrap()).await;
    let dsh = Dsh::boot(home).await;
    let session = listed_session(&dsh).await;
    let browser = Browser::start().await;
    browser.devtools("Emulation.setUserAgentOverride", json!({ "userAgent": "", "acceptLanguage": "zh-CN" })).await;
    browser.resize(390, 800).await;
    browser.goto(&dsh.api().login_url).await;
    browser.press("[role=dialog]", "继续").await;
    browser.lacks("[role=dialog]").await;
    dsh.guard().ready().await;
    enter_by_sidebar(&browser, "断流守卫").await;
    browser.shows(".first-run", "/guard until npm test").await;
    picture(&browser, "first-run").await;
    browser.goto("about:blank").await;
    browser.goto(&format!("{}/#stall-guard-session={}", dsh.api().origin, session.id)).await;
    browser.holds("!location.hash").await;

    let send = async |line: &str| {
        browser.type_more(COMPOSER, &format!("{line}{}", Key::Enter)).await;
        browser.has(COMPOSER, "textContent", &[""]).await;
    };
    dsh.api().command(&session.id, "/guard overnigth").await;
    browser.shows(BAR, "不认识「overnigth」").await;
    session.command("/guard overnight").await;
    browser.shows(BAR, "没有备用模型").await;
    picture(&browser, "bar.new-session").await;
    send("/guard until test -s parser.js").await;
    browser.shows(BAR, "验收命令：test -s parser.js").await;
    session.script.worker([
        Reply::text("改好了，测试全部通过。"),
        write("parser.js", "1"),
        Reply::text("这次改好了。"),
    ]);
    send(&session.script.tagged("修复解析器")).await;
    dsh.job_when(&session, "finished").await;
    browser.shows(BAR, "断流守卫 · 通宵").await;
    println!("From `dsh plugin add` to a verified job: {:.1?}", start.elapsed());
    picture(&browser, "bar.verified").await;

    let branch = dsh.api().call("session/fork", json!({ "sessionId": session.id })).await;
    let branch = dsh.adopt(branch["sessionId"].as_str().unwrap());
    assert!(branch.command("/guard").await.contains("模式：通宵"));

    open(&browser, &dsh, "/jobs?lang=zh").await;
    browser.lists(".job .badge", &["已验证完成"]).await;
    browser.shows(".top", "全部暂停").await;
    look_at(&browser, "light", 360, "first-night").await;
    browser.holds("[...document.querySelectorAll('.tabs a')].every((tab) => tab.offsetHeight >= 44)").await;
}

#[tokio::test]
async fn five_choices_show_and_ready_for_tonight_tries_each() {
    let (webhook, watched) = (Webhook::start().await, ["mock/org/Worker-2"]);
    let fallbacks = ["mock/other", "mock/worker"];
    let row =
        json!({ "watchRoutes": watched, "fallbackRoutes": fallbacks, "webhookUrl": webhook.url(), "tokenLimit": 5 });
    let dsh = Dsh::start(row).await;
    dsh.home.model.improvise(|request| match request.model.as_str() {
        "other" => Reply::http_error(402).saying("Insufficient balance"),
        _ => Reply::verdict("finished"),
    });
    let browser = logged_in(&dsh).await;
    open(&browser, &dsh, "/settings?field=mode").await;
    browser.find("#mode:focus").await;
    browser.lists(".models .tick:first-child .code", &watched).await;
    let is_shown = |id: &str| format!("document.getElementById('{id}').checkVisibility()");
    browser.holds(&format!("{} && !{}", is_shown("tokenLimit"), is_shown("hangSeconds"))).await;

    browser.type_more("#add-fallback", &Key::Down.repeat(2)).await;
    browser.lists(".fallbacks .code", &fallbacks).await;
    browser.lacks(".footer [role=status]").await;

    browser.press(".tonight", "Ready for tonight?").await;
    browser.shows(".tonight p:has([data-tone=bad])", "The fallback mock/other does not answer").await;
    for fine in ["The judge mock/judge answers", "The fallback mock/worker answers", "has taken a test"] {
        browser.shows(".tonight p:has([data-tone=good])", fine).await;
    }
    for warning in ["The mode is not overnight", "waits for your approval"] {
        browser.shows(".tonight p:has([data-tone=warn])", warning).await;
    }
    assert_eq!(webhook.posts().len(), 1);
    look_at(&browser, "light", 900, "tonight").await;

    unfold(&browser).await;
    browser.fill("#hangSeconds", "３").await;
    save(&browser).await;
    browser.has("#hangSeconds", "value", &["3"]).await;

    let session = dsh.session().await;
    session.command("/permission danger-full-access").await;
    let answer = session.command("/guard overnight").await;
    assert!(answer.contains("mock/other does not answer") && !answer.contains("approval"), "{answer}");
    browser.assert_clean_console(&[]).await;
}
