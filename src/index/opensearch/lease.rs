//! One writer at a time, on any number of machines.
//!
//! A writer that falls silent is replaced, and its stamp is made void. If it was only slow, what it
//! still sends is never visible and its commit is refused, so safety does not rest on any clock.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{env, process};

use crossbeam_channel::{RecvTimeoutError, Sender, bounded};
use jiff::Timestamp;

use super::client::Client;
use super::head::{Head, Holder, Version};
use crate::index::{Error, Patience, Result};

/// How long a silent writer keeps the lock: longer rides out stalls, shorter recovers sooner.
const TERM: Duration = Duration::from_secs(30);

const RENEWAL: Duration = Duration::from_secs(3);
const RETRY: Duration = Duration::from_millis(200);

/// The right to change the head, until it is dropped.
pub(super) struct Lease {
    held: Arc<Held>,
    renewer: Option<(Sender<()>, JoinHandle<()>)>,
    /// Whether records may have been sent under the current stamp.
    pub is_stamp_used: bool,
}

struct Held {
    client: Arc<Client>,
    /// The head as last written, or why it can be written no more.
    state: Mutex<Result<(Head, Version), String>>,
}

impl Lease {
    pub fn take(client: &Arc<Client>, job: &str, patience: &Patience) -> Result<Self> {
        let host = env::var("HOSTNAME").map(|host| format!(" on {host}")).unwrap_or_default();
        let name = format!("process {}{host} ({job})", process::id());
        let token = getrandom::u64().map_err(|error| Error::Storage(error.to_string()))?;
        let (start, mut notify) = (Instant::now(), patience.notify.as_ref());
        let state = loop {
            let (head, seen) = Head::read(client)?.unzip();
            let mut head = head.unwrap_or_else(Head::first);
            if let Some(other) = head.holder.as_ref().filter(|it| it.expires > Timestamp::now()) {
                if patience.limit.is_some_and(|limit| start.elapsed() > limit) {
                    return Err(Error::Busy(other.name.clone()));
                }
                if let Some(notify) = notify.take_if(|_| start.elapsed() > RETRY) {
                    notify(&other.name);
                }
                thread::sleep(RETRY);
                continue;
            }
            if let (Some(_), Some(live)) = (&head.holder, &mut head.live) {
                live.void.push(head.stamp);
            }
            head.stamp += 1;
            head.holder = Some(Holder { name: name.clone(), token, expires: next_expiry() });
            if let Some(version) = head.write(client, seen)? {
                break (head, version);
            }
        };

        let held = Arc::new(Held { client: client.clone(), state: Mutex::new(Ok(state)) });
        let (stop, stopped) = bounded(0);
        let renewed = held.clone();
        let renewer = thread::spawn(move || {
            while stopped.recv_timeout(RENEWAL) == Err(RecvTimeoutError::Timeout) {
                // The writer learns of a failure when it next uses the lease.
                let _ = renewed.update(|head| expire_at(head, next_expiry()));
            }
        });
        Ok(Self { held, renewer: Some((stop, renewer)), is_stamp_used: false })
    }

    pub fn head(&self) -> Result<Head> {
        Ok(self.held.state().clone().map_err(Error::Storage)?.0)
    }

    /// Changes the head, unless another writer has taken over.
    pub fn update(&self, change: impl FnOnce(&mut Head)) -> Result<Head> {
        self.held.update(change)
    }
}

impl Held {
    fn state(&self) -> MutexGuard<'_, Result<(Head, Version), String>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn update(&self, change: impl FnOnce(&mut Head)) -> Result<Head> {
        let mut state = self.state();
        let (mut head, seen) = state.clone().map_err(Error::Storage)?;
        change(&mut head);
        *state = match head.write(&self.client, Some(seen)) {
            Ok(Some(version)) => Ok((head, version)),
            Ok(None) => Err(format!(
                "another writer took over {} while this one was stalled; run the command again",
                self.client.endpoint.location()
            )),
            Err(error) => Err(error.to_string()),
        };
        Ok(state.clone().map_err(Error::Storage)?.0)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((stop, renewer)) = self.renewer.take() {
            drop(stop);
            let _ = renewer.join();
        }
        // If this fails, the lease runs out by itself.
        let _ = self.update(|head| match self.is_stamp_used {
            true => expire_at(head, Timestamp::UNIX_EPOCH),
            false => head.holder = None,
        });
    }
}

fn next_expiry() -> Timestamp {
    Timestamp::now() + TERM
}

fn expire_at(head: &mut Head, time: Timestamp) {
    if let Some(holder) = &mut head.holder {
        holder.expires = time;
    }
}
