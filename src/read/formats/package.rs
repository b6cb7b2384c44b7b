//! Documents that are ZIP files of XML parts.

use std::io::{Read, Seek};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::read::Error;

/// Whether `zip` is one office document or book.
pub(in crate::read) fn is_document(zip: &ZipArchive<impl Read + Seek>) -> bool {
    ["[Content_Types].xml", "META-INF/manifest.xml", "META-INF/container.xml"]
        .iter()
        .any(|part| zip.index_for_name(part).is_some())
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
