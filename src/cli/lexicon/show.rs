//! `cribcheck lexicon show`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::bail;
use cribcheck::lexicon::{Lexicon, PartOfSpeech, Reading, SynsetId};
use cribcheck::text::{Text, normalise, printable};
use serde::Serialize;

use crate::cli::index_options::IndexOptions;
use crate::cli::list::Format;

#[derive(clap::Args)]
pub struct Args {
    /// One word, in any inflection
    word: String,

    #[command(flatten)]
    index: IndexOptions,

    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Word {
    word: String,
    stem: String,
    stop_word: bool,
    readings: Vec<Lemma>,
}

#[derive(Serialize)]
struct Lemma {
    lemma: String,
    part_of_speech: PartOfSpeech,
    synsets: Vec<Synset>,
}

#[derive(Serialize)]
struct Synset {
    id: String,
    words: Vec<String>,
    hypernyms: Vec<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let text = Text::new(args.word);
    if text.tokens().len() != 1 {
        bail!("give one word: lexicons hold no phrases");
    }
    // The built-in tables need no index, but one that was named must exist.
    let folder = args.index.folder();
    let word = if folder == Path::new("cribcheck-index") && !folder.exists() {
        describe(&text, &Lexicon::builtin())
    } else {
        describe(&text, args.index.open()?.snapshot()?.lexicon()?)
    };
    let mut out = io::stdout().lock();
    match args.format {
        Format::Json => writeln!(out, "{}", serde_json::to_string(&word)?)?,
        Format::Text => write_text(&word, &mut out)?,
    }
    Ok(())
}

fn describe(text: &Text, lexicon: &Lexicon) -> Word {
    let token = &text.tokens()[0];
    let word = normalise(text.spelling(token));
    let mut readings = lexicon.readings(&word);
    if readings.is_empty() {
        let part = lexicon.tag(text)[0].part;
        readings.push(Reading {
            lemma: lexicon.lemma(&word, part),
            part,
            uses: 0,
            synsets: vec![],
        });
    }
    let lemma = |reading: Reading| Lemma {
        synsets: synsets(&reading.synsets, lexicon),
        lemma: reading.lemma,
        part_of_speech: reading.part,
    };
    Word {
        stem: token.word.language.stem(&word).into_owned(),
        stop_word: token.word.is_stop,
        readings: readings.into_iter().map(lemma).collect(),
        word,
    }
}

fn synsets(ids: &[SynsetId], lexicon: &Lexicon) -> Vec<Synset> {
    let synset = |(&id, words): (&SynsetId, _)| Synset {
        id: id.to_string(),
        words,
        hypernyms: lexicon.hypernyms(id).map(|parent| parent.to_string()).collect(),
    };
    ids.iter().zip(lexicon.members(ids)).map(synset).collect()
}

fn write_text(word: &Word, out: &mut impl Write) -> io::Result<()> {
    let remark = if word.stop_word { ", a stop word" } else { "" };
    writeln!(out, "{}: stem {}{remark}", printable(&word.word), printable(&word.stem))?;
    for reading in &word.readings {
        writeln!(out, "\n{} ({})", printable(&reading.lemma), reading.part_of_speech)?;
        if reading.synsets.is_empty() {
            writeln!(out, "  No lexicon has it: the lemma and part of speech are guesses.")?;
        }
        for synset in &reading.synsets {
            writeln!(out, "  {:<10}  {}", synset.id, printable(&synset.words.join(", ")))?;
        }
    }
    Ok(())
}
