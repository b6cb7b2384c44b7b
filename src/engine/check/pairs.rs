//! Many pairs of files, each file read and analysed once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Checker, in_order};
use crate::detect::Detector;
use crate::lexicon::Lexicon;
use crate::read::Failure;
use crate::review::{Findings, Submission};

/// Bytes of text kept for later pairs; with its tokens it takes five times as much. Past this, a
/// file is read again when it is next needed.
const KEPT_BYTES: usize = 100_000_000;

/// Pairs that are grouped by suspicious file at a time. Results wait for their turn within this.
const PAIRS_A_ROUND: usize = 20_000;

/// Sources that one task compares with its suspicious file, so that other cores can share a long
/// list of them.
const SOURCES_A_TASK: usize = 64;

type Loaded = Result<Arc<Submission>, Failure>;

impl Checker {
    /// Checks each suspicious file against its source, on every core. `digest` runs on the worker
    /// that has the findings; `deliver` gets its results in the order of `pairs`.
    pub fn compare_pairs<T: Send, E>(
        &self,
        lexicon: &Lexicon,
        pairs: &[(PathBuf, PathBuf)],
        read: impl Fn(&Path) -> Result<Submission, Failure> + Sync,
        digest: impl Fn(Findings) -> T + Sync,
        mut deliver: impl FnMut(Result<T, Failure>) -> Result<(), E>,
    ) -> Result<(), E> {
        let shelf = Shelf::new(pairs, read);
        let work = |task: Vec<usize>| -> Vec<_> {
            let document = shelf.take(&pairs[task[0]].0, task.len());
            let prepared = document.as_ref().map(|document| {
                (document, Detector::new(document.text(), lexicon, &self.settings))
            });
            let compare = |number: usize| {
                let source = shelf.take(&pairs[number].1, 1);
                let (document, detector) = prepared.as_ref().map_err(|&failure| failure.clone())?;
                Ok(digest(self.compare_with(detector, document, &*source?)))
            };
            task.into_iter().map(|number| (number, compare(number))).collect()
        };
        let (mut waiting, mut next) = (BTreeMap::new(), 0);
        in_order(tasks(pairs), work, |results| {
            waiting.extend(results);
            while let Some(result) = waiting.remove(&next) {
                deliver(result)?;
                next += 1;
            }
            Ok(())
        })
    }
}

/// The numbers of the pairs, grouped by suspicious file.
fn tasks(pairs: &[(PathBuf, PathBuf)]) -> Vec<Vec<usize>> {
    let mut tasks: Vec<Vec<usize>> = Vec::new();
    let mut open = FxHashMap::default();
    for (number, (suspicious, _)) in pairs.iter().enumerate() {
        let key = (suspicious.as_os_str(), number / PAIRS_A_ROUND);
        match open.get(&key).map(|&task: &usize| &mut tasks[task]) {
            Some(task) if task.len() < SOURCES_A_TASK => task.push(number),
            _ => {
                open.insert(key, tasks.len());
                tasks.push(vec![number]);
            }
        }
    }
    tasks
}

/// Keeps each file from its first use to its last.
struct Shelf<'a, R> {
    slots: FxHashMap<&'a std::ffi::OsStr, Mutex<Slot>>,
    kept_bytes: AtomicUsize,
    read: R,
}

#[derive(Default)]
struct Slot {
    uses_left: usize,
    loaded: Option<Loaded>,
}

impl<'a, R: Fn(&Path) -> Result<Submission, Failure>> Shelf<'a, R> {
    fn new(pairs: &'a [(PathBuf, PathBuf)], read: R) -> Self {
        let mut slots: FxHashMap<_, Mutex<Slot>> = FxHashMap::default();
        for path in pairs.iter().flat_map(|(suspicious, source)| [suspicious, source]) {
            let slot = slots.entry(path.as_os_str()).or_default();
            slot.get_mut().unwrap_or_else(PoisonError::into_inner).uses_left += 1;
        }
        Self { slots, kept_bytes: AtomicUsize::new(0), read }
    }

    fn take(&self, path: &Path, uses: usize) -> Loaded {
        let size = |loaded: &Loaded| loaded.as_ref().map_or(0, |file| file.text().as_str().len());
        let mut slot = self.slots[path.as_os_str()].lock().unwrap_or_else(PoisonError::into_inner);
        let loaded = match slot.loaded.take() {
            Some(loaded) => {
                self.kept_bytes.fetch_sub(size(&loaded), Ordering::Relaxed);
                loaded
            }
            None => (self.read)(path).map(Arc::new),
        };
        slot.uses_left -= uses;
        if slot.uses_left > 0 && self.kept_bytes.load(Ordering::Relaxed) < KEPT_BYTES {
            self.kept_bytes.fetch_add(size(&loaded), Ordering::Relaxed);
            slot.loaded = Some(loaded.clone());
        }
        loaded
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_file_is_read_once_and_results_keep_the_order_of_the_pairs() {
        let names = [("a", "x"), ("b", "x"), ("a", "y"), ("b", "a"), ("c", "y")];
        let pairs = names.map(|(suspicious, source)| (suspicious.into(), source.into()));
        let (reads, mut seen) = (AtomicUsize::new(0), String::new());
        let read = |path: &Path| {
            reads.fetch_add(1, Ordering::Relaxed);
            Ok(Submission::new(path.to_string_lossy(), "Some words."))
        };
        let digest = |findings: Findings| findings.document.id.clone();
        let deliver = |id: Result<String, Failure>| id.map(|id| seen.push_str(&id));
        Checker::default().compare_pairs(&Lexicon::empty(), &pairs, read, digest, deliver).unwrap();
        assert_eq!((seen.as_str(), reads.into_inner()), ("ababc", 5));
    }
}
