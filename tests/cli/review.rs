//! What counts: exclusions, labels and the UGC preset.

use serde_json::{Value, json};

use crate::support::{Desk, prose};

const REFERENCES: &str = "Rao, B. (2001). Mussels of the western estuaries. Harbour Press.\n\
    Lund, K., & Oke, M. (1998). Salt moving inland. Coastal Notes, 3, 1-9.\n\
    Marsh, E. (1987). A history of the weir. Lantern Books.\n";

fn compare(essay: &str, source: &str, flags: &[&str]) -> Value {
    let desk = Desk::new();
    desk.write("essay.txt", essay);
    desk.write("source.txt", source);
    desk.json(&[&["compare", "essay.txt", "source.txt"], flags].concat()).remove(0)
}

#[test]
fn a_quotation_stays_in_the_list_and_out_of_the_count() {
    let (quoted, own) = (prose(1, 2), prose(2, 8));
    for essay in [format!("{own} “{quoted}”"), format!("'{quoted}' {own}")] {
        let result = compare(&essay, &prose(1, 9), &[]);
        assert_eq!(result["similarity"], 0.0);
        assert_eq!(result["passages"][0]["excluded"], "quotation");
        assert_eq!(result["excluded_words"], json!({"quotation": 24}));
        assert_eq!(compare(&essay, &prose(1, 9), &["--include-quotations"])["similarity"], 0.2);
    }
}

#[test]
fn a_passage_partly_in_quotation_marks_stays_one_entry() {
    let (first, second) = (prose(1, 2), prose(2, 3));
    let result =
        compare(&format!("“{first}” {second} {}", prose(3, 5)), &format!("{first} {second}"), &[]);
    let [passage] = &result["passages"].as_array().unwrap()[..] else { panic!("{result}") };
    assert_eq!(
        json!([passage["words"], passage["counted_words"], passage["excluded"]]),
        json!([60, 36, null])
    );
}

#[test]
fn quotation_marks_cannot_hide_copying() {
    let source = prose(1, 40);
    let sentences = source.split_inclusive(". ").map(str::trim_end);
    let spaced = (100..).zip(sentences).map(|(seed, s)| format!("“{s}” {} ", prose(seed, 1)));
    for essay in [format!("“{source}” {}", prose(2, 200)), spaced.collect()] {
        let result = compare(&essay, &source, &[]);
        assert!(result["matched_words"].as_u64().unwrap() >= 450, "{result}");
    }

    let buried = format!("“{} {} {}” {}", prose(7, 1), prose(8, 2), prose(9, 1), prose(2, 6));
    assert_eq!(compare(&buried, &prose(8, 5), &[])["similarity"], 0.2);

    // Marks that came along with the words around them credit nobody.
    let lifted = format!("{} “{}”", prose(3, 1), prose(4, 2));
    let result =
        compare(&format!("{lifted} {}", prose(5, 7)), &format!("{} {lifted}", prose(6, 3)), &[]);
    assert_eq!(result["similarity"], 0.3);
}

#[test]
fn reference_lists_are_left_out_but_prose_under_their_heading_is_not() {
    let (copied, own) = (prose(1, 3), prose(2, 5));
    let source = format!("{REFERENCES}\n{}\n\n{copied}", prose(3, 9));
    for heading in ["References", "संदर्भसूची"] {
        let essay = format!(
            "{own}\n\n{heading}\n{REFERENCES}\nChapter 2\n\n{own}\n\n{heading}\n\n{copied}"
        );
        let result = compare(&essay, &source, &[]);
        assert_eq!(result["passages"][0]["excluded"], "references");
        assert_eq!(result["matched_words"], 36);
        assert!(
            compare(&essay, &source, &["--include-references"])["matched_words"].as_u64()
                > Some(60)
        );
    }
}

