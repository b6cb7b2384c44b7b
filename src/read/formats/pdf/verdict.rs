//! Which pages could not be read, and why. Their text is dropped, since it could match nothing.

use std::collections::BTreeMap;

use super::Page;
use crate::read::Reading;
use crate::read::legibility::Spelling;

/// A page with fewer words has only a stamp or a caption.
const FEW_WORDS: usize = 25;

/// The share of a page under pictures that makes it a scan, if it has few words, and if it has none.
const PICTURED: [f32; 2] = [0.45, 0.1];

/// Curves that it takes to draw a paragraph of letters as shapes.
const OUTLINE_CURVES: usize = 1500;

/// The share of a page's text, in a legacy font, that makes the whole page unread.
const LEGACY_SHARE: f32 = 0.3;

/// Ranges of pages that a message spells out.
const LISTED_RANGES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Scan,
    Outlines,
    LegacyFont(Option<&'static str>),
    Garbled,
    Damaged,
}

pub(super) fn judge(pages: &mut [Page], has_tried_ocr: bool, reading: &mut Reading) {
    let spellings: Vec<Spelling> = pages.iter().map(|page| Spelling::of(page.texts())).collect();
    // A font that garbles most pages garbles the short ones too, though they show it less.
    let is_suspect =
        3 * spellings.iter().filter(|page| page.has_broken_devanagari()).count() > pages.len();
    let mut unread: BTreeMap<Cause, Vec<u32>> = BTreeMap::new();
    for ((number, page), spelling) in (1..).zip(&mut *pages).zip(&spellings) {
        if let Some(cause) = cause(page, spelling, is_suspect) {
            unread.entry(cause).or_default().push(number);
            reading.unread_pages.push(number);
            *page = Page::default();
        }
    }
    let remedy = if has_tried_ocr { "OCR could not make it out" } else { "--ocr may read it" };
    for (cause, numbers) in unread {
        let cause = match cause {
            Cause::Scan => "a scan or picture with no text".into(),
            Cause::Outlines => "a drawing, or text drawn as shapes".into(),
            Cause::LegacyFont(Some(family)) => format!("a legacy Devanagari font ({family})"),
            Cause::LegacyFont(None) => "garbled text, as from a legacy Devanagari font".into(),
            Cause::Garbled => "garbled text, from a font that extracts as the wrong letters".into(),
            Cause::Damaged => "damaged content".into(),
        };
        let (pages_were, total) =
            (if numbers.len() == 1 { ["Page", "was"] } else { ["Pages", "were"] }, pages.len());
        let ([noun, verb], list) = (pages_were, ranges(&numbers));
        reading
            .problems
            .push(format!("{noun} {list} of {total} {verb} not read: {cause}; {remedy}."));
    }
}

fn cause(page: &Page, spelling: &Spelling, is_suspect: bool) -> Option<Cause> {
    let words = page.texts().flat_map(str::split_whitespace).take(FEW_WORDS).count();
    let characters = || page.texts().flat_map(str::chars).count();
    let legacy = page.legacy.chars().count();
    if page.is_recognised {
        None
    } else if page.is_damaged {
        Some(Cause::Damaged)
    } else if legacy > 0 && legacy as f32 > LEGACY_SHARE * (legacy + characters()) as f32 {
        Some(Cause::LegacyFont(page.legacy_family))
    } else if spelling.is_legacy() {
        Some(Cause::LegacyFont(None))
    } else if spelling.is_garbled(is_suspect) {
        Some(Cause::Garbled)
    } else if words < FEW_WORDS && page.pictured > PICTURED[usize::from(words == 0)] {
        Some(Cause::Scan)
    } else {
        (words == 0 && page.curves > OUTLINE_CURVES).then_some(Cause::Outlines)
    }
}

/// "1, 4-9".
fn ranges(numbers: &[u32]) -> String {
    let mut runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let listed = runs.by_ref().take(LISTED_RANGES).collect::<Vec<_>>().join(", ");
    match runs.next() {
        Some(_) => format!("{listed} and others, {} in all,", numbers.len()),
        None => listed,
    }
}
