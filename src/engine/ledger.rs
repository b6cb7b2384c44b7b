//! Changes on their way to a commit. It keeps the rule that every write relies on: a text is
//! stored exactly once, for exactly as long as some revision holds it.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use crate::index::{
    Content, ContentHash, Entry, Error, Finish, ImportedLexicon, LexiconCopy, Result, Summary,
    View, Writer,
};
use crate::lexicon::{Lexicon, Table};
use crate::semantic::Identity;

/// Text between commits: more makes fewer segments to merge, less bounds memory more tightly.
const COMMIT_BYTES: u64 = 32 << 20;

/// Changed entries between commits.
const COMMIT_ENTRIES: usize = 20_000;

/// The most work that a crash can cost when documents come slowly.
const COMMIT_INTERVAL: Duration = Duration::from_secs(10);

/// Far above any path, and within what every kind of storage takes as a key.
pub(super) const LONGEST_ID: usize = 8_000;

pub(super) struct Ledger {
    writer: Box<dyn Writer>,
    view: Arc<dyn View>,
    summary: Summary,
    pending: Pending,
    has_deleted: bool,
}

#[derive(Default)]
struct Pending {
    entries: BTreeMap<String, Entry>,
    added: FxHashSet<ContentHash>,
    /// Texts that an entry has let go of; another may still hold them.
    released: BTreeSet<ContentHash>,
    bytes: u64,
    since: Option<Instant>,
}

impl Ledger {
    pub fn new(writer: Box<dyn Writer>) -> Result<Self> {
        let view = writer.view()?;
        let summary = view.status().summary.clone();
        Ok(Self { writer, view, summary, pending: Pending::default(), has_deleted: false })
    }

    /// The last commit.
    pub fn view(&self) -> Arc<dyn View> {
        self.view.clone()
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Whether a commit has deleted a text.
    pub fn has_deleted(&self) -> bool {
        self.has_deleted
    }

    /// What is under `id`, pending changes included; blank if nothing is.
    pub fn entry(&self, id: &str) -> Result<Entry> {
        match self.pending.entries.get(id) {
            Some(entry) => Ok(entry.clone()),
            None => Ok(self.view.entry(id)?.unwrap_or_else(|| Entry::blank(id))),
        }
    }

    /// Replaces what is under the entry's id. Its texts must be stored.
    pub fn put_entry(&mut self, entry: Entry) -> Result<()> {
        if entry.id.len() > LONGEST_ID {
            return Err(Error::Refused(format!("an id is over the limit of {LONGEST_ID} bytes")));
        }
        let before = self.entry(&entry.id)?;
        if before == entry {
            return Ok(());
        }
        self.summary.count(&before, -1);
        self.summary.count(&entry, 1);
        let held_before = before.revisions.iter().map(|revision| revision.content);
        self.pending.released.extend(held_before.filter(|&content| !entry.holds(content)));
        self.pending.entries.insert(entry.id.clone(), entry);
        self.pending.since.get_or_insert_with(Instant::now);
        Ok(())
    }

    /// Stores a text unless it is there, and says whether it did. An entry must hold it by the
    /// next commit.
    pub fn put_content(&mut self, mut content: Content) -> Result<bool> {
        let is_new =
            !self.view.has_content(content.hash)? && self.pending.added.insert(content.hash);
        if is_new {
            self.pending.bytes += u64::from(content.bytes);
            if self.summary.model.is_some() {
                content.add_semantic_terms();
            }
            self.writer.put_content(content)?;
        }
        Ok(is_new)
    }

    /// Takes `model` if the index has none, and no text that was stored without one.
    pub fn offer_model(&mut self, model: Option<&Identity>) {
        if self.summary.revisions == 0 && self.summary.model.is_none() {
            self.summary.model = model.cloned();
        }
    }

    /// Adds a lexicon, in the place of any that has its name.
    pub fn put_lexicon(
        &mut self,
        lexicon: ImportedLexicon,
        copy: &LexiconCopy,
        table: &Table,
    ) -> Result<()> {
        let lexicons = &mut self.summary.lexicons;
        let same_name = lexicons.iter().position(|other| other.name == lexicon.name);
        let most = Lexicon::MOST_TABLES - Table::builtin().len();
        if same_name.is_none() && lexicons.len() >= most {
            return Err(Error::Refused(format!("an index holds at most {most} imported lexicons")));
        }
        self.writer.put_lexicon(&lexicon, copy, table)?;
        match same_name {
            Some(at) => lexicons[at] = lexicon,
            None => lexicons.push(lexicon),
        }
        Ok(())
    }

    pub fn remove_lexicon(&mut self, name: &str) -> Option<ImportedLexicon> {
        let at = self.summary.lexicons.iter().position(|lexicon| lexicon.name == name)?;
        Some(self.summary.lexicons.remove(at))
    }

    /// Commits if enough has piled up, and says whether it did.
    pub fn commit_if_due(&mut self) -> Result<bool> {
        let is_due = self.pending.bytes >= COMMIT_BYTES
            || self.pending.entries.len() >= COMMIT_ENTRIES
            || self.pending.since.is_some_and(|since| since.elapsed() >= COMMIT_INTERVAL);
        if is_due {
            self.commit()?;
        }
        Ok(is_due)
    }

    pub fn commit(&mut self) -> Result<()> {
        let Pending { entries, mut released, .. } = mem::take(&mut self.pending);
        if entries.is_empty() && self.summary == self.view.status().summary {
            return Ok(());
        }
        for entry in entries.values() {
            self.writer.put_entry(entry)?;
            for revision in &entry.revisions {
                released.remove(&revision.content);
            }
        }
        for content in released {
            if self.view.holders(content)?.iter().all(|holder| entries.contains_key(&holder.id)) {
                self.writer.delete_content(content)?;
                self.has_deleted = true;
            }
        }
        self.writer.commit(&self.summary)?;
        self.view = self.writer.view()?;
        Ok(())
    }

    /// Commits, and ends the write. Gives the places where deleted text may remain.
    pub fn finish(mut self, how: Finish) -> Result<Vec<String>> {
        self.commit()?;
        drop(self.view);
        self.writer.finish(how)
    }
}
