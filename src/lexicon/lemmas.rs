//! From a word as it is written to the lemmas that the tables know.

use super::synset::Parts;
use super::table::{Meaning, Senses};
use super::{Lexicon, PartOfSpeech, SynsetId, english};
use crate::text::marathi::{self, Class};
use crate::text::{Language, normalise};

/// One way to read a word, out of context.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// The form that a dictionary lists.
    pub lemma: String,
    /// Its part of speech.
    pub part: PartOfSpeech,
    /// How often a sense-tagged corpus has it; 0 if nobody counted.
    pub uses: u16,
    /// Its senses, commonest first in each table.
    pub synsets: Vec<SynsetId>,
}

/// A table's entry for one of a form's possible lemmas.
pub(super) struct Match<'a> {
    pub lemma: &'a str,
    pub parts: Parts,
    pub uses: u16,
    pub senses: Senses<'a>,
}

impl Lexicon {
    /// Every reading of a word that the tables know, likeliest first.
    pub fn readings(&self, spelling: &str) -> Vec<Reading> {
        let mut readings: Vec<Reading> = Vec::new();
        self.each_match(&normalise(spelling), |found| {
            for part in found.parts.iter() {
                if !readings.iter().any(|seen| seen.part == part && seen.lemma == found.lemma) {
                    let (lemma, synsets) =
                        (found.lemma.to_owned(), self.synsets(found.lemma, part));
                    readings.push(Reading { lemma, part, uses: found.uses, synsets });
                }
            }
        });
        readings.sort_by_key(|reading| std::cmp::Reverse(reading.uses));
        readings
    }

    /// The lemma of a word as it is written, given its part of speech. Words that no table knows
    /// get the likeliest by rule.
    pub fn lemma(&self, spelling: &str, part: PartOfSpeech) -> String {
        let form = normalise(spelling);
        let known = self.known_lemmas(&form)[part as usize].take();
        known.unwrap_or_else(|| guess(&form, part))
    }

    /// [`Lexicon::lemma`] for every part of speech at once.
    pub(super) fn lemmas(&self, spelling: &str) -> [String; 4] {
        let form = normalise(spelling);
        let mut known = self.known_lemmas(&form);
        PartOfSpeech::ALL
            .map(|part| known[part as usize].take().unwrap_or_else(|| guess(&form, part)))
    }

    /// The most used lemma in each part of speech, or the first of equals.
    fn known_lemmas(&self, form: &str) -> [Option<String>; 4] {
        let mut best: [Option<(u16, String)>; 4] = Default::default();
        self.each_match(form, |found| {
            for part in found.parts.iter() {
                if best[part as usize].as_ref().is_none_or(|(uses, _)| found.uses > *uses) {
                    best[part as usize] = Some((found.uses, found.lemma.to_owned()));
                }
            }
        });
        best.map(|best| best.map(|(_, lemma)| lemma))
    }

    /// Visits the entries of every lemma that a normalised form can have.
    pub(super) fn each_match(&self, form: &str, mut visit: impl FnMut(&Match)) {
        match Language::of(form) {
            Language::English => english::candidates(form, &mut |lemma, parts| {
                self.each_entry(lemma, parts, &mut visit)
            }),
            Language::Marathi => self.each_marathi_match(form, &mut visit),
            _ => self.each_entry(form, Parts::ALL, &mut visit),
        }
        for entry in self.entries(form) {
            if let Meaning::FormOf(lemma) = entry.meaning {
                self.each_entry(&String::from_utf8_lossy(lemma), entry.parts, &mut visit);
            }
        }
    }

