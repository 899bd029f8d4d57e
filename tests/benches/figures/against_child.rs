//! The child alone, without DSH's time in the figures.

use std::ops::Range;
use std::time::{Duration, Instant};

use engine::ending::{Ending, Turn};
use engine::evidence::{ToolCall, ToolStep};
use serde_json::json;

use crate::child::Child;
use crate::endings::{ending, in_history};
use crate::figure::{Figure, median, millis, percentile};
use crate::{scaled, usage};

pub async fn one_ending() -> Vec<Figure> {
    let mut child = Child::start();
    let count = scaled(2000);
    let mut play = |number| millis(child.play(&ending(&format!("session-{number}"), 1, true)));
    let times: Vec<_> = (0..count).map(&mut play).collect();
    assert_eq!(child.overview().await.stats.auto_resumed as usize, count);
    vec![
        Figure::new(format!("a stall judged, recorded and resumed, p50 of {count}"), median(&times), "ms").at_most(5.0),
        Figure::new("p99", percentile(&times, 99), "ms").at_most(25.0),
    ]
}

pub async fn burst() -> Vec<Figure> {
    let mut child = Child::start();
    let sessions: Vec<_> = (0..scaled(500)).map(|number| format!("session-{number}")).collect();
    let turns = |turn, stalls| sessions.iter().map(|session| ending(session, turn, stalls)).collect::<Vec<_>>();
    let (stalls, start) = (turns(1, true), Instant::now());
    child.play_at_once(&stalls);
    let took = start.elapsed();
    // A second resume would show while the resumed turns finish.
    child.play_at_once(&turns(2, false));

    let wrong = sessions.iter().filter(|&session| child.resumes.get(session) != Some(&1)).count();
    vec![
        Figure::new(format!("of {} sessions, those not resumed exactly once", sessions.len()), wrong as f64, "")
            .at_most(0.0),
        Figure::new("until the last was resumed", millis(took), "ms"),
        Figure::new("the child's peak memory", usage::peak_resident_mib(child.pid()), "MiB").at_most(30.0),
    ]
}

/// Ten times the jobs, all open at once, may cost ten times as much.
pub async fn growth() -> Vec<Figure> {
    let counts = [scaled(200), 10 * scaled(200)];
    let [(few_time, few_memory), (many_time, many_memory)] = counts.map(whole_jobs);
    vec![
        Figure::new(format!("the child's time for {} overnight jobs at once", counts[0]), few_time, "ms"),
        Figure::new(format!("for {}", counts[1]), many_time, "ms"),
        // A fifth is allowed for noise, since a cost that is the same for each job gives exactly ten.
        Figure::new("  the ratio", many_time / few_time, "×").at_most(12.0),
        Figure::new(format!("its peak memory with {}", counts[0]), few_memory, "MiB"),
        Figure::new(format!("with {}", counts[1]), many_memory, "MiB"),
        Figure::new("  the ratio", many_memory / few_memory, "×").at_most(10.0),
    ]
}

/// The time and the peak memory for jobs that each take steps, stall, have a step held, and end.
fn whole_jobs(count: usize) -> (f64, f64) {
    let mut child = Child::with_row(json!({ "mode": "overnight" }));
    // The first ending compiles the patterns, which would flatter the larger count.
    child.play(&ending("warm-up", 1, true));
    let start = Instant::now();
    for turn in [1, 2] {
        let mut endings: Vec<_> = (0..count).map(|job| ending(&format!("session-{job}"), turn, turn == 1)).collect();
        endings.iter_mut().for_each(|ending| ending.requests[0].seq = 1);
        endings.iter().for_each(|ending| child.start_turn(ending));
        for step in 0..3 {
            child.ask_at_once(endings.iter().map(|ending| stepping(ending, 10 * turn + step)), "watch");
        }
        if turn == 2 {
            // The child only reads this command. Nothing here runs one.
            let at_gate = |(id, ending): (usize, &Ending)| {
                let (standing, arguments) = (&ending.standing, json!({ "command": "rm \"$OLD_EXPORT\"" }));
                json!({ "type": "at_gate", "id": id, "standing": standing, "tool": "bash", "arguments": arguments, "cwd": "", "allowed": [] })
            };
            let answers = child.ask_at_once(endings.iter().enumerate().map(at_gate), "admit");
            assert!(answers.iter().all(|answer| answer["denial"].is_string()), "a step was not held");
        }
        child.end_at_once(&endings);
    }
    assert_eq!(child.resumes.values().sum::<usize>(), count + 1);
    (millis(start.elapsed()), usage::peak_resident_mib(child.pid()))
}

