//! The one writer of an index in OpenSearch. Records are made durable and searchable under a stamp
//! that no reader accepts yet; one write of the head then shows them all at once.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::bulk::Bulk;
use super::client::Client;
use super::head::Commit;
use super::lease::Lease;
use super::records::{self, Kind, PAGE, Record, all_of, keyed, listing, pages};
use super::view::{AllKeys, ClusterView, Viewer, lock};
use super::{generations, postings};
use crate::index::{
    Content, ContentHash, Entry, Error, Finish, ImportedLexicon, LexiconCopy, Result, Summary,
    View, Writer,
};
use crate::lexicon::Table;

/// How long the generation that a rebuild replaced is left for the readers that are still at it.
const GRACE: Duration = Duration::from_secs(3600);

const LEXICON_PART_BYTES: usize = 512 << 10;

/// Keys that are kept in memory, at about 30 bytes each, before the cluster is asked instead.
const MOST_KEYS: usize = 10_000_000;

pub(super) struct ClusterWriter {
    client: Arc<Client>,
    lease: Lease,
    committed: Commit,
    /// Whether the generation is a replacement that the head does not name yet.
    is_unpublished: bool,
    all_keys: Option<AllKeys>,
    stamp: u64,
    bulk: Bulk,
    added_chunks: u64,
    /// The keys whose committed records the next commit removes.
    retiring: BTreeMap<Kind, BTreeSet<ContentHash>>,
}

impl ClusterWriter {
    /// A writer of the live generation.
    pub fn open(client: &Arc<Client>, lease: Lease) -> Result<Self> {
        let mut head = lease.head()?;
        if head.replaced.as_ref().is_some_and(|&(_, since)| since + GRACE < Timestamp::now()) {
            head = lease.update(|head| head.replaced = None)?;
        }
        let live = head.live.clone().ok_or_else(|| Error::Missing(client.endpoint.location()))?;
        // A write to an index that is gone would make a new one, without the schema.
        if !generations::tidy(client, &head)?.contains(&live.index) {
            return Err(Error::Damaged(format!("the OpenSearch index {} is gone", live.index)));
        }
        Ok(Self::start(client, lease, live, head.stamp))
    }

    /// A writer of an empty generation.
    pub fn replacement(client: &Arc<Client>, lease: Lease) -> Result<Self> {
        let head = lease.head()?;
        generations::tidy(client, &head)?;
        let empty = Commit {
            index: generations::create(client, &head)?,
            generation: head.live.map_or(1, |live| live.generation + 1),
            stamp: head.stamp - 1,
            ..Commit::default()
        };
        let mut writer = Self::start(client, lease, empty, head.stamp);
        writer.is_unpublished = true;
        Ok(writer)
    }

    fn start(client: &Arc<Client>, lease: Lease, committed: Commit, stamp: u64) -> Self {
        Self {
            client: client.clone(),
            lease,
            all_keys: (committed.number == 0).then(AllKeys::default),
            committed,
            is_unpublished: false,
            stamp,
            bulk: Bulk::default(),
            added_chunks: 0,
            retiring: BTreeMap::new(),
        }
    }

    fn add(
        &mut self,
        kind: Kind,
        key: ContentHash,
        part: u32,
        body: String,
        found_by: Value,
    ) -> Result<()> {
        self.lease.is_stamp_used = true;
        if let Some(keys) = &self.all_keys {
            lock(keys).insert(key);
        }
        let record = Record { kind, key, part, added: self.stamp, body, found_by };
        self.bulk.create(&record.id(), &key.to_string(), &record);
        self.bulk.send_if_full(&self.client, &self.committed.index)
    }

    fn retire(&mut self, kind: Kind, key: ContentHash) {
        if self.all_keys.as_ref().is_none_or(|keys| lock(keys).contains(&key)) {
            self.lease.is_stamp_used = true;
            self.retiring.entry(kind).or_default().insert(key);
        }
    }

    /// Queues a write for each record that `query` matches, and counts them.
    fn for_each(&mut self, query: Value, write: impl Fn(&mut Bulk, &Value)) -> Result<u64> {
        let (client, index, mut count) = (&*self.client, &self.committed.index, 0);
        for hit in pages(listing(query), |request| records::search(client, index, None, request)) {
            write(&mut self.bulk, &hit?);
            self.bulk.send_if_full(client, index)?;
            count += 1;
        }
        Ok(count)
    }

    /// Sends what is queued, and has every copy of every shard show it.
    fn flush(&mut self) -> Result<()> {
        self.bulk.send(&self.client, &self.committed.index)?;
        self.client.on_every_shard(&self.committed.index, "_refresh")
    }

