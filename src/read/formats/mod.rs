//! One file a format, and the steps that all formats share.

mod css;
mod docx;
mod draft;
mod epub;
mod html;
mod identify;
mod latex;
mod markdown;
mod odt;
pub(super) mod package;
pub(super) mod pdf;
pub(super) mod plain;
mod rtf;
mod style;
#[cfg(test)]
mod tests;
mod xml;

use serde::{Deserialize, Serialize};

use super::{Document, Error, Limits, Options, disguise, isolate, legibility, ocr};
use draft::Draft;
use package::Package;

/// The formats that need a parser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Format {
    Pdf,
    /// DOCX, ODT or EPUB, as its parts will tell.
    Package,
    FlatOdt,
    Rtf,
    Html,
    Markdown,
    Latex,
}

/// All that a parser needs besides the bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Job {
    pub format: Format,
    pub limits: Limits,
    /// Text for the pages of a PDF that have none that is usable.
    pub recognised: ocr::Recognised,
}

pub(super) fn read(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Document, Error> {
    let limits = options.limits;
    let Some(format) = identify::format(name, &bytes)? else {
        // No encoding takes over twice the bytes of UTF-8, so this spares decoding a hopeless file.
        check_text_size(bytes.len() / 2, &limits)?;
        return read_text(plain::decode(bytes)?, &limits);
    };
    let mut job = Job { format, limits, recognised: ocr::Recognised::new() };
    let mut document = isolate::parse(&job, &bytes, options.worker.as_ref())?;
    if options.ocr && !document.reading.unread_pages.is_empty() {
        job.recognised = ocr::recognise(&bytes, &document.reading.unread_pages, limits.ocr_time)?;
        document = isolate::parse(&job, &bytes, options.worker.as_ref())?;
    }
    conclude(document)
}

pub(super) fn read_text(mut text: String, limits: &Limits) -> Result<Document, Error> {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    check_text_size(text.len(), limits)?;
    let mut document = Document::plain(text);
    if plain::is_noisy(document.text.as_bytes()) {
        let problem = "It is full of control characters, so some of its text may be garbled.";
        document.reading.problems.push(problem.into());
    }
    conclude(document)
}

impl Job {
    pub(super) fn parse(&self, bytes: Vec<u8>) -> Result<Document, Error> {
        let mut draft = Draft::default();
        match self.format {
            Format::Pdf => pdf::read(bytes, &self.recognised, &mut draft)?,
            Format::Package => read_package(Package::open(&bytes, &self.limits)?, &mut draft)?,
            Format::FlatOdt => odt::read_flat(&plain::decode(bytes)?, &mut draft)?,
            Format::Rtf => rtf::read(&bytes, &mut draft)?,
            Format::Html => html::read(&plain::decode(bytes)?, |_| None, &mut draft),
            Format::Markdown => markdown::read(&plain::decode(bytes)?, &mut draft),
            Format::Latex => latex::read(&plain::decode(bytes)?, &mut draft)?,
        }
        let document = draft.finish();
        check_text_size(document.text.len(), &self.limits)?;
        Ok(document)
    }
}

fn read_package(mut package: Package, draft: &mut Draft) -> Result<(), Error> {
    if package.has(package::WORD_PART) {
        docx::read(&mut package, draft)
    } else if package.has(package::BOOK_PART) {
        epub::read(&mut package, draft)
    } else if package.has(package::OPEN_DOCUMENT_PART) {
        odt::read(&mut package, draft)
    } else {
        Err(Error::Unsupported(
            "it is a ZIP archive; to have its members read, name it .zip".into(),
        ))
    }
}

/// Refuses a text that would be reported as 0% only because it could not be read.
fn conclude(mut document: Document) -> Result<Document, Error> {
    let Document { text, reading } = &mut document;
    if !text.contains(char::is_alphanumeric) {
        let causes = [&reading.problems[..], &reading.disguises[..]].concat().join(" ");
        return Err(match causes.is_empty() {
            true => Error::Empty,
            false => Error::Illegible(format!("no text could be read. {causes}")),
        });
    }
    if legibility::is_legacy_throughout(text) {
        return Err(Error::Illegible(
            "its text is garbled, as by a legacy Devanagari font; convert it to Unicode".into(),
        ));
    }
    if legibility::starts_with_broken_devanagari(text) {
        let problem = "Many of its Devanagari words are garbled, so copies may be missed.";
        reading.problems.push(problem.into());
    }
    reading.disguises.extend(disguise::find(text));
    Ok(document)
}

fn check_text_size(bytes: usize, limits: &Limits) -> Result<(), Error> {
    let limit = limits.text_bytes.min(u32::MAX.into());
    if bytes as u64 > limit {
        return Err(Error::too_large("its text", limit));
    }
    Ok(())
}
