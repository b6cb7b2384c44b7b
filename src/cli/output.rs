//! Where findings go, and the exit code that they earn.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, bail};
use cribcheck::engine::check::Checker;
use cribcheck::lexicon::Lexicon;
use cribcheck::read::{self, Failure};
use cribcheck::report::{self, Entry, Format, Report, Writer};
use cribcheck::review::Findings;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rustc_hash::FxHashSet;

use super::{Outcome, terminal};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// The kind of report [default: by the extension of --output, or else text]
    #[arg(long, value_name = "FORMAT")]
    format: Option<FormatName>,

    /// Write the report here; with --format pan, a folder gets one file for each result
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,

    /// Leave the names and text of sources out, for a copy that is given to a student
    #[arg(long)]
    redact_sources: bool,

    /// Exit with 1 if a document is more similar than this
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_above: Option<f64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    Text,
    Json,
    Csv,
    Html,
    Pan,
}

fn percentage(written: &str) -> anyhow::Result<f64> {
    let number = written.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).context("give a number from 0 to 100")
}

/// One result, rendered on the thread that found it.
pub struct Rendered {
    part: io::Result<Part>,
    is_above_limit: bool,
    /// The id of a document that is reported, though most of it could not be read.
    mostly_unread: Option<String>,
}

enum Part {
    Entry(Entry),
    /// A whole report, with the name of its file.
    File(String, Vec<u8>),
}

impl OutputOptions {
    pub fn format(&self) -> Format {
        let extension = self.output.as_ref().and_then(|path| path.extension()?.to_str());
        match (self.format, extension.map(str::to_ascii_lowercase).as_deref()) {
            (Some(FormatName::Json), _) | (None, Some("json" | "jsonl")) => Format::Json,
            (Some(FormatName::Csv), _) | (None, Some("csv")) => Format::Csv,
            (Some(FormatName::Html), _) | (None, Some("html" | "htm")) => Format::Html,
            (Some(FormatName::Pan), _) | (None, Some("xml")) => Format::Pan,
            _ => Format::Text,
        }
    }

    pub fn is_redacted(&self) -> bool {
        self.redact_sources
    }

    /// Keeps the report out of what is read, and refuses to write it over one of `inputs` or a
    /// template.
    pub fn guard(&self, inputs: &[PathBuf], reading: &mut read::Options) -> anyhow::Result<()> {
        let Some(path) = &self.output else { return Ok(()) };
        let id = read::id_of(path);
        let is_input = inputs
            .iter()
            .chain(&reading.skip)
            .any(|input| Path::new(&id).starts_with(read::id_of(input)));
        if is_input
            && path.is_file()
            && !read::is_own_report(&fs::read(path)?)
            && path.metadata()?.len() > 0
        {
            bail!("{} is one of the documents; give --output another name", path.display());
        }
        reading.skip.push(path.clone());
        Ok(())
    }

    pub fn report<'a>(&self, checker: &Checker, lexicon: &'a Lexicon) -> Report<'a> {
        let mut report = Report::new(self.format(), lexicon);
        if report.has_summary() {
            report.settings = checker.describe(self.redact_sources);
            report.folder = Some(read::id_of("."));
        }
        if report.format == Format::Text && self.output.is_none() {
            let columns = terminal_size::terminal_size_of(io::stdout());
            report.width = columns.map_or(100, |(width, _)| usize::from(width.0).clamp(30, 160));
            report.colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        }
        report
    }

    pub fn render(&self, report: &Report, findings: &Findings, in_full: bool) -> Rendered {
        let mut findings = Cow::Borrowed(findings);
        if self.redact_sources {
            findings.to_mut().redact(|_| true);
        }
        let part = match self.pan_folder() {
            Some(_) => report
                .render(&findings)
                .map(|xml| Part::File(report::pan_file_name(&findings), xml)),
            None if in_full => report.entry(&findings).map(Part::Entry),
            None => Ok(Part::Entry(report.brief_entry(&findings))),
        };
        let exceeds =
            |limit| f64::from(findings.matched_words) * 100.0 > limit * f64::from(findings.words);
        let mostly_unread =
            findings.document.is_mostly_unread().then(|| findings.document.id.clone());
        Rendered { part, is_above_limit: self.fail_above.is_some_and(exceeds), mostly_unread }
    }

    pub fn open<'a>(&'a self, report: &'a Report) -> Output<'a> {
        let destination: Box<dyn Write> = match &self.output {
            Some(path) => Box::new(LateFile { path: path.clone(), file: None }),
            None => Box::new(io::stdout()),
        };
        Output {
            options: self,
            writer: report.writer(BufWriter::with_capacity(1 << 16, destination)),
            progress: None,
            named: FxHashSet::default(),
            results: 0,
            outcome: Outcome::Done,
        }
    }

    fn pan_folder(&self) -> Option<&Path> {
        let path = self.output.as_deref().filter(|_| self.format() == Format::Pan)?;
        (path.is_dir() || (path.extension().is_none() && !path.exists())).then_some(path)
    }
}

