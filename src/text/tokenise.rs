//! Where words begin and end.

use unicode_normalization::char::is_combining_mark;

use super::word::{Key, WordCache};
use super::{ByteSpan, Rarity, Span, Token, unspaced};

/// Words that are found before any is looked up. Look-ups miss the processor's cache, and in a
/// loop of their own they wait for memory together.
const BATCH: usize = 256;

pub(super) fn tokenise(content: &str) -> Vec<Token> {
    WordCache::with(|cache| {
        let mut tokens = Vec::with_capacity(content.len() / 5);
        let (mut batch, mut from) = (Vec::with_capacity(BATCH), 0);
        loop {
            while batch.len() < BATCH
                && let Some(start) = next_start(content, from)
            {
                from = joined_word_end(content, start, cache);
                batch.push((Span::of(start..from), Key::of(content, start..from)));
            }
            let is_last = batch.len() < BATCH;
            tokens.extend(batch.drain(..).map(|(bytes, key): (ByteSpan, _)| Token {
                bytes,
                word: cache.word(key, || &content[bytes.range()]),
            }));
            if is_last {
                return tokens;
            }
        }
    })
}

/// "exam-/ple" is one word, but "well-/known" is two, as it is within a line.
#[inline]
fn joined_word_end(content: &str, start: usize, cache: &mut WordCache) -> usize {
    let end = word_end(content, start);
    let Some(resumed) = after_line_end_hyphen(content, end) else { return end };
    let joined_end = word_end(content, resumed);
    let [head, tail, joined] = [start..end, resumed..joined_end, start..joined_end]
        .map(|range| cache.word(Key::of(content, range.clone()), || &content[range]).rarity);
    if joined < Rarity::UNLISTED || head.max(tail) == Rarity::UNLISTED { joined_end } else { end }
}

#[inline]
fn next_start(content: &str, mut at: usize) -> Option<usize> {
    loop {
        let byte = *content.as_bytes().get(at)?;
        if byte.is_ascii_alphanumeric() {
            return Some(at);
        }
        if byte.is_ascii() {
            at += 1;
            continue;
        }
        let c = content[at..].chars().next()?;
        if is_word_char(c) && !is_combining_mark(c) {
            return Some(at);
        }
        at += c.len_utf8();
    }
}

#[inline(always)]
fn word_end(content: &str, start: usize) -> usize {
    let bytes = content.as_bytes();
    let mut end = start + bytes[start..].first_chunk().map_or(0, leading_letters);
    while bytes.get(end).is_some_and(u8::is_ascii_alphanumeric) {
        end += 1;
    }
    match bytes.get(end) {
        None | Some(b' ' | b'\n') => end,
        Some(b':' | b'.') if is_web_address(&content[start..end], &content[end..]) => {
            let length =
                content[start..].find(char::is_whitespace).unwrap_or(content.len() - start);
            start + content[start..start + length].trim_end_matches(|c| !is_word_char(c)).len()
        }
        _ => careful_word_end(content, start, end),
    }
}

/// How many of these bytes are ASCII letters before any other, found without a branch.
#[inline]
fn leading_letters(bytes: &[u8; 16]) -> usize {
    const EACH: u128 = u128::MAX / 0xff;
    let bytes = u128::from_le_bytes(*bytes);
    let small = (bytes & (EACH * 0x7f)) | (EACH * 0x20);
    // A sum reaches a byte's top bit if the byte is at least `least`.
    let at_least = |least: u8| small + EACH * u128::from(0x80 - least);
    let letters = at_least(b'a') & !at_least(b'z' + 1) & !bytes;
    (!letters & (EACH * 0x80)).trailing_zeros() as usize / 8
}

/// A web address is one word, as it is to a reader.
fn is_web_address(head: &str, rest: &str) -> bool {
    rest.starts_with("://") || head.eq_ignore_ascii_case("www") && rest.starts_with('.')
}

