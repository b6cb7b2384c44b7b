//! What the networks learn from, and how much each part counts.

use std::fs;
use std::path::Path;

use anyhow::Result;
use cribcheck::lexicon::{Import, Lexicon, Table};

use crate::corpus::{self, Example};
use crate::retrieval::Retrieval;

/// Labelled corpora, and what each of their lessons weighs: more for the small ones.
const LABELLED: [(&str, f32); 11] = [
    ("pan13", 1.5),
    ("books", 1.5),
    ("rewrite", 3.0),
    ("marathi", 2.0),
    ("model-rewrites", 5.0),
    ("spun", 0.5),
    ("one-sentence", 0.5),
    ("fragments", 0.7),
    ("patchwork", 1.0),
    ("on-topic", 1.0),
    ("marathi-hard", 1.0),
];

/// Folders of documents that are searched for in `wikipedia`, to teach what retrieval turns up by
/// chance or by topic. Each has a weight, and one document in so many is taken.
const UNRELATED: [(&str, f32, usize); 2] = [("honest/susp", 1.0, 1), ("wikipedia", 0.3, 10)];

/// Examples that are aligned with one lexicon, and whose lessons weigh the same.
pub struct Course {
    pub examples: Vec<Example>,
    pub lexicon: Lexicon,
    pub weight: f32,
}

pub fn load(data: &Path) -> Result<Vec<Course>> {
    let course = |examples, weight| Course { examples, lexicon: Lexicon::builtin(), weight };
    let mut courses = Vec::new();
    for (name, weight) in LABELLED {
        let mut examples = corpus::pairs(&data.join(name), false)?;
        if name == "model-rewrites" {
            // There are few of these, and each original is as good a rewrite of its rewrite.
            examples.extend(examples.iter().map(Example::mirrored).collect::<Vec<_>>());
        }
        courses.push(course(examples, weight));
    }

    let wikipedia = corpus::folder(&data.join("wikipedia"), |_| true)?;
    let retrieval = Retrieval::new(&wikipedia);
    for (name, weight, one_in) in UNRELATED {
        let documents = corpus::folder(&data.join(name), |name| !corpus::is_held_out(name))?;
        courses
            .push(course(retrieval.near_misses(documents.values().step_by(one_in), &[])?, weight));
    }
    let books = corpus::folder(&data.join("books/src"), |_| true)?;
    courses.push(course(Retrieval::new(&books).near_misses(books.values().step_by(2), &[])?, 2.0));

    // A full wordnet makes far more words synonyms by chance than the built-in table does.
    let wordnet =
        [("index_txt".to_owned(), fs::read(data.join("lexicons/marathiwn-1.3/index_txt"))?)];
    for name in ["marathi", "marathi-hard"] {
        let mut examples = corpus::pairs(&data.join(name), false)?;
        let sources = corpus::folder(&data.join(name).join("src"), |_| true)?;
        let documents =
            corpus::folder(&data.join(name).join("susp"), |name| !corpus::is_held_out(name))?;
        examples.extend(Retrieval::new(&sources).near_misses(documents.values(), &examples)?);
        let mut tables = Table::builtin();
        tables.push(Import::parse(&wordnet)?.table);
        courses.push(Course { examples, lexicon: Lexicon::from_tables(tables), weight: 1.5 });
    }
    Ok(courses)
}
