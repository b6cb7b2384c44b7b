//! The chunks that hold each term, exactly, from two aggregations: one counts them, and one names
//! those of the terms within the cap. OpenSearch scores nothing, so ranking is the same as anywhere.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::records::{listing, pages};
use super::view::{ClusterView, lock};
use crate::index::terms::Term;
use crate::index::{Address, ContentHash, Error, Hits, Place, Postings, Result};

/// Terms in a request. They make one clause, which `index.max_terms_count` limits to 65,536.
const BATCH: usize = 4_096;

/// Chunks named in a reply. With [`BATCH`], well within `search.max_buckets`, which is 65,535.
const MOST_PLACES: usize = 20_000;

/// Texts that a view gives addresses to before a server is told to take a fresh one.
const MOST_TEXTS: usize = 500_000;

/// Addresses for the texts that one view has come across.
#[derive(Default)]
pub(super) struct Addresses {
    firsts: FxHashMap<ContentHash, u64>,
    /// Each text and its chunk count, by its first address.
    texts: BTreeMap<u64, (ContentHash, u32)>,
    next: u64,
}

impl Addresses {
    pub fn is_full(&self) -> bool {
        self.texts.len() > MOST_TEXTS
    }

    fn of(&mut self, Place { content, ordinal, chunk_count }: Place) -> Address {
        let first = *self.firsts.entry(content).or_insert(self.next);
        if first == self.next {
            self.texts.insert(first, (content, chunk_count));
            self.next += u64::from(chunk_count);
        }
        Address(first + u64::from(ordinal))
    }

    fn place(&self, Address(address): Address) -> Option<Place> {
        let (first, &(content, chunk_count)) = self.texts.range(..=address).next_back()?;
        Some(Place { content, ordinal: (address - first) as u32, chunk_count })
    }
}

/// The value of a chunk's `place` field.
pub(super) fn spell(Place { content, ordinal, chunk_count }: Place) -> String {
    format!("{content} {ordinal} {chunk_count}")
}

fn parse(place: &Value) -> Option<Place> {
    let mut words = place.as_str()?.split(' ');
    let content = ContentHash(hex::FromHex::from_hex(words.next()?).ok()?);
    let (ordinal, chunk_count) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    (ordinal < chunk_count).then_some(Place { content, ordinal, chunk_count })
}

/// The chunks of each term that some chunk holds; `None` for those over the cap.
type Found = FxHashMap<u64, Option<Vec<Address>>>;

impl ClusterView {
    /// A search that gives a bucket for each of `terms` that some chunk holds.
    fn by_term(&self, terms: &[u64]) -> Value {
        let buckets = json!({"field": "terms", "include": terms, "size": terms.len()});
        json!({
            "query": self.visible(json!({"terms": {"terms": terms}})),
            "size": 0,
            "track_total_hits": false,
            "aggs": {"terms": {"terms": buckets}},
        })
    }

    fn buckets<'a>(&self, reply: &'a Value) -> Result<Vec<(u64, usize, &'a Value)>> {
        let bucket =
            |it: &'a Value| Some((it["key"].as_u64()?, it["doc_count"].as_u64()? as usize, it));
        let buckets = reply["aggregations"]["terms"]["buckets"].as_array();
        let buckets = buckets.and_then(|buckets| buckets.iter().map(bucket).collect());
        buckets.ok_or_else(|| self.client.unexpected())
    }

    /// Notes the terms that are over the cap, and counts the chunks of the others.
    fn count(&self, batch: &[Term], cap: usize, found: &mut Found) -> Result<Vec<(u64, usize)>> {
        let mut terms: Vec<u64> = batch.iter().map(|term| term.0).collect();
        while !terms.is_empty() {
            let mut request = self.by_term(&terms);
            // A shard that gets this far has seen some term pass the cap, so a common term costs
            // another round without it, and not a visit to every chunk that holds it.
            // It is always set, since without it a complete reply may claim to have ended early.
            let enough = terms.len().saturating_mul(cap).saturating_add(1);
            request["terminate_after"] = enough.min(i32::MAX as usize).into();
            let reply = self.search(None, &request)?;
            let counts = self.buckets(&reply)?.into_iter().map(|(term, count, _)| (term, count));
            let (within, over): (Vec<_>, Vec<_>) = counts.partition(|&(_, count)| count <= cap);
            found.extend(over.iter().map(|&(term, _)| (term, None)));
            if reply["terminated_early"] != true {
                return Ok(within);
            }
            if over.is_empty() {
                return Err(self.client.error("ended a search early, so its answer is incomplete"));
            }
            terms.retain(|term| !found.contains_key(term));
        }
        Ok(Vec::new())
    }

    /// Notes the chunks of some counted terms: several with [`MOST_PLACES`] between them, or one.
    fn name(&self, counted: &[(u64, usize)], found: &mut Found) -> Result<()> {
        let (terms, counts): (Vec<_>, Vec<_>) = counted.iter().copied().unzip();
        let most = counts.into_iter().max().unwrap_or(0);
        if most > MOST_PLACES {
            let mut request = listing(self.visible(json!({"terms": {"terms": terms}})));
            request["docvalue_fields"] = json!(["place"]);
            let hits = pages(request, |request| self.search(None, request));
            let addresses = hits.map(|hit| self.address(&hit?["fields"]["place"][0]));
            found.insert(terms[0], Some(addresses.collect::<Result<_>>()?));
        } else {
            let mut request = self.by_term(&terms);
            let places = json!({"field": "place", "size": most, "execution_hint": "map"});
            request["aggs"]["terms"]["aggs"] = json!({"places": {"terms": places}});
            for (term, _, bucket) in self.buckets(&self.search(None, &request)?)? {
                let places = bucket["places"]["buckets"].as_array().into_iter().flatten();
                let addresses = places.map(|place| self.address(&place["key"]));
                found.insert(term, Some(addresses.collect::<Result<_>>()?));
            }
        }
        let named = |term| found.get(term).and_then(Option::as_ref).map(Vec::len);
        if counted.iter().any(|(term, count)| named(term) != Some(*count)) {
            return Err(self.damaged("two searches for one term disagree".into()));
        }
        Ok(())
    }

    fn address(&self, place: &Value) -> Result<Address> {
        let unreadable = || Error::Damaged("a chunk's place is unreadable".into());
        Ok(lock(&self.addresses).of(parse(place).ok_or_else(unreadable)?))
    }
}

impl Postings for ClusterView {
    fn chunk_count(&self) -> u64 {
        self.commit.chunks
    }

    fn hits(&self, terms: &[Term], cap: usize) -> Result<Hits> {
        let mut found = Found::default();
        for batch in terms.chunks(BATCH) {
            let counted = self.count(batch, cap, &mut found)?;
            let mut rest = &counted[..];
            while !rest.is_empty() {
                let mut places = 0;
                let fitting = rest.iter().take_while(|(_, count)| {
                    places += count;
                    places <= MOST_PLACES
                });
                let (group, later) = rest.split_at(fitting.count().max(1));
                self.name(group, &mut found)?;
                rest = later;
            }
        }
        if !terms.is_empty() {
            self.ensure_whole()?;
        }
        let mut hits = Hits::default();
        for term in terms {
            match found.get(&term.0) {
                Some(None) => hits.push_over_cap(),
                chunks => hits.push(chunks.into_iter().flatten().flatten().copied(), cap),
            }
        }
        Ok(hits)
    }

    fn place(&self, address: Address) -> Result<Place> {
        let unknown = || Error::Storage("an address is not from this snapshot".into());
        lock(&self.addresses).place(address).ok_or_else(unknown)
    }
}
