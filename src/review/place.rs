//! Where a passage stands, in the terms that people use to find it.

use std::fmt;
use std::ops::RangeInclusive;

use crate::read::Reading;
use crate::text::{ByteSpan, CharSpan, Locator, Position, Span};

/// How a text divides into files and pages.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Only its page map is kept.
    pages: Reading,
    /// The files that the text was joined from, and where each begins.
    files: Vec<(String, Position, Layout)>,
}

/// Where one side of a passage stands in its document.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// Its code points.
    pub chars: CharSpan,
    /// Its first and last line, counted from 1.
    pub lines: RangeInclusive<u32>,
    /// Its first and last page, counted from 1, in a format that has pages.
    pub pages: Option<RangeInclusive<u32>>,
    /// In a submission of several files: the one in which it begins, and its offset there. Lines
    /// and pages then count in that file.
    pub file: Option<(String, u32)>,
}

impl Layout {
    /// The layout of one file.
    pub fn of(reading: &Reading) -> Self {
        let (page_starts, note_pages) = (reading.page_starts.clone(), reading.note_pages.clone());
        Self { pages: Reading { page_starts, note_pages, ..Reading::default() }, files: Vec::new() }
    }

    pub(super) fn add_file(&mut self, id: String, origin: Position, layout: Layout) {
        self.files.push((id, origin, layout));
    }

    /// The code point at which each page starts.
    pub fn page_starts(&self) -> &[u32] {
        &self.pages.page_starts
    }

    /// The files that the text was joined from, with the code point at which each begins.
    pub fn files(&self) -> impl Iterator<Item = (&str, u32)> {
        self.files.iter().map(|(id, origin, _)| (id.as_str(), origin.chars))
    }

    pub(super) fn place(&self, locator: &Locator, bytes: ByteSpan) -> Place {
        self.between(locator.position(bytes.start), locator.position(bytes.end))
    }

    fn between(&self, start: Position, end: Position) -> Place {
        let chars = Span::new(start.chars, end.chars);
        if let Some((id, origin, layout)) = self.files.iter().rfind(|f| f.1.chars <= start.chars) {
            let local = |at: Position| Position {
                chars: at.chars - origin.chars,
                lines: at.lines - origin.lines,
            };
            let file = Some((id.clone(), local(start).chars));
            return Place { chars, file, ..layout.between(local(start), local(end)) };
        }
        let last = self.pages.page_at(end.chars.saturating_sub(1));
        let pages = self.pages.page_at(start.chars).zip(last).map(|(a, b)| a..=b.max(a));
        Place { chars, lines: start.lines + 1..=end.lines + 1, pages, file: None }
    }
}

impl fmt::Display for Place {
    /// Pages where there are any, or else lines: "pages 3–4", "line 12".
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some((file, _)) = &self.file {
            write!(f, "{}, ", file.rsplit(['/', '\\']).next().unwrap_or(file))?;
        }
        let (unit, range) = self.pages.as_ref().map_or(("line", &self.lines), |p| ("page", p));
        match range.clone().into_inner() {
            (first, last) if first == last => write!(f, "{unit} {first}"),
            (first, last) => write!(f, "{unit}s {first}–{last}"),
        }
    }
}
