//! The program that `make run` starts.

use std::env;
use std::path::Path;

use e2e::dsh::Api;
use e2e::{Host, Process, Signal, process, until};
use reqwest::Method;
use serde_json::json;

/// The first word after `label` on the demo's stdout, once it is there.
async fn printed_after(demo: &Process, label: &str) -> String {
    let word = async || {
        assert_eq!(demo.exit_status(), None, "{}", demo.stderr());
        Some(demo.stdout().split_once(label)?.1.trim_start().split_once(char::is_whitespace)?.0.to_owned())
    };
    until(label, word).await
}

#[tokio::test]
async fn the_demo_plays_two_jobs_and_a_night_takes_the_users_prompts_and_leaves_nothing_after_ctrl_c() {
    let demo = Process::spawn(env::current_exe().unwrap().with_file_name("../examples/demo"), |_| {});
    let home = printed_after(&demo, "Its throwaway home is").await;
    printed_after(&demo, "A job that finishes").await;
    let api = Api::log_in(Host::default(), printed_after(&demo, "DSH:").await).await;
    assert_eq!(printed_after(&demo, "Panel:").await, format!("{}/stall-guard/jobs", api.origin));
    assert_eq!(api.request(Method::GET, "/stall-guard/").send().await.unwrap().status(), 200);

    let lines_with = |words: &str| demo.stdout().lines().filter(|line| line.contains(words)).count();
    assert_eq!(["verdict: stalled", "resumed it", "verdict: finished"].map(lines_with), [1, 1, 2]);
    assert_eq!(
        ["facts → resumed", "--force . main → left for you", "→ attempt cut", "→ next try in", "Verified"]
            .map(lines_with),
        [1; 5]
    );

    let session = api.call("session/create", json!({ "cwd": home })).await["sessionId"].take();
    for (typed, outcome, times) in [
        ("Add a test for it.", "verdict: finished", 3),
        ("整理提交历史", "waits for you to press Continue (irreversible)", 1),
        ("再检查一遍", "已经修好了", 1),
        ("And once more, please.", "verdict: finished", 5),
    ] {
        let content = [json!({ "type": "text", "text": typed })];
        api.call("session/prompt", json!({ "sessionId": session, "mode": "queue", "content": content })).await;
        until(outcome, async || (lines_with(outcome) == times).then_some(())).await;
    }

    let running = process::working_in(home.as_ref());
    assert!(running.len() >= 2, "DSH and the guard's child run in the home");
    process::signal(demo.pid(), Signal::SIGINT);
    assert!(demo.finished().await.status.success());
    until("every process to end", async || (!running.iter().copied().any(process::is_alive)).then_some(())).await;
    assert!(!Path::new(&home).exists());
}
