//! Documents into storage, and a suspicious text into candidate regions.
//!
//! Storage gives [postings](Postings), [regions](Region) and catalogue [entries](Entry). Ranking
//! sits above it, so every kind of storage gives the same answers.

pub mod candidates;
mod catalogue;
mod collection;
mod error;
mod hash;
mod memory;
pub mod terms;
mod votes;

pub use catalogue::{Entry, Failure, Metadata, Owner, Revision};
pub use collection::{Address, Collection, Hits, Place, Postings, Region};
pub use error::{Error, Result};
pub use hash::ContentHash;
pub use memory::Memory;
