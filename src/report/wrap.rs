//! Styled text into terminal lines. A line breaks between words, or else between graphemes, so a
//! Devanagari syllable stays whole.

use std::fmt::Write;

use anstyle::Style;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::text::printable;

/// Text that is safe to print, with the columns that it fills.
#[derive(Clone, Default)]
pub(super) struct Line {
    pub(super) text: String,
    pub(super) width: usize,
}

impl Line {
    fn push(&mut self, text: &str, style: Style) {
        let _ = write!(self.text, "{style}{text}{style:#}");
        self.width += text.width();
    }
}

/// Fills lines of `width` columns. White space of any kind becomes one space.
pub(super) fn wrap<'a>(
    runs: impl IntoIterator<Item = (&'a str, Style)>,
    width: usize,
) -> Vec<Line> {
    let mut words = vec![Vec::new()];
    for (text, style) in runs {
        for (number, piece) in text.split(char::is_whitespace).enumerate() {
            if number > 0 {
                words.push(Vec::new());
            }
            if let Some(word) = words.last_mut().filter(|_| !piece.is_empty()) {
                word.push((printable(piece), style));
            }
        }
    }

    let (mut lines, mut line) = (Vec::new(), Line::default());
    for word in words.iter().filter(|word| !word.is_empty()) {
        let needed: usize = word.iter().map(|(piece, _)| piece.width()).sum();
        if !line.text.is_empty() {
            match line.width + 1 + needed > width {
                true => lines.push(std::mem::take(&mut line)),
                false => line.push(" ", Style::new()),
            }
        }
        for (piece, style) in word {
            if needed <= width {
                line.push(piece, *style);
                continue;
            }
            for grapheme in piece.graphemes(true) {
                if line.width > 0 && line.width + grapheme.width() > width {
                    lines.push(std::mem::take(&mut line));
                }
                line.push(grapheme, *style);
            }
        }
    }
    lines.extend(Some(line).filter(|line| !line.text.is_empty()));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str, width: usize) -> Vec<String> {
        wrap([(text, Style::new())], width).into_iter().map(|line| line.text).collect()
    }

    #[test]
    fn breaks_between_words_and_spells_out_escapes() {
        assert_eq!(lines("one  two\r\nthree \x1b[2J", 10), ["one two", "three", "\\u{1b}[2J"]);
    }

    #[test]
    fn a_word_that_is_too_long_breaks_between_syllables() {
        assert_eq!(lines("विद्यार्थ्यांच्या", 1), ["वि", "द्या", "र्थ्यां", "च्या"]);
        assert_eq!(lines("दर्\u{200d}या👩\u{200d}🔬", 1), ["द", "र्\u{200d}या", "👩\u{200d}🔬"]);
    }
}
