//! Flags that say what counts, shared by `query`, `compare` and `cohort`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use cribcheck::engine::check::Checker;
use cribcheck::read;
use cribcheck::review::{Period, Policy, Quotations, SourceFilter, Submission};
use cribcheck::text::Text;

use super::method_options::MethodOptions;

#[derive(clap::Args)]
#[command(next_help_heading = "What counts")]
pub struct CheckOptions {
    /// Leave out text that was handed out, such as a question sheet
    #[arg(long, value_name = "FILE")]
    template: Vec<PathBuf>,

    /// Leave out sources by id, file name, folder or glob, or by metadata as KEY=VALUE
    #[arg(long, value_name = "PATTERN")]
    exclude_source: Vec<String>,

    /// Count only sources from before DATE, by their date or else by when they were ingested
    #[arg(long, value_name = "DATE")]
    before: Option<Period>,

    /// Count quotations, which are otherwise left out
    #[arg(long)]
    include_quotations: bool,

    /// Count reference lists, which are otherwise left out
    #[arg(long)]
    include_references: bool,

    /// Apply a set of rules
    #[arg(long, value_name = "NAME")]
    preset: Option<Preset>,

    /// The document's author, so that the author's own sources are marked
    #[arg(long, value_name = "NAME")]
    author: Option<String>,

    /// The document's date, so that later sources are marked
    #[arg(long, value_name = "DATE", value_parser = checked_date)]
    date: Option<String>,

    #[command(flatten, next_help_heading = "Method")]
    method: MethodOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Preset {
    /// India's UGC regulations of 2018
    Ugc,
}

fn checked_date(written: &str) -> anyhow::Result<String> {
    written.parse::<Period>()?;
    Ok(written.to_owned())
}

impl CheckOptions {
    /// Also keeps the templates out of the folders that `reading` walks.
    pub fn checker(&self, reading: &mut read::Options) -> anyhow::Result<Checker> {
        let mut policy = match self.preset {
            Some(Preset::Ugc) => Policy::ugc(),
            None => Policy::default(),
        };
        if self.include_quotations {
            policy.quotations = Quotations::None;
        }
        policy.exclude_references = !self.include_references;
        policy.before = self.before.map(|period| period.first);
        for pattern in &self.exclude_source {
            policy.excluded_sources.push(source_filter(pattern)?);
        }
        for input in read::inputs(&self.template, reading) {
            let template = input.and_then(read::Input::read).context("cannot read the template")?;
            policy.template.add(&Text::new(template.text));
        }
        reading.skip.extend_from_slice(&self.template);
        Ok(Checker { settings: self.method.settings()?, policy })
    }

    /// `document` with what the flags say about it.
    pub fn described(&self, document: Submission) -> Submission {
        document.written(self.author.as_deref(), self.date.as_deref())
    }
}

/// A path such as `../drafts` is not part of any id until it has been resolved.
fn source_filter(pattern: &str) -> anyhow::Result<SourceFilter> {
    let path = Path::new(pattern);
    let is_path =
        path.has_root() || path.starts_with(".") || path.starts_with("..") || path.is_symlink();
    let pattern = if is_path { read::id_of(pattern) } else { pattern.to_owned() };
    pattern.parse().context("--exclude-source")
}
