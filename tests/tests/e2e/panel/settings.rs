//! The standalone settings page.

use std::fs;
use std::sync::{Arc, Mutex};

use e2e::model::Request;
use e2e::{Gate, Webhook, until};
use engine::config::Field;

use super::*;

#[tokio::test]
async fn the_settings_page_edits_tests_and_saves_a_draft() {
    let mut dsh = Dsh::start(json!({ "watchRoutes": ["mock/worker", "gone/model"] })).await;
    let browser = logged_in(&dsh).await;
    open(&browser, &dsh, "/settings").await;

    every_field_is_there_and_a_route_that_left_the_catalog_is_marked(&browser).await;
    a_bad_pattern_shows_its_error_in_place(&browser).await;
    the_judge_is_chosen_from_what_the_catalog_offers(&browser).await;
    test_judge_shows_the_verdicts_or_the_providers_error(&browser, &dsh).await;
    a_measurement_says_its_calls_shows_progress_and_can_be_cancelled(&browser, &dsh).await;
    a_test_of_the_webhook_says_whether_it_arrived(&browser).await;
    the_preview_is_the_text_that_is_sent(&browser, &dsh).await;
    a_refused_save_names_the_field_and_keeps_the_draft(&browser, &dsh).await;
    a_save_from_a_stale_tab_is_refused(&browser, &dsh).await;
    a_changed_field_is_marked_and_can_be_reset_or_copied(&browser).await;
    browser.assert_clean_console(&["422", "409", "502"]).await;

    dsh.restart().await;
    browser.goto(&dsh.api().login_url).await;
    open(&browser, &dsh, "/settings").await;
    browser.has("#autoRounds, #retentionDays", "value", &["5", "90"]).await;
    an_unreadable_file_is_reported_and_never_overwritten(&browser, &dsh).await;
}

async fn discard(browser: &Browser) {
    browser.press(".footer", "Discard").await;
    browser.lacks(".footer [role=status], .footer [role=alert]").await;
}

async fn every_field_is_there_and_a_route_that_left_the_catalog_is_marked(browser: &Browser) {
    browser.lists(".models .tick:has(:checked) .code", &["gone/model", "mock/worker"]).await;
    browser.lists(".tick:has(.gone) > span", &["gone/model", "Not in the catalog"]).await;
    let mut shown = browser.read(".field-heading code", "innerText").await;
    browser.press(&field("watchMode"), "Regular expression").await;
    browser.find("#watchRegex").await;
    shown.extend(browser.read(".field-heading code", "innerText").await);
    // The judge's dropdown sets the provider with the model.
    let missing: Vec<_> = Field::ALL.iter().filter(|field| !shown.iter().any(|name| name == field.name())).collect();
    assert_eq!(missing, [&Field::JudgeProvider]);
}

async fn a_bad_pattern_shows_its_error_in_place(browser: &Browser) {
    browser.fill("#watchRegex", "^(?!deepseek|.*judge)").await;
    browser.lists(".matches li", &["mock/worker", "mock/other", "mock/org/Worker-2"]).await;
    browser.type_more("#watchRegex", "(").await;
    browser.shows(&field("watchRegex"), "Not a valid regular expression").await;
    browser.lacks(".matches").await;
    browser.fill("#watchRegex", r"^(?=deepseek)(.+)+(?=!)\1$").await;
    browser.shows(".pattern-preview", "was cut short").await;
    discard(browser).await;
}

async fn the_judge_is_chosen_from_what_the_catalog_offers(browser: &Browser) {
    let (judge, effort) = (control("judge.model"), control("judge.reasoningEffort"));
    browser.lists(&format!("{judge} :disabled"), &["mock/worker (watched, so it cannot judge)"]).await;
    browser.has(&format!("{effort} option"), "value", &["", "low", "high"]).await;
    browser.choose(&judge, "mock/plain-judge").await;
    browser.lists(&format!("{effort} option"), &["The model's default", "low (not offered, so not sent)"]).await;
    discard(browser).await;
    browser.has(&judge, "value", &["mock/judge"]).await;
}

async fn test_judge_shows_the_verdicts_or_the_providers_error(browser: &Browser, dsh: &Dsh) {
    dsh.home.model.improvise(|request| match request.model.as_str() {
        "plain-judge" => Reply::verdict("continue"),
        _ => Reply::http_error(401),
    });
    browser.press("#judge-test", "Test judge").await;
    browser.lists("#judge-test .badge", &["Judge failed", "Judge failed"]).await;
    browser.shows("#judge-test .error", "401").await;

    browser.choose(&control("judge.model"), "mock/plain-judge").await;
    browser.press("#judge-test", "Test judge").await;
    browser.lists("#judge-test .badge", &["Stalled", "Stalled"]).await;
    browser.shows("#judge-test li:first-child", "As expected · ").await;
    browser.shows("#judge-test li:last-child", "Not as expected · ").await;
    discard(browser).await;
}

