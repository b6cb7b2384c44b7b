//! Tantivy and sled trust their files, and panic on some kinds of damage. Here that is an error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::thread;

use crate::index::{Error, Result};

/// Threads of the two stores. They hand their own panics on as errors.
const STORE_THREADS: [&str; 2] = ["merge_thread", "sled-io"];

thread_local!(static IS_CONTAINED: Cell<bool> = const { Cell::new(false) });

/// Runs `work`, which reads `what`. A panic in it is reported as damage, and prints nothing.
pub(super) fn contain<T>(what: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let thread = thread::current();
            let name = thread.name().unwrap_or_default();
            if !IS_CONTAINED.get() && !STORE_THREADS.iter().any(|store| name.starts_with(store)) {
                usual(panic);
            }
        }));
    });
    let outer = IS_CONTAINED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CONTAINED.set(outer);
    result.unwrap_or_else(|_| Err(Error::Damaged(format!("{what} cannot be decoded"))))
}
