//! What every kind of storage must do. Each test runs on the embedded index, and on OpenSearch too
//! when `CRIBCHECK_TEST_OPENSEARCH` gives a server's address, as `.ci/checks/opensearch` does.

mod cluster;
mod mock;
mod site;

use std::process::Stdio;
use std::time::Duration;

use cribcheck::engine::{IngestEvent, IngestOptions};
use cribcheck::index::terms::occurrences;
use cribcheck::index::{Error, Patience, Postings};
use cribcheck::text::Text;
use serde_json::Value;

use crate::support::prose;
use site::{Site, ingest, inputs, sites};

/// A long source, a twin, a revised file, an unreadable one and a lexicon, in several commits.
fn fill(site: &Site) {
    site.desk.write("library/long.txt", prose(1, 300));
    site.desk.write("library/twin one.txt", prose(2, 6));
    site.desk.write("library/जुळे.txt", prose(2, 6));
    site.desk.write("library/reused.txt", prose(3, 6));
    site.run(&["ingest", "library", "--meta", "year=2025"]);
    site.desk.write("library/reused.txt", prose(4, 6));
    site.desk.write("library/empty.txt", "");
    site.fail(&["ingest", "library"]);
    site.desk.write("groups.txt", "zorble, quux\n");
    site.run(&["lexicon", "import", "groups.txt"]);
    let copied = [&prose(1, 300)[12_000..14_000], &prose(9, 9), &prose(2, 6), &prose(3, 6)];
    site.desk.write("essay.txt", copied.join("\n\n"));
}

/// All that a user can see of an index, wherever it is.
fn answers(site: &Site, index: &str) -> (String, String, Value) {
    let run = |args: &[&str]| site.desk.run(&[args, &["--index", index]].concat());
    let report: Value = run(&["query", "essay.txt", "--format", "json"]).parse().unwrap();
    assert_eq!(report["passages"].as_array().map(Vec::len), Some(4), "{report}");
    (run(&["list", "--format", "json"]), run(&["lexicon", "list"]), report["passages"].clone())
}

#[test]
fn a_missing_or_empty_index_clears_nobody() {
    for site in sites() {
        site.desk.write("essay.txt", prose(1, 5));
        assert!(site.fail(&["query", "essay.txt"]).contains("there is no index at"));
        assert!(site.engine().create().unwrap());
        assert!(!site.engine().create().unwrap());
        assert!(site.fail(&["query", "essay.txt"]).contains("is empty"));
    }
}

#[test]
fn revisions_twins_and_failures_are_kept_and_counted() {
    for site in sites() {
        fill(&site);
        assert_eq!(site.listed(), ["long.txt", "reused.txt", "twin one.txt", "जुळे.txt"]);
        assert!(site.run(&["list", "--problems"]).contains("empty.txt"));
        assert_eq!(site.sources_of(&prose(2, 5)), ["twin one.txt", "जुळे.txt"]);
        assert_eq!(site.sources_of(&prose(3, 5)), ["reused.txt"]);
        let stats = || site.run(&["stats", "--format", "json"]).parse::<Value>().unwrap();
        let before = stats();
        let counts = ["documents", "revisions", "unread", "chunks"].map(|name| &before[name]);
        assert_eq!(counts, [4, 5, 1, 10]);
        site.fail(&["ingest", "library"]);
        assert_eq!(stats()["commit"], before["commit"]);
        assert!(site.run(&["lexicon", "show", "zorble"]).contains("quux"));
        site.run(&["lexicon", "remove", "groups.txt"]);
        assert!(!site.run(&["lexicon", "show", "zorble"]).contains("quux"));

        site.desk.write("other.txt", prose(8, 5));
        let cohort = site.run(&["cohort", "essay.txt", "other.txt", "--format", "json"]);
        assert!(cohort.contains("long.txt"), "{cohort}");
        site.run(&["verify"]);
    }
}

#[test]
fn a_removed_text_is_found_no_more_and_can_come_back() {
    for site in sites() {
        fill(&site);
        site.run(&["remove", "library/जुळे.txt"]);
        assert_eq!(site.sources_of(&prose(2, 5)), ["twin one.txt"]);
        site.run(&["remove", "--defer", "library/twin one.txt"]);
        assert!(site.sources_of(&prose(2, 5)).is_empty());
        site.run(&["ingest", "--replace", "library/reused.txt", "library/twin one.txt"]);
        assert!(site.sources_of(&prose(3, 5)).is_empty());
        assert_eq!(site.sources_of(&prose(2, 5)), ["twin one.txt"]);
        assert_eq!(site.listed(), ["long.txt", "reused.txt", "twin one.txt"]);
        site.run(&["verify"]);
    }
}

