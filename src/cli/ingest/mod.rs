//! `cribcheck ingest`.

mod manifest;
pub mod progress;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cribcheck::engine::{self, Change, Engine, IngestEvent, IngestOptions, IngestSummary};
use cribcheck::read;

use super::index_options::IndexOptions;
use super::read_options::ReadOptions;
use super::semantic_options::SemanticOptions;
use super::{Outcome, terminal};
use manifest::Manifest;
pub use manifest::parse_field;
use progress::{Interrupt, counted};

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, archives, JSON Lines files, an export to restore, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    index: IndexOptions,

    /// Record a field for every document, such as author=NAME or date=2024-05-31
    #[arg(long, value_name = "FIELD=VALUE", value_parser = parse_field)]
    meta: Vec<(String, String)>,

    /// A CSV file of metadata: a column "path" or "id", and one for each field
    #[arg(long, value_name = "CSV")]
    manifest: Option<PathBuf>,

    /// Erase the earlier revisions of these documents, and overwrite their metadata
    #[arg(long)]
    replace: bool,

    #[command(flatten)]
    read: ReadOptions,

    #[command(flatten)]
    semantic: SemanticOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut reading = args.read.options();
    reading.skip.extend(args.manifest.clone());
    let paths: Vec<_> = args.paths.iter().map(PathBuf::as_path).collect();
    let manifest = args.manifest.map(|path| Manifest::read(&path, &paths)).transpose()?;
    let metadata = args.meta.into_iter().collect();
    let options = IngestOptions { metadata, replace: args.replace, ..IngestOptions::default() };
    if let Some(model) = args.semantic.identity()? {
        args.index.open_or_create()?.adopt_model(&model)?;
    }
    let (summary, line) = ingest(&args.index, &args.paths, reading, options, manifest)?;
    // The outcome matters more than a reader that has gone away.
    let _ = writeln!(io::stdout(), "{line}");
    Ok(outcome(&summary))
}

/// Ingests `paths` on behalf of another command, so nothing goes to stdout.
pub fn bring_up_to_date(
    index: &IndexOptions,
    paths: &[PathBuf],
    reading: read::Options,
) -> anyhow::Result<Outcome> {
    let (summary, line) = ingest(index, paths, reading, IngestOptions::default(), None)?;
    anyhow::ensure!(!summary.is_stopped, "stopped before the index was up to date");
    terminal::note(line);
    Ok(outcome(&summary))
}

fn outcome(summary: &IngestSummary) -> Outcome {
    if summary.failed > 0 || summary.is_stopped { Outcome::Failed } else { Outcome::Done }
}

/// What was done, and a line that says so.
fn ingest(
    index: &IndexOptions,
    paths: &[PathBuf],
    mut reading: read::Options,
    options: IngestOptions,
    manifest: Option<Manifest>,
) -> anyhow::Result<(IngestSummary, String)> {
    let engine = index.open_or_create()?;
    reading.skip.push(index.folder().to_owned());
    let interrupt = Interrupt::catch();
    let options = IngestOptions { retry_unread: reading.ocr, stop: interrupt.0.clone(), ..options };
    let bar = progress::bar(|| read::total_size(paths, &reading));
    let mut progress = |event: IngestEvent<'_>| match event {
        IngestEvent::Advanced(bytes) => bar.inc(bytes),
        IngestEvent::Failed(failure) if failure.is_passed_over() => {
            bar.suspend(|| terminal::note(failure))
        }
        IngestEvent::Failed(failure) => bar.suspend(|| terminal::error(failure)),
        IngestEvent::Stored { id, change: Change::Added | Change::Revised, revision } => {
            for problem in &revision.reading.problems {
                bar.suspend(|| terminal::note(format_args!("warning: {id}: {problem}")));
            }
        }
        IngestEvent::Stored { .. } | IngestEvent::Committed => {}
    };

    let (exports, files): (Vec<_>, Vec<_>) =
        paths.iter().cloned().partition(|path| engine::is_export(path));
    let mut summaries = Vec::new();
    for export in &exports {
        summaries.push(engine.restore(export, &options.stop, &mut progress)?);
    }
    let mut manifest = manifest.unwrap_or_default();
    if !files.is_empty() {
        let inputs = read::inputs(&files, &reading).map(|mut input| {
            input.iter_mut().for_each(|input| manifest.label(input));
            input
        });
        summaries.push(engine.ingest(inputs, &options, &mut progress)?);
    }
    bar.finish_and_clear();

    let mut summary = summaries.pop().unwrap_or_default();
    for other in summaries {
        summary.added += other.added;
        summary.unchanged += other.unchanged;
        summary.revised += other.revised;
        summary.is_stopped |= other.is_stopped;
    }
    advise(&summary, &manifest, index.folder());
    let line = describe(&summary, &engine)?;
    Ok((summary, line))
}

fn describe(summary: &IngestSummary, engine: &Engine) -> anyhow::Result<String> {
    let IngestSummary { added, unchanged, revised, failed, .. } = summary;
    let held = counted(engine.snapshot()?.status().summary.documents, "document");
    Ok(format!(
        "{added} added, {unchanged} unchanged, {revised} revised, {failed} failed; the index holds {held}"
    ))
}

fn advise(summary: &IngestSummary, manifest: &Manifest, index: &Path) {
    if summary.is_stopped {
        return terminal::note(
            "Stopped. What was read is stored; run the command again to carry on.",
        );
    }
    for name in manifest.unused() {
        terminal::note(format_args!("warning: the manifest's row for {name} matches no document"));
    }
    if summary.kept_metadata > 0 {
        let documents = counted(summary.kept_metadata, "unchanged document");
        terminal::note(format_args!(
            "{documents} kept the metadata stored earlier; --replace overwrites it"
        ));
    }
    if let Some(moved) = &summary.moved {
        let [index, from, to] = [&*index.to_string_lossy(), &moved.from, &moved.to].map(quoted);
        terminal::note(format_args!(
            "The same text is stored under {from}, which no longer exists. If it has moved, run: \
             cribcheck relocate --index {index} {from} {to}"
        ));
    }
}

/// A word that stays one word, and runs nothing, when it is pasted into a shell.
fn quoted(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
