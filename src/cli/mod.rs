//! Arguments into engine calls, one file a command.

mod check_options;
mod cohort;
mod compare;
mod evaluate;
mod explain;
mod export;
mod grouping;
mod index_options;
mod ingest;
mod job_options;
mod lexicon;
mod lexicon_options;
mod list;
mod manual;
mod method_options;
mod output;
mod query;
mod read_options;
mod rebuild;
mod relocate;
mod remove;
mod semantic_options;
mod serve;
mod stats;
mod terminal;
mod text;
mod train;
mod verify;
mod worker;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Find which passages of a document came from where, even when reworded.
#[derive(Parser)]
#[command(name = "cribcheck", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Add files and folders to an index, creating it if need be
    Ingest(ingest::Args),
    /// Check documents against an index; stores nothing
    Query(query::Args),
    /// Check one document against one source, without an index
    Compare(compare::Args),
    /// Check every file against every other, and rank the pairs
    Cohort(cohort::Args),
    /// List the documents in an index
    List(list::Args),
    /// Remove documents from an index
    Remove(remove::Args),
    /// Rename the ids under a folder that has moved
    Relocate(relocate::Args),
    /// Show what an index holds
    Stats(stats::Args),
    /// Check an index for damage
    Verify(verify::Args),
    /// Rebuild an index from its stored text
    Rebuild(rebuild::Args),
    /// Write out everything that an index holds
    Export(export::Args),
    /// Print the text that a file's offsets refer to
    Text(text::Args),
    /// Look up words, and manage imported synonym tables
    Lexicon(lexicon::Args),
    /// Show the word-by-word working for two sentences
    Explain(explain::Args),
    /// Score detected passages against labelled ones
    Evaluate(evaluate::Args),
    /// Fit a Naive Bayes model
    Train(train::Args),
    /// Serve the HTTP API and the web page
    Serve(serve::Args),
    /// Print a completion script for a shell
    Completions(manual::CompletionsArgs),
    /// Print the manual page
    Man,
    #[command(hide = true)]
    ReadWorker(worker::Args),
}

/// How a command ended, from best to worst; the value is the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Done = 0,
    /// A document was more similar than `--fail-above` allows.
    AboveLimit = 1,
    /// Something failed, and has been named on stderr.
    Failed = 2,
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let outcome = run(Cli::parse().command).unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return Outcome::Done;
        }
        terminal::error(format_args!("{error:#}"));
        Outcome::Failed
    });
    ExitCode::from(outcome as u8)
}

fn run(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::Ingest(args) => ingest::run(args),
        Command::Query(args) => query::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Cohort(args) => cohort::run(args),
        Command::List(args) => list::run(args),
        Command::Remove(args) => remove::run(args),
        Command::Relocate(args) => relocate::run(args),
        Command::Stats(args) => stats::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Rebuild(args) => rebuild::run(args),
        Command::Export(args) => export::run(args),
        Command::Text(args) => text::run(args),
        Command::Lexicon(args) => lexicon::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Evaluate(args) => evaluate::run(args),
        Command::Train(args) => train::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Completions(args) => manual::completions(args),
        Command::Man => manual::man_page(),
        Command::ReadWorker(args) => worker::run(args),
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
