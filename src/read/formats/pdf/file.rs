//! The objects of a PDF file.

use std::borrow::Cow;
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use pdf_oxide::PdfDocument;
use pdf_oxide::encryption::EncryptionHandler;
use pdf_oxide::fonts::FontInfo;
use pdf_oxide::object::{Object, ObjectRef};
use rustc_hash::FxHashMap;

use super::font::Font;
use super::geometry::Area;
use crate::read::Error;

/// More pages than this are a damaged count, or a page tree that refers to itself.
const MOST_PAGES: usize = 100_000;

pub(super) struct File {
    document: PdfDocument,
    /// Set for a file that is encrypted but opens without a password. The document keeps its own
    /// handler private.
    cipher: Option<EncryptionHandler>,
    fonts: RefCell<FxHashMap<ObjectRef, Option<Rc<Font>>>>,
}

impl File {
    pub(super) fn open(bytes: Vec<u8>) -> Result<Self, Error> {
        // The default cuts a long page short in silence; time and memory are limited anyway.
        pdf_oxide::content::parser::set_max_ops_per_stream(Some(usize::MAX));
        let document = guard(|| PdfDocument::from_bytes(bytes)).map_err(error)?;
        let mut file = Self { document, cipher: None, fonts: RefCell::default() };
        if file.document.is_encrypted() {
            if !file.document.is_authenticated() {
                return Err(Error::Locked);
            }
            file.cipher = file.cipher();
        }
        Ok(file)
    }

    pub(super) fn page_count(&self) -> Result<usize, Error> {
        match guard(|| self.document.page_count()).map_err(error)? {
            0 => Err(Error::damaged("PDF", "no pages can be found in it")),
            count @ ..=MOST_PAGES => Ok(count),
            _ => Err(Error::Limit(format!("it has more than the limit of {MOST_PAGES} pages"))),
        }
    }

    /// A page's dictionary, and the sheet that it is drawn on.
    pub(super) fn page(&self, index: usize) -> pdf_oxide::Result<(Object, Area)> {
        let sheet = guard(|| self.document.get_page_media_box(index));
        let sheet = Area::between(sheet.map_or([0.0, 0.0, 612.0, 792.0], Into::into));
        Ok((guard(|| self.document.get_page(index))?, sheet))
    }

    pub(super) fn load(&self, reference: ObjectRef) -> pdf_oxide::Result<Object> {
        guard(|| self.document.load_object(reference))
    }

    /// Whether an object may be a form. Asking spares loading a picture's bytes.
    pub(super) fn may_be_form(&self, reference: ObjectRef) -> bool {
        guard(|| Ok(self.document.is_form_xobject(reference))).unwrap_or(true)
    }

    pub(super) fn resolve<'a>(&self, object: &'a Object) -> Option<Cow<'a, Object>> {
        match object.as_reference() {
            Some(reference) => self.load(reference).ok().map(Cow::Owned),
            None => Some(Cow::Borrowed(object)),
        }
    }

    /// A dictionary's entry, resolved.
    pub(super) fn get<'a>(&self, dictionary: &'a Object, key: &str) -> Option<Cow<'a, Object>> {
        self.resolve(dictionary.as_dict()?.get(key)?)
    }

    /// A page's operators. pdf_oxide's own function passes a damaged stream off as a blank page.
    pub(super) fn contents(&self, page: &Object) -> pdf_oxide::Result<Vec<u8>> {
        let mut operators = Vec::new();
        let mut pending: Vec<Object> =
            page.as_dict().and_then(|page| page.get("Contents")).into_iter().cloned().collect();
        let mut has_listed = false;
        while let Some(entry) = pending.pop() {
            let reference = entry.as_reference();
            match (guard(|| self.document.resolve_object(&entry))?, reference) {
                (Object::Array(parts), _) if !has_listed => {
                    has_listed = true;
                    pending.extend(parts.into_iter().rev());
                }
                (Object::Null, None) => {}
                (stream, _) => {
                    operators.append(
                        &mut self.stream(&stream, reference.unwrap_or(ObjectRef::new(0, 0)))?,
                    );
                    operators.push(b'\n');
                }
            }
        }
        Ok(operators)
    }

    /// The decoded bytes of `stream`, which `reference` points to.
    pub(super) fn stream(
        &self,
        stream: &Object,
        reference: ObjectRef,
    ) -> pdf_oxide::Result<Vec<u8>> {
        let Some(cipher) = &self.cipher else { return stream.decode_stream_data() };
        let (id, generation) = (reference.id, reference.r#gen.into());
        let decrypt = |data: &[u8]| cipher.decrypt_stream(data, id, generation);
        stream.decode_stream_data_with_decryption(Some(&decrypt), id, generation)
    }

    pub(super) fn font(&self, entry: &Object) -> Option<Rc<Font>> {
        let load = || {
            let font = self.resolve(entry)?;
            let info = guard(|| FontInfo::from_dict(&font, &self.document)).ok()?;
            Some(Rc::new(Font::new(info)))
        };
        match entry.as_reference() {
            Some(reference) => {
                self.fonts.borrow_mut().entry(reference).or_insert_with(load).clone()
            }
            None => load(),
        }
    }

    fn cipher(&self) -> Option<EncryptionHandler> {
        let trailer = self.document.trailer();
        let settings = self.get(trailer, "Encrypt")?;
        let settings = self.document.resolve_references(&settings, 2).ok()?;
        let id = self.get(trailer, "ID");
        let id = id.as_ref().and_then(|id| id.as_array()?.first()?.as_string());
        let mut cipher = EncryptionHandler::new(&settings, id.unwrap_or_default().into()).ok()?;
        cipher.authenticate(b"").ok()?.then_some(cipher)
    }
}

/// pdf_oxide panics on some damaged objects. That should cost their page, not the whole file.
fn guard<T>(call: impl FnOnce() -> pdf_oxide::Result<T>) -> pdf_oxide::Result<T> {
    let damaged = |_| Err(pdf_oxide::Error::InvalidPdf("an object cannot be parsed".into()));
    panic::catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(damaged)
}

fn error(error: pdf_oxide::Error) -> Error {
    match error {
        pdf_oxide::Error::EncryptedPdf => Error::Locked,
        other => Error::damaged("PDF", other),
    }
}
