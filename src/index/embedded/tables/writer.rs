//! Sled for the holder of the write lock: filling it, and healing it.

use std::thread;
use std::time::{Duration, Instant};

use super::worker::Worker;
use super::{CHUNKS_IN_ROW, COMMIT_KEY, Key, Store};
use crate::index::embedded::layout::Generation;
use crate::index::embedded::view::EmbeddedView;
use crate::index::{Catalogue, Content, ContentHash, Error, Result};
use crate::lexicon::Table;

/// Readers let go within milliseconds of a writer's start, unless they are suspended.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_millis(2);

/// Writes rows for as long as it can. After a failure it deletes the store, which frees some room,
/// and the next writer derives it again.
pub struct TableWriter {
    generation: Generation,
    worker: Worker,
    is_open: bool,
    has_written: bool,
}

impl TableWriter {
    /// Opens the store, and brings it up to the commit that `view` shows.
    pub fn open(view: &EmbeddedView) -> Self {
        let mut writer = Self::new(&view.generation);
        match writer.reopen().map(|()| writer.is_complete_for(view)) {
            Ok(true) | Err(Error::Busy(_)) => {}
            Ok(false) | Err(_) => writer.refill(view),
        }
        writer
    }

    fn new(generation: &Generation) -> Self {
        let (generation, worker) = (generation.clone(), Worker::start());
        Self { generation, worker, is_open: false, has_written: false }
    }

    fn shut(&mut self) {
        self.worker.call(|store| *store = None);
        self.is_open = false;
    }

    fn discard(&mut self) {
        self.shut();
        self.generation.delete_sled();
    }

    fn reopen(&mut self) -> Result<()> {
        self.shut();
        let (generation, start) = (self.generation.clone(), Instant::now());
        let open = move |store: &mut Option<Store>| loop {
            match Store::open(&generation) {
                Err(Error::Busy(_)) if start.elapsed() < LONGEST_WAIT => thread::sleep(RETRY),
                opened => return opened.map(|opened| *store = Some(opened)),
            }
        };
        self.worker.call(open).ok_or_else(|| Error::Damaged("sled does not open".into()))??;
        self.is_open = true;
        Ok(())
    }

    fn get(&mut self, key: Vec<u8>) -> Option<sled::IVec> {
        self.worker.call(move |store| store.as_ref()?.get(&key))?
    }

    /// The commit row runs ahead after a crash between sled's flush and tantivy's commit.
    fn is_complete_for(&mut self, view: &EmbeddedView) -> bool {
        let commit = self.get(COMMIT_KEY.into()).and_then(|row| row.first_chunk().copied());
        commit.map(u64::from_be_bytes) >= Some(view.status().commit)
            && self.get(builtins_key()).is_some()
    }

    /// Starts afresh, since a store that has lost rows may hide other damage.
    fn refill(&mut self, view: &EmbeddedView) {
        self.discard();
        let filled = self.reopen().and_then(|()| {
            each_batch(view, |rows| {
                self.insert(rows);
                true
            })
        });
        match filled {
            Ok(_) => self.commit(view.status().commit),
            Err(_) => self.discard(),
        }
    }

    /// A failure shows at the next flush.
    fn write(&mut self, work: impl FnOnce(&sled::Db) -> sled::Result<()> + Send + 'static) {
        self.has_written = true;
        self.worker.send(|store| {
            store.as_ref().and_then(|store| store.with(work));
        });
    }

    fn insert(&mut self, rows: Vec<Row>) {
        self.write(|db| {
            rows.into_iter().try_for_each(|(key, value)| db.insert(key, value).map(drop))
        });
    }

    fn delete(&mut self, Key(prefix): Key) {
        self.write(|db| {
            db.scan_prefix(prefix).keys().try_for_each(|row| db.remove(row?).map(drop))
        });
    }

