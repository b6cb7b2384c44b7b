//! All that an index holds as plain files, and back. `docs/index.md` describes the files.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::pipeline::{self, Stop};
use super::rebuild::{Transfer, transfer_lexicon};
use super::{Engine, IngestEvent, IngestSummary};
use crate::index::files::{make_private_folder, names_in, write_atomically};
use crate::index::{Entry, Error, Finish, ImportedLexicon, LexiconCopy, Result, Summary};

const MANIFEST: &str = "cribcheck-export.json";
const DOCUMENTS: &str = "documents.jsonl";
const LEXICONS: &str = "lexicons";

/// The version of the export's own layout, which does not follow the index's.
const EXPORT_FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    export_format: u32,
    /// The xxh3 of the documents file; absent until the export is complete.
    checksum: Option<String>,
    summary: Summary,
    /// The original names of each lexicon's files.
    lexicon_files: Vec<Vec<String>>,
}

/// One id, with the text of each revision in order.
#[derive(Serialize, Deserialize)]
struct Line {
    #[serde(flatten)]
    entry: Entry,
    texts: Vec<String>,
}

/// Whether `path` is a folder that [`Engine::export`] wrote.
pub fn is_export(path: &Path) -> bool {
    path.join(MANIFEST).is_file()
}

impl Engine {
    /// Writes every document, revision and imported lexicon into a new or empty folder, after
    /// checking them. `progress` gets the bytes done and the total.
    pub fn export(&self, folder: &Path, mut progress: impl FnMut(u64, u64)) -> Result<Summary> {
        self.ensure_exists()?;
        if !names_in(folder).is_empty() {
            let folder = folder.display();
            return Err(Error::Refused(format!("{folder} is not empty; export to a new folder")));
        }
        let view = self.sound_view()?.map_err(|damage| Error::Damaged(damage.join("; ")))?;
        let summary = view.status().summary.clone();
        make_private_folder(folder).map_err(Error::at(folder))?;
        let mut manifest =
            Manifest { export_format: EXPORT_FORMAT, summary, ..Manifest::default() };
        manifest.write(folder)?;

        for (number, lexicon) in manifest.summary.lexicons.iter().enumerate() {
            let files = view.lexicon_copy(lexicon)?.files()?;
            fs::create_dir_all(folder.join(LEXICONS)).map_err(Error::at(folder))?;
            for (position, (name, bytes)) in files.iter().enumerate() {
                write_atomically(&lexicon_file(folder, number, position, name), bytes)?;
            }
            manifest.lexicon_files.push(files.into_iter().map(|(name, _)| name).collect());
        }

        let path = folder.join(DOCUMENTS);
        let mut file = BufWriter::new(File::create_new(&path).map_err(Error::at(&path))?);
        let (mut checksum, mut done) = (Xxh3::new(), 0);
        for entry in view.entries(None) {
            let entry = entry?;
            let texts = entry.revisions.iter().map(|revision| view.text(revision.content));
            let line = Line { texts: texts.collect::<Result<_>>()?, entry };
            let mut bytes = serde_json::to_vec(&line).expect("an entry always serialises");
            bytes.push(b'\n');
            checksum.update(&bytes);
            file.write_all(&bytes).map_err(Error::at(&path))?;
            done += line.texts.iter().map(|text| text.len() as u64).sum::<u64>();
            progress(done, manifest.summary.text_bytes);
        }
        file.flush().and_then(|()| file.get_ref().sync_all()).map_err(Error::at(&path))?;
        manifest.checksum = Some(format!("{:016x}", checksum.digest()));
        manifest.write(folder)?;
        Ok(manifest.summary)
    }

