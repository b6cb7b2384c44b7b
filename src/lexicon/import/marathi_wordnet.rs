//! The Marathi WordNet's index: `lemma part pointer_count pointers... sense_count synsets...`.

use super::quoted;
use crate::lexicon::{PartOfSpeech, SynsetId, TableBuilder};

pub(super) fn read_line(line: &str, builder: &mut TableBuilder) -> Result<(), String> {
    let fields: Vec<&str> = line.split_ascii_whitespace().collect();
    let [lemma, part, ref rest @ ..] = fields[..] else {
        return Err("expected a lemma and its part of speech".into());
    };
    let part = match part {
        "01" => PartOfSpeech::Noun,
        "02" => PartOfSpeech::Adjective,
        "03" => PartOfSpeech::Verb,
        "04" => PartOfSpeech::Adverb,
        _ => return Err(format!("{} is not a part of speech from 01 to 04", quoted(part))),
    };
    let (_, rest) = counted(rest).ok_or("the pointers do not match their count")?;
    let Some((senses @ [_, ..], [])) = counted(rest) else {
        return Err("the synsets do not match their count".into());
    };
    for sense in senses {
        builder.add_sense(lemma, Some(part), synset(sense)?, 0);
    }
    Ok(())
}

/// The synset with one of IndoWordNet's numbers.
pub(super) fn synset(field: &str) -> Result<SynsetId, String> {
    let synset = field.parse().ok().and_then(SynsetId::indo_wordnet);
    synset.ok_or_else(|| format!("{} is not a synset number", quoted(field)))
}

/// As many fields as the first one says, and those after them.
fn counted<'a>(fields: &'a [&'a str]) -> Option<(&'a [&'a str], &'a [&'a str])> {
    let (count, rest) = fields.split_first()?;
    rest.split_at_checked(count.parse().ok()?)
}
