//! Open Multilingual Wordnet: a Princeton 3.0 synset, a kind of row and a word, between tabs.

use super::quoted;
use crate::lexicon::{PartOfSpeech, SynsetId, TableBuilder};

pub(super) fn read_line(line: &str, builder: &mut TableBuilder) -> Result<(), String> {
    let [name, kind, word, ..] = line.split('\t').collect::<Vec<_>>()[..] else {
        return Err("expected a synset, a kind of row and a word, separated by tabs".into());
    };
    let (part, synset) = princeton_synset(name)
        .ok_or_else(|| format!("{} is not a synset such as 00166146-a", quoted(name)))?;
    // Other rows hold definitions, examples and roots.
    if kind == "lemma" || kind.ends_with(":lemma") {
        builder.add_sense(word, Some(part), synset, 0);
    }
    Ok(())
}

/// The synset that is written as its offset and its part of speech.
pub(super) fn princeton_synset(name: &str) -> Option<(PartOfSpeech, SynsetId)> {
    let (offset, letter) = name.split_once('-').filter(|(offset, _)| offset.len() == 8)?;
    let part = PartOfSpeech::from_letter(letter)?;
    Some((part, SynsetId::princeton(part, offset.parse().ok()?)?))
}