    /// Adds all that an export holds, with its revision numbers and times. In an empty index that
    /// restores the original exactly. An export that is damaged is refused before anything changes.
    pub fn restore(
        &self,
        folder: &Path,
        stop: &Stop,
        mut progress: impl FnMut(IngestEvent<'_>),
    ) -> Result<IngestSummary> {
        let manifest = Manifest::read(folder)?;
        let lexicons = manifest.lexicons(folder)?;
        let path = folder.join(DOCUMENTS);
        let lines =
            || Ok(BufReader::new(File::open(&path).map_err(Error::at(&path))?).split(b'\n'));
        let mut checksum = Xxh3::new();
        for line in lines()? {
            checksum.update(line.map_err(Error::at(&path))?.trim_ascii_end());
            checksum.update(b"\n");
        }
        if manifest.checksum != Some(format!("{:016x}", checksum.digest())) {
            return Err(unusable(folder, "it is incomplete, or has been changed"));
        }

        let mut ledger = self.ledger("restore")?;
        ledger.offer_model(manifest.summary.model.as_ref());
        for (lexicon, copy) in &lexicons {
            transfer_lexicon(&mut ledger, lexicon, copy)?;
        }
        let sized = lines()?.map(|line| {
            let size = line.as_ref().map_or(0, |line| line.len() as u64);
            (line, size)
        });
        let prepare = |line: std::io::Result<Vec<u8>>| {
            let line = line.map_err(Error::at(&path))?;
            let Line { entry, texts } =
                serde_json::from_slice(&line).map_err(|e| unusable(folder, e))?;
            let mut texts = texts.into_iter();
            Transfer::new(entry, |_| {
                texts.next().ok_or_else(|| unusable(folder, "a text is missing"))
            })
        };
        let mut summary = IngestSummary::default();
        let consume = |next: Option<(Result<Transfer>, u64)>| {
            let Some((transfer, size)) = next else { return Ok(()) };
            if let Some(change) = transfer?.put(&mut ledger)? {
                summary.count(change);
            }
            progress(IngestEvent::Advanced(size));
            ledger.commit_if_due().map(drop)
        };
        summary.is_stopped = !pipeline::run(sized, stop, prepare, consume)?;
        ledger.finish(Finish { hurry: summary.is_stopped, ..Finish::default() })?;
        progress(IngestEvent::Committed);
        Ok(summary)
    }
}

impl Manifest {
    fn write(&self, folder: &Path) -> Result<()> {
        let json = serde_json::to_vec_pretty(self).expect("a manifest always serialises");
        write_atomically(&folder.join(MANIFEST), &json)
    }

    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let json = fs::read(&path).map_err(Error::at(&path))?;
        let json: serde_json::Value =
            serde_json::from_slice(&json).map_err(|e| unusable(folder, e))?;
        if json["export_format"].as_u64() > Some(EXPORT_FORMAT.into()) {
            return Err(unusable(folder, "a newer cribcheck wrote it; upgrade cribcheck"));
        }
        serde_json::from_value(json).map_err(|error| unusable(folder, error))
    }

    fn lexicons(&self, folder: &Path) -> Result<Vec<(&ImportedLexicon, LexiconCopy)>> {
        let mut lexicons = Vec::new();
        for (number, lexicon) in self.summary.lexicons.iter().enumerate() {
            let mut files = Vec::new();
            for (position, name) in self.lexicon_files.get(number).into_iter().flatten().enumerate()
            {
                let path = lexicon_file(folder, number, position, name);
                files.push((name.clone(), fs::read(&path).map_err(Error::at(&path))?));
            }
            let changed =
                |_| unusable(folder, format!("the lexicon {} has been changed", lexicon.name));
            let copy = LexiconCopy::checked(LexiconCopy::of(&files).0, lexicon).map_err(changed)?;
            lexicons.push((lexicon, copy));
        }
        Ok(lexicons)
    }
}

/// Only harmless characters of the original name are kept, so it cannot lead out of the folder.
fn lexicon_file(folder: &Path, lexicon: usize, position: usize, name: &str) -> PathBuf {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default().chars();
    let name: String =
        last.filter(|c| c.is_ascii_alphanumeric() || "._-".contains(*c)).take(80).collect();
    folder.join(LEXICONS).join(format!("{}-{}-{name}", lexicon + 1, position + 1))
}

fn unusable(folder: &Path, why: impl std::fmt::Display) -> Error {
    Error::Refused(format!("the export in {} cannot be restored: {why}", folder.display()))
}
