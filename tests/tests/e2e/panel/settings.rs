//! The standalone settings page.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use e2e::guard::PanelError;
use e2e::model::Request;
use e2e::{Gate, Webhook, until};
use engine::config::{Cause, Field, Problem};
use fantoccini::key::Key;

use super::*;

#[tokio::test]
async fn the_settings_page_edits_tests_and_saves_a_draft() {
    let mut dsh = Dsh::start(json!({ "watchRoutes": ["mock/worker", "gone/model"] })).await;
    let browser = logged_in(&dsh).await;
    open(&browser, &dsh, "/settings").await;

    unfold(&browser).await;
    every_field_is_there_and_a_route_that_left_the_catalog_is_marked(&browser).await;
    the_health_check_shows_what_doctor_finds(&browser).await;
    a_bad_pattern_shows_its_error_in_place(&browser).await;
    the_judge_is_chosen_from_what_the_catalog_offers(&browser).await;
    test_judge_shows_the_verdicts_or_the_providers_error(&browser, &dsh).await;
    a_measurement_says_its_calls_shows_progress_and_can_be_cancelled(&browser, &dsh).await;
    a_passed_test_ends_the_notice_that_the_judge_is_failing(&browser, &dsh).await;
    a_test_of_the_webhook_says_whether_it_arrived(&browser).await;
    the_preview_is_the_text_that_is_sent(&browser, &dsh).await;
    a_refused_save_names_the_field_and_keeps_the_draft(&browser, &dsh).await;
    only_a_field_that_was_changed_twice_is_a_conflict(&browser, &dsh).await;
    overnight_says_its_bounds_and_takes_fallbacks_in_order(&browser, &dsh).await;
    a_changed_field_is_marked_and_can_be_reset_or_copied(&browser).await;
    browser.assert_clean_console(&["422", "409", "502"]).await;

    dsh.restart().await;
    browser.goto(&dsh.api().login_url).await;
    open(&browser, &dsh, "/settings").await;
    browser.has("#autoRounds, #retentionDays", "value", &["5", "90"]).await;
    unfold(&browser).await;
    a_judge_that_dsh_lacks_is_a_warning_beside_save(&browser, &dsh).await;
    an_unreadable_file_is_reported_and_never_overwritten(&browser, &dsh).await;
}

#[tokio::test]
async fn a_backspace_keeps_the_secret_and_a_preview_that_cannot_be_checked_says_so() {
    let dsh = Dsh::start(json!({ "watchMode": "regex", "watchRegex": "^mock/w" })).await;
    dsh.guard().save(json!({ "webhookSecret": "SEC-signing" })).await.unwrap();
    let browser = logged_in(&dsh).await;
    open(&browser, &dsh, "/settings").await;

    browser.type_more("#webhookSecret", &Key::Backspace).await;
    browser.press(&field("mode"), "Overnight").await;
    save(&browser).await;
    let saved = fs::read_to_string(dsh.home.data_dir().join("settings.yaml")).unwrap();
    assert!(saved.contains("overnight") && saved.contains("SEC-signing"), "{saved}");

    browser.lists(".matches li", &["mock/worker"]).await;
    browser.devtools("Network.enable", json!({})).await;
    browser.devtools("Network.setBlockedURLs", json!({ "urls": ["*check_settings*"] })).await;
    browser.type_more("#watchRegex", "|other").await;
    browser.shows(".pattern-preview [role=alert]", "The guard cannot be reached.").await;
    browser.lacks(".matches").await;
    browser.devtools("Network.setBlockedURLs", json!({ "urls": [] })).await;
    browser.type_more("#watchRegex", "$").await;
    browser.lists(".matches li", &["mock/worker", "mock/other"]).await;
}

