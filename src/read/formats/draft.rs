//! The text of a structured document, as its reader finds it piece by piece.
//!
//! Footnotes and text boxes go after the whole body, so that they split no sentence. Text that a
//! person cannot see is left out, since it can only dilute or break up a copy.

use super::style::Style;
use crate::read::legibility::is_devanagari;
use crate::read::{Document, Reading};

/// With fewer words a picture than this, the pictures are likely to be pages of text.
const WORDS_A_PICTURE: usize = 40;

/// Characters of hidden text that are quoted.
const EXCERPT_CHARS: usize = 60;

#[derive(Default)]
pub(super) struct Draft {
    body: Stream,
    notes: Stream,
    note_depth: u32,
    /// The code point in the body at which each page but the first starts.
    page_breaks: Vec<u32>,
    has_pages: bool,
    hidden: Omitted,
    legacy: Omitted,
    legacy_family: &'static str,
    pub pictures: usize,
    pub reading: Reading,
}

#[derive(Default)]
struct Stream {
    text: String,
    chars: u32,
    gap: Gap,
}

/// What separates the last word from the next. The widest one asked for wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
}

#[derive(Default)]
struct Omitted {
    text: String,
    /// How much had been written when the last piece was left out.
    place: usize,
}

impl Draft {
    /// Adds a run of text, as its style allows.
    pub(super) fn write(&mut self, text: &str, style: &Style) {
        let place = self.body.text.len() + self.notes.text.len();
        if style.takes_no_room() || style.is_blank() {
            self.hidden.add(text, place);
            // A white letter is a favourite stand-in for a space.
            if !style.takes_no_room() || style.is_removed != Some(true) && text.trim().is_empty() {
                self.gap(Gap::Space);
            }
        } else if let Some(Some(family)) = style.legacy_font
            && !text.contains(is_devanagari)
        {
            self.legacy.add(text, place);
            self.legacy_family = family;
            self.gap(Gap::Space);
        } else if style.is_raised == Some(true) && self.stream().is_followed_by_mark(text) {
            if text.ends_with(' ') {
                self.gap(Gap::Space);
            }
        } else {
            self.push(text);
        }
    }

    /// Adds visible text. Runs of white space become one space.
    pub(super) fn push(&mut self, text: &str) {
        self.stream().push(text);
    }

    pub(super) fn gap(&mut self, gap: Gap) {
        let stream = self.stream();
        stream.gap = stream.gap.max(gap);
    }

    /// The page being written, counted from 1.
    pub(super) fn page(&self) -> u32 {
        self.page_breaks.len() as u32 + 1
    }

    pub(super) fn start_page(&mut self) {
        self.page_breaks.push(self.body.chars);
    }

    /// Starts a page unless one has just been started: word processors mark some breaks twice.
    pub(super) fn break_page(&mut self) {
        if self.note_depth == 0 && self.page_breaks.last().unwrap_or(&0) != &self.body.chars {
            self.start_page();
        }
    }

    /// Keeps the page numbers only if they come to the `count` that the file itself states.
    pub(super) fn confirm_pages(&mut self, count: Option<u32>) {
        self.has_pages = count == Some(self.page());
    }

    /// Sends what follows to the notes, until [`Draft::end_note`].
    pub(super) fn begin_note(&mut self) {
        let (start, page) = (self.notes.chars, self.page());
        if self.reading.note_pages.last().is_none_or(|&(_, last)| last != page) {
            self.reading.note_pages.push((start, page));
        }
        self.note_depth += 1;
        self.gap(Gap::Paragraph);
    }

    pub(super) fn end_note(&mut self) {
        self.note_depth = self.note_depth.saturating_sub(1);
    }

    pub(super) fn add_problem(&mut self, problem: &str) {
        if !self.reading.problems.iter().any(|known| known == problem) {
            self.reading.problems.push(problem.into());
        }
    }

