//! Text into words and sentences that remember where they came from.
//!
//! Every decision here looks at one word, or at one word and the gap after it. A region cut from a
//! document therefore analyses exactly as it does in place, and neither letter case nor the way
//! lines are wrapped changes the result.

mod devanagari;
mod english;
mod language;
mod locator;
pub(crate) mod lookalike;
mod majority;
pub(crate) mod marathi;
mod normalise;
mod other_languages;
mod printable;
mod rarity;
mod sentences;
mod sound;
mod span;
mod tokenise;
mod unspaced;
mod word;

pub use language::Language;
pub use locator::{Locator, Position};
pub use normalise::normalise;
pub use printable::printable;
pub use rarity::Rarity;
pub(crate) use sound::Sound;
pub use span::{ByteSpan, CharSpan, Span, TokenSpan};
pub use word::{Form, Stem, Word};

/// One word of a text, and its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// Where the word stands in the original text.
    pub bytes: ByteSpan,
    /// What the word is, whatever its spelling.
    pub word: Word,
}

/// A text with its tokens and sentences. Offsets are 32 bits wide, so it must be under 4 GiB.
#[derive(Clone, Debug, Default)]
pub struct Text {
    content: String,
    tokens: Vec<Token>,
    sentence_starts: Vec<u32>,
}

impl Text {
    /// Analyses `content`.
    pub fn new(content: impl Into<String>) -> Self {
        let content = content.into();
        let tokens = tokenise::tokenise(&content);
        let sentence_starts = sentences::starts(&content, &tokens);
        Self { content, tokens, sentence_starts }
    }

    /// Analyses `content`, taking its sentences from an earlier [`Text::sentence_starts`].
    /// Starts that cannot belong to this text are derived afresh.
    pub fn with_sentence_starts(content: impl Into<String>, stored: Vec<u32>) -> Self {
        let content = content.into();
        let tokens = tokenise::tokenise(&content);
        let fits = stored.first() == Some(&0)
            && stored.is_sorted_by(|a, b| a < b)
            && stored.last().is_some_and(|&last| (last as usize) < tokens.len());
        let sentence_starts = if fits { stored } else { sentences::starts(&content, &tokens) };
        Self { content, tokens, sentence_starts }
    }

    /// The text as it was given.
    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// Every word in order, stop words included.
    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// The span of all tokens.
    pub fn whole(&self) -> TokenSpan {
        Span::of(0..self.tokens.len())
    }

    /// The position of each sentence's first token, ascending from 0.
    pub fn sentence_starts(&self) -> &[u32] {
        &self.sentence_starts
    }

    /// The sentences in order. Together they hold every token once.
    pub fn sentences(&self) -> impl Iterator<Item = TokenSpan> + '_ {
        let ends = self.sentence_starts.iter().skip(1).copied().chain([self.whole().end]);
        self.sentence_starts.iter().zip(ends).map(|(&start, end)| Span::new(start, end))
    }

    /// A token as it is written.
    pub fn spelling(&self, token: &Token) -> &str {
        &self.content[token.bytes.range()]
    }

    /// The bytes of a run of tokens, with the quotation marks and punctuation that touch it.
    pub fn extent(&self, span: TokenSpan) -> ByteSpan {
        let [first, .., last] = match self.tokens[span.range()] {
            [] => return Span::default(),
            [only] => [only; 2],
            [first, .., last] => [first, last],
        };
        let floor = span.start.checked_sub(1).map_or(0, |i| self.tokens[i as usize].bytes.end);
        let ceiling = self.tokens.get(span.end as usize).map(|token| token.bytes.start);
        let before = &self.content[floor as usize..first.bytes.start as usize];
        let after = match ceiling {
            Some(ceiling) => &self.content[last.bytes.end as usize..ceiling as usize],
            None => &self.content[last.bytes.end as usize..],
        };
        // Punctuation that touches two words, as a hyphen does, belongs to neither.
        let opening = match before.rsplit_once(char::is_whitespace) {
            Some((_, opening)) => opening,
            None if span.start == 0 => before,
            None => "",
        };
        let closing = match after.split_once(char::is_whitespace) {
            Some((closing, _)) => closing,
            None if ceiling.is_none() => after,
            None => "",
        };
        Span::new(first.bytes.start - opening.len() as u32, last.bytes.end + closing.len() as u32)
    }

    /// The tokens that lie wholly inside `bytes`.
    pub fn tokens_within(&self, bytes: ByteSpan) -> TokenSpan {
        let start = self.tokens.partition_point(|token| token.bytes.start < bytes.start);
        let end = self.tokens.partition_point(|token| token.bytes.end <= bytes.end);
        Span::of(start..end.max(start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extent_takes_touching_punctuation_but_not_hyphens() {
        let text = Text::new("He said “come here.” A well-known trick");
        let quoted = |start, end| &text.as_str()[text.extent(Span::new(start, end)).range()];
        assert_eq!(quoted(2, 4), "“come here.”");
        assert_eq!(quoted(4, 6), "A well");
        assert_eq!(quoted(6, 8), "known trick");
    }

    #[test]
    fn stored_sentences_that_do_not_fit_are_derived() {
        let content = "One two. Three four.";
        assert_eq!(Text::with_sentence_starts(content, vec![0, 1]).sentence_starts(), [0, 1]);
        assert_eq!(Text::with_sentence_starts(content, vec![0, 9]).sentence_starts(), [0, 2]);
    }
}
