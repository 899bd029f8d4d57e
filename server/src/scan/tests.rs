use std::convert::Infallible;
use std::fs;
use std::path::PathBuf;

use engine::record::Kind;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::session::only_says_continue;
use super::*;

const STALL: &str = "The parser drops the last token. Now let me patch it:";
const DONE: &str = "I fixed the parser, and all 12 tests pass.";

/// A log's lines. Each event comes a second after the last.
struct Log(Vec<String>);

impl Log {
    fn new(mut header: Value) -> Self {
        (header["type"], header["id"]) = ("session".into(), "s".into());
        header["version"] = header["version"].as_u64().unwrap_or(4).into();
        Self(vec![header.to_string()])
    }

    fn event(mut self, kind: &str, data: Value) -> Self {
        let seq = self.0.len();
        self.0.push(json!({ "type": kind, "seq": seq, "time": seq * 1000, "data": data }).to_string());
        self
    }

    fn turn_from(self, sender: &str, request: &str, model: &str, reply: &str) -> Self {
        let text = |text| json!([{ "type": "text", "text": text }]);
        let message = json!({ "content": text(reply), "source": { "provider": "relay", "model": model } });
        self.event("turn/start", json!({ "turn": 1 }))
            .event("step/start", json!({}))
            .event("user/message", json!({ "source": { "kind": sender }, "content": text(request) }))
            .event("assistant/message", json!({ "message": message, "usage": { "outputTokens": 9 } }))
            .event("turn/end", json!({ "reason": { "kind": "completed" } }))
    }

    fn turn(self, request: &str, reply: &str) -> Self {
        self.turn_from("user", request, "fast", reply)
    }

    /// A frame for each line, as DSH appends them.
    fn compressed(&self) -> Vec<u8> {
        self.0.iter().flat_map(|line| zstd::encode_all(format!("{line}\n").as_bytes(), 1).unwrap()).collect()
    }
}

fn stalled() -> Log {
    Log::new(json!({})).turn("Fix the parser.", STALL)
}

fn scan(since: Millis, files: &[(&str, Vec<u8>)]) -> Summary {
    let home = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = home.path().join("sessions/--work--").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let Ok(summary) = Scan { home: home.path(), since, keeps_samples: false }.run(|_| Ok::<_, Infallible>(()));
    summary
}

fn scan_one(since: Millis, log: &Log) -> Counts {
    let summary = scan(since, &[("a/session.v4.jsonl.zstd", log.compressed())]);
    assert_eq!(summary.flawed, []);
    summary.total
}

#[test]
fn a_stall_is_counted_with_what_the_user_typed_next_and_when() {
    let log = stalled().turn("继续", STALL).turn("Use the lexer instead.", DONE).turn("Continue.", "");
    let counts = scan_one(0, &log);
    assert_eq!((counts.turns, counts.stalls, counts.continued_otherwise), (4, 3, 1));
    assert_eq!(counts.kinds, [(Kind::Prose, 2), (Kind::Blank, 1)].into());
    assert_eq!((counts.continued(), counts.median_wait()), (1, Some(3000)));
}

#[test]
fn what_the_live_guard_would_not_check_is_no_stall() {
    assert_eq!(scan_one(0, &stalled().turn_from("goal", "Next round", "fast", DONE)).stalls, 0);
    assert_eq!(scan_one(0, &Log::new(json!({ "origin": "subagent" })).turn("Fix it.", STALL)).turns, 0);
}

#[test]
fn turns_before_the_period_and_those_that_a_fork_inherited_are_left_out() {
    assert_eq!(scan_one(6000, &stalled().turn("continue", DONE)).turns, 1);
    let fork = Log::new(json!({ "parentSession": "p", "createdAt": 5500 })).turn("Fix it.", STALL).turn("Again.", DONE);
    assert_eq!(scan_one(0, &fork).turns, 1);
}

#[test]
fn a_flawed_file_is_named_and_the_rest_are_read() {
    let mut torn = stalled().turn("continue", DONE).compressed();
    torn.truncate(torn.len() - 5);
    let mut garbled = stalled();
    garbled.0.insert(2, "{\"type\": ".into());
    let summary = scan(
        0,
        &[
            ("a/session.v4.jsonl.zstd", torn),
            ("b/session.v4.jsonl.zstd", b"<html>".to_vec()),
            ("c/session.v4.jsonl.zstd", stalled().compressed()),
            ("d/session.v4.jsonl.zstd", garbled.compressed()),
            ("e/session.v9.jsonl.zstd", Log::new(json!({ "version": 9 })).turn("Fix it.", STALL).compressed()),
            ("f/session.jsonl", Vec::new()),
            ("f/session.lock", Vec::new()),
        ],
    );
    let session_of = |(file, _): &(PathBuf, String)| file.iter().nth_back(1).unwrap().to_str().unwrap().to_owned();
    assert_eq!(summary.flawed.iter().map(session_of).collect::<String>(), "eabdf");
    assert_eq!((summary.total.turns, summary.total.stalls), (3, 3));
}