#[test]
fn a_template_leaves_both_sides_of_the_fraction() {
    let desk = Desk::new();
    let (first, second) = (prose(1, 3), prose(2, 3));
    desk.write("sheet.txt", format!("{first}\n\n{second}"));
    let answers = |name, one, two| {
        let edited = first.replace(" of ", " upon ");
        desk.write(name, format!("{edited}\n\n{}\n\n{second}\n\n{}", prose(one, 1), prose(two, 3)))
    };
    answers("a.txt", 3, 4);
    answers("b.txt", 5, 4);
    answers("c.txt", 6, 7);
    let result =
        |other| desk.json(&["compare", "a.txt", other, "--template", "sheet.txt"]).remove(0);
    assert_eq!(json!([result("b.txt")["words"], result("b.txt")["similarity"]]), json!([48, 0.75]));
    assert_eq!(result("c.txt")["similarity"], 0.0);
    assert_eq!(result("c.txt")["passages"][0]["excluded"], "template");
}

#[test]
fn sources_are_excluded_and_labelled_by_name_metadata_and_date() {
    let desk = Desk::new();
    let record =
        |id, seed, metadata| json!({"id": id, "text": prose(seed, 3), "metadata": metadata});
    let records = [
        record("drafts/preprint.pdf", 1, json!({"author": "Joshi, Asha", "date": "2020-03-01"})),
        record("journal/later.pdf", 2, json!({"author": "B. Rao", "date": "2023"})),
    ];
    desk.write("library.jsonl", records.map(|record| format!("{record}\n")).concat());
    desk.write("essay.txt", [prose(1, 3), prose(3, 6), prose(2, 3)].join("\n\n"));
    desk.run(&["ingest", "library.jsonl"]);
    let query = |flags: &[&str]| desk.json(&[&["query", "essay.txt"], flags].concat()).remove(0);

    for pattern in ["preprint.pdf", "drafts/*", "author=joshi, asha"] {
        let result = query(&["--exclude-source", pattern]);
        assert_eq!(
            json!([result["similarity"], result["passages"][0]["excluded"]]),
            json!([0.25, "source"])
        );
    }
    assert_eq!(query(&["--before", "2021"])["excluded_words"], json!({"date": 36}));
    let labelled = query(&["--author", "Asha Joshi", "--date", "2022-06"]);
    assert_eq!(labelled["similarity"], 0.5);
    assert_eq!(labelled["similarity_without"], json!({"same_author": 0.25, "later_source": 0.25}));
}

#[test]
fn text_that_very_many_documents_hold_is_labelled_and_still_counts() {
    let desk = Desk::new();
    for seed in 10..30 {
        desk.write(format!("theses/{seed}.txt"), format!("{}\n\n{}", prose(1, 2), prose(seed, 4)));
    }
    desk.write("essay.txt", [prose(1, 2), prose(2, 12), prose(10, 2)].join("\n\n"));
    let result = &desk.json(&["query", "--ingest", "theses", "essay.txt"])[0];
    assert_eq!(result["passages"][0]["labels"], json!(["common"]));
    assert_eq!(
        json!([result["similarity"], result["similarity_without"]["common"]]),
        json!([0.25, 0.125])
    );
}

#[test]
fn the_ugc_preset_gives_a_level_and_lists_the_core_sections() {
    for [thanks, summary, chapter] in
        [["Acknowledgements", "Abstract", "Chapter 1"], ["ऋणनिर्देश", "सारांश", "प्रकरण १"]]
    {
        let parts = [
            format!("{thanks}\n\n{}", prose(1, 3)),
            prose(10, 9),
            format!("{summary}\n\n{}", prose(2, 3)),
            format!("{chapter}\n\n{}", prose(11, 9)),
            format!("“{}” (Rao, 2001).", prose(3, 2)),
            prose(12, 9),
            format!("“{}”", prose(4, 2)),
        ];
        let source =
            (1..=4).map(|seed| format!("{}\n\n{}\n\n", prose(seed, 3), prose(seed + 20, 9)));
        let result =
            compare(&parts.join("\n\n"), &source.collect::<String>(), &["--preset", "ugc"]);
        assert_eq!(result["excluded_words"], json!({"quotation": 24, "acknowledgements": 36}));
        assert_eq!(json!([result["matched_words"], result["ugc"]["level"]]), json!([60, 1]));
        let summary =
            json!({"name": "abstract", "words": 36, "matched_words": 36, "passages": [1]});
        assert_eq!(result["ugc"]["core_sections"], json!([summary]));
    }
}
