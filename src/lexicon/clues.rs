//! What a word's spelling and the tables hint about its part of speech, and its neighbours'.

use super::{Lexicon, PartOfSpeech};
use crate::text::{Language, Text, Token, Word, marathi, normalise};

/// The tagger's features of one word. They are public so that its weights can be fitted.
#[derive(Clone, Debug)]
pub struct Clues {
    /// Starts every clue, so that each language has its own weights.
    language: char,
    own: Vec<String>,
    /// The few clues that say something about the words around it.
    outward: Vec<String>,
}

impl Clues {
    /// Where the words that a tag depends on stand, counted from the word itself.
    pub const NEIGHBOURS: [isize; 3] = [-2, -1, 1];

    /// The runs of tokens that only spaces and hyphens separate. No word has a neighbour outside
    /// its run.
    pub fn clauses(text: &Text) -> impl Iterator<Item = &[Token]> {
        text.tokens().chunk_by(|a, b| {
            let gap = &text.as_str()[a.bytes.end as usize..b.bytes.start as usize];
            gap == " " || gap.chars().all(|c| c.is_whitespace() || c == '-')
        })
    }

    /// Clues to its own part of speech.
    pub fn own(&self) -> &[String] {
        &self.own
    }

    /// Clues to a word that has this one at `offset`.
    pub fn as_neighbour(&self, offset: isize) -> Vec<String> {
        self.outward.iter().map(|clue| format!("{clue}@{offset}")).collect()
    }

    /// The clue to its own part of speech when its clause has no word at `offset`.
    pub fn without_neighbour(&self, offset: isize) -> String {
        format!("{}@{offset}", self.language)
    }
}

impl Lexicon {
    /// The tagger's features of a word as it is written.
    pub fn clues(&self, spelling: &str) -> Clues {
        let (form, word) = (normalise(spelling), Word::of(spelling));
        let (language, longest_ending) = match word.language {
            Language::Marathi => ('m', 4),
            _ => ('e', 3),
        };
        let name =
            |kind: &str, value: &str| [language.encode_utf8(&mut [0; 4]), kind, value].concat();

        // For each part of speech: how often its lemmas are used, and whether the form is one.
        let mut known: [Option<(u32, bool)>; 4] = [None; 4];
        self.each_match(&form, |found| {
            for part in found.parts.iter() {
                let (uses, is_lemma) = known[part as usize].get_or_insert_default();
                *uses += u32::from(found.uses) + 1;
                *is_lemma |= found.lemma == form;
            }
        });
        let total: u32 = known.iter().flatten().map(|(uses, _)| uses).sum();
        let (mut own, mut parts, mut likeliest) = (vec![name("", "")], String::new(), (0, "none"));
        for (part, (uses, is_lemma)) in
            PartOfSpeech::ALL.iter().zip(known).filter_map(|(p, k)| Some((p, k?)))
        {
            let halvings = (u64::from(total).pow(2) / u64::from(uses).pow(2)).ilog2().min(9);
            own.push(name(":share=", &format!("{part}{halvings}")));
            parts.push(char::from(if is_lemma { b"NVAR" } else { b"nvar" }[*part as usize]));
            likeliest = likeliest.max((uses, part.name()));
        }
        own.push(name(":parts=", &parts));

        let starts = form.char_indices().rev().take(longest_ending).filter(|&(at, _)| at > 0);
        let endings: Vec<String> = starts.map(|(at, _)| name(":end=", &form[at..])).collect();
        let mut outward = match word.is_stop {
            true => vec![name(":word=", &form), name(":stop", "")],
            false => vec![name(":likely=", likeliest.1), name(":parts=", &parts)],
        };
        if word.language == Language::Marathi {
            outward.push(name(":shape=", marathi::shape(&form)));
        } else if form.starts_with(|c: char| c.is_ascii_digit()) {
            outward.push(name(":number", ""));
        }
        own.extend(outward.iter().chain(&endings).cloned());
        own.sort_unstable();
        own.dedup();
        outward.extend(endings.into_iter().nth(1));
        Clues { language, own, outward }
    }
}
