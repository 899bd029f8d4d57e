//! Paths as a shell writes them, worked out without a disk.

use crate::step::{UNKNOWN, is_known};

const TEMPORARY_FOLDERS: [&str; 6] =
    ["/tmp", "/var/tmp", "/private/tmp", "/dev/shm", "/var/folders", "/private/var/folders"];

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// `path` as seen from `folder`, without `.` and with as few `..` as can be.
pub fn join(folder: &str, path: &str) -> String {
    let stands_alone = path.starts_with(['/', '~', UNKNOWN]) || has_drive(path) || folder.is_empty();
    let whole = if stands_alone { path.to_owned() } else { format!("{folder}/{path}") };
    let mut parts: Vec<&str> = Vec::new();
    for part in whole.split('/') {
        match (part, parts.last()) {
            ("" | ".", _) => {}
            ("..", Some(&last)) if last != ".." && last != "~" && is_known(last) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    match (whole.starts_with('/'), parts.join("/")) {
        (true, joined) => format!("/{joined}"),
        (false, joined) if joined.is_empty() => ".".to_owned(),
        (false, joined) => joined,
    }
}

pub fn file_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// The entry of a temporary folder that the path is, or lies in.
pub fn temporary_entry(path: &str) -> Option<&str> {
    let windows = path.find("/AppData/Local/Temp/").map(|start| &path[..start + "/AppData/Local/Temp".len()]);
    let inside =
        TEMPORARY_FOLDERS.into_iter().chain(windows).find_map(|root| path.strip_prefix(root)?.strip_prefix('/'))?;
    let name = inside.split('/').next()?;
    Some(&path[..path.len() - inside.len() + name.len()])
}

/// Whether writing there stores nothing.
pub fn is_stream(path: &str) -> bool {
    crate::words::among(path, "/dev/null /dev/std* /dev/tty /dev/fd/* /proc/self/fd/* -")
}

/// A path with `/` between its parts on every system.
pub fn to_text(path: &std::path::Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
