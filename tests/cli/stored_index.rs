//! An index of each released format is kept in `tests/stored-index`, and must always open.
//!
//! `cargo test --test cli regenerate -- --ignored` writes the one of the current format. Once that
//! format is released, its folder must never be written again.

use std::fs;
use std::path::{Path, PathBuf};

use cribcheck::engine::Engine;
use cribcheck::index::{FORMAT, Postings, terms};
use cribcheck::text::Text;
use serde_json::json;

use crate::damage::copy_folder;
use crate::ingest::{INDEX, listed, sources_of};
use crate::support::{Desk, prose};

const ENGLISH: &str = "Dr. Rao measured the retreating glaciers every spring, and she found that the \
    meltwater carried far more sediment than the older surveys had recorded in their tables.";

const MARATHI: &str = "पावसाळ्यात सह्याद्रीच्या दऱ्यांमध्ये अनेक धबधबे वाहू लागतात आणि गावातील शेतकरी \
    भाताच्या लावणीसाठी पहाटेपासून शेतात काम करतात। त्यामुळे संपूर्ण परिसर हिरवागार दिसतो.";

fn stored() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/stored-index/format-{FORMAT}"))
}

#[test]
fn the_stored_index_opens_verifies_and_takes_writes() {
    let desk = Desk::new();
    copy_folder(&stored(), &desk.path(INDEX));
    assert_eq!(listed(&desk), ["english", "long", "marathi"]);
    assert_eq!(sources_of(&desk, &format!("Look. {ENGLISH}")), ["english"]);
    assert_eq!(sources_of(&desk, &format!("पाहा. {MARATHI}")), ["marathi"]);
    let entries = desk.json(&["list"]);
    assert_eq!(entries[0]["revisions"][1]["metadata"], json!({"year": "2026"}));
    assert!(desk.run(&["lexicon", "show", "zorble"]).contains("quux"));
    desk.run(&["verify"]);
    desk.run(&["ingest", "suspicious.txt"]);
    desk.run(&["rebuild"]);
    assert_eq!(listed(&desk).len(), 4);
}

#[test]
fn the_analyser_still_gives_the_stored_terms() {
    let snapshot = Engine::open(stored()).unwrap().snapshot().unwrap();
    for entry in snapshot.entries(None) {
        for revision in entry.unwrap().revisions {
            let text = Text::new(snapshot.text(revision.content).unwrap());
            for (chunk, ordinal) in terms::chunks(&text).iter().zip(0..) {
                for addresses in snapshot.hits(&chunk.terms, usize::MAX).unwrap().iter() {
                    let mut places =
                        addresses.unwrap().iter().map(|&at| snapshot.place(at).unwrap());
                    let is_stored = places
                        .any(|place| (place.content, place.ordinal) == (revision.content, ordinal));
                    assert!(
                        is_stored,
                        "terms have changed: raise FORMAT, and see this file's head"
                    );
                }
            }
        }
    }
}

#[test]
#[ignore = "writes into the source tree"]
fn regenerate() {
    let desk = Desk::new();
    let ingest = |records: &[(&str, &str)], year| {
        let line = |(id, text): &(&str, &str)| json!({"id": id, "text": text}).to_string() + "\n";
        desk.write("records.jsonl", records.iter().map(line).collect::<String>());
        desk.run(&["ingest", "records.jsonl", "--meta", year]);
    };
    ingest(&[("english", ENGLISH), ("long", &prose(1, 70)), ("gone", &prose(2, 2))], "year=2025");
    ingest(&[("english", &prose(3, 2)), ("marathi", MARATHI)], "year=2026");
    desk.write("groups.txt", "zorble, quux\n");
    desk.run(&["lexicon", "import", "groups.txt"]);
    desk.run(&["remove", "--defer", "gone"]);
    // Sled holds megabytes of built-in tables, and nothing that cannot be derived.
    fs::remove_dir_all(desk.path(INDEX).join("generation-1/sled")).unwrap();
    let _ = fs::remove_dir_all(stored());
    copy_folder(&desk.path(INDEX), &stored());
}
