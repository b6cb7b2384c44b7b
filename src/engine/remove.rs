//! Taking documents out of an index, and their text off the disk.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::Serialize;

use super::Engine;
use super::relocate::beneath;
use crate::index::{Entry, Error, Finish, Result, Revision, View};
use crate::read::Metadata;

/// Which revisions to remove: those that meet every condition given.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Only these ids.
    pub ids: Vec<String>,
    /// Only ids inside this folder or archive.
    pub under: Option<String>,
    /// Only revisions that have all these fields with these values.
    pub metadata: Metadata,
    /// Only revisions ingested before this moment.
    pub ingested_before: Option<Timestamp>,
}

/// How to remove.
#[derive(Clone, Copy, Debug, Default)]
pub struct RemoveOptions {
    /// Change nothing, and only say what would go.
    pub dry_run: bool,
    /// Leave the erasing to a later merge, removal or rebuild. Searches stop finding the text at
    /// once all the same.
    pub defer: bool,
}

/// What a removal did.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Removal {
    /// The documents that lost revisions, in order of id.
    pub removed: Vec<Removed>,
    /// Ids that were named, and are not in the index.
    pub not_found: Vec<String>,
    /// Folders in which a rebuild has kept a damaged index, and so perhaps the removed text.
    pub kept_copies: Vec<String>,
}

/// What one document lost.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Removed {
    /// Its id.
    pub id: String,
    /// The numbers of the revisions that went.
    pub revisions: Vec<u32>,
    /// How many revisions it still has.
    pub revisions_left: usize,
    /// The ids that hold one of the same texts, which therefore stays stored.
    pub still_held_by: BTreeSet<String>,
}

impl Selection {
    fn is_empty(&self) -> bool {
        self.ids.is_empty() && self.under.is_none() && self.takes_all_revisions()
    }

    fn takes_all_revisions(&self) -> bool {
        self.metadata.is_empty() && self.ingested_before.is_none()
    }

    fn takes(&self, metadata: &Metadata, ingested: Timestamp) -> bool {
        let has = |(field, value): (&String, &String)| {
            metadata
                .iter()
                .any(|(held, stored)| held.eq_ignore_ascii_case(field) && stored == value)
        };
        self.metadata.iter().all(has) && self.ingested_before.is_none_or(|limit| ingested < limit)
    }

    /// What is left of an entry and the revisions taken from it, if it loses anything.
    fn split(&self, mut entry: Entry) -> Option<(Entry, Vec<Revision>)> {
        if self.under.as_ref().is_some_and(|folder| beneath(&entry.id, folder).is_none()) {
            return None;
        }
        let is_taken = |revision: &mut Revision| self.takes(&revision.metadata, revision.ingested);
        let taken: Vec<_> = entry.revisions.extract_if(.., is_taken).collect();
        let is_emptied = !taken.is_empty() && entry.revisions.is_empty();
        let failure = entry.failure.take_if(|f| is_emptied || self.takes(&Metadata::new(), f.time));
        (!taken.is_empty() || failure.is_some()).then_some((entry, taken))
    }
}

impl Engine {
    /// Removes the selected revisions. Unless it is deferred, none of their text is left in the
    /// index's files, except what [`Removal`] names.
    pub fn remove(&self, selection: &Selection, options: RemoveOptions) -> Result<Removal> {
        if selection.is_empty() {
            return Err(Error::Refused("nothing was selected for removal".into()));
        }
        if options.dry_run {
            return Ok(plan(&*self.storage.view()?, selection)?.0);
        }
        let mut ledger = self.ledger("remove")?;
        let (mut removal, remains) = plan(&*ledger.view(), selection)?;
        remains.into_iter().try_for_each(|entry| ledger.put_entry(entry))?;
        ledger.commit()?;
        // Erases even if nothing was found, which completes a removal that was cut short.
        let finish = Finish { erase: !options.defer, hurry: options.defer, ..Finish::default() };
        removal.kept_copies = ledger.finish(finish).map_err(|error| {
            Error::Storage(format!("the documents are removed, but not yet erased: {error}"))
        })?;
        Ok(removal)
    }
}

/// What a removal will do, and what it will leave of each entry that it touches.
fn plan(view: &dyn View, selection: &Selection) -> Result<(Removal, Vec<Entry>)> {
    let mut removal = Removal::default();
    let mut touched = BTreeMap::new();
    let mut consider = |entry: Entry| {
        touched.extend(selection.split(entry).map(|split| (split.0.id.clone(), split)));
    };
    for id in &selection.ids {
        match view.entry(id)? {
            Some(entry) => consider(entry),
            None => removal.not_found.push(id.clone()),
        }
    }
    if selection.ids.is_empty() {
        view.entries(None).try_for_each(|entry| entry.map(&mut consider))?;
    }

    let mut holders_left = BTreeMap::new();
    for content in touched.values().flat_map(|(_, taken)| taken).map(|revision| revision.content) {
        if let std::collections::btree_map::Entry::Vacant(slot) = holders_left.entry(content) {
            let stays = |holder: &Entry| {
                touched.get(&holder.id).is_none_or(|(left, _)| left.holds(content))
            };
            let holders = view.holders(content)?.into_iter().filter(stays);
            slot.insert(holders.map(|holder| holder.id).collect::<Vec<_>>());
        }
    }
    for (id, (left, taken)) in &touched {
        let holders = taken.iter().flat_map(|revision| &holders_left[&revision.content]);
        removal.removed.push(Removed {
            id: id.clone(),
            revisions: taken.iter().map(|revision| revision.number).collect(),
            revisions_left: left.revisions.len(),
            still_held_by: holders.cloned().collect(),
        });
    }
    Ok((removal, touched.into_values().map(|(left, _)| left).collect()))
}
