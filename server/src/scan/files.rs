//! Finds the session logs of a DSH home, and reads one line by line.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use engine::Millis;
use zstd::zstd_safe::{DCtx, ResetDirective};

use super::session::{Flaw, NEWEST_LOG_VERSION};

/// A longer line is not read, so that no file can exhaust the memory.
const MAX_LINE_BYTES: u64 = 32 << 20;
/// A log may unpack to this many times its size, or to `MAX_TEXT_BYTES` if that is more.
const MAX_EXPANSION: u64 = 100;
const MAX_TEXT_BYTES: u64 = 64 << 20;
/// Once this much text has been read, the log is measured, which is far quicker than assessing it.
const MEASURE_AFTER_BYTES: usize = 4 << 20;
const BUFFER_BYTES: usize = 128 << 10;

/// What a walk over `sessions/<working folder>/<session>/` found, in the order of the paths.
#[derive(Default)]
pub struct Found {
    pub logs: Vec<PathBuf>,
    pub skipped: Vec<(PathBuf, Flaw)>,
}

impl Found {
    /// Leaves out the logs that were last written before `since`.
    pub fn under(sessions: &Path, since: Millis) -> Self {
        let since = UNIX_EPOCH + Duration::from_millis(since.try_into().unwrap_or(0));
        let is_old = |log: &Path| log.metadata().and_then(|file| file.modified()).is_ok_and(|written| written < since);
        let mut found = Self::default();
        for workspace in found.list(sessions) {
            for session in found.list(&workspace) {
                // Waking an old session leaves its old log beside the new one.
                let logs = found.list(&session).into_iter().filter_map(|file| Some((log_version(&file)?, file)));
                match logs.max().filter(|(_, log)| !is_old(log)) {
                    Some((version, log)) if version > NEWEST_LOG_VERSION => {
                        found.skipped.push((log, Flaw::TooNew(version)))
                    }
                    newest => found.logs.extend(newest.map(|(_, log)| log)),
                }
            }
        }
        found
    }

    fn list(&mut self, folder: &Path) -> Vec<PathBuf> {
        use io::ErrorKind::{NotADirectory, NotFound};
        let listed = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<_> = listed.unwrap_or_else(|error| {
            if !matches!(error.kind(), NotFound | NotADirectory) {
                self.skipped.push((folder.to_owned(), error.into()));
            }
            Vec::new()
        });
        paths.sort();
        let is_sqlite = |path: &mut PathBuf| {
            path.extension().is_some_and(|end| end == "sqlite" || end == "sqlite3" || end == "db") && path.is_file()
        };
        self.skipped.extend(paths.extract_if(.., is_sqlite).map(|file| (file, Flaw::Sqlite)));
        paths
    }
}

/// 4 for `session.v4.jsonl.zstd`, and 0 for `session.jsonl`. A later version's log may end in anything.
fn log_version(file: &Path) -> Option<u32> {
    let name = file.file_name()?.to_str()?.strip_prefix("session.")?;
    let (version, format) = name.strip_prefix('v').map_or(Some(("0", name)), |name| name.split_once('.'))?;
    version.parse().ok().filter(|&version| version > NEWEST_LOG_VERSION || matches!(format, "jsonl" | "jsonl.zstd"))
}

/// A torn log passes, and is read as far as it goes.
fn check_expansion(log: &Path) -> Result<(), Flaw> {
    let limit = MAX_TEXT_BYTES.max(log.metadata()?.len().saturating_mul(MAX_EXPANSION));
    let unpacked = io::copy(&mut zstd::Decoder::new(File::open(log)?)?.take(limit + 1), &mut io::sink());
    if unpacked.is_ok_and(|bytes| bytes > limit) { Err(Flaw::TooLarge { mib: limit >> 20 }) } else { Ok(()) }
}

/// Keeps its buffers from one log to the next.
#[derive(Default)]
pub struct LineReader {
    decompressor: DCtx<'static>,
    line: Vec<u8>,
}

impl LineReader {
    /// Gives `each` every line that is not blank, until it returns an error or the file turns out to be torn.
    pub fn read(&mut self, log: &Path, mut each: impl FnMut(&[u8]) -> Result<(), Flaw>) -> Result<(), Flaw> {
        let is_packed = log.extension().is_some_and(|extension| extension == "zstd");
        let mut until_measured = is_packed.then_some(MEASURE_AFTER_BYTES);
        let file = BufReader::with_capacity(BUFFER_BYTES, File::open(log)?);
        let mut text: Box<dyn BufRead> = if is_packed {
            // A torn log leaves it in the middle of a frame.
            self.decompressor.reset(ResetDirective::SessionOnly).map_err(|_| io::Error::other("zstd failed"))?;
            Box::new(BufReader::with_capacity(BUFFER_BYTES, zstd::Decoder::with_context(file, &mut self.decompressor)))
        } else {
            Box::new(file)
        };
        loop {
            self.line.clear();
            if text.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut self.line)? == 0 {
                return Ok(());
            }
            if let Some(bytes) = until_measured {
                until_measured = bytes.checked_sub(self.line.len());
                until_measured.map_or_else(|| check_expansion(log), |_| Ok(()))?;
            }
            if self.line.len() as u64 == MAX_LINE_BYTES {
                text.skip_until(b'\n')?;
            }
            let line = self.line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&self.line).trim_ascii();
            if !line.is_empty() {
                each(line)?;
            }
        }
    }
}
