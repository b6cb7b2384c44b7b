//! A multilingual sentence model: sentences into vectors, and words into their translations.
//!
//! Nothing here runs, and nothing is downloaded, until [`Model::load`] is called.

mod encoder;
mod error;
mod glossary;
mod hub;
mod memo;
mod pieces;
pub(crate) mod vectors;
mod weights;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{fmt, fs};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

pub use error::Error;
pub(crate) use glossary::Gloss;

use crate::lexicon::Lexicon;
use crate::text::Word;
use encoder::{Config, Encoder};
use glossary::{Glossary, Members};
use memo::Memo;
use pieces::Pieces;
use weights::Weights;

/// The model that detection's thresholds were fitted to.
pub const DEFAULT_MODEL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";

/// Sentences in one pass: more fetches the weights less often, fewer spreads over more cores.
const SENTENCES_A_BATCH: usize = 12;

/// Likewise for words.
const WORDS_A_BATCH: usize = 128;

/// Which model an index was built for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// The name or folder that it was loaded by.
    pub name: String,
    /// Equal for copies of one model, wherever they are.
    pub fingerprint: String,
}

impl fmt::Display for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({})", self.name, self.fingerprint)
    }
}

/// A sentence model. It remembers recent answers, so share one between documents and threads.
pub struct Model {
    identity: Identity,
    pieces: Pieces,
    encoder: Encoder,
    glossary: OnceLock<Glossary>,
    /// For the last lexicon with imports, by its fingerprint.
    members: Mutex<Option<(u64, Arc<Members>)>>,
    sentences: Memo<f32>,
    words: Memo<Gloss>,
}

impl Model {
    /// The model in the folder `name`, or else the one of that name on Hugging Face, which is
    /// downloaded once. `progress` gets the bytes done and the total for each file that is.
    pub fn load(name: &str, mut progress: impl FnMut(u64, u64)) -> Result<Self, Error> {
        let folder = hub::folder(name, &mut progress)?;
        let [config, tokenizer, weights] = [CONFIG, TOKENIZER, WEIGHTS].map(|f| folder.join(f));
        let read = |path| fs::read(path).map_err(Error::file(path));
        let config = Config::parse(&config, &read(&config)?)?;
        let (json, weights) = (read(&tokenizer)?, Weights::open(&weights)?);
        let mut hasher = Xxh3::new();
        hasher.update(&json);
        weights.sample_into(&mut hasher);
        let fingerprint = format!("{:016x}", hasher.digest());
        Ok(Self {
            identity: Identity { name: name.to_owned(), fingerprint },
            pieces: Pieces::parse(&tokenizer, &json, config.vocab_size)?,
            encoder: Encoder::new(config, weights)?,
            glossary: OnceLock::new(),
            members: Mutex::default(),
            sentences: Memo::new(),
            words: Memo::new(),
        })
    }

    /// Which model it is.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// A unit vector for each sentence. Those that mean the same have a dot product near 1.
    pub fn embed(&self, sentences: &[String]) -> Vec<Arc<[f32]>> {
        let encode = |batch: &[String]| {
            let sequences: Vec<_> = batch.iter().map(|text| self.pieces.of_text(text)).collect();
            self.encoder.encode(&sequences)
        };
        self.sentences.get(sentences, |text| xxh3_64(text.as_bytes()), SENTENCES_A_BATCH, encode)
    }

    /// The stems that each word may stand for. It comes with its normalised spelling.
    pub(crate) fn glosses(&self, words: &[(String, Word)], lexicon: &Lexicon) -> Vec<Arc<[Gloss]>> {
        let glossary = self.glossary.get_or_init(|| Glossary::new(&self.pieces, &self.encoder));
        let members = self.members(glossary, lexicon);
        let look_up = |batch: &[(String, Word)]| {
            let mut glosses = glossary.look_up(batch, &self.pieces, &self.encoder);
            if let Some(members) = &members {
                for (glosses, (spelling, word)) in glosses.iter_mut().zip(batch) {
                    glosses.extend(members.translations(spelling, word, lexicon));
                }
            }
            glosses
        };
        let key = |word: &(String, _)| xxh3_64_with_seed(word.0.as_bytes(), lexicon.fingerprint());
        self.words.get(words, key, WORDS_A_BATCH, look_up)
    }

    /// Only an import can link two languages.
    fn members(&self, glossary: &Glossary, lexicon: &Lexicon) -> Option<Arc<Members>> {
        let key = lexicon.fingerprint();
        (key != Lexicon::builtin().fingerprint()).then(|| {
            let mut last = self.members.lock().unwrap_or_else(PoisonError::into_inner);
            last.take_if(|(of, _)| *of != key);
            last.get_or_insert_with(|| (key, glossary.members(lexicon).into())).1.clone()
        })
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Model").field(&self.identity).finish()
    }
}
