//! The `eval` command: how often a judge is right, over labelled endings.

mod endpoint;
mod measure;
mod print;
mod report;
mod rules;

use std::env;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::value_parser;
use engine::assess::Ask;
use engine::config::Config;
use engine::text::for_terminal;
use reqwest::header::HeaderMap;

use self::endpoint::{Address, Endpoint};
use self::measure::Model;
pub(crate) use self::measure::Unaided;
use self::report::Report;
use crate::cli::{ProfileJudge, judge_of_profile, terminal};
use crate::dataset::{self, Labelled, ReadError};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("judge").args(["judge_url", "profile"]))]
pub struct Args {
    /// Labelled endings as JSON Lines, or - for standard input [default: the bundled set]
    file: Option<PathBuf>,
    /// Use only the bundled endings that the built-in judge was not tuned on
    #[arg(long, conflicts_with = "file")]
    held_out: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    detail: Detail,
    /// Measure the judge of this DSH profile, such as `web`, at its provider's endpoint
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// An OpenAI-compatible endpoint, such as http://localhost:8000/v1 [default: the built-in judge]
    #[arg(long, value_name = "URL", requires = "judge_model")]
    judge_url: Option<reqwest::Url>,
    /// The model to ask there
    #[arg(long, value_name = "ID", requires = "judge_url")]
    judge_model: Option<String>,
    /// The environment variable that holds the endpoint's key [default: the provider's, or STALL_GUARD_JUDGE_KEY]
    #[arg(long, value_name = "NAME", requires = "judge")]
    judge_key_env: Option<String>,
    /// Sent as `reasoning_effort`
    #[arg(long, value_name = "LEVEL", requires = "judge")]
    judge_effort: Option<String>,
    /// The deadline for one verdict, a retry included [default: as judgeTimeoutMs]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1000..=600_000))]
    judge_timeout_ms: Option<u32>,
    /// The most calls at a time
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=64))]
    concurrency: u8,
}

#[derive(clap::Args)]
struct Detail {
    /// List every miss, and give the figures for each kind
    #[arg(long)]
    misses: bool,
    /// List every ending, with its verdict and the rule that gave it
    #[arg(long)]
    explain: bool,
    /// Switch off each rule of the built-in judge in turn, and show what it wins and loses
    #[arg(long, conflicts_with = "judge")]
    rules: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let endings = match &args.file {
        Some(path) => read(path)?,
        None if args.held_out => dataset::held_out(),
        None => dataset::bundled(),
    };
    let model = args.model()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let measured = runtime.block_on(measure::of_all(&endings, model.as_ref()))?;
    let report = Report::new(model.map(|model| model.endpoint.model), &measured, &args.detail);
    terminal::print(&if args.json { terminal::json(&report)? } else { report.to_string() })?;
    Ok(())
}

impl Args {
    /// `None` for the built-in judge.
    fn model(&self) -> anyhow::Result<Option<Model>> {
        let (config, ask, mut address) = match (&self.profile, &self.judge_url, &self.judge_model) {
            (Some(name), ..) => {
                let judge = judge_of_profile(name)
                    .with_context(|| format!("cannot measure the judge of the profile {name}"))?;
                let Some(ProfileJudge { config, base, model, key_variable, effort, headers }) = judge else {
                    return Ok(None);
                };
                let unset = |variable| {
                    format!(
                        "the provider's key is not in {variable}; set that variable, or name another with --judge-key-env"
                    )
                };
                let key = key_variable.filter(|_| self.judge_key_env.is_none());
                let key = key
                    .map(|variable| env::var(&variable).ok().with_context(|| unset(for_terminal(&variable))))
                    .transpose()?;
                let ask = Ask::of(&config);
                (config, ask, Address { base, model, key, effort, headers })
            }
            (None, Some(base), Some(model)) => {
                let key = env::var("STALL_GUARD_JUDGE_KEY").ok();
                let address =
                    Address { base: base.clone(), model: model.clone(), key, effort: None, headers: HeaderMap::new() };
                (Config::default(), Ask::Always, address)
            }
            _ => return Ok(None),
        };
        if let Some(name) = &self.judge_key_env {
            address.key = Some(env::var(name).ok().context("the variable that --judge-key-env names is not set")?);
        }
        address.effort = self.judge_effort.clone().or(address.effort);
        Ok(Some(Model {
            endpoint: Endpoint::new(address)?,
            ask,
            max_history: config.max_history_messages,
            deadline: Duration::from_millis(self.judge_timeout_ms.unwrap_or(config.judge_timeout_ms).into()),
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
