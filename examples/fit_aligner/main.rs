//! Fits the default method's networks on the tuning halves of labelled corpora.
//!
//! ```sh
//! cargo run --release --example fit_aligner -- DATA > fitted.txt && mv fitted.txt data/aligner.txt
//! ```

mod corpus;
mod descent;
mod lessons;
mod retrieval;

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cribcheck::detect::align::{Decision, Model};
use cribcheck::lexicon::Lexicon;
use rayon::prelude::*;

use crate::corpus::Example;
use crate::lessons::Lesson;
use crate::retrieval::Retrieval;

/// Labelled corpora, and what each of their lessons weighs: more for the small ones.
const LABELLED: [(&str, f32); 10] = [
    ("pan13", 1.5),
    ("books", 1.5),
    ("rewrite", 3.0),
    ("marathi", 2.0),
    ("model-rewrites", 5.0),
    ("spun", 0.5),
    ("one-sentence", 0.5),
    ("fragments", 0.7),
    ("patchwork", 1.0),
    ("marathi-hard", 1.0),
];

/// Folders of documents that are searched for in `wikipedia`, to teach what retrieval turns up by
/// chance or by topic. Each has a weight, and one document in so many is taken.
const UNRELATED: [(&str, f32, usize); 2] = [("honest/susp", 1.0, 1), ("wikipedia", 0.3, 10)];

/// Each network is asked about what the earlier ones chose, so they are fitted in turn.
/// Each entry gives the steps of descent and the weight decay.
const ROUNDS: [&[(Decision, usize, f32)]; 4] = [
    &[(Decision::Join, 10_000, 1e-4), (Decision::Triage, 10_000, 1e-4)],
    &[
        (Decision::Join, 80_000, 5e-5),
        (Decision::Triage, 20_000, 3e-5),
        (Decision::PassageEnd, 1_500, 1e-3),
    ],
    &[
        (Decision::PassageEnd, 8_000, 2e-4),
        (Decision::Passage, 10_000, 1e-4),
        (Decision::SummaryEnd, 2_000, 1e-2),
    ],
    &[
        (Decision::Passage, 100_000, 4e-5),
        (Decision::SummaryEnd, 2_000, 1e-2),
        (Decision::Summary, 20_000, 2e-4),
    ],
];

fn main() -> Result<()> {
    let data = PathBuf::from(env::args_os().nth(1).context("usage: fit_aligner DATA")?);
    let mut corpora = Vec::new();
    for (name, weight) in LABELLED {
        let mut examples = corpus::pairs(&data.join(name), false)?;
        if name == "model-rewrites" {
            // There are few of these, and each original is as good a rewrite of its rewrite.
            examples.extend(examples.iter().map(Example::mirrored).collect::<Vec<_>>());
        }
        corpora.push((examples, weight));
    }
    let distractors = corpus::folder(&data.join("wikipedia"), |_| true)?;
    let collection = Retrieval::new(&distractors);
    for (name, weight, one_in) in UNRELATED {
        let documents = corpus::folder(&data.join(name), |name| !corpus::is_held_out(name))?;
        corpora.push((collection.near_misses(documents.values().step_by(one_in))?, weight));
    }
    let books = corpus::folder(&data.join("books/src"), |_| true)?;
    corpora.push((Retrieval::new(&books).near_misses(books.values().step_by(2))?, 2.0));

    let lexicon = Lexicon::builtin();
    let mut model = Model::parse("");
    for round in ROUNDS {
        let of_corpus = |(examples, weight): &(Vec<Example>, f32)| -> Vec<Lesson> {
            let collect = |example| lessons::collect(example, &lexicon, &model, *weight);
            examples.par_iter().flat_map_iter(collect).collect()
        };
        let lessons: Vec<Lesson> = corpora.iter().flat_map(of_corpus).collect();
        let fit = |&(decision, steps, decay): &(Decision, usize, f32)| {
            let lessons: Vec<_> =
                lessons.iter().filter(|lesson| lesson.decision == decision).collect();
            let yes = lessons.iter().filter(|lesson| lesson.costs == [0.0]).count();
            eprintln!("{decision:?}: {} lessons, {yes} answered yes", lessons.len());
            (decision, descent::fit(&lessons, steps, decay))
        };
        for (decision, network) in round.par_iter().map(fit).collect::<Vec<_>>() {
            model.0[decision as usize] = network;
        }
    }
    print!("{model}");
    Ok(())
}
