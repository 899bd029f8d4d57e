//! Whether DSH will find the plugin, and whether its binary runs here.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, bail, ensure};

use super::report::Findings;
use crate::cli::dsh::version_of;
use crate::cli::package::{self, NAME, PLATFORM_FILE, Platform, VERSION};
use crate::cli::profile::{Profile, read_json};

pub fn check(profile: &Profile, found: &mut Findings) {
    let install = format!("Run `dsh-stall-guard install --profile {}`, then restart DSH.", profile.name);
    let manifest = match profile.manifest() {
        Ok(Some(manifest)) => manifest,
        Ok(None) => {
            let message = format!("there is no profile at {}", profile.dir().display());
            return found.error(message, format!("Check --profile and DSH_HOME. {install}"));
        }
        Err(error) => return found.error(format!("{error:#}"), "Mend the file; DSH cannot start without it."),
    };
    match (manifest.depends_on_guard(), manifest.loads_guard()) {
        (false, false) => return found.error(format!("the guard is not installed in {}", profile.name), install),
        (true, false) => {
            let file = profile.manifest_file();
            return found.error(format!("dsh.profile.bundles in {} lacks {NAME}", file.display()), install);
        }
        (_, true) => {}
    }
    let dir = profile.package_dir(NAME);
    match working_version(&dir) {
        Ok(version) if version == VERSION => found.ok(format!("{NAME} {version} in {}", dir.display())),
        Ok(version) => {
            found.warning(format!("the installed guard is {version}, and this command is {VERSION}"), install)
        }
        Err(error) => found.error(format!("{error:#}"), install),
    }
}

fn working_version(dir: &Path) -> anyhow::Result<String> {
    let Some(manifest) = read_json(&dir.join("package.json"))? else {
        bail!("{} is missing, or links to a folder that has gone", dir.display());
    };
    if let Some(platform) = read_json(&dir.join(PLATFORM_FILE))? {
        let built_for: Platform = serde_json::from_value(platform).context("bin/platform.json is damaged")?;
        let here = Platform::current();
        ensure!(built_for == here, "the installed binary was built for {built_for}, and this machine is {here}");
    }
    for file in [dir.join("index.js"), package::binary(dir)] {
        ensure!(file.is_file(), "{} is missing", file.display());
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
