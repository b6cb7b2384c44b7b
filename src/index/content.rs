//! A text in the form that storage keeps it in.

use serde::{Deserialize, Serialize};

use super::terms::{self, Term};
use super::{ContentHash, Error, Place, Result};
use crate::text::{Locator, Position, Text};

/// A text cut into chunks, with everything that is derived from it.
#[derive(Debug)]
pub(crate) struct Content {
    pub hash: ContentHash,
    pub words: u32,
    pub bytes: u32,
    pub chunks: Vec<AnalysedChunk>,
}

#[derive(Debug)]
pub(crate) struct AnalysedChunk {
    pub stored: StoredChunk,
    pub terms: Vec<Term>,
    pub sentences: Sentences,
}

/// One chunk's text. It says where it belongs, so it can be salvaged when all else is lost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredChunk {
    pub content: ContentHash,
    pub ordinal: u32,
    pub chunk_count: u32,
    pub chars_before: u32,
    pub lines_before: u32,
    pub text: String,
}

/// A chunk's tokens, counted in runs that each end where a sentence starts. The first run is empty
/// if the chunk opens with a sentence, and the last one ends with the chunk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sentences(Vec<u32>);

impl Content {
    /// Analyses a text whose hash is known.
    pub fn analyse(text: String, hash: ContentHash) -> Self {
        let text = Text::new(text);
        let locator = Locator::new(text.as_str());
        let chunks = terms::chunks(&text);
        let chunk_count = chunks.len() as u32;
        let analyse = |(chunk, ordinal): (terms::Chunk, u32)| {
            let origin = locator.position(chunk.bytes.start);
            let stored = StoredChunk {
                content: hash,
                ordinal,
                chunk_count,
                chars_before: origin.chars,
                lines_before: origin.lines,
                text: text.as_str()[chunk.bytes.range()].to_owned(),
            };
            AnalysedChunk { stored, sentences: Sentences::of(&text, &chunk), terms: chunk.terms }
        };
        Self {
            hash,
            words: text.whole().len(),
            bytes: text.as_str().len() as u32,
            chunks: chunks.into_iter().zip(0..).map(analyse).collect(),
        }
    }

    /// Adds the terms that only a semantic index has.
    pub fn add_semantic_terms(&mut self) {
        for chunk in &mut self.chunks {
            let text = Text::new(&chunk.stored.text);
            terms::add_semantic(&mut chunk.terms, &text, text.tokens());
        }
    }
}

impl StoredChunk {
    pub fn place(&self) -> Place {
        Place { content: self.content, ordinal: self.ordinal, chunk_count: self.chunk_count }
    }

    pub fn origin(&self) -> Position {
        Position { chars: self.chars_before, lines: self.lines_before }
    }

    pub fn join(chunks: &[Self]) -> String {
        chunks.iter().map(|chunk| chunk.text.as_str()).collect::<Vec<_>>().concat()
    }

    /// The text that all of a content's chunks make, checked against its hash.
    pub fn whole_text(chunks: &[Self], content: ContentHash) -> Result<String> {
        let text = Self::join(chunks);
        if ContentHash::of(&text) != content {
            return Err(Error::Damaged(format!("text {content} is not what was stored")));
        }
        Ok(text)
    }
}

impl Sentences {
    fn of(text: &Text, chunk: &terms::Chunk) -> Self {
        let tokens = text.tokens_within(chunk.bytes);
        let starts = text.sentence_starts();
        let from = starts.partition_point(|&start| start < tokens.start);
        let inside = starts[from..].iter().copied().take_while(|&start| start < tokens.end);
        let mut previous = tokens.start;
        let run_to = |end| end - std::mem::replace(&mut previous, end);
        Self(inside.chain([tokens.end]).map(run_to).collect())
    }

    /// The sentence starts of a region made of consecutive chunks.
    pub fn starts<'a>(chunks: impl IntoIterator<Item = &'a Self>) -> Vec<u32> {
        let (mut starts, mut position) = (vec![0], 0u32);
        for Self(runs) in chunks {
            for (at, &run) in runs.iter().enumerate() {
                position = position.saturating_add(run);
                if position > 0 && at + 1 < runs.len() {
                    starts.push(position);
                }
            }
        }
        starts
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const PIECES: [&str; 16] = [
        "word ",
        "Dr. ",
        "end. ",
        "“quoted.” ",
        "é😀 ",
        "घरात। ",
        "\r\n",
        "\r\n\r\n",
        "exam-\nple ",
        "well-known ",
        "9.79 ",
        "(a) ",
        "漢字",
        "it’s ",
        "! ",
        "re\u{200b}ad,",
    ];

    proptest! {
        #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(7), ..Config::default() })]

        #[test]
        fn any_region_has_the_sentences_and_origin_that_its_text_gives(
            pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..3000),
        ) {
            let whole = format!("Start {}", pieces.concat());
            let content = Content::analyse(whole.clone(), ContentHash::of(&whole));
            let stored: Vec<_> = content.chunks.iter().map(|chunk| chunk.stored.clone()).collect();
            prop_assert_eq!(&StoredChunk::whole_text(&stored, content.hash).unwrap(), &whole);
            for start in 0..stored.len() {
                let end = (start + 2).min(stored.len());
                let sentences = content.chunks[start..end].iter().map(|chunk| &chunk.sentences);
                let derived = Text::new(StoredChunk::join(&stored[start..end]));
                prop_assert_eq!(Sentences::starts(sentences), derived.sentence_starts());
                let before = StoredChunk::join(&stored[..start]);
                prop_assert_eq!(stored[start].chars_before as usize, before.chars().count());
            }
        }
    }
}
