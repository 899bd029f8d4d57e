//! The morning after: the Jobs view, `report` and the webhook tell of the same night.

use e2e::guard::PanelError;
use e2e::{Webhook, paths};
use engine::text::Lang;
use serde_json::Value;

use super::looks::look_at;
use super::night::{self, Night};
use super::*;

const TROUBLED: &str = "Migrate the orders table";

#[tokio::test]
async fn the_morning_after_shows_what_finished_what_needs_the_user_and_what_it_cost() {
    let (webhook, mut row) = (Webhook::start().await, night::row());
    row["webhookUrl"] = webhook.url().into();
    let dsh = Dsh::start(row).await;
    let browser = logged_in(&dsh).await;
    open(&browser, &dsh, "/jobs").await;
    browser.shows(".summary", "No jobs in this time.").await;
    let night = night::play(&dsh, Lang::En).await;

    the_list_puts_first_what_needs_the_user(&browser).await;
    the_report_has_the_same_jobs(&dsh).await;
    the_webhook_has_named_each_event_with_its_profile_and_folder(&dsh, &webhook).await;
    a_job_opens_into_its_timeline_which_the_address_keeps(&browser).await;
    continue_all_names_its_jobs_and_leaves_out_a_safety_hold(&browser, &dsh, &night).await;
    an_open_question_needs_the_user_until_it_is_withdrawn(&browser, &dsh, &webhook).await;
    each_route_has_its_own_troubles(&browser).await;
    the_first_run_offers_the_routes_that_stalled(&browser, &dsh).await;
    browser.assert_clean_console(&[]).await;

    dsh.stop().await;
    let chinese =
        ["LANG=zh_CN.UTF-8", paths::binary().to_str().unwrap(), "report", "--profile", "headless"].map(str::to_owned);
    let table = dsh.home.spawn("env", &chinese.each_ref().map(String::as_str)).finished().await.stdout;
    assert!(table.contains("1 个任务：1 个已完成。") && table.contains("Update the dependencies"), "{table}");
}

/// Opens or closes a job, and gives the selector of the one that is open.
async fn toggle(browser: &Browser, title: &str) -> &'static str {
    let titles = browser.read(".job b", "innerText").await;
    let place = titles.iter().position(|shown| shown.starts_with(title)).expect("the job is listed") + 1;
    browser.click(&format!(".job:nth-child({place}) > button")).await;
    browser.shows(".job:has(.timeline) b", title).await;
    ".job:has(.timeline)"
}

async fn the_list_puts_first_what_needs_the_user(browser: &Browser) {
    browser.shows(".summary", "7 jobs: 1 needs you, 3 gave up, 3 finished.").await;
    browser.shows(".summary", "after the guard first acted").await;
    browser.lists(".job:nth-child(n + 5) .badge", &["Finished"; 3]).await;
    browser.shows(".job[data-outcome=needs-you]", "DATABASE_URL is not set").await;
    browser.shows(".job[data-outcome=gave-up]", "The balance is used up.").await;
    browser.shows(".job[data-outcome=gave-up]", "An action was refused in this turn").await;
    browser.lists(".job .pill:not(:empty)", &["headless"]).await;
}

async fn the_report_has_the_same_jobs(dsh: &Dsh) {
    let report = night::report(dsh).await;
    let job = |title: &str| {
        let mut jobs = report["jobs"].as_array().unwrap().iter();
        let job = jobs.find(|job| job["title"].as_str().unwrap().starts_with(title)).expect(title);
        json!([job["profile"], job["outcome"], job["remedies"], job["routes"], job["tokensAfterGuard"]])
    };
    assert_eq!(job("Paginate"), json!(["web", "finished", 0, ["mock/worker"], 0]));
    assert_eq!(job("Backfill"), json!(["web", "needs-you", 0, ["mock/worker"], 0]));
    assert_eq!(job("Update"), json!(["headless", "finished", 1, ["mock/worker"], 41_900 + 52_400]));
    assert_eq!(
        job(TROUBLED).as_array().unwrap()[1..4],
        [json!("finished"), json!(3), json!(["mock/worker", "mock/other"])]
    );
}

async fn the_webhook_has_named_each_event_with_its_profile_and_folder(dsh: &Dsh, webhook: &Webhook) {
    let posts = webhook.received(8).await;
    let events = |title: &str| -> Value {
        posts
            .iter()
            .filter(|post| post["title"].as_str().unwrap().starts_with(title))
            .map(|post| post["event"].clone())
            .collect()
    };
    let expected = json!([[], ["needs-you"], ["fallback", "gave-up"], ["fallback", "finished"]]);
    assert_eq!(json!(["Paginate", "Backfill", "Translate", TROUBLED].map(events)), expected);
    let place = format!("\nProfile: web\nFolder: {}\n", dsh.home.workspace().display());
    assert!(posts.iter().all(|post| post["text"].as_str().unwrap().contains(&place)), "{posts:#?}");
}

