//! The child process in which binary formats are parsed.

use super::Outcome;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<Outcome> {
    cribcheck::read::run_worker()?;
    Ok(Outcome::Done)
}
