//! `cribcheck export`.

use std::io::{self, Write};
use std::path::PathBuf;

use cribcheck::text::printable;

use super::Outcome;
use super::index_options::IndexOptions;
use super::ingest::progress::{self, counted};

#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder; `cribcheck ingest DIR` restores it
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    #[command(flatten)]
    index: IndexOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let summary = args.index.open()?.export(&args.folder, progress::reporter())?;
    writeln!(
        io::stdout(),
        "Exported {}, {} and {} to {}",
        counted(summary.documents, "document"),
        counted(summary.revisions, "revision"),
        counted(summary.lexicons.len() as u64, "imported lexicon"),
        printable(&args.folder.to_string_lossy())
    )?;
    Ok(Outcome::Done)
}
