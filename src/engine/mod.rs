//! The one path that wires reading, storage, detection and review together.
//!
//! An [`Engine`] stands for one index. Its writing calls take turns with every other writer, in
//! this process or another, and what they report as done survives a crash. Reading goes through a
//! [`Snapshot`], which never waits and never changes.

pub mod check;
mod export;
mod ingest;
mod ledger;
mod lexicons;
mod pipeline;
mod rebuild;
mod region_cache;
mod relocate;
mod remove;
mod search;
mod semantic;
mod snapshot;
mod verify;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

pub use export::is_export;
pub use ingest::{Change, IngestEvent, IngestOptions, IngestSummary};
pub use pipeline::Stop;
pub use rebuild::Rebuilt;
pub use relocate::Relocation;
pub use remove::{Removal, RemoveOptions, Removed, Selection};
pub use search::{Found, FoundRegion, FoundSource, search};
pub use snapshot::{Snapshot, Stats};
pub use verify::Verdict;

use crate::index::{self, Patience, Result, Storage};
use crate::semantic::Identity;
use ledger::Ledger;
use region_cache::RegionCache;

/// An index.
pub struct Engine {
    storage: Box<dyn Storage>,
    patience: Patience,
    latest: Mutex<Option<Arc<Snapshot>>>,
    regions: Arc<RegionCache>,
    model: Option<Identity>,
}

impl Engine {
    /// The index at `location`, whether or not there is one yet. Nothing is read. A location is a
    /// folder, or `http(s)://HOST:PORT/NAME` for an index in OpenSearch.
    pub fn at(location: impl AsRef<Path>) -> Self {
        Self {
            storage: match index::OpenSearch::at(location.as_ref()) {
                Some(cluster) => Box::new(cluster),
                None => Box::new(index::Embedded::at(location.as_ref())),
            },
            patience: Patience::default(),
            latest: Mutex::default(),
            regions: Arc::default(),
            model: None,
        }
    }

    /// The index at `location`, which must exist.
    pub fn open(location: impl AsRef<Path>) -> Result<Self> {
        let engine = Self::at(location);
        engine.ensure_exists()?;
        Ok(engine)
    }

    /// The index at `location`, and whether it had to be created.
    pub fn open_or_create(location: impl AsRef<Path>) -> Result<(Self, bool)> {
        let engine = Self::at(location);
        let created = engine.create()?;
        Ok((engine, created))
    }

    /// Sets what writing calls do when another writer is at work.
    pub fn with_patience(self, patience: Patience) -> Self {
        Self { patience, ..self }
    }

    /// Fails unless there is an index here, of a format that this release reads.
    pub fn ensure_exists(&self) -> Result<()> {
        self.storage.ensure_exists()
    }

    /// Makes an empty index unless there is one, and says whether it did.
    pub fn create(&self) -> Result<bool> {
        self.storage.create(&self.patience)
    }

    /// Where the index is, for people to read.
    pub fn location(&self) -> String {
        self.storage.location()
    }

    /// The index as last committed, by whichever process. While nothing is written, every call
    /// gives the same snapshot, so a server can ask for each request.
    pub fn snapshot(&self) -> Result<Arc<Snapshot>> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let stale = latest.take_if(|snapshot| !snapshot.is_current());
        if let Some(snapshot) = &*latest {
            return Ok(snapshot.clone());
        }
        let snapshot = Snapshot::new(self.storage.view()?, self.regions.clone(), stale.as_deref());
        Ok(latest.insert(Arc::new(snapshot)).clone())
    }

    fn ledger(&self, job: &str) -> Result<Ledger> {
        Ledger::new(self.storage.writer(job, &self.patience)?)
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Engine").field(&self.location()).finish()
    }
}
