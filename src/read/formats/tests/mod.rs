//! Each format through the public path, from samples that all say the same thing.

mod pdf;
mod samples;

use crate::read::{Document, Error, Input, Options};
use samples::{DOCX, HTML, LATEX, MARKDOWN, ODT, RTF, docx, epub, odt, zip};

fn read(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Document, Error> {
    Input::from_bytes(name, bytes.into(), &Options::default())
        .read()
        .map_err(|failure| failure.error)
}

fn text(name: &str, bytes: impl Into<Vec<u8>>) -> String {
    read(name, bytes).unwrap().text
}

fn cause(name: &str, bytes: impl Into<Vec<u8>>) -> String {
    read(name, bytes).unwrap_err().to_string()
}

#[test]
fn every_format_gives_the_visible_text_with_its_notes_last() {
    for (name, bytes) in [
        ("a.docx", docx(DOCX.as_bytes())),
        ("a.odt", odt(ODT.as_bytes())),
        ("a.epub", epub(HTML.replace("<title/>Title</title>", "<title/>").as_bytes())),
        ("a.rtf", RTF.into()),
        ("a.html", HTML.into()),
        ("a.md", MARKDOWN.into()),
        ("a.tex", LATEX.into()),
    ] {
        let document = read(name, bytes).unwrap();
        let expected = "The River\n\nThe river runs past the café & mill.\n\nDepth\n\nIn spring.\n";
        assert_eq!(document.text, expected, "{name}");
        assert_eq!(document.reading.problems, [""; 0], "{name}");
        assert!(document.reading.disguises[0].starts_with("Hidden, white"), "{name}");
    }
}

#[test]
fn a_word_processors_pages_are_kept_only_if_they_add_up() {
    for bytes in [docx(DOCX.as_bytes()), odt(ODT.as_bytes())] {
        let Document { text, reading } = read("a", bytes).unwrap();
        let page = |word| reading.page_at(text[..text.find(word).unwrap()].chars().count() as u32);
        assert_eq!(["mill", "Depth", "spring"].map(page), [Some(1), Some(2), Some(1)]);
    }
    let unmarked = docx(DOCX.replace("<w:lastRenderedPageBreak/>", "").as_bytes());
    assert_eq!(read("a", unmarked).unwrap().reading.page_at(0), None);
}

#[test]
fn content_decides_the_format_except_in_a_text_file() {
    assert!(text("essay.doc", RTF).starts_with("The River"));
    assert!(text("-", HTML).starts_with("The River"));
    assert!(text("essay.txt", docx(DOCX.as_bytes())).starts_with("The River"));
    assert_eq!(text("page.txt", HTML), HTML);
    assert!(cause("essay.pdf", "<html>Please sign in</html>").contains("damaged PDF"));
}

#[test]
fn plain_text_loses_only_its_byte_order_mark() {
    let expected = "Café “one”\r\ntwo\0 three\rfour\n";
    let utf16 = [0xfeff].into_iter().chain(expected.encode_utf16()).flat_map(u16::to_be_bytes);
    assert_eq!(text("a.txt", format!("\u{feff}{expected}")), expected);
    assert_eq!(text("a.txt", utf16.collect::<Vec<_>>()), expected);
    assert_eq!(text("a.txt", *b"Caf\xe9 \x93one\x94\r\ntwo\0 three\rfour\n"), expected);
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let unmarked_utf16: Vec<u8> =
        "नदी गावातून वाहते".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let locked: Vec<u8> = "EncryptedPackage".bytes().flat_map(|byte| [byte, 0]).collect();
    let legacy = r#"<w:document><w:r><w:t>Roll7</w:t></w:r><w:r><w:rPr><w:rFonts w:ascii="Shivaji01"/>
        </w:rPr><w:t>marazI BaaYaa Aaho AaiNa tI</w:t></w:r></w:document>"#;
    let picture = "<w:document><w:p><w:r><a:blip/></w:r></w:p></w:document>";
    for (bytes, expected) in [
        (vec![], "empty"),
        (b" \r\n.".into(), "empty"),
        ((0..=255).collect(), "binary"),
        (unmarked_utf16, "UTF-16"),
        (b"\x89PNG\r\n".into(), "picture"),
        (b"\xd0\xcf\x11\xe0".into(), "save it as DOCX"),
        ([b"\xd0\xcf\x11\xe0", &locked[..]].concat(), "locked"),
        (zip(&[("META-INF/manifest.xml", b"<manifest:encryption-data/>")]), "locked"),
        (docx(&DOCX.as_bytes()[..300]), "damaged DOCX"),
        (docx(legacy.as_bytes()), "legacy Devanagari font (Shivaji)"),
        (docx(picture.as_bytes()), "1 picture"),
        ("ejkBh Hkk\"kk vkgs vkf.k rh 'kkGsr tkrs ".repeat(9).into(), "legacy Devanagari font"),
        (b"<html><p hidden>All of it".into(), "Hidden"),
    ] {
        let cause = cause("essay", bytes);
        assert!(cause.contains(expected), "{cause} lacks {expected}");
    }
}

#[test]
fn devanagari_that_was_garbled_elsewhere_is_read_with_a_warning() {
    let problems = |line: &str| read("a.txt", line.repeat(5)).unwrap().reading.problems;
    assert!(problems("नदी िहरव्या शेताांतून वाहते. ")[0].contains("garbled"));
    assert!(problems("नदी हिरव्या शेतांतून वाहते. ").is_empty());
}

#[test]
fn deep_nesting_and_recursive_macros_are_refused_or_survived() {
    assert!(cause("a.rtf", format!("{{\\rtf1{}", "{".repeat(9999))).contains("limit of 200"));
    assert!(cause("a.tex", "{".repeat(9999)).contains("limit of 200"));
    assert!(cause("a.docx", docx("<a>".repeat(9999).as_bytes())).contains("limit of 200"));
    assert_eq!(text("a.html", "<span>".repeat(9999) + "deep"), "deep\n");
    assert_eq!(text("a.tex", r"\def\a{loop \a}\a"), "loop\n");
}

#[test]
fn raised_marks_go_but_powers_stay() {
    let page =
        "in 2010<sup>4</sup> the mill<sup>[2, 3]</sup> had 9 m<sup>2</sup> on the 4<sup>th</sup>";
    assert_eq!(text("a.html", page), "in 2010 the mill had 9 m2 on the 4th\n");
}
