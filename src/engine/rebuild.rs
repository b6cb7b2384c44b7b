//! Building an index afresh from its stored text alone.

use std::sync::Arc;

use serde::Serialize;

use super::ledger::Ledger;
use super::pipeline::{self, Stop};
use super::{Change, Engine};
use crate::index::{
    Catalogue, Content, ContentHash, Entry, Error, Finish, ImportedLexicon, LexiconCopy, Result,
    Revision, Summary,
};

/// What a rebuild did.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Rebuilt {
    /// What the new index holds.
    pub summary: Summary,
    /// What was damaged in the old one, a sentence each.
    pub damage: Vec<String>,
    /// What could not be saved, a sentence each.
    pub losses: Vec<String>,
    /// Folders that keep damaged originals.
    pub kept_copies: Vec<String>,
}

/// An entry on its way from one index to another, with the analysed text of each revision.
pub(super) struct Transfer {
    entry: Entry,
    contents: Vec<Content>,
}

impl Engine {
    /// Analyses every stored text again, and swaps the result in atomically; or with `to`, makes
    /// that a copy. Queries carry on meanwhile, and writers wait. Of a damaged index it saves what
    /// is readable, and keeps the original. `progress` gets the bytes done and the total.
    pub fn rebuild(
        &self,
        to: Option<&Engine>,
        stop: &Stop,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Rebuilt> {
        self.ensure_exists()?;
        let target = to.unwrap_or(self);
        let ensure_vacant = || match to.map(Engine::ensure_exists) {
            None | Some(Err(Error::Missing(_))) => Ok(()),
            Some(Ok(())) => {
                Err(Error::Refused(format!("there is an index at {} already", target.location())))
            }
            Some(Err(error)) => Err(error),
        };
        ensure_vacant()?;
        // The lock comes before the reading, so no write can fall between the two.
        let mut ledger = Ledger::new(target.storage.replacement("rebuild", &target.patience)?)?;
        ensure_vacant()?;

        let mut rebuilt = Rebuilt::default();
        let source: Arc<dyn Catalogue> = match self.sound_view()? {
            Ok(view) => view,
            Err(damage) => {
                let (salvage, losses) = self.storage.salvage()?;
                (rebuilt.damage, rebuilt.losses) = (damage, losses);
                salvage
            }
        };
        ledger.offer_model(self.model.as_ref().or(source.status().summary.model.as_ref()));
        for lexicon in &source.status().summary.lexicons {
            transfer_lexicon(&mut ledger, lexicon, &source.lexicon_copy(lexicon)?)?;
        }
        let entries = source.entries(None).map(|entry| {
            let revisions = entry.iter().flat_map(|entry| &entry.revisions);
            let size = revisions.map(|revision| u64::from(revision.bytes)).sum();
            (entry, size)
        });
        let prepare =
            |entry: Result<Entry>| Transfer::new(entry?, |revision| source.text(revision.content));
        let mut done = 0;
        let consume = |next: Option<(Result<Transfer>, u64)>| {
            let Some((transfer, size)) = next else { return Ok(()) };
            transfer?.put(&mut ledger)?;
            done += size;
            progress(done, source.status().summary.text_bytes.max(done));
            ledger.commit_if_due().map(drop)
        };
        if !pipeline::run(entries, stop, prepare, consume)? {
            return Err(Error::Refused("the rebuild was stopped; the index is as it was".into()));
        }
        rebuilt.summary = ledger.summary().clone();
        let keep_replaced = !rebuilt.damage.is_empty();
        rebuilt.kept_copies = ledger.finish(Finish { keep_replaced, ..Finish::default() })?;
        Ok(rebuilt)
    }
}

pub(super) fn transfer_lexicon(
    ledger: &mut Ledger,
    lexicon: &ImportedLexicon,
    copy: &LexiconCopy,
) -> Result<()> {
    let (lexicon, table) = copy.describe(lexicon.name.clone(), lexicon.imported)?;
    ledger.put_lexicon(lexicon, copy, &table)
}

impl Transfer {
    pub fn new(
        mut entry: Entry,
        mut text_of: impl FnMut(&Revision) -> Result<String>,
    ) -> Result<Self> {
        let analyse = |revision: &mut Revision| {
            let text = text_of(revision)?;
            let hash = ContentHash::of(&text);
            let content = Content::analyse(text, hash);
            (revision.content, revision.words, revision.bytes) =
                (hash, content.words, content.bytes);
            Ok(content)
        };
        let contents = entry.revisions.iter_mut().map(analyse).collect::<Result<_>>()?;
        Ok(Self { entry, contents })
    }

    /// Adds the revisions that the id does not have yet. One that was only ever a failure makes
    /// no change worth counting.
    pub fn put(self, ledger: &mut Ledger) -> Result<Option<Change>> {
        let mut present = ledger.entry(&self.entry.id)?;
        if present.is_blank() {
            present.failure = self.entry.failure;
        }
        let had = present.revisions.len();
        for (mut revision, content) in self.entry.revisions.into_iter().zip(self.contents) {
            let is_same = |held: &Revision| {
                (held.content, held.ingested) == (revision.content, revision.ingested)
            };
            if !present.revisions[..had].iter().any(is_same) {
                let next = present.latest().map_or(1, |latest| latest.number.saturating_add(1));
                revision.number = revision.number.max(next);
                ledger.put_content(content)?;
                present.revisions.push(revision);
            }
        }
        let change = match (had, present.revisions.len()) {
            (_, 0) => None,
            (0, _) => Some(Change::Added),
            (had, has) if had == has => Some(Change::Unchanged),
            _ => Some(Change::Revised),
        };
        ledger.put_entry(present)?;
        Ok(change)
    }
}
