//! `cribcheck rebuild`.

use std::io::{self, Write};
use std::path::PathBuf;

use cribcheck::text::printable;

use super::index_options::{IndexOptions, engine_at};
use super::ingest::progress::{self, Interrupt, counted};
use super::semantic_options::SemanticOptions;
use super::verify::name_damage;
use super::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    index: IndexOptions,

    /// Build a new index here, and leave the original as it is
    #[arg(long, value_name = "INDEX")]
    to: Option<PathBuf>,

    #[command(flatten)]
    semantic: SemanticOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let engine = args.index.open()?.with_model(args.semantic.identity()?);
    let target = args.to.as_deref().map(engine_at);
    let interrupt = Interrupt::catch();
    let rebuilt = engine.rebuild(target.as_ref(), &interrupt.0, progress::reporter())?;

    name_damage(&rebuilt.damage, &rebuilt.losses);
    for copy in &rebuilt.kept_copies {
        terminal::note(format_args!(
            "A damaged original is kept in {copy}; delete it when you no longer need it"
        ));
    }
    let location = target.as_ref().unwrap_or(&engine).location();
    let documents = counted(rebuilt.summary.documents, "document");
    // The outcome matters more than a reader that has gone away.
    let _ = writeln!(io::stdout(), "Rebuilt {} with {documents}", printable(&location));
    Ok(if rebuilt.losses.is_empty() { Outcome::Done } else { Outcome::Failed })
}
