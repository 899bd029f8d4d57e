//! The figures of docs/performance.md, measured on the package in `dist/`.
//!
//! Arguments pick benchmarks by a part of their name. `BENCH_SCALE=0.02` shrinks every count, to try them out.

mod against_child;
mod builtin;
mod child;
mod endings;
mod figure;
mod in_dsh;
mod jobs;
mod loops;
mod night;
mod scan;
mod soak;
mod stopwatch;
mod streams;
mod usage;
mod waits;

use std::process::ExitCode;
use std::time::Instant;

use figure::Figure;
use futures::future::{FutureExt, LocalBoxFuture, join_all};

type Benchmark = LocalBoxFuture<'static, Vec<Figure>>;

#[tokio::main]
async fn main() -> ExitCode {
    let (flags, filters): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    // `cargo test --all-targets` runs this too, without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return ExitCode::SUCCESS;
    }
    // Those of one group run at the same time, so none of them may measure a time.
    let mut groups: Vec<Vec<(&str, Benchmark)>> = vec![
        vec![("night", night::headline().boxed_local())],
        vec![
            ("soak", soak::survive().boxed_local()),
            ("prompt", in_dsh::prompt().boxed_local()),
            ("footprint", in_dsh::footprint().boxed_local()),
        ],
        vec![("streams", streams::overhead().boxed_local())],
        vec![("subagents", streams::subagents().boxed_local())],
        vec![("finished-turn", in_dsh::finished_turn().boxed_local())],
        vec![("stalled-turn", in_dsh::stalled_turn().boxed_local())],
        vec![("step", waits::step().boxed_local())],
        vec![("gate", waits::gate().boxed_local())],
        vec![("builtin", builtin::time().boxed_local())],
        vec![("loops", loops::detect().boxed_local())],
        vec![("one-ending", against_child::one_ending().boxed_local())],
        vec![("burst", against_child::burst().boxed_local())],
        vec![("growth", against_child::growth().boxed_local())],
        vec![("history", against_child::history().boxed_local())],
        vec![("scan", scan::time().boxed_local())],
    ];
    let names: Vec<_> = groups.iter().flatten().map(|(name, _)| *name).collect();
    for group in &mut groups {
        group.retain(|(name, _)| filters.is_empty() || filters.iter().any(|filter| name.contains(filter)));
    }
    if groups.iter().all(Vec::is_empty) {
        eprintln!("No benchmark has such a name. There are: {}", names.join(", "));
        return ExitCode::FAILURE;
    }

    let mut misses = 0;
    for group in groups {
        misses += join_all(group.into_iter().map(|(name, benchmark)| run(name, benchmark))).await.iter().sum::<usize>();
    }
    println!("{misses} missed");
    if misses == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Prints the figures, and counts those that miss their target.
async fn run(name: &str, benchmark: Benchmark) -> usize {
    let start = Instant::now();
    let figures = benchmark.await;
    println!("{name}, in {} s", start.elapsed().as_secs());
    figures.iter().for_each(|figure| println!("  {figure}"));
    figures.iter().filter(|figure| figure.is_miss()).count()
}

/// A count, shrunk by `BENCH_SCALE`.
fn scaled(count: usize) -> usize {
    let scale = std::env::var("BENCH_SCALE").map_or(1.0, |scale| scale.parse().expect("BENCH_SCALE is a number"));
    ((count as f64 * scale) as usize).max(3)
}
