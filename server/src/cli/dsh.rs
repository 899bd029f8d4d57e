//! The user's `dsh` command.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use engine::text::{for_terminal, tail};
use engine::tr;

use super::profile::Profile;
use super::words::lang;

pub struct Dsh<'a> {
    program: PathBuf,
    profile: &'a Profile,
}

impl<'a> Dsh<'a> {
    /// `given`, or the `dsh` on PATH. `which` also finds Windows' `dsh.cmd`, which `Command` alone does not.
    pub fn find(given: Option<&Path>, profile: &'a Profile) -> anyhow::Result<Self> {
        let program = which::which(given.unwrap_or(Path::new("dsh"))).ok().with_context(|| match given {
            Some(given) => {
                tr!("--dsh 指定的 {} 不是可执行程序", "--dsh names {}, which is not a program", given.display())
            }
            None => tr!(
                "PATH 里没有 `dsh`；请把它加进 PATH，或用 --dsh 指定",
                "there is no `dsh` on PATH; add it there, or name it with --dsh"
            ),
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
        let status = status.with_context(|| tr!("无法运行 {}", "cannot run {}", self.program.display()))?;
        ensure!(
            status.success(),
            tr!(
                "`dsh {}` 失败了（{status}），原因见上方",
                "`dsh {}` failed ({status}); the cause is above",
                arguments.join(" ")
            )
        );
        Ok(())
    }

    /// The `link:` to the profile's plugin folder. On Windows, the 0.1 hosts hand it to a shell unquoted, where a space
    /// or an `&` in the home's path would split it. They make a path that starts with `..` absolute, and leave this one
    /// for pnpm to follow from the profile's folder.
    pub fn link_to_plugin(&self) -> String {
        let (dir, home) = (self.profile.plugin_dir(), &self.profile.home);
        let would_split = home.to_string_lossy().contains([' ', '&', '(', ')', '^', '%']);
        match dir.strip_prefix(home) {
            Ok(within) if would_split && self.version().is_ok_and(|version| version.starts_with("0.1.")) => {
                format!("link:node_modules/../../../{}", within.display())
            }
            _ => format!("link:{}", dir.display()),
        }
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
    let output = output.with_context(|| tr!("无法运行 {program}", "cannot run {program}"))?;
    let complaint = for_terminal(tail(String::from_utf8_lossy(&output.stderr).trim(), 300));
    ensure!(
        output.status.success(),
        tr!(
            "`{program} --version` 失败了（{}）：{complaint}",
            "`{program} --version` failed ({}): {complaint}",
            output.status
        )
    );
    Ok(for_terminal(String::from_utf8_lossy(&output.stdout).trim()))
}
