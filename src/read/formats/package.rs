//! Documents that are ZIP files of XML parts.

use std::io::{self, Cursor, Read, Seek};

use zip::ZipArchive;
use zip::result::ZipError;

use super::plain;
use crate::read::{Error, Limits};

pub(super) const WORD_PART: &str = "[Content_Types].xml";
pub(super) const OPEN_DOCUMENT_PART: &str = "META-INF/manifest.xml";
pub(super) const BOOK_PART: &str = "META-INF/container.xml";

/// An open DOCX, ODT or EPUB file.
pub(super) struct Package<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    allowed_bytes: u64,
    expanded_bytes: u64,
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8], limits: &Limits) -> Result<Self, Error> {
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| match error(cause) {
            Error::Damaged { cause, .. } => Error::damaged("DOCX, ODT or EPUB", cause),
            other => other,
        })?;
        Ok(Self { zip, allowed_bytes: limits.expansion_of(bytes.len() as u64), expanded_bytes: 0 })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    /// The text of a part that may be absent.
    pub(super) fn optional(&mut self, name: &str) -> Result<Option<String>, Error> {
        if self.has(name) { self.part(name).map(Some) } else { Ok(None) }
    }

    pub(super) fn part(&mut self, name: &str) -> Result<String, Error> {
        let part = self.zip.by_name(name).map_err(|cause| match cause {
            ZipError::FileNotFound => Error::damaged("ZIP", format!("its part {name} is missing")),
            other => error(other),
        })?;
        let size = part.size();
        self.expanded_bytes = self.expanded_bytes.saturating_add(size);
        if self.expanded_bytes > self.allowed_bytes {
            return Err(Error::too_large("the file, once expanded,", self.allowed_bytes));
        }
        plain::decode(unpack(part, size)?)
    }
}

/// A member's bytes. Stopping at the size that it declares makes that size safe to plan by.
pub(in crate::read) fn unpack(member: impl Read, size: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize + 1).map_err(io::Error::from)?;
    member.take(size + 1).read_to_end(&mut bytes).map_err(|cause| Error::damaged("ZIP", cause))?;
    if bytes.len() as u64 > size {
        return Err(Error::damaged("ZIP", "a member expands past the size that it declares"));
    }
    Ok(bytes)
}

/// Whether `zip` is one office document or book.
pub(in crate::read) fn is_document(zip: &ZipArchive<impl Read + Seek>) -> bool {
    [WORD_PART, OPEN_DOCUMENT_PART, BOOK_PART].iter().any(|part| zip.index_for_name(part).is_some())
}

pub(in crate::read) fn error(error: ZipError) -> Error {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Error::Locked,
        ZipError::CompressionMethodNotSupported(_) | ZipError::UnsupportedArchive(_) => {
            Error::Unsupported(format!("{error}; unpack it, or pack it again with Deflate"))
        }
        _ => Error::damaged("ZIP", error),
    }
}
