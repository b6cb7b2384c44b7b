//! Search by meaning, and the rules on which model an index is for.
//!
//! Each stage is dearer than the last and passes on less: guessed words vote for chunks, the
//! chunks are screened for seeds, and the model reads the sentences of the best seeds only.

use std::sync::Arc;

use rayon::prelude::*;

use super::search::{FoundRegion, FoundSource};
use super::{Engine, Snapshot};
use crate::detect::sentences::{self, Guess, Key, Seed, SentenceAligner};
use crate::detect::{Passage, Settings};
use crate::index::candidates::Candidate;
use crate::index::guesses::{self, Wanted};
use crate::index::terms::{PARTS, Term};
use crate::index::{Collection, ContentHash, Error, Finish, Region, Result, Summary};
use crate::semantic::Identity;
use crate::text::{Locator, Span, Text, TokenSpan};

/// A guess with less trust is not looked up: most of them are common words, and few come true.
const LEAST_TRUST: f32 = 0.15;

/// What a sound's vote counts for beside a stem's, since the guesses of a topic come true together.
const SOUND_BOOST: f32 = 3.0;

/// Trust is raised to this power for a vote, so that a word's best guess counts well above the rest.
const SHARPENING: f32 = 1.5;

/// A seed with this score is always shown to the model.
const STRONG_SEED: f32 = 30.0;

/// A weaker one is not, if this many better ones have its words. This keeps the model's work
/// from growing with the collection.
const RIVALS: usize = 2;

impl Engine {
    /// Makes an index that holds no text yet one for `model`. Fails for any other index, unless
    /// it is for that model already.
    pub fn adopt_model(&self, model: &Identity) -> Result<()> {
        if self.snapshot()?.ensure_model(model).is_ok() {
            return Ok(());
        }
        let mut ledger = self.ledger("ingest")?;
        ledger.offer_model(Some(model));
        let verdict = ensure_model(ledger.summary(), model, &self.location());
        ledger.finish(Finish::default())?;
        verdict
    }

    /// Has [`Engine::rebuild`] build for this model, instead of the one that the index has.
    pub fn with_model(self, model: Option<Identity>) -> Self {
        Self { model, ..self }
    }
}

impl Snapshot {
    /// Fails unless the index was built for `model`.
    fn ensure_model(&self, model: &Identity) -> Result<()> {
        ensure_model(&self.status().summary, model, &self.status().location)
    }

    /// What a search with `settings` cannot do for `text` here, as an error or a warning.
    pub(super) fn semantic_warning(
        &self,
        text: &Text,
        settings: &Settings,
    ) -> Result<Option<String>> {
        if let Some(model) = &settings.semantic {
            return self.ensure_model(model.identity()).map(|()| None);
        }
        let remedy = match self.status().summary.model {
            Some(_) => "use --semantic",
            None => "run `cribcheck rebuild --semantic`, then use --semantic",
        };
        Ok(guesses::barely_holds_language_of(self, text)?.then(|| {
            format!(
                "The index holds little or no text in this document's language, and translations \
                 were not checked. To check them, {remedy}."
            )
        }))
    }
}

fn ensure_model(summary: &Summary, model: &Identity, location: &str) -> Result<()> {
    Err(Error::Refused(match &summary.model {
        Some(own) if own.fingerprint == model.fingerprint => return Ok(()),
        Some(own) => format!(
            "the index at {location} is for the model {own}, not {model}; give its own to \
             --semantic-model, or change it with `cribcheck rebuild --semantic`"
        ),
        None => format!(
            "the index at {location} was built without --semantic; run `cribcheck rebuild \
             --semantic` on it first"
        ),
    }))
}

