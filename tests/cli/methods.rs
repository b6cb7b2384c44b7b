//! The papers' methods through `compare`, `query`, `explain` and `train`.

use serde_json::{Value, json};

use crate::support::{Desk, prose, slice};

const METHODS: [&str; 4] = ["fuzzy-2010", "fuzzy-rules", "naive-bayes", "overlap"];
const SEGMENTS: [&str; 4] = ["w1g", "w3g", "w5g", "s2s"];

const MARATHI: &str = "पावसाळ्यात सह्याद्रीच्या डोंगरांवर दाट धुके पसरते आणि धबधबे वाहू लागतात. \
    शेतकरी भाताची रोपे चिखलात लावतात तेव्हा बायका जुनी गाणी गातात. \
    संध्याकाळी गुराखी मुले म्हशींना नदीवरून गोठ्याकडे परत आणतात. \
    रात्री मंदिरात भजनी मंडळ टाळ मृदंग वाजवत अभंग म्हणते.";

/// An essay and a source that share `copied`, which is under a tenth of their shingles.
fn desk_sharing(copied: &str) -> (Desk, String) {
    let desk = Desk::new();
    let essay = format!("{} {copied} {}", prose(1, 15), prose(2, 15));
    desk.write("essay.txt", &essay);
    desk.write("library/source.txt", format!("{} {copied} {}", prose(3, 15), prose(4, 15)));
    (desk, essay)
}

fn passages(desk: &Desk, command: &[&str], flags: &[&str]) -> Vec<Value> {
    desk.json(&[command, flags].concat())[0]["passages"].as_array().unwrap().clone()
}

const COMPARE: &[&str] = &["compare", "essay.txt", "library/source.txt"];
const QUERY: &[&str] = &["query", "essay.txt"];

#[test]
fn every_method_and_segmentation_finds_a_copy_in_both_languages() {
    for copied in [&prose(9, 4), MARATHI] {
        let (desk, essay) = desk_sharing(copied);
        for (method, segments) in METHODS.iter().flat_map(|m| SEGMENTS.map(|s| (*m, s))) {
            let found = passages(&desk, COMPARE, &["--method", method, "--segments", segments]);
            assert_eq!(found.len(), 1, "{method} {segments}: {found:?}");
            // A k-gram that mostly matches can reach two content words past each end.
            let passage = slice(&essay, &found[0]["offset"], &found[0]["length"]);
            let words: Vec<_> = copied.split(' ').collect();
            assert!(passage.contains(&words[2..words.len() - 2].join(" ")), "{method}: {passage}");
            assert!(passage.split(' ').count() <= words.len() + 8, "{method}: {passage}");
            if segments == "s2s" {
                assert_eq!((&*passage, &found[0]["kind"]), (copied, &json!("verbatim")));
            }
        }
    }
}

#[test]
fn synonyms_fool_the_baseline_but_not_the_fuzzy_methods() {
    let desk = Desk::new();
    let sentence = |words: [&str; 3]| {
        let [teacher, bought, car] = words;
        format!("Last winter the {teacher} from our village school {bought} a rusty {car} in Pune.")
    };
    desk.write("essay.txt", sentence(["instructor", "purchased", "automobile"]));
    desk.write("library/source.txt", sentence(["teacher", "bought", "car"]));
    let counts = METHODS.map(|method| passages(&desk, COMPARE, &["--method", method]).len());
    assert_eq!(counts, [1, 1, 1, 0]);
    assert!(passages(&desk, COMPARE, &["--method", "fuzzy-2010", "--alpha", "0.9"]).is_empty());
}

#[test]
fn either_retrieval_serves_any_method() {
    let (desk, _) = desk_sharing(&prose(9, 4));
    desk.run(&["ingest", "library"]);
    let count = |flags: &[&str]| passages(&desk, QUERY, flags).len();
    assert_eq!(count(&["--method", "fuzzy-2010"]), 0);
    assert_eq!(count(&["--method", "fuzzy-2010", "--jaccard", "0.05"]), 1);
    assert_eq!(count(&["--retrieval", "jaccard"]), 0);
    assert_eq!(count(&["--retrieval", "jaccard", "--jaccard", "0.05"]), 1);
    for method in METHODS {
        assert_eq!(count(&["--method", method, "--retrieval", "local"]), 1, "{method}");
    }
}

