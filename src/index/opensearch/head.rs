//! The one record that says what is committed, and who is writing.
//!
//! It only ever changes by compare-and-set, which makes it the commit point and the lock at once.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ureq::http::Method;

use super::client::Client;
use crate::index::{Error, FORMAT, Result, Summary};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Head {
    format: u32,
    /// The stamp of the records that are being written. No two commits share one.
    pub stamp: u64,
    /// Commits with a lower stamp have lost records to an erasure, and must not be read.
    pub horizon: u64,
    /// Absent until the first generation is published.
    pub live: Option<Commit>,
    /// The generation that the last rebuild replaced, and when. Readers may still be at it.
    pub replaced: Option<(String, Timestamp)>,
    /// Generations that a rebuild found damaged, which only the user deletes.
    pub damaged: Vec<String>,
    pub holder: Option<Holder>,
}

/// A state of one generation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Commit {
    /// The OpenSearch index that holds the generation.
    pub index: String,
    pub generation: u64,
    pub number: u64,
    /// Writes with this stamp or a lower one have happened, unless it is void.
    pub stamp: u64,
    /// The stamps of writers that ended without committing.
    pub void: Vec<u64>,
    pub chunks: u64,
    pub summary: Summary,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Holder {
    pub name: String,
    /// Tells apart two writers that try for the lock at the same moment.
    pub token: u64,
    pub expires: Timestamp,
}

/// Which write of the head was seen: its sequence number and primary term.
#[derive(Clone, Copy, Debug)]
pub(super) struct Version(u64, u64);

impl Version {
    fn of(client: &Client, reply: &Value) -> Result<Self> {
        let numbers = reply["_seq_no"].as_u64().zip(reply["_primary_term"].as_u64());
        numbers.map(|(number, term)| Self(number, term)).ok_or_else(|| client.unexpected())
    }
}

impl Head {
    /// Stamps start from the time, so an index that is deleted and made again repeats none.
    pub fn first() -> Self {
        let stamp = Timestamp::now().as_millisecond().unsigned_abs();
        Self { format: FORMAT, stamp, horizon: stamp, ..Self::default() }
    }

    pub fn index(client: &Client) -> String {
        format!("{}.cribcheck-head", client.endpoint.name)
    }

    pub fn read(client: &Client) -> Result<Option<(Self, Version)>> {
        let reply = client.get(&format!("{}/_doc/head", Self::index(client)))?;
        if reply.body["found"] == false || reply.is_error("index_not_found_exception") {
            return Ok(None);
        }
        let reply = client.success(reply)?;
        let version = Version::of(client, &reply)?;
        let found = reply["_source"]["format"].as_u64().unwrap_or_default() as u32;
        if found > FORMAT {
            let location = client.endpoint.location();
            return Err(Error::NewerFormat { location, found, known: FORMAT });
        }
        let unreadable = |error| client.error(format!("holds an unreadable head record: {error}"));
        Ok(Some((Self::deserialize(&reply["_source"]).map_err(unreadable)?, version)))
    }

    /// Stores this unless the head has changed since it was `seen`, and gives its new version.
    pub fn write(&self, client: &Client, seen: Option<Version>) -> Result<Option<Version>> {
        let condition = match seen {
            Some(Version(number, term)) => format!("if_seq_no={number}&if_primary_term={term}"),
            None => "op_type=create".into(),
        };
        let path = format!("{}/_doc/head?{condition}", Self::index(client));
        let reply = client.call(Method::PUT, &path, &json!(self))?;
        if reply.status != 409 {
            return Version::of(client, &client.success(reply)?).map(Some);
        }
        // The conflict may be with an earlier attempt at this very write, whose reply was lost.
        Ok(Self::read(client)?.filter(|(head, _)| head == self).map(|(_, version)| version))
    }

    /// Whether a generation is still wanted.
    pub fn keeps(&self, index: &str) -> bool {
        let live = self.live.iter().map(|live| &live.index);
        let replaced = self.replaced.iter().map(|(index, _)| index);
        live.chain(replaced).chain(&self.damaged).any(|kept| kept == index)
    }
}

impl Commit {
    /// Matches the records whose `field` holds the stamp of this commit or an earlier one.
    fn includes(&self, field: &str) -> Value {
        json!({"bool": {
            "filter": {"range": {field: {"lte": self.stamp}}},
            "must_not": {"terms": {field: self.void}},
        }})
    }

    /// Matches the records that this commit shows.
    pub fn visible(&self) -> Value {
        json!({"bool": {"filter": self.includes("added"), "must_not": self.includes("removed")}})
    }

    /// Matches the records that neither this commit nor any later one shows.
    pub fn garbage(&self) -> Value {
        json!({"bool": {"should": [self.includes("removed"), {"terms": {"added": self.void}}]}})
    }
}