/// Carries a word on from `end` through any script, apostrophes, decimals and invisible characters.
fn careful_word_end(content: &str, start: usize, mut end: usize) -> usize {
    let mut last = content[start..end].chars().next_back();
    let mut rest = content[end..].chars();
    while let Some(c) = rest.next() {
        if is_word_char(c) {
            if last.is_some_and(|last| unspaced::is_break(last, c)) {
                break;
            }
            last = Some(c);
            end = content.len() - rest.as_str().len();
        } else if !is_invisible(c) {
            let (Some(last), Some(next)) = (last, rest.clone().next()) else { break };
            let joins = match c {
                '.' | ',' => last.is_numeric() && next.is_numeric(),
                // Typists use a colon for the visarga.
                ':' => [last, next].iter().all(|c| ('\u{900}'..='\u{963}').contains(c)),
                _ => is_apostrophe(c) && last.is_alphabetic() && next.is_ascii_alphabetic(),
            };
            if !joins {
                break;
            }
        }
    }
    end
}

/// Where a word would resume if the text at `at` is a hyphen that ends a line.
#[inline]
fn after_line_end_hyphen(content: &str, at: usize) -> Option<usize> {
    if matches!(content.as_bytes().get(at), None | Some(b' ')) {
        return None;
    }
    let after = content[at..].strip_prefix(['-', '\u{ad}', '\u{2010}'])?;
    let resumed = after.trim_start_matches([' ', '\t']).strip_prefix(['\r', '\n'])?.trim_start();
    let is_letter = |c: char| is_word_char(c) && !c.is_numeric();
    (content[..at].ends_with(is_letter) && resumed.starts_with(is_letter))
        .then_some(content.len() - resumed.len())
}

pub(super) fn is_word_char(c: char) -> bool {
    match c {
        '\0'..='\x7f' => c.is_ascii_alphanumeric(),
        // Devanagari without its dandas and abbreviation sign, spared the table look-ups.
        '\u{900}'..='\u{97f}' => !matches!(c, '।' | '॥' | '॰'),
        _ => (c.is_alphanumeric() || is_combining_mark(c)) && !is_invisible(c),
    }
}

pub(super) fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’')
}

/// Characters that take no room on the page, and so do not end a word.
pub(super) fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{34f}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
            | '\u{e0000}'..='\u{e01ef}'
    )
}

#[cfg(test)]
mod tests {
    use crate::text::{Text, Word};

    fn words(content: &str) -> Vec<String> {
        let text = Text::new(content);
        text.tokens().iter().map(|token| text.spelling(token).to_owned()).collect()
    }

    #[test]
    fn keeps_apostrophes_decimals_and_accents_inside_words() {
        assert_eq!(
            words("‘Don’t’ pay 7,000.50, naïve 😀 re\u{200b}ader\u{200b}."),
            ["Don’t", "pay", "7,000.50", "naïve", "re\u{200b}ader"]
        );
    }

    #[test]
    fn a_web_address_and_a_typed_visarga_stay_whole() {
        assert_eq!(
            words("(see https://a.example/b?c=1). दु:ख"),
            ["see", "https://a.example/b?c=1", "दु:ख"]
        );
    }

    #[test]
    fn joins_a_word_broken_at_a_line_end_but_not_a_compound() {
        assert_eq!(words("an exam-\nple, long-\nterm"), ["an", "exam-\nple", "long", "term"]);
    }

    #[test]
    fn only_ascii_letters_are_counted_as_leading() {
        for (byte, at) in (0..=u8::MAX).flat_map(|byte| (0..16).map(move |at| (byte, at))) {
            let mut bytes = *b"aZzAbcdefghijklm";
            bytes[at] = byte;
            let expected = if byte.is_ascii_alphabetic() { 16 } else { at };
            assert_eq!(super::leading_letters(&bytes), expected, "{byte} at {at}");
        }
    }

    #[test]
    fn a_word_is_the_same_wherever_it_stands() {
        let spellings = ["a", "ab", "river", "rivers", "riverbank", "riverbanks", "नदी", "1"];
        let text = Text::new(spellings.repeat(100).join(" "));
        assert_eq!(text.tokens().len(), 800);
        assert!(text.tokens().iter().all(|token| token.word == Word::of(text.spelling(token))));
    }

    #[test]
    fn chinese_gives_a_token_a_character() {
        assert_eq!(words("ab漢字cd"), ["ab", "漢", "字", "cd"]);
    }
}
