//! The user's `dsh` command.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use engine::text::{for_terminal, tail};

use super::profile::Profile;

pub struct Dsh<'a> {
    program: PathBuf,
    profile: &'a Profile,
}

impl<'a> Dsh<'a> {
    /// `given`, or the `dsh` on PATH. `which` also finds Windows' `dsh.cmd`, which `Command` alone does not.
    pub fn find(given: Option<&Path>, profile: &'a Profile) -> anyhow::Result<Self> {
        let program = which::which(given.unwrap_or(Path::new("dsh"))).ok().with_context(|| match given {
            Some(given) => format!("--dsh names {}, which is not a program", given.display()),
            None => "there is no `dsh` on PATH; add it there, or name it with --dsh".to_owned(),
        })?;
        Ok(Self { program, profile })
    }

    pub fn version(&self) -> anyhow::Result<String> {
        version_of(&mut self.command())
    }

    /// Runs `dsh plugin`, with all that it and pnpm print going to stderr.
    pub fn plugin(&self, action: &str, package: &str) -> anyhow::Result<()> {
        let arguments = ["plugin", "--profile", &self.profile.name, action, package];
        let status = self.command().args(arguments).stdout(std::io::stderr()).status();
        let status = status.with_context(|| format!("cannot run {}", self.program.display()))?;
        ensure!(status.success(), "`dsh {}` failed ({status}); the cause is above", arguments.join(" "));
        Ok(())
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // Some builds of DSH have no default home.
        command.env("DSH_HOME", &self.profile.home);
        command
    }
}

/// What a program prints for `--version`.
pub fn version_of(command: &mut Command) -> anyhow::Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.arg("--version").stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    let complaint = for_terminal(tail(String::from_utf8_lossy(&output.stderr).trim(), 300));
    ensure!(output.status.success(), "`{program} --version` failed ({}): {complaint}", output.status);
    Ok(for_terminal(String::from_utf8_lossy(&output.stdout).trim()))
}
