//! ZIP archives into their members. Nothing is ever unpacked to disk.

use std::fmt;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;
use zip::ZipArchive;

use super::{Container, Inputs, MEMBER_MARK, litter, only, records};
use crate::read::formats::package;
use crate::read::input::{Content, check_file_size};
use crate::read::{Error, Input, Limits, Options};

pub(super) trait Source: Read + Seek + Send + 'static {}

impl<T: Read + Seek + Send + 'static> Source for T {}

/// A file in an archive, still packed.
pub(in crate::read) struct Member {
    archive: Arc<Mutex<ZipArchive<Box<dyn Source>>>>,
    index: usize,
    size: u64,
    pub packed_size: u64,
}

/// What an archive shares with the archives inside it.
#[derive(Clone)]
struct Nest {
    options: Arc<Options>,
    depth: u32,
    allowed_bytes: u64,
    declared_bytes: Arc<AtomicU64>,
}

/// Whether `bytes` are an archive, and not one document in a format built on ZIP.
pub(super) fn holds_documents(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK")
        && ZipArchive::new(Cursor::new(bytes)).is_ok_and(|zip| !package::is_document(&zip))
}

/// The members of an archive, or `None` if it is one document under a misleading name.
pub(super) fn open(
    id: &str,
    mut source: impl Source,
    options: &Arc<Options>,
) -> Result<Option<Inputs>, Error> {
    let allowed_bytes = options.limits.expansion_of(source.seek(SeekFrom::End(0))?);
    let nest =
        Nest { options: options.clone(), depth: 1, allowed_bytes, declared_bytes: Arc::default() };
    members(id, Box::new(source), nest)
}

fn members(id: &str, source: Box<dyn Source>, nest: Nest) -> Result<Option<Inputs>, Error> {
    let zip = ZipArchive::new(source).map_err(package::error)?;
    if package::is_document(&zip) {
        return Ok(None);
    }
    let deepest = nest.options.limits.archive_depth;
    if nest.depth > deepest {
        return Err(Error::Limit(format!("archives are nested past the limit of {deepest} deep")));
    }
    if zip.has_duplicate_names() {
        return Err(Error::damaged("ZIP", "two members have one name, so one would go unread"));
    }
    let mut entries = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(package::error)?;
        let size = entry.size().min(nest.allowed_bytes.saturating_add(1));
        if nest.declared_bytes.fetch_add(size, Ordering::Relaxed) + size > nest.allowed_bytes {
            return Err(Error::too_large("the archive, once expanded,", nest.allowed_bytes));
        }
        if !entry.is_dir() {
            // Many programs write UTF-8 names without saying so.
            let name = match str::from_utf8(entry.name_raw()) {
                Ok(name) => name.into(),
                Err(_) => entry.name().map_err(package::error)?,
            };
            let name = name.replace('\\', "/");
            entries.push((name, index, size, entry.compressed_size(), entry.is_symlink()));
        }
    }
    if entries.is_empty() {
        return Err(Error::Empty);
    }
    entries.sort_unstable();
    let (archive, id) = (Arc::new(Mutex::new(zip)), id.to_owned());
    let mut ids = FxHashSet::default();
    let inputs = entries.into_iter().flat_map(move |(name, index, size, packed_size, is_link)| {
        let mut id = format!("{id}{MEMBER_MARK}{name}");
        if !ids.insert(name) {
            id = format!("{id} ({index})");
        }
        let member = Member { archive: archive.clone(), index, size, packed_size };
        let opened = if is_link {
            Err(Error::PassedOver("a link inside an archive".into()))
        } else {
            member.open(&id, &nest)
        };
        opened.unwrap_or_else(|error| only(Err(error.of(id))))
    });
    Ok(Some(Box::new(inputs)))
}

impl Member {
    pub(in crate::read) fn unpack(&self, limits: &Limits) -> Result<Vec<u8>, Error> {
        check_file_size(self.size, limits)?;
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        package::unpack(archive.by_index(self.index).map_err(package::error)?, self.size)
    }

    fn open(self, id: &str, nest: &Nest) -> Result<Inputs, Error> {
        let unpack = || self.unpack(&nest.options.limits).map(Cursor::new);
        let name = id.rsplit('/').next().unwrap_or(id);
        if litter::is_litter(name, || unpack().ok()) {
            return Ok(Box::new(std::iter::empty()));
        }
        match Container::named(name) {
            Some(Container::Archive) => {
                let inner = Nest { depth: nest.depth + 1, ..nest.clone() };
                if let Some(inputs) = members(id, Box::new(unpack()?), inner)? {
                    return Ok(inputs);
                }
            }
            Some(Container::Records) => {
                // Whoever made the archive must not choose ids outside it, or claim an author.
                let outer = format!("{id}{MEMBER_MARK}");
                let records = records::open(id.into(), unpack()?, &nest.options)?;
                return Ok(Box::new(records.map(move |record| {
                    let mut input = record?;
                    if !input.id.starts_with(&outer) {
                        input.id.insert_str(0, &outer);
                    }
                    input.metadata.clear();
                    Ok(input)
                })));
            }
            None => {}
        }
        Ok(only(Ok(Input::new(id.into(), Content::Member(self), &nest.options))))
    }
}

impl fmt::Debug for Member {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Member").field("index", &self.index).finish_non_exhaustive()
    }
}
