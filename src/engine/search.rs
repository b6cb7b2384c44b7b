//! One text against a collection: retrieval, then the detailed analysis on the hits only.

use std::sync::Arc;

use crate::detect::{Detector, Passage, Settings};
use crate::index::candidates::candidates;
use crate::index::{Collection, ContentHash, Owner, Region, Result};
use crate::lexicon::Lexicon;
use crate::text::Text;

/// What a search found.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// The texts that share a passage with the suspicious one, in order of hash.
    pub sources: Vec<FoundSource>,
    /// Limits that the search ran into, a sentence each.
    pub warnings: Vec<String>,
}

/// A stored text that shares at least one passage with the suspicious text.
#[derive(Clone, Debug)]
pub struct FoundSource {
    /// Its hash.
    pub content: ContentHash,
    /// The documents that hold it, in order of id.
    pub owners: Vec<Owner>,
    /// Its parts that hold passages, in order.
    pub regions: Vec<FoundRegion>,
}

/// Part of a source, and the passages that came from it.
#[derive(Clone, Debug)]
pub struct FoundRegion {
    /// The part.
    pub region: Arc<Region>,
    /// The passages; their source side counts the tokens of `region`.
    pub passages: Vec<Passage>,
}

/// Finds the passages of `text` that came from `collection`, leaving out the content `except`.
pub fn search(
    collection: &(impl Collection + ?Sized),
    text: &Text,
    lexicon: &Lexicon,
    settings: &Settings,
    except: Option<ContentHash>,
) -> Result<Found> {
    let candidates = candidates(collection, text)?;
    let detector = Detector::new(text, lexicon, settings);
    let mut found = Found::default();
    for of_one_source in candidates.chunk_by(|a, b| a.content == b.content) {
        let content = of_one_source[0].content;
        if Some(content) == except {
            continue;
        }
        let mut regions = Vec::new();
        for candidate in of_one_source {
            let region = collection.region(content, candidate.chunks.clone())?;
            let passages = detector.passages(&region.text);
            if !passages.is_empty() {
                regions.push(FoundRegion { region, passages });
            }
        }
        if !regions.is_empty() {
            let owners = collection.owners(content)?;
            found.sources.push(FoundSource { content, owners, regions });
        }
    }
    Ok(found)
}
