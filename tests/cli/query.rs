//! `query` and `compare`: offsets, identity and exit codes.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::{Desk, prose, slice};

fn sources(result: &Value) -> Vec<&str> {
    let sources = result["sources"].as_array().unwrap().iter();
    sources.map(|source| source["source"].as_str().unwrap().rsplit('/').next().unwrap()).collect()
}

#[test]
fn the_example_essay_has_a_verbatim_a_reworded_and_a_quoted_passage() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");
    let (library, essay) = (format!("{examples}/sources"), format!("{examples}/essay.txt"));
    let desk = Desk::new();
    let result = &desk.json(&["query", "--ingest", &library, &essay])[0];
    assert_eq!(sources(result), ["sea-walls.txt", "salt-marshes.txt"]);
    let passages = result["passages"].as_array().unwrap().iter();
    let kinds: Vec<_> = passages.map(|p| json!([p["kind"], p["excluded"]])).collect();
    assert_eq!(
        json!(kinds),
        json!([["verbatim", "quotation"], ["paraphrase", null], ["verbatim", null]])
    );

    let text = desk.run(&["query", &essay]);
    for expected in ["holds 3 documents", "The web was not searched", "sea-walls.txt, lines 6–9"]
    {
        assert!(text.contains(expected), "{expected} is not in:\n{text}");
    }
}

