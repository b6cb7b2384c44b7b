//! What detection is asked to find, and how.

use std::fmt;
use std::sync::Arc;

use super::papers::Published;
use crate::semantic::Model;

/// A way of finding passages.
#[derive(Clone, Debug, Default)]
pub enum Method {
    /// Fuzzy word alignment.
    #[default]
    Align,
    /// A method from one of the papers.
    Published(Published),
}

/// How a search chooses the sources to analyse. Two given texts are compared without either.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Retrieval {
    /// Rare shingles vote for the regions of sources that each part of the text may come from.
    #[default]
    Local,
    /// The 2010 paper's rule: whole documents that share enough shingles.
    Jaccard {
        /// The least [`ShingleSet::jaccard`](super::papers::ShingleSet::jaccard); above 0.
        threshold: f64,
    },
}

/// What detection is asked to find. It displays as one line that names every setting.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The way of finding passages.
    pub method: Method,
    /// The way of finding sources.
    pub retrieval: Retrieval,
    /// Passages with fewer words in the suspicious text, stop words included, are dropped.
    pub min_words: u32,
    /// Whether the default method matches words by meaning too, or only by stem.
    pub synonyms: bool,
    /// The model that adds translations and deep rewrites to what the method finds.
    pub semantic: Option<Arc<Model>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::default(),
            retrieval: Retrieval::default(),
            min_words: 12,
            synonyms: true,
            semantic: None,
        }
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.method {
            Method::Align if self.synonyms => write!(f, "align")?,
            Method::Align => write!(f, "align without synonyms")?,
            Method::Published(method) => write!(f, "{method}")?,
        }
        if let Some(model) = &self.semantic {
            write!(f, "; translations and rewrites by {}", model.identity())?;
        }
        write!(f, "; passages of at least {} words", self.min_words)?;
        match self.retrieval {
            Retrieval::Local => Ok(()),
            Retrieval::Jaccard { threshold } => {
                write!(f, "; a search keeps sources with a Jaccard of at least {threshold}")
            }
        }
    }
}