async fn the_health_check_shows_what_doctor_finds(browser: &Browser) {
    browser.press(".doctor", "Check now").await;
    browser.shows(".doctor", "gone/model matches no model").await;
    browser.lists(".doctor [data-tone=warn]", &["Warning"]).await;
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
    browser.shows(&field("watchRegex"), "was cut short").await;
    for button in ["Save", "Copy as YAML"] {
        browser.press(".footer", button).await;
        browser.shows(".footer [role=alert]", "(watchRegex): The pattern backtracks too much").await;
    }
    browser.fill("#watchRegex", "/^mock/i").await;
    browser.shows(".pattern-preview", "Leave out the slashes around the pattern, and write ^mock").await;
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
    // Only the judge's own fields matter to its test.
    browser.fill("#webhookUrl", "http://127.0.0.1:99999/hook").await;
    browser.shows(&field("webhookUrl"), "Must be a valid http:// or https:// URL.").await;
    browser.press("#judge-test", "Test judge").await;
    browser.lists("#judge-test .badge", &["Judge failed", "Judge failed"]).await;
    browser.shows("#judge-test .error", "The key or account was not accepted: scripted failure").await;

    browser.choose(&control("judge.model"), "mock/plain-judge").await;
    browser.press("#judge-test", "Test judge").await;
    browser.lists("#judge-test .badge", &["Stalled", "Stalled"]).await;
    browser.shows("#judge-test li:first-child", "As expected · ").await;
    browser.shows("#judge-test li:last-child", "Not as expected · ").await;
    dsh.home.model.improvise(|_| Reply::verdict("finished"));
    browser.press("#judge-test", "Test judge").await;
    browser.lists("#judge-test li:first-child .badge[data-tone=warn]", &["Finished"]).await;
    discard(browser).await;

    let (asked, never) = (Arc::new(Mutex::new(Vec::<Request>::new())), Gate::default());
    let log = Arc::clone(&asked);
    dsh.home.model.improvise(move |request| {
        log.lock().unwrap().push(request.clone());
        Reply::verdict("continue").held_by(&never)
    });
    browser.press("#judge-test", "Test judge").await;
    browser.shows("#judge-test", "Judging… ").await;
    until("both calls", async || (asked.lock().unwrap().len() == 2).then_some(())).await;
    browser.press("#judge-test", "Cancel").await;
    let all_closed = || asked.lock().unwrap().iter().all(|request| request.closed_at().is_some());
    until("both calls to be aborted", async || all_closed().then_some(())).await;
    browser.lists("#judge-test button", &["Test judge"]).await;
}

