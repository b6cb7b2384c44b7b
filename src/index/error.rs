//! What can go wrong with an index, each in one line that says what to do.

use std::io;
use std::path::{Path, PathBuf};

/// The result of a call on an index.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call on an index failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing is at this location.
    #[error("there is no index at {0}; create one with `cribcheck ingest`, or pass --index")]
    Missing(String),
    /// Something else is at this location.
    #[error("{0} is not a cribcheck index; give --index an existing index or a new folder")]
    NotAnIndex(String),
    /// A later release wrote the index.
    #[error(
        "the index at {location} has format {found}, newer than the format {known} that this \
         cribcheck reads; upgrade cribcheck"
    )]
    NewerFormat {
        /// Where the index is.
        location: String,
        /// Its format version.
        found: u32,
        /// The version that this release reads.
        known: u32,
    },
    /// The index holds no documents, so a search would clear anything.
    #[error(
        "the index at {0} is empty, so nothing was checked; add sources with `cribcheck ingest`"
    )]
    Empty(String),
    /// Another writer did not finish in time.
    #[error("the index is being written by {0}; try again when it has finished")]
    Busy(String),
    /// Stored data is not what was written.
    #[error("the index is damaged ({0}); `cribcheck rebuild` saves what is readable")]
    Damaged(String),
    /// The request cannot be met; the message says why.
    #[error("{0}")]
    Refused(String),
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The storage engine failed.
    #[error("{0}")]
    Storage(String),
}

impl Error {
    /// For `map_err`: names the file that an I/O error is about.
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Self + '_ {
        |cause| Self::File { path: path.to_owned(), cause }
    }
}
