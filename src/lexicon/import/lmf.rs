//! WN-LMF, the Global WordNet Association's XML.

use std::error::Error;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rustc_hash::FxHashMap;

use super::{Fault, line_at, omw};
use crate::lexicon::{PartOfSpeech, SynsetId, TableBuilder};

pub(super) fn is_wordnet(start: &str) -> bool {
    start.contains("<LexicalResource")
}

pub(super) fn read(content: &str, builder: &mut TableBuilder) -> Result<(), Fault> {
    let content = content.trim_start_matches('\u{feff}');
    let mut reader = Reader::from_str(content);
    let mut wordnet = Wordnet { builder, ids: FxHashMap::default(), lemma: None, synset: None };
    let mut open = 0usize;
    loop {
        let at = reader.buffer_position() as usize;
        let outcome = match reader.read_event() {
            Ok(Event::Start(element)) => {
                open += 1;
                wordnet.read(&element)
            }
            Ok(Event::Empty(element)) => wordnet.read(&element),
            Ok(Event::End(_)) => {
                open = open.saturating_sub(1);
                Ok(())
            }
            Ok(Event::Eof) if open == 0 => return Ok(()),
            Ok(Event::Eof) => Err("the file ends inside an element".into()),
            Ok(_) => Ok(()),
            Err(error) => Err(explained(&error)),
        };
        outcome.map_err(|problem| (line_at(content, at), problem))?;
    }
}

struct Wordnet<'a> {
    builder: &'a mut TableBuilder,
    ids: FxHashMap<String, SynsetId>,
    /// The lemma of the entry being read.
    lemma: Option<(String, Option<PartOfSpeech>)>,
    /// The synset being read.
    synset: Option<SynsetId>,
}

impl Wordnet<'_> {
    fn read(&mut self, element: &BytesStart) -> Result<(), String> {
        match element.local_name().as_ref() {
            "LexicalEntry" | "ExternalLexicalEntry" => self.lemma = None,
            "Lemma" => {
                let part = PartOfSpeech::from_letter(&attribute(element, "partOfSpeech")?);
                self.lemma = Some((attribute(element, "writtenForm")?, part));
            }
            "Form" => {
                if let Some((lemma, Some(part))) = &self.lemma {
                    let form = attribute(element, "writtenForm")?;
                    self.builder.add_irregular_form(&form, *part, lemma);
                }
            }
            "Sense" => {
                let synset = self.synset_named(attribute(element, "synset")?)?;
                let (lemma, part) = self.lemma.as_ref().ok_or("a Sense has no Lemma before it")?;
                self.builder.add_sense(lemma, *part, synset, 0);
            }
            "Synset" | "ExternalSynset" => {
                self.synset = Some(self.synset_named(attribute(element, "id")?)?);
            }
            "SynsetRelation" => {
                let synset = self.synset.ok_or("a SynsetRelation is outside any Synset")?;
                let target = self.synset_named(attribute(element, "target")?)?;
                match attribute(element, "relType")?.as_str() {
                    "hypernym" | "instance_hypernym" => self.builder.add_hypernym(synset, target),
                    "hyponym" | "instance_hyponym" => self.builder.add_hypernym(target, synset),
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn synset_named(&mut self, id: String) -> Result<SynsetId, String> {
        if let Some(synset) = princeton_synset(&id).or_else(|| self.ids.get(&id).copied()) {
            return Ok(synset);
        }
        let synset = self.builder.new_synset().ok_or("too many synsets")?;
        self.ids.insert(id, synset);
        Ok(synset)
    }
}

/// Ids such as `omw-fr-00166146-a` carry Princeton 3.0's numbers. Those of `omw-en31`, and of
/// other wordnets, look the same but count differently.
fn princeton_synset(id: &str) -> Option<SynsetId> {
    let (language, name) = id.strip_prefix("omw-")?.split_once('-')?;
    omw::princeton_synset(name).filter(|_| language != "en31").map(|(_, synset)| synset)
}

/// The XML reader's errors leave the particulars to their causes.
fn explained(error: &dyn Error) -> String {
    error
        .source()
        .map_or_else(|| error.to_string(), |cause| format!("{error}: {}", explained(cause)))
}

fn attribute(element: &BytesStart, name: &str) -> Result<String, String> {
    let found = element.try_get_attribute(name).map_err(|error| explained(&error))?;
    let found = found.ok_or_else(|| format!("{} has no {name}", element.local_name().as_ref()))?;
    let value =
        found.normalized_value(XmlVersion::Implicit1_0).map_err(|error| explained(&error))?;
    Ok(value.into_owned())
}
