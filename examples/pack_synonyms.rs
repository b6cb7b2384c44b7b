//! Packs `data/marathi-synonyms.txt` into `data/marathi-synonyms.table`.

use std::fs;

use cribcheck::lexicon::Import;

fn main() -> anyhow::Result<()> {
    let name = "data/marathi-synonyms.txt";
    let table = Import::parse(&[(name, fs::read(name)?)])?.table;
    Ok(fs::write("data/marathi-synonyms.table", table.pages().collect::<Vec<_>>().concat())?)
}
