//! Documents into an index, by the rules of identity.
//!
//! An id with unchanged content stays as it is. Changed content is a new revision, and the earlier
//! text stays searchable, since it may be another author's essay at a reused path.

use jiff::Timestamp;
use rustc_hash::FxHashSet;
use serde::Serialize;
use sha2::{Digest, Sha256};
use xxhash_rust::xxh3::xxh3_64;

use super::ledger::{LONGEST_ID, Ledger};
use super::pipeline::{self, Stop};
use super::{Engine, Relocation};
use crate::index::{self, Content, ContentHash, Entry, Finish, Result, Revision, View};
use crate::read::{self, Failure, Input, Metadata};

/// How to ingest.
#[derive(Clone, Debug, Default)]
pub struct IngestOptions {
    /// Recorded for each document that does not bring the same field itself.
    pub metadata: Metadata,
    /// Erase each id's earlier revisions, and overwrite the metadata of unchanged documents.
    pub replace: bool,
    /// Read unchanged files again if some of their pages could not be read before.
    pub retry_unread: bool,
    /// Ends the ingest early.
    pub stop: Stop,
}

/// What became of a document that could be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    /// Its id had no text.
    Added,
    /// Its id had this text already.
    Unchanged,
    /// Its id had another text.
    Revised,
}

/// The progress of an ingest.
#[derive(Debug)]
pub enum IngestEvent<'a> {
    /// A document was read. It is durable at the next [`IngestEvent::Committed`].
    Stored {
        /// Its id.
        id: &'a str,
        /// What became of it.
        change: Change,
        /// Its latest revision.
        revision: &'a Revision,
    },
    /// A file gave no text, or [was passed over](Failure::is_passed_over).
    Failed(&'a Failure),
    /// This many more bytes of input have been dealt with.
    Advanced(u64),
    /// Everything so far is durable.
    Committed,
}

/// What an ingest did. All of it is durable.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct IngestSummary {
    /// Documents under new ids.
    pub added: u64,
    /// Documents that were stored already.
    pub unchanged: u64,
    /// Documents that got a new revision.
    pub revised: u64,
    /// Files that could not be read.
    pub failed: u64,
    /// Unchanged documents that kept their stored value of a field that was given another.
    pub kept_metadata: u64,
    /// Whether it was stopped before the end.
    pub is_stopped: bool,
    /// A folder that seems to have moved: its files are gone, and their texts came under new ids.
    pub moved: Option<Relocation>,
}

impl IngestSummary {
    pub(super) fn count(&mut self, change: Change) {
        *match change {
            Change::Added => &mut self.added,
            Change::Unchanged => &mut self.unchanged,
            Change::Revised => &mut self.revised,
        } += 1;
    }
}

/// A document as it stands now, with its analysed text unless that is known to be stored.
struct Prepared {
    id: String,
    revision: Revision,
    content: Option<Content>,
}

