//! The files and folders of an index, and the pointer that says which generation is live.

use std::fs;
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::index::files::{
    delete_files, is_temporary, make_private_folder, names_in, sync_folder, write_atomically,
};
use crate::index::{ContentHash, Error, FORMAT, ImportedLexicon, LexiconCopy, Result};

const POINTER: &str = "cribcheck-index.json";
const LOCK: &str = "write.lock";
const LIVE: &str = "generation-";
const BUILDING: &str = "building-";
const DAMAGED: &str = "damaged-";
pub(super) const META: &str = "meta.json";

#[derive(Serialize, Deserialize)]
struct Pointer {
    format: u32,
    #[serde(default)]
    generation: u64,
}

/// An index's folder.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    root: PathBuf,
}

/// One complete copy of the stores.
#[derive(Clone, Debug)]
pub(super) struct Generation {
    pub layout: Layout,
    pub number: u64,
    folder: PathBuf,
}

impl Layout {
    pub fn at(folder: &Path) -> Self {
        let root = folder.canonicalize().or_else(|_| path::absolute(folder));
        Self { root: root.unwrap_or_else(|_| folder.to_owned()) }
    }

    pub fn location(&self) -> String {
        self.root.display().to_string()
    }

    pub fn lock_file(&self) -> PathBuf {
        self.root.join(LOCK)
    }

