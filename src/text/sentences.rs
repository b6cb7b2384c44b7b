//! Where sentences begin.

use super::{Language, Token};

/// The position of each sentence's first token.
pub(super) fn starts(content: &str, tokens: &[Token]) -> Vec<u32> {
    let mut starts = Vec::with_capacity(tokens.len() / 12 + 1);
    starts.extend(tokens.first().map(|_| 0));
    for (position, pair) in (1..).zip(tokens.windows(2)) {
        let gap = pair[0].bytes.end as usize..pair[1].bytes.start as usize;
        let is_marathi = pair[0].word.language == Language::Marathi;
        let is_break = match &content.as_bytes()[gap.clone()] {
            // Marathi is often typed with no space after a full stop, and with a bar for the danda.
            b"." => is_marathi && !pair[0].word.is_abbreviation,
            [b'|', ..] | [b' ', b'|', ..] if is_marathi => true,
            [] | [_] => false,
            _ => ends_sentence(&content[gap], pair[0].word.is_abbreviation),
        };
        if is_break {
            starts.push(position);
        }
    }
    starts
}

fn ends_sentence(gap: &str, after_abbreviation: bool) -> bool {
    let mut line_ends = 0;
    let mut stopped = false;
    for (at, c) in gap.char_indices() {
        match c {
            '।' | '॥' | '。' | '？' | '！' | '؟' | '۔' | '\u{2029}' => return true,
            '.' if at == 0 && after_abbreviation => {}
            '.' | '!' | '?' | '…' => stopped = true,
            ',' | ';' | ':' => stopped = false,
            _ if stopped && c.is_whitespace() => return true,
            '\n' => line_ends += 1,
            '\r' if !gap[at..].starts_with("\r\n") => line_ends += 1,
            _ => {}
        }
    }
    // One line end may be a wrap; a blank line is not.
    line_ends > 1
}

#[cfg(test)]
mod tests {
    use crate::text::Text;

    fn sentences(content: &str) -> Vec<String> {
        let text = Text::new(content);
        text.sentences().map(|span| content[text.extent(span).range()].to_owned()).collect()
    }

    #[test]
    fn abbreviations_numbers_and_wraps_do_not_end_sentences() {
        assert_eq!(
            sentences("Dr. J. Smith ran\r\n9.79 metres, etc., at last. “Why?” Title\r\n\r\nBody"),
            ["Dr. J. Smith ran\r\n9.79 metres, etc., at last.", "“Why?”", "Title", "Body"]
        );
    }

    #[test]
    fn marathi_titles_and_initials_do_not_end_sentences() {
        let expected = [
            "डॉ. आंबेडकर आणि श्री. पु. ल. देशपांडे आले।",
            "प्रा. एस. एम. जोशी इ.स. १९५० मध्ये गेले.",
            "हो.",
            "बरे",
        ];
        assert_eq!(sentences(&expected.join(" ")), expected);
        assert_eq!(Text::new("तो आला.ती गेली | ते बसले").sentence_starts(), [0, 2, 4]);
    }

    #[test]
    fn letter_case_does_not_matter() {
        assert_eq!(sentences("one two. three"), ["one two.", "three"]);
        assert_eq!(sentences("MR. ONE. TWO"), ["MR. ONE.", "TWO"]);
    }
}
