//! One commit of an index in OpenSearch. The cluster holds nothing open for it, so it outlives the
//! loss of a node: every search simply asks for the records that the commit shows.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::client::Client;
use super::head::{Commit, Head};
use super::postings::Addresses;
use super::records::{self, Kind, PAGE, all_of, keyed, listing, pages};
use crate::index::content::StoredChunk;
use crate::index::storage::Entries;
use crate::index::{
    Catalogue, ContentHash, Entry, Error, ImportedLexicon, LexiconCopy, Place, Result, Status, View,
};

/// Entries that are remembered, since an ingest asks for each one several times in a row.
const RECENT_ENTRIES: usize = 1_024;

/// Parts of a lexicon in one reply.
const LEXICON_PAGE: usize = 16;

/// Every key in a generation that one writer has filled from empty. It spares a first ingest, or a
/// rebuild, two round trips for each document.
pub(super) type AllKeys = Arc<Mutex<FxHashSet<ContentHash>>>;

/// Who is looking.
pub(super) enum Viewer {
    /// Its commit may be erased under it.
    Reader,
    /// It holds the lease, so nothing changes under it.
    Writer(Option<AllKeys>),
}

pub(super) struct ClusterView {
    pub client: Arc<Client>,
    pub commit: Commit,
    pub addresses: Mutex<Addresses>,
    status: Status,
    viewer: Viewer,
    recent: Mutex<FxHashMap<ContentHash, Option<Entry>>>,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ClusterView {
    pub fn new(client: Arc<Client>, commit: Commit, viewer: Viewer) -> Self {
        let status = Status {
            location: client.endpoint.location(),
            generation: commit.generation,
            commit: commit.number,
            summary: commit.summary.clone(),
        };
        let (addresses, recent) = Default::default();
        Self { client, commit, addresses, status, viewer, recent }
    }

    /// Matches what `query` does among the records of this commit.
    pub fn visible(&self, query: Value) -> Value {
        all_of([query, self.commit.visible()])
    }

    pub fn search(&self, key: Option<ContentHash>, request: &Value) -> Result<Value> {
        match records::search(&self.client, &self.commit.index, key, request) {
            Err(Error::Damaged(how)) => Err(self.damaged(how)),
            found => found,
        }
    }

    /// Fails if records of this commit may have been erased. An erasure is announced before it
    /// begins, so whatever was read before this succeeds was complete.
    pub fn ensure_whole(&self) -> Result<()> {
        let is_whole =
            |head: Head| head.horizon <= self.commit.stamp && head.keeps(&self.commit.index);
        if matches!(self.viewer, Viewer::Writer(_))
            || Head::read(&self.client)?.is_some_and(|(head, _)| is_whole(head))
        {
            return Ok(());
        }
        Err(Error::Storage(format!(
            "documents were erased from {} while it was being read; run the command again",
            self.status.location
        )))
    }

    /// The error for a missing record, which is damage unless an erasure explains it.
    pub fn damaged(&self, how: String) -> Error {
        self.ensure_whole().err().unwrap_or(Error::Damaged(how))
    }

    /// Fails unless the commit has as many chunks as its writers added up.
    pub fn check_chunk_count(&self) -> Result<()> {
        let counted = self.total(self.visible(json!({"term": {"kind": Kind::Chunk}})))?;
        match self.commit.chunks {
            stated if stated == counted => Ok(()),
            stated => {
                Err(self.damaged(format!("{stated} chunks were stored, but {counted} are there")))
            }
        }
    }

    /// Fails if there are too few records of any sort, as when a lost shard has been replaced by an
    /// empty one. It costs the cluster no search.
    pub fn check_size(&self) -> Result<()> {
        let summary = &self.commit.summary;
        let least = self.commit.chunks + summary.documents + summary.unread;
        match least.saturating_sub(self.total(json!({"match_all": {}}))?) {
            0 => Ok(()),
            missing => Err(self.damaged(format!("it is short of records by {missing} or more"))),
        }
    }

    fn total(&self, query: Value) -> Result<u64> {
        let found =
            self.search(None, &json!({"query": query, "size": 0, "track_total_hits": true}))?;
        found["hits"]["total"]["value"].as_u64().ok_or_else(|| self.client.unexpected())
    }

    /// Whether it is known, without asking, that no record has this key.
    fn lacks(&self, key: ContentHash) -> bool {
        matches!(&self.viewer, Viewer::Writer(Some(keys)) if !lock(keys).contains(&key))
    }

    /// The records of one key that are numbered within `range`, in order.
    fn parts(&self, kind: Kind, key: ContentHash, range: Range<u32>) -> Result<Vec<Value>> {
        if self.lacks(key) {
            return Ok(Vec::new());
        }
        let within = json!({"range": {"part": {"gte": range.start, "lt": range.end}}});
        let size = if kind == Kind::Lexicon { LEXICON_PAGE } else { PAGE };
        let query = self.visible(all_of([keyed(kind, &[key]), within]));
        let request = json!({"query": query, "size": size, "sort": ["part"], "_source": ["body"]});
        pages(request, |request| self.search(Some(key), request)).collect()
    }

    fn entries_where(&self, query: Value) -> Entries<'_> {
        let mut request = listing(self.visible(query));
        (request["sort"], request["_source"]) = (json!(["id"]), json!(["body"]));
        let search = |request: &Value| {
            self.search(None, request).and_then(|found| self.ensure_whole().map(|()| found))
        };
        Box::new(pages(request, search).map(|hit| decode(&hit?)))
    }

