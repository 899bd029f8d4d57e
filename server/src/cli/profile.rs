//! Where one DSH profile keeps things, by DSH's own rules.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, ensure};
use engine::tr;
use serde_json::Value;

use super::package::{NAME, NAMES};
use super::words::lang;

const PATCH_FILE: &str = "cordis.patch.yml";
/// DSH makes these with an app in them. Any other new profile has none.
const STOCK_PROFILES: [&str; 6] = ["web", "headless", "desktop", "acp", "sdk", "sdk-minimal"];

pub struct Profile {
    pub name: String,
    /// DSH's home.
    pub home: PathBuf,
}

/// A profile's `package.json`.
pub struct Manifest(Value);

impl Profile {
    /// The profile of that name in DSH's [`home`]. It need not exist.
    pub fn locate(name: &str) -> anyhow::Result<Self> {
        Self::new(name, home()?)
    }

    pub fn new(name: &str, home: PathBuf) -> anyhow::Result<Self> {
        // The name becomes a folder that `uninstall --purge` deletes.
        let is_one_folder = Path::new(name).file_name().is_some_and(|folder| folder == name) && !name.contains('\\');
        ensure!(
            is_one_folder && name != "node_modules",
            tr!(
                "{name:?} 不能用作 profile 的名字；试试 --profile web",
                "{name:?} is not a profile's name; try --profile web"
            )
        );
        let name = if name.eq_ignore_ascii_case("desktop") { "desktop" } else { name };
        Ok(Self { name: name.to_owned(), home })
    }

    /// Only the desktop app's own `dsh` may change this one.
    pub fn is_desktop(&self) -> bool {
        self.name == "desktop"
    }

    pub fn has_panel(&self) -> bool {
        let is_web = |manifest: Manifest| manifest.bundles().any(|bundle| bundle == "@deepseek-ai/dsh-web-app");
        self.is_desktop() || self.manifest().ok().flatten().map_or(self.name == "web", is_web)
    }

    pub fn is_stock(&self) -> bool {
        STOCK_PROFILES.contains(&self.name.as_str())
    }

    /// A sentence that names the profile that this name is a slip of, or nothing.
    pub fn did_you_mean(&self) -> String {
        let folders = fs::read_dir(self.home.join("profiles")).into_iter().flatten().flatten();
        let existing = folders.filter_map(|folder| folder.file_name().into_string().ok());
        let distance = |name: &String| strsim::osa_distance(&name.to_lowercase(), &self.name.trim().to_lowercase());
        let names = existing.chain(STOCK_PROFILES.map(String::from)).filter(|name| *name != self.name);
        let nearest = names.min_by_key(distance).filter(|name| !self.is_stock() && distance(name) <= name.len() / 3);
        nearest.map(|name| tr!("是不是想写 {name}？", "Did you mean {name}?")).unwrap_or_default()
    }

    pub fn dir(&self) -> PathBuf {
        self.home.join("profiles").join(&self.name)
    }

    pub fn manifest_file(&self) -> PathBuf {
        self.dir().join("package.json")
    }

    pub fn patch_file(&self) -> PathBuf {
        self.dir().join(PATCH_FILE)
    }

    /// Applied after the profile's own, to every profile.
    pub fn home_patch_file(&self) -> PathBuf {
        self.home.join(PATCH_FILE)
    }

    /// Where DSH loads a package from, however it was installed.
    pub fn package_dir(&self, package: &str) -> PathBuf {
        self.dir().join("node_modules").join(package)
    }

    /// Where `install` writes the plugin. Each profile has its own, so that they upgrade and uninstall apart.
    pub fn plugin_dir(&self) -> PathBuf {
        self.home.join("stall-guard-plugin").join(&self.name)
    }

    pub fn data_dir(&self) -> PathBuf {
        self.home.join(crate::data_dir::FOLDER).join(&self.name)
    }

    /// The name of the guard's package here.
    pub fn guard_name(&self) -> &'static str {
        self.manifest().ok().flatten().and_then(|manifest| Some(manifest.guards().next()?.0)).unwrap_or(NAME)
    }

    /// `None` until DSH has made the profile.
    pub fn manifest(&self) -> anyhow::Result<Option<Manifest>> {
        Ok(read_json(&self.manifest_file())?.map(Manifest))
    }
}

impl Manifest {
    pub fn bundles(&self) -> impl Iterator<Item = &str> {
        self.0["dsh"]["profile"]["bundles"].as_array().into_iter().flatten().filter_map(Value::as_str)
    }

    /// Each name that the guard is installed under, with where it came from, such as `link:…` or `file:…`.
    pub fn guards(&self) -> impl Iterator<Item = (&'static str, &str)> {
        NAMES.into_iter().filter_map(|name| Some((name, self.0["dependencies"][name].as_str()?)))
    }

    pub fn depends_on_guard(&self) -> bool {
        self.guards().next().is_some()
    }

    pub fn loads_guard(&self) -> bool {
        self.bundles().any(|bundle| NAMES.contains(&bundle))
    }
}

/// `DSH_HOME`, or `~/.dsh`. It need not exist.
pub fn home() -> anyhow::Result<PathBuf> {
    let written = env::var_os("DSH_HOME").filter(|home| !home.to_string_lossy().trim().is_empty());
    let written = written.map_or_else(|| PathBuf::from("~/.dsh"), PathBuf::from);
    Ok(match written.strip_prefix("~") {
        Ok(rest) => env::home_dir()
            .context(tr!("找不到你的主目录，请设置 DSH_HOME", "cannot find your home folder; set DSH_HOME"))?
            .join(rest),
        Err(_) => std::path::absolute(&written)?,
    })
}

pub fn existing_home() -> anyhow::Result<PathBuf> {
    let home = home()?;
    let place = home.display();
    ensure!(
        home.is_dir(),
        tr!("{place} 不是 DSH 的主目录，请设置 DSH_HOME", "there is no DSH home at {place}; set DSH_HOME")
    );
    Ok(home)
}

/// `None` where there is no such file. As in DSH, a comment in another encoding does no harm.
pub fn read_text(file: &Path) -> anyhow::Result<Option<String>> {
    match fs::read(file).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| tr!("无法读取 {}", "cannot read {}", file.display())),
    }
}

pub fn read_json(file: &Path) -> anyhow::Result<Option<Value>> {
    let Some(text) = read_text(file)? else { return Ok(None) };
    ensure!(
        !text.starts_with('\u{FEFF}'),
        tr!("{} 以 BOM 开头，DSH 不接受", "{} starts with a byte order mark, which DSH refuses", file.display())
    );
    serde_json::from_str(&text).with_context(|| tr!("{} 不是有效的 JSON", "{} is not valid JSON", file.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_of_a_name_gets_the_nearest_profile() {
        let home = tempfile::tempdir().unwrap();
        fs::create_dir_all(home.path().join("profiles/nightly")).unwrap();
        let hints = ["headles", "Web", "nigthly", "batch"]
            .map(|name| Profile::new(name, home.path().into()).unwrap().did_you_mean());
        assert_eq!(hints, ["Did you mean headless?", "Did you mean web?", "Did you mean nightly?", ""]);
    }

    #[test]
    fn a_name_that_is_not_one_folder_is_refused() {
        for name in ["", ".", "..", "a/b", "a\\b", "web/", "/", "node_modules"] {
            assert!(Profile::new(name, "home".into()).is_err(), "{name:?}");
        }
        assert_eq!(Profile::new("我的 web", "home".into()).unwrap().data_dir(), Path::new("home/stall-guard/我的 web"));
    }
}
