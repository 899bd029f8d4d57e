//! Whether DSH will find the plugin, and whether its binary runs here.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, bail, ensure};
use engine::tr;

use super::report::Diagnoses;
use crate::cli::dsh::version_of;
use crate::cli::package::{self, NAME, NAMES, PLATFORM_FILE, Platform, VERSION};
use crate::cli::profile::{Profile, read_json};
use crate::cli::words::lang;

pub fn check(profile: &Profile, found: &mut Diagnoses) {
    let install = if profile.is_desktop() {
        tr!(
            "请在桌面应用里用“添加插件”安装守卫，然后重启应用。",
            "Add the guard with the app's \"Add plugin\", then restart the app."
        )
    } else {
        tr!(
            "请运行 `dsh-stall-guard install --profile {}`，然后重启 DSH。",
            "Run `dsh-stall-guard install --profile {}`, then restart DSH.",
            profile.name
        )
    };
    let manifest = match profile.manifest() {
        Ok(Some(manifest)) => manifest,
        Ok(None) => {
            let message = tr!("{} 处没有 profile", "there is no profile at {}", profile.dir().display());
            let fix = tr!("请检查 --profile 和 DSH_HOME。{install}", "Check --profile and DSH_HOME. {install}");
            return found.error(message, format!("{} {fix}", profile.did_you_mean()).trim_start());
        }
        Err(error) => {
            return found.error(
                format!("{error:#}"),
                tr!("请修正这个文件，否则 DSH 无法启动。", "Mend the file; DSH cannot start without it."),
            );
        }
    };
    match (manifest.depends_on_guard(), manifest.loads_guard()) {
        (false, false) => {
            return found.error(tr!("{} 里没有安装守卫", "the guard is not installed in {}", profile.name), install);
        }
        (true, false) => {
            let file = profile.manifest_file();
            return found.error(
                tr!(
                    "{} 的 dsh.profile.bundles 里缺少 {NAME}",
                    "dsh.profile.bundles in {} lacks {NAME}",
                    file.display()
                ),
                install,
            );
        }
        (_, true) => {}
    }
    if manifest.guards().count() == NAMES.len() {
        let remove = format!("dsh plugin --profile {} remove {NAME}", profile.name);
        let message = tr!("守卫装了两次：{}", "the guard is installed twice: {}", NAMES.join(", "));
        found.error(message, tr!("请运行 `{remove}`。", "Run `{remove}`."));
    }
    let mut tarballs = manifest.guards().filter_map(|(_, source)| source.strip_prefix("file:"));
    if let Some(file) = tarballs.find(|file| !profile.dir().join(file).exists()) {
        let message = tr!(
            "{file} 已经不在了，所以这个 profile 的 `dsh plugin add` 都会失败",
            "{file} is gone, so every `dsh plugin add` fails in this profile"
        );
        found.warning(message, &install);
    }
    let name = profile.guard_name();
    let dir = profile.package_dir(name);
    match working_version(&dir) {
        // `scripts/pack` adds the suffix.
        Ok(version) if version.split("-build.").next() == Some(VERSION) => {
            found.ok(tr!("{name} {version}，位于 {}", "{name} {version} in {}", dir.display()))
        }
        Ok(version) => found.warning(
            tr!(
                "已安装的守卫是 {version}，而这个命令是 {VERSION}",
                "the installed guard is {version}, and this command is {VERSION}"
            ),
            install,
        ),
        Err(error) => found.error(format!("{error:#}"), install),
    }
}

fn working_version(dir: &Path) -> anyhow::Result<String> {
    let Some(manifest) = read_json(&dir.join("package.json"))? else {
        bail!(tr!(
            "{} 不存在，或者它链接的文件夹已经没有了",
            "{} is missing, or links to a folder that has gone",
            dir.display()
        ));
    };
    if let Some(platform) = read_json(&dir.join(PLATFORM_FILE))? {
        let built_for: Platform = serde_json::from_value(platform)
            .context(tr!("bin/platform.json 已损坏", "bin/platform.json is damaged"))?;
        let here = Platform::current();
        ensure!(
            built_for == here,
            tr!(
                "已安装的程序是为 {built_for} 构建的，而这台机器是 {here}",
                "the installed binary was built for {built_for}, and this machine is {here}"
            )
        );
    }
    for file in [dir.join("index.js"), package::binary(dir)] {
        ensure!(file.is_file(), tr!("缺少 {}", "{} is missing", file.display()));
    }
    // Some packers drop the execute bit, and the plugin restores it.
    let lacks_bit = |error: &anyhow::Error| {
        error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::PermissionDenied)
    };
    match version_of(&mut Command::new(package::binary(dir))) {
        Err(error) if !lacks_bit(&error) => Err(error),
        _ => Ok(manifest["version"].as_str().unwrap_or("of no version").to_owned()),
    }
}
