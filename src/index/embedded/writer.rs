//! The one writer of an index in a folder. Sled is flushed first, and tantivy's commit is the only
//! commit point, so a crash leaves at worst some rows and files that nothing refers to.

use std::sync::Arc;
use std::{fs, thread};

use tantivy::index::SegmentId;
use tantivy::indexer::{IndexWriterOptions, UserOperation};
use tantivy::merge_policy::{MergeCandidate, NoMergePolicy};
use tantivy::{Index, IndexWriter, SegmentMeta, TantivyError, Term};

use super::directory::Folder;
use super::layout::{Generation, Layout};
use super::lock::WriteLock;
use super::merge::ByBytes;
use super::record::Payload;
use super::schema::{self, FIELDS};
use super::segment::read_error;
use super::tables::TableWriter;
use super::terms::{Buckets, TOKENIZER};
use super::view::{EmbeddedView, last_commit};
use crate::index::files::{sync_folder, write_atomically};
use crate::index::{
    Content, ContentHash, Entry, Error, Finish, ImportedLexicon, LexiconCopy, Result, Summary,
    View, Writer,
};
use crate::lexicon::Table;

/// What each indexing thread may fill before it writes a segment.
const INDEXING_BYTES: usize = 64 << 20;

/// Each indexing thread makes segments of its own, so more would only leave more to merge.
const MOST_THREADS: usize = 4;

pub(super) struct EmbeddedWriter {
    // Dropped in this order: the lock goes last.
    tantivy: Option<IndexWriter>,
    tables: Option<TableWriter>,
    unpublished: Unpublished,
    generation: Generation,
    policy: ByBytes,
    committed: Payload,
    size_at_start: u64,
    deleted: Vec<ContentHash>,
    /// Whether the last commit's segments have yet to be considered for merging.
    may_merge: bool,
    /// The segments whose merge has been started.
    merging: Vec<SegmentId>,
    _lock: WriteLock,
}

/// A replacement generation, which is deleted unless it is published.
struct Unpublished(Option<Generation>);

impl Drop for Unpublished {
    fn drop(&mut self) {
        self.0.iter().for_each(Generation::delete);
    }
}

impl EmbeddedWriter {
    /// A writer of the live generation.
    pub fn open(layout: &Layout, lock: WriteLock) -> Result<Self> {
        let view = EmbeddedView::open(&layout.current()?)?;
        layout.sweep(&view.generation)?;
        Self::start(&view, Unpublished(None), lock)
    }

    /// A writer of an empty generation.
    pub fn replacement(layout: &Layout, lock: WriteLock) -> Result<Self> {
        let generation = layout.begin_generation()?;
        let unpublished = Unpublished(Some(generation.clone()));
        let index =
            Index::create(Folder::of(&generation)?, FIELDS.schema.clone(), schema::settings());
        let mut tantivy = start_tantivy(&index.map_err(write_error)?)?;
        commit(&mut tantivy, &Payload::default())?;
        drop(tantivy);
        Self::start(&EmbeddedView::open(&generation)?, unpublished, lock)
    }

    fn start(view: &EmbeddedView, unpublished: Unpublished, lock: WriteLock) -> Result<Self> {
        let generation = view.generation.clone();
        let (index, meta, committed) = last_commit(Folder::of(&generation)?)?;
        let tantivy = start_tantivy(&index)?;
        // A crash may have left a file under a name that this writer will want.
        tantivy.garbage_collect_files().wait().map_err(write_error)?;
        let policy = ByBytes { index, folder: generation.tantivy() };
        Ok(Self {
            tantivy: Some(tantivy),
            tables: Some(TableWriter::open(view)),
            unpublished,
            generation,
            size_at_start: meta.segments.iter().map(|segment| policy.size(segment)).sum(),
            policy,
            committed,
            deleted: Vec::new(),
            may_merge: false,
            merging: Vec::new(),
            _lock: lock,
        })
    }

