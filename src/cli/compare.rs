//! `cribcheck compare`.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use cribcheck::engine::check::Checker;
use cribcheck::lexicon::Lexicon;
use cribcheck::read;
use cribcheck::report::Format;
use cribcheck::review::Submission;
use rustc_hash::FxHashSet;

use super::Outcome;
use super::job_options::JobOptions;
use super::lexicon_options::LexiconOptions;

#[derive(clap::Args)]
pub struct Args {
    /// The document to check
    #[arg(required_unless_present = "pairs", conflicts_with = "pairs")]
    suspicious: Option<PathBuf>,

    /// The document that it may have drawn on
    #[arg(required_unless_present = "pairs")]
    source: Option<PathBuf>,

    /// Compare many pairs: each line names a suspicious file and a source
    #[arg(long, value_name = "FILE")]
    pairs: Option<PathBuf>,

    /// The folder of the suspicious files in --pairs
    #[arg(long, value_name = "DIR", requires = "pairs")]
    suspicious_dir: Option<PathBuf>,

    /// The folder of the sources in --pairs
    #[arg(long, value_name = "DIR", requires = "pairs")]
    source_dir: Option<PathBuf>,

    #[command(flatten)]
    lexicon: LexiconOptions,

    #[command(flatten)]
    job: JobOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let pairs = match &args.pairs {
        Some(file) => listed_pairs(file, &args)?,
        None => Vec::from_iter(args.suspicious.clone().zip(args.source.clone())),
    };
    let inputs =
        [&args.suspicious, &args.source, &args.pairs, &args.suspicious_dir, &args.source_dir];
    let (checker, mut reading) =
        args.job.prepare(&Vec::from_iter(inputs.into_iter().flatten().cloned()))?;
    reading.skip.clear();

    args.lexicon.with(|lexicon| compare(&args, &pairs, &checker, lexicon, &reading))?
}

fn compare(
    args: &Args,
    pairs: &[(PathBuf, PathBuf)],
    checker: &Checker,
    lexicon: &Lexicon,
    reading: &read::Options,
) -> anyhow::Result<Outcome> {
    let report = args.job.output.report(checker, lexicon);
    let is_recorded = report.format == Format::Html || pairs.len() == 1;
    let suspicious: FxHashSet<_> = pairs.iter().map(|pair| pair.0.as_os_str()).collect();
    let read = |path: &Path| {
        let input = read::one(path, reading)?;
        match suspicious.contains(path.as_os_str()) {
            true if is_recorded => {
                Submission::read(input).map(|file| args.job.check.described(file))
            }
            true => Submission::read_unhashed(input).map(|file| args.job.check.described(file)),
            false => Submission::read_unhashed(input),
        }
    };
    let render = |findings| args.job.output.render(&report, &findings, true);
    let mut output = args.job.output.open(&report);
    checker.compare_pairs(lexicon, pairs, read, render, |result| output.push(result))?;
    output.finish()
}

/// Two names a line, apart by a tab, or by spaces if neither name holds one.
fn listed_pairs(file: &Path, args: &Args) -> anyhow::Result<Vec<(PathBuf, PathBuf)>> {
    let mut input = read::one(file, &read::Options::default()).context("cannot read --pairs")?;
    let (list, _, _) = encoding_rs::UTF_8.decode(input.bytes().context("cannot read --pairs")?);
    let inside =
        |folder: &Option<PathBuf>, name: &str| folder.clone().unwrap_or_default().join(name);
    let mut pairs = Vec::new();
    for (number, line) in (1..).zip(list.replace("\r\n", "\n").split(['\n', '\r'])) {
        let separator = if line.trim().contains('\t') { '\t' } else { ' ' };
        let names: Vec<_> =
            line.split(separator).map(str::trim).filter(|n| !n.is_empty()).collect();
        match names[..] {
            [] => {}
            [suspicious, source] => pairs
                .push((inside(&args.suspicious_dir, suspicious), inside(&args.source_dir, source))),
            _ => bail!(
                "{}, line {number}: expected two file names; put a tab between names that hold spaces",
                file.display()
            ),
        }
    }
    ensure!(!pairs.is_empty(), "{} lists no pairs", file.display());
    Ok(pairs)
}
