//! Prints the sentences of a file, and of every region that a semantic search for it loads, each
//! once. `benches/semantic.py` times what embedding them all would cost.
//!
//!     cargo run --release --example semantic_candidates INDEX FILE

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::{env, fs};

use anyhow::bail;
use cribcheck::detect::Settings;
use cribcheck::engine::{Engine, Snapshot, search};
use cribcheck::index::terms::Term;
use cribcheck::index::{
    Address, Collection, ContentHash, Hits, Owner, Place, Postings, Region, Result,
};
use cribcheck::semantic::{DEFAULT_MODEL, Model};
use cribcheck::text::Text;

struct Recorder(Arc<Snapshot>, Mutex<BTreeSet<String>>);

impl Recorder {
    fn record(&self, text: &Text) {
        let sentences = text.sentences().map(|span| &text.as_str()[text.extent(span).range()]);
        self.1.lock().unwrap().extend(sentences.map(|text| text.replace(['\r', '\n'], " ")));
    }
}

impl Postings for Recorder {
    fn chunk_count(&self) -> u64 {
        self.0.chunk_count()
    }

    fn hits(&self, terms: &[Term], cap: usize) -> Result<Hits> {
        self.0.hits(terms, cap)
    }

    fn place(&self, address: Address) -> Result<Place> {
        self.0.place(address)
    }
}

impl Collection for Recorder {
    fn region(&self, content: ContentHash, chunks: Range<u32>) -> Result<Arc<Region>> {
        self.0.region(content, chunks).inspect(|region| self.record(&region.text))
    }

    fn owners(&self, content: ContentHash) -> Result<Vec<Owner>> {
        self.0.owners(content)
    }
}

fn main() -> anyhow::Result<()> {
    let [_, index, file] = &Vec::from_iter(env::args())[..] else { bail!("give INDEX and FILE") };
    let recorder = Recorder(Engine::open(index)?.snapshot()?, Mutex::default());
    let text = Text::new(fs::read_to_string(file)?);
    let semantic = Some(Model::load(DEFAULT_MODEL, |_, _| {})?.into());
    let settings = Settings { semantic, ..Settings::default() };
    recorder.record(&text);
    search(&recorder, &text, recorder.0.lexicon()?, &settings, None)?;
    recorder.1.lock().unwrap().iter().for_each(|sentence| println!("{sentence}"));
    Ok(())
}