    fn stores(&mut self) -> (&mut IndexWriter, &mut TableWriter) {
        self.tantivy.as_mut().zip(self.tables.as_mut()).expect("open until the writer finishes")
    }

    /// One batch stays together in one segment, in order, through every merge.
    fn run(&mut self, batch: Vec<UserOperation>) -> Result<()> {
        let (tantivy, _) = self.stores();
        // An indexing thread that has failed gives its cause only when it is joined.
        let cause =
            |tantivy: &mut IndexWriter, error| tantivy.prepare_commit().err().unwrap_or(error);
        tantivy.run(batch).map(drop).map_err(|error| write_error(cause(tantivy, error)))
    }

    fn segments(&self) -> Result<Vec<SegmentMeta>> {
        self.policy.index.searchable_segment_metas().map_err(read_error)
    }

    fn merge(&self, merges: Vec<MergeCandidate>) -> Result<()> {
        if merges.is_empty() {
            return Ok(());
        }
        let mut tantivy = start_tantivy(&self.policy.index)?;
        let started: Vec<_> = merges.iter().map(|merge| tantivy.merge(&merge.0)).collect();
        let results: Vec<_> = started.into_iter().map(|merge| merge.wait().map(drop)).collect();
        tantivy.wait_merging_threads().map_err(write_error)?;
        results.into_iter().collect::<Result<_, _>>().map_err(write_error)
    }

    /// Only while more is coming: the merges after the last commit are planned as a whole.
    fn merge_in_background(&mut self) -> Result<()> {
        let mut segments = self.segments()?;
        segments.retain(|segment| !self.merging.contains(&segment.id()));
        for MergeCandidate(ids) in self.policy.due(&segments) {
            // One that fails leaves its segments as they are.
            drop(self.stores().0.merge(&ids));
            self.merging.extend(ids);
        }
        Ok(())
    }

    fn tidy(&self) -> Result<()> {
        let size: u64 = self.segments()?.iter().map(|segment| self.policy.size(segment)).sum();
        let written = size.saturating_sub(self.size_at_start);
        let tidying = self.policy.tidying(&self.segments()?, written);
        self.merge(tidying)?;
        let due = self.policy.due(&self.segments()?);
        self.merge(due)
    }

    /// Rewrites every segment that holds a deleted document.
    fn erase(&self) -> Result<()> {
        let rewrite = |segment: SegmentMeta| match self.policy.is_sound(&segment) {
            true => Ok(MergeCandidate(vec![segment.id()])),
            false => Err(Error::Damaged("a segment with removed text fails its checksum".into())),
        };
        let hollow = self.segments()?.into_iter().filter(SegmentMeta::has_deletes);
        self.merge(hollow.map(rewrite).collect::<Result<_>>()?)
    }

    /// Deletes every segment file that the last commit does not name.
    fn collect_garbage(&self) -> Result<()> {
        let (folder, live) =
            (self.generation.tantivy(), last_commit(Folder::of(&self.generation)?)?.1);
        let live = live.list_segment_files();
        for name in Folder::of(&self.generation)?.segment_files() {
            if !live.contains(std::path::Path::new(&name)) {
                let path = folder.join(name);
                fs::remove_file(&path).map_err(Error::at(&path))?;
            }
        }
        sync_folder(&folder).map_err(Error::at(&folder))
    }
}

impl Writer for EmbeddedWriter {
    fn view(&self) -> Result<Arc<dyn View>> {
        // A merge in the background may delete a segment between the reading and the opening.
        loop {
            let before = self.segments()?;
            match EmbeddedView::open(&self.generation) {
                Err(_)
                    if self
                        .segments()?
                        .iter()
                        .map(SegmentMeta::id)
                        .ne(before.iter().map(SegmentMeta::id)) => {}
                view => return Ok(Arc::new(view?)),
            }
        }
    }

    fn put_content(&mut self, content: Content) -> Result<()> {
        if std::mem::take(&mut self.may_merge) {
            self.merge_in_background()?;
        }
        self.stores().1.put_sentences(&content);
        self.run(
            content.chunks.iter().map(|chunk| UserOperation::Add(FIELDS.chunk(chunk))).collect(),
        )
    }