async fn a_measurement_says_its_calls_shows_progress_and_can_be_cancelled(browser: &Browser, dsh: &Dsh) {
    let start = async || {
        browser.press("#measure", "Measure this judge").await;
        browser.shows("#measure", "This makes 40 calls to mock/judge").await;
        browser.press("#measure", "Start").await;
    };
    // Start takes the place of this button, and must not take the second click.
    browser.point_at("#measure button").await;
    browser.click_in_place(2).await;
    browser.find("#measure .primary:not([data-settling])").await;
    browser.press("#measure", "Cancel").await;

    let calls = AtomicUsize::new(0);
    dsh.home.model.improvise(move |_| match calls.fetch_add(1, Ordering::Relaxed) {
        ..6 => Reply::verdict("continue"),
        _ => Reply::http_error(401),
    });
    start().await;
    browser.shows("#measure [role=alert]", "The judge kept failing").await;
    browser.shows("#measure dl > :nth-child(2)", "Recall\n100%").await;
    browser.shows("#measure dl > :nth-child(3)", "Judge failed\n4").await;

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

async fn a_passed_test_ends_the_notice_that_the_judge_is_failing(browser: &Browser, dsh: &Dsh) {
    dsh.play_judged([Reply::done()], [Reply::text("No idea.")]).await;
    browser.shows("#notices", "the reply holds no readable verdict").await;
    browser.press(".doctor", "Check now").await;
    browser.shows(".doctor p:has([data-tone=bad])", "The judge fails").await;
    browser.press(".top", "中文").await;
    browser.shows("#notices p", "没能判定的轮次不会自动续跑：回复里没有可以识别的判定").await;
    browser.press(".top", "English").await;
    browser.press("#judge-test", "Test judge").await;
    browser.lacks("#notices p").await;
}

async fn a_test_of_the_webhook_says_whether_it_arrived(browser: &Browser) {
    let (working, broken) = (Webhook::start().await, Webhook::answering(404, None).await);
    browser.fill("#webhookUrl", &broken.url()).await;
    browser.press(".webhook-test", "Send a test").await;
    browser.shows(".webhook-test [role=alert]", "404").await;
    let silent = Webhook::answering(200, Some(Gate::default())).await;
    browser.fill("#webhookUrl", &silent.url()).await;
    browser.lacks(".webhook-test [role=alert]").await;
    browser.press(".webhook-test", "Send a test").await;
    browser.shows(".webhook-test", "Sending… ").await;
    browser.press(".webhook-test", "Cancel").await;

    // The next call's deadline comes at once.
    const HURRY: &str = "const real = setTimeout; window.setTimeout = (run, ms) => ms < 30_000 ? real(run, ms) : ((window.setTimeout = real), real(run, 100))";
    browser.find(".webhook-test button:not([data-settling])").await;
    browser.run(&format!("addEventListener('click', () => {{ {HURRY} }}, {{ capture: true, once: true }})"), []).await;
    browser.press(".webhook-test", "Send a test").await;
    browser.shows(".webhook-test [role=alert]", "The guard cannot be reached.").await;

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
    browser.reload().await;
    live(browser).await;
    browser.has("#autoRounds, #graceMs", "value", &["101", "soon"]).await;
    discard(browser).await;
}

async fn only_a_field_that_was_changed_twice_is_a_conflict(browser: &Browser, dsh: &Dsh) {
    const FIELDS: &str = "#autoRounds, #minTurnSteps, #retentionDays";
    browser.fill("#retentionDays", "30").await;
    dsh.guard().save(json!({ "autoRounds": 4 })).await.unwrap();
    browser.has(FIELDS, "value", &["4", "1", "30"]).await;
    browser.fill("#retentionDays", "90").await;
    browser.lacks(".footer [role=status]").await;

    browser.fill("#autoRounds", "5").await;
    browser.fill("#minTurnSteps", "2").await;
    let theirs = dsh.guard().save(json!({ "autoRounds": 6, "minTurnSteps": 3 })).await.unwrap();
    browser.shows(".conflict", "Automatic resumes was changed elsewhere to “6”").await;
    browser.press(".footer", "Save").await;
    browser.shows(".footer [role=alert]", "Not saved").await;
    assert_eq!(dsh.guard().settings().await, theirs);
    browser.press(".conflict", "Use that").await;
    browser.has(FIELDS, "value", &["5", "3", "90"]).await;
    browser.press(".conflict", "Keep mine").await;
    browser.lacks(".conflict, .footer [role=alert]").await;
    browser.press(&field("minTurnSteps"), "Reset").await;
    save(browser).await;
    browser.has(FIELDS, "value", &["5", "1", "90"]).await;
}

async fn overnight_says_its_bounds_and_takes_fallbacks_in_order(browser: &Browser, dsh: &Dsh) {
    browser.press(&field("mode"), "Overnight").await;
    browser.shows(".notice.info", "within 5 resumes a job on each model, 30 more after progress and 120 minutes").await;
    browser.lists("#add-fallback :disabled", &["mock/judge (the judge, so it cannot stand in)"]).await;
    for route in ["mock/other", "mock/plain-judge", "mock/org/Worker-2"] {
        browser.choose("#add-fallback", route).await;
        browser.press(".add-fallback", "Add").await;
    }
    browser.press(".fallbacks li:nth-child(2)", "Remove").await;
    browser.press(".fallbacks li:nth-child(2)", "Move up").await;
    browser.lists(".fallbacks .code", &["mock/org/Worker-2", "mock/other"]).await;
    save(browser).await;
    let saved = dsh.guard().settings().await;
    assert_eq!(saved.values[&Field::FallbackRoutes], json!(["mock/org/Worker-2", "mock/other"]));
    assert_eq!(saved.values[&Field::OutageMinutes], 120);

    let refusal = dsh.guard().save(json!({ "fallbackRoutes": ["mock/typo"] })).await;
    let missing = Problem::new(Field::FallbackRoutes, Cause::NotInCatalog { route: "mock/typo".into() });
    assert_eq!(refusal, Err(PanelError::Invalid(vec![missing])));

    // The mode's defaults were not saved as choices, so they go with it.
    for name in ["mode", "fallbackRoutes"] {
        browser.press(&field(name), "Reset").await;
    }
    browser.has("#outageMinutes", "value", &["0"]).await;
    save(browser).await;
    assert_eq!(dsh.guard().settings().await.values[&Field::OutageMinutes], 0);
}

async fn a_judge_that_dsh_lacks_is_a_warning_beside_save(browser: &Browser, dsh: &Dsh) {
    dsh.guard().save(json!({ "judge.model": "gone" })).await.unwrap();
    browser.fill("#graceMs", "1").await;
    browser.press(".footer", "Save").await;
    browser.shows(".footer", "Saved, but see the warning above.").await;
    browser.shows(".footer .notice", "DSH does not have the judge mock/gone.").await;
    browser.press(".footer", "Use the built-in judge").await;
    save(browser).await;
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
    assert!(!copied.as_str().unwrap().contains("outageMinutes"), "a default is not pinned: {copied}");
    browser.press(".footer", "Close").await;
    browser.lacks(".footer .verbatim").await;
}

async fn an_unreadable_file_is_reported_and_never_overwritten(browser: &Browser, dsh: &Dsh) {
    const BROKEN: &str = "edits: [unclosed\n";
    let file = dsh.home.data_dir().join("settings.yaml");
    fs::write(&file, BROKEN).unwrap();
    open(browser, dsh, "/settings").await;
    browser.shows("#notices", "settings.yaml cannot be read").await;
    assert_eq!(browser.read("#notices p", "innerText").await.len(), 1, "it does not also say that the guard is off");
    browser.fill("#autoRounds", "9").await;
    browser.press(".footer", "Save").await;
    browser.shows(".footer [role=alert]", "settings.yaml cannot be read or written").await;
    assert_eq!(fs::read_to_string(file).unwrap(), BROKEN);
}