    fn statistics(&self) -> Result<Value> {
        let path = format!("{}/_stats/store,segments", self.commit.index);
        Ok(self.client.success(self.client.get(&path)?)?["_all"].take())
    }
}

fn body(hit: &Value) -> &str {
    hit["_source"]["body"].as_str().unwrap_or_default()
}

fn decode<T: DeserializeOwned>(hit: &Value) -> Result<T> {
    let unreadable = |_| Error::Damaged(format!("the record {} is unreadable", hit["_id"]));
    serde_json::from_str(body(hit)).map_err(unreadable)
}

impl Catalogue for ClusterView {
    fn status(&self) -> &Status {
        &self.status
    }

    fn entries(&self, after: Option<&str>) -> Entries<'_> {
        let later = after.map(|after| json!({"range": {"id": {"gt": after}}}));
        self.entries_where(all_of(
            later.into_iter().chain([json!({"term": {"kind": Kind::Entry}})]),
        ))
    }

    fn text(&self, content: ContentHash) -> Result<String> {
        StoredChunk::whole_text(&self.chunks(content, 0..u32::MAX)?, content)
    }

    fn lexicon_copy(&self, lexicon: &ImportedLexicon) -> Result<LexiconCopy> {
        let parts = self.parts(Kind::Lexicon, lexicon.hash, 0..u32::MAX)?;
        self.ensure_whole()?;
        // A part that does not decode makes the whole fail its hash.
        let bytes = parts.iter().filter_map(|part| BASE64_STANDARD.decode(body(part)).ok());
        LexiconCopy::checked(bytes.flatten().collect(), lexicon)
    }
}

impl View for ClusterView {
    fn is_current(&self) -> bool {
        let is_same =
            |live: Commit| live.index == self.commit.index && live.stamp == self.commit.stamp;
        let live = Head::read(&self.client).ok().flatten().and_then(|(head, _)| head.live);
        live.is_some_and(is_same) && !lock(&self.addresses).is_full()
    }

    fn entry(&self, id: &str) -> Result<Option<Entry>> {
        let key = ContentHash::of(id);
        if let Some(entry) = lock(&self.recent).get(&key) {
            return Ok(entry.clone());
        }
        let entry = self.parts(Kind::Entry, key, 0..1)?.first().map(decode).transpose()?;
        self.ensure_whole()?;
        let mut recent = lock(&self.recent);
        if recent.len() >= RECENT_ENTRIES {
            recent.clear();
        }
        recent.insert(key, entry.clone());
        Ok(entry)
    }

    fn holders(&self, content: ContentHash) -> Result<Vec<Entry>> {
        self.entries_where(json!({"term": {"holds": content}})).collect()
    }

    fn has_content(&self, content: ContentHash) -> Result<bool> {
        let first = self.parts(Kind::Chunk, content, 0..1)?;
        self.ensure_whole().map(|()| !first.is_empty())
    }

    fn chunks(&self, content: ContentHash, range: Range<u32>) -> Result<Vec<StoredChunk>> {
        let parts = self.parts(Kind::Chunk, content, range.clone())?;
        let chunks: Vec<StoredChunk> = parts.iter().map(decode).collect::<Result<_>>()?;
        let chunk_count = chunks.first().map_or(0, |chunk| chunk.chunk_count);
        let place = |ordinal| Place { content, ordinal, chunk_count };
        let wanted = (range.start..range.end.min(chunk_count)).map(place);
        if chunks.is_empty() || chunks.iter().map(StoredChunk::place).ne(wanted) {
            return Err(self.damaged(format!("text {content} is missing or incomplete")));
        }
        Ok(chunks)
    }

    fn sizes(&self) -> Result<Vec<(&'static str, u64)>> {
        let statistics = self.statistics()?;
        let size = |copies| statistics[copies]["store"]["size_in_bytes"].as_u64().unwrap_or(0);
        let (primaries, total) = (size("primaries"), size("total"));
        Ok(vec![("primary shards", primaries), ("replicas", total.saturating_sub(primaries))])
    }

    fn segment_count(&self) -> usize {
        let count =
            self.statistics().ok().and_then(|it| it["primaries"]["segments"]["count"].as_u64());
        count.unwrap_or(0) as usize
    }
}