    pub(super) fn finish(mut self) -> Document {
        let mut text = std::mem::take(&mut self.body.text);
        let mut reading = std::mem::take(&mut self.reading);
        if !self.notes.text.is_empty() {
            text.extend(["\n\n", &self.notes.text]);
        }
        if self.has_pages {
            reading.page_starts = [&[0], &self.page_breaks[..]].concat();
            reading.note_pages.iter_mut().for_each(|(start, _)| *start += self.body.chars + 2);
        } else {
            reading.note_pages.clear();
        }
        if self.legacy.words() > 4 * count_words(&text, self.legacy.words()) {
            // A heading or a roll number in English does not make the document read.
            text.clear();
        }
        self.explain(&text, &mut reading);
        text.push('\n');
        Document { text, reading }
    }

    fn explain(&self, text: &str, reading: &mut Reading) {
        if self.legacy.words() > 0 {
            reading.problems.push(format!(
                "Text in a legacy Devanagari font ({}) was not read: {}. Convert it to Unicode, \
                 or save it as PDF and use --ocr.",
                self.legacy_family,
                plural(self.legacy.words(), "word")
            ));
        }
        let enough = self.pictures * WORDS_A_PICTURE;
        if count_words(text, enough) < enough {
            reading.problems.push(format!(
                "It holds {} and little text. Text in pictures is not read; save it as PDF and \
                 use --ocr.",
                plural(self.pictures, "picture")
            ));
        }
        if self.hidden.words() > 0 {
            let words = self.hidden.text.split_whitespace().flat_map(|word| [" ", word]).skip(1);
            let excerpt: String = words.flat_map(str::chars).take(EXCERPT_CHARS).collect();
            reading.disguises.push(format!(
                "Hidden, white or tiny text was left out: {}, starting “{}”.",
                plural(self.hidden.words(), "word"),
                excerpt.trim_end()
            ));
        }
    }

    fn stream(&mut self) -> &mut Stream {
        if self.note_depth > 0 { &mut self.notes } else { &mut self.body }
    }
}

impl Stream {
    fn push(&mut self, text: &str) {
        for (index, word) in text.split(|c: char| c <= ' ').enumerate() {
            if index > 0 {
                self.gap = self.gap.max(Gap::Space);
            }
            if !word.is_empty() {
                let gap = ["", " ", "\n", "\n\n"][std::mem::take(&mut self.gap) as usize];
                let gap = if self.text.is_empty() { "" } else { gap };
                self.text.extend([gap, word]);
                self.chars = self.chars.saturating_add((gap.len() + word.chars().count()) as u32);
            }
        }
    }

    fn is_followed_by_mark(&self, raised: &str) -> bool {
        is_mark(raised) && (self.gap != Gap::None || !takes_exponent(&self.text))
    }
}

impl Omitted {
    fn add(&mut self, text: &str, place: usize) {
        if std::mem::replace(&mut self.place, place) != place {
            self.text.push(' ');
        }
        self.text.push_str(text);
    }

    fn words(&self) -> usize {
        count_words(&self.text, usize::MAX)
    }
}

/// Whether raised text points to a note or a reference. Left in, it would spoil the word before it.
pub(super) fn is_mark(raised: &str) -> bool {
    raised.len() < 40 && raised.chars().all(|c| c.is_numeric() || "*∗†‡§¶,–-[]() ".contains(c))
}

/// Whether a raised number after `text` is more likely a power, as in "m²" and "10⁶".
pub(super) fn takes_exponent(text: &str) -> bool {
    ["10", "m", "cm", "km", "mm", "s", "x", "r", "R", "n"].iter().any(|base| {
        let before = text.strip_suffix(base).map(|before| before.chars().next_back());
        before.is_some_and(|c| c.is_none_or(|c| " (/=×".contains(c)))
    })
}

fn count_words(text: &str, most: usize) -> usize {
    text.split_whitespace().take(most).count()
}

fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
