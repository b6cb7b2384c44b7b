//! `cribcheck explain`.

use std::io::{self, Write};

use anyhow::{Context, ensure};
use cribcheck::detect::papers::{self, Explanation, Judge, Segmentation, WordWorking};
use cribcheck::evaluate::LONGEST_SENTENCE;
use cribcheck::text::{Text, printable};
use unicode_width::UnicodeWidthStr;

use super::Outcome;
use super::lexicon_options::LexiconOptions;
use super::method_options::{Format, JudgeOptions, MethodName};

#[derive(clap::Args)]
pub struct Args {
    /// The suspicious sentence, in quotes
    first: String,

    /// The source sentence, in quotes
    second: String,

    /// Whose working to show
    #[arg(long, value_name = "NAME", value_enum, default_value_t = MethodName::Fuzzy2010)]
    method: MethodName,

    #[command(flatten)]
    judge: JudgeOptions,

    #[command(flatten)]
    lexicon: LexiconOptions,

    /// How to print the working
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let method = args.judge.published(args.method, Segmentation::S2s)?;
    let judge = method.context("align judges passages, not sentences; use `compare`")?.judge;
    let [first, second] = [args.first, args.second].map(Text::new);
    for (text, which) in [(&first, "first"), (&second, "second")] {
        ensure!(!text.tokens().is_empty(), "the {which} sentence has no words");
        let is_short = text.as_str().len() <= LONGEST_SENTENCE;
        ensure!(is_short, "the {which} sentence is over {LONGEST_SENTENCE} bytes; use `compare`");
    }
    let explain = |lexicon: &_| papers::explain([&first, &second], lexicon, &judge);
    let explanation = args.lexicon.with(explain)?;
    let mut stdout = io::stdout().lock();
    match args.format {
        Format::Text => write_text(&mut stdout, &judge, &explanation)?,
        Format::Json => writeln!(stdout, "{}", serde_json::to_string(&explanation)?)?,
    }
    Ok(Outcome::Done)
}

fn write_text(out: &mut impl Write, judge: &Judge, working: &Explanation) -> io::Result<()> {
    writeln!(out, "Method: {judge}")?;
    for (side, title) in ["First against second", "Second against first"].into_iter().enumerate() {
        let words = &working.words[side];
        let header = ["word", "lemma", "part", "idf", "membership", "related to"].map(String::from);
        writeln!(out, "\n{title}")?;
        write_table(out, [header].into_iter().chain(words.iter().map(row)).collect())?;
        let total = words.iter().fold(0.0, |total, word| total + word.membership);
        let (similarity, idf) = (working.similarity[side], working.idf_similarity[side]);
        write!(out, "  similarity {total:.2} / {} = {similarity:.2}", words.len())?;
        writeln!(out, ", or {idf:.2} weighted by idf")?;
    }
    let [forward, backward] = working.idf_similarity;
    writeln!(out, "\nIdf-weighted similarity, both ways: {:.2}", (forward + backward) / 2.0)?;
    if !working.features.is_empty() {
        writeln!(out)?;
        let rows = working.features.iter().map(|feature| {
            let value = feature.value.map(|value| format!("{value:.2}")).unwrap_or_default();
            [feature.name.to_owned(), value, format!("{:+.2}", feature.log_odds)]
        });
        let header = ["feature", "value", "log odds"].map(String::from);
        write_table(out, [header].into_iter().chain(rows).collect())?;
    }
    let verdict = match (working.is_match, working.passes_gate) {
        (true, _) => "a match",
        (false, true) => "no match",
        (false, false) => "no match, since the lesser similarity is too low",
    };
    writeln!(out, "Score {:.2}: {verdict}", working.score)
}

fn row(word: &WordWorking) -> [String; 6] {
    let partners = word.partners.iter().map(|it| format!("{} {:.2}", it.word, it.degree));
    [
        word.word.clone(),
        word.lemma.clone(),
        word.part.to_string(),
        format!("{:.1}", word.idf),
        format!("{:.2}", word.membership),
        partners.collect::<Vec<_>>().join(", "),
    ]
}

fn write_table<const N: usize>(out: &mut impl Write, rows: Vec<[String; N]>) -> io::Result<()> {
    let rows = Vec::from_iter(rows.into_iter().map(|row| row.map(|it| printable(&it).to_string())));
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    for row in rows {
        let padded =
            |(cell, width): (&String, usize)| cell.clone() + &" ".repeat(width - cell.width());
        let cells: Vec<_> = row.iter().zip(widths).map(padded).collect();
        writeln!(out, "  {}", cells.join("  ").trim_end())?;
    }
    Ok(())
}
