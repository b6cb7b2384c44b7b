//! Limits on size, time and queue length, so that overload is refused and never stalls.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use axum::body::HttpBody;
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use tokio::sync::Semaphore;

use super::{App, Problem, Shared};

/// The requests in hand may together hold this many bodies of the largest size.
const LARGEST_BODIES: usize = 8;

/// What a server refuses.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Bytes in a request's body; more gets 413.
    pub body_bytes: usize,
    /// Time for a request, from its headers to its answer; more gets 503.
    pub time: Duration,
    /// Requests that are being received, waiting or running; more get 503.
    pub queue: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { body_bytes: 200_000_000, time: Duration::from_secs(300), queue: 256 }
    }
}

pub(super) struct Admission {
    places: Semaphore,
    kilobytes: Semaphore,
    readers: Arc<Semaphore>,
    writer: Arc<Semaphore>,
}

/// Writes queue apart from checks, so that waiting for the index's lock holds up no check.
#[derive(Clone, Copy)]
pub(super) enum Lane {
    Read,
    Write,
}

impl Admission {
    pub(super) fn new(limits: &Limits) -> Self {
        // Twice the cores, so that a long thesis on each core does not stop the short essays.
        let readers = std::thread::available_parallelism().map_or(1, NonZero::get) * 2;
        Self {
            places: Semaphore::new(limits.queue),
            kilobytes: Semaphore::new(limits.body_bytes.div_ceil(1000) * LARGEST_BODIES),
            readers: Arc::new(Semaphore::new(readers)),
            writer: Arc::new(Semaphore::new(1)),
        }
    }

    pub(super) fn free_places(&self) -> usize {
        self.places.available_permits()
    }
}

pub(super) async fn admit(
    State(app): State<Shared>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let (limits, size) = (&app.server.limits, request.body().size_hint());
    if size.lower() > limits.body_bytes as u64 {
        return Err(Problem::too_large(limits));
    }
    let full = |_| Problem::unavailable("the queue is full; try again shortly");
    let _place = app.admission.places.try_acquire().map_err(full)?;
    // A body of unknown length is taken for a tenth of the largest, or streaming clients would
    // fill the queue at once.
    let bytes = size.upper().unwrap_or(limits.body_bytes as u64 / 10);
    let _room = app.admission.kilobytes.try_acquire_many((bytes / 1000) as u32).map_err(full)?;
    let answer = tokio::time::timeout(limits.time, next.run(request)).await;
    answer.map_err(|_| Problem::too_slow(limits))
}

impl App {
    /// Runs `work` on a thread of its own when its turn comes. Work that outlives its request
    /// keeps its turn, so abandoned requests cannot pile up.
    pub(super) async fn work<T: Send + 'static>(
        self: Arc<Self>,
        lane: Lane,
        work: impl FnOnce(&App) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let turns = match lane {
            Lane::Read => self.admission.readers.clone(),
            Lane::Write => self.admission.writer.clone(),
        };
        let turn = turns.acquire_owned().await;
        let done = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(&self)
        });
        done.await.map_err(|_| Problem::fault("the work on this request crashed"))?
    }
}