    fn publish(&mut self, keep_replaced: bool) -> Result<()> {
        // From here on the head may name it, even if the write seems to fail.
        self.is_unpublished = false;
        let published = self.lease.update(|head| {
            let old = head.live.replace(self.committed.clone()).map(|old| old.index);
            if keep_replaced {
                head.damaged.extend(old);
            } else {
                head.replaced = old.map(|index| (index, Timestamp::now()));
            }
        });
        published.map(drop)
    }

    /// Deletes what earlier commits showed, once their readers can tell that it is going.
    fn erase(&mut self) -> Result<()> {
        self.lease.update(|head| (head.horizon, head.replaced) = (self.committed.stamp, None))?;
        self.flush()?;
        self.for_each(self.committed.garbage(), Bulk::delete)?;
        self.flush()?;
        self.client.on_every_shard(&self.committed.index, "_forcemerge?only_expunge_deletes=true")
    }
}

impl Writer for ClusterWriter {
    fn view(&self) -> Result<Arc<dyn View>> {
        let viewer = Viewer::Writer(self.all_keys.clone());
        Ok(Arc::new(ClusterView::new(self.client.clone(), self.committed.clone(), viewer)))
    }

    fn put_content(&mut self, content: Content) -> Result<()> {
        self.added_chunks += content.chunks.len() as u64;
        content.chunks.iter().try_for_each(|chunk| {
            let terms: Vec<_> = chunk.terms.iter().map(|term| term.0).collect();
            let found_by = json!({"terms": terms, "place": postings::spell(chunk.stored.place())});
            let body = serde_json::to_string(&chunk.stored).expect("a chunk always serialises");
            self.add(Kind::Chunk, content.hash, chunk.stored.ordinal, body, found_by)
        })
    }

    fn delete_content(&mut self, content: ContentHash) -> Result<()> {
        self.retire(Kind::Chunk, content);
        Ok(())
    }

    fn put_entry(&mut self, entry: &Entry) -> Result<()> {
        let key = ContentHash::of(&entry.id);
        self.retire(Kind::Entry, key);
        if entry.is_blank() {
            return Ok(());
        }
        let holds: Vec<_> = entry.revisions.iter().map(|revision| revision.content).collect();
        let body = serde_json::to_string(entry).expect("an entry always serialises");
        self.add(Kind::Entry, key, 0, body, json!({"id": entry.id, "holds": holds}))
    }

    fn put_lexicon(
        &mut self,
        lexicon: &ImportedLexicon,
        copy: &LexiconCopy,
        _: &Table,
    ) -> Result<()> {
        self.retire(Kind::Lexicon, lexicon.hash);
        copy.0.chunks(LEXICON_PART_BYTES).zip(0..).try_for_each(|(bytes, part)| {
            self.add(Kind::Lexicon, lexicon.hash, part, BASE64_STANDARD.encode(bytes), json!({}))
        })
    }

    fn commit(&mut self, summary: &Summary) -> Result<()> {
        for before in self.committed.summary.lexicons.clone() {
            if summary.lexicons.iter().all(|lexicon| lexicon.hash != before.hash) {
                self.retire(Kind::Lexicon, before.hash);
            }
        }
        let (stamp, mut chunks) =
            (self.stamp, self.committed.chunks + mem::take(&mut self.added_chunks));
        for (kind, keys) in mem::take(&mut self.retiring) {
            for keys in Vec::from_iter(keys).chunks(PAGE) {
                let query = all_of([keyed(kind, keys), self.committed.visible()]);
                let retired = self.for_each(query, |bulk, hit| bulk.retire(hit, stamp))?;
                chunks = chunks.saturating_sub(if kind == Kind::Chunk { retired } else { 0 });
            }
        }
        self.flush()?;

        let (number, summary) = (self.committed.number + 1, summary.clone());
        let commit = Commit { number, stamp, chunks, summary, ..self.committed.clone() };
        let head = self.lease.update(|head| {
            head.stamp += 1;
            if !self.is_unpublished {
                head.live = Some(commit.clone());
            }
        })?;
        (self.committed, self.stamp, self.lease.is_stamp_used) = (commit, head.stamp, false);
        self.all_keys.take_if(|keys| lock(keys).len() > MOST_KEYS);
        Ok(())
    }

    fn finish(mut self: Box<Self>, how: Finish) -> Result<Vec<String>> {
        if self.is_unpublished {
            self.publish(how.keep_replaced)?;
        } else if how.erase {
            self.erase()?;
        } else if self.lease.head()?.damaged.is_empty() {
            return Ok(Vec::new());
        }
        let head = self.lease.head()?;
        let left = generations::tidy(&self.client, &head)?;
        let damaged = head.damaged.iter().filter(|index| left.contains(index));
        Ok(damaged.map(|index| format!("{}/{index}", self.client.endpoint.base)).collect())
    }
}

impl Drop for ClusterWriter {
    fn drop(&mut self) {
        if self.is_unpublished {
            // If this fails, the next writer deletes it.
            let _ = generations::delete(&self.client, &self.committed.index);
        }
    }
}
