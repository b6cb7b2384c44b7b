//! One encoding for each thing that Devanagari can show.

const NUKTA: char = '\u{93c}';
pub(super) const JOINER: char = '\u{200d}';
pub(super) const VIRAMA: char = '\u{94d}';
pub(super) const ANUSVARA: char = '\u{902}';

pub(super) fn is_devanagari(c: char) -> bool {
    matches!(c, '\u{900}'..='\u{97f}')
}

pub(super) fn is_consonant(c: char) -> bool {
    matches!(c, 'क'..='ह')
}

pub(super) fn is_vowel_sign(c: char) -> bool {
    matches!(c, 'ा'..='ौ')
}

fn is_mark(c: char) -> bool {
    matches!(c, '\u{900}'..='\u{903}' | NUKTA | 'ा'..=VIRAMA)
}

/// How many written syllables `word` has, up to the three that any rule asks for. Other scripts
/// count one a letter.
pub(super) fn syllables(word: &str) -> usize {
    let mut previous = ' ';
    let starts_one = |&c: &char| std::mem::replace(&mut previous, c) != VIRAMA && !is_mark(c);
    word.chars().filter(starts_one).take(3).count()
}

/// `spelling` with digits in ASCII and each look-alike sequence in one encoding, which NFKC leaves
/// as it is. Joiners are dropped, once they have told eyelash ra from the ordinary one.
pub(super) fn unify(spelling: &str) -> String {
    if is_unified(spelling) {
        return spelling.to_owned();
    }
    let mut unified = String::with_capacity(spelling.len());
    for c in spelling.chars() {
        match c {
            JOINER if unified.ends_with("र्") => {
                unified.truncate(unified.len() - "र्".len());
                unified.push_str("ऱ्");
            }
            JOINER | '\u{200c}' => {}
            '०'..='९' => unified.extend(char::from_digit(c as u32 - '०' as u32, 10)),
            ':' => unified.push('ः'),
            'ऍ' => unified.push('ॲ'),
            '\u{958}'..='\u{95f}' => {
                unicode_normalization::char::decompose_canonical(c, |part| unified.push(part))
            }
            _ if is_mark(c) => push_mark(&mut unified, c),
            _ => unified.push(c),
        }
    }
    // Eyelash ra stands only before ya and ha; elsewhere the joiner was a typist's slip.
    if unified.contains("ऱ्") {
        let kept =
            |at: usize| ["ऱ्य", "ऱ्ह"].iter().any(|eyelash| unified[at..].starts_with(eyelash));
        return unified
            .char_indices()
            .map(|(at, c)| if c == 'ऱ' && !kept(at) { 'र' } else { c })
            .collect();
    }
    unified
}

/// Whether `word` has only ordinary letters and marks, each mark where it belongs, as most do.
fn is_unified(word: &str) -> bool {
    let mut last = ' ';
    word.chars().all(|c| match (std::mem::replace(&mut last, c), c) {
        (_, 'ऱ' | 'ऍ') => false,
        (_, 'अ'..='ह') | ('क'..='ह', 'ा'..=VIRAMA) => true,
        (before, ANUSVARA) => matches!(before, 'अ'..='ए' | 'क'..='ह' | 'ा'..='ृ' | 'े' | 'ो'),
        _ => false,
    })
}

/// Marks that were typed in the wrong order are drawn in the same place.
fn push_mark(word: &mut String, mark: char) {
    match (word.chars().next_back(), mark) {
        (Some(last @ (ANUSVARA | 'ँ')), 'ा'..='ौ') | (Some(last @ 'ा'..=VIRAMA), NUKTA) => {
            word.pop();
            combine(word, mark);
            combine(word, last);
        }
        _ => combine(word, mark),
    }
}

