//! Writes `data/wordnet-words.table` and `data/wordnet-hypernyms.table`.
//!
//! The argument is a folder with Princeton WordNet 3.0's `index.sense`, `data.*` and `*.exc`
//! files; `data/README.md` says where to get one that keeps Princeton's synset numbers.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use cribcheck::lexicon::PartOfSpeech::{self, *};
use cribcheck::lexicon::{SynsetId, TableBuilder};

const FILES: [(&str, PartOfSpeech); 4] =
    [("noun", Noun), ("verb", Verb), ("adj", Adjective), ("adv", Adverb)];

fn main() -> Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).context("usage: pack_wordnet FOLDER")?);
    for (name, builder) in [("words", words(&folder)?), ("hypernyms", hypernyms(&folder)?)] {
        let bytes = builder.pack().pages().collect::<Vec<_>>().concat();
        fs::write(format!("data/wordnet-{name}.table"), bytes)?;
    }
    Ok(())
}

fn read(folder: &Path, name: &str) -> Result<String> {
    fs::read_to_string(folder.join(name)).with_context(|| format!("cannot read {name}"))
}

fn synset(part: PartOfSpeech, offset: &str) -> Result<SynsetId> {
    SynsetId::princeton(part, offset.parse()?).context("offset too large")
}

fn words(folder: &Path) -> Result<TableBuilder> {
    let index = read(folder, "index.sense")?;
    let mut senses = Vec::new();
    for line in index.lines() {
        let [word, key, offset, rank, uses] = line.split([' ', '%']).collect::<Vec<_>>()[..] else {
            bail!("not a sense: {line}");
        };
        let part = [Noun, Verb, Adjective, Adverb, Adjective][key[..1].parse::<usize>()? - 1];
        senses.push((word, part, rank.parse::<u8>()?, synset(part, offset)?, uses.parse::<u16>()?));
    }
    senses.sort_unstable();

    let mut builder = TableBuilder::default();
    for (word, part, _, synset, uses) in senses {
        builder.add_sense(word, Some(part), synset, uses);
    }
    for (name, part) in FILES {
        for line in read(folder, &format!("{name}.exc"))?.lines() {
            let (form, lemmas) = line.split_once(' ').context("an exception without a lemma")?;
            lemmas.split(' ').for_each(|lemma| builder.add_irregular_form(form, part, lemma));
        }
    }
    Ok(builder)
}

fn hypernyms(folder: &Path) -> Result<TableBuilder> {
    let mut builder = TableBuilder::default();
    for &(name, part) in &FILES[..2] {
        for line in read(folder, &format!("data.{name}"))?.lines() {
            let fields: Vec<&str> = line.split(' ').take_while(|&field| field != "|").collect();
            for pointer in fields.windows(2).filter(|pair| matches!(pair[0], "@" | "@i")) {
                builder.add_hypernym(synset(part, fields[0])?, synset(part, pointer[1])?);
            }
        }
    }
    Ok(builder)
}
