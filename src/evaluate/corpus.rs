//! A folder of documents with labelled passages, laid out as PAN's are.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Annotation, Error, file_name, numbered_lines, read_annotations, read_text};

/// The file names of a suspicious document and a source.
pub type DocumentPair = (String, String);

/// A folder with `susp/`, `src/`, a `pairs` file, and either `truth.jsonl` or PAN XML files.
#[derive(Clone, Debug)]
pub struct Corpus(PathBuf);

impl Corpus {
    /// The corpus in `folder`. Nothing is read until it is asked for.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// Whether the folder holds documents as a corpus does.
    pub fn has_documents(&self) -> bool {
        self.0.join("susp").is_dir() && self.0.join("src").is_dir()
    }

    /// The labelled passages.
    pub fn cases(&self) -> Result<Vec<Annotation>, Error> {
        let truth = self.0.join("truth.jsonl");
        read_annotations(if truth.exists() { &truth } else { &self.0 })
    }

    /// The pairs of documents that were labelled, with or without a case.
    pub fn pairs(&self) -> Result<BTreeSet<DocumentPair>, Error> {
        read_pairs(&self.0.join("pairs"))
    }

    /// Where the two documents of a pair are.
    pub fn paths(&self, (suspicious, source): &DocumentPair) -> [PathBuf; 2] {
        [self.0.join("susp").join(suspicious), self.0.join("src").join(source)]
    }
}

/// The pairs in a PAN pairs file, which has two file names a line.
pub fn read_pairs(path: &Path) -> Result<BTreeSet<DocumentPair>, Error> {
    let pair = |(number, line): (usize, &str)| match line.split_whitespace().collect::<Vec<_>>()[..]
    {
        [suspicious, source] => Ok((file_name(suspicious), file_name(source))),
        _ => Err(Error::line(path, number, "expected two file names")),
    };
    numbered_lines(&read_text(path)?).map(pair).collect()
}
