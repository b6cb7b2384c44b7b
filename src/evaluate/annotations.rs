//! Labelled and detected passages, from JSON Lines or PAN's XML.

use std::io::Read;
use std::path::Path;

use quick_xml::events::{BytesStart, Event};
use serde::Deserialize;

use super::{Error, decode, file_name, files_ending, line_at, numbered_lines, read_text};
use crate::text::{CharSpan, Span};

/// A passage that a corpus labels or that a detector reports.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Annotation {
    /// The suspicious document's file name.
    pub document: String,
    /// The source's file name.
    pub source: String,
    /// Its place in the suspicious document.
    pub here: CharSpan,
    /// Its place in the source.
    pub there: CharSpan,
    /// How it was disguised; empty if nobody said.
    pub kind: String,
}

/// The passages of a `truth.jsonl`, of `--format json` output, of a PAN XML file, or of a folder
/// of PAN XML files.
pub fn read_annotations(path: &Path) -> Result<Vec<Annotation>, Error> {
    if !path.is_dir() {
        return parse(path, &read_text(path)?);
    }
    let files = files_ending(path, ".xml")?;
    if files.is_empty() {
        return Err(Error::unsuitable(path, "it holds no PAN XML files"));
    }
    let mut annotations = Vec::new();
    for file in files {
        annotations.extend(parse_xml(&file, &read_text(&file)?)?);
    }
    Ok(annotations)
}

/// [`read_annotations`] for a stream, which errors call `name`.
pub fn read_annotations_from(name: &str, mut stream: impl Read) -> Result<Vec<Annotation>, Error> {
    let (path, mut bytes) = (Path::new(name), Vec::new());
    stream.read_to_end(&mut bytes).map_err(|error| Error::io(path, error))?;
    parse(path, &decode(path, &bytes)?)
}

fn parse(path: &Path, text: &str) -> Result<Vec<Annotation>, Error> {
    match text.trim_start().chars().next() {
        // A detector that failed earlier in a pipe must not pass for one that found nothing.
        None => Err(Error::unsuitable(path, "it is empty")),
        Some('{') => parse_json_lines(path, text),
        Some('<') => parse_xml(path, text),
        Some(_) => Err(Error::unsuitable(path, "it is neither JSON Lines nor PAN XML")),
    }
}

#[derive(Deserialize)]
struct Line {
    document: String,
    /// A report has a list of passages; a line of truth is one itself.
    passages: Option<Vec<Row>>,
}

#[derive(Deserialize)]
struct Row {
    source: String,
    offset: u32,
    length: u32,
    source_offset: u32,
    source_length: u32,
    #[serde(default)]
    kind: String,
}

impl Row {
    fn in_document(self, document: &str) -> Annotation {
        let span = |offset: u32, length| Span::new(offset, offset.saturating_add(length));
        Annotation {
            document: file_name(document),
            source: file_name(&self.source),
            here: span(self.offset, self.length),
            there: span(self.source_offset, self.source_length),
            kind: self.kind,
        }
    }
}

fn parse_json_lines(path: &Path, text: &str) -> Result<Vec<Annotation>, Error> {
    let mut annotations = Vec::new();
    for (number, line) in numbered_lines(text) {
        let refuse = |error| Error::line(path, number, error);
        let Line { document, passages } = serde_json::from_str(line).map_err(refuse)?;
        let rows = match passages {
            Some(rows) => rows,
            None => vec![serde_json::from_str(line).map_err(refuse)?],
        };
        annotations.extend(rows.into_iter().map(|row| row.in_document(&document)));
    }
    Ok(annotations)
}

type Problem = Box<dyn std::error::Error>;

fn parse_xml(path: &Path, text: &str) -> Result<Vec<Annotation>, Error> {
    let mut reader = quick_xml::Reader::from_str(text);
    read_documents(&mut reader).map_err(|problem| {
        Error::line(path, line_at(text, reader.buffer_position() as usize), problem)
    })
}

fn read_documents(reader: &mut quick_xml::Reader<&[u8]>) -> Result<Vec<Annotation>, Problem> {
    let (mut annotations, mut document, mut open) = (Vec::new(), None, 0);
    loop {
        let event = reader.read_event()?;
        match &event {
            Event::Start(_) => open += 1,
            Event::End(_) => open -= 1,
            Event::Eof if open > 0 => return Err("the XML is cut short".into()),
            Event::Eof if document.is_none() => return Err("there is no <document>".into()),
            Event::Eof => return Ok(annotations),
            _ => {}
        }
        let (Event::Start(element) | Event::Empty(element)) = event else { continue };
        match (element.local_name().as_ref(), &document) {
            ("document", _) => document = Some(required(&element, "reference")?),
            ("feature", Some(name)) => {
                annotations.extend(feature(&element)?.map(|row| row.in_document(name)));
            }
            _ => {}
        }
    }
}

/// Features also hold metadata, and intrinsic cases, which have no source to find.
fn feature(element: &BytesStart) -> Result<Option<Row>, Problem> {
    let is_case = attribute(element, "name")?.is_some_and(|name| name.ends_with("plagiarism"));
    let Some(source) = attribute(element, "source_reference")?.filter(|_| is_case) else {
        return Ok(None);
    };
    let number = |name: &str| -> Result<u32, Problem> {
        Ok(required(element, name)?.parse().map_err(|error| format!("{name}: {error}"))?)
    };
    Ok(Some(Row {
        source,
        offset: number("this_offset")?,
        length: number("this_length")?,
        source_offset: number("source_offset")?,
        source_length: number("source_length")?,
        kind: attribute(element, "obfuscation")?
            .or(attribute(element, "type")?)
            .unwrap_or_default(),
    }))
}

fn attribute(element: &BytesStart, name: &str) -> Result<Option<String>, Problem> {
    let Some(attribute) = element.try_get_attribute(name)? else { return Ok(None) };
    Ok(Some(attribute.normalized_value(quick_xml::XmlVersion::default())?.into_owned()))
}

fn required(element: &BytesStart, name: &str) -> Result<String, Problem> {
    Ok(attribute(element, name)?.ok_or_else(|| format!("the attribute {name} is missing"))?)
}
