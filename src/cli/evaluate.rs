//! `cribcheck evaluate`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use cribcheck::evaluate::{self, Annotation, Corpus, Measures};
use cribcheck::text::printable;
use serde::Serializer;

use super::method_options::Format;
use super::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// A corpus folder, a truth.jsonl, or PAN XML (a file or a folder)
    truth: PathBuf,

    /// The output of --format json or --format pan (a file or a folder); - is standard input
    #[arg(default_value = "-")]
    detections: PathBuf,

    /// Judge only the pairs of documents in the corpus's `pairs` file
    #[arg(long)]
    listed: bool,

    /// Judge only the pairs of documents in this file
    #[arg(long, value_name = "FILE", conflicts_with = "listed")]
    pairs: Option<PathBuf>,

    /// How to print the measures
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (corpus, mut cases) = if args.truth.is_dir() {
        let corpus = Corpus::at(&args.truth);
        (corpus.clone(), corpus.cases()?)
    } else {
        (Corpus::at(args.truth.with_file_name("")), evaluate::read_annotations(&args.truth)?)
    };
    let listed = match &args.pairs {
        Some(path) => Some(evaluate::read_pairs(path)?),
        None => args.listed.then(|| corpus.pairs()).transpose()?,
    };
    let mut detections = read_detections(&args.detections)?;
    if let Some(listed) = listed {
        let is_listed =
            |it: &Annotation| listed.contains(&(it.document.clone(), it.source.clone()));
        let reported = detections.len();
        cases.retain(is_listed);
        detections.retain(is_listed);
        if let unlisted @ 1.. = reported - detections.len() {
            terminal::note(format_args!("{unlisted} of {reported} passages were set aside"));
        }
    }
    ensure!(!cases.is_empty(), "{}: it labels no passage to find", args.truth.display());

    let evaluation = evaluate::evaluate(&cases, &detections);
    let kinds = evaluation.kinds.iter().filter(|(kind, _)| *kind != "all");
    let rows =
        [("all", &evaluation.all)].into_iter().chain(kinds.map(|(kind, row)| (&**kind, row)));
    let mut output = Vec::new();
    match args.format {
        Format::Text => write_table(&mut output, rows)?,
        Format::Json => {
            serde_json::Serializer::new(&mut output).collect_map(rows)?;
            writeln!(output)?;
        }
    }
    io::stdout().write_all(&output)?;
    Ok(Outcome::Done)
}

fn read_detections(path: &Path) -> anyhow::Result<Vec<Annotation>> {
    if path != Path::new("-") {
        return Ok(evaluate::read_annotations(path)?);
    }
    ensure!(!io::stdin().is_terminal(), "name a file of detections, or pipe them in");
    Ok(evaluate::read_annotations_from("standard input", io::stdin().lock())?)
}

fn write_table<'a>(
    output: &mut impl Write,
    rows: impl Iterator<Item = (&'a str, &'a Measures)>,
) -> io::Result<()> {
    writeln!(output, "plagdet  recall  precision       F  granularity   cases  detections  kind")?;
    for (kind, measures) in rows {
        let Measures { plagdet, recall, precision, f1, granularity, cases, detections } = measures;
        write!(output, "{plagdet:7.4} {recall:7.4} {precision:10.4} {f1:7.4} {granularity:12.4}")?;
        writeln!(output, " {cases:7} {detections:11}  {}", printable(kind))?;
    }
    Ok(())
}
