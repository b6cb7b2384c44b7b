//! Checking an index for damage.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Engine;
use crate::index::{ContentHash, Entry, Error, Result, Sound, Summary, View};

/// What a check of an index found, a sentence each.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Verdict {
    /// What is damaged. The index is sound if this is empty.
    pub damage: Vec<String>,
    /// Which documents the damage has cost.
    pub losses: Vec<String>,
    /// What was healed, or could not be checked.
    pub notes: Vec<String>,
    /// How many documents were found intact, if all were.
    pub documents: Option<u64>,
}

impl Engine {
    /// Checks every checksum, every text against its hash, and that the stores agree. What can be
    /// derived from the stored text is healed; nothing else is changed.
    pub fn verify(&self) -> Result<Verdict> {
        Ok(match self.sound_view()? {
            Ok(view) => {
                let documents = Some(view.status().summary.documents);
                Verdict { notes: self.storage.heal()?, documents, ..Verdict::default() }
            }
            Err(damage) => {
                let losses = self.storage.salvage().map(|(_, losses)| losses);
                let losses = losses.unwrap_or_else(|error| vec![error.to_string()]);
                Verdict { damage, losses, ..Verdict::default() }
            }
        })
    }

    /// The last commit if all of it is intact, or else what is wrong with it.
    pub(super) fn sound_view(&self) -> Result<Sound> {
        let view = match self.storage.validate()? {
            Ok(view) => view,
            damaged => return Ok(damaged),
        };
        let damage = match audit(&*view) {
            Err(Error::Damaged(damage)) => vec![damage],
            other => other?,
        };
        Ok(if damage.is_empty() { Ok(view) } else { Err(damage) })
    }
}

/// Checks that the catalogue, the texts and the totals tell one story.
fn audit(view: &dyn View) -> Result<Vec<String>> {
    let stated = &view.status().summary;
    let mut counted = Summary {
        lexicons: stated.lexicons.clone(),
        model: stated.model.clone(),
        ..Summary::default()
    };
    let mut seen = FxHashSet::default();
    let mut list_texts = |entry: Result<Entry>| {
        let entry = entry?;
        counted.count(&entry, 1);
        let contents = entry.revisions.iter().map(|revision| revision.content);
        Ok((contents.filter(|&content| seen.insert(content)).collect::<Vec<_>>(), entry.id))
    };
    let check = |listed: Result<(Vec<ContentHash>, String)>| {
        let (contents, id) = listed?;
        match contents.into_iter().map(|content| view.checked_chunk_count(content)).sum() {
            Ok(chunks) => Ok((chunks, None)),
            Err(Error::Damaged(how)) => Ok((0, Some(format!("{id}: {how}")))),
            Err(error) => Err(error),
        }
    };
    let checked: Vec<(u64, _)> =
        view.entries(None).map(&mut list_texts).par_bridge().map(check).collect::<Result<_>>()?;

    let chunks: u64 = checked.iter().map(|(chunks, _)| chunks).sum();
    let mut damage: Vec<_> = checked.into_iter().filter_map(|(_, damage)| damage).collect();
    damage.sort();
    if damage.is_empty() && (counted != *stated || chunks != view.chunk_count()) {
        damage.push(format!(
            "the commit lists {} documents in {} chunks, but {} were found in {chunks}",
            stated.documents,
            view.chunk_count(),
            counted.documents
        ));
    }
    for lexicon in &stated.lexicons {
        match view.lexicon_copy(lexicon) {
            Err(Error::Damaged(how)) => damage.push(how),
            other => drop(other?),
        }
    }
    Ok(damage)
}
