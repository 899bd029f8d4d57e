//! The folder that holds `guard.db` and `settings.yaml`.

use std::fs::{DirBuilder, File};
use std::io;
use std::path::Path;

/// For the user alone, since it holds pieces of transcripts and the webhook's URL.
pub fn create(dir: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(dir)
}

/// Keeps other processes from replacing a file in the folder, until the result is dropped.
pub fn lock(dir: &Path) -> io::Result<File> {
    create(dir)?;
    let file = File::create(dir.join(".lock"))?;
    file.lock()?;
    Ok(file)
}
