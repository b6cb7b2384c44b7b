//! `evaluate`: PAN's measures from each form of truth and of detections.

use serde_json::{Value, json};

use crate::support::{Desk, prose};

const TRUTH: &str = r#"{"document":"a.txt","offset":0,"length":100,"source":"s.txt","source_offset":0,"source_length":100,"kind":"low"}
{"document":"b.txt","offset":50,"length":100,"source":"s.txt","source_offset":0,"source_length":300,"kind":"high"}
"#;

fn passage(source: &str, offset: u32, length: u32) -> Value {
    json!({"source": source, "offset": offset, "length": length,
           "source_offset": offset, "source_length": length})
}

/// Finds 80% of the first case in two overlapping pieces, one given twice, and one false passage.
fn corpus() -> Desk {
    let desk = Desk::new();
    desk.write("corpus/truth.jsonl", TRUTH);
    desk.write("corpus/pairs", "a.txt s.txt\r\nb.txt s.txt\r\n");
    let piece = |offset| passage("/library/s.txt", offset, 50);
    let passages = [piece(0), piece(30), piece(30), passage("/library/other.txt", 0, 100)];
    desk.write("found.jsonl", json!({"document": "/in/a.txt", "passages": passages}).to_string());
    desk
}

fn assert_measures(row: &Value, recall: f64, precision: f64, granularity: f64) {
    let f1 = if recall > 0.0 { 2.0 * recall * precision / (recall + precision) } else { 0.0 };
    let plagdet = f1 / (1.0 + granularity).log2();
    let names = ["recall", "precision", "granularity", "f1", "plagdet"];
    for (name, expected) in names.into_iter().zip([recall, precision, granularity, f1, plagdet]) {
        assert!((row[name].as_f64().unwrap() - expected).abs() < 1e-9, "{name} in {row}");
    }
}

#[test]
fn measures_overall_and_by_kind() {
    let table = &corpus().json(&["evaluate", "corpus", "found.jsonl"])[0];
    assert_measures(&table["all"], 0.4, 2.0 / 3.0, 2.0);
    assert_measures(&table["low"], 0.8, 1.0, 2.0);
    assert_measures(&table["high"], 0.0, 0.0, 1.0);
}

#[test]
fn listed_sets_aside_other_pairs() {
    let desk = corpus();
    for truth in ["corpus", "corpus/truth.jsonl"] {
        let table = &desk.json(&["evaluate", truth, "found.jsonl", "--listed"])[0];
        assert_measures(&table["all"], 0.4, 1.0, 2.0);
    }
    desk.write("half", "a.txt s.txt\n");
    let table = &desk.json(&["evaluate", "corpus", "found.jsonl", "--pairs", "half"])[0];
    assert_measures(&table["all"], 0.8, 1.0, 2.0);
}

#[test]
fn pan_xml_gives_the_same_figures() {
    let desk = corpus();
    for line in TRUTH.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let xml = format!(
            "\u{feff}<?xml version=\"1.0\"?>\n<document reference={}>\n<feature name=\"about\"/>\n\
             <feature name=\"plagiarism\" obfuscation={} this_offset=\"{}\" this_length=\"100\" \
             source_reference=\"s.txt\" source_offset=\"0\" source_length=\"{}\"/></document>",
            case["document"], case["kind"], case["offset"], case["source_length"]
        );
        desk.write(format!("pan/part/{}.xml", case["offset"]), xml);
    }
    let scored = |truth| desk.run(&["evaluate", truth, "found.jsonl"]);
    assert_eq!(scored("pan"), scored("corpus"));
}

#[test]
fn reads_what_compare_prints_from_standard_input() {
    let (desk, copied) = (Desk::new(), prose(1, 8));
    desk.write("a.txt", &copied);
    desk.write("s.txt", &copied);
    let mut case = passage("s.txt", 0, copied.len() as u32);
    case["document"] = "a.txt".into();
    desk.write("truth.jsonl", case.to_string());
    for format in ["json", "pan"] {
        let found = desk.run(&["compare", "a.txt", "s.txt", "--format", format]);
        let scored = desk.command(&["evaluate", "truth.jsonl"]).write_stdin(found).assert();
        scored.success().stdout(predicates::str::contains(" 1.0000  1.0000     1.0000"));
    }
}

#[test]
fn bad_detections_are_refused_by_line() {
    let desk = corpus();
    for (content, cause) in [
        ("", "it is empty"),
        ("cribcheck report", "neither JSON Lines nor PAN XML"),
        ("{\"document\":\"a\",\"passages\":[]}\n{\"document\":\"a\"}", "line 2: missing field"),
        ("<document reference=\"a\">\n", "line 2: the XML is cut short"),
        ("<html></html>", "no <document>"),
    ] {
        desk.write("bad", content);
        let message = desk.fail(&["evaluate", "corpus", "bad"]);
        assert!(message.contains(cause), "{message}");
    }
}
