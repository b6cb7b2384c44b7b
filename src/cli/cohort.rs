//! `cribcheck cohort`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use cribcheck::engine::check::in_order;
use cribcheck::lexicon::Lexicon;
use cribcheck::read;
use cribcheck::report::Report;
use cribcheck::review::Submission;

use super::grouping::GroupBy;
use super::index_options::engine_at;
use super::job_options::JobOptions;
use super::output::{mostly_unread, name_failure};
use super::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, ZIP archives or JSON Lines files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Make one submission of each `folder`, or of the files in whose names a regular expression
    /// matches the same text
    #[arg(long, value_name = "folder|REGEX")]
    group_by: Option<GroupBy>,

    /// Check each submission against this index too
    #[arg(long, value_name = "INDEX")]
    index: Option<PathBuf>,

    #[command(flatten)]
    job: JobOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    ensure!(
        !args.job.output.is_redacted(),
        "a cohort's report names every member, so it cannot be redacted; use `compare --redact-sources` for one student"
    );
    let (checker, mut reading) = args.job.prepare(&args.paths)?;
    reading.skip.extend(args.index.clone());
    let snapshot = args.index.as_deref().map(|index| engine_at(index).snapshot()).transpose()?;
    snapshot.iter().try_for_each(|snapshot| snapshot.ensure_not_empty())?;

    let (mut files, mut failures) = (Vec::new(), Vec::new());
    let read = |input: Result<_, _>| input.and_then(Submission::read);
    in_order(read::inputs(&args.paths, &reading), read, |file| {
        match file {
            Ok(file) => files.push(file),
            Err(failure) => failures.push(failure),
        }
        anyhow::Ok(())
    })?;
    if let Some(group_by) = args.group_by.as_ref().filter(|_| !files.is_empty()) {
        files = group_by.join(&args.paths, files)?;
    }
    let submissions: Vec<_> =
        files.into_iter().map(|file| Arc::new(args.job.check.described(file))).collect();
    if submissions.len() < 2 {
        failures.iter().for_each(name_failure);
    }
    ensure!(
        submissions.len() >= 2,
        "a cohort needs two submissions, and there are {}",
        submissions.len()
    );
    let builtin = Lexicon::builtin();
    let (cohort, lexicon) = match &snapshot {
        Some(snapshot) => (checker.cohort_with_index(snapshot, &submissions)?, snapshot.lexicon()?),
        None => (checker.cohort(&builtin, &submissions)?, &builtin),
    };

    let mut report = Report { cohort: Some(&cohort), ..args.job.output.report(&checker, lexicon) };
    if let ([only], None) = (&args.paths[..], &snapshot) {
        report.folder = Some(read::id_of(only));
    }
    if !report.has_summary() {
        let (members, pairs) = (cohort.submissions, cohort.pairs.len());
        terminal::note(format_args!(
            "Compared {members} submissions; pairs that share a passage: {pairs}"
        ));
        cohort.warnings.iter().for_each(|w| terminal::note(format_args!("warning: {w}")));
    }
    let mut output = args.job.output.open(&report);
    failures.iter().for_each(|failure| output.skip(failure));
    for member in submissions.iter().filter(|member| member.is_mostly_unread()) {
        output.tell(&mostly_unread(member.id.clone()));
    }
    let render = |(findings, in_full)| args.job.output.render(&report, findings, in_full);
    in_order(report.cohort_findings(), render, |rendered| output.push(Ok(rendered)))?;
    output.finish()
}
