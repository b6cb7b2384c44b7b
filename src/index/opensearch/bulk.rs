//! Many writes in few requests. A bulk request succeeds or fails item by item.

use std::{mem, thread};

use serde::Serialize;
use serde_json::{Value, json};
use ureq::http::Method;

use super::client::{Client, Reply, Setback, is_passing};
use crate::index::Result;

/// Bytes in a request: more makes fewer round trips, fewer is easier on a small heap.
const REQUEST_BYTES: usize = 2 << 20;

/// Requests that are sent at once.
const PARALLEL_REQUESTS: usize = 4;

/// A stamp only rises, so a writer that has been replaced cannot undo its successor's removal.
const RETIRE: &str = "if (ctx._source.removed == null || ctx._source.removed < params.stamp) \
                      { ctx._source.removed = params.stamp } else { ctx.op = 'none' }";

/// Writes to one index that have not been sent yet.
#[derive(Default)]
pub(super) struct Bulk {
    requests: Vec<Vec<Item>>,
    /// The size of the last request.
    bytes: usize,
}

struct Item {
    action: &'static str,
    lines: Vec<u8>,
}

impl Bulk {
    pub fn create(&mut self, id: &str, routing: &str, record: &impl Serialize) {
        self.push("create", json!({"_id": id, "routing": routing}), Some(record));
    }

    /// Marks the record that a search has found as removed by the commit `stamp`.
    pub fn retire(&mut self, hit: &Value, stamp: u64) {
        let target = json!({"_id": hit["_id"], "routing": hit["_routing"], "retry_on_conflict": 5});
        let script = json!({"script": {"source": RETIRE, "params": {"stamp": stamp}}});
        self.push("update", target, Some(&script));
    }

    pub fn delete(&mut self, hit: &Value) {
        self.push("delete", json!({"_id": hit["_id"], "routing": hit["_routing"]}), None::<&()>);
    }

    fn push(&mut self, action: &'static str, target: Value, body: Option<&impl Serialize>) {
        let mut lines = format!("{}\n", json!({action: target})).into_bytes();
        if let Some(body) = body {
            serde_json::to_writer(&mut lines, body).expect("a record always serialises");
            lines.push(b'\n');
        }
        self.bytes += lines.len();
        match self.requests.last_mut() {
            Some(request) if self.bytes <= REQUEST_BYTES => request.push(Item { action, lines }),
            _ => {
                self.bytes = lines.len();
                self.requests.push(vec![Item { action, lines }]);
            }
        }
    }

    pub fn send_if_full(&mut self, client: &Client, index: &str) -> Result<()> {
        let is_full = self.requests.len() >= PARALLEL_REQUESTS && self.bytes > REQUEST_BYTES / 2;
        if is_full || self.requests.len() > PARALLEL_REQUESTS {
            self.send(client, index)?;
        }
        Ok(())
    }

    /// Returns once every item is durable on every live copy of its shard.
    pub fn send(&mut self, client: &Client, index: &str) -> Result<()> {
        thread::scope(|scope| {
            let start = |items| scope.spawn(move || deliver(client, index, items));
            let sending: Vec<_> = mem::take(&mut self.requests).into_iter().map(start).collect();
            sending.into_iter().try_for_each(|sent| sent.join().expect("sending does not panic"))
        })
    }
}

/// Sends `items`, and then again those that the cluster was too busy for.
fn deliver(client: &Client, index: &str, mut items: Vec<Item>) -> Result<()> {
    let path = format!("{index}/_bulk?filter_path=error,items.*.status,items.*.error");
    client.persist(|| {
        let body = items.iter().map(|item| &item.lines[..]).collect::<Vec<_>>().concat();
        let reply = client.success(client.send(Method::POST, &path, &body)?)?;
        let outcomes = reply["items"].as_array().filter(|outcomes| outcomes.len() == items.len());
        let outcomes = outcomes.ok_or_else(|| client.unexpected())?;
        let mut setback = None;
        for (item, outcome) in mem::take(&mut items).into_iter().zip(outcomes) {
            let outcome = &outcome[item.action];
            let status = outcome["status"].as_u64().unwrap_or_default();
            // The last two mean that an earlier attempt worked, and its reply was lost.
            if matches!((item.action, status), (_, 200 | 201) | ("create", 409) | ("delete", 404)) {
                continue;
            }
            let complaint =
                client.complaint(&Reply { status: status as u16, body: outcome.clone() });
            let cause = format!("did not store a record: it {complaint}");
            if !is_passing(status) {
                return Err(client.error(cause).into());
            }
            setback = Some(Setback::Passing(cause));
            items.push(item);
        }
        setback.map_or(Ok(()), Err)
    })
}
