//! `cribcheck verify`.

use std::io::{self, Write};

use super::index_options::IndexOptions;
use super::ingest::progress::counted;
use super::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    index: IndexOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let verdict = args.index.open()?.verify()?;
    for note in &verdict.notes {
        terminal::note(format_args!("note: {note}"));
    }
    name_damage(&verdict.damage, &verdict.losses);
    let Some(documents) = verdict.documents else {
        anyhow::bail!("the index is damaged; `cribcheck rebuild` saves what is readable");
    };
    writeln!(io::stdout(), "The index is sound: {} checked", counted(documents, "document"))?;
    Ok(Outcome::Done)
}

pub fn name_damage(damage: &[String], losses: &[String]) {
    damage.iter().for_each(|damage| terminal::note(format_args!("damaged: {damage}")));
    losses.iter().for_each(|loss| terminal::note(format_args!("affected: {loss}")));
}
