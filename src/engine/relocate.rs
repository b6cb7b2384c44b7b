//! Renaming the ids under a folder that has moved.

use std::path::{MAIN_SEPARATOR_STR, Path};

use serde::Serialize;

use super::Engine;
use crate::index::{Entry, Finish, Result};

/// Either system's, since an index may have come from another computer.
const SEPARATORS: [char; 2] = ['/', '\\'];

/// A folder or file that has moved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Relocation {
    /// Where it was, as ids spell it.
    pub from: String,
    /// Where it is.
    pub to: String,
}

impl Relocation {
    /// The move that turns the id `old` into `new`, if `old` is the path of a file that is gone.
    pub(super) fn between(old: &str, new: &str) -> Option<Self> {
        let is_path = old.starts_with(SEPARATORS) || old.get(1..3) == Some(":\\");
        let is_gone = |id: &str| !Path::new(id.split("!/").next().unwrap_or(id)).exists();
        if !is_path || !is_gone(old) {
            return None;
        }
        let (mut from, mut to) = (old, new);
        while let Some(((from_parent, a), (to_parent, b))) =
            from.rsplit_once(SEPARATORS).zip(to.rsplit_once(SEPARATORS))
            && a == b
            && !from_parent.is_empty()
            && is_gone(from_parent.trim_end_matches('!'))
        {
            (from, to) = (from_parent.trim_end_matches('!'), to_parent.trim_end_matches('!'));
        }
        Some(Self { from: from.to_owned(), to: to.to_owned() })
    }

    fn apply(&self, id: &str) -> Option<String> {
        let rest = beneath(id, &self.from)?;
        let to = self.to.trim_end_matches(SEPARATORS);
        let was_windows = self.from.contains(":\\") || self.from.starts_with("\\\\");
        Some(
            to.to_owned()
                + &if was_windows { rest.replace('\\', MAIN_SEPARATOR_STR) } else { rest.into() },
        )
    }
}

/// The rest of `id`, if it is `folder` or lies inside it. `/a/b` does not hold `/a/bc`.
pub(super) fn beneath<'a>(id: &'a str, folder: &str) -> Option<&'a str> {
    let rest = id.strip_prefix(folder.trim_end_matches(SEPARATORS))?;
    (rest.is_empty() || rest.starts_with(SEPARATORS) || rest.starts_with("!/")).then_some(rest)
}

impl Engine {
    /// Renames the ids under `relocation.from`, in one commit, and says how many there were. Where
    /// a new id is taken already, the two histories are joined, so no text is lost.
    pub fn relocate(&self, relocation: &Relocation) -> Result<usize> {
        let mut ledger = self.ledger("relocate")?;
        let mut moved = Vec::new();
        for entry in ledger.view().entries(None) {
            let entry = entry?;
            moved.extend(relocation.apply(&entry.id).map(|id| (id, entry)));
        }
        // All are taken out before any is put back, since a new id may be another's old one.
        for (_, entry) in &moved {
            ledger.put_entry(Entry::blank(&entry.id))?;
        }
        let count = moved.len();
        for (id, entry) in moved {
            let present = ledger.entry(&id)?;
            ledger.put_entry(join(entry, present))?;
        }
        ledger.finish(Finish::default())?;
        Ok(count)
    }
}

/// The history of `earlier` followed by that of `later`, under the id of `later`.
fn join(mut earlier: Entry, later: Entry) -> Entry {
    if !later.is_blank() {
        earlier.failure = later.failure;
    }
    for mut revision in later.revisions {
        match earlier.revisions.last_mut() {
            Some(last) if last.content == revision.content => {
                revision.metadata.append(&mut last.metadata);
                last.metadata = revision.metadata;
            }
            last => {
                revision.number = last.map_or(revision.number, |last| last.number + 1);
                earlier.revisions.push(revision);
            }
        }
    }
    Entry { id: later.id, ..earlier }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_whole_components_only() {
        let relocation = Relocation { from: "/a/b/".into(), to: "/c".into() };
        assert_eq!(relocation.apply("/a/b/x.txt").as_deref(), Some("/c/x.txt"));
        assert_eq!(relocation.apply("/a/b!/x.txt").as_deref(), Some("/c!/x.txt"));
        assert_eq!(relocation.apply("/a/bc/x.txt"), None);
    }

    #[test]
    fn suggests_the_highest_folder_that_is_gone() {
        let moved = Relocation::between("/no such/essays/2024/a.txt", "/new/2024/a.txt").unwrap();
        assert_eq!((&*moved.from, &*moved.to), ("/no such/essays", "/new"));
        assert_eq!(Relocation::between("record-7", "/new/a.txt"), None);
    }
}
