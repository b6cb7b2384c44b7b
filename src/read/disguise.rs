//! Tricks that are made of characters alone. Analysis sees through them; this names them.

use super::legibility::is_devanagari;
use crate::text::lookalike;

/// Disguised words below this are strays, as pasted text often has.
const FEWEST_WORDS: usize = 3;

/// Characters of a word that are quoted as an example.
const EXAMPLE_CHARS: usize = 30;

#[derive(Default)]
struct Sightings<'a> {
    count: usize,
    first: &'a str,
}

/// A sentence for each kind of disguise in `text`.
pub(super) fn find(text: &str) -> Vec<String> {
    let [mut lookalikes, mut zero_widths, mut reversed] = <[Sightings; 3]>::default();
    for word in suspects(text) {
        lookalikes.note(word, lookalike::is_disguised(word));
        zero_widths.note(word, is_split_invisibly(word));
        reversed.note(word, word.contains('\u{202e}') && word.contains(char::is_lowercase));
    }
    let kinds = [
        (lookalikes, "have look-alike letters from another alphabet, and were read as they look"),
        (zero_widths, "have zero-width characters inside them, which were ignored"),
        (reversed, "start text that is stored backwards, which could not be matched"),
    ];
    let seen = kinds.into_iter().filter(|(sightings, _)| sightings.count >= FEWEST_WORDS);
    seen.map(|(Sightings { count, first }, what)| {
        let example: String = first
            .chars()
            .filter(|c| c.is_alphanumeric() || is_devanagari(*c))
            .take(EXAMPLE_CHARS)
            .collect();
        format!("{count} words {what}; the first is “{example}”.")
    })
    .collect()
}

impl<'a> Sightings<'a> {
    fn note(&mut self, word: &'a str, is_seen: bool) {
        if is_seen && self.count == 0 {
            self.first = word;
        }
        self.count += usize::from(is_seen);
    }
}

/// The words with a character that could be part of a disguise. Most texts have none.
fn suspects(text: &str) -> impl Iterator<Item = &str> {
    // Every such character starts with one of these bytes; accented Latin and Devanagari do not.
    let is_lead = |byte: &u8| matches!(byte, 0xc9..=0xd6 | 0xe1 | 0xe2 | 0xea | 0xef | 0xf3);
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        at += 64 * bytes[at..].chunks_exact(64).take_while(|chunk| chunk.is_ascii()).count();
        let found = at + bytes[at..].iter().position(is_lead)?;
        let start = bytes[..found].iter().rposition(u8::is_ascii_whitespace).map_or(0, |i| i + 1);
        let length = bytes[found..].iter().position(u8::is_ascii_whitespace);
        at = length.map_or(bytes.len(), |length| found + length);
        Some(&text[start..at])
    })
}

/// Joiners shape Devanagari, so between its letters only the other invisible characters count.
fn is_split_invisibly(word: &str) -> bool {
    let (mut previous, mut has_joiner, mut has_other) = (' ', false, false);
    word.chars().any(|c| {
        match c {
            '\u{200c}' | '\u{200d}' => has_joiner = true,
            '\u{34f}' | '\u{180e}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}' => {
                has_other = true;
            }
            '\u{2060}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e01ef}' => {
                has_other = true;
            }
            _ => {
                let both = |test: fn(char) -> bool| test(previous) && test(c);
                let is_split = (has_joiner || has_other) && both(|c| c.is_ascii_alphabetic())
                    || has_other && both(is_devanagari);
                (previous, has_joiner, has_other) = (c, false, false);
                return is_split;
            }
        }
        false
    })
}

#[cfg(test)]
mod tests {
    use super::find;

    #[test]
    fn names_each_disguise_with_its_count() {
        let found = find("Thе rivеr runs sоuth; it be\u{200b}nds we\u{200d}st, नदी वा\u{200b}हते.");
        assert!(found[0].starts_with("3 words have look-alike letters"), "{found:?}");
        assert!(found[1].starts_with("3 words have zero-width characters"), "{found:?}");
    }

    #[test]
    fn honest_scripts_symbols_and_accents_are_not_flagged() {
        let honest = "दर्\u{200d}या श्रीमान्\u{200c}जी TNFα α-helix NF-κB 5 μm Δt hν Cα αvβ3 café naïve \
            Işık Москва сор ο λόγος soft\u{ad}ware 👩\u{200d}💻 a.org/\u{200b}b “so”—it’s ";
        assert_eq!(find(&honest.repeat(5)), [""; 0]);
    }
}
