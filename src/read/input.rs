//! One document, found but not yet opened.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use super::find::Member;
use super::{Document, Error, Failure, Limits, Options, formats, own_report};

/// Named facts about a document, such as its author.
pub type Metadata = BTreeMap<String, String>;

/// One document, found but not yet opened.
#[derive(Debug)]
pub struct Input {
    /// A canonical path, `archive!/member`, or the id that a record or the caller gave.
    pub id: String,
    /// What a JSON Lines record says of itself. A title or author inside a file is never taken,
    /// since whoever wrote the file chose it.
    pub metadata: Metadata,
    pub(super) content: Content,
    /// Whether a walk came upon it, and nobody asked for it by name.
    pub(super) is_walked: bool,
    options: Arc<Options>,
}

#[derive(Debug)]
pub(super) enum Content {
    File(PathBuf),
    Member(Member),
    Bytes(Vec<u8>),
    Text(String),
}

impl Input {
    pub(super) fn new(id: String, content: Content, options: &Arc<Options>) -> Self {
        Self { id, metadata: Metadata::new(), content, is_walked: false, options: options.clone() }
    }

    /// A file that is already in memory. `name` is its id, and its extension hints at the format.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>, options: &Options) -> Self {
        Self::new(name.into(), Content::Bytes(bytes), &Arc::new(options.clone()))
    }

    /// Plain text, whatever its id looks like.
    pub fn from_text(id: impl Into<String>, text: String, options: &Options) -> Self {
        Self::new(id.into(), Content::Text(text), &Arc::new(options.clone()))
    }

    /// Its share of [`total_size`](super::total_size), roughly. Ask before [`Input::bytes`].
    pub fn size(&self) -> u64 {
        match &self.content {
            Content::File(path) => fs::metadata(path).map_or(0, |file| file.len()),
            Content::Member(member) => member.packed_size,
            Content::Bytes(bytes) => bytes.len() as u64,
            Content::Text(text) => text.len() as u64,
        }
    }

    /// The raw bytes, loaded on the first call and kept for [`Input::read`].
    pub fn bytes(&mut self) -> Result<&[u8], Failure> {
        self.load().map_err(|error| error.of(&self.id))?;
        Ok(match &self.content {
            Content::Bytes(bytes) => bytes,
            Content::Text(text) => text.as_bytes(),
            Content::File(_) | Content::Member(_) => unreachable!("loaded above"),
        })
    }

    /// The document's text.
    pub fn read(mut self) -> Result<Document, Failure> {
        self.bytes()?;
        let document = match self.content {
            Content::Bytes(bytes) => formats::read(&self.id, bytes, &self.options),
            Content::Text(text) => formats::read_text(text, &self.options.limits),
            Content::File(_) | Content::Member(_) => unreachable!("loaded above"),
        };
        document.map_err(|error| error.of(self.id))
    }

    fn load(&mut self) -> Result<(), Error> {
        let limits = &self.options.limits;
        let bytes = match &self.content {
            Content::File(path) => {
                let file = File::open(path)?;
                read_within(&file, file.metadata()?.len(), limits)?
            }
            Content::Member(member) => member.unpack(limits)?,
            Content::Bytes(bytes) => return check_file_size(bytes.len() as u64, limits),
            Content::Text(_) => return Ok(()),
        };
        if self.is_walked {
            own_report::refuse(&bytes)?;
        }
        self.content = Content::Bytes(bytes);
        Ok(())
    }
}

/// All of `reader`, which is thought to hold `expected` bytes, unless that is too much.
pub(super) fn read_within(
    reader: impl Read,
    expected: u64,
    limits: &Limits,
) -> Result<Vec<u8>, Error> {
    check_file_size(expected, limits)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected as usize + 1).map_err(std::io::Error::from)?;
    reader.take(limits.file_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
    check_file_size(bytes.len() as u64, limits)?;
    Ok(bytes)
}

pub(super) fn check_file_size(size: u64, limits: &Limits) -> Result<(), Error> {
    if size > limits.file_bytes {
        return Err(Error::too_large("the file", limits.file_bytes));
    }
    Ok(())
}
