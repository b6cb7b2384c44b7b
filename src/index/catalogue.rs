//! What an index knows about a document besides its text.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::ContentHash;
use crate::read::{Metadata, Reading};

/// Everything stored under one id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// A canonical path, or the id that came with the document.
    pub id: String,
    /// Oldest first. Empty when the document has never been read.
    pub revisions: Vec<Revision>,
    /// Why the last attempt to ingest it failed, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
}

/// One text that an id has had.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    /// Counted from 1.
    pub number: u32,
    /// The hash of the text.
    pub content: ContentHash,
    /// The SHA-256 of the bytes that the text was read from, in hexadecimal.
    pub raw_sha256: String,
    /// When it was stored.
    pub ingested: Timestamp,
    /// Words in the text, stop words included.
    pub words: u32,
    /// Bytes of UTF-8 in the text.
    pub bytes: u32,
    /// What the user recorded about it.
    #[serde(default)]
    pub metadata: Metadata,
    /// What the reader learned about the file.
    #[serde(default)]
    pub reading: Reading,
}

/// An attempt to ingest a file that could not be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// Why it could not be read.
    pub cause: String,
    /// When it first failed for this cause.
    pub time: Timestamp,
}

/// A revision that holds some content.
#[derive(Clone, Debug, PartialEq)]
pub struct Owner {
    /// The document's id.
    pub id: String,
    /// The revision.
    pub revision: Revision,
    /// Whether the id has no later revision.
    pub is_latest: bool,
}

impl Entry {
    /// An id with nothing under it.
    pub(crate) fn blank(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.revisions.is_empty() && self.failure.is_none()
    }

    /// The newest revision.
    pub fn latest(&self) -> Option<&Revision> {
        self.revisions.last()
    }

    /// Whether any revision holds `content`.
    pub fn holds(&self, content: ContentHash) -> bool {
        self.revisions.iter().any(|revision| revision.content == content)
    }

    /// The newest revision that holds `content`.
    pub fn into_owner(mut self, content: ContentHash) -> Option<Owner> {
        let at = self.revisions.iter().rposition(|revision| revision.content == content)?;
        let is_latest = at + 1 == self.revisions.len();
        Some(Owner { id: self.id, revision: self.revisions.swap_remove(at), is_latest })
    }

    /// What could not be read, a sentence each.
    pub fn problems(&self) -> impl Iterator<Item = &str> {
        let partial = self.latest().into_iter().flat_map(|latest| &latest.reading.problems);
        self.failure.iter().map(|failure| &failure.cause).chain(partial).map(String::as_str)
    }
}
