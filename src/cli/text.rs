//! `cribcheck text`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use cribcheck::read;
use cribcheck::text::printable;

use super::read_options::ReadOptions;
use super::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// A file, a member such as 'class.zip!/essay.pdf', or - for standard input
    file: PathBuf,

    #[command(flatten)]
    read: ReadOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let document = read::one(&args.file, &args.read.options())?.read()?;
    let mut stdout = io::stdout().lock();
    if stdout.is_terminal() {
        for line in document.text.lines() {
            writeln!(stdout, "{}", printable(&line.replace('\t', " ")))?;
        }
    } else {
        stdout.write_all(document.text.as_bytes())?;
    }
    stdout.flush()?;
    for warning in document.reading.problems.iter().chain(&document.reading.disguises) {
        terminal::note(format_args!("warning: {warning}"));
    }
    Ok(Outcome::Done)
}
