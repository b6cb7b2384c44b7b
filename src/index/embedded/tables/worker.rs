//! Sled on a thread of its own. After a failed write, as on a full disk, sled can wait for ever;
//! this way the writer can walk away from it.

use std::thread;
use std::time::Duration;

use crossbeam_channel::{Sender, bounded};

use super::Store;

/// Longer than sled takes to replay any log that one commit can leave.
const LONGEST_CALL: Duration = Duration::from_secs(30);

const QUEUED_JOBS: usize = 256;

type Job = Box<dyn FnOnce(&mut Option<Store>) + Send>;

/// Runs jobs on a store, in order. Once one has taken too long, it runs no more.
pub(super) struct Worker(Option<Sender<Job>>);

impl Worker {
    pub fn start() -> Self {
        let (jobs, queue) = bounded::<Job>(QUEUED_JOBS);
        let work = move || {
            let mut store = None;
            queue.into_iter().for_each(|job| job(&mut store));
        };
        Self(thread::Builder::new().name("sled-writer".into()).spawn(work).ok().map(|_| jobs))
    }

    pub fn send(&mut self, job: impl FnOnce(&mut Option<Store>) + Send + 'static) {
        self.0 =
            self.0.take().filter(|jobs| jobs.send_timeout(Box::new(job), LONGEST_CALL).is_ok());
    }

    /// Waits for a job, and so for all before it.
    pub fn call<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut Option<Store>) -> T + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = bounded(1);
        self.send(move |store| drop(reply.send(job(store))));
        let answer = answer.recv_timeout(LONGEST_CALL).ok();
        self.0 = self.0.take().filter(|_| answer.is_some());
        answer
    }
}
