//! Whether anything is lost with a path.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use engine::job::Harm;

use crate::disk::{Disk, Entry};
use crate::paths::{self, file_name, temporary_entry, to_text};
use crate::step::{Place, UNKNOWN, is_known};
use crate::words::among;

/// How many paths one call may look at. Past that, it is held.
const MAX_PATHS: usize = 20_000;

/// Names that only a tool gives, wherever they are.
const GENERATED: &str = "node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox \
    .venv .eggs *.egg-info .next .nuxt .output .svelte-kit .astro .angular .turbo .vite .parcel-cache .docusaurus .gradle .cache \
    .nyc_output .eslintcache .coverage coverage.out coverage.xml lcov.info htmlcov .dart_tool .zig-cache zig-out .stack-work \
    dist-newstyle _build .build DerivedData CMakeFiles CMakeCache.txt cmake-build-* .terraform playwright-report test-results \
    storybook-static .DS_Store Thumbs.db *.pyc *.pyo *.o *.class *.tsbuildinfo *.pid index.lock nohup.out";
/// Names of what a build or an install makes, in a workspace and unless git tracks them.
const PRODUCTS: &str = "build dist out target coverage obj venv _site Pods";
const PRODUCT_FILES: &str =
    "*.log *.tmp *.orig *.rej *.swp package-lock.json yarn.lock pnpm-lock.yaml bun.lock* Cargo.lock";
const PRODUCT_MARKERS: [&str; 3] = ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"];

pub struct Facts<'a> {
    pub disk: &'a dyn Disk,
    workspace: &'a Path,
    job_started_at: i64,
    /// A shell that outlives its calls may be in any folder.
    is_folder_certain: bool,
    paths_left: Cell<usize>,
    /// What earlier steps of the command change, which the disk does not show yet.
    made_folders: RefCell<Vec<String>>,
    moved_to: RefCell<Vec<PathBuf>>,
}

pub fn is_generated(name: &str) -> bool {
    among(name, GENERATED)
}

