//! Whether extracted characters are the words that the page shows.
//!
//! These tests look at spelling that no language allows, and know no vocabulary.

/// Fewer words than this say nothing either way.
const FEWEST_WORDS: usize = 12;

/// Bytes taken from each of a long text's start, middle and end.
const SAMPLE_BYTES: usize = 600;

/// Fonts that draw Devanagari shapes for Latin codes: how the name starts, and the family.
const LEGACY_FONTS: [(&str, &str); 16] = [
    ("kruti", "Kruti Dev"),
    ("devlys", "DevLys"),
    ("shivaji", "Shivaji"),
    ("shreedev", "Shree-Lipi"),
    ("shreelipi", "Shree-Lipi"),
    ("dvtt", "C-DAC ISM"),
    ("dvbtt", "C-DAC ISM"),
    ("dvwtt", "C-DAC ISM"),
    ("dvbwtt", "C-DAC ISM"),
    ("apsdv", "APS"),
    ("akrutidev", "Akruti"),
    ("chanakya", "Chanakya"),
    ("walkmanchanakya", "Chanakya"),
    ("shusha", "Shusha"),
    ("kfkiran", "Kiran"),
    ("preeti", "Preeti"),
];

/// The family of the legacy Devanagari font called `name`, if it is one.
pub(super) fn legacy_family(name: &str) -> Option<&'static str> {
    let name = name.rsplit('+').next().unwrap_or(name).to_ascii_lowercase();
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "");
    let (_, family) = LEGACY_FONTS.iter().find(|(start, _)| name.starts_with(start))?;
    (!name.contains("uni") && !name.contains("devanagari")).then_some(family)
}

pub(super) fn is_devanagari(c: char) -> bool {
    matches!(c, '\u{900}'..='\u{97f}')
}

/// Whether a whole text was typed in a legacy font, or decoded with the wrong encoding.
pub(super) fn is_legacy_throughout(text: &str) -> bool {
    let last = text.len().saturating_sub(SAMPLE_BYTES);
    [0, last / 2, last].into_iter().all(|start| {
        let sample =
            text.floor_char_boundary(start)..text.floor_char_boundary(start + SAMPLE_BYTES);
        Spelling::of([&text[sample]]).is_legacy()
    })
}

/// Whether a text starts with Devanagari that was garbled before it was pasted in.
pub(super) fn starts_with_broken_devanagari(text: &str) -> bool {
    let start = &text[..text.floor_char_boundary(10 * SAMPLE_BYTES)];
    // Every Devanagari character starts with this byte.
    start.as_bytes().contains(&0xe0) && Spelling::of([start]).has_broken_devanagari()
}

/// Counts of the oddities in some text.
#[derive(Default)]
pub(super) struct Spelling {
    /// Characters other than spaces, digits and ASCII punctuation.
    characters: usize,
    /// Those that stand for a glyph with no known meaning.
    unmapped: usize,
    /// Those from the upper half of Windows-1252.
    upper_half: usize,
    /// How often each small ASCII letter occurs.
    letters: [usize; 26],
    latin_words: usize,
    /// Latin words with a capital after a small letter.
    flipped_words: usize,
    /// Latin words with small letters and no vowel, or five consonants in a row.
    unspeakable_words: usize,
    devanagari_words: usize,
    /// Devanagari words with a vowel sign that no consonant carries.
    broken_words: usize,
}

