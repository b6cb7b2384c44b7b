//! What a kind of storage must do. Identity rules, analysis and ranking are written above it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::content::StoredChunk;
use super::{Content, ContentHash, Entry, ImportedLexicon, LexiconCopy, Postings, Region, Result};
use crate::lexicon::Table;
use crate::semantic::Identity;
use crate::text::Text;

/// The version of the stored format, which `index-schema/README.md` describes. It changes with any
/// change to the layout, the analyser or the terms.
pub const FORMAT: u32 = 1;

/// The totals that each commit carries, so that opening an index counts nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// Ids that have a text.
    pub documents: u64,
    /// Ids that have only ever failed to be read.
    pub unread: u64,
    /// Revisions of all documents.
    pub revisions: u64,
    /// Words in all revisions.
    pub words: u64,
    /// Bytes of text in all revisions.
    pub text_bytes: u64,
    /// The imported lexicons, oldest first.
    pub lexicons: Vec<ImportedLexicon>,
    /// The model of a semantic index, whose chunks have their words' sounds as terms too.
    pub model: Option<Identity>,
}

impl Summary {
    /// Counts `entry` in, or with a `sign` of -1, out.
    pub(crate) fn count(&mut self, entry: &Entry, sign: i64) {
        let add = |total: &mut u64, n: u32| *total = total.saturating_add_signed(sign * n as i64);
        add(&mut self.documents, (!entry.revisions.is_empty()).into());
        add(&mut self.unread, (entry.revisions.is_empty() && entry.failure.is_some()).into());
        for revision in &entry.revisions {
            add(&mut self.revisions, 1);
            add(&mut self.words, revision.words);
            add(&mut self.text_bytes, revision.bytes);
        }
    }
}

/// Which state of which index a snapshot shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Status {
    /// Where the index is.
    pub location: String,
    /// Counted from 1, and raised by each rebuild.
    pub generation: u64,
    /// Raised by each commit within a generation.
    pub commit: u64,
    /// What it holds.
    #[serde(flatten)]
    pub summary: Summary,
}

/// What a writer does when it finds another at work. By default it waits, silently.
#[derive(Clone, Default)]
pub struct Patience {
    /// How long to wait before giving [`Error::Busy`](super::Error::Busy).
    pub limit: Option<Duration>,
    /// Called once, with a description of the other writer, when a wait begins.
    pub notify: Option<Arc<Notify>>,
}

type Notify = dyn Fn(&str) + Send + Sync;

impl fmt::Debug for Patience {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Patience").field("limit", &self.limit).finish_non_exhaustive()
    }
}

/// How a write ends.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Finish {
    /// Leave nothing of deleted texts on disk.
    pub erase: bool,
    /// Set aside the generation that is being replaced, instead of deleting it.
    pub keep_replaced: bool,
    /// Return soon, without tidying.
    pub hurry: bool,
}

/// An index, wherever it is kept.
pub(crate) trait Storage: Send + Sync {
    fn location(&self) -> String;

    /// Makes an empty index unless there is one, and says whether it did.
    fn create(&self, patience: &Patience) -> Result<bool>;

    /// Fails unless an index of a known format is there, though perhaps a damaged one.
    fn ensure_exists(&self) -> Result<()>;

    /// The last commit.
    fn view(&self) -> Result<Arc<dyn View>>;

    /// Becomes the only writer. `job` tells any other what is going on.
    fn writer(&self, job: &str, patience: &Patience) -> Result<Box<dyn Writer>>;

    /// Becomes the only writer, of an empty generation that replaces the index when it finishes.
    fn replacement(&self, job: &str, patience: &Patience) -> Result<Box<dyn Writer>>;

    /// Checks the stored bytes.
    fn validate(&self) -> Result<Sound>;

    /// Whatever can be read of a damaged index, and a sentence for each loss.
    fn salvage(&self) -> Result<(Arc<dyn Catalogue>, Vec<String>)>;

    /// Checks what is derived from the stored text, and derives again what is wrong.
    fn heal(&self) -> Result<Vec<String>>;
}

/// The last commit if it is intact, or else a sentence for each damaged part.
pub(crate) type Sound = Result<Arc<dyn View>, Vec<String>>;

