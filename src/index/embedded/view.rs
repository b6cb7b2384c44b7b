//! One commit of an index in a folder.

use std::fs;
use std::ops::Range;
use std::sync::Arc;

use tantivy::termdict::TermStreamer;
use tantivy::{DocId, Index, IndexMeta};
use walkdir::WalkDir;

use super::contain::contain;
use super::directory::Folder;
use super::layout::{Generation, META};
use super::look_ups::{LookUps, holder_of};
use super::record::{Payload, Record};
use super::schema::{self, FIELDS};
use super::segment::{Segment, damaged_files, read_error};
use super::tables::TableReader;
use crate::index::content::StoredChunk;
use crate::index::storage::Entries;
use crate::index::terms::Term;
use crate::index::{
    Address, Catalogue, ContentHash, Entry, Error, Hits, ImportedLexicon, LexiconCopy, Place,
    Postings, Result, Sound, Status, View,
};
use crate::lexicon::Table;

pub(super) struct EmbeddedView {
    pub generation: Generation,
    status: Status,
    fingerprint: Option<(u64, Vec<u8>)>,
    segments: Vec<Segment>,
    look_ups: LookUps,
    tables: TableReader,
}

/// Tantivy's last commit, and what it says.
pub(super) fn last_commit(folder: Folder) -> Result<(Index, IndexMeta, Payload)> {
    let index = contain(META, || Index::open(folder).map_err(read_error))?;
    let meta = contain(META, || index.load_metas().map_err(read_error))?;
    let is_ours = meta.schema == FIELDS.schema && meta.index_settings == schema::settings();
    let last_delete = meta.segments.iter().filter_map(|segment| segment.delete_opstamp()).max();
    let is_sane = last_delete <= Some(meta.opstamp)
        && meta.segments.iter().all(|segment| segment.num_deleted_docs() <= segment.max_doc());
    match meta.payload.as_deref().and_then(Payload::decode) {
        Some(payload) if is_ours && is_sane => Ok((index, meta, payload)),
        _ => Err(Error::Damaged(format!("{META} is not what was committed"))),
    }
}

impl EmbeddedView {
    pub fn open(generation: &Generation) -> Result<Self> {
        let fingerprint = generation.layout.fingerprint();
        let (index, meta, Payload { commit, summary }) =
            last_commit(Folder::of(generation)?.for_look_ups())?;
        let segments = meta.segments.iter().map(|segment| Segment::open(&index, segment));
        let location = generation.layout.location();
        Ok(Self {
            generation: generation.clone(),
            status: Status { location, generation: generation.number, commit, summary },
            fingerprint: fingerprint.filter(|&(number, _)| number == generation.number),
            segments: segments.collect::<Result<_>>()?,
            look_ups: LookUps::default(),
            tables: TableReader::new(generation),
        })
    }

    /// Checks every checksum, and opens the commit if its segments pass.
    pub fn open_validated(generation: &Generation) -> Result<Sound> {
        let (index, meta, _) = last_commit(Folder::of(generation)?)?;
        let mut damage = Vec::new();
        for segment in &meta.segments {
            damage.extend(damaged_files(&index, segment)?);
        }
        Ok(if damage.is_empty() { Ok(Arc::new(Self::open(generation)?)) } else { Err(damage) })
    }

    /// The segment that holds a text, and its chunks there in order.
    fn locate(&self, content: ContentHash) -> Result<Option<(&Segment, Vec<DocId>)>> {
        contain("the list of texts", || {
            for segment in &self.segments {
                let docs = segment.find(&segment.contents, &content.0)?;
                if !docs.is_empty() {
                    return Ok(Some((segment, docs)));
                }
            }
            Ok(None)
        })
    }
}

impl Postings for EmbeddedView {
    fn chunk_count(&self) -> u64 {
        let live: u64 = self.segments.iter().map(|segment| u64::from(segment.live_count())).sum();
        live.saturating_sub(self.status.summary.documents + self.status.summary.unread)
    }

    fn hits(&self, terms: &[Term], cap: usize) -> Result<Hits> {
        self.look_ups.hits(&self.segments, terms, cap)
    }

    fn place(&self, address: Address) -> Result<Place> {
        let (segment, doc) = holder_of(address);
        contain("a chunk's place", || self.segments[segment].place(doc))
    }
}

impl Catalogue for EmbeddedView {
    fn status(&self) -> &Status {
        &self.status
    }

    fn entries(&self, after: Option<&str>) -> Entries<'_> {
        let after = after.map(str::to_owned);
        let mut walk = IdWalk { segments: &self.segments, after, streams: None };
        Box::new(std::iter::from_fn(move || {
            let next = contain("the list of ids", || walk.next());
            if next.is_err() {
                walk.streams = Some(Vec::new());
            }
            next.transpose()
        }))
    }

    fn text(&self, content: ContentHash) -> Result<String> {
        StoredChunk::whole_text(&self.chunks(content, 0..u32::MAX)?, content)
    }

    fn lexicon_copy(&self, lexicon: &ImportedLexicon) -> Result<LexiconCopy> {
        self.generation.read_lexicon(lexicon)
    }
}

