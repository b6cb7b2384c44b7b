//! Other people's word lists into a [`Table`], one file a format.

mod groups;

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Table, TableBuilder};

/// A kind of file that can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ImportFormat {
    /// One group of synonyms a line.
    Groups,
}

impl fmt::Display for ImportFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad("synonym groups")
    }
}

/// Why files were refused.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    /// A line does not follow its file's format.
    #[error("{file}, line {line}: {problem}")]
    Malformed {
        /// The file's name.
        file: String,
        /// The line, counted from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// The files hold nothing to import.
    #[error("no words or hypernyms found")]
    Empty,
}

/// Files that have been read and checked.
#[derive(Debug)]
pub struct Import {
    /// Their content, packed.
    pub table: Table,
    /// The formats met, each once.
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

impl Import {
    /// Reads files, given by name and UTF-8 content. The content alone decides each one's format.
    pub fn parse(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Result<Self, ImportError> {
        let mut builder = TableBuilder::default();
        for (_, bytes) in files {
            groups::read(&String::from_utf8_lossy(bytes.as_ref()), &mut builder);
        }
        let [words, synsets, hypernyms, phrases] = builder.counts();
        let formats = vec![ImportFormat::Groups];
        Ok(Self { table: builder.pack(), formats, words, synsets, hypernyms, phrases })
    }
}
