//! Why a file gave no text.

use std::io;

use serde::{Deserialize, Serialize};

/// The cause of a [`Failure`], in one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system could not give the bytes.
    #[error("{0}")]
    Io(String),
    /// There are no bytes, or no words in them.
    #[error("it is empty: there is no text in it")]
    Empty,
    /// The bytes are in a format that has no reader.
    #[error("{0}")]
    Unsupported(String),
    /// The bytes break the rules of their format.
    #[error("it is a damaged {format} file: {cause}")]
    Damaged {
        /// The format's usual name.
        format: String,
        /// What its parser tripped on.
        cause: String,
    },
    /// The file is encrypted.
    #[error("it is locked with a password or DRM; ask for an unlocked copy")]
    Locked,
    /// No page has usable text: they are scans, in a legacy font or garbled.
    #[error("{0}")]
    Illegible(String),
    /// One of the [`Limits`](super::Limits) was passed.
    #[error("{0}")]
    Limit(String),
    /// The parser, or a program that it needs, crashed or could not be started.
    #[error("{0}")]
    Tool(String),
    /// A line of JSON Lines is not a record.
    #[error("{0}")]
    Record(String),
    /// One document was wanted, and the path holds several or none.
    #[error("{0}")]
    NotOne(String),
    /// Not a fault: the file is no document, and was left out on purpose.
    #[error("passed over: {0}")]
    PassedOver(String),
}

/// A file that gave no text, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{id}: {error}")]
pub struct Failure {
    /// The id that the document would have had.
    pub id: String,
    /// The cause.
    pub error: Error,
}

impl Failure {
    /// Whether the file was left out on purpose. Name it to the user, but count no error.
    pub fn is_passed_over(&self) -> bool {
        matches!(self.error, Error::PassedOver(_))
    }
}

impl Error {
    pub(super) fn of(self, id: impl Into<String>) -> Failure {
        Failure { id: id.into(), error: self }
    }

    pub(super) fn damaged(format: &str, cause: impl ToString) -> Self {
        Self::Damaged { format: format.into(), cause: cause.to_string() }
    }

    pub(super) fn too_large(what: &str, limit: u64) -> Self {
        Self::Limit(format!("{what} is over the limit of {} MB", limit / super::options::MB))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(match error.kind() {
            io::ErrorKind::NotFound => "no such file or folder".into(),
            io::ErrorKind::PermissionDenied => "permission denied".into(),
            _ => error.to_string(),
        })
    }
}
