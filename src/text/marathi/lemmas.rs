//! The dictionary forms that an inflected word could have.

use super::{IRREGULAR_NOUNS, is_whole, suffixes, verbs, without_vowel};
use crate::text::devanagari::{ANUSVARA, is_consonant, shorten_vowels, syllables};

/// What a candidate lemma would have to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Any part of speech: the word stands as the dictionary has it.
    Any,
    Noun,
    Adjective,
    Verb,
    /// A verb, but only if the word can be nothing else: भारत is no form of भारणे.
    DoubtfulVerb,
}

/// An ending, and what may stand for it in the lemma, likeliest first.
type Endings = &'static [(&'static str, &'static [&'static str])];

/// Nouns without a suffix, which may be plurals or old locatives.
const DIRECT: Endings =
    &[("्या", &["ी", "ा", "्य"]), ("े", &["", "ा"]), ("ं", &["", "े"]), ("ा", &[""]), ("ी", &[""])];

/// Nouns before a suffix.
const OBLIQUE: Endings = &[
    ("्या", &["्य", "ा", "ी", "े", "्या"]),
    ("ा", &["", "ा", "े", "ू"]),
    ("े", &["ा", "", "े"]),
    ("ी", &["ी", ""]),
    ("ि", &["ी", ""]),
    ("ु", &["ू", "ु"]),
];

const ADJECTIVE: Endings = &[("्या", &["ा"]), ("े", &["ा"]), ("ी", &["ा"]), ("ं", &["ा"])];

/// Offers every lemma that a normalised word could have, likeliest first.
pub fn candidates(word: &str, offer: &mut dyn FnMut(&str, Class)) {
    offer(word, Class::Any);
    let short = shorten_vowels(word);
    let mut lemma = String::with_capacity(word.len() + 9);
    for base in suffixes::bases(&short) {
        if let Some(root) = verbs::root(base).filter(|_| !is_whole(base)) {
            offer(&infinitive(word, &short, root), Class::Verb);
        }
        let (written, is_oblique) = (singular(word, base.len()), base.len() < word.len());
        if let Some(irregular) = irregular_noun(written) {
            offer(irregular, Class::Noun);
        }
        let nouns = if is_oblique { OBLIQUE } else { DIRECT };
        for (endings, class) in [(nouns, Class::Noun), (ADJECTIVE, Class::Adjective)] {
            let Some((stem, replacements)) = split(written, endings) else { continue };
            for replacement in replacements {
                join(&mut lemma, stem, replacement);
                offer(&lemma, class);
                if replacement.is_empty() && lengthen_last_syllable(&mut lemma) {
                    offer(&lemma, class);
                }
            }
        }
        if is_oblique {
            offer(written, Class::Any);
        } else if let Some(other) = with_other_final_vowel(word) {
            offer(&other, Class::Any);
        }
        if is_whole(base) {
            return;
        }
    }
    for (root, _) in suffixes::bases(&short).flat_map(verbs::possible_roots) {
        offer(&infinitive(word, &short, root), Class::DoubtfulVerb);
    }
}

/// The likeliest lemma of a normalised word that no dictionary knows.
pub fn guess(word: &str, class: Class) -> String {
    let short = shorten_vowels(word);
    let bases = suffixes::bases(&short);
    if class == Class::Verb {
        // The present tense of "be" has no root of its own.
        if ["आहे", "आहो", "आहात", "नाही", "नव्ह"].iter().any(|start| word.starts_with(start))
        {
            return "असणे".into();
        }
        let known = suffixes::bases(&short).find_map(verbs::root);
        let root = known.or_else(|| Some(bases.flat_map(verbs::possible_roots).next()?.0));
        return root.map_or_else(|| word.to_owned(), |root| infinitive(word, &short, root));
    }
    let mut length = word.len();
    for base in bases {
        if class != Class::Noun
            && base.len() < length
            && !suffixes::is_clitic(&short[base.len()..length])
        {
            break;
        }
        length = base.len();
        if is_whole(base) {
            break;
        }
    }
    let (written, is_oblique) = (singular(word, length), length < word.len());
    let agent =
        ["कऱ्या", "चाऱ्या", "काऱ्या", "र्थ्या", "मंत्र्या"].iter().any(|end| written.ends_with(end));
    let endings: Endings = match class {
        Class::Adjective => &[("्या", &["ा"]), ("े", &["ा"]), ("ं", &["ा"])],
        Class::Noun if agent => &[("्या", &["ी"])],
        Class::Noun if is_oblique => &[("्या", &["ा"]), ("ा", &[""]), ("े", &["ा"]), ("ुकी", &["ूक"])],
        Class::Noun => &[("्या", &["ी"]), ("े", &[""])],
        _ => &[],
    };
    let mut lemma = irregular_noun(written).unwrap_or(written).to_owned();
    if let Some((stem, [replacement])) = split(written, endings).filter(|_| lemma == written) {
        join(&mut lemma, stem, replacement);
    }
    lemma
}

/// The first `length` bytes of `word`, without the dot that makes an oblique stem plural.
fn singular(word: &str, length: usize) -> &str {
    let base = &word[..length];
    base.strip_suffix(ANUSVARA).filter(|rest| !rest.ends_with(is_consonant)).unwrap_or(base)
}

fn irregular_noun(base: &str) -> Option<&'static str> {
    let stem = without_vowel(base);
    IRREGULAR_NOUNS.iter().find(|(oblique, _)| *oblique == stem).map(|(_, lemma)| *lemma)
}

fn split(base: &str, endings: Endings) -> Option<(&str, &'static [&'static str])> {
    let found = endings.iter().find_map(|&(ending, with)| Some((base.strip_suffix(ending)?, with)));
    found.filter(|(stem, _)| syllables(stem) > 1)
}

fn join(lemma: &mut String, stem: &str, ending: &str) {
    lemma.clear();
    match stem.strip_suffix('ऱ').filter(|_| !ending.starts_with('्')) {
        Some(rest) => lemma.extend([rest, "र", ending]),
        None => lemma.extend([stem, ending]),
    }
}

/// Undoes the shortening that an ending causes, as in जमिनी from जमीन. Returns whether it applied.
fn lengthen_last_syllable(stem: &mut String) -> bool {
    let (at, long) = match stem.char_indices().nth_back(1) {
        Some((at, 'ि')) => (at, "ी"),
        Some((at, 'ु')) => (at, "ू"),
        Some((at, 'उ')) => (at, "ऊ"),
        _ => return false,
    };
    stem.replace_range(at..at + long.len(), long);
    true
}

/// सुरु for सुरू: a final i or u is often written short.
fn with_other_final_vowel(word: &str) -> Option<String> {
    [('ि', "ी"), ('ु', "ू")]
        .iter()
        .find_map(|&(short, long)| Some([word.strip_suffix(short)?, long].concat()))
}

/// The -णे form of a root found in `short`, with the vowels that `word` has.
fn infinitive(word: &str, short: &str, root: &str) -> String {
    let is_regular = short.starts_with(root) && syllables(root) > 1;
    match root {
        "लिह" => "लिहिणे".into(),
        _ => [if is_regular { &word[..root.len()] } else { root }, "णे"].concat(),
    }
}
