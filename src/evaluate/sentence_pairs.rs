//! Pairs of sentences labelled as paraphrases or not.

use std::path::Path;

use super::{Error, files_ending, line_at, read_text};

/// The most bytes in a sentence that is compared whole; the work grows with its square.
pub const LONGEST_SENTENCE: usize = 20_000;

/// Two sentences, and whether one paraphrases the other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SentencePair {
    /// The sentences.
    pub sentences: [String; 2],
    /// The label.
    pub is_paraphrase: bool,
}

/// The pairs in a table or in a folder.
///
/// A table is comma- or tab-separated. Its header names a `label` or `quality` column, and the
/// sentences are the last two other columns. A folder holds `NAME.labels`, `NAME_s1.txt` and
/// `NAME_s2.txt`, with one item a line.
pub fn read_sentence_pairs(path: &Path) -> Result<Vec<SentencePair>, Error> {
    let pairs = if path.is_dir() { read_folder(path)? } else { read_table(path)? };
    if pairs.is_empty() {
        return Err(Error::unsuitable(path, "it holds no labelled sentence pairs"));
    }
    Ok(pairs)
}

fn pair(label: &str, sentences: [&str; 2]) -> Result<SentencePair, String> {
    let is_paraphrase = match label.trim().to_lowercase().as_str() {
        "1" | "p" | "true" | "yes" => true,
        "0" | "np" | "false" | "no" => false,
        _ => return Err("the label must be 1, P, true or yes, or 0, NP, false or no".into()),
    };
    if sentences.iter().any(|sentence| sentence.len() > LONGEST_SENTENCE) {
        return Err(format!("a sentence is over {LONGEST_SENTENCE} bytes long"));
    }
    Ok(SentencePair { sentences: sentences.map(str::to_owned), is_paraphrase })
}

fn read_table(path: &Path) -> Result<Vec<SentencePair>, Error> {
    let text = read_text(path)?;
    // Tab-separated files leave quotation marks as they are.
    let tabbed = text.lines().next().is_some_and(|header| header.contains('\t'));
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(if tabbed { b'\t' } else { b',' })
        .quoting(!tabbed)
        .from_reader(text.as_bytes());
    let header = reader.headers().map_err(|error| Error::unsuitable(path, error))?;
    let is_label = |&column: &usize| {
        matches!(header[column].trim().to_lowercase().as_str(), "label" | "quality")
    };
    let (labels, others): (Vec<_>, Vec<_>) = (0..header.len()).partition(is_label);
    let (&[label], &[.., first, second]) = (&labels[..], &others[..]) else {
        return Err(Error::line(path, 1, "expected a header with two sentences and a `label`"));
    };
    let row = |record: csv::Result<csv::StringRecord>| {
        let record = record.map_err(|error| Error::unsuitable(path, error))?;
        pair(&record[label], [&record[first], &record[second]]).map_err(|problem| {
            // The reader's own line count lags by one where lines end in CRLF.
            let start = record.position().map_or(0, |position| position.byte() as usize);
            Error::line(path, line_at(&text, start + 1), problem)
        })
    };
    reader.records().map(row).collect()
}

fn read_folder(folder: &Path) -> Result<Vec<SentencePair>, Error> {
    let mut pairs = Vec::new();
    for path in files_ending(folder, ".labels")? {
        let side = |ending: &str| {
            let mut name = path.with_extension("").into_os_string();
            name.push(ending);
            read_text(Path::new(&name))
        };
        let (labels, firsts, seconds) = (read_text(&path)?, side("_s1.txt")?, side("_s2.txt")?);
        let count = labels.lines().count();
        if firsts.lines().count() != count || seconds.lines().count() != count {
            return Err(Error::unsuitable(&path, "it and its sentence files differ in length"));
        }
        let sentences = firsts.lines().zip(seconds.lines());
        for ((line, label), sentences) in (1..).zip(labels.lines()).zip(sentences) {
            pairs.push(pair(label, sentences.into()).map_err(|why| Error::line(&path, line, why))?);
        }
    }
    Ok(pairs)
}
