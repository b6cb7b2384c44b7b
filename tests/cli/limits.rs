//! Hostile sizes, odd folders, and parsers that crash or hang.

use std::time::Duration;

use cribcheck::read::{Limits, Options, Worker};

use crate::formats::{found, zip};
use crate::support::{Desk, prose};

fn within(limits: Limits) -> Options {
    let worker = Worker {
        program: env!("CARGO_BIN_EXE_cribcheck").into(),
        args: vec!["read-worker".into()],
    };
    Options { limits, worker: Some(worker), ..Options::default() }
}

#[test]
fn a_file_or_a_text_past_its_limit_is_refused_with_the_limit() {
    let desk = Desk::new();
    let huge = std::fs::File::create(desk.path("huge.txt")).unwrap();
    huge.set_len(501_000_000).unwrap();
    assert!(desk.fail(&["text", "huge.txt"]).contains("the file is over the limit of 500 MB"));
    desk.write("long.txt", "word ".repeat(300_000));
    let options = within(Limits { text_bytes: 1_000_000, ..Limits::default() });
    assert_eq!(
        found(&desk, &["long.txt"], &options),
        ["long.txt: its text is over the limit of 1 MB"]
    );
}

#[test]
fn archives_share_one_limit_on_expansion_with_those_inside_them() {
    let desk = Desk::new();
    let filler = vec![b' '; 600_000];
    let half = zip(&[("a.txt", &filler)]);
    desk.write("flat.zip", zip(&[("a.txt", &filler), ("b.txt", &filler)]));
    desk.write("nested.zip", zip(&[("a.zip", &half), ("b.zip", &half)]));
    let parts: [(&str, &[u8]); 2] =
        [("[Content_Types].xml", b"<a/>"), ("word/document.xml", &filler.repeat(2))];
    desk.write("bomb.docx", zip(&parts));
    let options = within(Limits { archive_bytes: 1_000_000, ..Limits::default() });
    for name in ["flat.zip", "nested.zip", "bomb.docx"] {
        let last = found(&desk, &[name], &options).pop().unwrap();
        assert!(last.ends_with("once expanded, is over the limit of 1 MB"), "{last}");
    }
}

#[test]
fn a_member_cannot_expand_past_the_size_that_it_declares() {
    let desk = Desk::new();
    let mut archive = zip(&[("a.txt", &[b'a'; 0x12345])]);
    for at in 0..archive.len() - 4 {
        if archive[at..at + 4] == 0x12345_u32.to_le_bytes() {
            archive[at..at + 4].copy_from_slice(&9_u32.to_le_bytes());
        }
    }
    desk.write("liar.zip", archive);
    assert!(desk.fail(&["text", "liar.zip"]).contains("damaged ZIP"));
}

#[test]
fn archives_nest_four_deep_and_no_deeper() {
    let desk = Desk::new();
    let nest =
        |depth| (1..depth).fold(zip(&[("a.txt", b"Core")]), |inner, _| zip(&[("a.zip", &inner)]));
    desk.write("four.zip", nest(4));
    desk.write("five.zip", nest(5));
    assert_eq!(desk.run(&["text", "four.zip"]), "Core");
    assert!(desk.fail(&["text", "five.zip"]).contains("limit of 4 deep"));
}

#[test]
fn a_parser_that_is_late_or_dies_costs_one_file() {
    let desk = Desk::new();
    desk.write("in/a.html", "<div>".repeat(200_000));
    desk.write("in/b.txt", "Fine");
    let mut options =
        within(Limits { parse_time: Duration::from_millis(100), ..Limits::default() });
    let late = "in/a.html: parsing it takes longer than the limit of 0.1 seconds";
    assert_eq!(found(&desk, &["in"], &options), [late, "in/b.txt = Fine"]);

    options.limits = Limits::default();
    options.worker.as_mut().unwrap().args = vec!["--no-such-flag".into()];
    let lines = found(&desk, &["in"], &options);
    assert!(lines[0].starts_with("in/a.html: its parser crashed"), "{lines:?}");
    assert_eq!(lines[1], "in/b.txt = Fine");
}

#[cfg(target_os = "linux")]
#[test]
fn a_parser_that_needs_too_much_memory_is_stopped() {
    let desk = Desk::new();
    let document = "<a/>".repeat(3_000_000);
    desk.write(
        "a.docx",
        zip(&[("[Content_Types].xml", b"<a/>"), ("word/document.xml", document.as_bytes())]),
    );
    let options = within(Limits { parse_memory: 150_000_000, ..Limits::default() });
    let expected = "a.docx: the memory needed to parse it is over the limit of 150 MB";
    assert_eq!(found(&desk, &["a.docx"], &options), [expected]);
}

#[test]
fn an_index_inside_the_ingested_folder_is_not_ingested() {
    let desk = Desk::new();
    desk.write("a.txt", prose(1, 9));
    desk.run(&["ingest", "--index", "other", "a.txt"]);
    desk.run(&["ingest", "."]);
    desk.run(&["ingest", "."]);
    assert_eq!(desk.run(&["list"]).lines().count(), 1);
}

#[cfg(unix)]
#[test]
fn links_loops_and_repeats_give_each_file_once() {
    use std::os::unix::fs::symlink;

    let desk = Desk::new();
    desk.write("in/a.txt", "Inside");
    desk.write("shelf/b.txt", "Linked");
    desk.write("private.txt", "Never asked for");
    for (link, target) in [
        ("in/again.txt", "a.txt"),
        ("in/self", "self"),
        ("in/shelf", "../shelf"),
        ("in/up", ".."),
        ("shelf/back", "../in"),
    ] {
        symlink(target, desk.path(link)).unwrap();
    }
    let expected = [
        "in/a.txt = Inside",
        "in/self: it is a link that leads nowhere, or to itself",
        "shelf/b.txt = Linked",
        "in/up: passed over: a link to a folder that holds it",
    ];
    assert_eq!(found(&desk, &["in", "in/../in/a.txt", "in"], &Options::default()), expected);
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_keep_different_ids() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let desk = Desk::new();
    desk.write(OsStr::from_bytes(b"in/caf\xe8.txt"), "One");
    desk.write(OsStr::from_bytes(b"in/caf\xe9.txt"), "Two");
    let expected = ["in/caf\\xe8.txt = One", "in/caf\\xe9.txt = Two"];
    assert_eq!(found(&desk, &["in"], &Options::default()), expected);
}
