//! Regions that were analysed lately, shared by all queries of one index.

use std::mem;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::index::{ContentHash, Region, Result};

/// Bytes in each of the cache's two halves: more saves analysis in a batch, fewer saves memory.
const HALF_BYTES: usize = 64 << 20;

type Key = (ContentHash, Range<u32>);

/// Keyed by content, so it stays true across commits. When the newer half fills, the older one is
/// dropped, which comes close to evicting the least recently used at almost no cost a look-up.
#[derive(Default)]
pub(super) struct RegionCache(Mutex<Halves>);

#[derive(Default)]
struct Halves {
    newer: FxHashMap<Key, Arc<Region>>,
    older: FxHashMap<Key, Arc<Region>>,
    newer_bytes: usize,
}

impl RegionCache {
    pub fn get_or_load(
        &self,
        key: Key,
        load: impl FnOnce() -> Result<Region>,
    ) -> Result<Arc<Region>> {
        let mut halves = self.halves();
        if let Some(region) = halves.newer.get(&key) {
            return Ok(region.clone());
        }
        let older = halves.older.remove(&key);
        drop(halves);
        let region = older.map_or_else(|| load().map(Arc::new), Ok)?;
        // Freed after the lock is released.
        let _evicted = self.halves().insert(key, region.clone());
        Ok(region)
    }

    fn halves(&self) -> MutexGuard<'_, Halves> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Halves {
    fn insert(&mut self, key: Key, region: Arc<Region>) -> Option<FxHashMap<Key, Arc<Region>>> {
        let bytes = region.text.as_str().len() + mem::size_of_val(region.text.tokens());
        if bytes > HALF_BYTES {
            return None;
        }
        let evicted = (self.newer_bytes + bytes > HALF_BYTES).then(|| {
            self.newer_bytes = 0;
            mem::replace(&mut self.older, mem::take(&mut self.newer))
        });
        self.newer_bytes += bytes;
        self.newer.insert(key, region);
        evicted
    }
}
