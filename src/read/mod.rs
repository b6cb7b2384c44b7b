//! Bytes into text.

use serde::{Deserialize, Serialize};

/// What a reader got out of a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    /// The text that all offsets refer to.
    pub text: String,
    /// What the text alone cannot tell.
    pub reading: Reading,
}

/// What a reader learned about a file besides its text. An index stores it with each revision.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// The code point at which each page starts; empty for a format without pages.
    pub page_starts: Vec<u32>,
    /// Pages whose text could not be read, counted from 1.
    pub unread_pages: Vec<u32>,
    /// What could not be read, and why, a sentence each.
    pub problems: Vec<String>,
    /// Disguises that were undone, a sentence each.
    pub disguises: Vec<String>,
}
