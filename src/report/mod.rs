//! Findings into text, JSON, CSV, HTML and PAN's XML.
//!
//! [`Report::entry`] does the work for one document, on any thread; a [`Writer`] strings the
//! entries together.

mod csv;
pub(crate) mod html;
pub mod json;
mod marks;
mod pan;
mod summary;
#[cfg(test)]
mod tests;
mod text;
mod wording;
mod wrap;

use std::io::{self, Write};

use jiff::Timestamp;

pub use pan::file_name as pan_file_name;

use crate::lexicon::Lexicon;
use crate::read::Failure;
use crate::review::{Cohort, Findings};
use summary::{Row, Summary};

/// The program and its version, as reports record them.
const GENERATOR: &str = concat!("cribcheck ", env!("CARGO_PKG_VERSION"));

/// A kind of report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// For a terminal.
    Text,
    /// JSON Lines: one object a document, or a pair.
    Json,
    /// For a spreadsheet: one row a passage, or a cohort's pair.
    Csv,
    /// One interactive page that needs no other file.
    Html,
    /// The XML of the PAN text alignment task.
    Pan,
}

/// How findings are presented.
#[derive(Clone, Debug)]
pub struct Report<'a> {
    /// The kind of report.
    pub format: Format,
    /// Tells which words are synonyms.
    pub lexicon: &'a Lexicon,
    /// How the check was set up, for the record: names and values.
    pub settings: Vec<(&'static str, String)>,
    /// When the check was made.
    pub time: Timestamp,
    /// A folder or archive that text and HTML leave off the front of ids.
    pub folder: Option<String>,
    /// The columns that text may fill.
    pub width: usize,
    /// Whether text is styled with terminal escapes.
    pub colour: bool,
    /// The cohort whose findings the entries are, if they are.
    pub cohort: Option<&'a Cohort>,
}

/// One document's part of a report.
#[derive(Debug)]
pub struct Entry {
    body: Vec<u8>,
    /// Only for the formats that end with a summary.
    row: Option<Row>,
}

impl<'a> Report<'a> {
    /// A report dated now, 80 columns wide and without colour.
    pub fn new(format: Format, lexicon: &'a Lexicon) -> Self {
        Self {
            format,
            lexicon,
            settings: Vec::new(),
            time: Timestamp::now(),
            folder: None,
            width: 80,
            colour: false,
            cohort: None,
        }
    }

    /// The whole report on one document.
    pub fn render(&self, findings: &Findings) -> io::Result<Vec<u8>> {
        let mut writer = self.writer(Vec::new());
        writer.push(self.entry(findings)?)?;
        writer.finish()
    }

    /// Renders one document's part.
    pub fn entry(&self, findings: &Findings) -> io::Result<Entry> {
        let mut body = Vec::new();
        match self.format {
            Format::Text => text::entry(&mut body, self, findings)?,
            Format::Html => html::entry(&mut body, self, findings)?,
            Format::Json => json::entry(&mut body, findings)?,
            Format::Csv => csv::entry(&mut body, self, findings)?,
            Format::Pan => pan::entry(&mut body, findings)?,
        }
        Ok(Entry { body, ..self.brief_entry(findings) })
    }

    /// A part that only appears in the summary, for the long tail of a large cohort.
    pub fn brief_entry(&self, findings: &Findings) -> Entry {
        Entry { body: Vec::new(), row: self.has_summary().then(|| Row::of(self, findings)) }
    }

    /// The findings of the report's cohort, each with whether it gets a full [entry](Report::entry)
    /// or a brief one.
    pub fn cohort_findings(&self) -> impl Iterator<Item = (&'a Findings, bool)> + use<'a> {
        let in_full = match self.format {
            Format::Text => 5,
            Format::Html => 300,
            Format::Json | Format::Csv | Format::Pan => usize::MAX,
        };
        let lists = self.cohort.into_iter().flat_map(|cohort| [&cohort.pairs, &cohort.indexed]);
        lists.flat_map(move |list| list.iter().zip((0..).map(move |rank: usize| rank < in_full)))
    }

    /// Whether the format is one for people, which sums up a batch.
    pub fn has_summary(&self) -> bool {
        matches!(self.format, Format::Text | Format::Html)
    }

    /// Starts the report. Nothing is written before the first entry.
    pub fn writer<W: Write>(&self, out: W) -> Writer<'_, W> {
        Writer { report: self, out, held: Vec::new(), entries: 0, summary: Summary::default() }
    }

    /// An id as people are shown it.
    fn short<'id>(&self, id: &'id str) -> &'id str {
        let inside = |folder: &String| {
            id.strip_prefix(folder)?.trim_start_matches('!').strip_prefix(['/', '\\'])
        };
        self.folder.as_ref().and_then(inside).unwrap_or(id)
    }
}

/// A report that is being written.
pub struct Writer<'a, W> {
    report: &'a Report<'a>,
    out: W,
    /// Entries that cannot be written until more is known.
    held: Vec<Vec<u8>>,
    entries: usize,
    summary: Summary,
}

impl<W: Write> Writer<'_, W> {
    /// Adds a document's part.
    pub fn push(&mut self, Entry { body, row }: Entry) -> io::Result<()> {
        self.summary.scope = self.summary.scope.take().or_else(|| row.as_ref()?.index.clone());
        self.summary.rows.extend(row.map(|row| Row { is_detailed: !body.is_empty(), ..row }));
        if self.entries == 0 {
            self.start()?;
        }
        self.entries += 1;
        match (self.report.format, self.entries) {
            (Format::Html, _) | (Format::Pan, 1) => self.held.push(body),
            (Format::Pan, 2) => {
                self.out.write_all(&[pan::OPEN_BATCH, &self.held.remove(0), &body].concat())?
            }
            _ => self.out.write_all(&body)?,
        }
        Ok(())
    }

    /// Records a file that was not checked, for the summary.
    pub fn skip(&mut self, failure: &Failure) {
        let id = self.report.short(&failure.id).to_owned();
        self.summary.unchecked.push((id, failure.error.to_string()));
    }

    /// Ends the report, and gives back where it was written. If no document was checked, nothing
    /// is written, so that nothing can be taken for an all-clear.
    pub fn finish(mut self) -> io::Result<W> {
        if self.entries == 0 {
            if self.report.cohort.is_none() {
                return Ok(self.out);
            }
            self.start()?;
        }
        match (self.report.format, self.entries) {
            (Format::Text, _) => text::finish(&mut self.out, self.report, &self.summary)?,
            (Format::Html, _) => html::page(&mut self.out, self.report, &self.summary, &self.held)?,
            (Format::Pan, 0) => {
                self.out.write_all(&[pan::OPEN_BATCH, pan::CLOSE_BATCH].concat())?
            }
            (Format::Pan, 1) => self.out.write_all(&self.held[0])?,
            (Format::Pan, _) => self.out.write_all(pan::CLOSE_BATCH)?,
            (Format::Json | Format::Csv, _) => {}
        }
        self.out.flush()?;
        Ok(self.out)
    }

    fn start(&mut self) -> io::Result<()> {
        match self.report.format {
            Format::Text => text::start(&mut self.out, self.report),
            Format::Csv => csv::start(&mut self.out, self.report.cohort.is_some()),
            Format::Pan => self.out.write_all(pan::PROLOGUE),
            Format::Json | Format::Html => Ok(()),
        }
    }
}
