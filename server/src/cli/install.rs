//! `install` and `uninstall`. DSH's own `dsh plugin` makes every change to the profile.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, ensure};

use super::dsh::Dsh;
use super::package::{self, NAME, VERSION};
use super::profile::{Manifest, Profile};

pub fn install(profile: &Profile, dsh: Option<&Path>) -> anyhow::Result<()> {
    let dsh = Dsh::find(dsh, profile)?;
    let before = profile.manifest()?;
    let dir = profile.plugin_dir();
    let is_first = !dir.exists();
    package::write(&dir)?;
    if let Err(error) = link(profile, &dsh, before.as_ref()) {
        if is_first && !profile.manifest()?.is_some_and(|manifest| manifest.depends_on_guard()) {
            remove(&dir)?;
        }
        return Err(error);
    }

    let (name, home) = (&profile.name, profile.home.display());
    match before {
        Some(before) if before.depends_on_guard() => {
            println!("Upgraded the guard in profile {name} to {VERSION}. Its verdicts and settings are kept.");
        }
        Some(_) => println!("Installed the guard {VERSION} into profile {name} of {home}."),
        None => println!("Installed the guard {VERSION} into a new profile, {name}, of {home}."),
    }
    println!("If DSH is running, quit it completely and restart it: it loads plugins when it starts.");
    if is_first {
        println!("Then open 断流守卫 (Stall Guard) in DSH's sidebar and choose the models to watch.");
    }
    Ok(())
}

fn link(profile: &Profile, dsh: &Dsh, before: Option<&Manifest>) -> anyhow::Result<()> {
    // DSH lists a package among the bundles only when the dependency is new.
    if before.is_some_and(|before| before.depends_on_guard() && !before.loads_guard()) {
        dsh.plugin("remove", NAME)?;
    }
    dsh.plugin("add", &format!("link:{}", profile.plugin_dir().display()))?;
    ensure!(
        profile.manifest()?.is_some_and(|manifest| manifest.loads_guard()),
        "DSH did not list the plugin; add \"{NAME}\" to dsh.profile.bundles in {}",
        profile.manifest_file().display()
    );
    Ok(())
}

pub fn uninstall(profile: &Profile, dsh: Option<&Path>, purge: bool) -> anyhow::Result<()> {
    let was_installed = profile.manifest()?.is_some_and(|manifest| manifest.depends_on_guard());
    if was_installed {
        Dsh::find(dsh, profile)?.plugin("remove", NAME)?;
    }
    // DSH does not start while it lists a bundle whose files are gone.
    ensure!(
        !profile.manifest()?.is_some_and(|manifest| manifest.loads_guard()),
        "remove \"{NAME}\" from dsh.profile.bundles in {}, and run this again",
        profile.manifest_file().display()
    );
    remove(&profile.plugin_dir())?;
    if was_installed {
        println!("Removed the guard from profile {}. If DSH is running, restart it.", profile.name);
        println!("A `stall-guard` row in cordis.patch.yml is left as it is, and DSH skips it.");
    } else {
        println!("The guard is not installed in profile {} of {}.", profile.name, profile.home.display());
    }

    let data = profile.data_dir();
    match (data.exists(), purge) {
        (true, true) => {
            remove(&data)?;
            println!("Deleted its verdicts and settings in {}.", data.display());
        }
        (true, false) => println!("Its verdicts and settings are kept in {}; --purge deletes them.", data.display()),
        (false, _) => {}
    }
    Ok(())
}

/// Deletes a profile's folder, and the folder around it once no other profile uses that.
fn remove(dir: &Path) -> anyhow::Result<()> {
    match fs::remove_dir_all(dir) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        removed => removed.with_context(|| format!("cannot delete {}; quit DSH and try again", dir.display()))?,
    }
    if let Some(shared) = dir.parent() {
        let _still_in_use = fs::remove_dir(shared);
    }
    Ok(())
}