#[test]
fn export_and_rebuild_move_an_index_either_way_with_the_same_answers() {
    for site in sites() {
        fill(&site);
        let before = answers(&site, &site.index);
        site.run(&["rebuild"]);
        assert_eq!(answers(&site, &site.index), before);
        site.run(&["export", "out"]);
        site.desk.run(&["ingest", "--index", "folder", "out"]);
        assert_eq!(answers(&site, "folder"), before);

        let back = format!("{}-back", site.index);
        site.desk.run(&["rebuild", "--index", "folder", "--to", &back]);
        assert_eq!(answers(&site, &back), before);
        assert!(site.fail(&["rebuild", "--to", &back]).contains("already"));
    }
}

#[test]
fn postings_are_exact_up_to_the_cap() {
    for site in sites() {
        // Sentence n of the shared text is in 30 - n documents.
        let documents: Vec<_> = (1..=30).map(|n| (n.to_string(), prose(1, n))).collect();
        let engine = site.engine();
        ingest(&engine, documents.clone());
        let terms_of = |text: &str| {
            let found = occurrences(Text::new(text).tokens());
            let mut terms: Vec<_> = found.iter().map(|found| found.term).collect();
            terms.sort();
            terms.dedup();
            terms
        };
        let stored: Vec<_> = documents.iter().map(|(_, text)| terms_of(text)).collect();
        let (terms, snapshot) = (terms_of(&prose(1, 32)), engine.snapshot().unwrap());
        for (terms, cap) in [(&terms[..], 0), (&terms, 7), (&terms[..4], 1), (&terms, usize::MAX)] {
            let hits = snapshot.hits(terms, cap).unwrap();
            for (term, chunks) in terms.iter().zip(hits.iter()) {
                let count = stored.iter().filter(|terms| terms.contains(term)).count();
                assert_eq!(chunks.map(<[_]>::len), (count <= cap).then_some(count));
            }
        }
    }
}

#[test]
fn a_snapshot_outlasts_later_writes_and_a_rebuild() {
    for site in sites() {
        let engine = site.engine();
        ingest(&engine, [("a".into(), prose(1, 5)), ("b".into(), prose(2, 5))]);
        let snapshot = engine.snapshot().unwrap();
        let entries = || snapshot.entries(None).collect::<Result<Vec<_>, _>>().unwrap();
        let before = entries();
        ingest(&engine, [("a".into(), prose(3, 5)), ("c".into(), prose(4, 5))]);
        site.run(&["remove", "--defer", "b"]);
        site.run(&["rebuild"]);

        assert_eq!(entries(), before);
        let found = |seed| snapshot.search(&Text::new(prose(seed, 4)), &Default::default(), None);
        assert_eq!([1, 2, 3, 4].map(|seed| found(seed).unwrap().sources.len()), [1, 1, 0, 0]);
        let latest = engine.snapshot().unwrap();
        let ids: Vec<_> = latest.entries(Some("a")).map(|entry| entry.unwrap().id).collect();
        assert_eq!((ids, latest.status().generation), (vec!["c".to_owned()], 2));
    }
}

#[test]
fn nothing_shows_before_its_commit_and_a_second_writer_is_kept_out() {
    for site in sites() {
        let engine = site.engine();
        engine.create().unwrap();
        let hasty =
            site.engine().with_patience(Patience { limit: Some(Duration::ZERO), notify: None });
        let mut seen = Vec::new();
        let watch = |event: IngestEvent<'_>| {
            if matches!(event, IngestEvent::Stored { .. } | IngestEvent::Committed) {
                seen.push(hasty.snapshot().unwrap().entries(None).count());
                assert!(matches!(hasty.remove_lexicon("any"), Err(Error::Busy(_))));
            }
        };
        engine
            .ingest(inputs([("a".into(), prose(1, 5))]), &IngestOptions::default(), watch)
            .unwrap();
        assert_eq!(seen, [0, 1]);
    }
}

#[test]
fn writers_that_start_together_take_turns() {
    for site in sites() {
        let start = |seed| {
            let name = format!("{seed}.txt");
            site.desk.write(&name, prose(seed, 5));
            let mut command = site.desk.process(&["ingest", &name, "--index", &site.index]);
            command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
        };
        for writer in [1, 2, 3, 4].map(start) {
            let output = writer.wait_with_output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
        assert_eq!(site.listed(), ["1.txt", "2.txt", "3.txt", "4.txt"]);
        site.run(&["verify"]);
    }
}
