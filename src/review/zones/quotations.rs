//! Words between quotation marks.

use super::{gap_before, has_blank_line, is_number, is_one_of, is_year, spelling_at};
use crate::text::{Span, Text, TokenSpan};

/// Fewer words between marks are a term or a title, not a quotation.
const SHORTEST: u32 = 4;

/// More words than this, in one quotation or in several with no more than `LONGEST_LINK` words
/// between them, are not ordinary quoting. A page has about 300.
const LONGEST: u32 = 200;
const LONGEST_LINK: u32 = 3;

/// How far from a quotation its attribution may stand, in words.
const ATTRIBUTION_BEFORE: u32 = 25;
const ATTRIBUTION_AFTER: u32 = 10;

const REPORTING_WORDS: &str = "according says said writes wrote states stated argues argued notes \
    noted observes observed explains explained remarks remarked claims claimed concludes concluded \
    defines defined describes described puts quoted ibid मते मतानुसार म्हणतात म्हणतो म्हणते म्हणाले \
    म्हणाल्या म्हटले लिहितात लिहिले सांगतात नोंदवतात";

#[derive(Clone, Copy, PartialEq)]
enum Marks {
    Double,
    Single,
}

/// The quotations of ordinary length, in order.
pub(super) fn find(text: &Text) -> Vec<TokenSpan> {
    let content = text.as_str().as_bytes();
    // The first bytes of every quotation mark; looking for them skips most of the text.
    let marks = memchr::memchr3_iter(b'"', b'\'', 0xe2, content)
        .chain(memchr::memchr2_iter(b'`', 0xc2, content));
    let next_token = |at| text.tokens().partition_point(|t| t.bytes.start as usize <= at) as u32;
    let mut gaps: Vec<u32> = marks.map(next_token).collect();
    gaps.sort_unstable();
    gaps.dedup();

    let mut spans = paired(text, &gaps, Marks::Double);
    spans.extend(paired(text, &gaps, Marks::Single));
    spans.sort_unstable();
    spans.dedup_by(|inner, outer| inner.end <= outer.end);
    let runs = spans.chunk_by(|a, b| a.distance(*b) <= LONGEST_LINK);
    let ordinary = runs.filter(|run| run.iter().map(|span| span.len()).sum::<u32>() <= LONGEST);
    ordinary.flatten().copied().filter(|span| span.len() >= SHORTEST).collect()
}

/// Pairs the marks in `gaps`. A mark without a partner excuses nothing.
fn paired(text: &Text, gaps: &[u32], marks: Marks) -> Vec<TokenSpan> {
    let mut spans = Vec::new();
    let mut open = None;
    // Where the quotation ended, if the mark in "the students’ essays" was not an apostrophe.
    let mut doubtful = None;
    for &position in gaps {
        let gap = gap_before(text, position);
        let (closes, opens) = (closes(text, position, marks), opens(text, position, marks));
        if let Some(start) = open.filter(|_| closes) {
            let span = Span::new(start, position);
            let is_possessive = marks == Marks::Single
                && spelling_at(text, position - 1).ends_with(['s', 'S'])
                && matches!(gap, "' " | "’ ");
            if is_possessive {
                doubtful = doubtful.or(Some(span));
            } else {
                let is_one_paragraph = || {
                    let mut inner = start + 1..position;
                    inner.all(|at| {
                        !has_blank_line(gap_before(text, at)) || opens_quotation(text, at)
                    })
                };
                let is_whole = span.len() > LONGEST || is_one_paragraph();
                spans.extend(if is_whole { Some(span) } else { doubtful });
                (open, doubtful) = (None, None);
            }
        }
        // Each paragraph of a long quotation opens with a mark, and only the last one closes.
        let continues = open.is_some() && doubtful.is_none() && has_blank_line(gap);
        if opens && !continues {
            spans.extend(doubtful.take());
            open = Some(position);
        }
    }
    spans.extend(doubtful);
    spans
}

/// Whether the token at `position` is the first of a quotation.
pub(in crate::review) fn opens_quotation(text: &Text, position: u32) -> bool {
    opens(text, position, Marks::Double) || opens(text, position, Marks::Single)
}

fn opens(text: &Text, position: u32, marks: Marks) -> bool {
    let Some(token) = text.tokens().get(position as usize) else { return false };
    let gap = gap_before(text, position);
    let touching = match gap.rsplit_once(|c: char| c.is_whitespace() || "([—–:".contains(c)) {
        Some((_, touching)) => touching,
        None if position == 0 => gap,
        None => "",
    };
    match marks {
        Marks::Double => {
            touching.contains('"') || gap.contains(['„', '«']) || gap.contains("``") || {
                gap.rsplit(['”']).next().is_some_and(|last| last.contains('“'))
            }
        }
        Marks::Single => {
            touching.contains(['\'', '‘'])
                && !is_number(text.spelling(token))
                && !is_one_of(text, token, "tis twas em n til cause")
        }
    }
}