async fn a_job_opens_into_its_timeline_which_the_address_keeps(browser: &Browser) {
    browser.press(".ranges", "7 days").await;
    browser.lists(".ranges [aria-current]", &["7 days"]).await;
    let job = toggle(browser, "Update the dependencies").await;
    browser.shows(job, "of the profile headless, read-only here").await;
    browser.lacks(&format!("{job} .button")).await;

    toggle(browser, TROUBLED).await;
    browser.reload().await;
    live(browser).await;
    browser.lists(".ranges [aria-current]", &["7 days"]).await;
    for event in ["No output for 2 s", "Attempt cut · recovered", "Resumed · recovered", "Switched to mock/other"] {
        browser.shows(".timeline li", event).await;
    }
    let width_of = "(kind) => document.querySelector(`.track .${kind}`).offsetWidth";
    browser.holds(&format!("['hang', 'fallback'].map({width_of}).every((width) => width > 10 && width < 400)")).await;
    for (lang, switch) in [("en", "中文"), ("zh", "English")] {
        browser.holds(&format!("document.documentElement.lang === '{lang}'")).await;
        browser.shows(".timeline .key", if lang == "en" { "On a fallback" } else { "使用备用模型" }).await;
        for (theme, width) in [("light", 360), ("dark", 900)] {
            look_at(browser, theme, width, &format!("job.{lang}")).await;
        }
        browser.press(".top", switch).await;
    }
}

async fn continue_all_names_its_jobs_and_leaves_out_a_safety_hold(browser: &Browser, dsh: &Dsh, night: &Night) {
    browser.shows("#continue-all", "2 jobs stopped for one cause: The balance is used up").await;
    browser.press("#continue-all", "Continue all…").await;
    browser.find("#continue-all li").await;
    let mut named = browser.read("#continue-all li", "innerText").await;
    named.sort();
    assert_eq!(named, ["Fix the login timeout", "Translate the help pages"]);
    look_at(browser, "light", 360, "continue-all").await;
    assert_eq!(night.spent[0].resumes().await.len(), 0);
    browser.press("#continue-all", "Continue these 2").await;
    browser.shows("#continue-all", "2 continued.").await;
    browser.shows(".summary", "7 jobs: 1 needs you, 1 gave up, 5 finished.").await;
    let job = toggle(browser, "Translate").await;
    browser.shows(job, "Resumed by you · recovered").await;
    browser.find(".track .wait").await;

    let held = dsh.guard().settled(&night.refused, 1).await.id;
    let refusals = dsh.guard().call("continue_all", json!({ "ids": [held] })).await;
    assert_eq!(refusals, Ok(vec![(held, PanelError::NotApplicable)]));
    assert_eq!(night.refused.resumes().await.len(), 0);
    browser.press(toggle(browser, "Tidy").await, "Continue").await;
    browser.shows(".summary", "7 jobs: 1 needs you, 6 finished.").await;
}

async fn an_open_question_needs_the_user_until_it_is_withdrawn(browser: &Browser, dsh: &Dsh, webhook: &Webhook) {
    let question = json!({ "questions": [{ "id": "region", "question": "Which <b>region</b>?" }] });
    let session = night::start(dsh, "Move the bucket", [Reply::call("ask_user_question", question)]).await;
    browser.shows(".job[data-outcome=needs-you]", "Which <b>region</b>?").await;
    let is_told = |post: &Value| post["event"] == "needs-you" && post["session"] == session.id;
    e2e::until("the question's post", async || webhook.posts().into_iter().find(is_told)).await;
    session.cancel().await;
    browser.shows(".job[data-outcome=stopped]", "Move the bucket").await;
}

async fn each_route_has_its_own_troubles(browser: &Browser) {
    browser.press(".tabs", "Routes").await;
    for (route, errors, hangs) in [("worker", "4", "1"), ("other", "2", "0")] {
        let troubles = format!(".route:has(a[href*='{route}']) .figures > :nth-child(n + 4):nth-child(-n + 6) dd");
        browser.lists(&troubles, &[errors, hangs, "0"]).await;
    }
}

async fn the_first_run_offers_the_routes_that_stalled(browser: &Browser, dsh: &Dsh) {
    dsh.guard().save(json!({ "watchRoutes": [] })).await.unwrap();
    browser.press(".tabs", "Verdicts").await;
    browser.shows(".past-stalls", "5 stalls in the last 30 days, 5 of them on mock/worker, mock/other.").await;
    look_at(browser, "light", 360, "first-run").await;
    browser.press(".past-stalls", "Watch them").await;
    browser.lacks(".first-run").await;
    assert_eq!(json!(dsh.guard().settings().await.values)["watchRoutes"], json!(["mock/worker", "mock/other"]));
}
