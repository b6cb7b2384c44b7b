//! The consonants of a word as it is spoken. A name or a loanword keeps them across scripts:
//! "Cromwell" and "क्रोमवेल" are both K R M V L.
//!
//! A semantic index stores these, so a change needs a new format version.

use super::{Language, Rarity, Word, normalise};

/// Fewer consonants are shared by too many words.
const FEWEST: usize = 3;

/// Later consonants are left out, so that the endings of long words do not matter.
const MOST: usize = 7;

/// The commonest word that has a sound: about one in 3,000.
const RARE: Rarity = Rarity(32);

/// The consonants of a word, and the script that it was written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sound(pub [u8; MOST + 1]);

impl Sound {
    /// The sounds of a word with and without its ending, if it is rare and long enough.
    pub fn of(spelling: &str, word: &Word) -> impl Iterator<Item = Self> + use<> {
        let [whole, bare] = match word.language {
            _ if word.rarity < RARE || word.is_stop || word.is_number => [None; 2],
            Language::English => [Self::new(b'l', &latin(&normalise(spelling))), None],
            Language::Marathi => {
                let form = normalise(spelling);
                [&*form, &word.language.stem(&form)].map(|form| Self::new(b'd', &devanagari(form)))
            }
            Language::Unspaced | Language::Other => [None; 2],
        };
        whole.into_iter().chain(bare.filter(|_| bare != whole))
    }

    /// The same consonants in the other script.
    pub fn across(mut self) -> Self {
        self.0[MOST] ^= b'l' ^ b'd';
        self
    }

    /// How many consonants it has.
    pub fn consonants(self) -> usize {
        self.0[..MOST].iter().filter(|&&consonant| consonant != 0).count()
    }

    fn new(script: u8, consonants: &str) -> Option<Self> {
        let mut consonants = consonants.as_bytes().to_vec();
        consonants.dedup();
        // A plural or a possessive may be on one side only.
        if consonants.len() > FEWEST && consonants.ends_with(b"s") {
            consonants.pop();
        }
        let mut sound = [0; MOST + 1];
        sound.iter_mut().zip(&consonants).for_each(|(place, consonant)| *place = *consonant);
        sound[MOST] = script;
        (consonants.len() >= FEWEST).then_some(Self(sound))
    }
}

fn latin(word: &str) -> String {
    let letters = word.trim_end_matches("'s").as_bytes();
    let is_vowel = |letter: &u8| b"aeiouy".contains(letter);
    let consonant = |at: usize| match &letters[at..] {
        [b'a' | b'e' | b'i' | b'o' | b'u', ..] if at == 0 => "a",
        [b'c', b'h', b'r' | b'l' | b'n', ..] => "k",
        [b't', b'c', b'h', ..] | [b'd', b'g' | b'j', ..] => "",
        [b't', b'i', b'o' | b'a', ..] | [b't', b'u', b'r', b'e' | b'a', ..] if at > 0 => "s",
        [b'c', b'e' | b'i' | b'y' | b'h', ..] | [b's', ..] => "s",
        [b'g', b'h'] | [b'g', b'h', b't', ..] => "",
        [b'q', b'u', b'a' | b'e' | b'i', _, ..] => "kv",
        [b'c' | b'k' | b'q', ..] => "k",
        [b'x', ..] => "ks",
        [b'p', b'h', ..] | [b'f', ..] => "f",
        [b'w', next, ..] if is_vowel(next) || *next == b'h' => "v",
        [b'g' | b'j' | b'z', ..] => "j",
        [b'b' | b'd' | b'l' | b'm' | b'n' | b'p' | b'r' | b't' | b'v', ..] => {
            str::from_utf8(&letters[at..=at]).unwrap_or_default()
        }
        _ => "",
    };
    (0..letters.len()).map(consonant).collect()
}

fn devanagari(word: &str) -> String {
    let consonant = |(at, letter): (usize, char)| match letter {
        'ऋ' | 'ृ' | 'र' | 'ऱ' => "r",
        'अ'..='औ' | 'ॲ' if at == 0 => "a",
        'ं' | 'ँ' => match word[at + letter.len_utf8()..].chars().next() {
            Some('प'..='म') => "m",
            Some(_) => "n",
            None => "",
        },
        'क' | 'ख' => "k",
        'ग' | 'घ' | 'ज' | 'झ' => "j",
        'च' | 'छ' | 'श' | 'ष' | 'स' => "s",
        'ट' | 'ठ' | 'त' | 'थ' => "t",
        'ड' | 'ढ' | 'द' | 'ध' => "d",
        'ङ' | 'ञ' | 'ण' | 'न' => "n",
        'प' => "p",
        'फ' => "f",
        'ब' | 'भ' => "b",
        'म' => "m",
        'ल' | 'ळ' => "l",
        'व' => "v",
        _ => "",
    };
    word.char_indices().map(consonant).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sound_alike(latin: &str, devanagari: &str) -> bool {
        let sounds = |spelling| Sound::of(spelling, &Word::of(spelling));
        sounds(latin).any(|ours| sounds(devanagari).any(|theirs| ours.across() == theirs))
    }

    #[test]
    fn names_and_loanwords_carry_across_scripts() {
        assert!(sound_alike("Cromwell", "क्रोमवेल"));
        assert!(sound_alike("Darwin's", "डार्विनच्या"));
        assert!(sound_alike("Columbus", "कोलंबस"));
        assert!(sound_alike("chlorophyll", "क्लोरोफिल"));
        assert!(!sound_alike("Cromwell", "कोलंबस"));
    }
}
