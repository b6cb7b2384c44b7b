//! The report formats, and what must never get into them or out of them.

use std::fs;

use crate::support::{Desk, prose};

const FORMATS: [&str; 5] = ["text", "json", "csv", "html", "pan"];

fn desk() -> Desk {
    let desk = Desk::new();
    let copied = prose(1, 6);
    let changed = copied.replacen(". ", " secretword. ", 1);
    desk.write("library/secretname.txt", format!("{changed}\n\n{} Unmatchedending.", prose(2, 20)));
    desk.write("essays/a.txt", format!("{copied}\n\n{}", prose(3, 6)));
    desk.run(&["ingest", "library", "--meta", "author=Secretauthor"]);
    desk
}

#[test]
fn a_redacted_report_holds_no_name_or_text_of_a_source() {
    let desk = desk();
    let commands =
        [&["query", "essays"][..], &["compare", "essays/a.txt", "library/secretname.txt"]];
    for (command, format) in commands.into_iter().flat_map(|c| FORMATS.map(|f| (c, f))) {
        let flags = ["--format", format, "--exclude-source", "secretpattern"];
        assert!(desk.run(&[command, &flags].concat()).contains("secretname"), "{format}");
        let redacted = desk.run(&[command, &flags, &["--redact-sources"]].concat());
        assert!(
            redacted.contains("source 1") && !redacted.to_lowercase().contains("secret"),
            "{redacted}"
        );
    }
}

#[test]
fn html_holds_excerpts_and_the_record_but_no_whole_source() {
    let desk = desk();
    desk.run(&["query", "essays/a.txt", "--output", "report.html"]);
    let page = fs::read_to_string(desk.path("report.html")).unwrap();
    let hash = desk.json(&["query", "essays/a.txt"])[0]["sha256"].as_str().unwrap().to_owned();
    for expected in ["secretword", &prose(3, 6), &hash, "generation 1.", "not a verdict"] {
        assert!(page.contains(expected), "{expected}");
    }
    assert!(!page.contains("Unmatchedending") && !page.contains("src="));
}

#[test]
fn markup_formulas_and_escapes_stay_text() {
    let desk = Desk::new();
    let text = format!("=cmd <script>alert</script> \x1b[31m {}", prose(1, 6));
    let record = |id: &str, text| serde_json::json!({"id": id, "text": text}).to_string();
    desk.write("source.jsonl", record("@<script>\x1b[2J;=1.txt", text.clone() + " End."));
    desk.write("essay.jsonl", record("=<script>\".txt", text));
    desk.run(&["ingest", "source.jsonl"]);
    let report = |format| desk.run(&["query", "essay.jsonl", "--format", format]);

    for format in ["text", "json", "csv", "pan"] {
        assert!(!report(format).contains('\x1b'), "{format}");
    }
    assert_eq!(report("html").matches("<script").count(), 1);
    assert!(!report("pan").contains("<script"));
    let csv = report("csv");
    let row = csv::Reader::from_reader(csv.as_bytes()).records().next().unwrap().unwrap();
    assert_eq!([&row[0], &row[2]], ["'=<script>\".txt", "'@<script>\\u{1b}[2J;'=1.txt"]);
    assert!(row.iter().any(|cell| cell.starts_with("'=cmd")), "{row:?}");
}

#[test]
fn a_report_is_passed_over_later_and_never_written_over_a_document() {
    let desk = desk();
    for format in FORMATS {
        let output = format!("essays/report-{format}.out");
        for _ in 0..2 {
            desk.run(&["query", "essays", "--format", format, "--output", &output]);
        }
    }
    assert_eq!(desk.json(&["query", "essays"]).len(), 1);
    assert!(
        desk.fail(&["query", "essays", "--output", "essays/a.txt"])
            .contains("one of the documents")
    );
    assert!(fs::read_to_string(desk.path("essays/a.txt")).unwrap().starts_with(&prose(1, 6)));
}

#[test]
fn pan_gets_a_file_for_each_pair() {
    let desk = desk();
    desk.write("pairs", "essays/a.txt library/secretname.txt\n");
    desk.run(&["compare", "--pairs", "pairs", "--format", "pan", "--output", "found"]);
    let xml = fs::read_to_string(desk.path("found/a-secretname.xml")).unwrap();
    let feature = format!(
        "<document reference=\"a.txt\">\n<feature name=\"detected-plagiarism\" this_offset=\"0\" \
         this_length=\"{}\" source_reference=\"secretname.txt\" source_offset=\"0\"",
        prose(1, 6).len()
    );
    assert!(xml.contains(&feature), "{xml}");
}
