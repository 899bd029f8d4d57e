//! Where `make` leaves the things that the tests use.

use std::path::{Path, PathBuf};

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the crate is inside the workspace")
}

/// The linkable plugin folder.
pub fn package() -> PathBuf {
    made_by("make package", "dist/dsh-stall-guard")
}

pub fn tarball() -> PathBuf {
    made_by("make package", "dist/dsh-stall-guard.tgz")
}

/// The packaged `dsh-stall-guard` command.
pub fn binary() -> PathBuf {
    package().join("bin/dsh-stall-guard")
}

pub(crate) fn made_by(command: &str, file: &str) -> PathBuf {
    let path = root().join(file);
    assert!(path.exists(), "{file} is missing: run `{command}` first");
    path
}
