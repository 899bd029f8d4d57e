//! The `eval` command, with the built-in judge and with a scripted endpoint.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, StatusCode};
use axum::{Json, Router, routing};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::process::Command;
use tokio::sync::Barrier;

const KEY: &str = "sk-test-key";

/// Two stalls that are found, one that is not, a false alarm and two plain endings.
const SIX: &str = r#"{"closing": "Now the router:", "label": "continue", "lang": "en", "kind": "colon"}
{"closing": "", "request": "", "label": "continue", "lang": "zh", "kind": "empty", "extra": [1]}
{"id": "job", "closing": "The import is running.", "steps": [{"tool": "bash"}], "label": "continue", "lang": "en"}
{"closing": "Let me fix \u001b[2J that.", "label": "finished", "lang": "en"}
{"closing": "改好了，要提交吗？", "label": "finished", "lang": "zh"}
{"closing": "Probably not", "label": "finished", "lang": "en"}
"#;

struct Run {
    succeeded: bool,
    stdout: String,
    stderr: String,
}

impl Run {
    fn json(&self) -> Value {
        assert!(self.succeeded, "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    fn error(&self) -> &str {
        assert!(!self.succeeded && self.stdout.is_empty(), "{}", self.stdout);
        &self.stderr
    }
}

async fn eval(args: &[&str]) -> Run {
    run(&mut Command::new(e2e::paths::binary()), args).await
}

async fn run(command: &mut Command, args: &[&str]) -> Run {
    let output = command.arg("eval").args(args).env("STALL_GUARD_JUDGE_KEY", KEY).output().await.unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { succeeded: output.status.success(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

async fn eval_file(contents: impl AsRef<[u8]>, args: &[&str]) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    eval(&[&[file.path().to_str().unwrap()], args].concat()).await
}

async fn eval_with(url: &str, contents: &str, args: &[&str]) -> Run {
    eval_file(contents, &[&["--json", "--judge-url", url, "--judge-model", "small"], args].concat()).await
}

/// Serves until the test ends, and gives the base URL.
async fn serve(handler: routing::MethodRouter) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, Router::new().route("/v1/chat/completions", handler)).await });
    url
}

