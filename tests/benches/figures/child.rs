//! `dsh-stall-guard serve`, with this process as a host whose judge answers at once.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::{self, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use e2e::wait::PATIENCE;
use e2e::{Reply, paths, row};
use engine::ending::Ending;
use serde_json::{Value, json};
use tempfile::TempDir;

const LOG: &str = "stderr";
const SECRET: &str = "for-the-benchmarks";
const SECRET_HEADER: &str = "x-stall-guard-secret";

pub struct Child {
    process: process::Child,
    stdin: ChildStdin,
    lines: Receiver<String>,
    port: u64,
    http: reqwest::Client,
    /// How many resumes each session has been sent.
    pub resumes: BTreeMap<String, usize>,
    home: TempDir,
}

impl Child {
    pub fn start() -> Self {
        Self::with_row(json!({}))
    }

    pub fn with_row(changes: Value) -> Self {
        // Beside the build, since the system's temporary folder may be in memory.
        let home = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).expect("a home");
        let mut command = Command::new(paths::binary());
        // It writes a line for each job that waits, which would bury the figures.
        command.stderr(File::create(home.path().join(LOG)).expect("the child's log"));
        let mut process = command.arg("serve").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("it starts");
        let (stdin, stdout) = (process.stdin.take().expect("stdin"), process.stdout.take().expect("stdout"));
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });

        let init = json!({
            "type": "init", "protocol": 3, "config": row(changes), "secret": SECRET,
            "dataDir": home.path().join("stall-guard/web"), "hostPid": process::id(),
        });
        let http = reqwest::Client::builder().no_proxy().build().expect("an HTTP client");
        let mut child = Self { process, stdin, lines, port: 0, http, resumes: BTreeMap::new(), home };
        child.send(&init);
        child.port = child.serve_until("ready")["port"].as_u64().expect("the panel's port");
        child
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    /// Plays one turn, and gives the time from its ending until the child has settled it.
    pub fn play(&mut self, ending: &Ending) -> Duration {
        self.start_turn(ending);
        // The pong shows that the turn's start has been read, as it would have been long before its end.
        self.send(&json!({ "type": "ping" }));
        self.serve_until("pong");
        let line = json!({ "type": "turn_end", "ending": ending }).to_string() + "\n";
        let start = Instant::now();
        self.stdin.write_all(line.as_bytes()).expect("the child is reading");
        loop {
            let settled = self.serve_until("settled");
            if settled["session"] == ending.session.0 && settled["turn"] == ending.turn {
                return start.elapsed();
            }
        }
    }

    /// Ends every turn before it answers anything, and waits until all are settled.
    pub fn play_at_once(&mut self, endings: &[Ending]) {
        endings.iter().for_each(|ending| self.start_turn(ending));
        self.end_at_once(endings);
    }

    /// Like [`Self::play_at_once`], for turns that have started.
    pub fn end_at_once(&mut self, endings: &[Ending]) {
        endings.iter().for_each(|ending| self.send(&json!({ "type": "turn_end", "ending": ending })));
        let mut open: BTreeMap<_, _> = endings.iter().map(|ending| (ending.session.0.as_str(), ending.turn)).collect();
        while !open.is_empty() {
            let settled = self.serve_until("settled");
            let session = settled["session"].as_str().expect("a session");
            if open.get(session).is_some_and(|turn| settled["turn"] == *turn) {
                open.remove(session);
            }
        }
    }

    /// Sends every message before it reads anything, and gives as many answers of this type.
    pub fn ask_at_once(&mut self, messages: impl IntoIterator<Item = Value>, answer: &str) -> Vec<Value> {
        let count = messages.into_iter().map(|message| self.send(&message)).count();
        (0..count).map(|_| self.serve_until(answer)).collect()
    }

    /// The panel's page at `path`, and the time that it took.
    pub async fn page(&self, path: &str) -> (String, Duration) {
        let start = Instant::now();
        let response = self.http.get(self.url(path)).header(SECRET_HEADER, SECRET).send().await;
        let page = response.and_then(|response| response.error_for_status()).expect("the page is served").text().await;
        (page.expect("the page's text"), start.elapsed())
    }

    /// What `report` prints for this child's home, and the time that it took.
    pub fn report(&self, arguments: &[&str]) -> (String, Duration) {
        let (mut command, start) = (Command::new(paths::binary()), Instant::now());
        let run = command.arg("report").args(arguments).env("DSH_HOME", self.home.path()).env("LC_ALL", "C").output();
        (String::from_utf8(run.expect("it runs").stdout).expect("text"), start.elapsed())
    }

    pub async fn overview(&self) -> e2e::guard::Overview {
        let request = self.http.post(self.url("/api/overview")).header(SECRET_HEADER, SECRET).json(&json!({}));
        request.send().await.expect("the panel answers").json().await.expect("an overview")
    }

    fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    pub fn start_turn(&mut self, ending: &Ending) {
        self.send(&json!({ "type": "turn_start", "session": ending.session, "turn": ending.turn }));
    }

    fn send(&mut self, message: &Value) {
        self.stdin.write_all(format!("{message}\n").as_bytes()).expect("the child is reading");
    }

    /// Answers the child's requests until it sends a message of this type.
    fn serve_until(&mut self, kind: &str) -> Value {
        loop {
            let line = self.lines.recv_timeout(PATIENCE).unwrap_or_else(|error| panic!("no `{kind}` came: {error}"));
            let mut message: Value = serde_json::from_str(&line).expect("a line of JSON");
            if message["type"] == "act" {
                message["action"]["session"] = message["session"].take();
                message = message["action"].take();
            }
            match message["type"].as_str() {
                Some(sent) if sent == kind => return message,
                Some("models") => {
                    let model = |id| json!({ "provider": "mock", "id": id, "name": id, "efforts": [] });
                    self.reply(&message, ["worker", "judge"].map(model).into());
                }
                Some("complete") => {
                    let stalled = message["prompt"].as_str().is_some_and(|prompt| prompt.contains(Reply::STALL));
                    let verdict = if stalled { "continue" } else { "finished" };
                    let text = json!({ "verdict": verdict, "reason": "The closing message shows it." }).to_string();
                    self.reply(&message, json!({ "text": text, "inputTokens": 2000, "outputTokens": 20 }));
                }
                Some("resume") => {
                    let (session, turn) = (&message["session"], &message["expectTurn"]);
                    *self.resumes.entry(session.as_str().expect("a session").to_owned()).or_default() += 1;
                    self.send(&json!({ "type": "resumed", "session": session, "turn": turn, "result": "sent" }));
                }
                _ => {}
            }
        }
    }

    fn reply(&mut self, request: &Value, result: Value) {
        self.send(&json!({ "type": "reply", "id": request["id"], "result": result }));
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
        if thread::panicking() {
            eprintln!("The child's stderr:\n{}", fs::read_to_string(self.home.path().join(LOG)).unwrap_or_default());
        }
    }
}
