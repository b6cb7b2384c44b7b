//! The bytes that are stored for each tantivy document, and for each commit.
//!
//! Tantivy checks its checksums only on request, so each of these carries its own.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::index::content::StoredChunk;
use crate::index::{Entry, Summary};

const CHUNK: u8 = b'c';
const ENTRY: u8 = b'e';

/// A stored document.
#[derive(Debug, PartialEq)]
pub(super) enum Record {
    Chunk(StoredChunk),
    /// With the commit that wrote it, which tells a salvage the newest of several.
    Entry(u64, Entry),
}

pub(super) fn encode_chunk(chunk: &StoredChunk) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(chunk.text.len() + 80);
    bytes.push(CHUNK);
    seal(postcard::to_extend(chunk, bytes).expect("strings and numbers always serialise"))
}

pub(super) fn encode_entry(commit: u64, entry: &Entry) -> Vec<u8> {
    let mut bytes = vec![ENTRY];
    serde_json::to_writer(&mut bytes, &(commit, entry)).expect("an entry always serialises");
    seal(bytes)
}

/// The length and checksum come last, so a record is found from the end of tantivy's document.
/// That spares tantivy's own decoder, which allocates whatever a damaged length asks for.
pub(super) fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    let (length, checksum) = (bytes.len() as u32, xxh3_64(&bytes));
    bytes.extend(length.to_le_bytes());
    bytes.extend(checksum.to_le_bytes());
    bytes
}

impl Record {
    /// The record that `bytes` end with, if it is intact.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (bytes, &checksum) = bytes.split_last_chunk()?;
        let (bytes, &length) = bytes.split_last_chunk()?;
        let bytes = &bytes[bytes.len().checked_sub(u32::from_le_bytes(length) as usize)?..];
        if xxh3_64(bytes) != u64::from_le_bytes(checksum) {
            return None;
        }
        match bytes.split_first()? {
            (&CHUNK, body) => postcard::from_bytes(body).ok().map(Self::Chunk),
            (&ENTRY, body) => {
                serde_json::from_slice(body).ok().map(|(commit, entry)| Self::Entry(commit, entry))
            }
            _ => None,
        }
    }
}

/// What a tantivy commit says besides its segments.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Payload {
    pub commit: u64,
    #[serde(flatten)]
    pub summary: Summary,
}

impl Payload {
    pub fn encode(&self) -> String {
        let json = serde_json::to_string(self).expect("a summary always serialises");
        format!("{:016x} {json}", xxh3_64(json.as_bytes()))
    }

    pub fn decode(payload: &str) -> Option<Self> {
        let (checksum, json) = payload.split_once(' ')?;
        let is_intact = u64::from_str_radix(checksum, 16) == Ok(xxh3_64(json.as_bytes()));
        serde_json::from_str(json).ok().filter(|_| is_intact)
    }
}