impl Engine {
    /// Stores `inputs`, committing as it goes. A file that cannot be read is reported to
    /// `progress`, and the rest go in.
    pub fn ingest(
        &self,
        inputs: impl IntoIterator<Item = Result<Input, Failure>, IntoIter: Send>,
        options: &IngestOptions,
        mut progress: impl FnMut(IngestEvent<'_>),
    ) -> Result<IngestSummary> {
        let mut ledger = self.ledger("ingest")?;
        let mut summary = IngestSummary::default();
        let at_start = ledger.view();
        let mut seen = FxHashSet::default();
        let items = inputs.into_iter().map(|input| {
            let size = input.as_ref().map_or(0, Input::size);
            let is_first =
                input.as_ref().is_ok_and(|input| seen.insert(xxh3_64(input.id.as_bytes())));
            ((input, is_first), size)
        });
        // Once an id has come up, what was stored under it at the start may no longer be.
        let prepare = move |(input, is_first): (Result<Input, Failure>, bool)| match input {
            Ok(input) => {
                let stored = if is_first { latest(&*at_start, &input.id)? } else { None };
                Ok(prepare(input, stored, options))
            }
            Err(failure) => Ok(Err(failure)),
        };
        let consume = |next: Option<(Result<Result<Prepared, Failure>>, u64)>| {
            if let Some((prepared, size)) = next {
                match prepared? {
                    Ok(prepared) => {
                        store(&mut ledger, prepared, options, &mut summary, &mut progress)?
                    }
                    Err(failure) => {
                        summary.failed += u64::from(!failure.is_passed_over());
                        remember(&mut ledger, &failure)?;
                        progress(IngestEvent::Failed(&failure));
                    }
                }
                progress(IngestEvent::Advanced(size));
            }
            if ledger.commit_if_due()? {
                progress(IngestEvent::Committed);
            }
            Ok(())
        };
        summary.is_stopped = !pipeline::run(items, &options.stop, prepare, consume)?;
        ledger.commit()?;
        progress(IngestEvent::Committed);
        let erase = ledger.has_deleted();
        ledger.finish(Finish { erase, hurry: summary.is_stopped, ..Finish::default() })?;
        Ok(summary)
    }
}

fn latest(view: &dyn View, id: &str) -> Result<Option<Revision>> {
    Ok(view.entry(id)?.and_then(|mut entry| entry.revisions.pop()))
}

/// Reads and analyses no more than it takes to tell that a document is unchanged.
fn prepare(
    mut input: Input,
    stored: Option<Revision>,
    options: &IngestOptions,
) -> Result<Prepared, Failure> {
    let id = input.id.clone();
    if id.len() > LONGEST_ID {
        let error = read::Error::Limit(format!("its id is over the limit of {LONGEST_ID} bytes"));
        return Err(Failure { id: id.chars().take(80).chain(['…']).collect(), error });
    }
    let mut metadata = options.metadata.clone();
    metadata.append(&mut input.metadata);
    let raw_sha256 = hex::encode(Sha256::digest(input.bytes()?));
    let is_settled = |stored: &&Revision| {
        stored.raw_sha256 == raw_sha256
            && (!options.retry_unread || stored.reading.unread_pages.is_empty())
    };
    if let Some(stored) = stored.as_ref().filter(is_settled) {
        return Ok(Prepared {
            id,
            revision: Revision { metadata, ..stored.clone() },
            content: None,
        });
    }
    let document = input.read()?;
    let hash = ContentHash::of(&document.text);
    let content = Content::analyse(document.text, hash);
    let revision = Revision {
        number: 0,
        content: hash,
        raw_sha256,
        ingested: Timestamp::now(),
        words: content.words,
        bytes: content.bytes,
        metadata,
        reading: document.reading,
    };
    Ok(Prepared { id, revision, content: Some(content) })
}

fn store(
    ledger: &mut Ledger,
    Prepared { id, mut revision, content }: Prepared,
    options: &IngestOptions,
    summary: &mut IngestSummary,
    progress: &mut impl FnMut(IngestEvent<'_>),
) -> Result<()> {
    let mut entry = Entry { failure: None, ..ledger.entry(&id)? };
    let hash = revision.content;
    let is_new_text = content.map(|content| ledger.put_content(content)).transpose()? == Some(true);
    let change = match entry.revisions.last_mut() {
        Some(latest) if latest.content == hash => {
            // The same words may come in other bytes, or on other pages.
            (latest.raw_sha256, latest.reading) = (revision.raw_sha256, revision.reading);
            let kept = add_metadata(&mut latest.metadata, revision.metadata, options.replace);
            summary.kept_metadata += u64::from(kept);
            Change::Unchanged
        }
        latest => {
            let change = if latest.is_some() { Change::Revised } else { Change::Added };
            revision.number = latest.map_or(1, |latest| latest.number.saturating_add(1));
            entry.revisions.push(revision);
            change
        }
    };
    if options.replace {
        entry.revisions.drain(..entry.revisions.len() - 1);
    }
    // Looked for at ever longer intervals, so that many copies of one text cost little.
    let is_due = (summary.added + 1).is_power_of_two() || summary.added < 64;
    if change == Change::Added && !is_new_text && summary.moved.is_none() && is_due {
        let holders = ledger.view().holders(hash)?;
        summary.moved = holders.iter().find_map(|holder| Relocation::between(&holder.id, &id));
    }
    summary.count(change);
    let revision = entry.latest().expect("kept or pushed above");
    progress(IngestEvent::Stored { id: &id, change, revision });
    ledger.put_entry(entry)
}

/// Adds fields, and says whether any kept another value. A folder that is ingested again with
/// this year's label must not relabel last year's essays.
fn add_metadata(stored: &mut Metadata, given: Metadata, overwrite: bool) -> bool {
    let mut has_kept = false;
    for (field, value) in given {
        match stored.get(&field) {
            Some(old) if !overwrite => has_kept |= *old != value,
            _ => drop(stored.insert(field, value)),
        }
    }
    has_kept
}

/// Records a source that is missing from the index, though somebody may think it is there.
fn remember(ledger: &mut Ledger, failure: &Failure) -> Result<()> {
    let is_mistyped = matches!(failure.error, read::Error::Io(_))
        && std::fs::symlink_metadata(&failure.id)
            .is_err_and(|e| e.kind() == std::io::ErrorKind::NotFound)
        && !failure.id.contains("!/");
    if failure.is_passed_over() || is_mistyped || failure.id.len() > LONGEST_ID {
        return Ok(());
    }
    let (mut entry, cause) = (ledger.entry(&failure.id)?, failure.error.to_string());
    if entry.failure.as_ref().is_none_or(|earlier| earlier.cause != cause) {
        entry.failure = Some(index::Failure { cause, time: Timestamp::now() });
    }
    ledger.put_entry(entry)
}