    fn flush(&mut self) {
        let flush = |store: &mut Option<Store>| store.as_ref()?.with(|db| db.flush());
        if self.is_open && self.worker.call(flush).flatten().is_none() {
            self.discard();
        }
    }

    pub fn put_sentences(&mut self, content: &Content) {
        self.insert(sentence_rows(content));
    }

    pub fn put_import(&mut self, copy: ContentHash, table: &Table) {
        self.insert(table_rows(Key::import(copy), table));
    }

    pub fn delete_sentences(&mut self, content: ContentHash) {
        self.delete(Key::sentences(content));
    }

    pub fn delete_import(&mut self, copy: ContentHash) {
        self.delete(Key::import(copy));
    }

    /// Makes the rows durable, ahead of tantivy's commit of this number.
    pub fn commit(&mut self, commit: u64) {
        self.insert(vec![(COMMIT_KEY.into(), commit.to_be_bytes().into())]);
        self.flush();
    }
}

impl Drop for TableWriter {
    /// Pays for replaying the log, which would otherwise fall to the next query.
    fn drop(&mut self) {
        self.flush();
        if self.has_written && self.is_open {
            let _ = self.reopen();
        }
        self.shut();
    }
}

/// Compares every row with what it is derived from, and refills the store if any differs.
pub fn heal(view: &EmbeddedView) -> Option<String> {
    let mut writer = TableWriter::new(&view.generation);
    match writer.reopen() {
        Err(Error::Busy(_)) => return Some("the sled store was not checked: it is in use".into()),
        Err(_) => {}
        Ok(()) => {
            let is_complete = writer.is_complete_for(view);
            let agrees = |rows: Vec<Row>| {
                rows.into_iter().all(|(key, value)| writer.get(key).is_some_and(|row| row == value))
            };
            if is_complete && each_batch(view, agrees).unwrap_or(false) {
                return None;
            }
        }
    }
    writer.refill(view);
    let outcome = match writer.is_open {
        true => "has been derived again from the stored text, with nothing lost",
        false => "could not be written; queries derive what they need, so nothing is lost",
    };
    Some(format!("the sled store was missing, damaged or behind, and {outcome}"))
}

/// Derives every row of a commit, until `visit` says to stop. Says whether it got to the end.
fn each_batch(view: &EmbeddedView, mut visit: impl FnMut(Vec<Row>) -> bool) -> Result<bool> {
    let mut rows = vec![(builtins_key(), Vec::new())];
    for table in Table::builtin() {
        rows.extend(table_rows(Key::builtin(&table), &table));
    }
    for lexicon in &view.status().summary.lexicons {
        let table = view.lexicon_copy(lexicon)?.parse()?.table;
        rows.extend(table_rows(Key::import(lexicon.hash), &table));
    }
    if !visit(rows) {
        return Ok(false);
    }
    for entry in view.entries(None) {
        for revision in entry?.revisions {
            let content = Content::analyse(view.text(revision.content)?, revision.content);
            if !visit(sentence_rows(&content)) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

type Row = (Vec<u8>, Vec<u8>);

/// Names the built-in tables, which another release may change, in a row that is cheap to read.
fn builtins_key() -> Vec<u8> {
    let keys = Table::builtin().into_iter().flat_map(|table| table.key().to_be_bytes());
    COMMIT_KEY.iter().copied().chain(keys).collect()
}

fn table_rows(key: Key, table: &Table) -> Vec<Row> {
    table.pages().zip(0..).map(|(page, number)| (key.row(number), page.to_vec())).collect()
}

fn sentence_rows(content: &Content) -> Vec<Row> {
    let key = Key::sentences(content.hash);
    let rows = content.chunks.chunks(CHUNKS_IN_ROW as usize).zip(0..).map(|(chunks, number)| {
        let sentences: Vec<_> = chunks.iter().map(|chunk| &chunk.sentences).collect();
        (key.row(number), postcard::to_stdvec(&sentences).expect("numbers always serialise"))
    });
    rows.collect()
}