/// Adds the passages that the model finds to `sources`, which are in order of hash.
pub(super) fn add_passages(
    sources: &mut Vec<FoundSource>,
    collection: &(impl Collection + ?Sized),
    text: &Text,
    aligner: &SentenceAligner,
    except: Option<ContentHash>,
) -> Result<()> {
    let wanted = |window: TokenSpan| {
        let guesses = aligner.probe().guesses(&text.tokens()[window.range()]);
        guesses.map(|guesses| guesses.iter().filter_map(wanted).collect()).collect()
    };
    let candidates = guesses::candidates(collection, text, wanted, except)?;
    let load =
        |candidate: &Candidate| collection.region(candidate.content, candidate.chunks.clone());
    let screen = |candidate: &Candidate| Ok(aligner.seeds(&load(candidate)?.text, candidate.here));
    let mut seeds: Vec<_> = candidates.par_iter().map(screen).collect::<Result<_>>()?;
    drop_outrivalled(&mut seeds, text.tokens().len());

    let place = |sources: &[FoundSource], of| sources.binary_search_by_key(&of, |s| s.content);
    let align = |(candidate, seeds): (&Candidate, Vec<Seed>)| {
        let regions = place(sources, candidate.content).map_or(&[][..], |at| &sources[at].regions);
        let known: Vec<_> = regions.iter().flat_map(|r| &r.passages).map(|p| p.here).collect();
        let region = load(candidate)?;
        let passages = aligner.passages(&region.text, &seeds, &known);
        Ok((!passages.is_empty()).then_some((candidate.content, region, passages)))
    };
    let seeded = candidates.par_iter().zip(seeds).filter(|(_, seeds)| !seeds.is_empty());
    let found: Vec<_> = seeded.map(align).collect::<Result<_>>()?;

    for (content, region, passages) in found.into_iter().flatten() {
        let at = place(sources, content).or_else(|at| {
            let owners = collection.owners(content)?;
            sources.insert(at, FoundSource { content, owners, regions: Vec::new() });
            Ok::<_, Error>(at)
        })?;
        passages.into_iter().for_each(|new| add(&mut sources[at].regions, &region, new));
    }
    Ok(())
}

fn wanted(guess: &Guess) -> Option<Wanted> {
    let mut terms = [Term(0); PARTS];
    for (part, term) in terms.iter_mut().enumerate() {
        *term = match guess.key {
            Key::Stem(stem) => Term::of_stem(stem, guess.rarity, part)?,
            Key::Sound(sound) => Term::of_sound(sound, part),
        };
    }
    let boost = if matches!(guess.key, Key::Sound(_)) { SOUND_BOOST } else { 1.0 };
    (guess.trust >= LEAST_TRUST)
        .then(|| Wanted { terms, trust: boost * guess.trust.powf(SHARPENING) })
}

fn drop_outrivalled(seeds: &mut [Vec<Seed>], tokens: usize) {
    let numbered = seeds.iter_mut().enumerate();
    let mut all: Vec<_> =
        numbered.flat_map(|(at, of)| of.drain(..).map(move |s| (at, s))).collect();
    all.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    let mut rivals = vec![Vec::new(); tokens];
    for (at, seed) in all {
        let rivals = &mut rivals[seed.here.range()];
        // Equal scores stand or fall together: they are most likely copies of one source.
        let most = if seed.is_faint { 1 } else { RIVALS };
        let is_open = |scores: &&Vec<f32>| scores.get(most - 1).is_none_or(|&s| s == seed.score);
        if seed.score >= STRONG_SEED || rivals.iter().filter(is_open).count() * 2 > rivals.len() {
            rivals.iter_mut().filter(|s| s.len() < RIVALS).for_each(|s| s.push(seed.score));
            seeds[at].push(seed);
        }
    }
}

/// Adds a passage of `region` to those of its source, [joining](sentences::join) any it overlaps.
fn add(regions: &mut Vec<FoundRegion>, region: &Arc<Region>, new: Passage) {
    let overlaps = |old: &Passage| old.here.overlap(new.here) > 0;
    let known = regions.iter().flat_map(|found| {
        let overlapping = found.passages.iter().filter(|old| overlaps(old));
        overlapping
            .map(|&old| Some(Passage { there: moved(old.there, &found.region, region)?, ..old }))
    });
    let known: Option<Vec<_>> = known.collect();
    let Some(joined) = known.and_then(|known| sentences::join(new, known)) else { return };
    regions.iter_mut().for_each(|found| found.passages.retain(|old| !overlaps(old)));
    regions.retain(|found| !found.passages.is_empty());
    regions.push(FoundRegion { region: Arc::clone(region), passages: vec![joined] });
    regions.sort_by_key(|found| (found.region.origin.chars, found.passages[0].here));
}

/// Tokens of one region as tokens of another of the same text, if that has them all.
fn moved(span: TokenSpan, from: &Region, to: &Region) -> Option<TokenSpan> {
    let first = from.text.tokens()[span.start as usize].bytes.start;
    let offset = from.origin.chars + Locator::new(from.text.as_str()).position(first).chars;
    let within = offset.checked_sub(to.origin.chars)?;
    let (byte, _) = to.text.as_str().char_indices().nth(within as usize)?;
    let start =
        to.text.tokens().partition_point(|token| (token.bytes.start as usize) < byte) as u32;
    (start + span.len() <= to.text.whole().end).then(|| Span::new(start, start + span.len()))
}