fn closes(text: &Text, position: u32, marks: Marks) -> bool {
    let gap = gap_before(text, position);
    let is_last = position == text.whole().end;
    // A straight mark closes unless it touches the next word. A danda often stands apart.
    let apart = match gap.rsplit_once(|c: char| c.is_whitespace() || "—–".contains(c)) {
        _ if is_last => gap,
        Some((apart, _)) => apart,
        None if gap.contains(['(', '[']) => gap,
        None => "",
    };
    match marks {
        Marks::Double => gap.contains(['”', '»']) || apart.contains('"') || apart.contains("''"),
        Marks::Single => apart.contains(['\'', '’']),
    }
}

/// Whether a citation, a note mark or a speaker stands beside the quotation `span`.
pub(super) fn is_attributed(text: &Text, span: TokenSpan) -> bool {
    let in_paragraph = |at: &u32| !has_blank_line(gap_before(text, *at));
    let first = span.start.saturating_sub(ATTRIBUTION_BEFORE);
    // A block quotation stands in the paragraph after the one that introduces it.
    let before =
        (first..span.start).rev().take_while(|&at| at + 1 == span.start || in_paragraph(&(at + 1)));
    let after = (span.end..text.whole().end.min(span.end + ATTRIBUTION_AFTER))
        .take_while(|at| *at == span.end || in_paragraph(at));
    before.chain(after).any(|at| {
        let (word, opening, closing) =
            (spelling_at(text, at), gap_before(text, at), gap_before(text, at + 1));
        let is_bracketed = opening.contains(['(', '[']) || closing.contains([')', ']']);
        let is_note_mark = at == span.end && !opening.contains(char::is_whitespace);
        (is_number(word) && (is_bracketed || is_note_mark))
            || (is_year(word) && closing.contains([',', ':']) && at > span.end)
            || is_one_of(text, &text.tokens()[at as usize], REPORTING_WORDS)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quoted(content: &str) -> Vec<String> {
        let text = Text::new(content);
        let words = |span: TokenSpan| -> Vec<_> {
            (span.start..span.end).map(|at| spelling_at(&text, at)).collect()
        };
        find(&text).into_iter().map(|span| words(span).join(" ")).collect()
    }

    #[test]
    fn every_style_of_mark_is_paired() {
        for (open, close) in
            [("\"", "\""), ("“", "”"), ("‘", "’"), ("'", "'"), ("« ", " »"), ("``", "''")]
        {
            let content = format!("She wrote, {open}the tide won't wait,{close} and left.");
            assert_eq!(quoted(&content), ["the tide won't wait"], "{content}");
            let content = format!("{open}भरती कोणासाठी थांबत नाही{close}");
            assert_eq!(quoted(&content), ["भरती कोणासाठी थांबत नाही"], "{content}");
        }
    }

    #[test]
    fn apostrophes_and_stray_marks_quote_nothing() {
        assert!(quoted("In the '90s it wasn't one of the students' favourite songs.").is_empty());
        assert!(quoted("A 12\" pipe is wider than the other \"pipe\" we had.").is_empty());
        assert!(quoted("\"One mark is left open here.\n\nA pipe of some 12\" follows.").is_empty());
        assert_eq!(quoted("‘the millers’ grain was wet’ then"), ["the millers grain was wet"]);
        assert_eq!(quoted("‘grain for the millers’ he said"), ["grain for the millers"]);
    }

    #[test]
    fn pages_of_quotation_are_not_ordinary_even_in_pieces() {
        assert!(quoted(&format!("“{}”", "one two three four five. ".repeat(50))).is_empty());
        assert!(quoted(&"“One two three four five.” And ".repeat(50)).is_empty());
    }

    #[test]
    fn attribution_is_a_citation_a_note_or_a_speaker() {
        let attributed = |content: &str| {
            let text = Text::new(content.replace('Q', "“the tide will not wait”"));
            is_attributed(&text, find(&text)[0])
        };
        for content in ["Q (Rao, 2001).", "Q [12].", "Q² So", "Rao writes:\n\nQ", "राव यांच्या मते Q"]
        {
            assert!(attributed(content), "{content}");
        }
        assert!(!attributed("Boats leave early, for Q and nor will the market."));
    }
}
