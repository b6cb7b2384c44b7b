//! Tantivy's folder, without two things that tantivy would keep in it.
//!
//! Its lock files would shut out readers on read-only storage, and the index has a lock of its own.
//! Its list of managed files costs a sync for every file created, and if the list were lost,
//! removed text would never be deleted; here the folder itself is the list.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tantivy::directory::error::{DeleteError, LockError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    Directory, DirectoryLock, FileHandle, Lock, MmapDirectory, WatchCallback, WatchHandle, WritePtr,
};

use super::layout::{Generation, is_segment_file};
use crate::index::files::{names_in, write_atomically};
use crate::index::{Error, Result};

const MANAGED: &str = ".managed.json";

#[derive(Clone, Debug)]
pub(super) struct Folder {
    path: PathBuf,
    files: MmapDirectory,
    is_for_look_ups: bool,
}

impl Folder {
    pub fn of(generation: &Generation) -> Result<Self> {
        let path = generation.tantivy();
        let missing = |_| Error::Damaged(format!("{} is missing", path.display()));
        Ok(Self {
            files: MmapDirectory::open(&path).map_err(missing)?,
            path,
            is_for_look_ups: false,
        })
    }

    /// For a reader that takes many small pieces of the postings, and never all of them.
    pub fn for_look_ups(self) -> Self {
        Self { is_for_look_ups: true, ..self }
    }

    pub fn segment_files(&self) -> Vec<String> {
        let mut names = names_in(&self.path);
        names.retain(|name| is_segment_file(name));
        names.sort_unstable();
        names
    }
}

impl Directory for Folder {
    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        if path == Path::new(MANAGED) {
            return Ok(serde_json::to_vec(&self.segment_files()).expect("strings serialise"));
        }
        self.files.atomic_read(path)
    }

    fn atomic_write(&self, path: &Path, data: &[u8]) -> io::Result<()> {
        if path == Path::new(MANAGED) {
            return Ok(());
        }
        // Tantivy's own would not sync the rename, which is the commit.
        write_atomically(&self.path.join(path), data).map_err(io::Error::other)
    }

    fn acquire_lock(&self, _lock: &Lock) -> Result<DirectoryLock, LockError> {
        Ok(Box::new(()).into())
    }

    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        let is_postings = path.extension().is_some_and(|ending| ending == "pos" || ending == "idx");
        #[cfg(unix)]
        if self.is_for_look_ups
            && is_postings
            && let Some(file) = unmapped::open(&self.path.join(path))
        {
            return Ok(file);
        }
        self.files.get_file_handle(path)
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        self.files.delete(path)
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        self.files.exists(path)
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        self.files.open_write(path)
    }

    fn sync_directory(&self) -> io::Result<()> {
        self.files.sync_directory()
    }

    fn watch(&self, _callback: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}

/// Each first touch of a mapped file costs a page fault and maps its neighbours too. In a large
/// file nearly every look-up is a first touch, so a plain read is quicker, and holds no memory.
#[cfg(unix)]
mod unmapped {
    use std::fs::File;
    use std::io;
    use std::ops::Range;
    use std::os::unix::fs::FileExt;
    use std::path::Path;
    use std::sync::Arc;

    use tantivy::HasLen;
    use tantivy::directory::{FileHandle, OwnedBytes};

    const LARGEST_MAPPED: usize = 16 << 20;

    #[derive(Debug)]
    struct Unmapped {
        file: File,
        len: usize,
    }

    /// The file, if it is large.
    pub fn open(path: &Path) -> Option<Arc<dyn FileHandle>> {
        let len = path.metadata().ok()?.len() as usize;
        let file = (len > LARGEST_MAPPED).then(|| File::open(path))?.ok()?;
        Some(Arc::new(Unmapped { file, len }))
    }

    impl HasLen for Unmapped {
        fn len(&self) -> usize {
            self.len
        }
    }

    impl FileHandle for Unmapped {
        fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
            let mut bytes = vec![0; range.len()];
            self.file.read_exact_at(&mut bytes, range.start as u64)?;
            Ok(OwnedBytes::new(bytes))
        }
    }
}