impl View for EmbeddedView {
    fn is_current(&self) -> bool {
        self.fingerprint.is_some() && self.generation.layout.fingerprint() == self.fingerprint
    }

    fn entry(&self, id: &str) -> Result<Option<Entry>> {
        contain("the list of ids", || {
            for segment in &self.segments {
                if let Some(&doc) = segment.find(&segment.ids, id.as_bytes())?.first() {
                    let entry = segment.entry(doc)?;
                    let wrong = || segment.damaged("has an id that points to another's entry");
                    return (entry.id == id).then_some(Some(entry)).ok_or_else(wrong);
                }
            }
            Ok(None)
        })
    }

    fn holders(&self, content: ContentHash) -> Result<Vec<Entry>> {
        contain("the list of holders", || {
            let mut holders = Vec::new();
            for segment in &self.segments {
                for doc in segment.find(&segment.holds, &content.0)? {
                    holders.push(segment.entry(doc)?);
                }
            }
            Ok(holders)
        })
    }

    fn has_content(&self, content: ContentHash) -> Result<bool> {
        Ok(self.locate(content)?.is_some())
    }

    fn chunks(&self, content: ContentHash, range: Range<u32>) -> Result<Vec<StoredChunk>> {
        let missing = || Error::Damaged(format!("text {content} is missing or incomplete"));
        let (segment, docs) = self.locate(content)?.ok_or_else(missing)?;
        let chunk_count = docs.len() as u32;
        let load = |ordinal: u32| match segment.record(docs[ordinal as usize])? {
            Record::Chunk(chunk) if chunk.place() == (Place { content, ordinal, chunk_count }) => {
                Ok(chunk)
            }
            _ => Err(missing()),
        };
        let range = range.start..range.end.min(chunk_count);
        if range.is_empty() { Err(missing()) } else { range.map(load).collect() }
    }

    fn sizes(&self) -> Result<Vec<(&'static str, u64)>> {
        let size = |folder, endings: &[&str]| {
            let files = WalkDir::new(folder).into_iter().flatten().filter(|file| {
                let name = file.file_name().to_string_lossy();
                file.file_type().is_file() && endings.iter().any(|ending| name.ends_with(ending))
            });
            files.filter_map(|file| fs::metadata(file.path()).ok()).map(|file| file.len()).sum()
        };
        let tantivy = |endings| size(self.generation.tantivy(), endings);
        Ok(vec![
            ("stored text", tantivy(&[".store"])),
            ("term dictionary", tantivy(&[".term"])),
            ("postings", tantivy(&[".idx", ".pos"])),
            ("other tantivy files", tantivy(&[".fast", ".fieldnorm", ".del", ".json"])),
            ("sled", size(self.generation.sled(), &[""])),
            ("imported lexicons", size(self.generation.lexicons(), &[""])),
        ])
    }

    fn segment_count(&self) -> usize {
        self.segments.len()
    }

    fn warm(&self) {
        self.tables.warm();
    }

    fn stored_sentences(&self, content: ContentHash, range: Range<u32>) -> Option<Vec<u32>> {
        self.tables.sentences(content, range)
    }

    fn stored_import(&self, lexicon: &ImportedLexicon) -> Option<Table> {
        self.tables.import(lexicon.hash)
    }

    fn stored_builtin(&self, table: &Table) -> Option<Table> {
        self.tables.builtin(table)
    }
}

/// The segments' id dictionaries, merged into one order.
struct IdWalk<'a> {
    segments: &'a [Segment],
    after: Option<String>,
    /// Those not yet exhausted, each standing on its next id.
    streams: Option<Vec<(&'a Segment, TermStreamer<'a>)>>,
}

impl IdWalk<'_> {
    fn next(&mut self) -> Result<Option<Entry>> {
        if self.streams.is_none() {
            let streams = self.streams.insert(Vec::new());
            for segment in self.segments {
                let range = segment.ids.terms().range();
                let range = self.after.iter().fold(range, |range, after| range.gt(after));
                let mut stream = range.into_stream().map_err(|error| segment.damaged(error))?;
                if stream.advance() {
                    streams.push((segment, stream));
                }
            }
        }
        let streams = self.streams.get_or_insert_default();
        while let Some(least) = (0..streams.len()).min_by_key(|&at| streams[at].1.key()) {
            let (segment, stream) = &mut streams[least];
            let mut live = None;
            segment.each_live(&segment.ids, stream.value(), |doc| live = Some(doc))?;
            let entry = live.map(|doc| segment.entry(doc)).transpose()?;
            if !stream.advance() {
                streams.swap_remove(least);
            }
            if entry.is_some() {
                return Ok(entry);
            }
        }
        Ok(None)
    }
}
