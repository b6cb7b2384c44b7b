//! What can still be read of a damaged generation.
//!
//! Every stored record describes itself and has a checksum, so the `.store` files are enough. The
//! commit and the `.del` files only say which of the records were live.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use rustc_hash::FxHashSet;
use tantivy::directory::{Directory, ManagedDirectory};
use tantivy::fastfield::AliveBitSet;
use tantivy::store::StoreReader;
use tantivy::{DocId, HasLen};

use super::contain::contain;
use super::directory::Folder;
use super::layout::Generation;
use super::record::Record;
use super::segment::{read_error, read_record};
use super::view::last_commit;
use crate::index::files::names_in;
use crate::index::storage::Entries;
use crate::index::{
    Catalogue, ContentHash, Entry, Error, ImportedLexicon, LexiconCopy, Result, Revision, Status,
};
use crate::read::Reading;

/// Unreadable records in a row after which a store of unknown length is taken to have ended.
const LONGEST_GAP: DocId = 4096;

/// A store, and a document in it.
type Location = (usize, DocId);

pub(super) struct Salvage {
    generation: Generation,
    status: Status,
    stores: Vec<StoreReader>,
    /// Each text's chunks, with `None` for those that are lost.
    texts: BTreeMap<ContentHash, Vec<Option<Location>>>,
    entries: BTreeMap<String, (u64, Entry)>,
    losses: Vec<String>,
}

impl Salvage {
    /// What is left, and a sentence for each loss.
    pub fn of(generation: &Generation) -> Result<(Self, Vec<String>)> {
        let folder = Folder::of(generation)?;
        let names = folder.segment_files();
        let commit = last_commit(folder.clone()).ok();
        let directory = ManagedDirectory::wrap(Box::new(folder)).map_err(read_error)?;
        let location = generation.layout.location();
        let mut salvage = Self {
            generation: generation.clone(),
            status: Status { location, generation: generation.number, ..Status::default() },
            stores: Vec::new(),
            texts: BTreeMap::new(),
            entries: BTreeMap::new(),
            losses: Vec::new(),
        };

        let present: Vec<_> = names.iter().filter_map(|name| name.strip_suffix(".store")).collect();
        let committed = commit.as_ref().map(|(_, meta, _)| &meta.segments[..]).unwrap_or_default();
        let committed: Vec<_> =
            committed.iter().map(|segment| segment.id().uuid_string()).collect();
        // If the commit names a store that is not there, the name may be what is damaged.
        let is_trusted =
            commit.is_some() && committed.iter().all(|id| present.contains(&id.as_str()));
        for segment in present.iter().filter(|id| !is_trusted || committed.iter().any(|c| c == *id))
        {
            let alive = salvage.alive(&directory, &names, segment);
            salvage.scan(&directory, segment, alive);
        }
        for segment in committed.iter().filter(|id| !present.contains(&id.as_str())) {
            salvage.losses.push(format!("{segment}.store is missing, and its texts are lost"));
        }
        if !is_trusted {
            let doubt = "the last commit cannot be trusted, so documents that were removed with \
                         --defer, or never committed, may be present";
            salvage.losses.push(doubt.into());
        }

        let summary = commit.map(|(_, _, payload)| payload.summary);
        let found =
            salvage.entries.values().filter(|(_, entry)| !entry.revisions.is_empty()).count();
        let lost =
            summary.as_ref().map_or(0, |summary| summary.documents.saturating_sub(found as u64));
        if lost > 0 {
            salvage.losses.push(format!("the ids and metadata of {lost} documents are lost"));
        }
        salvage.status.summary.model = summary.as_ref().and_then(|summary| summary.model.clone());
        salvage.adopt_orphans();
        salvage.patch_entries();
        salvage.find_lexicons(summary.map(|summary| summary.lexicons));
        let losses = std::mem::take(&mut salvage.losses);
        Ok((salvage, losses))
    }

    /// The newest intact list of a segment's live documents.
    fn alive(
        &mut self,
        directory: &ManagedDirectory,
        names: &[String],
        segment: &str,
    ) -> Option<AliveBitSet> {
        let opstamp = |name: &str| {
            name.strip_prefix(segment)?.strip_prefix('.')?.strip_suffix(".del")?.parse::<u64>().ok()
        };
        // One newer than the commit is from a write that crashed, and its deletions never happened.
        let committed =
            Folder::of(&self.generation).and_then(last_commit).ok().and_then(|(_, meta, _)| {
                let segment =
                    meta.segments.iter().find(|meta| meta.id().uuid_string() == segment)?;
                Some(segment.delete_opstamp())
            });
        let newest =
            committed.unwrap_or_else(|| names.iter().filter_map(|name| opstamp(name)).min())?;
        let name = format!("{segment}.{newest}.del");
        let read = || {
            let path = Path::new(&name);
            let bytes =
                directory.validate_checksum(path).ok()?.then(|| directory.open_read(path))?;
            Some(AliveBitSet::open(bytes.ok()?.read_bytes().ok()?))
        };
        let alive = contain(&name, || Ok(read())).ok().flatten();
        if alive.is_none() {
            self.losses.push(format!("{name} is unreadable, so removed documents may be present"));
        }
        alive
    }

