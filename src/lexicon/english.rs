//! WordNet's rules for taking English endings off.

use super::PartOfSpeech;
use super::synset::Parts;

const NOUN_OR_VERB: Parts = Parts::NOUN.or(Parts::VERB);

/// An ending, what replaces it, and the parts of speech that take it.
const RULES: &[(&str, &str, Parts)] = &[
    ("s", "", NOUN_OR_VERB),
    ("ies", "y", NOUN_OR_VERB),
    ("ses", "s", Parts::NOUN),
    ("xes", "x", Parts::NOUN),
    ("zes", "z", Parts::NOUN),
    ("ches", "ch", Parts::NOUN),
    ("shes", "sh", Parts::NOUN),
    ("men", "man", Parts::NOUN),
    ("es", "", Parts::VERB),
    ("ed", "e", Parts::VERB),
    ("ed", "", Parts::VERB),
    ("ing", "e", Parts::VERB),
    ("ing", "", Parts::VERB),
    ("er", "e", Parts::ADJECTIVE),
    ("er", "", Parts::ADJECTIVE),
    ("est", "e", Parts::ADJECTIVE),
    ("est", "", Parts::ADJECTIVE),
];

fn without_possessive(form: &str) -> &str {
    form.strip_suffix("'s").unwrap_or(form)
}

/// Offers every lemma that `form` could have, the form itself first.
pub(super) fn candidates(form: &str, offer: &mut dyn FnMut(&str, Parts)) {
    let form = without_possessive(form);
    offer(form, Parts::ALL);
    // "boss" is not the plural of the genus Bos, nor "as" of the letter.
    if form.ends_with("ss") || form.len() < 3 {
        return;
    }
    for &(ending, replacement, parts) in RULES {
        match form.strip_suffix(ending) {
            Some(base) if replacement.is_empty() => offer(base, parts),
            Some(base) => offer(&[base, replacement].concat(), parts),
            None => {}
        }
    }
}

/// The likeliest lemma of a word that no table knows.
pub(super) fn guess(form: &str, part: PartOfSpeech) -> String {
    let form = without_possessive(form);
    let endings: &[(&str, &str)] = match part {
        _ if form.len() < 5 || ["ss", "us", "is"].iter().any(|end| form.ends_with(end)) => &[],
        PartOfSpeech::Noun => &[("ies", "y"), ("s", "")],
        PartOfSpeech::Verb => &[("ies", "y"), ("ied", "y"), ("s", ""), ("ed", ""), ("ing", "")],
        _ => &[],
    };
    let replace =
        |&(ending, with): &(&str, &str)| Some([form.strip_suffix(ending)?, with].concat());
    endings.iter().find_map(replace).unwrap_or_else(|| form.to_owned())
}