fn combine(word: &mut String, mark: char) {
    let Some(last) = word.pop() else { return word.push(mark) };
    match (last, mark) {
        ('र', NUKTA) => word.push('ऱ'),
        ('न', NUKTA) => word.push('ऩ'),
        ('ळ', NUKTA) => word.push('ऴ'),
        ('अ' | 'ए', 'ॅ') => word.push('ॲ'),
        ('आ', 'ॅ') | ('अ', 'ॉ') => word.push('ऑ'),
        ('अ', 'ा') => word.push('आ'),
        ('आ', 'े') | ('अ', 'ो') => word.push('ओ'),
        ('आ', 'ै') | ('अ', 'ौ') => word.push('औ'),
        ('ए', 'े') => word.push('ऐ'),
        ('ा', 'ॅ') | ('ॅ', 'ा') => word.push('ॉ'),
        ('ा', 'े') | ('े', 'ा') => word.push('ो'),
        ('ा', 'ै') | ('ै', 'ा') => word.push('ौ'),
        // A candra with a dot over it is a candrabindu.
        ('ॅ', ANUSVARA) => word.push('ँ'),
        ('ॉ', ANUSVARA) => word.push_str("ाँ"),
        ('ॲ', ANUSVARA) => word.push_str("अँ"),
        ('ऑ', ANUSVARA) => word.push_str("आँ"),
        _ if last == mark => word.push(mark),
        _ => word.extend([last, mark]),
    }
}

/// `word` with long i and u made short, which inflection and spelling both vary. Every letter
/// keeps its byte position.
pub(super) fn shorten_vowels(word: &str) -> String {
    let shorten = |c| match c {
        'ी' => 'ि',
        'ू' => 'ु',
        'ई' => 'इ',
        'ऊ' => 'उ',
        _ => c,
    };
    let mut short = String::with_capacity(word.len());
    short.extend(word.chars().map(shorten));
    short
}

/// `stem` without what writers are free to vary: nuktas, visargas, and whether a nasal before a
/// consonant of its own class is a letter or a dot.
pub(super) fn without_variants(stem: &str) -> String {
    let mut plain = String::with_capacity(stem.len());
    for c in stem.chars().filter(|c| !matches!(*c, NUKTA | 'ः')) {
        let nasal = match c {
            'क'..='घ' => "ङ्",
            'च'..='झ' => "ञ्",
            'ट'..='ढ' => "ण्",
            'त'..='ध' => "न्",
            'प'..='भ' => "म्",
            _ => "",
        };
        if !nasal.is_empty() && plain.ends_with(nasal) {
            plain.truncate(plain.len() - nasal.len());
            plain.push(ANUSVARA);
        }
        plain.push(c);
    }
    plain
}

#[cfg(test)]
mod tests {
    use unicode_normalization::UnicodeNormalization;

    use super::*;
    use crate::text::{Word, normalise};

    #[test]
    fn spellings_that_look_the_same_agree() {
        for spellings in [
            &["दऱ्या", "दर्\u{200d}या", "दर\u{93c}्या", "दर्\u{93c}या"][..],
            &["ॲप", "अ\u{945}प", "अ\u{200d}\u{945}प", "ऍप", "ए\u{945}प"],
            &["ऑफिस", "आ\u{945}फिस", "अ\u{949}फिस"],
            &["बँक", "ब\u{945}\u{902}क", "ब\u{902}\u{945}क"],
            &["\u{95b}रा", "ज\u{93c}रा"],
            &["प्रश्न", "प्रश्\u{200d}न", "प्रश्\u{200c}न", "प्र\u{200b}श्न"],
            &["सर्व", "सर्\u{200d}व"],
            &["यांना", "य\u{902}\u{93e}ना", "यां\u{902}ना"],
            &["1947", "१९४७"],
        ] {
            for spelling in spellings {
                assert_eq!(normalise(spelling), normalise(spellings[0]), "{spelling:?}");
            }
        }
    }

    #[test]
    fn different_words_stay_different() {
        for (a, b) in [("दऱ्या", "दर्या"), ("आचाऱ्यांना", "आचार्यांना"), ("बँक", "बंक"), ("काल", "काळ")]
        {
            assert_ne!(Word::of(a).stem, Word::of(b).stem, "{a} {b}");
        }
    }

    #[test]
    fn canonically_equal_spellings_agree() {
        let mut random = fastrand::Rng::with_seed(5);
        let letters: Vec<char> = "रऱनऩज\u{95b}यअआ".chars().collect();
        let marks = ["", "्", "ा", "ं", "ॅ", "ें", "्\u{200d}"];
        for _ in 0..2000 {
            let mut syllable = |_| {
                format!("{}{}", random.choice(&letters).unwrap(), random.choice(marks).unwrap())
            };
            let word: String = (0..3).map(&mut syllable).collect();
            assert_eq!(unify(&word), unify(&word.nfd().collect::<String>()), "{word:?}");
        }
    }
}
