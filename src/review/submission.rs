//! A document that is ready to be checked.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::Layout;
use crate::index::{ContentHash, Region};
use crate::read::{Document, Failure, Input, Metadata, Reading};
use crate::text::{Locator, Position, Text};

/// A document, analysed once for any number of checks.
#[derive(Clone, Debug)]
pub struct Submission {
    /// What reports call it. An index entry with this id and this text is not a source.
    pub id: String,
    /// All its text, in the form in which it can be another's source.
    pub(crate) whole: Arc<Region>,
    /// What could not be read, and the disguises that were undone.
    pub reading: Reading,
    /// Its pages and files.
    pub layout: Layout,
    /// Its `author` and `date`, by which sources are marked as the author's own or as later.
    pub metadata: Metadata,
    /// The SHA-256 of its file, in hexadecimal.
    pub sha256: Option<String>,
    /// The ids and texts of the files that it was joined from.
    parts: Vec<(String, ContentHash)>,
}

impl Submission {
    /// A plain text.
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        Self::from_document(id, Document::plain(text))
    }

    /// Reads a file of any supported format.
    pub fn read(mut input: Input) -> Result<Self, Failure> {
        let sha256 = Some(hex::encode(Sha256::digest(input.bytes()?)));
        Ok(Self { sha256, ..Self::read_unhashed(input)? })
    }

    /// As [`Submission::read`], without the cost of the hash.
    pub fn read_unhashed(mut input: Input) -> Result<Self, Failure> {
        let (id, metadata) = (input.id.clone(), std::mem::take(&mut input.metadata));
        Ok(Self { metadata, ..Self::from_document(id, input.read()?) })
    }

    /// What a reader got out of a file.
    pub(crate) fn from_document(id: impl Into<String>, document: Document) -> Self {
        Self {
            id: id.into(),
            whole: Arc::new(Region { text: Text::new(document.text), origin: Position::default() }),
            layout: Layout::of(&document.reading),
            reading: document.reading,
            metadata: Metadata::new(),
            sha256: None,
            parts: Vec::new(),
        }
    }

    /// Several files as one submission: their texts in order, with a blank line between them.
    pub fn joined(id: impl Into<String>, files: Vec<Submission>) -> Self {
        let (mut content, mut starts) = (String::new(), Vec::new());
        for file in &files {
            starts.push(content.len() as u32);
            content.extend([file.text().as_str(), "\n\n"]);
        }
        let mut joined = Self::new(id, content);
        let region = Arc::clone(&joined.whole);
        let locator = Locator::new(region.text.as_str());
        for (file, start) in files.into_iter().zip(starts) {
            let named = |sentence| format!("{}: {sentence}", file.id);
            joined.reading.problems.extend(file.reading.problems.iter().map(named));
            joined.reading.disguises.extend(file.reading.disguises.iter().map(named));
            joined.parts.extend(file.identities());
            joined.metadata.extend(file.metadata);
            joined.layout.add_file(file.id, locator.position(start), file.layout);
        }
        joined
    }

    /// The document with its `author` and `date`, where they are given.
    pub fn written(mut self, author: Option<&str>, date: Option<&str>) -> Self {
        for (name, value) in [("author", author), ("date", date)] {
            self.metadata.extend(value.map(|value| (name.to_owned(), value.to_owned())));
        }
        self
    }

    /// The id and text of each of its files, as an index would know them.
    pub(crate) fn identities(&self) -> Vec<(String, ContentHash)> {
        match self.parts.is_empty() {
            true => vec![(self.id.clone(), ContentHash::of(self.text().as_str()))],
            false => self.parts.clone(),
        }
    }

    /// Whether most of its pages could not be read, so that no percentage describes it.
    pub fn is_mostly_unread(&self) -> bool {
        self.reading.unread_pages.len() * 2 > self.reading.page_starts.len()
    }

    /// Its words.
    pub fn text(&self) -> &Text {
        &self.whole.text
    }
}

/// The first of the fields `names` that has a value, whatever the case of its name.
pub(super) fn field<'a>(metadata: &'a Metadata, names: &[&str]) -> Option<&'a str> {
    let mut fields = names
        .iter()
        .flat_map(|name| metadata.iter().filter(move |(key, _)| key.eq_ignore_ascii_case(name)));
    fields.find_map(|(_, value)| Some(value.trim()).filter(|value| !value.is_empty()))
}
