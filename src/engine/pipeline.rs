//! Work on many items in parallel, with bounded memory, and results in the order of the items.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, bounded, unbounded};

use crate::index::{Error, Result};

/// Items in flight: enough to keep the workers busy past one slow item.
const MOST_ITEMS: usize = 512;

/// Bytes of input in flight, beyond the last item admitted.
const MOST_BYTES: u64 = 16 << 20;

/// How often the consumer gets a turn while no result arrives.
const TICK: Duration = Duration::from_millis(200);

/// Asks a long write to end early. It keeps what it has done.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Asks for the stop, and says whether it had been asked for before.
    pub fn request(&self) -> bool {
        self.0.swap(true, Ordering::Relaxed)
    }

    /// Whether a stop has been asked for.
    fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Runs `prepare` on each item, which comes with its size, and passes the results to `consume` on
/// this thread. `consume` gets `None` now and then while it waits. Says whether it got to the end.
pub(super) fn run<Item: Send, Prepared: Send>(
    items: impl Iterator<Item = (Item, u64)> + Send,
    stop: &Stop,
    prepare: impl Fn(Item) -> Prepared + Sync,
    mut consume: impl FnMut(Option<(Prepared, u64)>) -> Result<()>,
) -> Result<bool> {
    // Not the global pool: its threads may be the callers, and a server needs them for queries.
    let pool =
        rayon::ThreadPoolBuilder::new().build().map_err(|e| Error::Storage(e.to_string()))?;
    let (queue, queued) = bounded::<(Receiver<Prepared>, u64)>(MOST_ITEMS);
    let (release, released) = unbounded::<u64>();
    let (prepare, has_ended) = (&prepare, &Stop::default());
    let feed = move || {
        pool.in_place_scope_fifo(|workers| {
            let mut in_flight = 0;
            for (item, size) in items {
                let (result, receiver) = bounded(1);
                workers.spawn_fifo(move |_| {
                    if !has_ended.is_requested() {
                        let _ = result.send(prepare(item));
                    }
                });
                queue.send((receiver, size)).ok()?;
                in_flight += size;
                in_flight -= released.try_iter().sum::<u64>();
                while in_flight > MOST_BYTES {
                    in_flight -= released.recv().ok()?;
                }
            }
            Some(())
        })
    };
    thread::scope(|scope| {
        scope.spawn(feed);
        let mut drain = move || {
            while let Some((result, size)) = next(&queued, stop, &mut consume)? {
                let Some(prepared) = next(&result, stop, &mut consume)? else { return Ok(false) };
                consume(Some((prepared, size)))?;
                let _ = release.send(size);
            }
            Ok(!stop.is_requested())
        };
        let outcome = drain();
        has_ended.request();
        outcome
    })
}

/// The next message, unless the channel closes or a stop is asked for.
fn next<T, U>(
    channel: &Receiver<T>,
    stop: &Stop,
    consume: &mut impl FnMut(Option<U>) -> Result<()>,
) -> Result<Option<T>> {
    while !stop.is_requested() {
        match channel.recv_timeout(TICK) {
            Ok(message) => return Ok(Some(message)),
            Err(RecvTimeoutError::Timeout) => consume(None)?,
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU64;

    use super::*;

    #[test]
    fn keeps_order_and_admits_only_what_fits() {
        let (admitted, mut seen) = (AtomicU64::new(0), Vec::new());
        let items = (0..100u64).map(|item| {
            admitted.fetch_add(1, Ordering::Relaxed);
            (item, MOST_BYTES / 4)
        });
        let consume = |result: Option<(u64, u64)>| {
            seen.extend(result.map(|(doubled, _)| doubled / 2));
            assert!(admitted.load(Ordering::Relaxed) <= seen.len() as u64 + 5);
            Ok(())
        };
        assert!(run(items, &Stop::default(), |item| item * 2, consume).unwrap());
        assert_eq!(seen, Vec::from_iter(0..100));
    }

    #[test]
    fn an_error_or_a_stop_ends_an_endless_run() {
        let endless = || std::iter::repeat(((), 1));
        let fail = |_| Err(Error::Refused("no".into()));
        assert!(run(endless(), &Stop::default(), |()| (), fail).is_err());
        let stop = Stop::default();
        let halt = |_| {
            stop.request();
            Ok(())
        };
        assert!(!run(endless(), &stop, |()| (), halt).unwrap());
    }
}
