//! The `--index` flag of commands that need no index, but can use its lexicons.

use std::path::PathBuf;

use cribcheck::lexicon::Lexicon;

use super::index_options::engine_at;

#[derive(clap::Args)]
pub struct LexiconOptions {
    /// Use the lexicons imported into this index as well as the built-in ones
    #[arg(long, value_name = "INDEX")]
    index: Option<PathBuf>,
}

impl LexiconOptions {
    /// Lends the chosen lexicon.
    pub fn with<T>(&self, work: impl FnOnce(&Lexicon) -> T) -> anyhow::Result<T> {
        let Some(index) = &self.index else { return Ok(work(&Lexicon::builtin())) };
        let engine = engine_at(index);
        engine.ensure_exists()?;
        Ok(work(engine.snapshot()?.lexicon()?))
    }
}
