//! Pairs that retrieval proposes although nothing was planted in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use cribcheck::detect::align::Area;
use cribcheck::index::candidates::{Candidate, candidates};
use cribcheck::index::{Collection, ContentHash, Memory};
use cribcheck::text::Text;

use crate::corpus::Example;

pub struct Retrieval<'a>(Memory<'a>);

impl<'a> Retrieval<'a> {
    pub fn new(sources: &'a BTreeMap<String, Arc<Text>>) -> Self {
        Self(Memory::new(sources.values().map(Arc::as_ref)))
    }

    /// Leaves out the pairs that hold a `labelled` case.
    pub fn near_misses<'b>(
        &self,
        documents: impl Iterator<Item = &'b Arc<Text>>,
        labelled: &[Example],
    ) -> Result<Vec<Example>> {
        let mut examples = Vec::new();
        for document in documents {
            let found = candidates(&self.0, document, Some(ContentHash::of(document.as_str())))?;
            let is_own = |example: &&Example| {
                !example.cases.is_empty() && example.suspicious.as_str() == document.as_str()
            };
            let copied: Vec<_> = labelled
                .iter()
                .filter(is_own)
                .map(|example| ContentHash::of(example.source.as_str()))
                .collect();
            for Candidate { content, chunks, here, .. } in
                found.list.into_iter().filter(|found| !copied.contains(&found.content))
            {
                let source = Arc::new(self.0.region(content, chunks)?.text.clone());
                let bounds = Area { here, there: source.whole() };
                examples.push(Example {
                    names: Default::default(),
                    suspicious: document.clone(),
                    source,
                    bounds,
                    cases: Vec::new(),
                });
            }
        }
        Ok(examples)
    }
}
