//! File operations that survive a crash.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::{Error, Result};

const TEMPORARY: &str = ".tmp";

/// The names in a folder; none if it cannot be listed.
pub(crate) fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

/// A file that resists is only wasted space, and the next writer tries again.
pub(crate) fn delete_files(folder: &Path, is_own: impl Fn(&str) -> bool) {
    for name in names_in(folder).iter().filter(|name| is_own(name)) {
        let _ = fs::remove_file(folder.join(name));
    }
}

/// Replaces a file, so that a crash leaves either the old bytes or the new.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let write = || {
        let mut file = tempfile::Builder::new().prefix(TEMPORARY).tempfile_in(folder)?;
        file.write_all(bytes)?;
        share_as_folder_does(file.as_file(), folder)?;
        file.as_file().sync_data()?;
        file.persist(path)?;
        sync_folder(folder)
    };
    write().map_err(Error::at(path))
}

pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

/// Temporary files are private, which would lock out those that the owner has shared an index with.
fn share_as_folder_does(_file: &File, _folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = fs::metadata(_folder)?.permissions().mode();
        // Some file systems have no permissions to set.
        let _ = _file.set_permissions(fs::Permissions::from_mode(mode & 0o666));
    }
    Ok(())
}

/// Makes a folder if need be, for its owner alone.
pub(crate) fn make_private_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        // A mount point may belong to somebody else, who has chosen its permissions.
        let _ = fs::set_permissions(folder, fs::Permissions::from_mode(0o700));
    }
    Ok(())
}

/// Whether a file of this name is an atomic write that did not finish.
pub(crate) fn is_temporary(name: &str) -> bool {
    let is_random = |rest: &str| rest.len() == 6 && rest.bytes().all(|b| b.is_ascii_alphanumeric());
    name.strip_prefix(TEMPORARY).is_some_and(is_random)
}
