//! `cribcheck train`.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use cribcheck::detect::papers::{Classifier, Examples, Fitting, Model, Segmentation};
use cribcheck::evaluate::{Corpus, read_sentence_pairs};
use cribcheck::lexicon::Lexicon;
use cribcheck::read;
use cribcheck::text::{CharSpan, Span, Text, TokenSpan};
use rayon::prelude::*;
use serde::Serialize;

use super::lexicon_options::LexiconOptions;
use super::method_options::{Format, segmentation};
use super::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Labelled sentence pairs (CSV, TSV, or a folder of .labels files) or corpus folders
    #[arg(required = true)]
    inputs: Vec<PathBuf>,

    /// Write the model here, for --model; without it, only the accuracy is printed
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The segmentations to fit [default: all if there is a corpus, or else s2s]
    #[arg(long, value_parser = segmentation(), value_delimiter = ',')]
    segments: Vec<Segmentation>,

    /// Cross-validate in this many parts; 0 skips it
    #[arg(long, value_name = "N", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u8).range(..=100))]
    folds: u8,

    /// Also give the accuracy on these pairs or this corpus, which are not fitted on
    #[arg(long, value_name = "PATH")]
    test: Option<PathBuf>,

    /// Count every feature in full, as textbook Naive Bayes does
    #[arg(long)]
    unweighted: bool,

    #[command(flatten)]
    lexicon: LexiconOptions,

    /// How to print the accuracy
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Summary {
    segments: Segmentation,
    examples: usize,
    cross_validated: Option<Accuracy>,
    test_accuracy: Option<f64>,
}

#[derive(Serialize)]
struct Accuracy {
    accuracy: f64,
    standard_deviation: f64,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    ensure!(args.folds != 1, "--folds must be 0, or at least 2");
    if let Some(path) = args.output.as_ref().filter(|path| path.is_file()) {
        let old = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let is_expendable = old.is_empty() || Model::from_json(&old).is_ok();
        ensure!(is_expendable, "{} is not a model; give --output another name", path.display());
    }
    let has_corpus = args.inputs.iter().any(|path| Corpus::at(path).has_documents());
    let is_wanted = |segments: &Segmentation| match args.segments[..] {
        [] => has_corpus || *segments == Segmentation::S2s,
        _ => args.segments.contains(segments),
    };
    let wanted: Vec<_> = Segmentation::ALL.into_iter().filter(is_wanted).collect();
    ensure!(has_corpus || wanted == [Segmentation::S2s], "sentence pairs can only fit s2s");

    let mut unread = BTreeSet::new();
    let mut examples = |inputs| args.lexicon.with(|it| gather(inputs, &wanted, it, &mut unread))?;
    let (training, tests) = (examples(&args.inputs[..])?, examples(args.test.as_slice())?);
    unread.iter().for_each(terminal::error);
    let fitted = training
        .par_iter()
        .zip(&tests)
        .map(|(training, test)| fit(&args, training, test).context(training.segments().name()));
    let (mut model, mut printed) = (Model::default(), String::new());
    for (classifier, summary) in fitted.collect::<anyhow::Result<Vec<_>>>()? {
        model.insert(summary.segments, classifier);
        printed += &match args.format {
            Format::Text => summary.line(),
            Format::Json => serde_json::to_string(&summary)?,
        };
        printed.push('\n');
    }
    if let Some(path) = &args.output {
        fs::write(path, model.to_json())
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    io::stdout().write_all(printed.as_bytes())?;
    Ok(if unread.is_empty() { Outcome::Done } else { Outcome::Failed })
}

fn fit(args: &Args, training: &Examples, test: &Examples) -> anyhow::Result<(Classifier, Summary)> {
    let fitting = if args.unweighted { Fitting::Plain } else { Fitting::Weighted };
    let classifier = training.fit(fitting)?;
    let folds = training.cross_validate(args.folds.into(), fitting);
    let folds = folds.context("too few examples to cross-validate; give --folds 0")?;
    let summary = Summary {
        segments: training.segments(),
        examples: training.count(),
        cross_validated: (!folds.is_empty()).then(|| Accuracy::of(&folds)),
        test_accuracy: (test.count() > 0).then(|| test.accuracy(&classifier)),
    };
    Ok((classifier, summary))
}

impl Accuracy {
    fn of(folds: &[f64]) -> Self {
        let accuracy = folds.iter().sum::<f64>() / folds.len() as f64;
        let squares: f64 = folds.iter().map(|fold| (fold - accuracy).powi(2)).sum();
        Self { accuracy, standard_deviation: (squares / (folds.len() - 1) as f64).sqrt() }
    }
}

impl Summary {
    fn line(&self) -> String {
        let mut line = format!("{}: {} examples", self.segments.name(), self.examples);
        if let Some(Accuracy { accuracy, standard_deviation }) = self.cross_validated {
            line += &format!(", cross-validated accuracy {accuracy:.3} ± {standard_deviation:.3}");
        }
        if let Some(accuracy) = self.test_accuracy {
            line += &format!(", test accuracy {accuracy:.3}");
        }
        line
    }
}

fn gather(
    inputs: &[PathBuf],
    wanted: &[Segmentation],
    lexicon: &Lexicon,
    unread: &mut BTreeSet<String>,
) -> anyhow::Result<Vec<Examples>> {
    let mut sets: Vec<_> = wanted.iter().copied().map(Examples::new).collect();
    for path in inputs {
        let corpus = Corpus::at(path);
        if corpus.has_documents() {
            add_corpus(&mut sets, &corpus, lexicon, unread)?;
            continue;
        }
        for pair in read_sentence_pairs(path)? {
            let [first, second] = pair.sentences.map(Text::new);
            for set in sets.iter_mut().filter(|set| set.segments() == Segmentation::S2s) {
                set.add_pair([&first, &second], pair.is_paraphrase, lexicon);
            }
        }
    }
    Ok(sets)
}

/// Documents that cannot be read are left out, and their failures added to `unread`.
fn add_corpus(
    sets: &mut [Examples],
    corpus: &Corpus,
    lexicon: &Lexicon,
    unread: &mut BTreeSet<String>,
) -> anyhow::Result<()> {
    let mut cases = corpus.cases()?;
    cases.sort_unstable();
    let options = read::Options::default();
    let mut read = |path: PathBuf| {
        let document = read::one(&path, &options).and_then(read::Input::read);
        document.map(|it| Text::new(it.text)).map_err(|why| unread.insert(why.to_string())).ok()
    };
    for pair in corpus.pairs()? {
        let [Some(here), Some(there)] = corpus.paths(&pair).map(&mut read) else { continue };
        let names = (&pair.0, &pair.1);
        let first = cases.partition_point(|case| (&case.document, &case.source) < names);
        let spans = cases[first..]
            .iter()
            .take_while(|case| (&case.document, &case.source) == names)
            .map(|case| Some([tokens(&here, case.here)?, tokens(&there, case.there)?]))
            .collect::<Option<Vec<_>>>()
            .with_context(|| format!("a case of {} and {} starts past the end", pair.0, pair.1))?;
        sets.par_iter_mut().for_each(|set| set.add_documents([&here, &there], &spans, lexicon));
    }
    Ok(())
}

fn tokens(text: &Text, chars: CharSpan) -> Option<TokenSpan> {
    let byte = |at: u32| text.as_str().char_indices().nth(at as usize).map(|(byte, _)| byte);
    let bytes = byte(chars.start)?..byte(chars.end).unwrap_or(text.as_str().len());
    Some(text.tokens_within(Span::of(bytes)))
}
