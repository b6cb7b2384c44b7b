//! Labelled data, and PAN's measures of how well detections match it.

mod annotations;
mod corpus;
mod measures;
mod sentence_pairs;

use std::path::{Path, PathBuf};
use std::{fs, io};

pub use annotations::{Annotation, read_annotations, read_annotations_from};
pub use corpus::{Corpus, DocumentPair, read_pairs};
pub use measures::{Evaluation, Measures, evaluate};
pub use sentence_pairs::{LONGEST_SENTENCE, SentencePair, read_sentence_pairs};

/// Why labelled data or detections could not be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system refused.
    #[error("cannot read {}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// One line is at fault.
    #[error("{}, line {line}: {problem}", path.display())]
    Line {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// The whole file or folder is not what was expected.
    #[error("{}: {problem}", path.display())]
    Unsuitable {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
}

impl Error {
    fn io(path: &Path, source: impl Into<io::Error>) -> Self {
        Self::Io { path: path.into(), source: source.into() }
    }

    fn line(path: &Path, line: usize, problem: impl ToString) -> Self {
        Self::Line { path: path.into(), line, problem: problem.to_string() }
    }

    fn unsuitable(path: &Path, problem: impl ToString) -> Self {
        Self::Unsuitable { path: path.into(), problem: problem.to_string() }
    }
}

fn read_text(path: &Path) -> Result<String, Error> {
    decode(path, &fs::read(path).map_err(|error| Error::io(path, error))?)
}

fn decode(path: &Path, bytes: &[u8]) -> Result<String, Error> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(Error::unsuitable(path, "it is not UTF-8 text; save it as UTF-8")),
    }
}

/// The lines that are not blank, each with its number from 1.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty())
}

/// The number, from 1, of the line that holds the byte at `offset`.
fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The files under `folder` whose names end in `ending`, in any letter case, in order.
fn files_ending(folder: &Path, ending: &str) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| Error::io(folder, error))?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if entry.file_type().is_file() && name.ends_with(ending) && !name.starts_with('.') {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// Corpora know a document by the last part of its path, wherever it was found.
fn file_name(id: &str) -> String {
    id.rsplit(['/', '\\']).next().unwrap_or(id).to_owned()
}
