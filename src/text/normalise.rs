//! One spelling for all the ways in which a word can be written.

use unicode_normalization::UnicodeNormalization;

use super::devanagari::{self, is_devanagari};
use super::lookalike;
use super::tokenise::{is_apostrophe, is_word_char};

/// A token's text in lower case and Unicode form NFKC, without invisible characters or the hyphen
/// and line end that broke it, and with one encoding for each Devanagari shape.
pub fn normalise(spelling: &str) -> String {
    if spelling.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return spelling.to_ascii_lowercase();
    }
    if spelling.chars().all(|c| is_devanagari(c) && is_word_char(c)) {
        return devanagari::unify(spelling);
    }
    let form: String = lookalike::unmask(spelling)
        .chars()
        .map(|c| if is_apostrophe(c) { '\'' } else { c })
        .filter(|&c| is_word_char(c) || matches!(c, '\'' | '.' | ':' | devanagari::JOINER))
        .nfkc()
        .flat_map(char::to_lowercase)
        .collect();
    if form.is_ascii() { form } else { devanagari::unify(&form) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_word_agree() {
        for spelling in ["Efficient", "eﬃcient", "ef\u{200b}ficient", "effi-\r\n cient"] {
            assert_eq!(normalise(spelling), "efficient");
        }
        assert_eq!(normalise("CAFE\u{301}’s"), "café's");
        assert_eq!(normalise("7,000.5"), "7000.5");
    }
}
