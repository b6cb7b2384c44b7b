//! Marathi stems, lemmas, stop words and abbreviations.
//!
//! A noun is a stem, an oblique vowel, then any case endings, postpositions and clitics:
//! घर-ां-मध्ये-ही. A verb is a root and an ending, which may take the same suffixes. Rules work on
//! words whose long vowels have been shortened, and the word lists in `data/` are shortened to match.

mod endings;
mod lemmas;
mod suffixes;
mod verbs;

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

pub(crate) use lemmas::{Class, candidates, guess};

use super::devanagari::{self, ANUSVARA, is_consonant, is_vowel_sign, shorten_vowels, syllables};
use super::english;
use super::language::listed_words;

type Words = LazyLock<FxHashSet<String>>;

static STOP_WORDS: Words = LazyLock::new(|| words(include_str!("../../../data/marathi-stop.txt")));

/// Stems that only look as if they ended in a suffix, as विकास does.
static WHOLE_STEMS: Words = LazyLock::new(|| {
    let listed = words(include_str!("../../../data/marathi-whole-words.txt"));
    listed.iter().map(|word| without_vowel(word).to_owned()).collect()
});

/// Verbs that are as empty as "be", "do" and "can".
const AUXILIARIES: &[&str] = &["अस", "नस", "हो", "शक", "कर"];

/// Oblique stems that no rule leads back from, with their lemmas.
const IRREGULAR_NOUNS: &[(&str, &str)] = &[
    ("पावस", "पाऊस"),
    ("देवळ", "देऊळ"),
    ("पावल", "पाऊल"),
    ("गव्ह", "गहू"),
    ("पैश", "पैसा"),
    ("पैस", "पैसा"),
    ("रहिवाश", "रहिवासी"),
    ("प्रवाश", "प्रवासी"),
    ("कापश", "कापूस"),
    ("कापस", "कापूस"),
    ("माणस", "माणूस"),
    ("लाकड", "लाकूड"),
    ("तांदळ", "तांदूळ"),
    ("झुडप", "झुडूप"),
    ("स्त्रिय", "स्त्री"),
    ("दिवश", "दिवस"),
    ("किमत", "किंमत"),
    ("रकम", "रक्कम"),
    ("लश", "लस"),
    ("म्हश", "म्हैस"),
];

const ABBREVIATIONS: &[&str] = &[
    "श्रीमती",
    "सौ",
    "प्रा",
    "ॲड",
    "ॲडव्होकेट",
    "उदा",
    "इत्या",
    "स्व",
    "पं",
    "क्र",
    "अनु",
    "संपा",
    "आय",
    "एफ",
    "एच",
    "एल",
    "एम",
    "एन",
    "आर",
    "एस",
    "एक्स",
    "वाय",
    "झेड",
    "डब्ल्यू",
    "पीएच",
    "लेफ्ट",
    "इंजि",
];

/// The words of one syllable that can end a sentence. Any other is an initial or a title, like डॉ.
const SHORT_WORDS: &[&str] = &[
    "हो",
    "का",
    "ना",
    "दे",
    "घे",
    "ये",
    "जा",
    "खा",
    "द्या",
    "घ्या",
    "या",
    "तो",
    "ती",
    "ते",
    "हे",
    "ही",
    "है",
    "हैं",
    "था",
    "थी",
    "थे",
    "थीं",
    "छ",
];

/// The words of a list in `data/`, shortened.
fn words(list: &str) -> FxHashSet<String> {
    listed_words(list).map(shorten_vowels).collect()
}

pub(super) fn stem(word: &str) -> String {
    let short = shorten_vowels(word);
    let stem = short_stem(&short);
    if stem.is_ascii() {
        return english::stem(stem).into_owned();
    }
    let mut stem = devanagari::without_variants(stem);
    // The ra of शेतकरी becomes an eyelash in शेतकऱ्या.
    if stem.ends_with('ऱ') {
        stem.pop();
        stem.push('र');
    }
    stem
}

fn short_stem(word: &str) -> &str {
    let mut base = word;
    for shorter in suffixes::bases(word) {
        base = shorter;
        if is_whole(base) {
            return without_vowel(base);
        }
        if let Some(root) = verbs::root(base) {
            return root;
        }
    }
    let mut stem = without_vowel(base);
    if let Some(regular) = regular_stem(stem) {
        return regular;
    }
    // गुजरात loses what looks like a suffix, so गुजरातचा must lose it too. After a consonant, the
    // -ने of राहुलने cannot be told from the plural in आंदोलने, so every such न and ल goes.
    while !is_whole(stem) {
        let bare = stem.strip_suffix(['न', 'ल']).filter(|rest| rest.ends_with(is_consonant));
        match bare.or_else(|| suffixes::bases(stem).nth(1).map(without_vowel)) {
            Some(shorter) if syllables(shorter) >= 3 => stem = shorter,
            _ => break,
        }
    }
    stem
}

