//! Getting documents into an index, and what is said when there is none to use.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Desk, prose};

pub const INDEX: &str = "cribcheck-index";

/// The file names, or other last parts, of the ids that `list` prints.
pub fn listed(desk: &Desk) -> Vec<String> {
    desk.run(&["list"]).lines().map(last_part).collect()
}

pub fn last_part(id: &str) -> String {
    id.rsplit('/').next().unwrap().to_owned()
}

/// The last parts of the ids of the sources that a query finds for `text`.
pub fn sources_of(desk: &Desk, text: &str) -> Vec<String> {
    desk.write("suspicious.txt", text);
    sources_in(&desk.json(&["query", "suspicious.txt"])[0])
}

pub fn sources_in(report: &Value) -> Vec<String> {
    let passages = report["passages"].as_array().unwrap().iter();
    let mut sources: Vec<_> =
        passages.map(|passage| last_part(passage["source"].as_str().unwrap())).collect();
    sources.sort();
    sources.dedup();
    sources
}

fn latest_metadata(desk: &Desk) -> Vec<Value> {
    let latest =
        |entry: Value| entry["revisions"].as_array().unwrap().last().unwrap()["metadata"].clone();
    desk.json(&["list"]).into_iter().map(latest).collect()
}

#[test]
fn announces_a_new_index_and_counts_what_changed() {
    let desk = Desk::new();
    desk.write("library/a.txt", prose(1, 5));
    desk.write("library/deep/b.txt", prose(2, 150));
    let first = desk.command(&["ingest", "library"]).assert().success();
    first
        .stderr(predicates::str::contains("Created a new index"))
        .stdout("2 added, 0 unchanged, 0 revised, 0 failed; the index holds 2 documents\n");
    desk.write("library/a.txt", prose(3, 5));
    desk.write("library/c.txt", prose(4, 5));
    let second = desk.command(&["ingest", "library"]).assert().success();
    second
        .stderr("")
        .stdout("1 added, 1 unchanged, 1 revised, 0 failed; the index holds 3 documents\n");
    assert_eq!(sources_of(&desk, &prose(2, 150)[9_000..9_400]), ["b.txt"]);
}

#[test]
fn bad_files_are_named_and_remembered_and_the_rest_go_in() {
    let desk = Desk::new();
    desk.write("library/good.txt", prose(1, 5).replacen(' ', "\0 ", 2));
    desk.write("library/empty.txt", "");
    desk.write("library/binary.txt", [0, 1, 2, 0xff, 0xfe, 0x80, 0, 0, 7].repeat(200));
    let errors = desk.fail(&["ingest", "library", "mistyped.txt"]);
    for expected in ["empty.txt: it is empty", "binary.txt: it is", "mistyped.txt: no such file"] {
        assert!(errors.contains(expected), "{errors}");
    }
    assert_eq!(listed(&desk), ["good.txt"]);
    let problems = desk.run(&["list", "--problems"]);
    assert!(problems.contains("empty.txt\tfailed\tit is empty"), "{problems}");
    assert_eq!(problems.lines().count(), 2, "{problems}");

    desk.write("library/empty.txt", prose(2, 5));
    desk.run(&["ingest", "library/empty.txt"]);
    desk.run(&["remove", "library/binary.txt"]);
    assert_eq!(desk.run(&["list", "--problems"]), "");
}

#[test]
fn a_file_that_turns_bad_keeps_its_earlier_text() {
    let desk = Desk::new();
    desk.write("a.txt", prose(1, 5));
    desk.run(&["ingest", "a.txt"]);
    desk.write("a.txt", "");
    desk.fail(&["ingest", "--replace", "a.txt"]);
    assert_eq!(sources_of(&desk, &prose(1, 5)), ["a.txt"]);
    assert!(desk.run(&["list", "--problems"]).contains("earlier text kept"));
}

#[test]
fn records_and_standard_input_bring_their_own_ids() {
    let desk = Desk::new();
    let record = json!({"id": "thesis-7", "text": prose(1, 5), "metadata": {"author": "A"}});
    desk.write("records.jsonl", format!("{record}\n"));
    desk.run(&["ingest", "records.jsonl", "--meta", "Author=B", "--meta", "year=2024"]);
    desk.command(&["ingest", "-", "--id", "typed"]).write_stdin(prose(2, 5)).assert().success();
    assert_eq!(listed(&desk), ["thesis-7", "typed"]);
    assert_eq!(latest_metadata(&desk), [json!({"author": "A", "year": "2024"}), json!({})]);
}

