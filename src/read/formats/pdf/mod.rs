//! PDF. pdf_oxide opens the file and decodes its fonts and operators; the glyphs are laid out here,
//! because its own extraction is slower, reorders Devanagari vowel signs and keeps white text.
//!
//! `content` follows the operators, `canvas` places glyphs, `lines` joins them, `furniture` drops
//! running headers, `verdict` judges each page, and `flow` writes paragraphs and footnotes.

mod canvas;
mod content;
mod file;
mod flow;
mod font;
mod furniture;
mod geometry;
mod lines;
mod paint;
mod verdict;

pub(in crate::read) use lines::Line;

use super::draft::Draft;
use super::style::Style;
use crate::read::Error;
use crate::read::ocr::Recognised;
use file::File;

/// What one page holds.
#[derive(Default)]
struct Page {
    /// In the order of reading.
    lines: Vec<Line>,
    /// The raised numbers and signs that may point to footnotes.
    marks: Vec<String>,
    /// The lower and upper edges, in the direction in which most of the text stands.
    edges: (f32, f32),
    hidden: String,
    legacy: String,
    legacy_family: Option<&'static str>,
    /// The share of the page under pictures.
    pictured: f32,
    /// Curves in its drawings, counted only on a page with little text.
    curves: usize,
    is_damaged: bool,
    is_recognised: bool,
}

pub(super) fn read(
    bytes: Vec<u8>,
    recognised: &Recognised,
    draft: &mut Draft,
) -> Result<(), Error> {
    let file = File::open(bytes)?;
    let mut pages: Vec<Page> = (0..file.page_count()?)
        .map(|index| match recognised.get(&(index as u32 + 1)) {
            Some(Some(lines)) => Page {
                lines: lines.clone(),
                edges: (0.0, 842.0),
                is_recognised: true,
                ..Page::default()
            },
            _ => content::read_page(&file, index)
                .unwrap_or_else(|_| Page { is_damaged: true, ..Page::default() }),
        })
        .collect();
    let all = pages.iter().flat_map(|page| &page.lines);
    let tenths = lines::usual(all, |line| (line.size * 10.0).round() as i32);
    let body_size = tenths.unwrap_or(0) as f32 / 10.0;
    furniture::remove(&mut pages, body_size);
    verdict::judge(&mut pages, !recognised.is_empty(), &mut draft.reading);
    for page in &pages {
        let hidden = Style { is_removed: Some(true), ..Style::default() };
        let legacy = Style { legacy_font: Some(page.legacy_family), ..Style::default() };
        draft.write(&page.hidden, &hidden);
        draft.write(&page.legacy, &legacy);
    }
    draft.reading.ocr_pages = (1..)
        .zip(&pages)
        .filter_map(|(number, page)| page.is_recognised.then_some(number))
        .collect();
    let count = pages.len() as u32;
    flow::write(pages, body_size, draft);
    draft.confirm_pages(Some(count));
    Ok(())
}

impl Page {
    /// The length of the label that starts `line`, if one of the page's marks points to it.
    fn note_label(&self, line: &Line) -> Option<usize> {
        let text = line.text.trim_start();
        let rest = text.trim_start_matches(|c: char| c.is_numeric() || "*∗†‡§¶".contains(c));
        let label = &text[..text.len() - rest.len()];
        let is_pointed_to = !label.is_empty() && self.marks.iter().any(|mark| mark == label);
        is_pointed_to.then_some(line.text.len() - rest.len())
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|line| line.text.as_str())
    }
}
