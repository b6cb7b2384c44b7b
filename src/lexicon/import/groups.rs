//! One group of synonyms a line. A line such as `[noun]` gives the part of speech of those below.

use super::quoted;
use crate::lexicon::{PartOfSpeech, TableBuilder};

/// A longer line is a list of something else, and would make all its words match each other.
const LARGEST_GROUP: usize = 200;

const SEPARATORS: [char; 3] = [',', '\t', ';'];

pub(super) fn read_line(
    line: &str,
    part: &mut Option<PartOfSpeech>,
    builder: &mut TableBuilder,
) -> Result<(), String> {
    // Spreadsheets pad short rows with empty cells, and may quote any cell.
    let cells = line.split(SEPARATORS).map(|cell| cell.trim().trim_matches('"'));
    let words: Vec<&str> = cells.filter(|cell| !cell.is_empty()).take(LARGEST_GROUP + 1).collect();
    match words[..] {
        [] => return Ok(()),
        [only] => return read_heading(only).map(|heading| *part = heading),
        _ if words.len() > LARGEST_GROUP => {
            return Err(format!("a group may have at most {LARGEST_GROUP} words"));
        }
        _ => {}
    }
    if let Some(odd) = words.iter().find(|word| !word.contains(char::is_alphabetic)) {
        return Err(format!("{} is not a word", quoted(odd)));
    }
    let synset = builder.new_synset().ok_or("too many groups")?;
    words.iter().for_each(|word| builder.add_sense(word, *part, synset, 0));
    Ok(())
}

fn read_heading(cell: &str) -> Result<Option<PartOfSpeech>, String> {
    let Some(name) = cell.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return Err("a group needs two or more words, separated by commas or tabs".into());
    };
    let part = PartOfSpeech::ALL.into_iter().find(|part| part.name().eq_ignore_ascii_case(name));
    if part.is_none() && !name.eq_ignore_ascii_case("any") {
        return Err(format!("{} is not noun, verb, adjective, adverb or any", quoted(name)));
    }
    Ok(part)
}
