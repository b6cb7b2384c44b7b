//! `cribcheck remove`.

use std::io::{self, Write};
use std::path::Path;

use cribcheck::engine::{RemoveOptions, Removed, Selection};
use cribcheck::read;
use cribcheck::text::printable;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::index_options::IndexOptions;
use super::ingest::parse_field;
use super::{Outcome, terminal};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("selection").required(true).multiple(true))]
pub struct Args {
    /// Ids as `list` prints them, or paths
    #[arg(value_name = "ID", group = "selection")]
    ids: Vec<String>,

    #[command(flatten)]
    index: IndexOptions,

    /// Only documents inside this folder or archive
    #[arg(long, value_name = "FOLDER", group = "selection", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    under: Option<String>,

    /// Only revisions that have this metadata
    #[arg(long, visible_alias = "where", value_name = "FIELD=VALUE", value_parser = parse_field, group = "selection")]
    meta: Vec<(String, String)>,

    /// Only revisions ingested before this day (YYYY-MM-DD, UTC)
    #[arg(long, value_name = "DATE", group = "selection")]
    ingested_before: Option<Date>,

    /// Change nothing, and list what would go
    #[arg(long)]
    dry_run: bool,

    /// Return quickly, and leave erasing the text to a later merge, removal or rebuild
    #[arg(long)]
    defer: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let engine = args.index.open()?;
    let mut selection = Selection { under: args.under.map(read::id_of), ..Selection::default() };
    let snapshot = engine.snapshot()?;
    for id in args.ids {
        let is_as_written = snapshot.entry(&id)?.is_some() || id.is_empty();
        selection.ids.push(if is_as_written { id } else { read::id_of(id) });
    }
    drop(snapshot);
    for (field, value) in args.meta {
        let other = selection.metadata.insert(field.clone(), value);
        anyhow::ensure!(other.is_none(), "{field} is given twice; remove one value at a time");
    }
    let midnight = |day: Date| TimeZone::UTC.to_timestamp(day.into());
    selection.ingested_before = args.ingested_before.map(midnight).transpose()?;

    let removal =
        engine.remove(&selection, RemoveOptions { dry_run: args.dry_run, defer: args.defer })?;
    for id in &removal.not_found {
        let advice = if Path::new(id).is_dir() {
            "--under selects a folder"
        } else {
            "`cribcheck list` shows the ids"
        };
        terminal::error(format_args!("{id} is not in the index; {advice}"));
    }
    if removal.removed.is_empty() && removal.not_found.is_empty() {
        terminal::note("No document matches.");
    }
    for copy in &removal.kept_copies {
        terminal::note(format_args!(
            "warning: {copy} keeps a damaged index that may hold the text; delete that folder too"
        ));
    }
    let (verb, mut out) =
        (if args.dry_run { "Would remove" } else { "Removed" }, io::stdout().lock());
    for removed in &removal.removed {
        writeln!(out, "{verb} {}", printable(&describe(removed)))?;
    }
    Ok(if removal.not_found.is_empty() { Outcome::Done } else { Outcome::Failed })
}

fn describe(removed: &Removed) -> String {
    let mut line = removed.id.clone();
    if removed.revisions_left > 0 {
        let numbers: Vec<_> = removed.revisions.iter().map(u32::to_string).collect();
        line += &match numbers.is_empty() {
            true => " (only the record of its failure)".to_owned(),
            false => format!(" (only revision {})", numbers.join(", ")),
        };
    }
    if !removed.still_held_by.is_empty() {
        let holders: Vec<_> = removed.still_held_by.iter().map(String::as_str).collect();
        line += &format!("; the same text is still held by {}", holders.join(", "));
    }
    line
}
