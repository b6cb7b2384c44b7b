//! Generated documents and passages, through review and every format.

use std::sync::Arc;

use fastrand::Rng;

use super::{Format, Report};
use crate::detect::{Kind, Passage};
use crate::lexicon::Lexicon;
use crate::read::{Document, Reading};
use crate::review::{Coverage, Hit, Policy, Scope, Source, Submission, review};
use crate::text::{Span, Text, TokenSpan};

/// Whatever the rules for zones, lines and marks look at, apart by bars.
const PIECES: &str = " | | | |tide |the |students|s|A. |Rao, |(2001)|१९९८|12|1.2 |iv|घर |दऱ्या|. |।|,|:|—|-\n|\
    \n|\n|\n\n|\r\n|\r|\u{c}|\"|“|”|'|‘|’|``|«|»|[|]|😀|\u{301}|\u{200b}|\0|<|&|says |\nReferences\n|\
    \nContents\n|\nऋणनिर्देश\n|\nAbstract\n|\nChapter |\nResults\n";

fn submission(random: &mut Rng) -> Submission {
    let pieces: Vec<_> = PIECES.split('|').collect();
    let count = random.usize(..300);
    let text: String = (0..count).map(|_| pieces[random.usize(..pieces.len())]).collect();
    let text = text + " end";
    let page_starts = (0..=text.chars().count() as u32).step_by(random.usize(20..500)).collect();
    let reading = Reading { page_starts, ..Reading::default() };
    let file = Submission::from_document("file", Document { text, reading });
    match random.u8(..8) {
        0 => Submission::joined("folder", vec![file, submission(random)]),
        _ => file,
    }
}

fn span(random: &mut Rng, text: &Text) -> TokenSpan {
    let start = random.u32(..text.whole().end);
    Span::new(start, random.u32(start + 1..=text.whole().end))
}

fn hit(random: &mut Rng, document: &Submission) -> Hit {
    let source = if random.bool() { document.clone() } else { submission(random) };
    let count = random.usize(1..4);
    let passage = |_| {
        let (here, there) = (span(random, document.text()), span(random, source.text()));
        Passage { here, there, score: random.f32(), kind: Kind::Paraphrase }
    };
    let passages = (0..count).map(passage).collect();
    let owners = vec![Source { layout: source.layout, ..Source::default() }];
    Hit { owners, regions: vec![(source.whole, passages)], is_identical: false }
}

#[test]
fn a_readable_cover_earns_neither_a_percentage_nor_a_level() {
    let reading =
        Reading { page_starts: vec![0, 8, 8], unread_pages: vec![2, 3], ..Reading::default() };
    let thesis = Submission::from_document("thesis", Document { text: "A thesis".into(), reading });
    let scope = Scope::Source("s".into());
    let findings =
        review(Arc::new(thesis), scope, Vec::new(), &Coverage::default(), &Policy::ugc());
    for format in [Format::Text, Format::Html] {
        let report = Report::new(format, &Lexicon::empty()).render(&findings).unwrap();
        let report = String::from_utf8(report).unwrap();
        assert!(
            report.contains("with 2 of 3 pages unread") && report.contains("UGC level withheld")
        );
        assert!(!report.contains("0% similar") && !report.contains("\"percent\">0%"));
    }
}

/// Set `CRIBCHECK_FUZZ_CASES` for a longer run.
#[test]
fn any_passages_in_any_text_add_up_and_render() {
    let cases = std::env::var("CRIBCHECK_FUZZ_CASES").map_or(150, |cases| cases.parse().unwrap());
    let lexicon = Lexicon::empty();
    for seed in 0..cases {
        let random = &mut Rng::with_seed(seed);
        let document = Arc::new(submission(random));
        let mut policy = if random.bool() { Policy::ugc() } else { Policy::default() };
        if random.bool() {
            let handed_out = document.text().extent(span(random, document.text()));
            policy.template.add(&Text::new(&document.text().as_str()[handed_out.range()]));
        }
        let hits = (0..random.usize(..4)).map(|_| hit(random, &document)).collect();
        let findings =
            review(document, Scope::Source("s".into()), hits, &Coverage::default(), &policy);

        assert!(findings.matched_words <= findings.words, "seed {seed}");
        let shown = findings.passages().into_iter().map(|(_, others)| 1 + others.len());
        assert_eq!(shown.sum::<usize>(), findings.matches.len(), "seed {seed}");
        for found in &findings.matches {
            let excused: u32 = found.excused.iter().map(|zone| zone.span.len()).sum();
            let counted = if found.excluded.is_some() { 0 } else { found.here.len() - excused };
            assert_eq!(found.counted_words(), counted, "seed {seed}");
        }
        for format in [Format::Text, Format::Json, Format::Csv, Format::Html, Format::Pan] {
            let report = Report::new(format, &lexicon).render(&findings).unwrap();
            assert!(crate::read::is_own_report(&report), "seed {seed}, {format:?}");
        }
    }
}
