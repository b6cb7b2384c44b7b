//! Work on every core, with results in the order of the input.

use std::collections::VecDeque;

/// Items in flight for each thread: more rides out a slow item, fewer saves memory.
const ITEMS_A_THREAD: usize = 16;

/// Runs `work` on `items` in parallel, and hands each result to `deliver` in order, on the calling
/// thread. Only a few items are held at once. The first error from `deliver` ends the batch.
pub fn in_order<T: Send, U: Send, E>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> U + Sync,
    mut deliver: impl FnMut(U) -> Result<(), E>,
) -> Result<(), E> {
    let mut items = items.into_iter().peekable();
    let Some(first) = items.next() else { return Ok(()) };
    // One item is not worth starting threads for, and a pool's own thread must not wait for it.
    if items.peek().is_none() || rayon::current_thread_index().is_some() {
        return [first].into_iter().chain(items).map(work).try_for_each(deliver);
    }
    let window = rayon::current_num_threads() * ITEMS_A_THREAD;
    let mut items = [first].into_iter().chain(items);
    rayon::in_place_scope_fifo(|scope| {
        let mut pending = VecDeque::new();
        loop {
            for item in items.by_ref().take(window - pending.len()) {
                let (sender, receiver) = crossbeam_channel::bounded(1);
                let work = &work;
                // Nobody listens once the batch has ended early.
                scope.spawn_fifo(move |_| drop(sender.send(work(item))));
                pending.push_back(receiver);
            }
            // A worker that panicked sends nothing, and the scope passes its panic on.
            match pending.pop_front().and_then(|receiver| receiver.recv().ok()) {
                Some(result) => deliver(result)?,
                None => return Ok(()),
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn results_keep_their_order_and_an_error_ends_the_batch() {
        let (started, mut results) = (AtomicUsize::new(0), Vec::new());
        let work = |item: usize| {
            started.fetch_add(1, Ordering::Relaxed);
            item
        };
        let ended = in_order(0..1_000_000, work, |item| {
            results.push(item);
            if item == 99 { Err("full") } else { Ok(()) }
        });
        assert_eq!((ended, results), (Err("full"), (0..100).collect()));
        assert!(started.into_inner() <= 100 + rayon::current_num_threads() * ITEMS_A_THREAD);
    }
}
