//! What the default method must find, and must not.

use serde_json::Value;

use crate::support::{Desk, prose, slice};

const ORIGINAL: &str = "Glaciers carve deep valleys as they creep downhill, dragging boulders that \
    scrape the bedrock beneath them. When the climate warms, the ice retreats and leaves ridges of \
    rubble across the valley floor. Meltwater gathers behind these ridges and forms long, narrow \
    lakes. Geologists read such landscapes to learn how far the ice once reached and how quickly \
    it vanished.";

/// The passages of `essay` in an index of `sources`, which are named by their position.
fn passages(essay: &str, sources: &[String]) -> Vec<Value> {
    let desk = Desk::new();
    let record =
        |(id, text)| format!("{}\n", serde_json::json!({"id": format!("{id}"), "text": text}));
    desk.write("sources.jsonl", sources.iter().enumerate().map(record).collect::<String>());
    desk.write("essay.txt", essay);
    desk.run(&["ingest", "sources.jsonl"]);
    desk.json(&["query", "essay.txt"])[0]["passages"].as_array().unwrap().clone()
}

fn within(seed: u64, passage: &str) -> String {
    format!("{} {passage} {}", prose(seed, 8), prose(seed + 1_000_000, 8))
}

fn quoted(essay: &str, passage: &Value) -> String {
    slice(essay, &passage["offset"], &passage["length"])
}

#[test]
fn one_sentence_of_fifteen_words_is_found_exactly() {
    let sentence =
        "When the climate warms, the ice retreats and leaves ridges of rubble across the valley";
    let essay = within(1, &format!("Zorvath {sentence} plimbo."));
    let found = passages(&essay, &[within(2, ORIGINAL)]);
    assert_eq!(found.len(), 1);
    assert_eq!(quoted(&essay, &found[0]).replace("Zorvath ", "").replace(" plimbo.", ""), sentence);
    assert!(found[0]["score"].as_f64().unwrap() > 0.75);
}

#[test]
fn kinds_and_scores_tell_a_copy_from_a_rewrite() {
    let rewrite = "As they crawl downhill, glaciers cut deep valleys, hauling rocks that scratch the \
        bedrock under them. Once the climate gets warmer the ice withdraws, leaving banks of debris \
        over the floor of the valley. Behind those banks meltwater collects and makes long, thin \
        lakes. From such scenery geologists discover how far the ice used to extend and how fast it \
        disappeared.";
    let found = [ORIGINAL, rewrite].map(|passage| {
        let essay = within(1, passage);
        let found = passages(&essay, &[within(2, ORIGINAL)]);
        assert_eq!(found.iter().map(|found| quoted(&essay, found)).collect::<Vec<_>>(), [passage]);
        (found[0]["kind"].clone(), found[0]["score"].as_f64().unwrap())
    });
    assert_eq!(found[0], ("verbatim".into(), 1.0));
    assert_eq!(found[1].0, "paraphrase");
    assert!((0.4..0.8).contains(&found[1].1), "{found:?}");
}

#[test]
fn honest_text_on_the_same_topic_is_not_accused() {
    let honest = "Most of the world's glaciers are shrinking. Farmers in mountain valleys depend on \
        their meltwater in summer, so a warmer climate threatens harvests. New lakes can also burst \
        and flood the villages below, and geologists now watch the ice from satellites to warn them.";
    assert_eq!(passages(&within(1, honest), &[within(2, ORIGINAL)]), [] as [Value; 0]);
}

#[test]
fn honest_sentences_between_two_copies_are_not_counted() {
    let (first, second) = (prose(10, 3), prose(11, 2));
    let essay = within(1, &format!("{second} {} {first}", prose(12, 5)));
    let found = passages(&essay, &[within(2, &format!("{first} {} {second}", prose(13, 2)))]);
    assert_eq!(
        found.iter().map(|found| quoted(&essay, found)).collect::<Vec<_>>(),
        [second, first]
    );
}

#[test]
fn an_edited_passage_of_many_pages_is_one_passage() {
    let original = prose(3, 400);
    let kept = original.split(' ').enumerate().filter(|(at, _)| at % 7 != 4);
    let copy = kept.map(|(_, word)| word).collect::<Vec<_>>().join(" ");
    let essay = within(1, &copy);
    let found = passages(&essay, &[format!("{} {original} {}", prose(4, 300), prose(5, 300))]);
    assert_eq!(found.len(), 1);
    assert!(quoted(&essay, &found[0]).len().abs_diff(copy.len()) < 100);
}

#[test]
fn a_thesis_with_200_sources_names_them_all() {
    let copied: Vec<_> = (0..200).map(|seed| prose(100 + seed, 2)).collect();
    let sources: Vec<_> =
        (1000..).zip(&copied).map(|(seed, passage)| within(seed, passage)).collect();
    let mut named: Vec<_> =
        passages(&copied.join(" "), &sources).iter().map(|p| p["source"].to_string()).collect();
    named.sort();
    named.dedup();
    assert_eq!(named.len(), 200);
}

#[test]
fn a_sentence_stored_hundreds_of_times_names_every_source() {
    let sentence = ORIGINAL.split_inclusive('.').next().unwrap();
    let sources: Vec<_> =
        (0..300).map(|seed| format!("{} {sentence}", prose(10 + seed, 2))).collect();
    assert_eq!(passages(&within(1, sentence), &sources).len(), 300);
}

#[test]
fn a_text_of_nothing_but_repeats_matches_its_copy() {
    let repeats = "spam ".repeat(3000);
    let found = passages(&repeats, &[format!("{repeats}.")]);
    let covered: u64 = found.iter().map(|passage| passage["length"].as_u64().unwrap()).sum();
    assert!(covered > 14_900, "{found:?}");
}

#[test]
fn wrapping_and_letter_case_change_nothing() {
    let essay = within(1, &ORIGINAL.replace("deep", "steep").replace("gathers", "pools"));
    let wrapped: String = essay
        .split(' ')
        .zip([' ', ' ', '\n'].repeat(200))
        .map(|(word, gap)| format!("{word}{gap}"))
        .collect();
    let places = |essay: &str| {
        let found = passages(essay, &[within(2, ORIGINAL)]);
        found
            .iter()
            .map(|p| ["offset", "length", "score", "kind"].map(|key| p[key].clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!(places(&essay).len(), 1);
    assert_eq!(places(&wrapped.to_uppercase()), places(&essay));
}
