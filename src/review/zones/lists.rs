//! Reference lists and tables of contents, told from prose by the shape of their entries. A
//! heading alone excuses nothing.

use super::headings::Heading;
use super::{gap_before, has_blank_line, is_number, is_one_of, is_roman_number};
use super::{is_year, spelling_at};
use crate::text::{Span, Text, TokenSpan};

/// Text without line ends is judged in pieces of about this many words.
const LONGEST_ENTRY: u32 = 50;

/// A title on a line of its own may lie between two pieces that look like references.
const LONGEST_TITLE: u32 = 25;

/// After this many words of prose, a reference list is over.
const LONGEST_INTERRUPTION: u32 = 300;

/// Numbers and punctuation marks for each word, by how much else says that a piece is a reference.
/// Prose has about 0.12. Lower values excuse more unusual references, and more prose.
const DENSITY_AFTER_AUTHOR: f32 = 0.12;
const DENSITY_WITH_IMPRINT: f32 = 0.25;
const DENSITY_ALONE: f32 = 0.45;

/// Words that sentences have and references rarely do.
const CLAUSE_WORDS: &str = "is are was were has have had been be that which who he she it they we \
    his her their this these would could आहे आहेत होता होती होते नाही केले केला केली झाले झाला झाली असे तो ती ते हे";

const IMPRINT_WORDS: &str = "http https www doi isbn pp vol ed eds ibid press journal publishers \
    proceedings retrieved accessed प्रकाशन आवृत्ती पृ संपा अंक खंड";

/// The entries under a heading that announces references.
pub(super) fn references(text: &Text, (heading, body): (Heading, TokenSpan)) -> Vec<TokenSpan> {
    let mut entries: Vec<TokenSpan> = Vec::new();
    let mut reached = body.start;
    for piece in pieces(text, body) {
        let skipped = Span::new(reached, piece.start);
        if skipped.len() > LONGEST_INTERRUPTION {
            break;
        }
        if is_reference(text, piece) {
            let is_title = skipped.len() <= LONGEST_TITLE && count(text, skipped, CLAUSE_WORDS) < 2;
            entries.push(if is_title { skipped.hull(piece) } else { piece });
            reached = piece.end;
        }
    }
    if !entries.is_empty() {
        entries.push(heading.span);
    }
    entries
}

/// A heading that announces contents, with the entries that follow it.
pub(super) fn contents(text: &Text, (heading, body): (Heading, TokenSpan)) -> TokenSpan {
    let is_entry = |piece: &TokenSpan| {
        let is_sentence = gap_before(text, piece.end).starts_with(['.', '।']);
        let has_page = is_numeral(text, piece.end - 1);
        piece.len() <= if has_page { LONGEST_TITLE } else { 12 } && (has_page || !is_sentence)
    };
    pieces(text, body).take_while(is_entry).fold(heading.span, TokenSpan::hull)
}

/// Cuts `body` at the line ends at which an entry can end, so that wrapping changes little.
fn pieces(text: &Text, body: TokenSpan) -> impl Iterator<Item = TokenSpan> + '_ {
    let mut start = body.start;
    (body.start + 1..=body.end).filter_map(move |end| {
        let gap = gap_before(text, end);
        let is_stop = gap.contains(['.', '।', '?', '!']);
        let ends_line = gap.contains(['\n', '\r']);
        let ends = end == body.end
            || (is_stop && end - start >= LONGEST_ENTRY)
            || has_blank_line(gap)
            || (ends_line && (is_stop || is_numeral(text, end - 1) || is_numeral(text, end)));
        ends.then(|| Span::new(std::mem::replace(&mut start, end), end))
    })
}

fn is_numeral(text: &Text, position: u32) -> bool {
    let word = spelling_at(text, position);
    is_number(word) || is_roman_number(word)
}

