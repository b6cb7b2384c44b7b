//! Indexes the example sources, and checks the example essay against them.
//!
//!     cargo run --example check_essay

use std::error::Error;

use cribcheck::engine::check::Checker;
use cribcheck::engine::{Engine, IngestOptions};
use cribcheck::read;
use cribcheck::review::Submission;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let (engine, _) = Engine::open_or_create(folder.path().join("index"))?;
    let options = read::Options::default();
    let sources = read::inputs(&["examples/sources"], &options);
    engine.ingest(sources, &IngestOptions::default(), |_| {})?;

    let essay = Submission::read(read::one("examples/essay.txt", &options)?)?;
    let findings = Checker::default().query(&*engine.snapshot()?, essay)?;

    println!("{:.1}% similar", findings.similarity() * 100.0);
    for found in findings.matches.iter().filter(|found| found.excluded.is_none()) {
        println!("\n{:?} at {}, from {}", found.kind, found.place, findings.source(found).id);
        println!("Essay:  {}", findings.excerpt(found));
        println!("Source: {}", found.source_excerpt().unwrap_or_default());
    }
    Ok(())
}