    /// The generation that the pointer names.
    pub fn current(&self) -> Result<Generation> {
        let path = self.root.join(POINTER);
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return self.without_pointer(),
            Err(error) if error.kind() == ErrorKind::NotADirectory => {
                return Err(Error::NotAnIndex(self.location()));
            }
            Err(error) => return Err(Error::at(&path)(error)),
        };
        match serde_json::from_slice(&bytes) {
            Ok(Pointer { format: FORMAT, generation }) => Ok(self.generation(LIVE, generation)),
            Ok(Pointer { format: found, .. }) if found > FORMAT => {
                Err(Error::NewerFormat { location: self.location(), found, known: FORMAT })
            }
            _ => Err(Error::Damaged(format!("{POINTER} cannot be decoded"))),
        }
    }

    /// A generation gets its name only when it is complete, and the first is made live by that.
    /// So a crash cannot leave half an index, and nor does a lost pointer lose one.
    fn without_pointer(&self) -> Result<Generation> {
        let newest = self.numbered(LIVE).pop();
        if let Some(generation) = newest.filter(|newest| newest.tantivy().is_dir()) {
            return Ok(generation);
        }
        let is_own = |name: &String| {
            name == LOCK
                || name == POINTER
                || [BUILDING, LIVE].iter().any(|p| number_in(name, p).is_some())
        };
        let is_litter = |name: &String| name == "lost+found" || name == ".DS_Store";
        if names_in(&self.root).iter().all(|name| is_own(name) || is_litter(name)) {
            return Err(Error::Missing(self.location()));
        }
        Err(Error::NotAnIndex(self.location()))
    }

    /// The generation to salvage: the current one, or failing that the newest.
    pub fn best_guess(&self) -> Result<Generation> {
        let current = self.current().ok().filter(|current| current.folder.is_dir());
        current.or_else(|| self.numbered(LIVE).pop()).ok_or_else(|| {
            Error::Refused(format!("nothing is left of the index at {}", self.location()))
        })
    }

    /// Whether an index could be made here. It is an error if something else is in the way.
    pub fn is_vacant(&self) -> Result<bool> {
        match self.current() {
            Err(Error::Missing(_)) => Ok(true),
            Ok(_) | Err(Error::Damaged(_)) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Bytes that change whenever a commit, a merge or a rebuild does.
    pub fn fingerprint(&self) -> Option<(u64, Vec<u8>)> {
        let generation = self.current().ok()?;
        Some((generation.number, fs::read(generation.tantivy().join(META)).unwrap_or_default()))
    }

    pub fn make_root(&self) -> Result<()> {
        let parent = self.root.parent().unwrap_or(&self.root);
        fs::create_dir_all(parent).map_err(Error::at(parent))?;
        make_private_folder(&self.root).map_err(Error::at(&self.root))?;
        // The parent may be one that cannot be listed; the index is no less usable.
        let _ = sync_folder(parent);
        Ok(())
    }

    /// An empty generation, which readers cannot see yet.
    pub fn begin_generation(&self) -> Result<Generation> {
        self.numbered(BUILDING).iter().for_each(Generation::delete);
        let others = [LIVE, DAMAGED, BUILDING].map(|prefix| self.numbered(prefix)).concat();
        let last = others.iter().map(|other| other.number).max().unwrap_or(0);
        let generation = self.generation(BUILDING, last.saturating_add(1));
        for folder in [generation.folder.clone(), generation.tantivy(), generation.lexicons()] {
            fs::create_dir_all(&folder).map_err(Error::at(&folder))?;
        }
        Ok(generation)
    }

    /// Makes a finished generation the live one.
    pub fn publish(&self, built: &Generation, keep_replaced: bool) -> Result<()> {
        let rename = |from: &Generation, prefix| {
            let to = self.generation(prefix, from.number);
            fs::rename(&from.folder, &to.folder).map_err(Error::at(&from.folder)).map(|()| to)
        };
        let replaced = self.numbered(LIVE);
        sync_folder(&built.folder).map_err(Error::at(&built.folder))?;
        let live = rename(built, LIVE)?;
        // Before the pointer moves, since any writer may sweep after that.
        for generation in replaced.iter().filter(|_| keep_replaced) {
            rename(generation, DAMAGED)?;
        }
        sync_folder(&self.root).map_err(Error::at(&self.root))?;
        self.point_to(&live)?;
        self.sweep(&live)
    }

    fn point_to(&self, live: &Generation) -> Result<()> {
        let pointer = Pointer { format: FORMAT, generation: live.number };
        let pointer = serde_json::to_string(&pointer).expect("numbers always serialise");
        write_atomically(&self.root.join(POINTER), format!("{pointer}\n").as_bytes())
    }

    /// Deletes what crashes and rebuilds have left. `live` must be known to open.
    pub fn sweep(&self, live: &Generation) -> Result<()> {
        if !self.root.join(POINTER).exists() {
            self.point_to(live)?;
        }
        let others = [LIVE, BUILDING].map(|prefix| self.numbered(prefix)).concat();
        others.iter().filter(|other| other.folder != live.folder).for_each(Generation::delete);
        delete_files(&self.root, is_temporary);
        Ok(())
    }

    /// The folders in which rebuilds have kept damaged generations.
    pub fn damaged_copies(&self) -> Vec<String> {
        self.numbered(DAMAGED).iter().map(|kept| kept.folder.display().to_string()).collect()
    }

    fn generation(&self, prefix: &str, number: u64) -> Generation {
        let folder = self.root.join(format!("{prefix}{number}"));
        Generation { layout: self.clone(), number, folder }
    }

    fn numbered(&self, prefix: &str) -> Vec<Generation> {
        let names = names_in(&self.root);
        let mut numbers: Vec<_> = names.iter().filter_map(|name| number_in(name, prefix)).collect();
        numbers.sort_unstable();
        numbers.into_iter().map(|number| self.generation(prefix, number)).collect()
    }
}

impl Generation {
    pub fn tantivy(&self) -> PathBuf {
        self.folder.join("tantivy")
    }

    pub fn sled(&self) -> PathBuf {
        self.folder.join("sled")
    }

    pub fn lexicons(&self) -> PathBuf {
        self.folder.join("lexicons")
    }

    pub fn lexicon(&self, hash: ContentHash) -> PathBuf {
        self.lexicons().join(format!("{hash}.lexicon"))
    }

    pub fn read_lexicon(&self, lexicon: &ImportedLexicon) -> Result<LexiconCopy> {
        let path = self.lexicon(lexicon.hash);
        match fs::read(&path) {
            Ok(bytes) => LexiconCopy::checked(bytes, lexicon),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(Error::Damaged(format!("the lexicon {} is missing", lexicon.name)))
            }
            Err(error) => Err(Error::at(&path)(error)),
        }
    }

    /// Deletes the copies of all lexicons but those in `keep`.
    pub fn delete_lexicons(&self, keep: &[ContentHash]) {
        let is_kept = |name: &str| keep.iter().any(|&hash| self.lexicon(hash).ends_with(name));
        delete_files(&self.lexicons(), |name| {
            (is_named_by_hash(name) && !is_kept(name)) || is_temporary(name)
        });
    }

    pub fn delete_sled(&self) {
        let blobs = self.sled().join("blobs");
        delete_files(&blobs, |name| name.bytes().all(|byte| byte.is_ascii_digit()));
        delete_files(&self.sled(), |name| {
            ["db", "conf"].contains(&name) || name.starts_with("snap.")
        });
        let _ = fs::remove_dir(blobs).and_then(|()| fs::remove_dir(self.sled()));
    }

    /// Deletes the files that an index is made of. Any other file stays, and so does its folder.
    pub fn delete(&self) {
        delete_files(&self.tantivy(), |name| name == META || is_segment_file(name));
        self.delete_sled();
        self.delete_lexicons(&[]);
        for folder in [self.tantivy(), self.lexicons(), self.folder.clone()] {
            let _ = fs::remove_dir(folder);
        }
    }
}

/// Whether tantivy wrote a file of this name, for a segment or on the way to a commit.
pub(super) fn is_segment_file(name: &str) -> bool {
    const ENDINGS: [&str; 7] = [".store", ".term", ".idx", ".pos", ".fast", ".fieldnorm", ".del"];
    is_temporary(name) || (is_named_by_hash(name) && ENDINGS.iter().any(|end| name.ends_with(end)))
}

fn is_named_by_hash(name: &str) -> bool {
    let is_hash =
        |stem: &str| stem.len() == 32 && stem.bytes().all(|byte| byte.is_ascii_hexdigit());
    name.split_once('.').is_some_and(|(stem, _)| is_hash(stem))
}

fn number_in(name: &str, prefix: &str) -> Option<u64> {
    name.strip_prefix(prefix)?.parse().ok()
}
