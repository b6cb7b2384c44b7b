//! One tantivy segment, read directly: walking postings is several times faster than a query.

use std::fmt::Display;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

use tantivy::columnar::ColumnValues;
use tantivy::directory::error::OpenReadError;
use tantivy::index::SegmentComponent;
use tantivy::postings::TermInfo;
use tantivy::schema::IndexRecordOption;
use tantivy::store::StoreReader;
use tantivy::{DocId, Index, InvertedIndexReader, SegmentMeta, SegmentReader, TantivyError};

use super::contain::contain;
use super::record::Record;
use super::schema::{FIELDS, PLACE_COLUMNS, place_of};
use super::terms::{Located, TermReader};
use crate::index::terms::Term;
use crate::index::{Entry, Error, Place, Result};

pub(super) struct Segment {
    reader: SegmentReader,
    store: StoreReader,
    place: Vec<Arc<dyn ColumnValues<u64>>>,
    pub terms: TermReader,
    pub contents: Arc<InvertedIndexReader>,
    pub ids: Arc<InvertedIndexReader>,
    pub holds: Arc<InvertedIndexReader>,
}

impl Segment {
    pub fn open(index: &Index, meta: &SegmentMeta) -> Result<Self> {
        let open = || {
            let reader = SegmentReader::open(&index.segment(meta.clone()))?;
            let column = |name| Ok(reader.fast_fields().u64(name)?.values);
            Ok(Self {
                store: reader.get_store_reader(0)?,
                place: PLACE_COLUMNS.into_iter().map(column).collect::<tantivy::Result<_>>()?,
                terms: TermReader::open(&reader)?,
                contents: reader.inverted_index(FIELDS.content)?,
                ids: reader.inverted_index(FIELDS.id)?,
                holds: reader.inverted_index(FIELDS.holds)?,
                reader,
            })
        };
        let segment = contain("a segment", || open().map_err(read_error))?;
        let counts = (segment.reader.num_docs(), segment.place[0].num_vals());
        if counts != (meta.num_docs(), meta.max_doc()) {
            return Err(segment.damaged("does not hold as many documents as the commit says"));
        }
        Ok(segment)
    }

    pub fn max_doc(&self) -> DocId {
        self.reader.max_doc()
    }

    pub fn live_count(&self) -> u32 {
        self.reader.num_docs()
    }

    pub fn deleted_count(&self) -> u32 {
        self.reader.num_deleted_docs()
    }

    /// Calls `found` with each live document of a term, in order.
    pub fn each_live(
        &self,
        field: &InvertedIndexReader,
        term: &TermInfo,
        mut found: impl FnMut(DocId),
    ) -> Result<()> {
        if term.doc_freq > self.reader.max_doc() {
            return Err(self.damaged("has a term with too many documents"));
        }
        let blocks = field.read_block_postings_from_terminfo(term, IndexRecordOption::Basic);
        let mut blocks = blocks.map_err(|error| self.damaged(error))?;
        while !blocks.docs().is_empty() {
            if blocks.docs().iter().any(|&doc| doc >= self.reader.max_doc()) {
                return Err(self.damaged("has a term that points to no document"));
            }
            let live = blocks.docs().iter().filter(|&&doc| !self.reader.is_deleted(doc));
            live.copied().for_each(&mut found);
            blocks.advance();
        }
        Ok(())
    }

    /// Calls `found` with each live document that holds a located term.
    pub fn each_holder(&self, term: &Located, mut found: impl FnMut(DocId)) -> Result<()> {
        let if_live = |doc| {
            if !self.reader.is_deleted(doc) {
                found(doc);
            }
        };
        self.terms.each_in_bucket(term, if_live).map_err(|error| self.damaged(error))?;
        term.overflow
            .iter()
            .try_for_each(|info| self.each_live(&self.terms.overflow, info, &mut found))
    }

    /// Calls `found` with every term of every live document.
    pub fn each_posting(&self, mut found: impl FnMut(Term, DocId)) -> Result<()> {
        let if_live = |term, doc| {
            if !self.reader.is_deleted(doc) {
                found(term, doc);
            }
        };
        self.terms.each_in_buckets(if_live).map_err(|error| self.damaged(error))?;
        let overflow = &self.terms.overflow;
        let mut terms = overflow.terms().stream().map_err(|error| self.damaged(error))?;
        while let Some((key, info)) = terms.next() {
            let key = key.try_into().map_err(|error| self.damaged(error))?;
            self.each_live(overflow, info, |doc| found(Term(u64::from_be_bytes(key)), doc))?;
        }
        Ok(())
    }