    /// Takes only the likeliest lemma in each part of speech, because the later candidates are
    /// mostly other words: माती is soil, and not a form of मात, defeat.
    fn each_marathi_match(&self, form: &str, mut visit: impl FnMut(&Match)) {
        let mut found = Parts::NONE;
        marathi::candidates(form, &mut |lemma, class| {
            let parts = match class {
                Class::Any => Parts::ALL,
                Class::Noun => Parts::NOUN,
                Class::Adjective => Parts::ADJECTIVE,
                Class::DoubtfulVerb if found != Parts::NONE => return,
                Class::Verb | Class::DoubtfulVerb => Parts::VERB,
            };
            if let Some(wanted) = parts.shared_with(found.others()) {
                self.each_entry(lemma, wanted, &mut |entry| {
                    found = found.or(entry.parts);
                    visit(entry);
                });
            }
        });
    }

    fn each_entry(&self, lemma: &str, parts: Parts, visit: &mut impl FnMut(&Match)) {
        self.entries(lemma).for_each(|entry| {
            if let (Some(parts), Meaning::Senses(senses)) =
                (parts.shared_with(entry.parts), entry.meaning)
            {
                visit(&Match { lemma, parts, uses: entry.uses, senses });
            }
        });
    }
}

fn guess(form: &str, part: PartOfSpeech) -> String {
    const CLASSES: [Class; 4] = [Class::Noun, Class::Verb, Class::Adjective, Class::Any];
    match Language::of(form) {
        Language::English => english::guess(form, part),
        Language::Marathi => marathi::guess(form, CLASSES[part as usize]),
        _ => form.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::PartOfSpeech::*;
    use super::*;

    #[test]
    fn marathi_lemmas_undo_oblique_stems_suffixes_and_verb_endings() {
        let lexicon = Lexicon::builtin();
        for (spelling, part, lemma) in [
            ("घरांमध्ये", Noun, "घर"),
            ("शाळेतल्या", Noun, "शाळा"),
            ("नद्यांवर", Noun, "नदी"),
            ("शेतकऱ्यांनीही", Noun, "शेतकरी"),
            ("जमिनीचा", Noun, "जमीन"),
            ("पावसामुळे", Noun, "पाऊस"),
            ("मातीत", Noun, "माती"),
            ("विकास", Noun, "विकास"),
            ("सैन्यदलाशी", Noun, "सैन्यदल"),
            ("चांगल्या", Adjective, "चांगला"),
            ("गेल्यावर", Verb, "जाणे"),
            ("घ्यायचे", Verb, "घेणे"),
            ("लिहिलेली", Verb, "लिहिणे"),
            ("वाढविण्यासाठी", Verb, "वाढवणे"),
            ("आहेत", Verb, "असणे"),
        ] {
            assert_eq!(lexicon.lemma(spelling, part), lemma);
        }
    }

    #[test]
    fn any_run_of_devanagari_is_analysed() {
        let (lexicon, mut random) = (Lexicon::builtin(), fastrand::Rng::with_seed(4));
        let pieces: Vec<&str> =
            "क र ऱ ् ा ि ी ं ़ \u{200d} : x ५ ला च ्या णे मध्ये आ घर".split(' ').collect();
        for length in (1..8).cycle().take(3000) {
            let word: String = (0..length).map(|_| *random.choice(&pieces).unwrap()).collect();
            let text = crate::text::Text::new(word);
            assert_eq!(lexicon.tag(&text).len(), text.tokens().len());
        }
    }

    #[test]
    fn english_lemmas_follow_rules_exceptions_and_frequency() {
        let lexicon = Lexicon::builtin();
        for (spelling, part, lemma) in [
            ("Geese", Noun, "goose"),
            ("saw", Verb, "see"),
            ("saw", Noun, "saw"),
            ("hoping", Verb, "hope"),
            ("running", Verb, "run"),
            ("churches", Noun, "church"),
            ("boss", Noun, "boss"),
            ("teacher's", Noun, "teacher"),
            ("happier", Adjective, "happy"),
            ("smartphones", Noun, "smartphone"),
        ] {
            assert_eq!(lexicon.lemma(spelling, part), lemma);
        }
    }
}
