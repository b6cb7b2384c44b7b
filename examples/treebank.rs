//! Fits the part-of-speech tagger, and scores it and the lemmatiser, on Universal Dependencies.
//!
//! ```sh
//! cargo run --release --example treebank -- fit DATA     # writes data/tagger.txt
//! cargo run --release --example treebank -- score DATA   # the half that `fit` leaves alone
//! cargo run --release --example treebank -- errors DATA  # mistakes on the tuning half
//! ```
//!
//! `DATA` holds `treebanks/` and `lexicons/`. Content words are NOUN, VERB, ADJ and ADV.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use anyhow::{Result, bail};
use cribcheck::lexicon::{Clues, Import, Lexicon, PartOfSpeech, Table};
use cribcheck::text::{Text, normalise};

/// The halves alternate in runs of this many sentences, so both see every genre but few documents.
const SENTENCES_A_RUN: usize = 50;
/// A rarer clue would be fitted to chance.
const FEWEST_EXAMPLES: usize = 3;
const PASSES: usize = 30;
const LEARNING_RATE: f32 = 0.1;
/// Pulls weights to zero: more generalises better, less fits the tuning half better.
const DECAY: f32 = 0.3;
/// Stored weights are whole numbers of this part of a nat.
const WEIGHT_STEPS: f32 = 16.0;

struct Sentence {
    text: Text,
    is_tuning: bool,
    words: Vec<Gold>,
}

struct Gold {
    /// Its first token, if it has a letter or a digit.
    token: Option<usize>,
    lemma: String,
    part: PartOfSpeech,
    is_content: bool,
}

type Trial<'a> = (&'a str, &'a [Sentence], &'a Lexicon);

fn main() -> Result<()> {
    let [job, data] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        bail!("usage: treebank fit|score|errors DATA");
    };
    let data = Path::new(data);
    let english = read(&data.join("treebanks/en_ewt-ud-dev.conllu"))?;
    let marathi = read(&data.join("treebanks/mr_cmupan-ud-dev.conllu"))?;
    let index = fs::read(data.join("lexicons/marathiwn-1.3/index_txt"))?;
    let wordnet = Import::parse(&[("index_txt", index)])?.table;
    let (builtin, imported) =
        (Lexicon::builtin(), Lexicon::from_tables([Table::builtin(), vec![wordnet]].concat()));
    let trials: [Trial; 3] = [
        ("English", &english, &builtin),
        ("Marathi, nothing imported", &marathi, &builtin),
        ("Marathi, WordNet imported", &marathi, &imported),
    ];
    match job.as_str() {
        "fit" => fs::write("data/tagger.txt", fit(&trials))?,
        "score" | "errors" => {
            println!("| Text | Words | Parts of speech | Lemmas | Lemmas, usable gold |");
            println!("|---|---|---|---|---|");
            trials.into_iter().for_each(|trial| score(trial, job == "errors"));
        }
        _ => bail!("no such job: {job}"),
    }
    Ok(())
}

fn read(path: &Path) -> Result<Vec<Sentence>> {
    let blocks = fs::read_to_string(path)?;
    let is_tuning = |number: usize| (number / SENTENCES_A_RUN).is_multiple_of(2);
    Ok(blocks.split("\n\n").zip(0..).map(|(block, at)| sentence(block, is_tuning(at))).collect())
}

fn sentence(block: &str, is_tuning: bool) -> Sentence {
    let (mut written, mut words, mut written_up_to) = (String::new(), Vec::new(), 0);
    let mut place = 0..0;
    for line in block.lines() {
        let [id, form, lemma, tag, ..] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
        // A row such as "3-4 don't" gives the spelling of the rows that follow it.
        let Ok(last) = id.rsplit('-').next().unwrap_or(id).parse::<usize>() else { continue };
        if last > written_up_to {
            place = written.len()..written.len() + form.len();
            written.extend([form, " "]);
            written_up_to = last;
        }
        let part = match tag {
            "NOUN" | "PROPN" => PartOfSpeech::Noun,
            "VERB" | "AUX" => PartOfSpeech::Verb,
            "ADJ" => PartOfSpeech::Adjective,
            "ADV" => PartOfSpeech::Adverb,
            _ => continue,
        };
        words.push((place.clone(), normalise(lemma), part, !matches!(tag, "PROPN" | "AUX")));
    }
    let text = Text::new(written);
    let words = words.into_iter().map(|(place, lemma, part, is_content)| {
        let token = text.tokens().iter().position(|t| place.contains(&(t.bytes.start as usize)));
        Gold { token, lemma, part, is_content }
    });
    Sentence { words: words.collect(), is_tuning, text }
}

