//! A text as a row of sentences that the model can read.

use std::ops::Range;

use crate::text::{Language, Span, Text, Token, TokenSpan, normalise};

/// Longer sentences are cut into equal parts, since the model reads only the start of one.
const LONGEST_SENTENCE: u32 = 70;

/// Characters kept of one word, or of the punctuation after it.
const LONGEST_PART: usize = 40;

pub(super) struct Side<'a> {
    pub text: &'a Text,
    pub sentences: Vec<TokenSpan>,
}

impl<'a> Side<'a> {
    pub fn new(text: &'a Text) -> Self {
        let parts = |sentence: TokenSpan| {
            let count = u64::from(sentence.len().div_ceil(LONGEST_SENTENCE));
            let cut =
                move |part| sentence.start + (u64::from(sentence.len()) * part / count) as u32;
            (0..count).map(move |part| Span::new(cut(part), cut(part + 1)))
        };
        Self { text, sentences: text.sentences().flat_map(parts).collect() }
    }

    /// The numbers of the sentences that overlap `span`.
    pub fn touching(&self, span: TokenSpan) -> Range<usize> {
        let before = self.sentences.partition_point(|sentence| sentence.end <= span.start);
        before..self.sentences.partition_point(|sentence| sentence.start < span.end)
    }

    /// The tokens of one or more sentences.
    pub fn span(&self, numbers: Range<usize>) -> TokenSpan {
        self.sentences[numbers.start].hull(self.sentences[numbers.end - 1])
    }

    pub fn tokens(&self, numbers: Range<usize>) -> &'a [Token] {
        &self.text.tokens()[self.span(numbers).range()]
    }

    pub fn language(&self, numbers: Range<usize>) -> Language {
        Language::of_most(self.tokens(numbers))
    }

    /// Whether the model can be trusted on these sentences: only if one side is English. It puts
    /// any two Marathi sentences on a topic as close as a translation.
    pub fn can_pair(&self, ours: Range<usize>, other: &Side, theirs: Range<usize>) -> bool {
        [self.language(ours), other.language(theirs)].contains(&Language::English)
    }

    /// A sentence without what must not change a result: letter case, wrapping and disguises.
    pub fn wording(&self, number: usize) -> String {
        let (content, span) = (self.text.as_str(), self.sentences[number]);
        let tokens = &self.text.tokens()[span.range()];
        let ends = tokens[1..].iter().map(|next| next.bytes.start);
        let mut wording = String::new();
        for (token, end) in tokens.iter().zip(ends.chain([self.text.extent(span).end])) {
            wording.extend(normalise(self.text.spelling(token)).chars().take(LONGEST_PART));
            let gap = content[token.bytes.end as usize..end as usize].chars();
            let mut gap: Vec<_> = gap.map(|c| if c.is_whitespace() { ' ' } else { c }).collect();
            gap.dedup();
            wording.extend(gap.into_iter().take(LONGEST_PART));
        }
        wording
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wording_ignores_case_and_wrapping() {
        let text = Text::new("Before. The TIDE,\r\n  rising, turned. After");
        assert_eq!(Side::new(&text).wording(1), "the tide, rising, turned.");
    }

    #[test]
    fn a_text_without_full_stops_is_cut_evenly() {
        let text = Text::new("word ".repeat(150));
        assert_eq!(Vec::from_iter(Side::new(&text).sentences.iter().map(|s| s.len())), [50; 3]);
    }
}