/// A report that is being written.
pub struct Output<'a> {
    options: &'a OutputOptions,
    writer: Writer<'a, BufWriter<Box<dyn Write>>>,
    progress: Option<ProgressBar>,
    /// The failures that have been named, and the files that have been written.
    named: FxHashSet<String>,
    results: u64,
    outcome: Outcome,
}

impl Output<'_> {
    pub fn push(&mut self, result: Result<Rendered, Failure>) -> anyhow::Result<()> {
        let Rendered { part, is_above_limit, mostly_unread } = match result {
            Ok(rendered) => rendered,
            Err(failure) => {
                self.skip(&failure);
                return Ok(());
            }
        };
        if is_above_limit {
            self.outcome = self.outcome.max(Outcome::AboveLimit);
        }
        if let Some(id) = mostly_unread {
            self.tell(&self::mostly_unread(id));
        }
        self.count_result();
        match part? {
            Part::Entry(entry) => Ok(self.writer.push(entry)?),
            Part::File(name, xml) => self.write_file(name, &xml),
        }
    }

    /// Names a file that was not checked, once however many pairs it is in.
    pub fn skip(&mut self, failure: &Failure) {
        if !self.named.contains(&failure.to_string()) {
            self.writer.skip(failure);
            self.tell(failure);
        }
    }

    /// Names a failure on stderr, once.
    pub fn tell(&mut self, failure: &Failure) {
        if !self.named.insert(failure.to_string()) {
            return;
        }
        let tell = || name_failure(failure);
        self.progress.as_ref().map_or_else(tell, |progress| progress.suspend(tell));
        if !failure.is_passed_over() {
            self.outcome = Outcome::Failed;
        }
    }

    /// Whether any document has been reported, or named as unreadable.
    pub fn has_results(&self) -> bool {
        self.results > 0 || self.outcome == Outcome::Failed
    }

    pub fn finish(self) -> anyhow::Result<Outcome> {
        self.progress.inspect(ProgressBar::finish_and_clear);
        if self.options.pan_folder().is_none() {
            self.writer.finish()?;
        }
        Ok(self.outcome)
    }

    /// Shows progress from the second result on, unless the results themselves are on the screen.
    fn count_result(&mut self) {
        self.results += 1;
        if self.results == 2 && (self.options.output.is_some() || !io::stdout().is_terminal()) {
            let style = ProgressStyle::with_template("{human_pos} checked, {elapsed}");
            let progress = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
            self.progress = style.ok().map(|style| progress.with_style(style));
        }
        self.progress.iter().for_each(|progress| progress.set_position(self.results));
    }

    fn write_file(&mut self, name: String, xml: &[u8]) -> anyhow::Result<()> {
        let folder = self.options.output.as_deref().unwrap_or(Path::new("."));
        let path = folder.join(&name);
        if !self.named.insert(name) {
            bail!("two results would both be {}; write one .xml file instead", path.display());
        }
        // PAN keeps its ground truth in files of the very same names.
        if fs::read(&path).is_ok_and(|old| !read::is_own_report(&old)) {
            bail!("{} is not a cribcheck report; give --output another folder", path.display());
        }
        fs::create_dir_all(folder)
            .and_then(|()| fs::write(&path, xml))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

/// The failure of a document of which too little could be read for a percentage.
pub fn mostly_unread(id: String) -> Failure {
    let cause = "most of its pages could not be read, so only the rest were checked; try --ocr";
    Failure { id, error: read::Error::Illegible(cause.into()) }
}

/// Names a file that was not checked, as an error unless it was left out on purpose.
pub fn name_failure(failure: &Failure) {
    if failure.is_passed_over() { terminal::note(failure) } else { terminal::error(failure) }
}

/// A file that is created on the first write, so that a failed check leaves an old report alone.
struct LateFile {
    path: PathBuf,
    file: Option<File>,
}

impl Write for LateFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.file {
            Some(file) => file.write(bytes),
            none => File::create(&self.path).and_then(|file| none.insert(file).write(bytes)),
        };
        written.map_err(|cause| {
            io::Error::new(cause.kind(), format!("cannot write {}: {cause}", self.path.display()))
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