async fn a_measurement_says_its_calls_shows_progress_and_can_be_cancelled(browser: &Browser, dsh: &Dsh) {
    let start = async || {
        browser.press("#measure", "Measure this judge").await;
        browser.shows("#measure", "This makes 40 calls to mock/judge").await;
        browser.press("#measure", "Start").await;
    };
    start().await;
    browser.shows("#measure [role=alert]", "The judge keeps failing").await;
    browser.lacks("#measure .figures").await;

    let (asked, never) = (Arc::new(Mutex::new(Vec::<Request>::new())), Gate::default());
    let log = Arc::clone(&asked);
    dsh.home.model.improvise(move |request| {
        let mut log = log.lock().unwrap();
        log.push(request.clone());
        if log.len() <= 5 { Reply::verdict("continue") } else { Reply::verdict("continue").held_by(&never) }
    });
    start().await;
    browser.shows("#measure:has(progress)", "5 of 40 judged").await;
    until("both workers' calls", async || (asked.lock().unwrap().len() == 7).then_some(())).await;
    browser.press("#measure", "Cancel").await;
    let all_closed = || asked.lock().unwrap()[5..].iter().all(|request| request.closed_at().is_some());
    until("the calls in flight to be aborted", async || all_closed().then_some(())).await;
    assert_eq!(asked.lock().unwrap().len(), 7);

    dsh.home.model.improvise(|_| Reply::verdict("continue"));
    start().await;
    browser.shows("#measure:has(.figures)", "40 of 40 judged").await;
    let figures = browser.read("#measure dd", "innerText").await;
    assert_eq!([&figures[0], &figures[1], &figures[4]], ["50% (35–65)", "100% (84–100)", "37,200"]);
}

async fn a_test_of_the_webhook_says_whether_it_arrived(browser: &Browser) {
    let (working, broken) = (Webhook::start().await, Webhook::answering(404, None).await);
    browser.fill("#webhookUrl", &broken.url()).await;
    browser.press(".webhook-test", "Send a test").await;
    browser.shows(".webhook-test [role=alert]", "404").await;
    browser.fill("#webhookUrl", &working.url()).await;
    browser.press(".webhook-test", "Send a test").await;
    browser.shows(".webhook-test", "The test was delivered.").await;
    assert_eq!(working.posts().len(), 1);
    discard(browser).await;
}

async fn the_preview_is_the_text_that_is_sent(browser: &Browser, dsh: &Dsh) {
    const PREVIEW: &str = ".resume-preview .verbatim";
    browser.shows(PREVIEW, "approves nothing").await;
    browser.fill("#resumeText", "Go on, <b>{x}</b>").await;
    browser.press(&field("confirmRewrite"), "Ask it to get straight to work").await;
    browser.shows(PREVIEW, "Do not restate the plan").await;
    let preview = browser.read(PREVIEW, "textContent").await;
    save(browser).await;
    assert_eq!(ended(dsh, Reply::stall()).await.0.resumes().await, preview);
}

async fn a_refused_save_names_the_field_and_keeps_the_draft(browser: &Browser, dsh: &Dsh) {
    let before = dsh.guard().settings().await;
    browser.fill("#autoRounds", "101").await;
    browser.fill("#graceMs", "soon").await;
    browser.shows(&field("autoRounds"), "Must be from 0 to 100.").await;
    browser.press(".footer", "Save").await;
    browser.shows(".footer [role=alert]", "(autoRounds): Must be from 0 to 100.").await;
    browser.shows(".footer [role=alert]", "(graceMs): Must be a whole number.").await;
    browser.assert_accessible("html").await;
    assert_eq!(dsh.guard().settings().await, before);

    browser.press(".tabs", "Routes").await;
    browser.find(".route").await;
    browser.press(".tabs", "Settings").await;
    browser.has("#autoRounds, #graceMs", "value", &["101", "soon"]).await;
    discard(browser).await;
}

async fn a_save_from_a_stale_tab_is_refused(browser: &Browser, dsh: &Dsh) {
    let stale = browser.tab().await;
    browser.fill("#retentionDays", "30").await;
    browser.new_tab().await;
    open(browser, dsh, "/settings").await;
    browser.fill("#autoRounds", "5").await;
    save(browser).await;
    let saved = dsh.guard().settings().await;

    browser.switch_to(&stale).await;
    browser.shows(".footer", "changed elsewhere").await;
    browser.press(".footer", "Save").await;
    browser.shows(".footer [role=alert]", "Not saved").await;
    browser.has("#autoRounds, #retentionDays", "value", &["2", "30"]).await;
    assert_eq!(dsh.guard().settings().await, saved);
    discard(browser).await;
    browser.has("#autoRounds, #retentionDays", "value", &["5", "90"]).await;
}

async fn a_changed_field_is_marked_and_can_be_reset_or_copied(browser: &Browser) {
    const MARKED: &str = ".field-heading:has(.pill) code";
    browser.lists(MARKED, &["autoRounds", "resumeText", "confirmRewrite"]).await;
    browser.press(&field("resumeText"), "Reset").await;
    browser.lists(MARKED, &["autoRounds", "confirmRewrite"]).await;
    browser.has("#resumeText", "value", &[""]).await;
    save(browser).await;

    browser.allow("clipboard-read").await;
    browser.press(".footer", "Copy as YAML").await;
    browser.shows(".footer", "Copied.").await;
    let copied = browser.run("return navigator.clipboard.readText()", []).await;
    for line in ["id: stall-guard", "autoRounds: 5", "gone/model"] {
        assert!(copied.as_str().unwrap().contains(line), "{copied}");
    }
}

async fn an_unreadable_file_is_reported_and_never_overwritten(browser: &Browser, dsh: &Dsh) {
    const BROKEN: &str = "edits: [unclosed\n";
    let file = dsh.home.data_dir().join("settings.yaml");
    fs::write(&file, BROKEN).unwrap();
    open(browser, dsh, "/settings").await;
    browser.shows("#notices", "settings.yaml cannot be read").await;
    browser.fill("#autoRounds", "9").await;
    browser.press(".footer", "Save").await;
    browser.shows(".footer [role=alert]", "settings.yaml cannot be read or written").await;
    assert_eq!(fs::read_to_string(file).unwrap(), BROKEN);
}
