//! `cribcheck lexicon`.

mod files;
mod show;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use cribcheck::index::ImportedLexicon;
use cribcheck::text::printable;

use super::index_options::{IndexOptions, engine_at};
use super::list::Format;
use super::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show a word's lemmas, parts of speech and synsets
    Show(show::Args),
    /// Copy a wordnet or a list of synonyms into an index, creating the index if need be
    ///
    /// Reads the Marathi WordNet release, IndoWordNet hypernyms, Open Multilingual Wordnet tab
    /// files, WN-LMF XML, and lists with one group of synonyms a line, separated by commas or tabs.
    /// An import applies at once, to documents already stored as well.
    Import {
        #[command(flatten)]
        index: IndexOptions,
        /// A file, or the folder that a wordnet was unpacked into
        path: PathBuf,
        /// The name to list and remove it by; it replaces an import of that name [default: PATH's]
        #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
        name: Option<String>,
    },
    /// List the imported lexicons, one a line
    List {
        #[command(flatten)]
        index: IndexOptions,
        /// How to print them
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Remove an imported lexicon
    Remove {
        #[command(flatten)]
        index: IndexOptions,
        /// Its name, as `lexicon list` gives it
        name: String,
    },
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    match args.command {
        Command::Show(args) => show::run(args)?,
        Command::Import { index, path, name } => import(&index, path, name)?,
        Command::List { index, format } => {
            for lexicon in index.open()?.lexicons()? {
                let line = match format {
                    Format::Json => serde_json::to_string(&lexicon)?,
                    Format::Text => {
                        let (name, day) =
                            (printable(&lexicon.name), lexicon.imported.strftime("%F"));
                        format!("{name}\t{day}\t{}", contents(&lexicon))
                    }
                };
                writeln!(io::stdout(), "{line}")?;
            }
        }
        Command::Remove { index, name } => {
            let removed = index.open()?.remove_lexicon(&name)?;
            writeln!(io::stdout(), "Removed {}", printable(&removed.name))?;
        }
    }
    Ok(Outcome::Done)
}

fn import(index: &IndexOptions, path: PathBuf, name: Option<String>) -> anyhow::Result<()> {
    let context = || format!("cannot import {}", path.display());
    let files = files::read(&path).with_context(context)?;
    let name = name.unwrap_or_else(|| files::name_of(&path));
    let engine = engine_at(index.folder());
    let is_new = engine.ensure_exists().is_err();
    let replaces = !is_new && engine.lexicons()?.iter().any(|lexicon| lexicon.name == name);
    let lexicon = engine.import_lexicon(&name, files).with_context(context)?;
    if is_new {
        terminal::note(format_args!("Created a new index at {}", engine.location()));
    }
    let done = if replaces { "Replaced" } else { "Imported" };
    Ok(writeln!(io::stdout(), "{done} {}: {}", printable(&name), contents(&lexicon))?)
}

fn contents(lexicon: &ImportedLexicon) -> String {
    let counts = [
        (lexicon.words, "word", ""),
        (lexicon.synsets, "synset", ""),
        (lexicon.hypernyms, "hypernym link", ""),
        (lexicon.phrases, "phrase", " left out"),
    ];
    let counted = |&(count, noun, fate): &(usize, &str, &str)| {
        format!("{count} {noun}{}{fate}", if count == 1 { "" } else { "s" })
    };
    let counts: Vec<String> = counts.iter().filter(|count| count.0 > 0).map(counted).collect();
    let formats: Vec<String> = lexicon.formats.iter().map(ToString::to_string).collect();
    format!("{} ({})", counts.join(", "), formats.join(", "))
}
