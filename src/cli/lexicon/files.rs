//! The files that `lexicon import PATH` means, in UTF-8.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use cribcheck::index::LexiconFiles;
use cribcheck::lexicon::{Import, ImportError, ImportFormat};
use walkdir::WalkDir;

/// How much of a file in a folder is read to tell its format.
const SAMPLE_BYTES: usize = 8192;

/// The name of a file or folder, even one that was given as `.`.
pub fn name_of(path: &Path) -> String {
    let resolved = path.canonicalize().unwrap_or_default();
    let name = path.file_name().or(resolved.file_name());
    name.unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub fn read(path: &Path) -> anyhow::Result<LexiconFiles> {
    if !path.is_dir() {
        return Ok(vec![(name_of(path), text(path, Import::MOST_BYTES + 1)?.into())]);
    }
    let (mut files, mut room) = (LexiconFiles::new(), Import::MOST_BYTES + 1);
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
        let file = entry?.into_path();
        let context = || file.display().to_string();
        if file.is_file() && is_wordnet(&file).with_context(context)? {
            let content = text(&file, room).with_context(context)?;
            room = room.saturating_sub(content.len());
            files.push((file.strip_prefix(path)?.to_string_lossy().into_owned(), content.into()));
        }
    }
    ensure!(!files.is_empty(), "no wordnet is in that folder; name a list of synonyms by its file");
    Ok(files)
}

/// A folder's other files would pass for lists of synonyms, as any line with a comma does.
fn is_wordnet(file: &Path) -> anyhow::Result<bool> {
    // The Marathi WordNet repeats its index in one file a part of speech.
    let is_repeat = name_of(file).starts_with("idx") && file.with_file_name("index_txt").exists();
    let format = ImportFormat::of(&decode(&start(file, SAMPLE_BYTES)?));
    // Any table of numbers looks like hypernyms, and IndoWordNet has others for other relations.
    let is_other_table =
        format == ImportFormat::Hypernyms && !name_of(file).to_lowercase().contains("hypernym");
    Ok(!is_repeat && !is_other_table && format != ImportFormat::Groups)
}

fn text(file: &Path, room: usize) -> anyhow::Result<String> {
    let bytes = start(file, room)?;
    ensure!(bytes.len() < room, ImportError::TooLarge);
    Ok(decode(&bytes))
}

fn start(file: &Path, length: usize) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(file)?.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// UTF-8, or UTF-16 with a byte order mark. The import names the line of any other byte.
fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
