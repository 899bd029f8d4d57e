//! The command line.

mod package;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write the plugin, with this binary in it, to a folder that a profile can link
    Package { dir: PathBuf },
    /// Run as the child that the plugin starts
    #[command(hide = true)]
    Serve,
}

pub fn run() -> ExitCode {
    dispatch(Cli::parse().command).unwrap_or_else(|error| {
        eprintln!("dsh-stall-guard: {error:#}");
        ExitCode::FAILURE
    })
}

fn dispatch(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Serve => crate::serve::run()?,
        Command::Package { dir } => {
            package::write(&dir)?;
            println!("Wrote the plugin to {}", dir.display());
        }
    }
    Ok(ExitCode::SUCCESS)
}
