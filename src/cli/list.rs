//! `cribcheck list`.

use std::io::{self, BufWriter, Write};

use cribcheck::index::{Entry, Revision};
use cribcheck::text::printable;

use super::Outcome;
use super::index_options::IndexOptions;

/// How a command that looks after an index prints.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    index: IndexOptions,

    /// Add the latest revision's number, day of ingest, word count and metadata, after tabs
    #[arg(long, short)]
    long: bool,

    /// List only the sources that failed or were read in part, each with the cause
    #[arg(long)]
    problems: bool,

    /// With json, each line holds all of a document's revisions
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let snapshot = args.index.open()?.snapshot()?;
    let mut out = BufWriter::new(io::stdout().lock());
    for entry in snapshot.entries(None) {
        let entry = entry?;
        let is_listed = if args.problems {
            entry.problems().next().is_some()
        } else {
            entry.latest().is_some()
        };
        if is_listed {
            writeln!(out, "{}", line(&entry, &args)?)?;
        }
    }
    out.flush()?;
    Ok(Outcome::Done)
}

fn line(entry: &Entry, args: &Args) -> anyhow::Result<String> {
    if args.format == Format::Json {
        return Ok(serde_json::to_string(entry)?);
    }
    let mut columns = vec![entry.id.clone()];
    columns.extend(entry.latest().filter(|_| args.long).into_iter().flat_map(details));
    if args.problems {
        let state = match (&entry.failure, entry.latest()) {
            (None, _) => "partial",
            (Some(_), None) => "failed",
            (Some(_), Some(_)) => "failed, earlier text kept",
        };
        columns.extend([state.to_owned(), entry.problems().collect::<Vec<_>>().join("; ")]);
    }
    Ok(columns.iter().map(|column| printable(column)).collect::<Vec<_>>().join("\t"))
}

fn details(revision: &Revision) -> impl Iterator<Item = String> {
    let facts = [
        format!("revision {}", revision.number),
        revision.ingested.strftime("%F").to_string(),
        format!("{} words", revision.words),
    ];
    facts
        .into_iter()
        .chain(revision.metadata.iter().map(|(field, value)| format!("{field}={value}")))
}
