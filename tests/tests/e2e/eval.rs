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
    let mut command = Command::new(e2e::paths::binary());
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
async fn without_a_file_the_whole_bundled_set_is_measured() {
    assert_eq!(eval(&["--json"]).await.json()["total"], 2020);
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
    let run = eval_file(SIX, &[]).await;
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
        (b"\xff\xfe{", "not UTF-8"),
        (long.as_bytes(), "longer than 16 MiB"),
    ] {
        let run = eval_file([SIX.as_bytes(), b"\n", line].concat(), &[]).await;
        assert!(run.error().contains(&format!("line 8: {cause}")), "{}", run.stderr);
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