fn score((name, sentences, lexicon): Trial, list_errors: bool) {
    let (mut words, mut parts, mut lemmas, mut usable) = (0, 0, 0, 0);
    for sentence in sentences.iter().filter(|sentence| sentence.is_tuning == list_errors) {
        let (text, tags) = (&sentence.text, lexicon.tag(&sentence.text));
        for gold in sentence.words.iter().filter(|gold| gold.is_content) {
            words += 1;
            let Some(at) = gold.token else { continue };
            let (spelling, part) = (text.spelling(&text.tokens()[at]), tags[at].part);
            let lemma = lexicon.lemma(spelling, part);
            // The Marathi treebank gives verbs without -णे, and many a code in place of a lemma.
            let is_right = lemma == gold.lemma
                || part == PartOfSpeech::Verb && lemma.strip_suffix("णे") == Some(&gold.lemma);
            let is_usable = is_right || spelling.is_ascii() || !gold.lemma.is_ascii();
            parts += u32::from(part == gold.part);
            lemmas += u32::from(is_right);
            usable += u32::from(is_usable);
            if list_errors && is_usable && (!is_right || part != gold.part) {
                println!("{name}\t{spelling}\t{lemma}\t{part}\t{}\t{}", gold.lemma, gold.part);
            }
        }
    }
    let [parts, all, usable] = [(parts, words), (lemmas, words), (lemmas, usable)]
        .map(|(right, of)| 100.0 * f64::from(right) / f64::from(of));
    println!("| {name} | {words} | {parts:.1}% | {all:.1}% | {usable:.1}% |");
}

/// The clues to each token, as the tagger adds them up.
fn clues(text: &Text, lexicon: &Lexicon) -> Vec<Vec<String>> {
    let mut all = Vec::new();
    for clause in Clues::clauses(text) {
        let words: Vec<Clues> = clause.iter().map(|t| lexicon.clues(text.spelling(t))).collect();
        for (at, word) in words.iter().enumerate() {
            let context = Clues::NEIGHBOURS.into_iter().flat_map(|offset| {
                match at.checked_add_signed(offset).and_then(|at| words.get(at)) {
                    Some(neighbour) => neighbour.as_neighbour(offset),
                    None => vec![word.without_neighbour(offset)],
                }
            });
            all.push(word.own().iter().cloned().chain(context).collect());
        }
    }
    all
}

/// Logistic regression by stochastic gradient descent.
fn fit(trials: &[Trial]) -> String {
    let mut numbers: BTreeMap<String, usize> = BTreeMap::new();
    let mut examples: Vec<(Vec<usize>, PartOfSpeech)> = Vec::new();
    for (_, sentences, lexicon) in trials {
        for sentence in sentences.iter().filter(|sentence| sentence.is_tuning) {
            let clues = clues(&sentence.text, lexicon);
            for (at, part) in sentence.words.iter().filter_map(|g| Some((g.token?, g.part))) {
                let number = |clue: &String| {
                    let next = numbers.len();
                    *numbers.entry(clue.clone()).or_insert(next)
                };
                examples.push((clues[at].iter().map(number).collect(), part));
            }
        }
    }
    let mut counts = vec![0; numbers.len()];
    examples.iter().flat_map(|(clues, _)| clues).for_each(|&clue| counts[clue] += 1);
    examples.iter_mut().for_each(|(clues, _)| clues.retain(|&c| counts[c] >= FEWEST_EXAMPLES));

    let (mut weights, mut random) = (vec![[0f32; 4]; numbers.len()], fastrand::Rng::with_seed(1));
    for pass in 0..PASSES {
        let rate = LEARNING_RATE * (1.0 - pass as f32 / PASSES as f32);
        random.shuffle(&mut examples);
        for (clues, gold) in &examples {
            let odds =
                [0, 1, 2, 3].map(|p| clues.iter().map(|&c| weights[c][p]).sum::<f32>().exp());
            for (part, likelihood) in odds.iter().enumerate() {
                let error =
                    f32::from(part == *gold as usize) - likelihood / odds.iter().sum::<f32>();
                for &clue in clues {
                    let weight = &mut weights[clue][part];
                    *weight += rate * (error - DECAY * *weight / counts[clue] as f32);
                }
            }
        }
    }
    let line = |(clue, &number): (&String, &usize)| {
        let [n, v, a, r] = weights[number].map(|weight| (weight * WEIGHT_STEPS).round() as i16);
        [n, v, a, r].iter().any(|w| w.abs() > 2).then(|| format!("{clue} {n} {v} {a} {r}\n"))
    };
    numbers.iter().filter_map(line).collect()
}
