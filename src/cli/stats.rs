//! `cribcheck stats`.

use std::io::{self, Write};

use cribcheck::text::printable;
use indicatif::{DecimalBytes, HumanCount};

use super::Outcome;
use super::index_options::IndexOptions;
use super::list::Format;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    index: IndexOptions,

    /// How to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let stats = args.index.open()?.snapshot()?.stats()?;
    let mut out = io::stdout().lock();
    if args.format == Format::Json {
        writeln!(out, "{}", serde_json::to_string(&stats)?)?;
        return Ok(Outcome::Done);
    }
    let summary = &stats.status.summary;
    let count = |count| HumanCount(count).to_string();
    let mut lexicons = vec!["built-in"];
    lexicons.extend(summary.lexicons.iter().map(|lexicon| lexicon.name.as_str()));
    let rows = [
        ("Index", stats.status.location.clone()),
        ("Format", stats.format.to_string()),
        ("Generation", format!("{}, commit {}", stats.status.generation, stats.status.commit)),
        ("Documents", count(summary.documents)),
        ("Revisions", count(summary.revisions)),
        ("Unreadable sources", count(summary.unread)),
        ("Words", count(summary.words)),
        ("Text", DecimalBytes(summary.text_bytes).to_string()),
        ("Chunks", count(stats.chunks)),
        ("Segments", stats.segments.to_string()),
        ("Lexicons", lexicons.join(", ")),
        ("Semantic model", summary.model.as_ref().map_or("none".into(), ToString::to_string)),
        ("Size", DecimalBytes(stats.sizes.iter().map(|(_, bytes)| bytes).sum()).to_string()),
    ];
    for (name, value) in rows {
        writeln!(out, "{name:<23}{}", printable(&value))?;
    }
    for (name, bytes) in stats.sizes {
        writeln!(out, "  {name:<21}{}", DecimalBytes(bytes))?;
    }
    Ok(Outcome::Done)
}
