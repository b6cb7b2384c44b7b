//! A document that is ready to be checked.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Layout;
use crate::read::{Document, Reading};
use crate::text::{Locator, Text};

/// Facts about a document, by name. `author`, `title` and `date` have a meaning in reports.
pub type Metadata = BTreeMap<String, String>;

/// A document, analysed once for any number of checks.
#[derive(Debug)]
pub struct Submission {
    /// What reports call it. An index entry with this id and this text is not a source.
    pub id: String,
    /// Its words.
    pub text: Arc<Text>,
    /// What could not be read, and the disguises that were undone.
    pub reading: Reading,
    /// Its pages and files.
    pub layout: Layout,
    /// Its `author` and `date`, by which sources are marked as the author's own or as later.
    pub metadata: Metadata,
    /// The SHA-256 of its file, in hexadecimal.
    pub sha256: Option<String>,
}

impl Submission {
    /// A plain text.
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        Self::from_document(id, Document { text: text.into(), ..Document::default() })
    }

    /// What a reader got out of a file.
    pub fn from_document(id: impl Into<String>, document: Document) -> Self {
        Self {
            id: id.into(),
            text: Arc::new(Text::new(document.text)),
            layout: Layout::paged(document.reading.page_starts.clone()),
            reading: document.reading,
            metadata: Metadata::new(),
            sha256: None,
        }
    }

    /// Several files as one submission: their texts in order, with a blank line between them.
    pub fn joined(id: impl Into<String>, files: Vec<Submission>) -> Self {
        let (mut content, mut starts) = (String::new(), Vec::new());
        for file in &files {
            starts.push(content.len() as u32);
            content.extend([file.text.as_str(), "\n\n"]);
        }
        let mut whole = Self::new(id, content);
        let text = Arc::clone(&whole.text);
        let locator = Locator::new(text.as_str());
        for (file, start) in files.into_iter().zip(starts) {
            let named = |sentence| format!("{}: {sentence}", file.id);
            whole.reading.problems.extend(file.reading.problems.iter().map(named));
            whole.reading.disguises.extend(file.reading.disguises.iter().map(named));
            whole.metadata.extend(file.metadata);
            whole.layout.add_file(file.id, locator.position(start), file.layout);
        }
        whole
    }
}

/// The first of the fields `names` that has a value, whatever the case of its name.
pub(super) fn field<'a>(metadata: &'a Metadata, names: &[&str]) -> Option<&'a str> {
    let mut fields = names.iter().flat_map(|name| {
        metadata.iter().filter(move |(key, _)| key.eq_ignore_ascii_case(name))
    });
    fields.find_map(|(_, value)| Some(value.trim()).filter(|value| !value.is_empty()))
}
