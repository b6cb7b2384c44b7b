//! What can still be read of a generation whose records have been changed or deleted. A shard that
//! is only unavailable is never taken for damage.

use jiff::Timestamp;
use rustc_hash::FxHashSet;

use super::view::ClusterView;
use crate::index::storage::Entries;
use crate::index::{
    Catalogue, ContentHash, Entry, Error, Failure, ImportedLexicon, LexiconCopy, Result, Status,
};

pub(super) struct Salvage {
    view: ClusterView,
    status: Status,
    lost: FxHashSet<ContentHash>,
}

/// `None` for damage; any other error stands.
fn intact<T>(read: Result<T>) -> Result<Option<T>> {
    match read {
        Err(Error::Damaged(_)) => Ok(None),
        other => other.map(Some),
    }
}

impl Salvage {
    /// What is left, and a sentence for each loss.
    pub fn of(view: ClusterView) -> Result<(Self, Vec<String>)> {
        let (mut status, mut lost, mut losses) =
            (view.status().clone(), FxHashSet::default(), Vec::new());
        let mut unseen = status.summary.documents;
        for entry in view.entries(None) {
            let Some(entry) = intact(entry)? else { continue };
            unseen = unseen.saturating_sub(entry.latest().is_some().into());
            for revision in &entry.revisions {
                if intact(view.text(revision.content))?.is_none() {
                    lost.insert(revision.content);
                    losses.push(format!("{}: revision {} is lost", entry.id, revision.number));
                }
            }
        }
        if unseen > 0 {
            losses.push(format!("{unseen} documents are lost, with their ids"));
        }
        for lexicon in std::mem::take(&mut status.summary.lexicons) {
            match intact(view.lexicon_copy(&lexicon))? {
                Some(_) => status.summary.lexicons.push(lexicon),
                None => losses.push(format!("the lexicon {} is lost", lexicon.name)),
            }
        }
        Ok((Self { view, status, lost }, losses))
    }

    fn without_losses(&self, mut entry: Entry) -> Entry {
        if entry.latest().is_some_and(|latest| self.lost.contains(&latest.content)) {
            let cause = "its text was lost when the index was damaged".to_owned();
            entry.failure = Some(Failure { cause, time: Timestamp::now() });
        }
        entry.revisions.retain(|revision| !self.lost.contains(&revision.content));
        entry
    }
}

impl Catalogue for Salvage {
    fn status(&self) -> &Status {
        &self.status
    }

    fn entries(&self, after: Option<&str>) -> Entries<'_> {
        let readable = self.view.entries(after).filter_map(|entry| intact(entry).transpose());
        Box::new(readable.map(|entry| entry.map(|entry| self.without_losses(entry))))
    }

    fn text(&self, content: ContentHash) -> Result<String> {
        self.view.text(content)
    }

    fn lexicon_copy(&self, lexicon: &ImportedLexicon) -> Result<LexiconCopy> {
        self.view.lexicon_copy(lexicon)
    }
}
