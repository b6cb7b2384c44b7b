//! The sled store: sentence segmentation and synset tables.
//!
//! Every row can be derived from what tantivy has committed, so no failure here is an error for
//! the user. A reader that gets no row derives it, and a writer fills in what is missing.

mod reader;
mod worker;
mod writer;

use std::sync::atomic::{AtomicBool, Ordering};

pub(super) use reader::TableReader;
pub(super) use writer::{TableWriter, heal};

use super::contain::contain;
use super::layout::Generation;
use crate::index::{ContentHash, Error, FORMAT, Result};
use crate::lexicon::Table;

/// Chunks whose sentences share a row: more makes fewer rows, fewer makes each quicker to decode.
const CHUNKS_IN_ROW: u32 = 64;

/// Sled's default would be a gigabyte.
const CACHE_BYTES: u64 = 16 << 20;

/// Each open scans one header a segment, and rewrites the unused end of the last.
const SEGMENT_BYTES: usize = 256 << 10;

/// The row that says which commit the store is complete for.
const COMMIT_KEY: &[u8] = b"commit";

/// What the numbered rows of one value begin with.
pub(super) struct Key(Vec<u8>);

impl Key {
    fn sentences(content: ContentHash) -> Self {
        Self([&[b's', FORMAT as u8], &content.0[..]].concat())
    }

    pub fn import(copy: ContentHash) -> Self {
        Self([&[b'i', Table::VERSION as u8], &copy.0[..]].concat())
    }

    pub fn builtin(table: &Table) -> Self {
        Self([&b"b"[..], &table.key().to_be_bytes()].concat())
    }

    fn row(&self, number: u32) -> Vec<u8> {
        [&self.0[..], &number.to_be_bytes()].concat()
    }
}

/// An open sled store, on which nothing panics. After one failure it is never touched again.
struct Store {
    db: Option<sled::Db>,
    has_failed: AtomicBool,
}

impl Store {
    /// Gives [`Error::Busy`] if another process has it open.
    fn open(generation: &Generation) -> Result<Self> {
        let config = sled::Config::new()
            .path(generation.sled())
            .cache_capacity(CACHE_BYTES)
            .segment_size(SEGMENT_BYTES)
            .flush_every_ms(None);
        contain("the sled store", || match config.open() {
            Ok(db) => Ok(Self { db: Some(db), has_failed: AtomicBool::new(false) }),
            // Sled tells this case only by its message.
            Err(error) if error.to_string().contains("could not acquire lock") => {
                Err(Error::Busy("another process".into()))
            }
            Err(error) => Err(Error::Damaged(error.to_string())),
        })
    }

    fn with<T>(&self, work: impl FnOnce(&sled::Db) -> sled::Result<T>) -> Option<T> {
        let db = self.db.as_ref().filter(|_| !self.has_failed.load(Ordering::Relaxed))?;
        let result = contain("the sled store", || Ok(work(db).ok())).ok().flatten();
        if result.is_none() {
            self.has_failed.store(true, Ordering::Relaxed);
        }
        result
    }

    fn get(&self, key: &[u8]) -> Option<sled::IVec> {
        self.with(|db| db.get(key)).flatten()
    }

    fn table(&self, key: &Key) -> Option<Table> {
        Table::from_pages(|page| self.get(&key.row(page)))
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if *self.has_failed.get_mut() {
            // Closing would wait for ever for the write that failed.
            return std::mem::forget(self.db.take());
        }
        // Sled panics if its last sync fails.
        let _ = contain("the sled store", || {
            self.db = None;
            Ok(())
        });
    }
}
