//! The one path that wires reading, storage, detection and review together.

pub mod check;