/// Words with accents and emoji, on lines with every kind of ending.
fn filler() -> impl Strategy<Value = String> {
    let pieces = [
        "é",
        "e\u{301}",
        "😀",
        "👩\u{200d}🔬",
        "ß",
        "दऱ्या",
        "x",
        " ",
        " ",
        ". ",
        "\r\n",
        "\n",
        "\r",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..1500).prop_map(|p| p.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(4), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn offsets_count_code_points_of_the_decoded_text(
        (before, after) in (filler(), filler()),
        (seed, padding, has_bom) in (0..1000_u64, 0..300_usize, any::<[bool; 2]>()),
    ) {
        let copied = prose(seed, 5).replace("a ", "á ").replace(". ", ".\r\n");
        let essay = format!("{before}.\r\n\r\n{copied}\r\n\r\n{after}");
        let around = |seed| prose(seed, padding).replace("e ", "è 😀\r\n");
        let source = format!("{}\n\n{copied}\n\n{}", around(seed + 1000), around(seed + 2000));
        let desk = Desk::new();
        for (name, text, has_bom) in [("essay.txt", &essay, has_bom[0]), ("source.txt", &source, has_bom[1])] {
            desk.write(name, format!("{}{text}", if has_bom { "\u{feff}" } else { "" }));
        }
        for command in [&["compare", "essay.txt", "source.txt"][..], &["query", "--ingest", "source.txt", "essay.txt"]] {
            let passages = &desk.json(command)[0]["passages"];
            prop_assert_eq!(passages.as_array().unwrap().len(), 1);
            prop_assert_eq!(&slice(&essay, &passages[0]["offset"], &passages[0]["length"]), &copied);
            let there = slice(&source, &passages[0]["source_offset"], &passages[0]["source_length"]);
            prop_assert_eq!(&there, &copied);
        }
    }
}

#[test]
fn only_the_same_id_with_the_same_content_is_skipped() {
    let desk = Desk::new();
    let essay = format!("{} “{}”", prose(1, 6), prose(2, 2));
    desk.write("class/a.txt", &essay);
    desk.write("class/other.txt", prose(3, 8));
    desk.run(&["ingest", "class"]);
    assert_eq!(desk.json(&["query", "class/a.txt"])[0]["passages"], json!([]));

    desk.write("copy.txt", &essay);
    let copy = &desk.json(&["query", "copy.txt"])[0];
    assert_eq!(copy["similarity"], 1.0);
    assert_eq!(copy["passages"][0]["labels"], json!(["identical_file"]));
    assert_eq!(copy["similarity_without"], json!({"identical_file": 0.0}));

    desk.write("class/a.txt", format!("{} {}", prose(1, 4), prose(3, 4)));
    let revised = &desk.json(&["query", "--ingest", "class", "class/a.txt"])[0];
    assert_eq!(revised["similarity"], 1.0);
    assert_eq!(revised["similarity_without"], json!({"earlier_revision": 0.5}));
    assert_eq!(revised["passages"][0]["revision"], 1);
    assert!(desk.run(&["query", "class/a.txt"]).contains("a.txt (revision 1)  (earlier revision)"));
}

#[test]
fn every_source_of_a_passage_is_listed_and_its_words_count_once() {
    let desk = Desk::new();
    desk.write("library/part.txt", format!("{} {}", prose(1, 3), prose(2, 5)));
    desk.write("library/whole.txt", format!("{} {}", prose(3, 5), prose(1, 5)));
    desk.write("essay.txt", format!("{} {}", prose(1, 5), prose(4, 5)));
    let result = &desk.json(&["query", "--ingest", "library", "essay.txt"])[0];
    assert_eq!(result["similarity"], 0.5);
    assert_eq!(sources(result), ["whole.txt", "part.txt"]);
    assert_eq!([&result["passages"][0]["best"], &result["passages"][1]["best"]], [true, false]);
    assert_eq!(desk.json(&["query", "essay.txt", "--min-words", "61"])[0]["passages"], json!([]));
}

#[test]
fn exit_codes_tell_a_high_percentage_from_a_failure() {
    let desk = Desk::new();
    desk.write("source.txt", prose(1, 5));
    desk.write("essays/half.txt", format!("{} {}", prose(1, 5), prose(2, 5)));
    desk.run(&["query", "--ingest", "source.txt", "essays", "--fail-above", "50"]);
    desk.command(&["query", "essays", "--fail-above", "49.9"]).assert().code(1);

    desk.write("essays/empty.txt", "");
    let batch = desk
        .command(&["query", "essays", "--fail-above", "10", "--format", "json"])
        .output()
        .unwrap();
    assert_eq!(batch.status.code(), Some(2));
    assert_eq!(String::from_utf8_lossy(&batch.stdout).lines().count(), 1);
    assert!(String::from_utf8_lossy(&batch.stderr).contains("empty.txt: it is empty"));
}

#[test]
fn nothing_is_cleared_that_was_not_checked() {
    let desk = Desk::new();
    desk.write("essay.txt", prose(1, 5));
    desk.write("note.txt", "Too few words.");
    std::fs::create_dir(desk.path("nothing")).unwrap();
    assert!(desk.fail(&["query", "essay.txt"]).contains("there is no index"));
    let warning = |args: &[&str]| desk.json(args)[0]["warnings"][0].to_string();
    assert!(warning(&["query", "--ingest", "essay.txt", "essay.txt"]).contains("nothing but this"));
    assert!(warning(&["query", "note.txt"]).contains("too short"));
    assert!(desk.fail(&["query", "nothing"]).contains("no document to check"));
    desk.command(&["query", "missing.txt"]).assert().code(2).stdout("");
    desk.run(&["remove", "essay.txt"]);
    assert!(desk.fail(&["query", "essay.txt"]).contains("is empty"));
}

#[test]
fn pairs_come_out_in_their_order_and_a_bad_file_costs_only_its_own() {
    let desk = Desk::new();
    for (name, seed) in [("s/a.txt", 1), ("s/b c.txt", 2), ("t/x.txt", 1), ("t/y.txt", 2)] {
        desk.write(name, prose(seed, 4));
    }
    desk.write(
        "pairs",
        "\u{feff}a.txt y.txt\r\nb c.txt\ty.txt\r\n\r\na.txt gone.txt\na.txt  x.txt\n",
    );
    let command = ["compare", "--pairs", "pairs", "--suspicious-dir", "s", "--source-dir", "t"];
    let output = desk.command(&command).args(["--format", "json"]).output().unwrap();
    let results = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let similarities: Vec<_> =
        results.map(|result| result.unwrap()["similarity"].clone()).collect();
    assert_eq!((output.status.code(), json!(similarities)), (Some(2), json!([0.0, 1.0, 1.0])));

    desk.write("pairs", "a.txt x.txt\nb c.txt y.txt\n");
    assert!(desk.fail(&command).contains("line 2"));
}
