//! The language of a stretch of text, as opposed to that of a word.

use super::{Language, Token};

/// Tokens that are asked, spread evenly: enough for any length of text.
const SAMPLE: usize = 64;

impl Language {
    /// The language of most of `tokens`, numbers aside.
    pub fn of_most(tokens: &[Token]) -> Self {
        let mut counts = [0; 4];
        let sample = tokens.iter().step_by(tokens.len() / SAMPLE + 1);
        for token in sample.filter(|token| !token.word.is_number) {
            counts[token.word.language as usize] += 1;
        }
        let languages = [Self::Other, Self::Unspaced, Self::Marathi, Self::English];
        languages
            .into_iter()
            .max_by_key(|&language| counts[language as usize])
            .unwrap_or(Self::Other)
    }
}
