//! Measures ingest, rebuild and query at scale, and prints Markdown rows.
//!
//! `cargo bench --bench scale -- DATA [--only writes|growth] [--steps N]`

mod generate;
mod growth;
mod measure;
mod writes;

use std::fs;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Args {
    /// The folder of unpacked corpora
    #[arg(default_value = "target/data")]
    data: PathBuf,

    /// Run only this part
    #[arg(long)]
    only: Option<Part>,

    /// Steps of 20 MB by which the large index grows
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    steps: u64,

    /// Make the indexes in this new folder, and keep them
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,

    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Writes,
    Growth,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    if !args.bench {
        // `cargo test --all-targets` runs this too.
        return Ok(());
    }
    let temporary = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let work = args.keep.unwrap_or_else(|| temporary.path().join("work"));
    fs::create_dir(&work)?;
    println!("| Measure | Result | Target |\n|---|---|---|");
    if args.only != Some(Part::Growth) {
        writes::run(&args.data, &work)?;
    }
    if args.only != Some(Part::Writes) {
        growth::run(&args.data, &work, args.steps)?;
    }
    Ok(())
}