fn is_reference(text: &Text, piece: TokenSpan) -> bool {
    let positions = || piece.start..piece.end;
    let marks = positions().map(|at| {
        let is_punctuated = gap_before(text, at + 1).contains(['.', ',', ':', ';', '(', ')', '/']);
        u32::from(is_punctuated) + u32::from(is_number(spelling_at(text, at)))
    });
    let density = marks.sum::<u32>() as f32 / piece.len() as f32;
    let has_imprint = positions().any(|at| is_year(spelling_at(text, at)))
        || count(text, piece, IMPRINT_WORDS) > 0;
    let clause_words = count(text, piece, CLAUSE_WORDS);
    if opens_with_author(text, piece) && has_imprint {
        return density >= DENSITY_AFTER_AUTHOR && clause_words * 8 <= piece.len().max(16);
    }
    let first = &text.tokens()[piece.start as usize];
    let opens_like_prose = first.word.is_stop && text.spelling(first).len() > 1;
    let needed =
        if has_imprint && !opens_like_prose { DENSITY_WITH_IMPRINT } else { DENSITY_ALONE };
    density >= needed && clause_words * 20 <= piece.len().max(20)
}

/// Whether a piece begins as "Rao, B." or "[3] B. Rao" or "Rao, Bela." does.
fn opens_with_author(text: &Text, piece: TokenSpan) -> bool {
    let name = piece.start + u32::from(is_number(spelling_at(text, piece.start)));
    if name + 2 > piece.end {
        return false;
    }
    let (first_gap, second_gap) = (gap_before(text, name + 1), gap_before(text, name + 2));
    let is_initial = spelling_at(text, name).chars().count() <= 2 && first_gap.starts_with('.');
    is_initial || (first_gap.starts_with(',') && second_gap.contains(['.', '(']))
}

fn count(text: &Text, span: TokenSpan, words: &str) -> u32 {
    text.tokens()[span.range()].iter().filter(|token| is_one_of(text, token, words)).count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::review::Coverage;
    use crate::review::zones::headings::{self, Title};

    /// The share of `body` that is excused under a heading.
    fn excused(body: &str) -> f32 {
        let text = Text::new(format!("References\n{body}"));
        let headings = headings::find(&text);
        let sections = headings::sections(&text, &headings, Title::References);
        let entries: Coverage = sections.flat_map(|section| references(&text, section)).collect();
        entries.words() as f32 / text.tokens().len() as f32
    }

    #[test]
    fn references_in_the_usual_styles_are_excused_however_they_are_wrapped() {
        let list = "Rao, B. (2001). The effect of the tide on the growth of mussels in the \
            estuaries of the western coast. Harbour Press.\n\
            [2] K. Lund and M. Oke, “Why salt is moving inland,” Coastal Notes, vol. 3, pp. 1-9, 1998.\n\
            Marsh, Edith. A History of the Weir. Lantern Books, 1987.\n\
            3. Oke M, Lund K. Silt and the river mouth. J Coast Res. 2004;12(3):45-67.\n\
            देशमुख, स. रा., कोकणातील खाड्या आणि त्यांचे जीवन, सागर प्रकाशन, पुणे, १९९८.\n";
        assert_eq!(excused(list), 1.0);
        assert_eq!(excused(&textwrap::fill(list, 45)), 1.0);
        assert_eq!(excused(&list.to_uppercase().replace('\n', "\r\n\r\n")), 1.0);
    }

    #[test]
    fn prose_under_the_heading_is_not() {
        let prose = "In 1887, after the flood, the town built a second weir. It was higher than \
            the first, and the millers, who had opposed it, were paid in grain. Trade doubled \
            by 1900, although the river kept silting up and the boats grew too large for it.\n\
            कोकणातील खाड्यांमध्ये १९९८ नंतर गाळ साचू लागला आणि त्यामुळे मासेमारी कमी झाली आहे.\n";
        assert_eq!(excused(prose), 0.0);
        assert_eq!(excused(&textwrap::fill(prose, 60)), 0.0);
    }
}
