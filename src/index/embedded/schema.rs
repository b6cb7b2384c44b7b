//! The tantivy schema, loaded from `index-schema/`, and the documents that fill it.

use std::sync::LazyLock;

use tantivy::schema::{Field, Schema};
use tantivy::store::{Compressor, ZstdCompressor};
use tantivy::{IndexSettings, TantivyDocument};

use super::{record, terms};
use crate::index::content::AnalysedChunk;
use crate::index::{ContentHash, Entry, Place};

/// A store block closes once it passes this size, so most hold one chunk. Larger blocks compress
/// better, and make every region slower to load.
const STORE_BLOCK_BYTES: usize = 2048;

/// The fast fields that make a [`Place`].
pub(super) const PLACE_COLUMNS: [&str; 4] =
    ["content_high", "content_low", "ordinal", "chunk_count"];

pub(super) static FIELDS: LazyLock<Fields> = LazyLock::new(Fields::load);

pub(super) struct Fields {
    pub schema: Schema,
    pub terms: Field,
    pub overflow_terms: Field,
    pub content: Field,
    pub id: Field,
    pub holds: Field,
    record: Field,
    place: [Field; 4],
}

impl Fields {
    fn load() -> Self {
        let schema: Schema =
            serde_json::from_str(include_str!("../../../index-schema/schema.json"))
                .expect("the schema file is valid");
        let field = |name| schema.get_field(name).expect("the schema file has every field");
        Self {
            terms: field("terms"),
            overflow_terms: field("overflow_terms"),
            content: field("content"),
            id: field("id"),
            holds: field("holds"),
            record: field("record"),
            place: PLACE_COLUMNS.map(field),
            schema,
        }
    }

    pub fn chunk(&self, chunk: &AnalysedChunk) -> TantivyDocument {
        let place = chunk.stored.place();
        let mut document = self.document(&record::encode_chunk(&chunk.stored), columns_of(place));
        document.add_bytes(self.content, &place.content.0);
        let (spelled, overflow) = terms::spell(&chunk.terms);
        document.add_text(self.terms, spelled);
        for term in overflow {
            document.add_u64(self.overflow_terms, term.0);
        }
        document
    }

    pub fn entry(&self, commit: u64, entry: &Entry) -> TantivyDocument {
        let mut document = self.document(&record::encode_entry(commit, entry), [0; 4]);
        document.add_bytes(self.id, entry.id.as_bytes());
        for revision in &entry.revisions {
            document.add_bytes(self.holds, &revision.content.0);
        }
        document
    }

    /// Entries fill the columns too, with zeros, since a column without gaps is quickest to read.
    fn document(&self, record: &[u8], columns: [u64; 4]) -> TantivyDocument {
        let mut document = TantivyDocument::with_capacity(3 * record.len());
        document.add_bytes(self.record, record);
        for (field, value) in self.place.into_iter().zip(columns) {
            document.add_u64(field, value);
        }
        document
    }
}

fn columns_of(place: Place) -> [u64; 4] {
    let hash = u128::from_be_bytes(place.content.0);
    [(hash >> 64) as u64, hash as u64, place.ordinal.into(), place.chunk_count.into()]
}

pub(super) fn place_of([high, low, ordinal, chunk_count]: [u64; 4]) -> Place {
    let content = ContentHash((u128::from(high) << 64 | u128::from(low)).to_be_bytes());
    Place { content, ordinal: ordinal as u32, chunk_count: chunk_count as u32 }
}

pub(super) fn settings() -> IndexSettings {
    IndexSettings {
        docstore_compression: Compressor::Zstd(ZstdCompressor { compression_level: Some(1) }),
        docstore_blocksize: STORE_BLOCK_BYTES,
        ..IndexSettings::default()
    }
}
