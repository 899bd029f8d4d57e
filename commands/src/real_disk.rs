//! The facts of this machine, from its file system and from git.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::io::{ErrorKind, Read};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::disk::{Disk, Entry};

const MAX_CHILDREN: usize = 20_000;
const MAX_GIT_BYTES: u64 = 32 * 1024 * 1024;
/// For all the questions to git about one call.
const GIT_TIME: Duration = Duration::from_secs(2);

/// Make one for each call: it remembers git's answers. It blocks while git runs.
#[derive(Default)]
pub struct RealDisk {
    repositories: RefCell<HashMap<PathBuf, Option<Rc<Repository>>>>,
    git_time: RefCell<Duration>,
}

struct Repository {
    tracked: BTreeSet<PathBuf>,
    changed: BTreeSet<PathBuf>,
}

fn has_at_or_under(paths: &BTreeSet<PathBuf>, path: &Path) -> bool {
    paths.range::<Path, _>((Bound::Included(path), Bound::Unbounded)).next().is_some_and(|next| next.starts_with(path))
}

fn root_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

impl RealDisk {
    pub fn new() -> Self {
        Self::default()
    }

    /// An agent can write a repository's settings, and git runs outside the agent's sandbox here. So every setting
    /// that would start a program is overridden: the monitor, hooks, fetches, and those in `blanked`.
    fn git(&self, folder: &Path, blanked: &[&str], arguments: &[&str]) -> Option<String> {
        let time_left = GIT_TIME.checked_sub(*self.git_time.borrow())?;
        let started = Instant::now();
        let mut command = Command::new("git");
        command
            .args(["--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null", "-C"])
            .arg(folder);
        command.env("GIT_ALLOW_PROTOCOL", "").env("GIT_CONFIG_COUNT", blanked.len().to_string());
        for (index, key) in blanked.iter().enumerate() {
            command.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), "");
        }
        for inherited in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            command.env_remove(inherited);
        }
        let mut child =
            command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
        let mut stdout = child.stdout.take()?.take(MAX_GIT_BYTES);
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let mut bytes = Vec::new();
            let is_whole = stdout.read_to_end(&mut bytes).is_ok() && stdout.limit() > 0;
            sender.send(is_whole.then_some(bytes))
        });
        let output = receiver.recv_timeout(time_left).ok().flatten();
        if output.is_none() {
            child.kill().ok();
        }
        let succeeded = child.wait().is_ok_and(|status| status.success());
        *self.git_time.borrow_mut() += started.elapsed();
        output.filter(|_| succeeded).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }

    fn repository(&self, root: &Path) -> Option<Rc<Repository>> {
        let read = || {
            let settings = self.git(root, &[], &["config", "--list", "--name-only", "-z"])?;
            let filters: Vec<&str> = settings.split('\0').filter(|key| key.starts_with("filter.")).collect();
            let tracked = self.git(root, &[], &["ls-files", "-z"])?;
            let status = ["status", "--porcelain", "-z", "-uno", "--no-renames", "--ignore-submodules=dirty"];
            let changed = self.git(root, &filters, &status)?;
            // A deleted file has no content to lose.
            let changed =
                changed.split_terminator('\0').filter(|line| !line.starts_with(" D") && !line.starts_with("D "));
            Some(Rc::new(Repository {
                tracked: tracked.split_terminator('\0').map(|file| root.join(file)).collect(),
                changed: changed.filter_map(|line| Some(root.join(line.get(3..)?))).collect(),
            }))
        };
        self.repositories.borrow_mut().entry(root.to_owned()).or_insert_with(read).clone()
    }
}

impl Disk for RealDisk {
    fn entry(&self, path: &Path) -> Option<Entry> {
        match path.symlink_metadata() {
            Ok(found) if found.is_symlink() => Some(Entry::Link),
            Ok(found) if found.is_dir() => Some(Entry::Folder),
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
                ) =>
            {
                None
            }
            _ => Some(Entry::File),
        }
    }

    /// The standard library knows no birth time with musl, which the packages for Linux are built on.
    #[cfg(target_os = "linux")]
    fn born_at(&self, path: &Path) -> Option<i64> {
        use rustix::fs::{AtFlags, CWD, StatxFlags, statx};
        let found = statx(CWD, path, AtFlags::SYMLINK_NOFOLLOW, StatxFlags::BTIME).ok()?;
        let born = (found.stx_mask & StatxFlags::BTIME.bits() != 0).then_some(found.stx_btime)?;
        born.tv_sec.checked_mul(1000)?.checked_add(i64::from(born.tv_nsec / 1_000_000))
    }

    #[cfg(not(target_os = "linux"))]
    fn born_at(&self, path: &Path) -> Option<i64> {
        let born = path.symlink_metadata().ok()?.created().ok()?;
        born.duration_since(std::time::UNIX_EPOCH).ok()?.as_millis().try_into().ok()
    }

    fn children(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        let entries = folder.read_dir().ok()?.take(MAX_CHILDREN + 1);
        entries
            .map(|entry| Some(entry.ok()?.path()))
            .collect::<Option<Vec<_>>>()
            .filter(|all| all.len() <= MAX_CHILDREN)
    }

    fn is_tracked(&self, path: &Path) -> bool {
        root_of(path).and_then(|root| self.repository(root)).is_some_and(|found| has_at_or_under(&found.tracked, path))
    }

    fn has_uncommitted_changes(&self, path: &Path) -> bool {
        root_of(path)
            .is_some_and(|root| self.repository(root).is_none_or(|found| has_at_or_under(&found.changed, path)))
    }

    fn untracked(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        let listed = self.git(folder, &[], &["ls-files", "-z", "--others", "--exclude-standard", "--directory"])?;
        Some(listed.split_terminator('\0').map(|path| folder.join(path).components().collect()).collect())
    }

    fn has_unshared_commits(&self, folder: &Path, branch: &str) -> bool {
        let current = || self.git(folder, &[], &["rev-parse", "--abbrev-ref", "HEAD"]);
        let Some(name) = (if branch == "HEAD" { current() } else { Some(branch.to_owned()) }) else { return true };
        let (tip, itself) = (format!("refs/heads/{}", name.trim()), format!("--exclude={}", name.trim()));
        let only_here = ["rev-list", "-1", &tip, "--not", &itself, "--branches", "--tags", "--remotes", "--"];
        self.git(folder, &[], &only_here).is_none_or(|commits| !commits.is_empty())
    }

    fn home(&self) -> Option<PathBuf> {
        std::env::home_dir()
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        // Windows would answer in a form that no command uses.
        path.canonicalize().ok().filter(|_| !cfg!(windows)).unwrap_or_else(|| path.to_owned())
    }
}
