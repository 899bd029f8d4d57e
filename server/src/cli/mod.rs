//! The command line.

mod doctor;
mod dsh;
mod help;
mod install;
mod package;
mod profile;
mod report;
mod scan;
mod setup;
pub(crate) mod terminal;
mod words;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use engine::text::Lang;
use engine::tr;

pub(crate) use doctor::{ProfileJudge, examine_own, judge_of_profile};
use profile::Profile;
use words::lang;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the jobs of every profile, and how each went; DSH need not be running
    Report(report::Args),
    /// Find the stalls in past sessions, and the models worth watching; needs no plugin and changes nothing
    Scan(scan::Args),
    /// Measure a judge on labelled endings
    Eval(Box<crate::eval::Args>),
    /// Add the guard to a DSH profile, or upgrade it there
    Install {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        setup: setup::Setup,
    },
    /// Take the guard out of a DSH profile
    Uninstall {
        #[command(flatten)]
        target: Target,
        /// Also delete its verdicts and the settings saved in the panel
        #[arg(long)]
        purge: bool,
    },
    /// Check the host, the installation, the store and the configuration; exit 1 on an error
    Doctor {
        #[command(flatten)]
        target: Target,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Write the plugin, with this binary in it, to a folder that a profile can link
    Package { dir: PathBuf },
    /// Run as the child that the plugin starts
    #[command(hide = true)]
    Serve,
}

#[derive(Args)]
struct Target {
    /// The profile, such as `web` or `headless`, in $DSH_HOME (default: ~/.dsh)
    #[arg(long, value_name = "NAME")]
    profile: String,
    /// The `dsh` command, if it is not on PATH
    #[arg(long, value_name = "PATH")]
    dsh: Option<PathBuf>,
}

pub fn run() -> ExitCode {
    let locale = words::of_locale();
    let command = if locale == Lang::Zh { help::in_chinese(Cli::command()) } else { Cli::command() };
    let cli =
        Cli::from_arg_matches(&words::speaking(locale, || command.get_matches())).unwrap_or_else(|error| error.exit());
    // Scripts read the JSON, so its words do not follow the locale.
    let lang = if matches!(cli.command, Command::Doctor { json: true, .. }) { Lang::En } else { locale };
    words::speaking(lang, || dispatch(cli.command)).unwrap_or_else(|error| {
        eprintln!("dsh-stall-guard: {error:#}");
        ExitCode::FAILURE
    })
}

fn dispatch(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Eval(args) => crate::eval::run(*args)?,
        Command::Report(args) => report::run(&args)?,
        Command::Scan(args) => scan::run(&args)?,
        Command::Serve => crate::serve::run()?,
        Command::Install { target, setup } => {
            install::install(&Profile::locate(&target.profile)?, target.dsh.as_deref(), &setup)?;
        }
        Command::Uninstall { target, purge } => {
            install::uninstall(&Profile::locate(&target.profile)?, target.dsh.as_deref(), purge)?;
        }
        Command::Doctor { target, json } => {
            let report = doctor::examine(&Profile::locate(&target.profile)?, target.dsh.as_deref());
            let text = if json { terminal::json(&report.to_json())? } else { report.to_string() };
            terminal::print(&text)?;
            if !report.is_healthy() {
                return Ok(ExitCode::FAILURE);
            }
        }
        Command::Package { dir } => {
            package::write(&dir)?;
            println!("{}", tr!("已把插件写到 {}", "Wrote the plugin to {}", dir.display()));
        }
    }
    Ok(ExitCode::SUCCESS)
}
