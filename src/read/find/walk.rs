//! Folders into the canonical paths of their files.

use std::fs::{self, File, FileType};
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{MEMBER_MARK, id_of, litter, resolve, spell};
use crate::read::{Error, Failure};

pub(super) enum Found {
    File { path: PathBuf, is_walked: bool },
    Stdin,
    Pipe(PathBuf),
    Member { archive: PathBuf, name: String },
}

enum Pending {
    Named(PathBuf),
    /// An entry of a folder whose path is canonical.
    Entry(PathBuf, FileType),
}

/// Links are followed. Every folder is entered by its canonical path, and only once, which ends
/// loops and spares ordinary files a call to the operating system each.
pub(super) struct Walk {
    /// The next one is last.
    pending: Vec<Pending>,
    seen: FxHashSet<PathBuf>,
    skipped: Vec<PathBuf>,
}

impl Walk {
    pub(super) fn new(paths: &[impl AsRef<Path>], skip: &[PathBuf]) -> Self {
        Self {
            pending: paths.iter().rev().map(|path| Pending::Named(path.as_ref().into())).collect(),
            seen: FxHashSet::default(),
            skipped: skip.iter().map(|path| resolve(path)).collect(),
        }
    }

    fn visit_named(&mut self, path: &Path) -> Result<Option<Found>, Error> {
        if path == Path::new("-") {
            return Ok(self.seen.insert(path.into()).then_some(Found::Stdin));
        }
        let kind = match fs::metadata(path) {
            Ok(metadata) => metadata.file_type(),
            Err(error) => return as_member(path).map(Some).ok_or(error.into()),
        };
        if !kind.is_dir() && !kind.is_file() {
            return Ok(Some(Found::Pipe(path.into())));
        }
        let path = path.canonicalize()?;
        if kind.is_dir() && self.skipped.contains(&path) {
            return Err(Error::Unsupported("it is the index or the output, not documents".into()));
        }
        self.take(path, kind, false)
    }

    fn visit_entry(&mut self, entry: &Path, mut kind: FileType) -> Result<Option<Found>, Error> {
        let passed_over = |reason: &str| Err(Error::PassedOver(reason.into()));
        let mut path = entry.to_owned();
        if kind.is_symlink() {
            let Ok(target) = entry.canonicalize() else {
                return Err(Error::Io("it is a link that leads nowhere, or to itself".into()));
            };
            if entry.starts_with(&target) {
                return passed_over("a link to a folder that holds it");
            }
            if self.skipped.iter().any(|skipped| target.starts_with(skipped)) {
                return Ok(None);
            }
            kind = fs::metadata(&target)?.file_type();
            path = target;
        }
        if self.skipped.iter().any(|skipped| skipped.as_os_str() == path.as_os_str()) {
            return Ok(None);
        }
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        if kind.is_dir() {
            if let Some(reason) = litter::folder(&name, &path) {
                return passed_over(reason);
            }
        } else if !kind.is_file() {
            return passed_over("a pipe, socket or device");
        } else if litter::is_litter(&name, || File::open(&path).ok()) {
            return Ok(None);
        }
        self.take(path, kind, true)
    }

    fn take(
        &mut self,
        path: PathBuf,
        kind: FileType,
        is_walked: bool,
    ) -> Result<Option<Found>, Error> {
        if !self.seen.insert(path.clone()) {
            return Ok(None);
        }
        if kind.is_file() {
            return Ok(Some(Found::File { path, is_walked }));
        }
        let mut entries = fs::read_dir(&path)?
            .map(|entry| entry.and_then(|entry| Ok((entry.path(), entry.file_type()?))))
            .collect::<io::Result<Vec<_>>>()?;
        entries.sort_unstable_by(|a, b| b.0.as_os_str().cmp(a.0.as_os_str()));
        self.pending.extend(entries.into_iter().map(|(path, kind)| Pending::Entry(path, kind)));
        Ok(None)
    }
}

impl Iterator for Walk {
    type Item = Result<Found, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let visited = match self.pending.pop()? {
                Pending::Named(path) => self.visit_named(&path).map_err(|e| e.of(id_of(path))),
                Pending::Entry(path, kind) => {
                    self.visit_entry(&path, kind).map_err(|error| error.of(spell(&path)))
                }
            };
            if let Some(found) = visited.transpose() {
                return Some(found);
            }
        }
    }
}

fn as_member(path: &Path) -> Option<Found> {
    let (archive, name) = path.to_str()?.split_once(MEMBER_MARK)?;
    let archive = Path::new(archive).canonicalize().ok().filter(|archive| archive.is_file())?;
    Some(Found::Member { archive, name: name.into() })
}
