//! The `--semantic` flag.

use std::sync::Arc;

use cribcheck::semantic::{DEFAULT_MODEL, Identity, Model};

use super::ingest::progress;
use super::terminal;

#[derive(clap::Args)]
pub struct SemanticOptions {
    /// Find translations and deep rewrites too, with a sentence model (a 480 MB download, once)
    #[arg(long)]
    semantic: bool,

    /// The model for --semantic: a folder, or a name on Hugging Face
    #[arg(long, value_name = "MODEL", env = "CRIBCHECK_SEMANTIC_MODEL")]
    #[arg(default_value = DEFAULT_MODEL, hide_short_help = true)]
    semantic_model: String,
}

impl SemanticOptions {
    /// The model, if it was asked for.
    pub fn model(&self) -> anyhow::Result<Option<Arc<Model>>> {
        if !self.semantic {
            return Ok(None);
        }
        let mut reporter = None;
        let model = Model::load(&self.semantic_model, |done, total| {
            reporter.get_or_insert_with(|| {
                terminal::note(format_args!("Downloading the model {}", self.semantic_model));
                progress::reporter()
            })(done, total)
        })?;
        Ok(Some(Arc::new(model)))
    }

    /// Which model was asked for, if any.
    pub fn identity(&self) -> anyhow::Result<Option<Identity>> {
        Ok(self.model()?.map(|model| model.identity().clone()))
    }
}
