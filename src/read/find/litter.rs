//! Files that operating systems and editors leave beside documents.
//!
//! Litter is dropped in silence, so its name is not enough: an essay renamed `~$essay.docx` is read.

use std::io::Read;
use std::path::Path;

/// Lock files and folder settings are smaller than this, and no essay is.
const STUB_BYTES: usize = 600;

const APPLE_DOUBLE: &[u8] = b"\x00\x05\x16\x07";
const DS_STORE: &[u8] = b"\x00\x00\x00\x01Bud1";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

/// Whether the file called `name` is litter. It is opened only if the name suggests so.
pub(super) fn is_litter<R: Read>(name: &str, open: impl FnOnce() -> Option<R>) -> bool {
    let is = |other: &str| name.eq_ignore_ascii_case(other);
    let signature = if name.starts_with("._") {
        Some(APPLE_DOUBLE)
    } else if is(".DS_Store") {
        Some(DS_STORE)
    } else if is("Thumbs.db") {
        Some(COMPOUND_FILE)
    } else if name.starts_with("~$")
        || name.starts_with(".~lock.")
        || ["desktop.ini", ".localized", "Icon\r", ".directory", ".gitkeep"].into_iter().any(is)
    {
        None
    } else {
        return false;
    };
    let mut head = Vec::new();
    let is_read =
        open().is_some_and(|file| file.take(STUB_BYTES as u64).read_to_end(&mut head).is_ok());
    is_read && (head.len() < STUB_BYTES || signature.is_some_and(|start| head.starts_with(start)))
}

/// Why a folder holds no documents, if it is of a kind that never does.
pub(super) fn folder(name: &str, path: &Path) -> Option<&'static str> {
    match name {
        ".git" | ".hg" | ".svn" => Some("a version control folder"),
        ".Trashes" | ".Spotlight-V100" | ".fseventsd" | "$RECYCLE.BIN" => Some("a system folder"),
        _ => path.join("cribcheck-index.json").is_file().then_some("a cribcheck index"),
    }
}