    fn delete_content(&mut self, content: ContentHash) -> Result<()> {
        self.deleted.push(content);
        self.stores().0.delete_term(Term::from_field_bytes(FIELDS.content, &content.0));
        Ok(())
    }

    fn put_entry(&mut self, entry: &Entry) -> Result<()> {
        self.stores().0.delete_term(Term::from_field_bytes(FIELDS.id, entry.id.as_bytes()));
        if entry.is_blank() {
            return Ok(());
        }
        self.run(vec![UserOperation::Add(FIELDS.entry(self.committed.commit + 1, entry))])
    }

    fn put_lexicon(
        &mut self,
        lexicon: &ImportedLexicon,
        copy: &LexiconCopy,
        table: &Table,
    ) -> Result<()> {
        let folder = self.generation.lexicons();
        fs::create_dir_all(&folder).map_err(Error::at(&folder))?;
        write_atomically(&self.generation.lexicon(lexicon.hash), &copy.0)?;
        self.stores().1.put_import(lexicon.hash, table);
        Ok(())
    }

    fn commit(&mut self, summary: &Summary) -> Result<()> {
        let payload = Payload { commit: self.committed.commit + 1, summary: summary.clone() };
        let (tantivy, tables) = self.stores();
        tables.commit(payload.commit);
        commit(tantivy, &payload)?;
        self.may_merge = true;

        let before = std::mem::replace(&mut self.committed, payload).summary.lexicons;
        let kept: Vec<_> = summary.lexicons.iter().map(|lexicon| lexicon.hash).collect();
        for lexicon in before.iter().filter(|lexicon| !kept.contains(&lexicon.hash)) {
            self.stores().1.delete_import(lexicon.hash);
        }
        self.generation.delete_lexicons(&kept);
        for content in std::mem::take(&mut self.deleted) {
            self.stores().1.delete_sentences(content);
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, how: Finish) -> Result<Vec<String>> {
        let (tantivy, tables) = self.tantivy.take().zip(self.tables.take()).expect("finishes once");
        if how.hurry && !how.erase {
            return Ok(Vec::new());
        }
        thread::scope(|scope| {
            scope.spawn(|| drop(tables));
            tantivy.wait_merging_threads().map_err(write_error)?;
            // The commit stands, and a later writer can tidy if the disk is too full now.
            let _ = self.tidy();
            let erased = if how.erase { self.erase() } else { Ok(()) };
            self.collect_garbage().and(erased)
        })?;
        if let Some(built) = self.unpublished.0.take() {
            built.layout.publish(&built, how.keep_replaced)?;
        }
        Ok(self.generation.layout.damaged_copies())
    }
}

fn start_tantivy(index: &Index) -> Result<IndexWriter> {
    index.tokenizers().register(TOKENIZER, Buckets::default());
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let options = IndexWriterOptions::builder()
        .num_worker_threads(threads)
        .memory_budget_per_thread(INDEXING_BYTES)
        .num_merge_threads(threads.min(2))
        .build();
    let tantivy = index.writer_with_options(options).map_err(write_error)?;
    tantivy.set_merge_policy(Box::new(NoMergePolicy));
    Ok(tantivy)
}

fn commit(tantivy: &mut IndexWriter, payload: &Payload) -> Result<()> {
    let mut prepared = tantivy.prepare_commit().map_err(write_error)?;
    prepared.set_payload(&payload.encode());
    prepared.commit().map(drop).map_err(write_error)
}

fn write_error(error: TantivyError) -> Error {
    use tantivy::directory::error::OpenWriteError;
    let cause = match error {
        TantivyError::IoError(io_error)
        | TantivyError::OpenWriteError(OpenWriteError::IoError { io_error, .. }) => {
            io_error.to_string()
        }
        TantivyError::InternalError(cause) => cause,
        other => other.to_string(),
    };
    Error::Storage(format!("cannot write the index: {cause}"))
}
