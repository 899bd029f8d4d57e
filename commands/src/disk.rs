//! The facts that decide whether a command loses anything.

use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    File,
    Folder,
    Link,
}

/// Paths are absolute. Where a fact cannot be had, the answer is the one that holds the command, as each default is.
pub trait Disk {
    /// What is there, without following a last link. `None` only if nothing is.
    fn entry(&self, path: &Path) -> Option<Entry>;
    /// In milliseconds since 1970. `None` where the file system keeps no birth time.
    fn born_at(&self, _path: &Path) -> Option<i64> {
        None
    }
    /// `None` if the folder cannot be listed in full.
    fn children(&self, _folder: &Path) -> Option<Vec<PathBuf>> {
        None
    }
    /// Whether git tracks this file, or a file in this folder.
    fn is_tracked(&self, _path: &Path) -> bool {
        false
    }
    /// Whether a tracked file at or under this path differs from the last commit.
    fn has_uncommitted_changes(&self, _path: &Path) -> bool {
        true
    }
    /// The files and whole folders under this path that git neither tracks nor ignores.
    fn untracked(&self, _folder: &Path) -> Option<Vec<PathBuf>> {
        None
    }
    /// Whether this branch, or `HEAD`, has commits that no other branch, tag or remote has.
    fn has_unshared_commits(&self, _folder: &Path, _branch: &str) -> bool {
        true
    }
    fn home(&self) -> Option<PathBuf>;
    /// The path with its links followed.
    fn resolve(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}