#[test]
fn a_format_that_cannot_be_read_is_named() {
    let old = ("a/session.v4.jsonl.zstd", stalled().compressed());
    let summary = scan(0, &[old, ("a/session.v5.frames", vec![1]), ("../.segments/sessions.sqlite", vec![1])]);
    let [(_, newer), (_, sqlite)] = &summary.flawed[..] else { panic!("{summary:?}") };
    assert!(newer.contains("format, 5,") && sqlite.contains("SQLite") && summary.total.turns == 0, "{summary:?}");
}

#[test]
fn a_log_that_unpacks_beyond_the_limit_is_refused_and_a_large_one_is_read() {
    let padded = |line: &str, mib| {
        let frame = zstd::encode_all(line.repeat((1 << 20) / line.len()).as_bytes(), 1).unwrap();
        scan(0, &[("a/session.v4.jsonl.zstd", [stalled().compressed(), frame.repeat(mib)].concat())])
    };
    let blank_line = " ".repeat(1023) + "\n";
    for line in ["x", &blank_line] {
        let summary = padded(line, 100);
        assert!(summary.flawed[0].1.contains("more than 64 MiB") && summary.total.turns == 0, "{summary:?}");
    }
    let large = padded(&blank_line, 8);
    assert_eq!((large.total.turns, large.flawed.len()), (1, 0));
}

#[test]
fn only_the_newest_log_of_a_session_is_read_however_it_is_saved() {
    let newest = stalled().turn("continue", DONE);
    let saved = format!("\u{FEFF}{}\r\n\r\n", newest.0.join("\r\n"));
    let summary = scan(0, &[("a/session.jsonl.zstd", stalled().compressed()), ("a/session.v4.jsonl", saved.into())]);
    assert_eq!((summary.total.turns, summary.flawed.len()), (2, 0));
}

#[test]
fn half_of_a_surrogate_pair_does_not_spoil_its_line() {
    let mut log = stalled();
    log.0[4] = log.0[4].replace("The parser", r"\ud83d The parser");
    assert_eq!(scan_one(0, &log).kinds, [(Kind::Prose, 1)].into());
}

#[test]
fn the_worst_routes_are_the_fewest_that_had_four_fifths_of_the_stalls() {
    let turns = [("rare", STALL, 1), ("worst", STALL, 6), ("fine", DONE, 9), ("bad", STALL, 3)];
    let turns = turns.into_iter().flat_map(|(model, reply, count)| vec![(model, reply); count]);
    let log = turns.fold(Log::new(json!({})), |log, (model, reply)| log.turn_from("user", "Fix it.", model, reply));
    let summary = scan(0, &[("a/session.v4.jsonl.zstd", log.compressed())]);
    assert_eq!(
        summary.worst_routes().iter().map(|(route, _)| *route).collect::<Vec<_>>(),
        ["relay/worst", "relay/bad"]
    );
}

#[test]
fn a_bare_continue_is_told_from_an_answer_or_a_new_request() {
    for message in
        ["continue", " Continue. ", "please go on", "keep going!", "继续", "请继续吧。", "继续继续", "接着做"]
    {
        assert!(only_says_continue(message), "{message}");
    }
    for message in ["", "ok", "go ahead", "请", "continue with the lexer", "继续，但别动测试", "discontinue"] {
        assert!(!only_says_continue(message), "{message}");
    }
}

#[test]
fn each_log_gives_the_ending_that_the_shim_reads_from_it_too() {
    fn holds(whole: &serde_json::Value, part: &serde_json::Value) -> bool {
        part.as_object().map_or(whole == part, |fields| fields.iter().all(|(name, value)| holds(&whole[name], value)))
    }
    // DSH writes an event's type first.
    let without_type = |event: &serde_json::Value| {
        let mut event = event.clone();
        event.as_object_mut().unwrap().remove("type");
        event.to_string()
    };
    for line in include_str!("../../../tests/fixtures/logs/endings.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let (mut digest, mut last) = (super::digest::Digest::new("s1".into()), serde_json::Value::Null);
        for event in case["log"].as_array().unwrap() {
            let json = format!(r#"{{"type":{},{}"#, event["type"], &without_type(event)[1..]);
            let line = serde_json::from_str(&json).unwrap();
            if let Some(super::digest::Moment::Ended(ending)) = digest.add(line) {
                last = serde_json::json!(ending);
            }
        }
        assert!(holds(&last, &case["ending"]), "{}: {last:#}", case["name"]);
    }
}
