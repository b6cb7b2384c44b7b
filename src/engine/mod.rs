//! The one path that wires reading, storage, detection and review together.

pub mod check;
mod search;

pub use search::{Found, FoundRegion, FoundSource, search};
