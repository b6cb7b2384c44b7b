//! The `--index` flag.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cribcheck::engine::Engine;
use cribcheck::index::Patience;

use super::terminal;

#[derive(clap::Args)]
pub struct IndexOptions {
    /// The index's folder, or http(s)://HOST:PORT/NAME for one in OpenSearch
    #[arg(hide_env_values = true)]
    #[arg(long, value_name = "INDEX", env = "CRIBCHECK_INDEX", default_value = "cribcheck-index")]
    index: PathBuf,
}

impl IndexOptions {
    /// For `read::Options::skip`, so that a walk never enters the index.
    pub fn folder(&self) -> &Path {
        &self.index
    }

    /// The index, which must exist.
    pub fn open(&self) -> anyhow::Result<Engine> {
        let engine = engine_at(&self.index);
        engine.ensure_exists()?;
        Ok(engine)
    }

    /// The index, created aloud if need be, so that a mistyped name does not pass unnoticed.
    pub fn open_or_create(&self) -> anyhow::Result<Engine> {
        let engine = engine_at(&self.index);
        if engine.create()? {
            terminal::note(format_args!("Created a new index at {}", engine.location()));
        }
        Ok(engine)
    }
}

/// An engine that says whom it is waiting for.
pub fn engine_at(location: &Path) -> Engine {
    let notify = |holder: &str| {
        terminal::note(format_args!("Waiting for {holder}, which is writing the index"))
    };
    Engine::at(location).with_patience(Patience { limit: None, notify: Some(Arc::new(notify)) })
}