impl Spelling {
    pub(super) fn of<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let mut spelling = Self::default();
        for word in lines.into_iter().flat_map(str::split_ascii_whitespace) {
            if word.is_ascii() || !spelling.add_characters(word) {
                spelling.add_latin(word.as_bytes());
            }
        }
        spelling
    }

    /// Latin codes that stand for Devanagari shapes. Each family has its own signature: Kruti Dev
    /// puts the commonest vowel sign on `k`, Shivaji and Shree-Lipi mix cases, and C-DAC's fonts
    /// live in the upper half of the code page.
    pub(super) fn is_legacy(&self) -> bool {
        let share = |letter| self.share(letter);
        let of_words = |count| percent(count, self.latin_words);
        let is_odd = share(b'e') < 7
            && (of_words(self.flipped_words) > 30 && share(b'a').max(share(b'm')) > 20
                || share(b'k') > 15 && of_words(self.flipped_words + self.unspeakable_words) > 35);
        self.latin_words >= FEWEST_WORDS
            && (is_odd || percent(self.upper_half, self.characters) > 40)
    }

    /// Glyphs with no meaning, or the wrong one. `is_suspect` lowers the bar for Devanagari.
    pub(super) fn is_garbled(&self, is_suspect: bool) -> bool {
        let is_cipher = self.latin_words >= 4 * FEWEST_WORDS
            && percent(self.unspeakable_words, self.latin_words) > 25
            && self.share(b'e') < 5;
        is_cipher
            || self.unmapped >= FEWEST_WORDS && percent(self.unmapped, self.characters) > 20
            || self.has_broken_devanagari()
            || is_suspect && self.broken_words > 0 && self.devanagari_words > self.latin_words
    }

    pub(super) fn has_broken_devanagari(&self) -> bool {
        self.broken_words >= 3 && percent(self.broken_words, self.devanagari_words) >= 4
    }

    /// A small letter's percentage of all of them.
    fn share(&self, letter: u8) -> usize {
        percent(self.letters[usize::from(letter - b'a')], self.letters.iter().sum())
    }

    /// Returns whether the word is Devanagari.
    fn add_characters(&mut self, word: &str) -> bool {
        let (mut is_indic, mut is_broken, mut previous) = (false, false, ' ');
        for c in word.chars().filter(|c| !matches!(c, '\u{200c}' | '\u{200d}')) {
            let is_unmapped = matches!(c, '\u{fffd}' | '\u{e000}'..='\u{f8ff}');
            self.characters += usize::from(!c.is_ascii());
            self.unmapped += usize::from(is_unmapped);
            self.upper_half += usize::from(matches!(c, '\u{a1}'..='\u{ff}') && c != '·');
            is_indic |= is_devanagari(c);
            is_broken |= is_unmapped || !may_follow(previous, c);
            previous = c;
        }
        self.devanagari_words += usize::from(is_indic);
        self.broken_words += usize::from(is_indic && is_broken);
        is_indic
    }

    fn add_latin(&mut self, word: &[u8]) {
        let (mut small, mut vowels, mut run, mut longest_run) = (0, 0, 0, 0);
        let (mut is_flipped, mut previous) = (false, b' ');
        for &byte in word {
            let is_vowel = matches!(byte | 0x20, b'a' | b'e' | b'i' | b'o' | b'u' | b'y' | 0x80..);
            if byte.is_ascii_lowercase() {
                self.letters[usize::from(byte - b'a')] += 1;
                small += 1;
            }
            self.characters += usize::from(byte.is_ascii_alphabetic());
            is_flipped |= previous.is_ascii_lowercase() && byte.is_ascii_uppercase();
            vowels += usize::from(is_vowel);
            run = if byte.is_ascii_alphabetic() && !is_vowel { run + 1 } else { 0 };
            longest_run = longest_run.max(run);
            previous = byte;
        }
        if word.len() > 1 && vowels + longest_run > 0 {
            self.latin_words += 1;
            self.flipped_words += usize::from(is_flipped);
            self.unspeakable_words +=
                usize::from(small > 0 && longest_run >= if vowels == 0 { 3 } else { 5 });
        }
    }
}

/// Allows what typists really do: `अ` + `ा` for `आ`, and `ा` + `े` for `ो`.
fn may_follow(previous: char, c: char) -> bool {
    let is_consonant = matches!(previous, 'क'..='ह' | '\u{93c}' | '\u{958}'..='\u{95f}');
    match c {
        '\u{945}'..='\u{948}' => is_consonant || matches!(previous, 'अ' | 'आ' | 'ए' | '\u{93e}'),
        '\u{93e}'..='\u{94d}' => is_consonant || previous == 'अ',
        '\u{901}' | '\u{902}' => is_devanagari(previous),
        _ => true,
    }
}

fn percent(part: usize, whole: usize) -> usize {
    part * 100 / whole.max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelling(line: &str) -> Spelling {
        Spelling::of([line; 8])
    }

    #[test]
    fn legacy_encodings_are_told_from_languages_and_code() {
        for legacy in [
            "egkjk\"Vªkph jktHkk\"kk ejkBh vkgs vkf.k rh 'kkGsr f'kdoyh tkrs",
            "maharaYT/acaI rajaBaaYaa marazI Aaho AaiNa tI SaaLot iSakvalaI jaato",
            "¨É½þÉ®úÉ¹]ÅõÉSÉÒ ®úÉVÉ¦ÉÉ¹ÉÉ ¨É®úÉ`öÒ +É½äþ +ÉÊhÉ iÉÒ",
        ] {
            assert!(spelling(legacy).is_legacy(), "{legacy}");
        }
        for honest in [
            "let riverBank = readFile(pathName).toString(); drawMap(riverBank)",
            "Kaikki kukat kukkivat kun kakku on kypsä",
            "Þórður átti átján ær á háu fjöllunum í ár",
            "maharashtrachi rajbhasha marathi aahe aani ti shalet shikavli jaate",
        ] {
            assert!(!spelling(honest).is_legacy() && !spelling(honest).is_garbled(false));
        }
    }

    #[test]
    fn stray_vowel_signs_and_shifted_letters_are_garbled() {
        assert!(spelling("नदी िहरव्या शेताांतून वाहते").is_garbled(false));
        assert!(spelling("Wkh ulyhu uxqv wkurxjk juhhq ilhogv wr wkh vhd").is_garbled(false));
        assert!(!spelling("अ‍ॅड. पाटील अाणि दऱ्या-खाेऱ्यांतील डॉक्टरांचा संघ").is_garbled(true));
    }

    #[test]
    fn unicode_fonts_of_a_legacy_family_are_not_legacy() {
        assert_eq!(legacy_family("ABCDEF+DVBW-TTSurekh"), Some("C-DAC ISM"));
        assert_eq!(legacy_family("Shree Devanagari 714"), None);
    }
}