pub(crate) type Entries<'a> = Box<dyn Iterator<Item = Result<Entry>> + Send + 'a>;

/// All that cannot be derived: enough to export or rebuild an index.
pub(crate) trait Catalogue: Send + Sync {
    fn status(&self) -> &Status;

    /// The entries in order of id, from the first one after `after`.
    fn entries(&self, after: Option<&str>) -> Entries<'_>;

    fn text(&self, content: ContentHash) -> Result<String>;

    fn lexicon_copy(&self, lexicon: &ImportedLexicon) -> Result<LexiconCopy>;
}

/// One commit of an index.
pub(crate) trait View: Catalogue + Postings {
    /// Whether nothing has been written since.
    fn is_current(&self) -> bool;

    fn entry(&self, id: &str) -> Result<Option<Entry>>;

    /// The entries that hold a text in any revision.
    fn holders(&self, content: ContentHash) -> Result<Vec<Entry>>;

    fn has_content(&self, content: ContentHash) -> Result<bool>;

    /// The chunks of a text that lie in `range`; there is at least one.
    fn chunks(&self, content: ContentHash, range: Range<u32>) -> Result<Vec<StoredChunk>>;

    /// Bytes used, by what for.
    fn sizes(&self) -> Result<Vec<(&'static str, u64)>>;

    fn segment_count(&self) -> usize;

    /// Starts, in the background, whatever a search will need.
    fn warm(&self) {}

    /// The sentence starts of some chunks, if they are at hand.
    fn stored_sentences(&self, _content: ContentHash, _range: Range<u32>) -> Option<Vec<u32>> {
        None
    }

    /// The synset table of an import, if it is at hand.
    fn stored_import(&self, _lexicon: &ImportedLexicon) -> Option<Table> {
        None
    }

    /// The stored copy of a built-in synset table, if it is at hand.
    fn stored_builtin(&self, _table: &Table) -> Option<Table> {
        None
    }

    fn region(&self, content: ContentHash, range: Range<u32>) -> Result<Region> {
        let chunks = self.chunks(content, range.clone())?;
        let text = match self.stored_sentences(content, range) {
            Some(starts) => Text::with_sentence_starts(StoredChunk::join(&chunks), starts),
            None => Text::new(StoredChunk::join(&chunks)),
        };
        Ok(Region { text, origin: chunks[0].origin() })
    }

    /// How many chunks a text has, once they are seen to add up to it.
    fn checked_chunk_count(&self, content: ContentHash) -> Result<u64> {
        let chunks = self.chunks(content, 0..u32::MAX)?;
        StoredChunk::whole_text(&chunks, content).map(|_| chunks.len() as u64)
    }

    /// The built-in tables, then the imported ones.
    fn tables(&self) -> Result<Vec<Table>> {
        let builtin = Table::builtin().into_iter();
        let builtin = builtin.map(|table| Ok(self.stored_builtin(&table).unwrap_or(table)));
        let import = |lexicon| match self.stored_import(lexicon) {
            Some(table) => Ok(table),
            None => Ok(self.lexicon_copy(lexicon)?.parse()?.table),
        };
        builtin.chain(self.status().summary.lexicons.iter().map(import)).collect()
    }
}

/// The one writer of an index. Nothing that it is given is visible before a commit.
pub(crate) trait Writer {
    /// The last commit.
    fn view(&self) -> Result<Arc<dyn View>>;

    /// Adds a text that is not stored yet.
    fn put_content(&mut self, content: Content) -> Result<()>;

    fn delete_content(&mut self, content: ContentHash) -> Result<()>;

    /// Replaces whatever is stored under the entry's id. An entry that says nothing is not kept.
    fn put_entry(&mut self, entry: &Entry) -> Result<()>;

    /// Keeps the files of an import, for as long as the commits name it.
    fn put_lexicon(
        &mut self,
        lexicon: &ImportedLexicon,
        copy: &LexiconCopy,
        table: &Table,
    ) -> Result<()>;

    /// Makes all that was given durable and visible.
    fn commit(&mut self, summary: &Summary) -> Result<()>;

    /// Ends the write after its last commit. Gives the places where deleted text may remain.
    fn finish(self: Box<Self>, how: Finish) -> Result<Vec<String>>;
}