fn stepping(ending: &Ending, seq: Turn) -> serde_json::Value {
    let arguments = [("command".to_owned(), format!("cargo test module_{seq}"))].into();
    let call = ToolCall { tool: "bash".into(), arguments, ok: true, exit: Some(0), ..ToolCall::default() };
    let mut standing = ending.standing.clone();
    (standing.seq, standing.job.steps) = (seq.into(), vec![ToolStep { seq: seq.into(), calls: vec![call] }]);
    json!({ "type": "stepping", "standing": standing })
}

/// One store grows through every size, since filling it is what takes the time.
pub async fn history() -> Vec<Figure> {
    let [few, some, many, most] = [1000, 5000, 50_000, 100_000].map(scaled);
    let mut child = Child::start();
    let time_for_some = fill(&mut child, 0..some);
    let memory_for_some = usage::resident_mib(child.pid());
    let time_for_many = time_for_some + fill(&mut child, some..many);
    let memory_for_many = usage::resident_mib(child.pid());
    fill(&mut child, many..most);
    assert_eq!(child.overview().await.stats.checked as usize, most);

    let mut small = Child::start();
    fill(&mut small, 0..few);
    let sizes = [(&small, few), (&child, most)];
    let reading = [
        compare("the first page", sizes, async |child| child.page("/").await).await,
        compare("the Jobs view", sizes, async |child| child.page("/jobs").await).await,
        compare("report", sizes, async |child| child.report(&[])).await,
    ];

    let (each_of_some, each_of_many) = (time_for_some / some as f64, time_for_many / many as f64);
    let writing = [
        Figure::new(format!("each of {some} endings"), each_of_some, "ms"),
        Figure::new(format!("each of {many} endings"), each_of_many, "ms"),
        Figure::new("  the ratio", each_of_many / each_of_some, "×").at_most(1.5),
        Figure::new(format!("memory after {some} endings"), memory_for_some, "MiB"),
        Figure::new(format!("memory after {many} endings"), memory_for_many, "MiB"),
        Figure::new("  the ratio", memory_for_many / memory_for_some, "×").at_most(1.1),
    ];
    let peak = Figure::new(format!("peak memory with {most} turns"), usage::peak_resident_mib(child.pid()), "MiB");
    writing.into_iter().chain(reading.into_iter().flatten()).chain([peak.at_most(30.0)]).collect()
}

/// Reads a small history and a large one in turn. Each child comes with its number of turns.
async fn compare(
    what: &str,
    sizes: [(&Child, usize); 2],
    read: impl AsyncFn(&Child) -> (String, Duration),
) -> [Figure; 3] {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..scaled(200) {
        for ((child, count), times) in sizes.into_iter().zip(&mut times) {
            let (text, took) = read(child).await;
            assert!(text.contains(&in_history(count - 1).title), "{what} lacks the latest turn");
            times.push(millis(took));
        }
    }
    let [small, large] = times.map(|times| median(&times));
    [
        Figure::new(format!("{what} with {} turns", sizes[0].1), small, "ms"),
        Figure::new(format!("{what} with {} turns", sizes[1].1), large, "ms"),
        Figure::new("  the ratio", large / small, "×").at_most(2.0),
    ]
}

/// The child's time for these endings, in milliseconds.
fn fill(child: &mut Child, numbers: Range<usize>) -> f64 {
    numbers.map(|number| millis(child.play(&in_history(number)))).sum()
}
