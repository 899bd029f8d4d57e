//! A profile that `dsh plugin add` has linked to `<home>/plugin`: made once for each host, and cloned for each test.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::Path;

use super::Host;
use crate::paths;
use crate::process::Process;

/// Where in a home its own copy of the package is. pnpm links to it by a relative path, which holds in every home.
pub(super) const PLUGIN_DIR: &str = "plugin";

/// Gives `home` the profile, and the package as it is now.
pub(super) async fn clone_into(home: &Path, host: Host, profile: &str) {
    let template = paths::root().join(format!("target/e2e/{}-{profile}", host.version()));
    let _lock = lock(&template).await;
    let stamp = template.join("installed-manifest.json");
    let manifest = fs::read(paths::package().join("package.json")).expect("the package's manifest");
    if fs::read(&stamp).ok().as_ref() != Some(&manifest) {
        install(&template, host, profile).await;
        fs::write(stamp, manifest).expect("the template's stamp is written");
    }
    let profile_dir = Path::new("profiles").join(profile);
    clone_tree(&template.join(&profile_dir), &home.join(&profile_dir)).expect("the profile is cloned");
    if !home.join(PLUGIN_DIR).exists() {
        clone_tree(&paths::package(), &home.join(PLUGIN_DIR)).expect("the package is cloned");
    }
}

/// Keeps other tests, in this process or another, out of the template.
async fn lock(template: &Path) -> File {
    fs::create_dir_all(template).expect("the template's folder is made");
    let file = File::create(template.with_added_extension("lock")).expect("the template's lock file");
    let locking = tokio::task::spawn_blocking(move || file.lock().map(|()| file));
    locking.await.expect("locking does not panic").expect("the template is locked")
}

async fn install(template: &Path, host: Host, profile: &str) {
    fs::remove_dir_all(template).expect("the old template is cleared");
    let plugin = template.join(PLUGIN_DIR);
    clone_tree(&paths::package(), &plugin).expect("the package is cloned");
    let process = Process::spawn(host.command(), |dsh| {
        dsh.args(["plugin", "--profile", profile, "add", &format!("link:{}", plugin.display())]);
        super::home::isolate(dsh, template);
    });
    let run = process.finished().await;
    assert!(run.status.success(), "`dsh plugin add` failed: {run:#?}");
    fs::remove_dir_all(plugin).expect("the template's package is removed");
}

/// What is in a `bin` folder is hard-linked where it can be, since the binary is large.
fn clone_tree(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (source, target, kind) = (entry.path(), to.join(entry.file_name()), entry.file_type()?);
        if kind.is_symlink() {
            symlink(fs::read_link(source)?, target)?;
        } else if kind.is_dir() {
            clone_tree(&source, &target)?;
        } else if !from.ends_with("bin") || fs::hard_link(&source, &target).is_err() {
            fs::copy(source, target)?;
        }
    }
    Ok(())
}
