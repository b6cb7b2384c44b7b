//! Text into the model's word pieces: the likeliest split of each word under a Unigram model.

use std::borrow::Cow;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use super::Error;

/// The mark with which the first piece of a word begins.
const WORD_START: char = '▁';

/// How much less likely than any piece an unknown character is.
const UNKNOWN_PENALTY: f32 = 10.0;

#[derive(Deserialize)]
struct File<'a> {
    #[serde(borrow)]
    model: Unigram<'a>,
}

#[derive(Deserialize)]
struct Unigram<'a> {
    unk_id: u32,
    #[serde(borrow)]
    vocab: Vec<Entry<'a>>,
}

#[derive(Deserialize)]
struct Entry<'a>(#[serde(borrow)] Cow<'a, str>, f32);

/// A piece of a word.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Piece {
    pub id: u32,
    /// How many of the word's characters it holds.
    pub letters: usize,
}

pub(super) struct Pieces {
    /// The id and log-probability of each piece, by the hash of its spelling.
    known: FxHashMap<u64, (u32, f32)>,
    /// The pieces that begin a word and are all letters in lower case, between spaces.
    words: String,
    longest: usize,
    unknown: (u32, f32),
    /// The ids that open and close a text.
    frame: [u32; 2],
}

impl Pieces {
    /// Reads a `tokenizer.json`, whose ids must all be under `limit`.
    pub fn parse(path: &Path, json: &[u8], limit: usize) -> Result<Self, Error> {
        let file: File = serde_json::from_slice(json).map_err(|e| Error::unusable(path, e))?;
        let Unigram { unk_id, vocab } = file.model;
        let id_of = |mark| vocab.iter().position(|entry| entry.0 == mark).map(|id| id as u32);
        let fits = vocab.len() <= limit && (unk_id as usize) < vocab.len();
        let (Some(open), Some(close), true) = (id_of("<s>"), id_of("</s>"), fits) else {
            return Err(Error::unusable(path, "its pieces are not the model's"));
        };
        let mut words = String::new();
        for word in vocab.iter().filter_map(|entry| entry.0.strip_prefix(WORD_START)) {
            if word.chars().all(|c| matches!(c, 'a'..='z' | '\u{900}'..='\u{963}')) {
                words.extend([word, " "]);
            }
        }
        let known = vocab.iter().zip(0..).map(|(e, id)| (xxh3_64(e.0.as_bytes()), (id, e.1)));
        Ok(Self {
            known: known.collect(),
            words,
            longest: vocab.iter().map(|entry| entry.0.len()).max().unwrap_or(0),
            unknown: (unk_id, vocab.iter().map(|e| e.1).fold(0.0, f32::min) - UNKNOWN_PENALTY),
            frame: [open, close],
        })
    }

    /// The English and Devanagari words, and beginnings of words, that are one piece each.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.split_ascii_whitespace()
    }

    /// Whether the model has a piece for at least the start of a word.
    pub fn can_begin(&self, word: &str) -> bool {
        let is_known = |piece: &str| self.known.contains_key(&xxh3_64(piece.as_bytes()));
        let word = format!("{WORD_START}{word}");
        word.char_indices().any(|(at, c)| is_known(&word[..at + c.len_utf8()]))
    }

    /// What the model reads for a text.
    pub fn of_text(&self, text: &str) -> Vec<u32> {
        let is_space =
            |c: char| c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}');
        let text: String = text.nfkc().filter(|&c| is_space(c) || !c.is_control()).collect();
        let words = text.split(is_space).filter(|word| !word.is_empty());
        let ids = words.flat_map(|word| self.of_word(word)).map(|piece| piece.id);
        [self.frame[0]].into_iter().chain(ids).chain([self.frame[1]]).collect()
    }

    pub fn of_word(&self, word: &str) -> Vec<Piece> {
        let word = format!("{WORD_START}{word}");
        // For each byte: the best score of a split that ends there, and its last piece's start and id.
        let mut best = vec![(f32::MIN, 0, 0); word.len() + 1];
        best[0].0 = 0.0;
        for (start, _) in word.char_indices() {
            let ends = word[start..].char_indices().map(|(at, c)| start + at + c.len_utf8());
            for (number, end) in ends.enumerate() {
                if number > 0 && end - start > self.longest {
                    break;
                }
                let piece = self.known.get(&xxh3_64(&word.as_bytes()[start..end]));
                if let Some(&(id, score)) = piece.or((number == 0).then_some(&self.unknown))
                    && best[start].0 + score > best[end].0
                {
                    best[end] = (best[start].0 + score, start, id);
                }
            }
        }
        let (mut pieces, mut end) = (Vec::new(), word.len());
        while end > 0 {
            let (_, start, id) = best[end];
            let letters = word[start..end].trim_start_matches(WORD_START).chars().count();
            pieces.push(Piece { id, letters });
            end = start;
        }
        pieces.reverse();
        pieces.dedup_by(|a, b| a.id == self.unknown.0 && b.id == self.unknown.0);
        pieces
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_the_likeliest_split_and_fuses_unknown_characters() {
        let json = r#"{"model": {"unk_id": 2, "vocab": [["<s>", 0], ["</s>", 0], ["<unk>", 0],
            ["▁", -3], ["▁se", -4], ["a", -3], ["▁sea", -5], ["▁seas", -12], ["s", -2]]}}"#;
        let pieces = Pieces::parse(Path::new(""), json.as_bytes(), 9).unwrap();
        assert_eq!(pieces.of_text(" seas\r\nxyａ"), [0, 6, 8, 3, 2, 5, 1]);
        assert!(Pieces::parse(Path::new(""), json.as_bytes(), 8).is_err());
    }
}