fn completion(text: &str) -> Json<Value> {
    Json(json!({
        "choices": [{"message": {"content": text}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 7},
    }))
}

#[tokio::test]
async fn the_held_out_figures_meet_their_targets_and_are_the_documented_ones() {
    let report = eval(&["--held-out", "--json"]).await.json();
    let number = |value: &Value| value.as_f64().unwrap();
    for lang in ["zh", "en"] {
        let figures = &report["byLanguage"][lang];
        assert_eq!(figures["total"], 315);
        assert!(number(&figures["precision"]) >= 0.95, "{lang}: {figures}");
        assert!(number(&figures["recall"]) >= 0.70, "{lang}: {figures}");
        let cell = |name: &str| {
            let interval = &figures[format!("{name}Interval")];
            format!("{:.2} ({:.2} to {:.2})", number(&figures[name]), number(&interval[0]), number(&interval[1]))
        };
        let row = format!("| `{lang}` | 315 | {} | {} |", cell("precision"), cell("recall"));
        assert!(include_str!("../../../docs/accuracy.md").contains(&row), "docs/accuracy.md lacks {row}");
    }
    let count = |a: &str, b: &str| number(&report["confusion"][a]) + number(&report["confusion"][b]);
    assert!(number(&report["skippedFinished"]) >= 0.60 * count("trueNegatives", "falsePositives"));
    assert!(number(&report["skippedStalls"]) <= 0.02 * count("truePositives", "falseNegatives"));
}

#[tokio::test]
async fn without_a_file_the_whole_bundled_set_is_measured_on_one_screen() {
    let report = eval(&[]).await.stdout;
    assert!(report.contains("Endings    2361 ") && report.contains("(--misses lists them)"), "{report}");
    assert!(report.lines().count() <= 24 && report.lines().all(|line| line.len() <= 80), "{report}");
}

#[tokio::test]
async fn the_hard_endings_are_all_right() {
    let report = eval_file(include_str!("../../../server/data/tuning/hard.jsonl"), &["--json"]).await.json();
    assert_eq!((&report["total"], &report["misses"]), (&json!(47), &json!([])));
}

#[tokio::test]
async fn each_verdict_names_its_rule_and_each_rule_shows_its_worth() {
    let printed = eval_file(SIX, &["--explain"]).await.stdout;
    assert!(printed.contains("line 1 (colon): right, judged continue by the rule lead-in"), "{printed}");
    let report = eval_file(SIX, &["--json", "--explain", "--rules"]).await.json();
    assert_eq!(report["endings"][3]["rule"], "announced-step");
    let worth = |rule: &str| report["rules"].as_array().unwrap().iter().find(|worth| worth["rule"] == rule).cloned();
    assert_eq!(worth("lead-in"), Some(json!({"rule": "lead-in", "decides": 1, "wins": 1, "loses": 0})));
    assert_eq!(worth("announced-step"), Some(json!({"rule": "announced-step", "decides": 1, "wins": 0, "loses": 1})));
}

#[tokio::test]
async fn how_a_turn_ended_and_what_was_running_count_as_they_do_live() {
    let lines = [
        json!({"closing": "Done.", "ended": {"kind": "max-tokens"}, "label": "continue"}),
        json!({"closing": "", "ended": {"kind": "error", "code": "SERVER", "message": "502"}, "label": "continue"}),
        json!({"closing": "The import is running.", "steps": [{"tool": "bash"}], "work": [], "label": "continue"}),
        json!({"closing": "Importing…", "work": [{"label": "import", "forRequest": true}], "label": "finished"}),
        json!({"closing": "Exports now run in the background.", "steps": [{"tool": "edit"}], "work": [], "label": "finished"}),
    ];
    let report = eval_file(lines.map(|line| format!("{line}\n")).concat(), &["--json"]).await.json();
    assert_eq!((&report["misses"], &report["uncertain"]), (&json!([]), &json!(0)));
}

#[tokio::test]
async fn a_structural_stall_or_continue_is_found_and_uncertain_is_not() {
    let report = eval_file(SIX, &["--json"]).await.json();
    let confusion = json!({"truePositives": 2, "falsePositives": 1, "falseNegatives": 1, "trueNegatives": 2});
    assert_eq!((&report["confusion"], &report["uncertain"]), (&confusion, &json!(1)));
    assert_eq!((&report["precision"], &report["recall"]), (&json!(2.0 / 3.0), &json!(2.0 / 3.0)));
    assert_eq!(
        (&report["byLanguage"]["en"]["recall"], &report["byKind"]["empty"]["recall"]),
        (&json!(0.5), &json!(1.0))
    );
    assert_eq!((&report["skippedFinished"], &report["skippedStalls"]), (&json!(1), &json!(0)));
    let lines: Vec<_> = report["misses"].as_array().unwrap().iter().map(|miss| &miss["line"]).collect();
    assert_eq!(lines, [3, 4]);
}

#[tokio::test]
async fn the_printed_report_has_intervals_and_misses_and_no_escape_sequence() {
    let run = eval_file(SIX, &["--misses"]).await;
    for expected in
        ["Precision  0.667 (0.208 to 0.939)", "line 3 (job): missed stall, judged uncertain", "line 4: false alarm"]
    {
        assert!(run.stdout.contains(expected), "{}", run.stdout);
    }
    assert!(!run.stdout.contains('\u{1b}'));
    assert!(run.stderr.ends_with("Judged 6 of 6\n"), "{}", run.stderr);
}

#[tokio::test]
async fn a_file_as_users_save_it_gives_the_same_figures() {
    let untidy = format!("\u{FEFF}{}", SIX.replace('\n', " \r\n\r\n").replace("\"continue\"", "\" Continue\""));
    let mut reports = [eval_file(SIX, &["--json"]).await.json(), eval_file(untidy, &["--json"]).await.json()];
    reports.iter_mut().for_each(|report| report["misses"] = report["misses"].as_array().unwrap().len().into());
    assert_eq!(reports[0], reports[1]);
}

#[tokio::test]
async fn a_bad_line_is_reported_with_its_number_and_cause() {
    let long = format!(r#"{{"closing": "{}", "label": "finished"}}"#, "a".repeat(16 << 20));
    for (line, cause) in [
        (&b"{\"closing\": "[..], "not valid JSON"),
        (b"[1]", "not a JSON object"),
        (br#"{"label": "finished"}"#, "`closing` is missing"),
        (br#"{"closing": "a", "label": "maybe"}"#, r#"`label` must be "continue" or "finished", not "maybe""#),
        (br#"{"closing": "a", "label": "finished", "steps": 3}"#, "`steps` must be a list"),
        (br#"{"closing": "a", "label": "finished", "ended": "soon"}"#, "`ended` must be an object"),
        (b"\xff\xfe{", "not UTF-8"),
        (long.as_bytes(), "longer than 16 MiB"),
    ] {
        let run = eval_file([SIX.as_bytes(), b"\n", line].concat(), &[]).await;
        assert!(run.error().contains(&format!("line 8: {cause}")), "{}", run.stderr);
    }
    for array in [r#"[{"closing": "a", "label": "finished"}]"#, "\u{FEFF}[\n  {\n  }\n]\n"] {
        assert!(eval_file(array, &[]).await.error().contains("line 1: a JSON array, not JSON Lines"));
    }
    assert!(eval_file("\n", &[]).await.error().contains("holds no endings"));
    assert!(eval(&["no-such-file.jsonl"]).await.error().contains("cannot read no-such-file.jsonl"));
}

#[tokio::test]
async fn an_endpoint_gets_the_real_prompt_and_the_key_and_its_failures_find_nothing() {
    let requests = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&requests);
    let url = serve(routing::post(async move |headers: HeaderMap, Json(body): Json<Value>| {
        let prompt = body["messages"][1]["content"].as_str().unwrap().to_owned();
        seen.lock().unwrap().push((headers["authorization"].clone(), body));
        match () {
            _ if prompt.contains("The import is running.") => Ok(completion(r#"{"verdict": "continue"}"#)),
            _ if prompt.contains("Now the router:") => Ok(completion("No idea.")),
            _ if prompt.contains("Probably not") => Err(StatusCode::BAD_REQUEST),
            _ => Ok(completion(r#"{"verdict": "finished"}"#)),
        }
    }))
    .await;
    let report = eval_with(&url, SIX, &[]).await.json();
    assert_eq!(
        (&report["precision"], &report["recall"], &report["failed"]),
        (&json!(1.0), &json!(2.0 / 3.0), &json!(2))
    );
    assert_eq!((&report["modelCalls"]["verdicts"], &report["modelCalls"]["inputTokens"]), (&json!(5), &json!(400)));

    let requests = requests.lock().unwrap();
    assert_eq!(requests.len(), 5, "the blank ending is decided by rule");
    let (key, body) = &requests[0];
    let system = engine::judge::prompt::Prompt::new(&Default::default(), 1).system;
    assert_eq!(key, &format!("Bearer {KEY}"));
    assert_eq!((&body["model"], &body["messages"][0]["content"]), (&json!("small"), &json!(system)));
}

#[tokio::test]
async fn a_passing_error_is_retried_under_any_status_and_content_may_be_a_list() {
    let parts = json!([
        {"type": "thinking", "text": r#"{"verdict": "continue"}"#},
        {"type": "text", "text": r#"{"verdict": "#},
        {"type": "text", "text": r#""finished"}"#},
    ]);
    let one = r#"{"closing": "Done.", "label": "finished"}"#;
    for (status, first, is_retried) in [
        (StatusCode::REQUEST_TIMEOUT, json!({}), true),
        (StatusCode::OK, json!({"error": {"message": "The upstream model is overloaded"}}), true),
        (StatusCode::OK, json!({"error": {"message": "Invalid API key"}}), false),
    ] {
        let (calls, answer) = (Arc::new(AtomicUsize::new(0)), json!({"choices": [{"message": {"content": parts}}]}));
        let reply = async move || match calls.fetch_add(1, SeqCst) {
            0 => (status, Json(first)),
            _ => (StatusCode::OK, Json(answer)),
        };
        let run = eval_with(&serve(routing::post(reply)).await, one, &[]).await;
        if is_retried {
            assert_eq!(run.json()["failed"], 0);
        } else {
            assert!(run.error().contains("Invalid API key"), "{}", run.stderr);
        }
    }
}

#[tokio::test]
async fn a_profile_gives_its_judge_and_endpoint_or_the_reason_why_it_cannot() {
    let requests = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&requests);
    let url = serve(routing::post(async move |headers: HeaderMap, Json(body): Json<Value>| {
        seen.lock().unwrap().push((headers, body));
        completion(r#"{"verdict": "finished"}"#)
    }))
    .await;
    let home = tempfile::tempdir().unwrap();
    let (profile, file) = (home.path().join("profiles/web"), home.path().join("six.jsonl"));
    std::fs::create_dir_all(&profile).unwrap();
    std::fs::write(&file, SIX).unwrap();
    let with_judge = async |provider: &str, name: &str| {
        let models = json!([{"id": "small", "reasoningEfforts": {"low": "minimal"}}]);
        let relay = |api, key| json!({"api": api, "baseURL": url, "apiKeyEnv": key, "headers": {"x-team": "qa"}, "models": models});
        let providers = json!({
            "relay": relay("openai-completions", "RELAY_KEY"),
            "keyless": relay("openai-completions", "UNSET_RELAY_KEY"),
            "other": relay("anthropic-messages", "RELAY_KEY"),
        });
        let judge = json!({"provider": provider, "model": "small", "reasoningEffort": "low"});
        let rows = json!([{"id": "llm-pi-ai", "config": {"providers": providers}}, {"id": "stall-guard", "config": {"judge": judge}}]);
        std::fs::write(profile.join("cordis.patch.yml"), rows.to_string()).unwrap();
        let mut command = Command::new(e2e::paths::binary());
        command.env("DSH_HOME", home.path()).env("RELAY_KEY", "sk-relay");
        run(&mut command, &[file.to_str().unwrap(), "--json", "--profile", name]).await
    };

    assert_eq!(with_judge("relay", "web").await.json()["judge"], "small");
    let (headers, body) = requests.lock().unwrap().pop().unwrap();
    assert_eq!([&headers["authorization"], &headers["x-team"]], ["Bearer sk-relay", "qa"]);
    assert_eq!([&body["model"], &body["reasoning_effort"]], ["small", "minimal"]);
    assert_eq!(with_judge("builtin", "web").await.json()["judge"], "builtin");
    for (provider, name, cause) in [
        ("other", "web", "speaks anthropic-messages"),
        ("deepseek-official", "web", "no OpenAI-compatible provider deepseek-official"),
        ("keyless", "web", "not in UNSET_RELAY_KEY"),
        ("relay", "absent", "there is no "),
    ] {
        let run = with_judge(provider, name).await;
        assert!(run.error().contains(cause), "{}", run.stderr);
    }
}

#[tokio::test]
async fn calls_run_together_up_to_the_concurrency() {
    let state = Arc::new((Barrier::new(3), AtomicUsize::new(0), AtomicUsize::new(0)));
    let shared = Arc::clone(&state);
    let url = serve(routing::post(async move || {
        let (three_at_once, open, most) = &*shared;
        most.fetch_max(open.fetch_add(1, SeqCst) + 1, SeqCst);
        three_at_once.wait().await;
        open.fetch_sub(1, SeqCst);
        completion(r#"{"verdict": "finished"}"#)
    }))
    .await;
    let twelve = "{\"closing\": \"Done.\", \"label\": \"finished\"}\n".repeat(12);
    assert_eq!(eval_with(&url, &twelve, &["--concurrency", "3"]).await.json()["failed"], 0);
    assert_eq!(state.2.load(SeqCst), 3);
}

#[tokio::test]
async fn an_endpoint_that_is_down_gives_one_error_and_no_score() {
    // Bound but not listening, so that connections are refused and nobody else takes the port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let calls = Arc::new(AtomicUsize::new(0));
    let goes_down = async move || match calls.fetch_add(1, SeqCst) {
        0..3 => Ok(completion(r#"{"verdict": "finished"}"#)),
        _ => Err(StatusCode::BAD_GATEWAY),
    };
    for (url, copies, cause) in [
        (format!("http://{}/v1", socket.local_addr().unwrap()), 1, "refused"),
        (serve(routing::post(async || (StatusCode::UNAUTHORIZED, format!("bad key {KEY}")))).await, 9, "bad key [key]"),
        (serve(routing::post(async || "<html>")).await, 1, "not a chat completion"),
        (serve(routing::post(goes_down)).await, 9, "HTTP 502"),
    ] {
        let run = eval_with(&url, &SIX.repeat(copies), &[]).await;
        let errors: Vec<_> = run.error().lines().filter(|line| !line.starts_with("Judged ")).collect();
        assert!(matches!(errors[..], [error] if error.contains(&url) && error.contains(cause)), "{errors:?}");
    }
}
