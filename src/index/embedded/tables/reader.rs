//! Sled for a query. It admits one process at a time, so a reader opens it beside its other work,
//! never waits for its lock, and lets go when idle or when a writer starts.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::{CHUNKS_IN_ROW, Key, Store};
use crate::index::ContentHash;
use crate::index::content::Sentences;
use crate::index::embedded::layout::Generation;
use crate::index::embedded::lock::WriteLock;
use crate::lexicon::Table;

/// An open that takes longer is replaying a log, or syncing to a busy disk; deriving is quicker.
const LONGEST_OPEN: Duration = Duration::from_millis(100);

/// How often the holder looks for a writer.
const POLL: Duration = Duration::from_millis(20);

/// How long the store is held after its last use, and left alone after it proved busy.
const REST: Duration = Duration::from_secs(2);

/// Opening takes time in proportion to the store's size. One that is larger than this is left shut
/// for the first rows that are cheap to derive, which are all that one query needs.
const LARGE_BYTES: u64 = 12 << 20;
const ROWS_BEFORE_LARGE: usize = 2_000;

pub struct TableReader(Arc<Shared>);

struct Shared {
    generation: Generation,
    rows_to_derive: AtomicUsize,
    state: Mutex<State>,
    changed: Condvar,
}

enum State {
    Closed { until: Instant },
    Opening { since: Instant },
    Open { store: Arc<Store>, last_used: Instant },
    Dropped,
}

impl TableReader {
    pub fn new(generation: &Generation) -> Self {
        let state = Mutex::new(State::Closed { until: Instant::now() });
        let is_large =
            generation.sled().join("db").metadata().is_ok_and(|db| db.len() > LARGE_BYTES);
        let rows_to_derive = AtomicUsize::new(if is_large { ROWS_BEFORE_LARGE } else { 0 });
        let generation = generation.clone();
        Self(Arc::new(Shared { generation, rows_to_derive, state, changed: Condvar::new() }))
    }

    /// Starts to open the store, if a query would read from it.
    pub fn warm(&self) {
        if self.0.rows_to_derive.load(Relaxed) == 0 {
            self.open();
        }
    }

    /// Starts to open the store, unless it is open or was lately busy.
    fn open(&self) {
        let mut state = self.0.state();
        let now = Instant::now();
        if matches!(*state, State::Closed { until } if until <= now) {
            let shared = self.0.clone();
            if thread::Builder::new()
                .name("sled-holder".into())
                .spawn(move || shared.hold())
                .is_ok()
            {
                *state = State::Opening { since: now };
            }
        }
    }

    pub fn sentences(&self, content: ContentHash, chunks: Range<u32>) -> Option<Vec<u32>> {
        let (store, key) = (self.store_if_worthwhile()?, Key::sentences(content));
        let mut sentences = Vec::new();
        for row in chunks.start / CHUNKS_IN_ROW..chunks.end.div_ceil(CHUNKS_IN_ROW) {
            let row = store.get(&key.row(row))?;
            sentences.extend(postcard::from_bytes::<Vec<Sentences>>(&row).ok()?);
        }
        let skipped = (chunks.start % CHUNKS_IN_ROW) as usize;
        Some(Sentences::starts(sentences.get(skipped..skipped + chunks.len())?))
    }

    pub fn builtin(&self, table: &Table) -> Option<Table> {
        self.store_if_worthwhile()?.table(&Key::builtin(table))
    }

    /// An import is slow to parse, so any store is opened for it.
    pub fn import(&self, copy: ContentHash) -> Option<Table> {
        self.store()?.table(&Key::import(copy))
    }

    fn store_if_worthwhile(&self) -> Option<Arc<Store>> {
        let left = self.0.rows_to_derive.try_update(Relaxed, Relaxed, |rows| rows.checked_sub(1));
        left.is_err().then(|| self.store())?
    }

    fn store(&self) -> Option<Arc<Store>> {
        self.open();
        let mut state = self.0.state();
        while let State::Opening { since } = *state {
            state = self.0.wait(state, LONGEST_OPEN.checked_sub(since.elapsed())?);
        }
        let State::Open { store, last_used } = &mut *state else { return None };
        *last_used = Instant::now();
        Some(store.clone())
    }
}

impl Drop for TableReader {
    /// Closing syncs, so it is left to the holder, and a process that is ending need not wait.
    fn drop(&mut self) {
        *self.0.state() = State::Dropped;
        self.0.changed.notify_all();
    }
}

impl Shared {
    fn hold(&self) {
        let is_wanted = || WriteLock::is_held(&self.generation.layout);
        // Opening a store that is not there would create one.
        let is_usable = self.generation.sled().join("db").exists() && !is_wanted();
        let store = is_usable.then(|| Store::open(&self.generation).ok()).flatten().map(Arc::new);

        let mut state = self.state();
        if let State::Opening { .. } = *state {
            *state = match store.clone() {
                Some(store) => State::Open { store, last_used: Instant::now() },
                None => State::Closed { until: Instant::now() + REST },
            };
            self.changed.notify_all();
        }
        while let State::Open { last_used, .. } = *state {
            if last_used.elapsed() > REST || is_wanted() {
                *state = State::Closed { until: Instant::now() + POLL };
                break;
            }
            state = self.wait(state, POLL);
        }
        drop(state);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a>(&self, state: MutexGuard<'a, State>, limit: Duration) -> MutexGuard<'a, State> {
        self.changed.wait_timeout(state, limit).unwrap_or_else(PoisonError::into_inner).0
    }
}