#[test]
fn flags_that_would_do_nothing_are_refused() {
    let (desk, _) = desk_sharing("");
    for (flags, cause) in [
        (&["--segments", "w3g"][..], "choose one with --method"),
        (&["--method", "overlap", "--alpha", "0.5"], "--alpha is for --method fuzzy-2010"),
        (&["--method", "fuzzy-2010", "--alpha", "NaN"], "give a number from"),
        (&["--retrieval", "local", "--jaccard", "0.2"], "--jaccard is for"),
        (&["--method", "naive-bayes", "--model", "essay.txt"], "not a model"),
    ] {
        let message = desk.fail(&[COMPARE, flags].concat());
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn explain_shows_each_words_working() {
    let desk = Desk::new();
    let sentences = [
        "explain",
        "the teacher gives each student a text that he authored",
        "a textbook authored by the instructor is given to his pupils",
    ];
    let printed = desk.run(&sentences);
    assert!(printed.contains("similarity 3.50 / 5 = 0.70"), "{printed}");
    assert!(printed.ends_with("Score 0.70: a match\n"), "{printed}");
    let teacher = &desk.json(&sentences)[0]["words"][0][0];
    assert_eq!(teacher["partners"], json!([{"word": "instructor", "degree": 0.5}]));

    let bayes = &desk.json(&[&sentences[..], &["--method", "naive-bayes"]].concat())[0];
    let terms = bayes["features"].as_array().unwrap().iter();
    let log_odds: f64 = terms.map(|term| term["log_odds"].as_f64().unwrap()).sum();
    assert!((bayes["score"].as_f64().unwrap() - 1.0 / (1.0 + (-log_odds).exp())).abs() < 1e-4);
    assert!(desk.fail(&["explain", "?", "words"]).contains("the first sentence has no words"));
}

/// Thirty copied sentences and thirty unrelated ones, under these labels.
fn labelled_pairs([copied, unrelated]: [&str; 2]) -> String {
    let rows = (0..30).map(|seed| {
        let (sentence, other) = (prose(seed, 1), prose(seed + 100, 1));
        format!("{sentence},{sentence},{copied}\r\n{sentence},{other},{unrelated}\r\n")
    });
    "\u{feff}First,Second,Label\r\n".to_owned() + &rows.collect::<String>()
}

#[test]
fn a_model_fitted_on_pairs_is_the_one_that_judges() {
    let (desk, _) = desk_sharing(&prose(9, 4));
    for (labels, expected) in [(["P", "NP"], 1), (["0", "1"], 0)] {
        desk.write("pairs.csv", labelled_pairs(labels));
        let summary = &desk.json(&["train", "pairs.csv", "--output", "model.json"])[0];
        assert_eq!(summary["cross_validated"]["accuracy"], 1.0);
        let flags = ["--method", "naive-bayes", "--model", "model.json"];
        assert_eq!(passages(&desk, COMPARE, &flags).len(), expected);
        let message = desk.fail(&[COMPARE, &flags, &["--segments", "w3g"]].concat());
        assert!(message.contains("not fitted for --segments w3g"), "{message}");
    }
}

#[test]
fn a_corpus_fits_every_segmentation() {
    let (desk, copied) = (Desk::new(), prose(9, 4));
    let (chance, before) = (prose(5, 2), prose(6, 1) + " ");
    desk.write("corpus/susp/a.txt", format!("{before}{copied} {chance}"));
    desk.write("corpus/src/s.txt", format!("{copied} {chance}"));
    desk.write("corpus/pairs", "a.txt s.txt\n");
    let case = json!({"document": "a.txt", "offset": before.len(), "length": copied.len(),
                      "source": "s.txt", "source_offset": 0, "source_length": copied.len()});
    desk.write("corpus/truth.jsonl", case.to_string());
    let summaries = desk.json(&["train", "corpus", "--folds", "0"]);
    assert_eq!(Vec::from_iter(summaries.iter().map(|it| &it["segments"])), SEGMENTS);
    assert_eq!(summaries[3]["examples"], 6);
}

#[test]
fn train_refuses_bad_data_and_overwrites_only_models() {
    let desk = Desk::new();
    for (table, cause) in [
        (labelled_pairs(["1", "maybe"]), "line 3: the label must be"),
        (labelled_pairs(["1", "1"]), "examples of both classes"),
        ("one,two\n".into(), "line 1: expected a header"),
    ] {
        desk.write("pairs.csv", table);
        let message = desk.fail(&["train", "pairs.csv"]);
        assert!(message.contains(cause), "{message}");
    }
    assert!(desk.fail(&["train", "pairs.csv", "-o", "pairs.csv"]).contains("is not a model"));
}
