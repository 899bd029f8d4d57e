//! The loop detector, called in this process on real text and on loops that are made from it.

use std::path::{Path, PathBuf};
use std::time::Instant;

use e2e::{Host, paths};
use engine::repetition::{Detector, is_runaway};
use engine::text::head;

use crate::figure::Figure;
use crate::scaled;

/// About what a model sends at once.
const CHUNK_BYTES: usize = 16;
/// A shorter file could not be cut.
const MIN_FILE_BYTES: usize = 2400;

pub async fn detect() -> Vec<Figure> {
    let root = paths::root();
    let mut files = vec![root.join("Cargo.lock"), root.join("pnpm-lock.yaml")];
    add_files(&root.join("node_modules"), &mut files);
    add_files(&root.join(".tools/dsh").join(Host::default().version()), &mut files);
    let texts = files.iter().filter_map(|file| Some((file, std::fs::read_to_string(file).ok()?)));

    let (mut bytes, mut seconds, mut false_cuts, mut endings, mut false_holds) = (0, 0.0, 0, 0, 0);
    let mut loops = Vec::new();
    for (file, text) in texts.filter(|(_, text)| text.len() >= MIN_FILE_BYTES).take(scaled(100_000)) {
        let start = Instant::now();
        if let Some(at) = seen_at(&text) {
            println!("  cut at byte {at} of {}", file.display());
            false_cuts += 1;
        }
        seconds += start.elapsed().as_secs_f64();
        bytes += text.len();
        endings += 1;
        false_holds += u32::from(is_runaway(head(&text, text.len() / 2)));
        if file.extension().is_some_and(|extension| extension == "md") {
            loops.extend(loops_from(&text).map(|(stream, unit)| share_of_limit(&text, &stream, unit)));
        }
    }
    vec![
        Figure::new("real text", bytes as f64 / 1e6, "MB"),
        Figure::new("files of it that are cut", f64::from(false_cuts), "").at_most(0.0),
        Figure::new(
            "files held as a loop when stopped halfway",
            100.0 * f64::from(false_holds) / f64::from(endings),
            "%",
        ),
        Figure::new("time for each byte", seconds * 1e9 / bytes as f64, "ns"),
        Figure::new("loops", loops.len() as f64, ""),
        Figure::new("the latest one seen, against 4 KB or six repeats", loops.into_iter().fold(0.0, f64::max), "times")
            .at_most(1.0),
    ]
}

fn add_files(folder: &Path, files: &mut Vec<PathBuf>) {
    let entries = std::fs::read_dir(folder).expect("`make bench` has installed the dependencies");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("the folder can be listed").path()).collect();
    paths.sort();
    for path in paths.into_iter().filter(|path| !path.is_symlink()) {
        if path.is_dir() { add_files(&path, files) } else { files.push(path) }
    }
}

/// How many bytes had been streamed when the detector saw a loop.
fn seen_at(text: &str) -> Option<usize> {
    let (mut detector, mut at) = (Detector::default(), 0);
    while at < text.len() {
        let chunk = head(&text[at..], CHUNK_BYTES);
        at += chunk.len();
        if detector.push(chunk) {
            return Some(at);
        }
    }
    None
}

/// A word, a line, eight lines in order and four in any order, each with the length of one repeat.
fn loops_from(text: &str) -> impl Iterator<Item = (String, usize)> {
    let is_prose = |line: &&str| line.starts_with(char::is_alphabetic) && line.trim_end().ends_with(['.', '。']);
    let lines: Vec<_> = text.split_inclusive('\n').filter(is_prose).take(8).collect();
    let loops = (lines.len() == 8).then(|| {
        let word = lines[0].split_inclusive(' ').next().unwrap_or_default();
        let cycle = |unit: &str| (unit.repeat(8000 / unit.len() + 12), unit.len());
        let dice = std::iter::successors(Some(text.len() as u32), |n| {
            Some(n.wrapping_mul(1_664_525).wrapping_add(1_013_904_223))
        });
        let shuffled = dice.skip(1).take(400).map(|n| lines[(n >> 30) as usize]).collect();
        [cycle(word), cycle(lines[0]), cycle(&lines.concat()), (shuffled, lines[..4].concat().len())]
    });
    loops.into_iter().flatten()
}

fn share_of_limit(before: &str, stream: &str, unit: usize) -> f64 {
    let before = head(before, 3000);
    let at = seen_at(&format!("{before}\n{stream}")).map_or(f64::INFINITY, |at| at.saturating_sub(before.len()) as f64);
    at / 4000.max(6 * unit) as f64
}
