//! The `eval` command: how often a judge is right, over labelled endings.

mod endpoint;
mod outcome;
mod print;
mod report;

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::value_parser;
use engine::config::Config;
use engine::text::for_terminal;

use self::endpoint::Endpoint;
use self::outcome::Model;
use self::report::Report;
use crate::dataset::{self, Labelled, ReadError};

#[derive(clap::Args)]
pub struct Args {
    /// Labelled endings as JSON Lines, or - for standard input [default: the bundled set]
    file: Option<PathBuf>,
    /// Use only the bundled endings that the built-in judge was not tuned on
    #[arg(long, conflicts_with = "file")]
    held_out: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// An OpenAI-compatible endpoint, such as http://localhost:8000/v1 [default: the built-in judge]
    #[arg(long, value_name = "URL", requires = "judge_model")]
    judge_url: Option<reqwest::Url>,
    /// The model to ask there
    #[arg(long, value_name = "ID", requires = "judge_url")]
    judge_model: Option<String>,
    /// The environment variable that holds the endpoint's key [default: STALL_GUARD_JUDGE_KEY, if it is set]
    #[arg(long, value_name = "NAME", requires = "judge_url")]
    judge_key_env: Option<String>,
    /// Sent as `reasoning_effort`
    #[arg(long, value_name = "LEVEL", requires = "judge_url")]
    judge_effort: Option<String>,
    /// The deadline for one verdict, a retry included
    #[arg(long, value_name = "MS", default_value_t = Config::default().judge_timeout_ms, value_parser = value_parser!(u32).range(1000..=600_000))]
    judge_timeout_ms: u32,
    /// The most calls at a time
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=64))]
    concurrency: u8,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let endings = match &args.file {
        Some(path) => read(path)?,
        None if args.held_out => dataset::held_out(),
        None => dataset::bundled(),
    };
    let model = args.model()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcomes = runtime.block_on(outcome::of_all(&endings, model.as_ref()))?;
    let report = Report::new(args.judge_model, &outcomes);
    let text = if args.json { serde_json::to_string_pretty(&report)? + "\n" } else { report.to_string() };
    match io::stdout().write_all(text.as_bytes()) {
        // The reader, such as `head`, has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
        written => written?,
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn model(&self) -> anyhow::Result<Option<Model>> {
        let (Some(url), Some(model)) = (&self.judge_url, &self.judge_model) else { return Ok(None) };
        let key = match &self.judge_key_env {
            Some(name) => Some(std::env::var(name).ok().context("the variable that --judge-key-env names is not set")?),
            None => std::env::var("STALL_GUARD_JUDGE_KEY").ok(),
        };
        Ok(Some(Model {
            endpoint: Endpoint::new(url, model, key, self.judge_effort.clone())?,
            deadline: Duration::from_millis(self.judge_timeout_ms.into()),
            concurrency: self.concurrency.into(),
        }))
    }
}

fn read(path: &Path) -> anyhow::Result<Vec<Labelled>> {
    let name = path.display();
    let read = if path == Path::new("-") {
        dataset::read(io::stdin().lock())
    } else {
        File::open(path).map_err(ReadError::Io).and_then(|file| dataset::read(BufReader::new(file)))
    };
    let endings = match read {
        Ok(endings) => endings,
        Err(ReadError::Io(error)) => bail!("cannot read {name}: {error}"),
        Err(ReadError::BadLines(lines)) => {
            let lines: Vec<_> = lines.iter().map(|line| for_terminal(&line.to_string())).collect();
            bail!("nothing was measured, because {name} has bad lines:\n  {}", lines.join("\n  "))
        }
    };
    ensure!(!endings.is_empty(), "{name} holds no endings");
    Ok(endings)
}
