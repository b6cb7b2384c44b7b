//! The OpenSearch indexes behind one name: making them, moving the alias, and deleting them.

use serde_json::{Value, json};
use ureq::http::Method;

use super::client::Client;
use super::endpoint::number_in;
use super::head::Head;
use crate::index::Result;

const SCHEMA: &str = include_str!("../../../index-schema/opensearch.json");

/// A setting, the variable that chooses it, and its value in a new index otherwise.
const CHOICES: [(&str, &str, u32); 2] = [
    ("number_of_shards", "CRIBCHECK_OPENSEARCH_SHARDS", 3),
    ("number_of_replicas", "CRIBCHECK_OPENSEARCH_REPLICAS", 1),
];

/// A generation that exists in the cluster.
pub(super) struct Generation {
    pub index: String,
    /// The stamp that its writer began with.
    stamp: u64,
    has_alias: bool,
}

fn prefix(client: &Client) -> String {
    format!("{}.cribcheck-", client.endpoint.name)
}

pub(super) fn list(client: &Client) -> Result<Vec<Generation>> {
    let prefix = prefix(client);
    let listed = client.success(client.get(&format!("{prefix}*/_alias"))?)?;
    let generation = |(index, about): (&String, &Value)| {
        let stamp = index.strip_prefix(&prefix)?.parse().ok()?;
        let has_alias = about["aliases"].get(&client.endpoint.name).is_some();
        Some(Generation { index: index.clone(), stamp, has_alias })
    };
    Ok(listed.as_object().into_iter().flatten().filter_map(generation).collect())
}

/// Whether any index or alias has the name, or is one of its generations.
pub(super) fn is_name_taken(client: &Client) -> Result<bool> {
    let named = client.get(&format!("{}/_alias", client.endpoint.name))?;
    Ok(named.status == 200 || !list(client)?.is_empty())
}

pub(super) fn create_head_index(client: &Client) -> Result<()> {
    let settings = json!({"number_of_shards": 1, "auto_expand_replicas": "0-2"});
    let schema = json!({"settings": settings, "mappings": {"enabled": false}});
    create_index(client, &Head::index(client), &schema)
}

/// Makes an empty generation, with the shards and replicas of the live one unless told otherwise.
pub(super) fn create(client: &Client, head: &Head) -> Result<String> {
    let mut schema: Value = serde_json::from_str(SCHEMA).expect("the schema is JSON");
    let inherited = match &head.live {
        Some(live) => client.get(&format!("{}/_settings", live.index))?.body[&live.index].take(),
        None => Value::Null,
    };
    for (setting, variable, default) in CHOICES {
        let inherited = inherited["settings"]["index"][setting].as_str();
        let value = number_in(variable)?.or_else(|| inherited?.parse().ok()).unwrap_or(default);
        schema["settings"][setting] = value.into();
    }
    let index = format!("{}{}", prefix(client), head.stamp);
    create_index(client, &index, &schema)?;
    Ok(index)
}

fn create_index(client: &Client, index: &str, schema: &Value) -> Result<()> {
    let reply = client.call(Method::PUT, index, schema)?;
    if !reply.is_error("resource_already_exists_exception") {
        client.success(reply)?;
    }
    Ok(())
}

pub(super) fn delete(client: &Client, index: &str) -> Result<()> {
    let reply = client.call(Method::DELETE, index, &Value::Null)?;
    if reply.status != 404 {
        client.success(reply)?;
    }
    Ok(())
}

/// Swaps the alias to the live generation, and deletes those that `head` has no use for. Gives the
/// ones that are left. A later writer's generation is never touched, even if `head` is out of date.
pub(super) fn tidy(client: &Client, head: &Head) -> Result<Vec<String>> {
    let (alias, generations) = (&client.endpoint.name, list(client)?);
    let swap = |Generation { index, has_alias, .. }: &Generation| {
        let is_live = head.live.as_ref().is_some_and(|live| live.index == *index);
        let action = if is_live { "add" } else { "remove" };
        (is_live != *has_alias).then(|| json!({action: {"index": index, "alias": alias}}))
    };
    let actions: Vec<_> = generations.iter().filter_map(swap).collect();
    if !actions.is_empty() {
        client.success(client.call(Method::POST, "_aliases", &json!({"actions": actions}))?)?;
    }
    let mut left = Vec::new();
    for Generation { index, stamp, .. } in generations {
        if head.keeps(&index) || stamp >= head.stamp {
            left.push(index);
        } else {
            delete(client, &index)?;
        }
    }
    Ok(left)
}
