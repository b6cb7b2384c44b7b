//! Other people's word lists into a [`Table`], one file a format.

mod groups;
mod hypernyms;
mod lmf;
mod marathi_wordnet;
mod omw;

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Table, TableBuilder};

/// A file's format is decided by any of this many lines, so that a fault in the first is named
/// for what it is.
const LINES_SAMPLED: usize = 20;

/// A kind of file that can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ImportFormat {
    /// The Marathi WordNet's `index_txt`.
    MarathiWordnet,
    /// IndoWordNet's hypernym links.
    Hypernyms,
    /// An Open Multilingual Wordnet tab file.
    Omw,
    /// WN-LMF XML.
    Lmf,
    /// One group of synonyms a line.
    Groups,
}

impl ImportFormat {
    /// The format of a file that begins with `start`. What is nothing else is a list of groups.
    pub fn of(start: &str) -> Self {
        let fits = |read: fn(&str, &mut TableBuilder) -> Result<(), String>| {
            let mut sample = records(start).take(LINES_SAMPLED);
            sample.any(|(_, line)| read(line, &mut TableBuilder::default()).is_ok())
        };
        match records(start).next() {
            Some((_, first)) if first.starts_with('<') && lmf::is_wordnet(start) => Self::Lmf,
            _ if fits(marathi_wordnet::read_line) => Self::MarathiWordnet,
            _ if fits(omw::read_line) => Self::Omw,
            _ if fits(hypernyms::read_line) => Self::Hypernyms,
            _ => Self::Groups,
        }
    }
}

impl fmt::Display for ImportFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::MarathiWordnet => "Marathi WordNet",
            Self::Hypernyms => "IndoWordNet hypernyms",
            Self::Omw => "Open Multilingual Wordnet",
            Self::Lmf => "WN-LMF",
            Self::Groups => "synonym groups",
        })
    }
}

/// Why files were refused.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    /// A line does not follow its file's format.
    #[error("{file}, line {line}: {problem} (read as {format})")]
    Malformed {
        /// The file's name.
        file: String,
        /// The format that the file appears to have.
        format: ImportFormat,
        /// The line, counted from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// The files hold nothing to import.
    #[error("found no single words and no hypernyms to import")]
    Empty,
    /// The files are past [`Import::MOST_BYTES`].
    #[error("a lexicon may have at most {} MB", Import::MOST_BYTES / 1_000_000)]
    TooLarge,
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

/// A line's number, and what is wrong with it.
type Fault = (usize, String);

impl Import {
    /// The most that one import's files may hold: twice the largest public wordnet.
    pub const MOST_BYTES: usize = 256_000_000;

    /// Reads files, given by name and UTF-8 content. The content alone decides each one's format.
    pub fn parse(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Result<Self, ImportError> {
        if files.iter().map(|(_, bytes)| bytes.as_ref().len()).sum::<usize>() > Self::MOST_BYTES {
            return Err(ImportError::TooLarge);
        }
        let (mut builder, mut formats) = (TableBuilder::default(), Vec::new());
        for (name, bytes) in files {
            let content = String::from_utf8_lossy(bytes.as_ref());
            let format = ImportFormat::of(&content);
            read(&content, format, &mut builder).map_err(|(line, problem)| {
                ImportError::Malformed { file: name.as_ref().to_owned(), format, line, problem }
            })?;
            if !formats.contains(&format) {
                formats.push(format);
            }
        }
        match builder.counts() {
            [0, _, 0, _] => Err(ImportError::Empty),
            [words, synsets, hypernyms, phrases] => {
                Ok(Self { table: builder.pack(), formats, words, synsets, hypernyms, phrases })
            }
        }
    }
}

fn read(content: &str, format: ImportFormat, builder: &mut TableBuilder) -> Result<(), Fault> {
    if let Some(at) = content.find([char::REPLACEMENT_CHARACTER, '\0']) {
        return Err((line_at(content, at), "this is not text in UTF-8".into()));
    }
    match format {
        ImportFormat::MarathiWordnet => each_line(content, builder, marathi_wordnet::read_line),
        ImportFormat::Hypernyms => each_line(content, builder, hypernyms::read_line),
        ImportFormat::Omw => each_line(content, builder, omw::read_line),
        ImportFormat::Lmf => lmf::read(content, builder),
        ImportFormat::Groups => {
            let mut part = None;
            each_line(content, builder, |line, builder| groups::read_line(line, &mut part, builder))
        }
    }
}

fn each_line(
    content: &str,
    builder: &mut TableBuilder,
    mut read: impl FnMut(&str, &mut TableBuilder) -> Result<(), String>,
) -> Result<(), Fault> {
    records(content).try_for_each(|(at, line)| read(line, builder).map_err(|problem| (at, problem)))
}

/// The lines that are neither blank nor comments, trimmed, with their numbers.
fn records(content: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = content.trim_start_matches('\u{feff}').split(line_end(content)).map(str::trim);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

fn line_end(content: &str) -> char {
    if content.contains('\n') { '\n' } else { '\r' }
}

fn line_at(content: &str, byte: usize) -> usize {
    let end = line_end(content) as u8;
    1 + content.bytes().take(byte).filter(|&other| other == end).count()
}

/// The start of a field, short enough to quote in a message.
fn quoted(field: &str) -> String {
    format!("\"{}\"", field.chars().take(40).collect::<String>())
}

#[cfg(test)]
mod tests;
