//! Fits the default method's networks on the tuning halves of labelled corpora.
//!
//! ```sh
//! cargo run --release --example fit_aligner -- DATA > fitted.txt && mv fitted.txt data/aligner.txt
//! ```

mod corpus;
mod descent;
mod lessons;
mod retrieval;
mod syllabus;

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cribcheck::detect::align::{Decision, Model};
use rayon::prelude::*;

use crate::lessons::Lesson;
use crate::syllabus::Course;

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
    let courses = syllabus::load(&data)?;
    let mut model = Model::parse("");
    for round in ROUNDS {
        let of_course = |course: &Course| -> Vec<Lesson> {
            let collect =
                |example| lessons::collect(example, &course.lexicon, &model, course.weight);
            course.examples.par_iter().flat_map_iter(collect).collect()
        };
        let lessons: Vec<Lesson> = courses.iter().flat_map(of_course).collect();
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
