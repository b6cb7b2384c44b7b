//! `cribcheck relocate`.

use std::io::{self, Write};

use clap::builder::NonEmptyStringValueParser;
use cribcheck::engine::Relocation;
use cribcheck::read;
use cribcheck::text::printable;

use super::Outcome;
use super::index_options::IndexOptions;
use super::ingest::progress::counted;

#[derive(clap::Args)]
pub struct Args {
    /// Where the folder or file was
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    old: String,

    /// Where it is now
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    new: String,

    #[command(flatten)]
    index: IndexOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let engine = args.index.open()?;
    let to = read::id_of(&args.new);
    // As written first: a path from another computer means nothing here, and a link may have
    // been left where the folder was.
    let as_written = std::path::absolute(&args.old)?.to_string_lossy().into_owned();
    let mut spellings = vec![args.old.clone(), as_written, read::id_of(&args.old)];
    spellings.dedup();
    for from in spellings {
        let count = engine.relocate(&Relocation { from, to: to.clone() })?;
        if count > 0 {
            let documents = counted(count as u64, "document");
            writeln!(io::stdout(), "Relocated {documents} to {}", printable(&to))?;
            return Ok(Outcome::Done);
        }
    }
    anyhow::bail!("no id in the index lies under {}; `cribcheck list` shows the ids", args.old)
}
