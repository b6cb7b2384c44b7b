//! Flags that choose and tune a detection method.

use std::fs;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use cribcheck::detect::papers::{Judge, Model, Published, Segmentation, ShingleSet, Similarity};
use cribcheck::detect::{Method, Retrieval, Settings};

use super::semantic_options::SemanticOptions;

/// Each match is checked against every segment within the gap.
const LONGEST_GAP: i64 = 10_000;

/// Lower thresholds would pass almost every pair of words, segments or documents.
const LOWEST_THRESHOLD: f32 = 0.001;

#[derive(clap::Args)]
pub struct MethodOptions {
    /// Drop passages of fewer words, stop words included
    #[arg(long, value_name = "N", default_value_t = Settings::default().min_words)]
    min_words: u32,

    /// How passages are found
    #[arg(long, value_name = "NAME", value_enum, default_value_t = MethodName::Align)]
    method: MethodName,

    #[command(flatten)]
    semantic: SemanticOptions,

    /// Match words by stem only, to see what synonyms add to the default method
    #[arg(long, hide_short_help = true, conflicts_with = "method")]
    no_synonyms: bool,

    /// What a paper's method compares: words, word 3- or 5-grams, or sentences [default: s2s]
    #[arg(long, value_parser = segmentation())]
    segments: Option<Segmentation>,

    /// How a search finds sources [default: jaccard for fuzzy-2010, or else local]
    #[arg(long, value_name = "RULE", hide_short_help = true)]
    retrieval: Option<RetrievalName>,

    /// The least Jaccard coefficient for --retrieval jaccard [default: 0.1]
    #[arg(long, value_name = "0..1", value_parser = threshold::<f64>, hide_short_help = true)]
    jaccard: Option<f64>,

    /// A paper's method merges matches this many characters apart [default: 100 for fuzzy-2010]
    #[arg(long, value_name = "N", hide_short_help = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=LONGEST_GAP))]
    gap: Option<u32>,

    #[command(flatten)]
    judge: JudgeOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum MethodName {
    /// Fuzzy word alignment, the most accurate
    Align,
    /// Alzahrani and Salim's fuzzy similarity over synonyms
    #[value(name = "fuzzy-2010")]
    Fuzzy2010,
    /// Shenoy and Potey's if-then rules over Wu-Palmer relatedness
    FuzzyRules,
    /// Shenoy and Potey's classifier
    NaiveBayes,
    /// Their baselines: segments with the same lemmas
    Overlap,
}

#[derive(Clone, Copy, ValueEnum)]
enum RetrievalName {
    /// Rare shingles vote for a region of a source
    Local,
    /// Whole documents that share enough shingles, as in the 2010 paper
    Jaccard,
}

/// The parameters of the papers' methods.
#[derive(clap::Args, Clone)]
pub struct JudgeOptions {
    /// fuzzy-2010: the similarity that both directions must reach [default: 0.65]
    #[arg(long, value_name = "0..1", value_parser = threshold::<f32>, hide_short_help = true)]
    alpha: Option<f32>,

    /// fuzzy-rules: 1 - ∏(1 - F) as in the 2010 paper, or equation 1's idf-weighted best F
    #[arg(long, value_parser = named(&Similarity::ALL, Similarity::name), hide_short_help = true)]
    similarity: Option<Similarity>,

    /// fuzzy-rules: lower Wu-Palmer relatedness counts as none
    #[arg(long, value_name = "0..1", value_parser = threshold::<f32>, hide_short_help = true)]
    floor: Option<f32>,

    /// fuzzy-rules: the least that the lesser direction may be
    #[arg(long, value_name = "0..1", value_parser = threshold::<f32>, hide_short_help = true)]
    permission: Option<f32>,

    /// fuzzy-rules: the most that the two directions may differ by
    #[arg(long, value_name = "0..1", value_parser = threshold::<f32>, hide_short_help = true)]
    variation: Option<f32>,

    /// naive-bayes: the least probability of a match
    #[arg(long, value_name = "0..1", value_parser = threshold::<f32>, hide_short_help = true)]
    probability: Option<f32>,

    /// naive-bayes: a model from `cribcheck train`, in place of the built-in ones
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    model: Option<PathBuf>,
}

/// How `explain`, `evaluate` and `train` print.
#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

pub fn segmentation() -> impl TypedValueParser<Value = Segmentation> {
    named(&Segmentation::ALL, Segmentation::name)
}

fn named<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(move |given| {
        all.iter().copied().find(|&value| name(value) == given).ok_or("unknown name")
    })
}

