//! A labelled corpus, analysed and held in memory.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use cribcheck::detect::align::Area;
use cribcheck::text::{Span, Text, TokenSpan};
use rayon::prelude::*;
use serde::Deserialize;

/// A labelled passage.
#[derive(Clone)]
pub struct Case {
    pub area: Area,
    pub kind: String,
}

/// Two texts to align, and all that they are known to share.
pub struct Example {
    #[allow(dead_code)]
    pub names: (String, String),
    pub suspicious: Arc<Text>,
    pub source: Arc<Text>,
    pub bounds: Area,
    pub cases: Vec<Case>,
}

impl Example {
    /// The same pair with the two texts' roles swapped.
    pub fn mirrored(&self) -> Self {
        let swapped = |area: Area| Area { here: area.there, there: area.here };
        let case = |case: &Case| Case { area: swapped(case.area), kind: case.kind.clone() };
        Self {
            names: Default::default(),
            suspicious: self.source.clone(),
            source: self.suspicious.clone(),
            bounds: swapped(self.bounds),
            cases: self.cases.iter().map(case).collect(),
        }
    }
}

#[derive(Deserialize)]
struct Truth {
    document: String,
    offset: usize,
    length: usize,
    source: String,
    source_offset: usize,
    source_length: usize,
    kind: String,
}

/// Whether a suspicious document is in the half that figures are reported on.
pub fn is_held_out(name: &str) -> bool {
    name.chars().rfind(char::is_ascii_digit).is_some_and(|digit| digit as u32 % 2 == 1)
}

/// The listed pairs of one half of the corpus in `folder`.
pub fn pairs(folder: &Path, held_out: bool) -> Result<Vec<Example>> {
    let listing = fs::read_to_string(folder.join("pairs"))?;
    let names: Vec<(&str, &str)> = (listing.lines().filter_map(|line| line.split_once(' ')))
        .filter(|(document, _)| is_held_out(document) == held_out)
        .collect();
    let documents = texts(&folder.join("susp"), names.iter().map(|pair| pair.0))?;
    let sources = texts(&folder.join("src"), names.iter().map(|pair| pair.1))?;

    let mut cases: BTreeMap<(String, String), Vec<Case>> = BTreeMap::new();
    for line in fs::read_to_string(folder.join("truth.jsonl"))?.lines() {
        let truth: Truth = serde_json::from_str(line)?;
        if let (Some(document), Some(source)) =
            (documents.get(&truth.document), sources.get(&truth.source))
        {
            let area = Area {
                here: tokens_of(document, truth.offset, truth.length),
                there: tokens_of(source, truth.source_offset, truth.source_length),
            };
            cases
                .entry((truth.document, truth.source))
                .or_default()
                .push(Case { area, kind: truth.kind });
        }
    }
    let example = |(document, source): (&str, &str)| {
        let names = (document.to_owned(), source.to_owned());
        let (suspicious, source) = (documents[document].clone(), sources[source].clone());
        let bounds = Area { here: suspicious.whole(), there: source.whole() };
        Example {
            cases: cases.remove(&names).unwrap_or_default(),
            names,
            suspicious,
            source,
            bounds,
        }
    };
    Ok(names.into_iter().map(example).collect())
}

/// The wanted files of a folder.
pub fn folder(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<BTreeMap<String, Arc<Text>>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    texts(folder, names.iter().map(String::as_str).filter(|name| wanted(name)))
}

/// The named files of a folder.
pub fn texts<'a>(
    folder: &Path,
    names: impl Iterator<Item = &'a str>,
) -> Result<BTreeMap<String, Arc<Text>>> {
    let mut names: Vec<&str> = names.collect();
    names.sort_unstable();
    names.dedup();
    let text = |name: &str| {
        let content = fs::read_to_string(folder.join(name))?;
        Ok((name.to_owned(), Arc::new(Text::new(content.trim_start_matches('\u{feff}')))))
    };
    names.into_par_iter().map(text).collect()
}

fn tokens_of(text: &Text, offset: usize, length: usize) -> TokenSpan {
    let content = text.as_str();
    let byte = |chars| content.char_indices().nth(chars).map_or(content.len(), |(at, _)| at);
    text.tokens_within(Span::of(byte(offset)..byte(offset + length)))
}
