//! Documents into storage, and a suspicious text into candidate regions.
//!
//! Storage gives [postings](Postings), [regions](Region) and catalogue [entries](Entry). Ranking
//! sits above it, so every kind of storage gives the same answers.

pub mod candidates;
mod catalogue;
mod collection;
mod content;
mod embedded;
mod error;
pub(crate) mod files;
pub(crate) mod guesses;
mod hash;
mod imports;
mod memory;
mod opensearch;
mod storage;
mod term_table;
pub mod terms;
mod votes;

pub use catalogue::{Entry, Failure, Owner, Revision};
pub use collection::{Address, Collection, Hits, Place, Postings, Region};
pub use error::{Error, Result};
pub use hash::ContentHash;
pub use imports::{ImportedLexicon, LexiconFiles};
pub use memory::Memory;
pub use storage::{FORMAT, Patience, Status, Summary};

pub(crate) use content::Content;
pub(crate) use embedded::Embedded;
pub(crate) use imports::LexiconCopy;
pub(crate) use opensearch::OpenSearch;
pub(crate) use storage::{Catalogue, Finish, Sound, Storage, View, Writer};
