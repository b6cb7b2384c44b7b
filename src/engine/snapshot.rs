//! An index as it was at one commit.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::region_cache::RegionCache;
use super::search::{Found, search};
use crate::detect::Settings;
use crate::index::terms::Term;
use crate::index::{
    Address, Collection, ContentHash, Entry, Error, FORMAT, Hits, Owner, Place, Postings, Region,
    Result, Status, View,
};
use crate::lexicon::Lexicon;
use crate::text::Text;

/// An index as it was at one commit. Later writes, even a rebuild, do not disturb it.
pub struct Snapshot {
    view: Arc<dyn View>,
    regions: Arc<RegionCache>,
    lexicon: Arc<OnceLock<Lexicon>>,
}

/// What an index holds, and how much room it takes.
#[derive(Clone, Debug, Serialize)]
pub struct Stats {
    /// Its state and totals.
    #[serde(flatten)]
    pub status: Status,
    /// The version of its format.
    pub format: u32,
    /// Stretches of text that can be found on their own.
    pub chunks: u64,
    /// Parts that each query looks into.
    pub segments: usize,
    /// Bytes used, by what for.
    pub sizes: Vec<(&'static str, u64)>,
}

impl Snapshot {
    pub(super) fn new(
        view: Arc<dyn View>,
        regions: Arc<RegionCache>,
        previous: Option<&Self>,
    ) -> Self {
        let lexicons = &view.status().summary.lexicons;
        let alike = previous.filter(|previous| &previous.status().summary.lexicons == lexicons);
        let lexicon = alike.map(|previous| previous.lexicon.clone()).unwrap_or_default();
        Self { view, regions, lexicon }
    }

    pub(super) fn is_current(&self) -> bool {
        self.view.is_current()
    }

    /// Where the index is, its generation, and how many documents it holds.
    pub fn status(&self) -> &Status {
        self.view.status()
    }

    /// Fails if there is nothing to search, since that would clear any document. Otherwise it
    /// starts to load what a search needs, so call it before reading the documents to check.
    pub fn ensure_not_empty(&self) -> Result<()> {
        if self.status().summary.documents == 0 {
            return Err(Error::Empty(self.status().location.clone()));
        }
        self.view.warm();
        Ok(())
    }

    /// The passages of `text` that came from stored documents, leaving out the content `except`.
    pub fn search(
        &self,
        text: &Text,
        settings: &Settings,
        except: Option<ContentHash>,
    ) -> Result<Found> {
        self.ensure_not_empty()?;
        let warning = self.semantic_warning(text, settings)?;
        let mut found = search(self, text, self.lexicon()?, settings, except)?;
        found.warnings.extend(warning);
        Ok(found)
    }

    /// The built-in synset tables, with those imported into this index.
    pub fn lexicon(&self) -> Result<&Lexicon> {
        if let Some(lexicon) = self.lexicon.get() {
            return Ok(lexicon);
        }
        let tables = self.view.tables()?;
        Ok(self.lexicon.get_or_init(|| Lexicon::from_tables(tables)))
    }

    /// Everything stored under an id.
    pub fn entry(&self, id: &str) -> Result<Option<Entry>> {
        self.view.entry(id)
    }

    /// The entries in order of id, from the first one after `after`. They include those that have
    /// only ever failed to be read, and so have no revision.
    pub fn entries(&self, after: Option<&str>) -> impl Iterator<Item = Result<Entry>> + use<'_> {
        self.view.entries(after)
    }

    /// The documents that hold a text, if any do, in order of id.
    pub fn holders(&self, content: ContentHash) -> Result<Vec<Owner>> {
        let holders = self.view.holders(content)?.into_iter();
        let mut owners: Vec<_> = holders.filter_map(|entry| entry.into_owner(content)).collect();
        owners.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(owners)
    }

    /// A whole stored text.
    pub fn text(&self, content: ContentHash) -> Result<String> {
        self.view.text(content)
    }

    /// What the index holds, and how much room it takes.
    pub fn stats(&self) -> Result<Stats> {
        Ok(Stats {
            status: self.status().clone(),
            format: FORMAT,
            chunks: self.chunk_count(),
            segments: self.view.segment_count(),
            sizes: self.view.sizes()?,
        })
    }
}

impl Postings for Snapshot {
    fn chunk_count(&self) -> u64 {
        self.view.chunk_count()
    }

    fn hits(&self, terms: &[Term], cap: usize) -> Result<Hits> {
        self.view.hits(terms, cap)
    }

    fn place(&self, address: Address) -> Result<Place> {
        self.view.place(address)
    }
}

impl Collection for Snapshot {
    fn region(&self, content: ContentHash, chunks: Range<u32>) -> Result<Arc<Region>> {
        self.regions.get_or_load((content, chunks.clone()), || self.view.region(content, chunks))
    }

    fn owners(&self, content: ContentHash) -> Result<Vec<Owner>> {
        let owners = self.holders(content)?;
        if owners.is_empty() {
            return Err(Error::Damaged(format!("no document holds the text {content}")));
        }
        Ok(owners)
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Snapshot").field(self.status()).finish()
    }
}