fn threshold<T: FromStr>(written: &str) -> anyhow::Result<T> {
    let is_in_range = written.parse().is_ok_and(|it| (LOWEST_THRESHOLD..=1.0).contains(&it));
    let number = written.parse().ok().filter(|_| is_in_range);
    number.with_context(|| format!("give a number from {LOWEST_THRESHOLD} to 1"))
}

impl MethodOptions {
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let segments = self.segments.unwrap_or(Segmentation::S2s);
        let method = match self.judge.published(self.method, segments)? {
            Some(method) => {
                Method::Published(Published { gap: self.gap.unwrap_or(method.gap), ..method })
            }
            None if self.segments.is_none() && self.gap.is_none() => Method::Align,
            None => {
                bail!("--segments and --gap are for a paper's method; choose one with --method")
            }
        };
        Ok(Settings {
            method,
            retrieval: self.retrieval()?,
            min_words: self.min_words,
            synonyms: !self.no_synonyms,
            semantic: self.semantic.model()?,
        })
    }

    fn retrieval(&self) -> anyhow::Result<Retrieval> {
        let is_jaccard = match self.retrieval {
            Some(name) => matches!(name, RetrievalName::Jaccard),
            None => self.method == MethodName::Fuzzy2010 || self.jaccard.is_some(),
        };
        ensure!(is_jaccard || self.jaccard.is_none(), "--jaccard is for --retrieval jaccard");
        let threshold = self.jaccard.unwrap_or(ShingleSet::PAPER_THRESHOLD);
        Ok(if is_jaccard { Retrieval::Jaccard { threshold } } else { Retrieval::Local })
    }
}

impl JudgeOptions {
    /// The method with these parameters, unless it is not a paper's.
    pub fn published(
        &self,
        name: MethodName,
        segments: Segmentation,
    ) -> anyhow::Result<Option<Published>> {
        let mut method = match name {
            MethodName::Align => None,
            MethodName::Fuzzy2010 => Some(Published::fuzzy_2010(segments)),
            MethodName::FuzzyRules => Some(Published::fuzzy_rules(segments)),
            MethodName::NaiveBayes => Some(Published::naive_bayes(segments)),
            MethodName::Overlap => Some(Published::overlap(segments)),
        };
        let mut unused = self.clone();
        match method.as_mut().map(|method| &mut method.judge) {
            Some(Judge::Fuzzy2010 { alpha }) => set(alpha, &mut unused.alpha),
            Some(Judge::FuzzyRules(rules)) => {
                set(&mut rules.similarity, &mut unused.similarity);
                set(&mut rules.floor, &mut unused.floor);
                set(&mut rules.permission, &mut unused.permission);
                set(&mut rules.variation, &mut unused.variation);
            }
            Some(Judge::NaiveBayes(bayes)) => {
                set(&mut bayes.probability, &mut unused.probability);
                bayes.model = unused.model.take().map(|path| load(&path, segments)).transpose()?;
            }
            Some(Judge::Overlap) | None => {}
        }
        unused.refuse()?;
        Ok(method)
    }

    fn refuse(&self) -> anyhow::Result<()> {
        for (is_given, flag, method) in [
            (self.alpha.is_some(), "alpha", "fuzzy-2010"),
            (self.similarity.is_some(), "similarity", "fuzzy-rules"),
            (self.floor.is_some(), "floor", "fuzzy-rules"),
            (self.permission.is_some(), "permission", "fuzzy-rules"),
            (self.variation.is_some(), "variation", "fuzzy-rules"),
            (self.probability.is_some(), "probability", "naive-bayes"),
            (self.model.is_some(), "model", "naive-bayes"),
        ] {
            ensure!(!is_given, "--{flag} is for --method {method}");
        }
        Ok(())
    }
}

fn set<T: Copy>(parameter: &mut T, flag: &mut Option<T>) {
    *parameter = flag.take().unwrap_or(*parameter);
}

fn load(path: &Path, segments: Segmentation) -> anyhow::Result<Arc<Model>> {
    let read = || anyhow::Ok(Model::from_json(&fs::read(path)?)?);
    let model = read().with_context(|| format!("cannot load {}", path.display()))?;
    let (path, name) = (path.display(), segments.name());
    ensure!(model.classifier(segments).is_some(), "{path} was not fitted for --segments {name}");
    Ok(Arc::new(model))
}
