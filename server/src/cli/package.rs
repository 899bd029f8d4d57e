//! The folder that DSH loads: the embedded files of `plugin-manifest/`, and this binary.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use anyhow::{Context, ensure};
use engine::tr;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::words::lang;

pub const NAME: &str = "@local/dsh-stall-guard";
/// The same plugin from a registry, where no package can be in the scope `@local`.
pub const NPM_NAME: &str = "dsh-stall-guard";
pub const NAMES: [&str; 2] = [NAME, NPM_NAME];
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const PLATFORM_FILE: &str = "bin/platform.json";

#[derive(rust_embed::Embed)]
#[folder = "../plugin-manifest"]
struct Files;

/// What a binary runs on, by Node's names, which the shim compares with its own.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Platform {
    platform: String,
    arch: String,
}

impl Platform {
    pub fn current() -> Self {
        Self::of(OS, ARCH)
    }

    fn of(os: &str, arch: &str) -> Self {
        let platform = match os {
            "macos" => "darwin",
            "windows" => "win32",
            "solaris" | "illumos" => "sunos",
            same => same,
        };
        let arch = match arch {
            "x86_64" => "x64",
            "x86" => "ia32",
            "aarch64" => "arm64",
            "powerpc64" => "ppc64",
            "loongarch64" => "loong64",
            same => same,
        };
        Self { platform: platform.to_owned(), arch: arch.to_owned() }
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.platform, self.arch)
    }
}

/// This machine's binary in a package. The universal one has a folder for each platform, and npm's a dependency.
pub fn binary(dir: &Path) -> PathBuf {
    let (bin, here) = (dir.join("bin"), Platform::current());
    let folder = if bin.join("dsh-stall-guard.js").is_file() {
        fs::canonicalize(dir).unwrap_or_default().with_file_name(format!("{NPM_NAME}-{here}")).join("bin")
    } else {
        Some(bin.join(here.to_string())).filter(|own| own.is_dir()).unwrap_or(bin)
    };
    folder.join(format!("dsh-stall-guard{EXE_SUFFIX}"))
}

/// Writes the package beside `dir` and then swaps it in, so that a failure leaves the old one whole, no file of an
/// older release stays, and a running binary is never written to.
pub fn write(dir: &Path) -> anyhow::Result<()> {
    let context = || tr!("无法把插件写到 {}", "cannot write the plugin to {}", dir.display());
    fs::create_dir_all(dir).with_context(context)?;
    let dir = fs::canonicalize(dir).with_context(context)?;
    ensure!(
        is_replaceable(&dir)?,
        tr!(
            "{} 里有不属于本插件的文件；请指定一个新的或空的文件夹",
            "{} holds files that are not this plugin's; name a new or empty folder",
            dir.display()
        )
    );
    let scratch = tempfile::tempdir_in(dir.parent().unwrap_or(&dir)).with_context(context)?;
    let (new, old) = (scratch.path().join("new"), scratch.path().join("old"));
    fill(&new).with_context(context)?;
    fs::rename(&dir, &old).with_context(|| {
        tr!("无法替换 {}；请退出 DSH 后重试", "cannot replace {}; quit DSH and try again", dir.display())
    })?;
    fs::rename(&new, &dir).inspect_err(|_| drop(fs::rename(&old, &dir))).with_context(context)
}

fn fill(dir: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(dir.join("bin"))?;
    for (path, file) in Files::iter().filter_map(|name| Some((dir.join(&*name), Files::get(&name)?))) {
        fs::create_dir_all(path.parent().unwrap_or(dir))?;
        fs::write(path, file.data)?;
    }
    fs::write(dir.join(PLATFORM_FILE), serde_json::to_string(&Platform::current())? + "\n")?;
    fs::copy(env::current_exe()?, binary(dir))?;
    Ok(())
}

/// Empty, or written by this command. The name alone would also match the sources in `plugin-manifest/`.
fn is_replaceable(dir: &Path) -> anyhow::Result<bool> {
    let manifest = fs::read(dir.join("package.json")).unwrap_or_default();
    let is_ours = serde_json::from_slice::<Value>(&manifest).is_ok_and(|manifest| manifest["name"] == NAME);
    Ok((is_ours && dir.join("bin").is_dir()) || fs::read_dir(dir)?.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn platforms_go_by_the_names_that_node_uses() {
        for (os, arch, expected) in
            [("linux", "x86_64", "linux-x64"), ("macos", "aarch64", "darwin-arm64"), ("windows", "x86", "win32-ia32")]
        {
            assert_eq!(Platform::of(os, arch).to_string(), expected);
        }
    }

    #[test]
    fn a_folder_of_other_files_is_left_alone() {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join("notes.txt"), "mine").unwrap();
        assert!(write(dir.path()).unwrap_err().to_string().contains("name a new or empty folder"));
        assert_eq!(fs::read_to_string(dir.path().join("notes.txt")).unwrap(), "mine");
    }
}
