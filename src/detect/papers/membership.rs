//! How far one word belongs to the fuzzy set of another.
//!
//! Each word is filed under a few keys, and two words are related only through a key that they
//! share. So the related words of two texts are found without trying every pair.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::segments::{Segmented, Term};
use crate::lexicon::{Ancestor, LemmaId, PartOfSpeech, SynsetId, Tag};
use crate::text::{Form, Stem, Word};

/// Equation 3 of the 2010 paper.
pub(super) const SYNONYM_DEGREE: f32 = 0.5;

/// Words whose ancestors each thread remembers: more saves look-ups, fewer saves memory.
const CACHE_LIMIT: usize = 200_000;

/// A membership function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Membership {
    /// 1 for the same lemma.
    Identity,
    /// 1 for the same stem or lemma, and a half for words that share a synset.
    Synonymy,
    /// 1 for the same lemma, or else Wu-Palmer relatedness within a part of speech, from `floor` up.
    WuPalmer { floor: f32 },
}

impl Membership {
    /// The 2010 paper does not give its list, but its Figure 3 drops "lot".
    pub fn stop_words(self) -> impl Fn(Word) -> bool {
        let also = (self == Self::Synonymy).then(|| Stem::of("lot"));
        move |word| word.is_stop || Some(word.stem) == also
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Lemma(LemmaId),
    Stem(Stem),
    Synset(SynsetId),
    Ancestor(PartOfSpeech, SynsetId),
}

/// One of a word's keys, and how a word filed under it relates to this one.
#[derive(Clone, Copy)]
enum Route {
    Fixed(Key, f32),
    Through(PartOfSpeech, Ancestor),
}

impl Route {
    fn key(self) -> Key {
        match self {
            Self::Fixed(key, _) => key,
            Self::Through(part, ancestor) => Key::Ancestor(part, ancestor.synset),
        }
    }

    fn distance(self) -> u8 {
        match self {
            Self::Fixed(..) => 0,
            Self::Through(_, ancestor) => ancestor.distance,
        }
    }

    fn degree(self, other_distance: u8) -> f32 {
        match self {
            Self::Fixed(_, degree) => degree,
            Self::Through(_, ancestor) => ancestor.relatedness(other_distance),
        }
    }
}

fn each_route(text: &Segmented, term: &Term, mut visit: impl FnMut(Route)) {
    visit(Route::Fixed(Key::Lemma(term.tag.lemma), 1.0));
    match text.membership {
        Membership::Identity => {}
        Membership::Synonymy => {
            visit(Route::Fixed(Key::Stem(term.token.word.stem), 1.0));
            let mut synsets = Vec::new();
            text.lexicon.synsets_into(text.text, &term.token, &mut synsets);
            for synset in synsets {
                visit(Route::Fixed(Key::Synset(synset), SYNONYM_DEGREE));
            }
        }
        Membership::WuPalmer { floor } => each_ancestor(text, term, floor, |ancestor| {
            visit(Route::Through(term.tag.part, ancestor))
        }),
    }
}

/// Visits the ancestors through which some word could reach `floor`.
fn each_ancestor(text: &Segmented, term: &Term, floor: f32, visit: impl FnMut(Ancestor)) {
    #[derive(Default)]
    struct Cache {
        filled_for: (u64, f32),
        ancestors: FxHashMap<(Form, Tag), Box<[Ancestor]>>,
    }
    thread_local!(static CACHE: RefCell<Cache> = RefCell::default());

    let (lexicon, part) = (text.lexicon, term.tag.part);
    let look_up = || {
        let lemma = lexicon.lemma(text.text.spelling(&term.token), part);
        let ancestry = lexicon.ancestry(&lexicon.synsets(&lemma, part));
        ancestry.ancestors().iter().copied().filter(|it| it.relatedness(0) >= floor).collect()
    };
    CACHE.with_borrow_mut(|cache| {
        let filled_for = (lexicon.fingerprint(), floor);
        if cache.filled_for != filled_for || cache.ancestors.len() > CACHE_LIMIT {
            *cache = Cache { filled_for, ..Cache::default() };
        }
        let known = cache.ancestors.entry((term.token.word.form, term.tag));
        known.or_insert_with(look_up).iter().copied().for_each(visit);
    });
}

/// The terms of the suspicious text under their keys.
pub(super) struct Vocabulary {
    ranges: FxHashMap<Key, (u32, u32)>,
    /// Each key's terms with their distances below it, nearest first.
    filed: Vec<(u8, u32)>,
}

impl Vocabulary {
    pub fn new(suspicious: &Segmented) -> Self {
        let (mut numbers, mut entries) = (FxHashMap::default(), Vec::new());
        for (number, term) in (0..).zip(&suspicious.terms) {
            each_route(suspicious, term, |route| {
                let next = numbers.len() as u32;
                let key = numbers.entry(route.key()).or_insert((next, 0)).0;
                entries.push((key, route.distance(), number));
            });
        }
        entries.sort_unstable();
        let mut starts = vec![0];
        for run in entries.chunk_by(|a, b| a.0 == b.0) {
            starts.push(starts[starts.len() - 1] + run.len() as u32);
        }
        for range in numbers.values_mut() {
            *range = (starts[range.0 as usize], starts[range.0 as usize + 1]);
        }
        let filed = entries.into_iter().map(|(_, distance, term)| (distance, term)).collect();
        Self { ranges: numbers, filed }
    }

    pub fn links(&self, source: &Segmented) -> Links {
        let floor = match source.membership {
            Membership::WuPalmer { floor } => floor,
            _ => 0.0,
        };
        let mut links = Links { starts: vec![0], links: Vec::new() };
        let mut found: Vec<Link> = Vec::new();
        for term in &source.terms {
            each_route(source, term, |route| {
                let Some(&(start, end)) = self.ranges.get(&route.key()) else { return };
                let filed = self.filed[start as usize..end as usize].iter();
                let reached =
                    filed.map(|&(below, term)| Link { term, degree: route.degree(below) });
                found.extend(reached.take_while(|link| link.degree >= floor));
            });
            found.sort_unstable_by(|a, b| a.term.cmp(&b.term).then(b.degree.total_cmp(&a.degree)));
            found.dedup_by_key(|link| link.term);
            links.links.append(&mut found);
            links.starts.push(links.links.len());
        }
        links
    }
}

/// A term of the suspicious text that a term of the source is related to.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub term: u32,
    /// Above 0, and at most 1.
    pub degree: f32,
}

/// Every related pair of terms in two texts.
pub(super) struct Links {
    starts: Vec<usize>,
    links: Vec<Link>,
}

impl Links {
    /// The links of a source term, in order of suspicious term.
    pub fn of(&self, there: u32) -> &[Link] {
        &self.links[self.starts[there as usize]..self.starts[there as usize + 1]]
    }

    pub fn degree(&self, here: u32, there: u32) -> f32 {
        let links = self.of(there);
        links.binary_search_by_key(&here, |link| link.term).map_or(0.0, |at| links[at].degree)
    }
}
