//! IndoWordNet's hypernyms: a synset's number, a tab, then its parents' numbers.

use super::marathi_wordnet::synset;
use crate::lexicon::TableBuilder;

pub(super) fn read_line(line: &str, builder: &mut TableBuilder) -> Result<(), String> {
    let (child, parents) =
        line.split_once(['\t', ' ', ',']).ok_or("expected a synset and its hypernym")?;
    let child = synset(child)?;
    for parent in parents.split(',') {
        builder.add_hypernym(child, synset(parent.trim())?);
    }
    Ok(())
}
