//! Imported lexicons, as an index keeps them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{ContentHash, Error, Result};
use crate::lexicon::{Import, ImportFormat, Table};

/// The names and bytes of the files of one import.
pub type LexiconFiles = Vec<(String, Vec<u8>)>;

/// A lexicon that was imported into an index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImportedLexicon {
    /// The name that it is listed and removed by.
    pub name: String,
    /// The hash of the index's copy of its files.
    pub hash: ContentHash,
    /// When it was imported.
    pub imported: Timestamp,
    /// The formats of its files, each once.
    pub formats: Vec<ImportFormat>,
    /// Distinct words.
    pub words: usize,
    /// Distinct synsets that have a word.
    pub synsets: usize,
    /// Hypernym links.
    pub hypernyms: usize,
    /// Entries left out because they are not single words.
    pub phrases: usize,
}

/// The files of one import in a single string of bytes.
#[derive(Debug)]
pub(crate) struct LexiconCopy(pub Vec<u8>);

impl LexiconCopy {
    pub fn of(files: &LexiconFiles) -> Self {
        Self(postcard::to_stdvec(files).expect("strings and bytes always serialise"))
    }

    /// Stored bytes, if they are those that were imported.
    pub fn checked(bytes: Vec<u8>, lexicon: &ImportedLexicon) -> Result<Self> {
        if ContentHash::of(&bytes) != lexicon.hash {
            let name = &lexicon.name;
            return Err(Error::Damaged(format!("the lexicon {name} is not what was imported")));
        }
        Ok(Self(bytes))
    }

    pub fn files(&self) -> Result<LexiconFiles> {
        postcard::from_bytes(&self.0).map_err(|error| Error::Damaged(format!("a lexicon: {error}")))
    }

    pub fn parse(&self) -> Result<Import> {
        Import::parse(&self.files()?).map_err(|error| Error::Refused(error.to_string()))
    }

    /// The copy's catalogue entry, and its table.
    pub fn describe(&self, name: String, imported: Timestamp) -> Result<(ImportedLexicon, Table)> {
        let Import { table, formats, words, synsets, hypernyms, phrases, .. } = self.parse()?;
        let hash = ContentHash::of(&self.0);
        let lexicon =
            ImportedLexicon { name, hash, imported, formats, words, synsets, hypernyms, phrases };
        Ok((lexicon, table))
    }
}
