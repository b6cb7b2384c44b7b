//! Ids, revisions, and answers that do not depend on an index's history.

use std::collections::BTreeMap;
use std::fs;

use cribcheck::detect::{Passage, Settings};
use cribcheck::engine::{Engine, IngestOptions, RemoveOptions, Selection, Stop};
use cribcheck::read::{Input, Options};
use cribcheck::text::Text;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::ingest::{listed, sources_of};
use crate::support::{Desk, prose};

#[test]
fn a_reused_path_keeps_last_years_essay_until_it_is_replaced() {
    let desk = Desk::new();
    for seed in [1, 2] {
        desk.write("essay.txt", prose(seed, 5));
        desk.run(&["ingest", "essay.txt"]);
    }
    assert!(desk.run(&["list", "--long"]).contains("revision 2"));
    assert_eq!(sources_of(&desk, &prose(1, 5)), ["essay.txt"]);
    assert!(desk.run(&["ingest", "--replace", "essay.txt"]).contains("1 unchanged"));
    assert!(sources_of(&desk, &prose(1, 5)).is_empty());
    assert_eq!(sources_of(&desk, &prose(2, 5)), ["essay.txt"]);
}

#[test]
fn only_the_text_decides_what_has_changed() {
    let desk = Desk::new();
    let path = desk.write("a.txt", prose(1, 5));
    desk.run(&["ingest", "a.txt"]);
    desk.write("a.txt", format!("\u{feff}{}", prose(1, 5)));
    assert!(desk.run(&["ingest", "a.txt"]).contains("1 unchanged"));

    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    desk.write("a.txt", format!("\u{feff}{}", prose(1, 5).replacen('a', "e", 1)));
    fs::File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
    assert!(desk.run(&["ingest", "a.txt"]).contains("1 revised"));
}

#[test]
fn identical_texts_are_stored_once_and_found_under_every_name() {
    let desk = Desk::new();
    for name in ["a.txt", "b.txt"] {
        desk.write(format!("library/{name}"), prose(1, 5));
    }
    desk.run(&["ingest", "library"]);
    assert_eq!(desk.json(&["stats"])[0]["chunks"], 1);
    assert_eq!(sources_of(&desk, &prose(1, 4)), ["a.txt", "b.txt"]);
}

#[test]
fn a_moved_folder_is_noticed_and_relocated() {
    let desk = Desk::new();
    desk.write("old/a.txt", prose(1, 5));
    desk.write("old/b.txt", prose(2, 5));
    desk.write("older/c.txt", prose(3, 5));
    desk.run(&["ingest", "old", "older", "--meta", "year=2020"]);
    fs::rename(desk.path("old"), desk.path("new")).unwrap();
    desk.write("new/b.txt", prose(4, 5));
    let advice = format!("{} {}", desk.path("old").display(), desk.path("new").display());
    desk.command(&["ingest", "new"]).assert().success().stderr(predicates::str::contains(advice));

    assert!(desk.run(&["relocate", "old", "new"]).starts_with("Relocated 2 documents"));
    assert_eq!(listed(&desk), ["a.txt", "b.txt", "c.txt"]);
    let entries = desk.json(&["list"]);
    let revisions = entries.iter().map(|entry| entry["revisions"].as_array().unwrap().len());
    assert_eq!(revisions.collect::<Vec<_>>(), [1, 2, 1]);
    assert_eq!(entries[0]["revisions"][0]["metadata"]["year"], "2020");
    assert_eq!(sources_of(&desk, &prose(2, 4)), ["b.txt"]);
    assert!(desk.fail(&["relocate", "old", "new"]).contains("no id in the index"));
    desk.run(&["verify"]);
}

#[derive(Clone, Debug)]
enum Step {
    Ingest { documents: Vec<(u8, u64)>, replace: bool },
    Remove { id: u8, defer: bool },
}

/// Texts share paragraphs, so that one passage has several sources.
fn text(seed: u64) -> String {
    [prose(seed, 10 + 25 * (seed as usize % 4)), prose(100 + seed % 3, 4), prose(200 + seed, 3)]
        .join(" ")
}

fn ingest(engine: &Engine, documents: &[(u8, u64)], replace: bool) {
    let input = |&(id, seed): &(u8, u64)| {
        Ok(Input::from_text(id.to_string(), text(seed), &Options::default()))
    };
    let options = IngestOptions { replace, ..IngestOptions::default() };
    engine.ingest(documents.iter().map(input), &options, |_| {}).unwrap();
}

/// Each source's holders, with the passages of each of its regions.
type Answer = Vec<(Vec<String>, Vec<(u32, Vec<Passage>)>)>;

fn answer(engine: &Engine) -> Answer {
    let borrowed = (0..8).map(|seed| prose(seed, 3)).chain((100..103).map(|seed| prose(seed, 4)));
    let suspicious = Text::new(borrowed.collect::<Vec<_>>().join(" Unrelated words lie between. "));
    let found = engine.snapshot().unwrap().search(&suspicious, &Settings::default(), None).unwrap();
    let sources = found.sources.into_iter().map(|source| {
        let regions =
            source.regions.into_iter().map(|found| (found.region.origin.chars, found.passages));
        (source.owners.into_iter().map(|owner| owner.id).collect(), regions.collect())
    });
    sources.collect()
}

fn step() -> impl Strategy<Value = Step> {
    let documents = prop::collection::vec((0..5u8, 0..8u64), 1..6);
    prop_oneof![
        2 => (documents, any::<bool>()).prop_map(|(documents, replace)| Step::Ingest { documents, replace }),
        1 => (0..5u8, any::<bool>()).prop_map(|(id, defer)| Step::Remove { id, defer }),
    ]
}

proptest! {
    #![proptest_config(Config {
        cases: 4,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_grown_index_answers_as_a_fresh_and_a_rebuilt_one_do(steps in prop::collection::vec(step(), 4..9)) {
        let desk = Desk::new();
        let (grown, _) = Engine::open_or_create(desk.path("grown")).unwrap();
        let mut expected = BTreeMap::from([(9, vec![0])]);
        ingest(&grown, &[(9, 0)], false);
        for step in steps {
            match step {
                Step::Ingest { documents, replace } => {
                    ingest(&grown, &documents, replace);
                    for (id, seed) in documents {
                        let history = expected.entry(id).or_default();
                        history.retain(|_| !replace);
                        history.push(seed);
                    }
                }
                Step::Remove { id, defer } => {
                    let selection = Selection { ids: vec![id.to_string()], ..Selection::default() };
                    grown.remove(&selection, RemoveOptions { defer, dry_run: false }).unwrap();
                    expected.remove(&id);
                }
            }
        }
        let (fresh, _) = Engine::open_or_create(desk.path("fresh")).unwrap();
        let histories = expected.iter().rev().flat_map(|(&id, seeds)| seeds.iter().map(move |&seed| (id, seed)));
        ingest(&fresh, &histories.collect::<Vec<_>>(), false);

        let expected = answer(&fresh);
        prop_assert!(!expected.is_empty());
        prop_assert_eq!(&answer(&grown), &expected);
        let verdict = grown.verify().unwrap();
        prop_assert!(verdict.damage.is_empty() && verdict.notes.is_empty(), "{:?}", verdict);
        grown.rebuild(None, &Stop::default(), |_, _| {}).unwrap();
        prop_assert_eq!(&answer(&grown), &expected);
    }
}