#[test]
fn a_manifest_labels_files_however_it_was_saved() {
    let desk = Desk::new();
    desk.write("library/a.txt", prose(1, 5));
    desk.write("library/b.txt", prose(2, 5));
    desk.write("library/list.csv", b"File;Author\r\na.txt;Ren\xe9e Lef\xe8vre\r\ngone.txt;X\r\n");
    let ingest = desk.command(&["ingest", "library", "--manifest", "library/list.csv"]).assert();
    ingest.success().stderr(predicates::str::contains("row for gone.txt matches no document"));
    assert_eq!(latest_metadata(&desk), [json!({"author": "Renée Lefèvre"}), json!({})]);
}

#[test]
fn a_new_label_never_overwrites_an_old_one_unasked() {
    let desk = Desk::new();
    desk.write("class/old.txt", prose(1, 5));
    desk.run(&["ingest", "class", "--meta", "year=2025"]);
    desk.write("class/young.txt", prose(2, 5));
    desk.run(&["ingest", "class", "--meta", "year=2026"]);
    assert_eq!(latest_metadata(&desk), [json!({"year": "2025"}), json!({"year": "2026"})]);
    desk.run(&["ingest", "class/old.txt", "--meta", "year=2024", "--replace"]);
    assert_eq!(latest_metadata(&desk)[0], json!({"year": "2024"}));
}

#[cfg(target_os = "linux")]
#[test]
fn odd_folders_behave_and_the_index_is_private() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let desk = Desk::new();
    desk.write("a.txt", prose(1, 5));
    desk.write(OsStr::from_bytes(b"caf\xe9.txt"), prose(2, 5));
    desk.write("line\nbreak\x1b[2J.txt", prose(3, 5));
    symlink(desk.path(""), desk.path("loop")).unwrap();
    for expected in ["3 added, 0 unchanged", "0 added, 3 unchanged"] {
        let counts = desk.run(&["ingest", ".", "a.txt", "./a.txt"]);
        assert!(counts.starts_with(expected), "{counts}");
    }
    assert_eq!(listed(&desk), ["a.txt", "caf\\xe9.txt", "line\\nbreak\\u{1b}[2J.txt"]);
    assert_eq!(fs::metadata(desk.path(INDEX)).unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn an_unusable_index_gives_one_line_that_says_what_to_do() {
    let desk = Desk::new();
    desk.write("a.txt", prose(1, 5));
    desk.write("papers/mine.txt", "keep me");
    desk.write("future/cribcheck-index.json", r#"{"format": 99, "layout": "unknown"}"#);
    let commands: [&[&str]; 8] = [
        &["query", "a.txt"],
        &["list"],
        &["stats"],
        &["verify"],
        &["rebuild"],
        &["remove", "a.txt"],
        &["export", "out"],
        &["ingest", "a.txt"],
    ];
    let cases = [
        ("absent", "create one with `cribcheck ingest`", 7),
        ("papers", "not a cribcheck index", 8),
        ("a.txt", "not a cribcheck index", 8),
        ("future", "upgrade cribcheck", 8),
    ];
    for (index, advice, count) in cases {
        for command in &commands[..count] {
            let error = desk.fail(&[command, &["--index", index][..]].concat());
            assert!(error.contains(advice) && error.lines().count() == 1, "{command:?}: {error}");
        }
    }
    assert!(!desk.path("absent").exists() && !desk.path("out").exists());
    assert_eq!(fs::read_dir(desk.path("papers")).unwrap().count(), 1);
    assert_eq!(fs::read_dir(desk.path("future")).unwrap().count(), 1);
}

#[test]
fn an_empty_index_clears_nobody() {
    let desk = Desk::new();
    desk.write("a.txt", prose(1, 5));
    desk.run(&["ingest", "a.txt"]);
    desk.run(&["remove", "a.txt"]);
    assert!(desk.fail(&["query", "a.txt"]).contains("is empty"));
}
