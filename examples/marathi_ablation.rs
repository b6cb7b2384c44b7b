//! What the stemmer, the starter table and the Marathi WordNet each add, by pairs.
//!
//! ```sh
//! cargo run --release --example marathi_ablation -- DATA/marathi-hard DATA/lexicons/marathiwn-1.3/index_txt
//! ```
//!
//! Prints plagdet on the odd-numbered suspicious documents, or with `--tuning` on the even ones.

use std::{env, fs};

use anyhow::{Result, bail};
use cribcheck::detect::{Detector, Settings};
use cribcheck::evaluate::{Annotation, Corpus, DocumentPair, evaluate};
use cribcheck::lexicon::{Import, Lexicon, Table};
use cribcheck::text::{Locator, Text};

fn main() -> Result<()> {
    let [folder, wordnet, flags @ ..] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        bail!("usage: marathi_ablation CORPUS INDEX_TXT [--tuning]");
    };
    let is_wanted = |name: &str| {
        let is_odd = name.trim_end_matches(".txt").ends_with(['1', '3', '5', '7', '9']);
        is_odd == flags.is_empty()
    };
    let corpus = Corpus::at(folder);
    let (mut cases, mut pairs) = (corpus.cases()?, corpus.pairs()?);
    cases.retain(|case| is_wanted(&case.document));
    pairs.retain(|(suspicious, _)| is_wanted(suspicious));

    let wordnet = vec![Import::parse(&[(wordnet, fs::read(wordnet)?)])?.table];
    let trials = [
        ("Exact words", false, vec![]),
        ("Stemmer", true, vec![]),
        ("Stemmer and starter table (the default)", true, Table::builtin()),
        ("Stemmer and WordNet", true, wordnet.clone()),
        ("Stemmer, starter table and WordNet", true, [Table::builtin(), wordnet].concat()),
    ];
    let kinds: Vec<String> = evaluate(&cases, &[]).kinds.into_keys().collect();
    println!("| Matching | All | Recall | Precision | {} |", kinds.join(" | "));
    println!("|{}", "---|".repeat(4 + kinds.len()));
    for (name, is_stemmed, tables) in trials {
        let (lexicon, mut found) = (Lexicon::from_tables(tables), Vec::new());
        for pair in &pairs {
            found.extend(detect(&corpus, pair, is_stemmed, &lexicon)?);
        }
        let result = evaluate(&cases, &found);
        let all = [result.all.plagdet, result.all.recall, result.all.precision];
        let figures = all.into_iter().chain(result.kinds.values().map(|kind| kind.plagdet));
        println!("| {name} |{}", figures.map(|f| format!(" {f:.3} |")).collect::<String>());
    }
    Ok(())
}

fn detect(
    corpus: &Corpus,
    pair: &DocumentPair,
    is_stemmed: bool,
    lexicon: &Lexicon,
) -> Result<Vec<Annotation>> {
    let [suspicious, source] = corpus.paths(pair).map(|path| {
        let text = fs::read_to_string(path).map(Text::new);
        if is_stemmed { text } else { text.map(Text::unstemmed) }
    });
    let (suspicious, source, settings) = (suspicious?, source?, Settings::default());
    let chars = |text: &Text, span| Locator::new(text.as_str()).chars(text.extent(span));
    let passages = Detector::new(&suspicious, lexicon, &settings).passages(&source);
    let annotations = passages.iter().map(|passage| Annotation {
        document: pair.0.clone(),
        source: pair.1.clone(),
        here: chars(&suspicious, passage.here),
        there: chars(&source, passage.there),
        kind: String::new(),
    });
    Ok(annotations.collect())
}
