use super::samples::{PDF_SCAN, pdf, pdf_lines};
use super::{cause, read, text};

const BODY: [&str; 4] = [
    "The river leaves the hills in early spring and runs through the wide green",
    "valley, where it turns the wheels of three old mills and fills the ponds of",
    "every farm along the way, until at last it slows among reeds and sandbanks",
    "and gives its water to the sea, as it has done for longer than anyone knows.",
];

fn line(operators: &str) -> String {
    text("a.pdf", pdf(&[format!("BT /F 12 Tf 72 700 Td {operators} ET")])).trim_end().into()
}

#[test]
fn a_sentence_runs_on_past_a_footnote_a_footer_and_a_header() {
    let furniture =
        |page| pdf_lines(760, 10, &["Rivers"]) + &pdf_lines(40, 10, &[&format!("- {page} -")]);
    let first = furniture(1)
        + "BT /F 12 Tf 14 TL 72 700 Td (The river) Tj /F 7 Tf 4 Ts (1) Tj /F 12 Tf 0 Ts \
           ( leaves the hills in early spring and) Tj (runs through the valley, where it is ex-) ' ET\n"
        + &pdf_lines(100, 9, &["1 The longest of four."]);
    let second = furniture(2) + &pdf_lines(700, 12, &["pected to turn the wheels of old mills."]);
    let document = read("a.pdf", pdf(&[first, second])).unwrap();
    assert_eq!(
        document.text,
        "The river leaves the hills in early spring and\nruns through the valley, where it is ex-\n\
         pected to turn the wheels of old mills.\n\nThe longest of four.\n"
    );
    let page = |word| document.reading.page_at(document.text.find(word).unwrap() as u32);
    assert_eq!(["valley", "pected", "longest"].map(page), [Some(1), Some(2), Some(1)]);
}

#[test]
fn headings_that_top_nearby_pages_are_not_running_headers() {
    for size in [12, 16] {
        let headed = |heading| pdf_lines(700, size, &[heading]) + &pdf_lines(660, 12, &BODY);
        let mut pages = vec![pdf_lines(700, 12, &BODY); 7];
        pages.extend(
            ["Chapter 1", "Chapter 2", "Chapter 3", "References", "References"].map(headed),
        );
        let text = text("a.pdf", pdf(&pages));
        assert_eq!(["Chapter", "References"].map(|word| text.matches(word).count()), [3, 2]);
    }
}

#[test]
fn a_table_that_tops_a_page_does_not_split_a_sentence() {
    let table = pdf_lines(700, 10, &["Table 2: Depths", "Ford 4", "Weir 9"]);
    let pages = [pdf_lines(300, 12, &BODY[..2]), table + &pdf_lines(600, 12, &BODY[2..])];
    assert_eq!(
        text("a.pdf", pdf(&pages)),
        BODY.join("\n") + "\n\nTable 2: Depths\nFord 4\nWeir 9\n"
    );
}

#[test]
fn words_are_found_from_gaps_whatever_the_order_of_drawing() {
    assert_eq!(line("[(Wa) 80 (ter) -250 (mill)] TJ"), "Water mill");
    assert_eq!(line("4 Tc (wide apart) Tj"), "wide apart");
    assert_eq!(line("[(ri ) 278 (ver)] TJ"), "river");
    assert_eq!(line("90 0 Td (mill) Tj -33 0 Td (water) Tj"), "water mill");
    assert_eq!(line("(heavy type) Tj 0.3 0 Td (heavy type) Tj"), "heavy type");
    assert_eq!(line("[(caf\\264) 450 (e)] TJ"), "café");
    assert_eq!(line("/Span << /ActualText <FEFF0939093F> >> BDC (xy) Tj EMC"), "हि");
    assert_eq!(text("a.pdf", pdf(&["/Form Do"])), "Drawn by a form.\n");
}

#[test]
fn touching_table_cells_stay_apart() {
    let cells = "BT /F 12 Tf 14 TL 72 700 Td (mill) Tj (pond) ' 18 14 Td (ford) Tj (weir) ' ET";
    assert_eq!(text("a.pdf", pdf(&[cells])), "mill\npond\nford\nweir\n");
}

#[test]
fn text_that_cannot_be_seen_is_left_out_and_named() {
    for hide in ["1 g", "0 0 0 0 k", "3 Tr", "/F 1 Tf", "2000 Ts"] {
        let page = format!("BT /F 12 Tf 72 700 Td (Seen) Tj {hide} (secret) Tj ET");
        let document = read("a.pdf", pdf(&[page])).unwrap();
        assert_eq!(document.text, "Seen\n", "{hide}");
        assert!(document.reading.disguises[0].contains("secret"), "{hide}");
    }
    let banner = "0 0 0.5 rg 60 690 200 30 re f 1 g ".to_owned() + &pdf_lines(700, 12, &["Seen"]);
    assert_eq!(text("a.pdf", pdf(&[banner])), "Seen\n");
}

#[test]
fn a_scanners_text_layer_is_read_but_displaces_nothing() {
    let page =
        format!("{PDF_SCAN}{}3 Tr {}", pdf_lines(730, 12, &["Stamp"]), pdf_lines(700, 12, &BODY));
    assert_eq!(text("a.pdf", pdf(&[page])), format!("Stamp\n\n{}\n", BODY.join("\n")));
}

#[test]
fn pages_are_judged_one_by_one() {
    let stamped = PDF_SCAN.to_owned() + &pdf_lines(20, 8, &["Scanned with a phone"]);
    let legacy = pdf_lines(700, 12, &["ejkBh Hkkxk"]).replace("/F", "/Legacy");
    let shifted = pdf_lines(700, 12, &["Wkh ulyhu uxqv wkurxjk juhhq ilhogv wr wkh vhd"; 8]);
    let pages = [&pdf_lines(700, 12, &BODY), PDF_SCAN, &stamped, "", &legacy, &shifted];
    let document = read("a.pdf", pdf(&pages)).unwrap();
    assert_eq!(document.text, BODY.join("\n") + "\n");
    assert_eq!(document.reading.unread_pages, [2, 3, 5, 6]);
    let expected = [
        "Pages 2-3 of 6 were not read: a scan",
        "(Kruti Dev)",
        "Page 6 of 6 was not read: garbled",
    ];
    for (problem, expected) in document.reading.problems.iter().zip(expected) {
        assert!(problem.contains(expected), "{problem}");
    }
    assert!(cause("a.pdf", pdf(&[PDF_SCAN])).contains("a scan or picture with no text; --ocr"));
}

#[test]
fn a_damaged_page_is_not_taken_for_a_blank_one() {
    let file = String::from_utf8(pdf(&[pdf_lines(700, 12, &BODY), "x".into()])).unwrap();
    for (sound, damaged) in [("/Contents 10 0 R", "/Contents 99 0 R"), ("10 0 obj", "1। obj")] {
        let document = read("a.pdf", file.replace(sound, damaged)).unwrap();
        assert_eq!(document.reading.unread_pages, [2], "{damaged}");
    }
}

#[test]
fn a_file_that_needs_a_password_is_locked() {
    let key = "ab".repeat(32);
    let lock = format!(
        "/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >> /ID [<01> <01>] /Root"
    );
    let file = String::from_utf8(pdf(&[pdf_lines(700, 12, &BODY)])).unwrap();
    assert!(cause("a.pdf", file.replace("/Root", &lock)).contains("locked"));
}