    /// The live documents that have `key` in a field.
    pub fn find(&self, field: &InvertedIndexReader, key: &[u8]) -> Result<Vec<DocId>> {
        let mut docs = Vec::new();
        if let Some(term) = field.terms().get(key).map_err(|error| self.damaged(error))? {
            self.each_live(field, &term, |doc| docs.push(doc))?;
        }
        Ok(docs)
    }

    pub fn place(&self, doc: DocId) -> Result<Place> {
        let read = || place_of(std::array::from_fn(|column| self.place[column].get_val(doc)));
        let place = (doc < self.reader.max_doc()).then(read);
        let place = place.filter(|place| place.ordinal < place.chunk_count);
        place.ok_or_else(|| self.damaged("has a term that points to no chunk"))
    }

    pub fn record(&self, doc: DocId) -> Result<Record> {
        read_record(&self.store, doc)
            .ok_or_else(|| self.damaged("has a record that fails its checksum"))
    }

    pub fn entry(&self, doc: DocId) -> Result<Entry> {
        match self.record(doc)? {
            Record::Entry(_, entry) => Ok(entry),
            Record::Chunk(_) => Err(self.damaged("has an id that points to no entry")),
        }
    }

    pub fn damaged(&self, how: impl Display) -> Error {
        Error::Damaged(format!("segment {} {how}", self.reader.segment_id().uuid_string()))
    }
}

/// A stored record, if it is intact.
pub(super) fn read_record(store: &StoreReader, doc: DocId) -> Option<Record> {
    let bytes = contain("a record", || store.get_document_bytes(doc).map_err(read_error)).ok()?;
    Record::decode(&bytes)
}

/// The files that a segment consists of.
pub(super) fn files_of(meta: &SegmentMeta) -> impl Iterator<Item = PathBuf> {
    use SegmentComponent::{Delete, FastFields, FieldNorms, Positions, Postings, Store, Terms};
    let always = [Store, Terms, Postings, Positions, FastFields, FieldNorms];
    let components = always.into_iter().chain(meta.has_deletes().then_some(Delete));
    components.map(|component| meta.relative_path(component))
}

/// A sentence for each of a segment's files that is not as it was written.
pub(super) fn damaged_files(index: &Index, meta: &SegmentMeta) -> Result<Vec<String>> {
    let mut damage = Vec::new();
    for file in files_of(meta) {
        let name = file.display().to_string();
        let check = || index.directory().validate_checksum(&file).map_err(|e| read_error(e.into()));
        match contain(&name, check) {
            Ok(true) => {}
            Ok(false) => damage.push(format!("{name} fails its checksum")),
            Err(Error::Damaged(how)) => damage.push(how),
            Err(error) => return Err(error),
        }
    }
    Ok(damage)
}

/// Tells damage from a file that is merely out of reach.
pub(super) fn read_error(error: TantivyError) -> Error {
    use ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    match error {
        TantivyError::OpenReadError(OpenReadError::FileDoesNotExist(path)) => {
            Error::Damaged(format!("{} is missing", path.file_name().unwrap_or_default().display()))
        }
        TantivyError::OpenReadError(OpenReadError::IoError { io_error, filepath }) => {
            let cause = io_error.to_string();
            // An error of the device (EIO) is damage too: the other files may be sound.
            let is_damage = matches!(io_error.kind(), InvalidData | InvalidInput | UnexpectedEof)
                || matches!(io_error.raw_os_error(), None | Some(5));
            if is_damage {
                Error::Damaged(format!("{} is cut short or overwritten", filepath.display()))
            } else {
                Error::Storage(format!("{}: {cause}", filepath.display()))
            }
        }
        // This one would quote the whole file.
        TantivyError::DataCorruption(_) => Error::Damaged("meta.json cannot be decoded".into()),
        other => Error::Damaged(other.to_string()),
    }
}
