//! The records of a generation, and searches for them that are complete or else fail.

use serde::Serialize;
use serde_json::{Value, json};
use ureq::http::Method;

use super::client::{Client, Setback};
use crate::index::{ContentHash, Error, Result};

/// Records in a page, well within the result window of 10,000.
pub(super) const PAGE: usize = 1_000;

/// What a record is, and what its key is the hash of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    /// Part of a text; the text.
    Chunk,
    /// A catalogue entry; its id.
    Entry,
    /// Part of an imported lexicon; its files.
    Lexicon,
}

/// The fields that every record has. Records with one key share a shard.
#[derive(Serialize)]
pub(super) struct Record {
    pub kind: Kind,
    pub key: ContentHash,
    pub part: u32,
    pub added: u64,
    pub body: String,
    /// The fields that this kind is found by.
    #[serde(flatten)]
    pub found_by: Value,
}

impl Record {
    /// The same at every attempt to send it, and different in every commit.
    pub fn id(&self) -> String {
        format!("{}-{}-{}-{}", self.key, self.kind as u8, self.part, self.added)
    }
}

pub(super) fn all_of(conditions: impl IntoIterator<Item = Value>) -> Value {
    json!({"bool": {"filter": Vec::from_iter(conditions)}})
}

pub(super) fn keyed(kind: Kind, keys: &[ContentHash]) -> Value {
    all_of([json!({"term": {"kind": kind}}), json!({"terms": {"key": keys}})])
}

/// A request for [`pages`] of whatever `query` matches, by key and then by part.
pub(super) fn listing(query: Value) -> Value {
    json!({"query": query, "size": PAGE, "sort": ["key", "part", "kind", "added"], "_source": false})
}

/// One search, of every shard or of the one that holds `key`.
pub(super) fn search(
    client: &Client,
    index: &str,
    key: Option<ContentHash>,
    request: &Value,
) -> Result<Value> {
    let routing = key.map(|key| format!("&routing={key}")).unwrap_or_default();
    let path =
        format!("{index}/_search?allow_partial_search_results=false&request_cache=false{routing}");
    let request = request.to_string();
    client.persist(|| {
        let reply = client.send(Method::POST, &path, request.as_bytes())?;
        if reply.is_error("index_not_found_exception") {
            return Err(Error::Damaged(format!("the OpenSearch index {index} is gone")).into());
        }
        if reply.status == 404 && reply.is_error("search_phase_execution_exception") {
            // A shard moved between the two phases of the search.
            return Err(Setback::Passing(client.complaint(&reply)));
        }
        let found = client.success(reply)?;
        let count = |shards| found["_shards"][shards].as_u64().ok_or_else(|| client.unexpected());
        let (total, successful) = (count("total")?, count("successful")?);
        let shortfall = match found["timed_out"] == true {
            true => "ran out of time".to_owned(),
            false if successful == total && total > 0 => return Ok(found),
            false => format!("searched only {successful} of {total} shards"),
        };
        Err(Setback::Passing(format!("{shortfall}, so its answer would be incomplete")))
    })
}

/// Every hit of a `request` that has a size and sorts without ties, a page at a time.
pub(super) fn pages(
    mut request: Value,
    search: impl Fn(&Value) -> Result<Value>,
) -> impl Iterator<Item = Result<Value>> {
    request["track_total_hits"] = false.into();
    let mut next = Some(request);
    let page = move || {
        let mut request = next.take()?;
        let hits = search(&request).and_then(|mut found| match found["hits"]["hits"].take() {
            Value::Array(hits) => Ok(hits),
            _ => Err(Error::Storage("OpenSearch gave a reply with no list of hits".into())),
        });
        let hits = match hits {
            Ok(hits) => hits,
            Err(error) => return Some(vec![Err(error)]),
        };
        if let Some(last) = hits.last().filter(|_| request["size"] == hits.len()) {
            request["search_after"] = last["sort"].clone();
            next = Some(request);
        }
        Some(hits.into_iter().map(Ok).collect())
    };
    std::iter::from_fn(page).flatten()
}
