//! One writer at a time. The system drops the lock when its holder dies, so it is never stale.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::time::{Duration, Instant};
use std::{process, thread};

use super::layout::Layout;
use crate::index::{Error, Patience, Result};

const RETRY: Duration = Duration::from_millis(5);

/// A wait shorter than this is not worth a message.
const QUIET: Duration = Duration::from_millis(300);

/// The right to write an index, until it is dropped.
#[derive(Debug)]
pub(super) struct WriteLock(File);

impl WriteLock {
    pub fn take(layout: &Layout, job: &str, patience: &Patience) -> Result<Self> {
        let path = layout.lock_file();
        let file = File::options().append(true).create(true).open(&path);
        let mut file = file.map_err(Error::at(&path))?;
        let holder = || match fs::read_to_string(&path) {
            Ok(holder) if !holder.is_empty() => holder,
            _ => "another process".to_owned(),
        };
        let (start, mut notify) = (Instant::now(), patience.notify.as_ref());
        loop {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(Error::at(&path)(error)),
                Err(TryLockError::WouldBlock) => thread::sleep(RETRY),
            }
            if patience.limit.is_some_and(|limit| start.elapsed() > limit.max(10 * RETRY)) {
                return Err(Error::Busy(holder()));
            }
            if let Some(notify) = notify.take_if(|_| start.elapsed() > QUIET) {
                notify(&holder());
            }
        }
        // The name is a courtesy: a full disk must not stop a writer that would free space.
        let name = format!("process {} ({job})", process::id());
        let _ = file.set_len(0).and_then(|()| file.write_all(name.as_bytes()));
        Ok(Self(file))
    }

    /// Whether a writer is at work.
    pub fn is_held(layout: &Layout) -> bool {
        let would_block =
            |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        File::open(layout.lock_file()).is_ok_and(would_block)
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        let _ = self.0.set_len(0);
    }
}