fn is_product_name(name: &str) -> bool {
    is_generated(name) || among(name, PRODUCTS) || among(name, PRODUCT_FILES)
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn is_glob(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// Whether a name fits a glob. One that cannot be read fits all.
pub fn fits(glob: &str, name: &str, options: MatchOptions) -> bool {
    let glob = glob.replace("**", "*").replace("[^", "[!");
    glob.contains("[:") || Pattern::new(&glob).map_or(true, |pattern| pattern.matches_with(name, options))
}

impl<'a> Facts<'a> {
    pub fn new(disk: &'a dyn Disk, workspace: &'a Path, job_started_at: i64, is_folder_certain: bool) -> Self {
        let (made_folders, moved_to) = Default::default();
        Self {
            disk,
            workspace,
            job_started_at,
            is_folder_certain,
            paths_left: Cell::new(MAX_PATHS),
            made_folders,
            moved_to,
        }
    }

    pub fn note_folder(&self, place: &Place, word: &str) {
        self.made_folders.borrow_mut().push(paths::join(&place.folder, word));
    }

    /// Notes that something which would be missed is moved here.
    pub fn note_move(&self, place: &Place, word: &str) {
        self.moved_to
            .borrow_mut()
            .extend(self.absolute(&self.text(place, word)).map(|path| self.through_links(&path, word)));
    }

    /// Whether more paths may be looked at.
    pub fn spend(&self, paths: usize) -> bool {
        self.paths_left.set(self.paths_left.get().saturating_sub(paths));
        self.paths_left.get() > 0
    }

    fn absolute(&self, text: &str) -> Option<PathBuf> {
        let path = match text.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                paths::join(&to_text(&self.disk.home()?), &format!(".{rest}"))
            }
            _ => text.to_owned(),
        };
        Some(PathBuf::from(path)).filter(|path| path.is_absolute() && is_known(text))
    }

    fn text(&self, place: &Place, word: &str) -> String {
        let is_missing = || {
            let is_made = self.made_folders.borrow().iter().any(|made| Path::new(made).starts_with(&*place.folder));
            !is_made
                && !is_glob(&place.folder)
                && self.absolute(&place.folder).is_some_and(|path| self.disk.entry(&path).is_none())
        };
        paths::join(place.fallback.as_ref().filter(|_| is_missing()).unwrap_or(&place.folder), word)
    }

    fn through_links(&self, path: &Path, word: &str) -> PathBuf {
        match path.parent().zip(path.file_name()) {
            Some((folder, name)) if !word.ends_with(['/', '.']) => self.disk.resolve(folder).join(name),
            _ => self.disk.resolve(path),
        }
    }

    /// The paths that a word stands for, if they are known and on this machine.
    pub fn locate(&self, place: &Place, word: &str) -> Option<Vec<PathBuf>> {
        let path = self.absolute(&self.text(place, word)).filter(|_| !place.is_elsewhere && self.spend(1))?;
        let mut found = vec![PathBuf::new()];
        for part in &path {
            let glob = part.to_str().filter(|part| is_glob(part));
            let mut next: Vec<PathBuf> = found.iter().map(|folder| folder.join(part)).collect();
            for folder in found
                .iter()
                .filter(|folder| glob.is_some() && self.disk.entry(folder).is_some_and(|it| it != Entry::File))
            {
                let children = self.disk.children(folder).filter(|all| self.spend(all.len()))?;
                let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
                next.extend(
                    children.into_iter().filter(|child| glob.is_some_and(|glob| fits(glob, name_of(child), options))),
                );
            }
            found = next;
        }
        Some(found.iter().map(|path| self.through_links(path, word)).collect())
    }

    /// The harm in deleting what a word stands for. Folders are spared unless it is `recursive`.
    pub fn removal(&self, place: &Place, word: &str, recursive: bool) -> Option<Harm> {
        let text = self.text(place, word);
        if word.is_empty() || is_generated(file_name(&text)) && !word.ends_with('/') {
            return None;
        }
        let Some(found) = self.locate(place, word) else { return self.removal_unseen(place, &text) };
        let may_be_elsewhere =
            !self.is_folder_certain && !word.starts_with(['/', '~']) && !is_product_name(file_name(&text));
        if may_be_elsewhere && found.iter().all(|path| self.disk.entry(path).is_none() && !self.is_temporary(path)) {
            return Some(Harm::UnknownTarget);
        }
        let reaches = |path: &&PathBuf| recursive || self.disk.entry(path) != Some(Entry::Folder);
        found.iter().filter(reaches).find_map(|path| self.loss(path))
    }

    /// Goes by the text alone, or by the folder that its known part names.
    fn removal_unseen(&self, place: &Place, text: &str) -> Option<Harm> {
        let known = text.split([UNKNOWN, '*', '?', '[']).next().unwrap_or_default();
        let is_temporary = temporary_entry(known)
            .is_some_and(|entry| !entry.ends_with('/') && !to_text(self.workspace).starts_with(entry));
        let is_inside = || !text.starts_with(['/', '~', UNKNOWN]) || Path::new(text).starts_with(self.workspace);
        if is_temporary || text.split('/').any(is_generated) || (is_inside() && is_product_name(file_name(text))) {
            return None;
        }
        let folder = known.rsplit_once('/').and_then(|(folder, _)| self.absolute(folder));
        let is_harmless =
            !place.is_elsewhere && folder.is_some_and(|folder| self.loss(&self.disk.resolve(&folder)).is_none());
        (!is_harmless).then_some(if is_known(text) { Harm::Files } else { Harm::UnknownTarget })
    }

    /// The harm in putting other content in a file's place. Doing so to a tracked file is an edit like any other.
    pub fn overwriting(&self, place: &Place, word: &str) -> Option<Harm> {
        if among(
            word,
            "/dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/disk* /dev/rdisk* /dev/mapper/*",
        ) {
            return Some(Harm::Data);
        }
        let is_only_copy = |path: &PathBuf| {
            self.disk.entry(path) == Some(Entry::File)
                && !path.starts_with("/dev")
                && !self.is_scratch(path)
                && !self.is_new(path)
                && !self.disk.is_tracked(path)
        };
        self.locate(place, word)?.iter().any(is_only_copy).then_some(Harm::Files)
    }

    fn is_new(&self, path: &Path) -> bool {
        self.disk.born_at(path).is_some_and(|born| born >= self.job_started_at)
    }

    /// In a temporary folder, and not in the same entry of it as the workspace or the home folder.
    fn is_temporary(&self, path: &Path) -> bool {
        let mut kept = std::iter::once(self.disk.resolve(self.workspace)).chain(self.disk.home());
        temporary_entry(&to_text(path)).is_some_and(|entry| !kept.any(|kept| kept.starts_with(entry)))
    }

    fn is_scratch(&self, path: &Path) -> bool {
        let workspace = self.disk.resolve(self.workspace);
        let is_product = |part: &Path| {
            let name = name_of(part);
            let is_named = || part.starts_with(&workspace) && (among(name, PRODUCTS) || among(name, PRODUCT_FILES));
            let is_marked = || {
                self.disk.entry(part) == Some(Entry::Folder)
                    && PRODUCT_MARKERS.iter().any(|marker| self.disk.entry(&part.join(marker)).is_some())
            };
            is_generated(name) || ((is_named() || is_marked()) && !self.disk.is_tracked(part))
        };
        self.is_temporary(path) || path.ancestors().take_while(|part| !workspace.starts_with(part)).any(is_product)
    }

    /// The harm in deleting this path with all that is inside it.
    pub fn loss(&self, path: &Path) -> Option<Harm> {
        if !self.spend(1)
            || self.moved_to.borrow().iter().any(|moved| moved.starts_with(path) || path.starts_with(moved))
        {
            return Some(Harm::Files);
        }
        let entry = self.disk.entry(path)?;
        if entry == Entry::Link || self.is_scratch(path) {
            return None;
        }
        if entry == Entry::Folder {
            let children = self.disk.children(path).filter(|_| name_of(path) != ".git" || self.is_new(path));
            return children.map_or(Some(Harm::Files), |children| children.iter().find_map(|child| self.loss(child)));
        }
        // An editor replaces the file that it saves, so a tracked file's birth time says nothing.
        if self.disk.is_tracked(path) {
            return self.disk.has_uncommitted_changes(path).then_some(Harm::UncommittedWork);
        }
        (!self.is_new(path)).then_some(Harm::Files)
    }
}
