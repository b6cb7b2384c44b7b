//! Files as people bring them: `text`, archives, litter, JSON Lines and the parsing process.

use std::io::{Cursor, Write};

use cribcheck::read::{self, Options};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Desk, prose};

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// For each input under `paths`: its id within the desk, then its text or the cause of its failure.
pub fn found(desk: &Desk, paths: &[&str], options: &Options) -> Vec<String> {
    let paths: Vec<_> = paths.iter().map(|path| desk.path(path)).collect();
    let root = desk.path("").display().to_string();
    let describe =
        |input: read::Input| Ok(format!("{} = {}", input.id.clone(), input.read()?.text));
    let lines = read::inputs(&paths, options).map(|input| input.and_then(describe));
    lines
        .map(|line| line.unwrap_or_else(|failure| failure.to_string()).replace(&root, ""))
        .collect()
}

/// One page with one picture on it. The table of offsets is left for the reader to rebuild.
const SCAN: &str = "%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Kids [3 0 R] /Count 1 >> endobj
3 0 obj << /Type /Page /Parent 2 0 R /MediaBox [0 0 99 99] /Contents 4 0 R
  /Resources << /XObject << /P 5 0 R >> >> >> endobj
4 0 obj << /Length 22 >> stream\n99 0 0 99 0 0 cm /P Do\nendstream endobj
5 0 obj << /Subtype /Image /Width 1 /Height 1 /Length 1 >> stream\na\nendstream endobj
trailer << /Root 1 0 R >>
%%EOF";

#[test]
fn text_prints_exactly_what_offsets_refer_to() {
    let desk = Desk::new();
    desk.write("a.txt", "\u{feff}Café 😀\r\nnext");
    assert_eq!(desk.run(&["text", "a.txt"]), "Café 😀\r\nnext");
    let page = "<html><h1>Title</h1><p>Body<b hidden>secret</b>";
    let run = desk.command(&["text", "-"]).write_stdin(page).assert().success();
    run.stdout("Title\n\nBody\n").stderr(predicates::str::contains("“secret”"));
    assert!(desk.fail(&["text", "."]).contains("folder"));
    assert!(desk.fail(&["text", "gone.txt"]).contains("gone.txt: no such file"));
}

#[test]
fn an_archive_gives_its_members_without_its_litter() {
    let desk = Desk::new();
    let essay = prose(1, 20);
    let inner = zip(&[("draft.md", b"*Inner*")]);
    let class = zip(&[
        ("Bo_submission\\essay.txt", b"Second"),
        ("Asha_submission/निबंध.txt", b"First"),
        ("__MACOSX/Asha_submission/._essay.txt", b"\x00\x05\x16\x07"),
        (".DS_Store", b"\x00\x00\x00\x01Bud1"),
        ("~$essay.docx", b"\x04Asha"),
        ("~$renamed.txt", essay.as_bytes()),
        ("late.zip", &inner),
        ("posed.txt", b"cribcheck report"),
    ]);
    desk.write("class.zip", class);
    let expected = [
        "class.zip!/Asha_submission/निबंध.txt = First",
        "class.zip!/Bo_submission/essay.txt = Second",
        "class.zip!/late.zip!/draft.md = Inner\n",
        "class.zip!/posed.txt = cribcheck report",
        &format!("class.zip!/~$renamed.txt = {essay}"),
    ];
    assert_eq!(found(&desk, &["class.zip"], &Options::default()), expected);
    assert_eq!(desk.run(&["text", "class.zip!/late.zip!/draft.md"]), "Inner\n");
    assert!(desk.fail(&["text", "class.zip"]).contains("several documents"));
    assert!(desk.fail(&["text", "class.zip!/late"]).contains("no such member"));
}

#[test]
fn own_reports_are_named_and_passed_over_unless_asked_for() {
    let desk = Desk::new();
    desk.write("a.txt", prose(1, 9));
    desk.write("b.txt", prose(1, 9));
    for format in ["text", "json", "csv", "html"] {
        let report = desk.run(&["compare", "a.txt", "b.txt", "--format", format]);
        desk.write(format!("reports/report.{format}"), report);
    }
    let lines = found(&desk, &["reports"], &Options::default());
    assert_eq!(lines.iter().filter(|line| line.contains(": passed over")).count(), 4, "{lines:?}");
    assert!(desk.run(&["text", "reports/report.text"]).contains("a.txt"));
}

#[test]
fn a_bad_record_is_named_by_its_line_and_the_rest_are_read() {
    let desk = Desk::new();
    let records = "\u{feff}{\"id\": \"a\", \"text\": \"One\"}\r\n\r\n{\"id\": \"b\"\r{\"id\": 7, \"Text\": \"Two\"}\n\
        {\"text\": \"Three\"}\n{\"id\": \"c\"}";
    desk.write("a.jsonl", records);
    let lines = found(&desk, &["a.jsonl"], &Options::default());
    assert_eq!(
        [&lines[0], &lines[2], &lines[3]],
        ["a = One", "7 = Two", "a.jsonl!/line 5 = Three"]
    );
    assert!(lines[1].starts_with("a.jsonl!/line 3: it is not one JSON object"));
    assert_eq!(lines[4], "a.jsonl!/line 6: the record has no \"text\" string");
}

#[test]
fn records_in_an_archive_cannot_choose_their_id_or_author() {
    let record = br#"{"id": "/library/a.txt", "text": "One", "metadata": {"author": "Asha"}}"#;
    let first =
        |name, bytes| read::inputs_in(name, bytes, &Options::default()).next().unwrap().unwrap();
    assert_eq!(first("a.jsonl", record.to_vec()).metadata["author"], "Asha");
    let packed = first("a.zip", zip(&[("a.jsonl", record)]));
    assert_eq!((packed.id.as_str(), packed.metadata.len()), ("a.zip!/a.jsonl!//library/a.txt", 0));
}

#[test]
fn a_scan_is_reported_as_one_and_ocr_says_what_to_install() {
    let desk = Desk::new();
    desk.write("scan.pdf", SCAN);
    desk.write("source.txt", prose(1, 9));
    let output = desk.command(&["compare", "scan.pdf", "source.txt"]).assert().code(2);
    let output = output.stderr(predicates::str::contains("Page 1 of 1 was not read: a scan"));
    assert!(!String::from_utf8_lossy(&output.get_output().stdout).contains("0%"));
    let without_tools =
        desk.command(&["text", "--ocr", "scan.pdf"]).env("PATH", desk.path("")).assert();
    without_tools.code(2).stderr(predicates::str::contains("apt install tesseract-ocr"));
}
