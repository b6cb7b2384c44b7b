//! One spelling for all the ways in which a word can be written.

use unicode_normalization::UnicodeNormalization;

use super::lookalike;
use super::tokenise::{is_apostrophe, is_word_char};

/// A token's text in lower case and Unicode form NFKC, without invisible characters or the hyphen
/// and line end that broke it.
pub fn normalise(spelling: &str) -> String {
    if spelling.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return spelling.to_ascii_lowercase();
    }
    lookalike::unmask(spelling)
        .chars()
        .map(|c| if is_apostrophe(c) { '\'' } else { c })
        .filter(|&c| is_word_char(c) || matches!(c, '\'' | '.'))
        .nfkc()
        .flat_map(char::to_lowercase)
        .collect()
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
