//! What comes out of a reader.

use serde::{Deserialize, Serialize};

/// What a reader got out of a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// Footnotes follow the whole body. For each page that has some: the code point at which they
    /// start, and the page.
    pub note_pages: Vec<(u32, u32)>,
    /// Pages whose text could not be read, counted from 1.
    pub unread_pages: Vec<u32>,
    /// Pages whose text was recognised from an image, and may have wrong letters.
    pub ocr_pages: Vec<u32>,
    /// What could not be read, and why, a sentence each.
    pub problems: Vec<String>,
    /// Disguises that were undone, a sentence each.
    pub disguises: Vec<String>,
}

impl Document {
    /// Text that needs no decoding and has no pages.
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), reading: Reading::default() }
    }
}

impl Reading {
    /// The page, counted from 1, that holds the code point at `offset`.
    pub fn page_at(&self, offset: u32) -> Option<u32> {
        let notes = self.note_pages.partition_point(|&(start, _)| start <= offset);
        if let Some(last) = notes.checked_sub(1) {
            return Some(self.note_pages[last].1);
        }
        let page = self.page_starts.partition_point(|&start| start <= offset) as u32;
        (page > 0).then_some(page)
    }
}