fn regular_stem(oblique: &str) -> Option<&'static str> {
    static STEMS: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
        let shorten = |&(oblique, lemma)| (shorten_vowels(oblique), shorten_vowels(lemma));
        IRREGULAR_NOUNS.iter().map(shorten).collect()
    });
    STEMS.iter().find(|(known, _)| known == oblique).map(|(_, lemma)| without_vowel(lemma))
}

fn is_whole(base: &str) -> bool {
    WHOLE_STEMS.contains(without_vowel(base))
}

/// `base` without the vowel that shows gender, number and case.
fn without_vowel(base: &str) -> &str {
    let singular = base.strip_suffix(ANUSVARA).unwrap_or(base);
    let stem = singular.strip_suffix(is_vowel_sign).unwrap_or(singular);
    if syllables(stem) < 2 {
        return singular;
    }
    match stem.strip_suffix("्य") {
        // The ra of दर्या and कार्य is part of the stem. In a longer word it is an eyelash ra that
        // has lost its joiner, as in शेतकर्यांना.
        Some(rest) if rest.ends_with('र') && (syllables(rest) < 3 || rest.ends_with("आचार")) => {
            stem
        }
        Some(rest) => rest,
        None => stem,
    }
}

/// What the rules alone make of a normalised word, as a clue to its part of speech.
pub(crate) fn shape(word: &str) -> &'static str {
    let short = shorten_vowels(word);
    let mut shape = "bare";
    for base in suffixes::bases(&short) {
        if base.len() < short.len() {
            shape = "suffixed";
        }
        if is_whole(base) {
            break;
        }
        if verbs::root(base).is_some() {
            return if base.ends_with("णि") { "verbal-noun" } else { "verb" };
        }
    }
    shape
}

pub(super) fn is_stop_word(word: &str) -> bool {
    let short = shorten_vowels(word);
    suffixes::is_suffix(&short)
        || suffixes::bases(&short).any(|base| {
            !is_whole(base)
                && (STOP_WORDS.contains(base)
                    || verbs::root(base).is_some_and(|root| AUXILIARIES.contains(&root)))
        })
}

pub(super) fn is_abbreviation(word: &str) -> bool {
    ABBREVIATIONS.contains(&word) || syllables(word) == 1 && !SHORT_WORDS.contains(&word)
}

#[cfg(test)]
mod tests {
    use crate::text::Word;

    const PARADIGMS: &[&str] = &[
        "घर घरात घराला घरांमध्ये घरे घराच्या घरातूनही घरांतील घराबाहेरील घरच्या घरासाठीच",
        "शाळा शाळेत शाळांना शाळेपासून शाळेतल्या",
        "शेतकरी शेतकऱ्याने शेतकऱ्यांचे शेतकर्यांना",
        "नदी नद्या नदीवर नद्यांच्या",
        "जमीन जमिनीत जमिनींचा",
        "विकास विकासाचा विकासासाठी",
        "विकणे विकले विकून विकण्यासाठी",
        "भारत भारतात भारताने भारतातील",
        "भार भाराने",
        "राज्य राज्यात राज्यांमधील",
        "पाऊस पावसामुळे पावसात",
        "संघटना संघटनेने संघटनांचा",
        "राहुल राहुलने राहुलला राहुलचा",
        "करणे करतो केला केलेल्या करण्यासाठी करून करायचे केल्यामुळे करणाऱ्यांना करावी",
        "जाणे गेला जातात जाऊन जायला जाईल",
        "देणे दिले द्यावे देताना",
        "सांगणे सांगितले सांगतात",
        "वाढवणे वाढविले वाढवण्यात वाढवून",
        "1990 १९९०च्या १९९०मध्ये",
        "हिंदी हिन्दी हिंदीत",
    ];

    #[test]
    fn inflections_share_a_stem_and_other_words_do_not() {
        let mut stems = Vec::new();
        for paradigm in PARADIGMS {
            let stem = Word::of(paradigm.split(' ').next().unwrap()).stem;
            for form in paradigm.split(' ') {
                assert_eq!(Word::of(form).stem, stem, "{form} gave {}", super::stem(form));
            }
            assert!(!stems.contains(&stem), "{paradigm}");
            stems.push(stem);
        }
    }

    #[test]
    fn function_words_are_stop_words_in_every_form() {
        for word in "आणि आहेत त्यांच्यासाठी यामुळे असल्याने मध्ये झालेल्या च्या तिला है".split(' ')
        {
            assert!(Word::of(word).is_stop, "{word}");
        }
        for word in "घर कर यादी तीन हात मीठ होळी तेल मित्र जीवन".split(' ')
        {
            assert!(!Word::of(word).is_stop, "{word}");
        }
    }
}
