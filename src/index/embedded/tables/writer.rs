//! Sled for the holder of the write lock: filling it, and healing it.

use std::thread;
use std::time::{Duration, Instant};

use super::{CHUNKS_IN_ROW, COMMIT_KEY, Key, Store};
use crate::index::embedded::layout::Generation;
use crate::index::embedded::view::EmbeddedView;
use crate::index::{Catalogue, Content, ContentHash, Error, Result};
use crate::lexicon::Table;

/// Readers let go within milliseconds of a writer's start, unless they are suspended.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_millis(2);

/// Writes rows for as long as it can. After a failure it does nothing, so the store's commit row
/// falls behind, and the next writer fills the gap.
pub struct TableWriter {
    generation: Generation,
    store: Option<Store>,
    has_written: bool,
}

impl TableWriter {
    /// Opens the store, and brings it up to the commit that `view` shows.
    pub fn open(view: &EmbeddedView) -> Self {
        let mut writer = Self::new(&view.generation);
        let store = writer.reopen().map(|()| writer.is_complete_for(view));
        match store {
            Ok(true) | Err(Error::Busy(_)) => {}
            Ok(false) | Err(_) => writer.refill(view),
        }
        writer
    }

    fn new(generation: &Generation) -> Self {
        Self { generation: generation.clone(), store: None, has_written: false }
    }

    fn reopen(&mut self) -> Result<()> {
        self.store = None;
        let start = Instant::now();
        loop {
            match Store::open(&self.generation) {
                Err(Error::Busy(_)) if start.elapsed() < LONGEST_WAIT => thread::sleep(RETRY),
                opened => return opened.map(|store| self.store = Some(store)),
            }
        }
    }

    fn get(&self, key: &[u8]) -> Option<sled::IVec> {
        self.store.as_ref()?.get(key)
    }

    /// The commit row runs ahead after a crash between sled's flush and tantivy's commit.
    fn is_complete_for(&self, view: &EmbeddedView) -> bool {
        let commit = self.get(COMMIT_KEY).and_then(|row| row.first_chunk().copied());
        commit.map(u64::from_be_bytes) >= Some(view.status().commit)
            && self.get(&[COMMIT_KEY, &builtin_keys()].concat()).is_some()
    }

    /// Starts afresh, since a store that has lost rows may hide other damage.
    fn refill(&mut self, view: &EmbeddedView) {
        self.store = None;
        self.generation.delete_sled();
        let filled = self.reopen().and_then(|()| {
            each_row(view, |key, value| {
                self.write(|db| db.insert(key, value));
                self.store.is_some()
            })
        });
        match filled {
            Ok(_) => self.commit(view.status().commit),
            Err(_) => self.store = None,
        }
    }

    fn write<T>(&mut self, work: impl FnOnce(&sled::Db) -> sled::Result<T>) {
        self.has_written = true;
        self.store = self.store.take().filter(|store| store.with(work).is_ok());
    }

    pub fn put_sentences(&mut self, content: &Content) {
        for (key, value) in sentence_rows(content) {
            self.write(|db| db.insert(key, value));
        }
    }

    pub fn put_import(&mut self, copy: ContentHash, table: &Table) {
        for (key, value) in table_rows(Key::import(copy), table) {
            self.write(|db| db.insert(key, value));
        }
    }

    pub fn delete_sentences(&mut self, content: ContentHash) {
        self.delete(&Key::sentences(content));
    }

    pub fn delete_import(&mut self, copy: ContentHash) {
        self.delete(&Key::import(copy));
    }

    fn delete(&mut self, key: &Key) {
        self.write(|db| {
            db.scan_prefix(&key.0).keys().try_for_each(|row| db.remove(row?).map(drop))
        });
    }

    /// Makes the rows durable, ahead of tantivy's commit of this number.
    pub fn commit(&mut self, commit: u64) {
        self.write(|db| db.insert(COMMIT_KEY, &commit.to_be_bytes()).and_then(|_| db.flush()));
    }

    /// Pays for replaying the log, which would otherwise fall to the next query.
    pub fn close(mut self) {
        if self.has_written && self.store.is_some() {
            self.write(|db| db.flush());
            let _ = self.reopen();
        }
    }
}

/// Compares every row with what it is derived from, and refills the store if any differs.
pub fn heal(view: &EmbeddedView) -> Option<String> {
    let mut writer = TableWriter::new(&view.generation);
    match writer.reopen() {
        Err(Error::Busy(_)) => return Some("the sled store was not checked: it is in use".into()),
        Err(_) => {}
        Ok(()) => {
            let agrees =
                |key: Vec<u8>, value: Vec<u8>| writer.get(&key).is_some_and(|row| row == value);
            if writer.is_complete_for(view) && each_row(view, agrees).unwrap_or(false) {
                return None;
            }
        }
    }
    writer.refill(view);
    let outcome = match writer.store {
        Some(_) => "has been derived again from the stored text, with nothing lost",
        None => "could not be written; queries derive what they need, so nothing is lost",
    };
    writer.close();
    Some(format!("the sled store was missing, damaged or behind, and {outcome}"))
}

/// Derives every row of a commit, until `visit` says to stop. Says whether it got to the end.
fn each_row(view: &EmbeddedView, mut visit: impl FnMut(Vec<u8>, Vec<u8>) -> bool) -> Result<bool> {
    let mut visit_all = |rows: Vec<Row>| rows.into_iter().all(|(key, value)| visit(key, value));
    let mut rows = vec![([COMMIT_KEY, &builtin_keys()].concat(), Vec::new())];
    for table in Table::builtin() {
        rows.extend(table_rows(Key::builtin(&table), &table));
    }
    for lexicon in &view.status().summary.lexicons {
        let table = view.lexicon_copy(lexicon)?.parse()?.table;
        rows.extend(table_rows(Key::import(lexicon.hash), &table));
    }
    if !visit_all(rows) {
        return Ok(false);
    }
    for entry in view.entries(None) {
        for revision in entry?.revisions {
            let content = Content::analyse(view.text(revision.content)?, revision.content);
            if !visit_all(sentence_rows(&content)) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

type Row = (Vec<u8>, Vec<u8>);

/// Names the built-in tables, which another release may change, in a row that is cheap to read.
fn builtin_keys() -> Vec<u8> {
    Table::builtin().iter().flat_map(|table| table.key().to_be_bytes()).collect()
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
