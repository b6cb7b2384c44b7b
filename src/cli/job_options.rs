//! The flags that `query`, `compare` and `cohort` share.

use std::path::PathBuf;

use cribcheck::engine::check::Checker;
use cribcheck::read;

use super::check_options::CheckOptions;
use super::output::OutputOptions;
use super::read_options::ReadOptions;

#[derive(clap::Args)]
pub struct JobOptions {
    #[command(flatten)]
    read: ReadOptions,

    #[command(flatten)]
    pub output: OutputOptions,

    #[command(flatten)]
    pub check: CheckOptions,
}

impl JobOptions {
    /// How to check and how to read, once it is sure that the output spares `inputs`.
    pub fn prepare(&self, inputs: &[PathBuf]) -> anyhow::Result<(Checker, read::Options)> {
        let mut reading = self.read.options();
        let checker = self.check.checker(&mut reading)?;
        self.output.guard(inputs, &mut reading)?;
        Ok((checker, reading))
    }
}
