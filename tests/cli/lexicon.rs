//! `lexicon`: looking words up, and importing tables.

use serde_json::Value;

use crate::support::{Desk, prose};

/// The words of every synset that `lexicon show` gives.
fn synonyms(desk: &Desk, word: &str) -> Vec<String> {
    let items = |value: &Value| value.as_array().unwrap().clone();
    let readings = items(&desk.json(&["lexicon", "show", word])[0]["readings"]);
    let synsets = readings.iter().flat_map(|reading| items(&reading["synsets"]));
    let words = synsets.flat_map(|synset| items(&synset["words"]));
    words.map(|word| word.as_str().unwrap().to_owned()).collect()
}

#[test]
fn show_needs_no_index_unless_one_is_named() {
    let desk = Desk::new();
    let shown = desk.run(&["lexicon", "show", "Taught"]);
    assert!(shown.contains("teach (verb)\n  00829107-v  instruct, learn, teach\n"), "{shown}");
    for form in ["घरात", "घराला", "घरांमध्ये"] {
        assert!(desk.run(&["lexicon", "show", form]).contains("\nघर (noun)\n"));
    }
    assert!(desk.run(&["lexicon", "show", "zorbles"]).contains("zorble (noun)\n  No lexicon"));
    assert!(desk.fail(&["lexicon", "show", "ice cream"]).contains("one word"));
    assert!(desk.fail(&["lexicon", "show", "--index", "typo", "oil"]).contains("typo"));
    assert!(!desk.path("cribcheck-index").exists());
}

#[test]
fn an_import_reaches_stored_documents_survives_a_rebuild_and_can_be_removed() {
    let desk = Desk::new();
    let (source, others) = (prose(1, 6), prose(2, 6));
    let (mut essay, mut groups) = (Vec::new(), String::new());
    for ((word, other), at) in source.split(' ').zip(others.split(' ')).zip(0..) {
        let is_swapped = at >= 24 && at % 3 != 0;
        essay.push(if is_swapped { other } else { word });
        if is_swapped {
            groups += &format!("{word}, {other}\n").replace('.', "");
        }
    }
    desk.write("source.txt", &source);
    desk.write("essay.txt", essay.join(" "));
    desk.write("mine.txt", groups);
    desk.run(&["ingest", "source.txt"]);
    let similarity = || desk.json(&["query", "essay.txt"])[0]["similarity"].as_f64().unwrap();
    let before = similarity();
    assert!(before < 0.6, "{before}");

    assert!(
        desk.run(&["lexicon", "import", "mine.txt"]).starts_with("Imported mine.txt: 64 words")
    );
    std::fs::remove_file(desk.path("mine.txt")).unwrap();
    assert!(similarity() > 0.9);
    desk.run(&["rebuild"]);
    assert!(similarity() > 0.9);
    assert!(desk.run(&["lexicon", "list"]).starts_with("mine.txt\t"));

    desk.run(&["lexicon", "remove", "mine.txt"]);
    assert_eq!(similarity(), before);
    assert_eq!(desk.run(&["lexicon", "list"]), "");
    assert!(desk.fail(&["lexicon", "remove", "mine.txt"]).contains("no lexicon is named"));
}

#[test]
fn a_release_folder_gives_its_wordnet_and_nothing_else() {
    let desk = Desk::new();
    let index = "गढी 01 01 0400 01 00000007\r\nकोट 01 01 0400 01 00000007\r\n";
    desk.write("mwn/database/index_txt", index);
    desk.write("mwn/database/idxnoun_txt", index);
    desk.write("mwn/database/onto_txt", "00000002  0001 00000001  | Noun, thing\n");
    desk.write("mwn/hypernymy.noun", "7\t9\n");
    desk.write("mwn/meronymy.noun", "7\t8\n");
    desk.write("mwn/Readme.txt", "Welcome, reader\n");
    desk.write("mwn/config/properties.xml", "<properties/>");
    desk.write("mwn/browser.jar", b"PK\x03\x04\xff\0");
    assert_eq!(
        desk.run(&["lexicon", "import", "mwn"]),
        "Imported mwn: 2 words, 1 synset, 1 hypernym link (Marathi WordNet, IndoWordNet hypernyms)\n"
    );
    assert_eq!(synonyms(&desk, "गढीवर"), ["कोट", "गढी"]);
    assert!(desk.fail(&["lexicon", "import", "mwn/config"]).contains("no wordnet"));
}

#[test]
fn a_malformed_file_is_refused_by_line_and_changes_nothing() {
    let desk = Desk::new();
    let import = ["lexicon", "import", "mine.txt"];
    desk.write("mine.txt", "zorble, quux\nalone\n");
    assert!(desk.fail(&import).contains("mine.txt, line 2"));
    assert!(!desk.path("cribcheck-index").exists());

    let utf16 = "\u{feff}zorble\tघागर\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    desk.write("mine.txt", utf16.collect::<Vec<u8>>());
    desk.run(&import);
    desk.write("mine.txt", "zorble, quux\n\n1, one\n");
    assert!(desk.fail(&import).contains("mine.txt, line 3"));
    assert_eq!(synonyms(&desk, "zorbles")[..2], ["zorble", "घागर"]);

    desk.write("mine.txt", "zorble, quux\n");
    assert!(desk.run(&import).starts_with("Replaced mine.txt"));
    assert_eq!(synonyms(&desk, "zorbles")[..2], ["quux", "zorble"]);
}
