//! Fits the default method's networks on the tuning halves of labelled corpora.
//!
//! ```sh
//! cargo run --release --example fit_aligner -- CORPUS... > fitted.txt && mv fitted.txt data/aligner.txt
//! ```

mod corpus;
mod descent;
mod lessons;

use std::env;
use std::path::PathBuf;

use anyhow::Result;
use cribcheck::detect::align::{Decision, Model};
use cribcheck::lexicon::Lexicon;
use rayon::prelude::*;

use crate::corpus::Example;
use crate::lessons::Lesson;

/// Each network is asked about what the earlier ones chose, so they are fitted in turn.
const ROUNDS: [&[(Decision, f32)]; 4] = [
    &[(Decision::Join, 1e-4)],
    &[(Decision::Join, 1e-4), (Decision::PassageEnd, 1e-3)],
    &[(Decision::PassageEnd, 2e-4), (Decision::Passage, 1e-4), (Decision::SummaryEnd, 1e-2)],
    &[(Decision::Passage, 1e-4), (Decision::SummaryEnd, 1e-2), (Decision::Summary, 3e-4)],
];

fn main() -> Result<()> {
    let folders = env::args_os().skip(1).map(PathBuf::from);
    let corpora: Vec<Vec<Example>> =
        folders.map(|folder| corpus::pairs(&folder, false)).collect::<Result<_>>()?;
    let lexicon = Lexicon::builtin();
    let mut model = Model::parse("");
    for round in ROUNDS {
        let of_corpus = |examples: &Vec<Example>| -> Vec<Lesson> {
            // A large corpus counts for more than a small one, but not in proportion.
            let cases: usize = examples.iter().map(|example| example.cases.len()).sum();
            let weight = (cases.max(200) as f32).powf(-0.4);
            examples
                .par_iter()
                .flat_map_iter(|example| lessons::collect(example, &lexicon, &model, weight))
                .collect()
        };
        let lessons: Vec<Lesson> = corpora.iter().flat_map(of_corpus).collect();
        for &(decision, decay) in round {
            let lessons: Vec<_> =
                lessons.iter().filter(|lesson| lesson.decision == decision).collect();
            let yes = lessons.iter().filter(|lesson| lesson.costs == [0.0]).count();
            eprintln!("{decision:?}: {} lessons, {yes} answered yes", lessons.len());
            model.0[decision as usize] = descent::fit(&lessons, decay);
        }
    }
    print!("{model}");
    Ok(())
}
