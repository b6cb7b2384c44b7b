//! `cribcheck query`.

use std::path::PathBuf;

use anyhow::ensure;
use cribcheck::engine::check::in_order;
use cribcheck::read::{self, Failure, Input};
use cribcheck::review::Submission;

use super::index_options::IndexOptions;
use super::job_options::JobOptions;
use super::{Outcome, ingest};

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, ZIP archives, JSON Lines files, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    index: IndexOptions,

    /// First bring the index up to date with these sources, creating it if need be
    #[arg(long, value_name = "PATH")]
    ingest: Vec<PathBuf>,

    #[command(flatten)]
    job: JobOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (checker, mut reading) = args.job.prepare(&[&args.paths[..], &args.ingest].concat())?;
    reading.skip.push(args.index.folder().to_owned());
    if let Some(model) = checker.settings.semantic.as_ref().filter(|_| !args.ingest.is_empty()) {
        args.index.open_or_create()?.adopt_model(model.identity())?;
    }
    let ingested = match args.ingest.is_empty() {
        true => Outcome::Done,
        false => ingest::bring_up_to_date(&args.index, &args.ingest, reading.clone())?,
    };
    let snapshot = args.index.open()?.snapshot()?;
    snapshot.ensure_not_empty()?;

    let report = args.job.output.report(&checker, snapshot.lexicon()?);
    let mut output = args.job.output.open(&report);
    let check = |input: Result<Input, Failure>| match input.and_then(Submission::read) {
        Ok(document) => {
            let findings = checker.query(&snapshot, args.job.check.described(document))?;
            anyhow::Ok(Ok(args.job.output.render(&report, &findings, true)))
        }
        Err(failure) => Ok(Err(failure)),
    };
    in_order(read::inputs(&args.paths, &reading), check, |checked| output.push(checked?))?;
    ensure!(output.has_results(), "there is no document to check in the paths given");
    Ok(output.finish()?.max(ingested))
}
