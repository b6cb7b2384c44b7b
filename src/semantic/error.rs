//! Why a model could not be had.

use std::io;
use std::path::{Path, PathBuf};

/// Why a model could not be had.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What was given names no model.
    #[error("{0} is neither a folder nor the name of a Hugging Face model, such as OWNER/MODEL")]
    Name(String),
    /// The model is not on this machine, and could not be fetched.
    #[error(
        "cannot download the model {name}: {cause}. If this machine is offline, copy the model's \
         config.json, tokenizer.json and model.safetensors into a folder, and give that to \
         --semantic-model"
    )]
    Download {
        /// The model's name.
        name: String,
        /// What went wrong.
        cause: String,
    },
    /// One of its files could not be read or written.
    #[error("cannot use the model's file {}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// One of its files is damaged, or belongs to another kind of model.
    #[error(
        "{} is damaged, or is not part of a BERT model with a Unigram tokenizer: {cause}",
        path.display()
    )]
    Unusable {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
}

impl Error {
    pub(super) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }

    pub(super) fn unusable(path: &Path, cause: impl ToString) -> Self {
        Self::Unusable { path: path.to_owned(), cause: cause.to_string() }
    }
}