    fn scan(&mut self, directory: &ManagedDirectory, segment: &str, alive: Option<AliveBitSet>) {
        let name = format!("{segment}.store");
        let open = || {
            let file = directory.open_read(Path::new(&name)).map_err(|e| read_error(e.into()))?;
            let most = file.len().min(DocId::MAX as usize) as DocId;
            Ok((StoreReader::open(file, 1).map_err(|error| read_error(error.into()))?, most))
        };
        let Ok((store, most)) = contain(&name, open) else {
            return self.losses.push(format!("{name} cannot be opened, and its texts are lost"));
        };
        let is_live = |doc| {
            alive
                .as_ref()
                .is_none_or(|alive| doc < alive.bitset().max_value() && alive.is_alive(doc))
        };
        let mut last_read = 0;
        for doc in 0..most {
            let Some(record) = read_record(&store, doc) else {
                if doc - last_read > LONGEST_GAP {
                    break;
                }
                continue;
            };
            last_read = doc;
            match record {
                _ if !is_live(doc) => {}
                Record::Chunk(chunk) => {
                    let chunks = self.texts.entry(chunk.content).or_default();
                    chunks.resize(chunk.chunk_count.max(chunk.ordinal + 1) as usize, None);
                    chunks[chunk.ordinal as usize] = Some((self.stores.len(), doc));
                }
                Record::Entry(commit, entry) => {
                    if self.entries.get(&entry.id).is_none_or(|&(other, _)| other < commit) {
                        self.entries.insert(entry.id.clone(), (commit, entry));
                    }
                }
            }
        }
        self.stores.push(store);
    }

    /// Gives an id to each text whose entry is lost.
    fn adopt_orphans(&mut self) {
        let revisions = self.entries.values().flat_map(|(_, entry)| &entry.revisions);
        let held: FxHashSet<_> = revisions.map(|revision| revision.content).collect();
        for &content in self.texts.keys().filter(|content| !held.contains(content)) {
            let mut entry = Entry::blank(format!("recovered/{content}"));
            entry.revisions.push(Revision {
                number: 1,
                content,
                raw_sha256: String::new(),
                ingested: Timestamp::now(),
                words: 0,
                bytes: 0,
                metadata: BTreeMap::new(),
                reading: Reading::default(),
            });
            self.losses.push(format!("a text whose id is lost is saved as {}", entry.id));
            self.entries.insert(entry.id.clone(), (0, entry));
        }
    }

    /// Drops the revisions whose text is lost, and marks those that have lost a part.
    fn patch_entries(&mut self) {
        for (id, (_, entry)) in &mut self.entries {
            let latest = entry.latest().map(|latest| latest.number);
            entry.revisions.retain_mut(|revision| {
                let chunks = self.texts.get(&revision.content).map_or(&[][..], Vec::as_slice);
                let (kept, number) = (chunks.iter().flatten().count(), revision.number);
                if kept == 0 {
                    self.losses.push(format!("{id}: revision {number} is lost"));
                } else if kept < chunks.len() {
                    let loss =
                        format!("{} of its {} parts are lost", chunks.len() - kept, chunks.len());
                    self.losses.push(format!("{id}: revision {number} is saved, but {loss}"));
                    // Without the hash of its file, ingesting the file again restores it.
                    revision.raw_sha256.clear();
                    let problems = vec![format!("the index was damaged, and {loss}")];
                    revision.reading = Reading { problems, ..Reading::default() };
                }
                kept > 0
            });
            if entry.latest().map(|latest| latest.number) != latest {
                let cause = "its text was lost when the index was damaged".to_owned();
                entry.failure = Some(crate::index::Failure { cause, time: Timestamp::now() });
            }
        }
    }

    fn find_lexicons(&mut self, committed: Option<Vec<ImportedLexicon>>) {
        let unnamed = |file: &String| {
            let copy = LexiconCopy(std::fs::read(self.generation.lexicons().join(file)).ok()?);
            let name = copy.files().ok()?.first()?.0.clone();
            Some(copy.describe(name, Timestamp::now()).ok()?.0)
        };
        let on_disk = || names_in(&self.generation.lexicons()).iter().filter_map(unnamed).collect();
        for lexicon in committed.unwrap_or_else(on_disk) {
            match self.generation.read_lexicon(&lexicon) {
                Ok(_) => self.status.summary.lexicons.push(lexicon),
                Err(_) => self.losses.push(format!("the lexicon {} is lost", lexicon.name)),
            }
        }
    }
}

impl Catalogue for Salvage {
    fn status(&self) -> &Status {
        &self.status
    }

    fn entries(&self, after: Option<&str>) -> Entries<'_> {
        let after = after.map(str::to_owned);
        let entries = self.entries.values().map(|(_, entry)| entry);
        Box::new(entries.filter(move |entry| Some(&entry.id) > after.as_ref()).cloned().map(Ok))
    }

    /// A blank line stands for each lost chunk, so the text may not have the hash asked for.
    fn text(&self, content: ContentHash) -> Result<String> {
        let chunk = |location: &Option<Location>| match *location {
            None => Ok("\n\n".to_owned()),
            Some((store, doc)) => match read_record(&self.stores[store], doc) {
                Some(Record::Chunk(chunk)) => Ok(chunk.text),
                _ => Err(Error::Damaged(format!("text {content} changed while it was read"))),
            },
        };
        self.texts.get(&content).into_iter().flatten().map(chunk).collect()
    }

    fn lexicon_copy(&self, lexicon: &ImportedLexicon) -> Result<LexiconCopy> {
        self.generation.read_lexicon(lexicon)
    }
}
