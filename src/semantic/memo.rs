//! Costly values that are worked out in batches and shared by all threads.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Values kept: more saves work in a long batch, fewer saves memory (1.5 kB a sentence).
const LIMIT: usize = 100_000;

pub(super) struct Memo<T>(Mutex<FxHashMap<u64, Arc<[T]>>>);

impl<T: Send + Sync> Memo<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// The value of each item. Those not yet known go to `work`, up to `batch` at a time.
    pub fn get<Item: Clone + Sync>(
        &self,
        items: &[Item],
        key: impl Fn(&Item) -> u64,
        batch: usize,
        work: impl Fn(&[Item]) -> Vec<Vec<T>> + Sync + Send,
    ) -> Vec<Arc<[T]>> {
        let keys: Vec<u64> = items.iter().map(key).collect();
        let held = self.held();
        let mut values: FxHashMap<_, _> =
            keys.iter().filter_map(|key| Some((*key, held.get(key)?.clone()))).collect();
        drop(held);

        let mut asked = FxHashSet::default();
        let new = keys.iter().zip(items);
        let new = new.filter(|(key, _)| !values.contains_key(key) && asked.insert(**key));
        let (new_keys, new_items): (Vec<u64>, Vec<_>) = new.map(|(k, i)| (k, i.clone())).unzip();
        if !new_items.is_empty() {
            let even = new_items.len().div_ceil(new_items.len().div_ceil(batch));
            let worked: Vec<_> = new_items.par_chunks(even).flat_map_iter(work).collect();
            let mut held = self.held();
            if held.len() >= LIMIT {
                held.clear();
            }
            for (key, value) in new_keys.into_iter().zip(worked.into_iter().map(Arc::from)) {
                held.insert(key, Arc::clone(&value));
                values.insert(key, value);
            }
        }
        keys.iter().map(|key| values[key].clone()).collect()
    }

    fn held(&self) -> MutexGuard<'_, FxHashMap<u64, Arc<[T]>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn nothing_is_worked_out_twice() {
        let (memo, count) = (Memo::new(), AtomicUsize::new(0));
        let double = |items: &[u64]| {
            count.fetch_add(items.len(), Ordering::Relaxed);
            items.iter().map(|item| vec![item * 2]).collect()
        };
        assert_eq!(
            memo.get(&[1, 2, 1, 3], |&item| item, 2, double)
                .iter()
                .map(|value| value[0])
                .collect::<Vec<_>>(),
            [2, 4, 2, 6]
        );
        assert_eq!(
            memo.get(&[4, 2], |&item| item, 2, double)
                .iter()
                .map(|value| value[0])
                .collect::<Vec<_>>(),
            [8, 4]
        );
        assert_eq!(count.into_inner(), 4);
    }
}
