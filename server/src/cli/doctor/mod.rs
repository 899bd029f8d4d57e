//! `doctor`: what is wrong with one profile's guard, and what to do about it. It reads files and changes none.

mod catalog;
mod config;
mod installation;
mod judge;
mod layers;
mod report;
mod rows;
mod store;
#[cfg(test)]
mod tests;
mod yaml;

use std::path::Path;

use engine::text::Lang;
use engine::tr;
pub use judge::{ProfileJudge, judge_of_profile};
pub use layers::Layers;
pub use report::Report;
use report::{Area, Diagnoses, Diagnosis, Level};
pub use store::fault as store_fault;

use super::dsh::Dsh;
use super::profile::Profile;
use super::words::{self, lang};
use crate::hooks;

const TESTED_HOSTS: [&str; 3] = ["0.2.1-rc.2", "0.1.5-rc.1", "0.1.0-rc.8"];

pub fn examine(profile: &Profile, dsh: Option<&Path>) -> Report {
    let mut report = Report::new(profile);
    check_host(profile, dsh, &mut report.area(Area::Host));
    check_files(profile, &mut report);
    report
}

/// The settings alone.
pub fn examine_config(profile: &Profile) -> Report {
    let mut report = Report::new(profile);
    config::check(profile, &mut report.area(Area::Config));
    report
}

/// For the panel of the running guard, which does not know its host's command.
pub fn examine_own(data_dir: &Path, lang: Lang) -> Option<Vec<app::handle::Diagnosis>> {
    let profile = Profile::new(data_dir.file_name()?.to_str()?, data_dir.parent()?.parent()?.to_owned()).ok()?;
    let mut report = Report::new(&profile);
    words::speaking(lang, || check_files(&profile, &mut report));
    let shown = |Diagnosis { level, message, fix, .. }| app::handle::Diagnosis {
        is_error: level == Level::Error,
        message,
        fix,
    };
    Some(report.diagnoses.into_iter().map(shown).collect())
}

fn check_files(profile: &Profile, report: &mut Report) {
    check_hooks(profile, &mut report.area(Area::Host));
    installation::check(profile, &mut report.area(Area::Installation));
    store::check(profile, &mut report.area(Area::Store));
    report.config = config::check(profile, &mut report.area(Area::Config));
}

fn check_hooks(profile: &Profile, found: &mut Diagnoses) {
    for (name, loss) in hooks::missing(&profile.data_dir()).into_iter().map(|hook| hook.name_and_loss(lang())) {
        found.warning(
            tr!("DSH 上次运行时没有 `{name}`，所以{loss}", "when DSH last ran it had no `{name}`, so {loss}"),
            tr!(
                "守卫的其余功能不受影响。请启用 DSH 的这一部分，或换用带有它的版本。",
                "The rest of the guard works. Enable that part of DSH, or use a version that has it."
            ),
        );
    }
}

fn check_host(profile: &Profile, given: Option<&Path>, found: &mut Diagnoses) {
    let version = match Dsh::find(given, profile) {
        // DSH may well be started some other way, and the guard does not need the command.
        Err(_) if given.is_none() => {
            return found.warning(
                tr!("不知道 DSH 的版本：PATH 里没有 `dsh`", "DSH's version is unknown: there is no `dsh` on PATH"),
                tr!("请用 --dsh 指定这个命令。", "Name the command with --dsh."),
            );
        }
        dsh => dsh.and_then(|dsh| dsh.version()),
    };
    match version {
        Ok(version) if TESTED_HOSTS.contains(&version.as_str()) => found.ok(format!("DSH {version}")),
        Ok(version) => found.warning(
            tr!("守卫没有在 DSH {version} 上测试过", "the guard has not been tested with DSH {version}"),
            tr!("如果表现异常，请改用这些版本之一：{}。", "If it misbehaves, use one of: {}.", TESTED_HOSTS.join(", ")),
        ),
        Err(error) => found.error(
            format!("{error:#}"),
            tr!("请修复 DSH，或用 --dsh 指定一个能运行的命令。", "Repair DSH, or name a working command with --dsh."),
        ),
    }
}
