//! What only an index in OpenSearch can go through.

use cribcheck::engine::{IngestEvent, IngestOptions};
use cribcheck::index::terms::occurrences;
use cribcheck::index::{ContentHash, Postings};
use cribcheck::text::Text;
use serde_json::{Value, json};

use super::site::{Site, ingest, inputs};
use crate::support::prose;

fn with_two_documents() -> Site {
    let site = Site::in_cluster();
    ingest(&site.engine(), [("a".into(), prose(1, 5)), ("b".into(), prose(2, 5))]);
    site
}

/// The indexes that a name or pattern stands for.
fn indexes(site: &Site, suffix: &str) -> Vec<String> {
    let listed = site.request("GET", &format!("{suffix}/_alias"), Value::Null).unwrap();
    listed.as_object().unwrap().keys().cloned().collect()
}

fn records(site: &Site) -> Value {
    site.request("GET", "/_count", Value::Null).unwrap()["count"].take()
}

#[test]
#[ignore = "needs an OpenSearch server"]
fn a_writer_that_was_replaced_changes_nothing() {
    let site = with_two_documents();
    let stall = |event: IngestEvent<'_>| {
        if matches!(event, IngestEvent::Stored { id: "a", .. }) {
            let expired = json!({"doc": {"holder": {"expires": "2000-01-01T00:00:00Z"}}});
            site.request("POST", ".cribcheck-head/_update/head?retry_on_conflict=3", expired)
                .unwrap();
            ingest(&site.engine(), [("c".into(), prose(3, 5))]);
        }
    };
    let late = inputs([("a".into(), prose(4, 5))]);
    let options = IngestOptions { replace: true, ..IngestOptions::default() };
    let error = site.engine().ingest(late, &options, stall).unwrap_err();
    assert!(error.to_string().contains("another writer took over"), "{error}");

    // Its records arrived, and so did its removal of the first text of `a`.
    assert_eq!(records(&site), 8);
    site.run(&["remove", "b"]);
    assert_eq!(records(&site), 4);
    assert_eq!(site.listed(), ["a", "c"]);
    assert_eq!(site.sources_of(&prose(1, 4)), ["a"]);
    assert!(site.sources_of(&prose(4, 4)).is_empty());
    site.run(&["verify"]);
}

#[test]
#[ignore = "needs an OpenSearch server"]
fn a_reader_that_an_erasure_overtakes_fails() {
    let site = with_two_documents();
    let snapshot = site.engine().snapshot().unwrap();
    site.run(&["remove", "a"]);
    let error = snapshot.search(&Text::new(prose(1, 4)), &Default::default(), None).unwrap_err();
    assert!(error.to_string().contains("run the command again"), "{error}");
    assert!(snapshot.entries(None).next().unwrap().is_err());
}

#[test]
#[ignore = "needs an OpenSearch server"]
fn a_rebuild_swaps_the_alias_and_a_removal_deletes_the_old_generation() {
    let site = with_two_documents();
    let before = indexes(&site, "");
    site.run(&["rebuild"]);
    let after = indexes(&site, "");
    assert!(before.len() == 1 && after.len() == 1 && before != after);
    assert_eq!(indexes(&site, ".*").len(), 3);
    site.run(&["remove", "a"]);
    assert_eq!(indexes(&site, ".*").len(), 2);
}

#[test]
#[ignore = "needs an OpenSearch server"]
fn a_deleted_record_is_reported_and_the_rest_is_saved() {
    let site = with_two_documents();
    let text = json!({"query": {"term": {"key": ContentHash::of(prose(1, 5))}}});
    site.request("POST", "/_delete_by_query?refresh=true", text).unwrap();
    site.desk.write("essay.txt", prose(1, 4));
    assert!(site.fail(&["query", "essay.txt"]).contains("the index is damaged"));
    assert!(site.fail(&["verify"]).contains("a: revision 1 is lost"));
    assert!(site.fail(&["rebuild"]).contains("A damaged original is kept"));
    assert_eq!(site.listed(), ["b"]);
    site.run(&["verify"]);
}

#[test]
#[ignore = "needs an OpenSearch server"]
fn another_program_s_index_is_left_alone() {
    let site = Site::in_cluster();
    site.request("PUT", "/_doc/1?refresh=true", json!({"theirs": true})).unwrap();
    site.desk.write("a.txt", prose(1, 5));
    assert!(site.fail(&["ingest", "a.txt"]).contains("is not a cribcheck index"));
    assert_eq!((records(&site), indexes(&site, "*").len()), (1.into(), 1));
}

#[test]
#[ignore = "needs an OpenSearch server"]
fn listings_and_postings_go_past_the_result_window() {
    const COUNT: usize = 20_100;
    let (site, shared) = (Site::in_cluster(), "The glacier carved the valley");
    let engine = site.engine();
    ingest(&engine, (0..COUNT).map(|n| (format!("{n:05}"), format!("{shared} in {n}."))));
    let snapshot = engine.snapshot().unwrap();
    let ids = snapshot.entries(None).map(|entry| entry.unwrap().id.parse::<usize>().unwrap());
    assert!(ids.eq(0..COUNT));
    let term = [occurrences(Text::new(shared).tokens())[0].term];
    assert_eq!(snapshot.hits(&term, usize::MAX).unwrap().get(0).map(<[_]>::len), Some(COUNT));
    assert_eq!(snapshot.hits(&term, 256).unwrap().get(0), None);
}
