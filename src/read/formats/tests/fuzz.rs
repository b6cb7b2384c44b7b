//! Mutated samples through every parser and normaliser. None may panic, or reach the time limit.
//!
//! `cargo test --lib many_mutations -- --ignored --nocapture` gives each target `FUZZ_SECONDS`
//! (default 600), starting from `FUZZ_SEED`. `FUZZ_TARGET` picks one by name.

use std::time::{Duration, Instant};
use std::{env, panic};

use fastrand::Rng;

use super::samples::{self, DOCX, HTML, LATEX, MARKDOWN, ODT, RTF};
use crate::read::formats::{Format, Job, conclude};
use crate::read::{Input, Limits, Options, inputs_in, ocr};
use crate::text::{Locator, Text, normalise};

const MOST_BYTES: usize = 64 * 1024;

/// Pieces that parsers treat specially, between bars.
const PIECES: &str = "{|}|\\|<|>|</|/>|&|;|\"|'|(|)|[|]|%|$|#|-|.|,|:| |\n|\r|\r\n|\0|-1|0|99999999999|1e38|NaN|\
    é|😀|ि|्|र|ं|ऱ्|ॅ|।|ﬃ|İ|о|Ι|ǆ|\u{200b}|\u{200d}|\u{ad}|\u{feff}|\u{202e}|\u{301}|-\n|’|\
    \\u-1|\\bin9|\\'|\\*|\\uc0|\\def\\a{\\a\\a}|\\begin{figure}|\\verb|rgba(|font-size:|&#x|<![CDATA[|<!--";

const PROSE: &str = "Dr. O’Neil’s well-\nknown rіvеr ran 7,000.5 m; effi\u{ad}ciently! डॉ. पाटील \
    दऱ्यांतून दर्\u{200d}या स्वत:च्या गावांकडे अ‍ॅड. गेले। मुलांनी पुस्तके वाचली होती. 漢字";

const RECORDS: &str = r#"{"id": "a", "text": "One \u00e9.", "metadata": {"by": ["x", 1], "n": null}}
{"ID": 7, "text": "Two."}"#;

const OCR_TABLE: &str =
    "4\t1\t1\t1\t1\t0\t300\t300\t900\t50\t-1\t\n5\t1\t1\t1\t1\t1\t9\t9\t9\t9\t91\tनदी\n";

const OPERATORS: &str = "q 1 0 0 1 0 0 cm 0 0 1 rg 9 9 500 99 re f /Picture Do /Form Do Q BT /F 12 Tf 14 TL \
    72 700 Td [(The ri) 20 (ver) -300 (caf\\264) 450 (e runs)] TJ /F 7 Tf 4 Ts (1,2) Tj /F 12 Tf 0 Ts \
    (on and) ' 1 2 (Table 1) \" /Span << /ActualText <FEFF0939093F> >> BDC (xy) Tj EMC 1 g 90 Tz (w) Tj 0 g \
    0 1 -1 0 30 300 Tm (side) Tj /Legacy 9 Tf (ejk) Tj /F 9 Tf 1 0 0 1 72 90 Tm (1 Note) Tj 0 -50 TD (7) Tj ET";

struct Target {
    name: &'static str,
    sample: Vec<u8>,
    run: fn(&[u8]),
}

fn targets() -> Vec<Target> {
    let target = |name, sample: &[u8], run| Target { name, sample: sample.into(), run };
    let inner = samples::zip(&[("b.txt", b"Inner text."), ("._b.txt", b"")]);
    let archive = samples::zip(&[("a/a.zip", &inner), ("c.jsonl", RECORDS.as_bytes())]);
    vec![
        target("plain", PROSE.as_bytes(), |bytes| {
            let _ = Input::from_bytes("a.txt", bytes.into(), &Options::default()).read();
        }),
        target("records", RECORDS.as_bytes(), |bytes| expand("a.jsonl", bytes)),
        target("archive", &archive, |bytes| expand("a.zip", bytes)),
        target("docx", DOCX.as_bytes(), |bytes| parse(Format::Package, samples::docx(bytes))),
        target("odt", ODT.as_bytes(), |bytes| parse(Format::Package, samples::odt(bytes))),
        target("epub", HTML.as_bytes(), |bytes| parse(Format::Package, samples::epub(bytes))),
        target("rtf", RTF.as_bytes(), |bytes| parse(Format::Rtf, bytes)),
        target("html", HTML.as_bytes(), |bytes| parse(Format::Html, bytes)),
        target("markdown", MARKDOWN.as_bytes(), |bytes| parse(Format::Markdown, bytes)),
        target("latex", LATEX.as_bytes(), |bytes| parse(Format::Latex, bytes)),
        target("pdf-page", OPERATORS.as_bytes(), |bytes| {
            parse(Format::Pdf, samples::pdf(&[bytes, OPERATORS.as_bytes(), bytes]));
        }),
        target("pdf-file", &samples::pdf(&[OPERATORS]), |bytes| parse(Format::Pdf, bytes)),
        target("ocr-table", OCR_TABLE.as_bytes(), |bytes| {
            drop(ocr::lines(&String::from_utf8_lossy(bytes)))
        }),
        target("analysis", PROSE.as_bytes(), analyse),
    ]
}

/// Calls the parser itself, since the usual path would catch a panic.
fn parse(format: Format, bytes: impl Into<Vec<u8>>) {
    let job = Job { format, limits: Limits::default(), recognised: ocr::Recognised::new() };
    if let Ok(document) = job.parse(bytes.into()).and_then(conclude) {
        let (length, reading) = (document.text.chars().count() as u32, &document.reading);
        assert!(reading.page_starts.is_sorted() && reading.note_pages.is_sorted());
        assert!(reading.page_starts.iter().all(|&start| start <= length));
    }
}

fn expand(name: &str, bytes: &[u8]) {
    for mut input in inputs_in(name, bytes.into(), &Options::default()).flatten() {
        let _ = input.bytes();
    }
}

/// The tokeniser, the normalisers, the stemmers and the sentence rules.
fn analyse(bytes: &[u8]) {
    let content = String::from_utf8_lossy(bytes);
    normalise(&content);
    let (text, locator) = (Text::new(&*content), Locator::new(&content));
    assert!(text.tokens().is_sorted_by(|a, b| a.bytes.end <= b.bytes.start));
    for extent in text.sentences().map(|sentence| text.extent(sentence)) {
        assert_eq!(locator.chars(extent).len() as usize, content[extent.range()].chars().count());
    }
}

fn mutate(sample: &[u8], seed: u64) -> Vec<u8> {
    let mut random = Rng::with_seed(seed);
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let mut bytes = sample.to_vec();
    for _ in 0..1 << random.u32(..5) {
        let start = random.usize(..=bytes.len());
        let range = start..bytes.len().min(start + random.usize(..24));
        let from = random.usize(..sample.len());
        let (replaced, replacement) = match random.u8(..16) {
            0..=1 => (range, Vec::new()),
            2..=4 => (start..range.end.min(start + 1), vec![random.u8(..128)]),
            5 => (start..range.end.min(start + 1), vec![random.u8(..)]),
            6..=10 => (start..start, pieces[random.usize(..pieces.len())].into()),
            11..=13 => {
                (start..start, sample[from..sample.len().min(from + random.usize(..80))].into())
            }
            14 => (start..start, bytes[range].repeat(1 << random.u32(..9))),
            _ => (start..bytes.len(), Vec::new()),
        };
        bytes.splice(replaced, replacement);
        bytes.truncate(MOST_BYTES);
    }
    bytes
}

/// Returns what went wrong, if anything.
fn attempt(target: &Target, seed: u64) -> Option<String> {
    let (input, start, run) = (mutate(&target.sample, seed), Instant::now(), target.run);
    let fault = match panic::catch_unwind(|| run(&input)) {
        Err(_) => "panics",
        Ok(()) if start.elapsed() > Limits::default().parse_time => "is slow",
        Ok(()) => return None,
    };
    Some(format!("{} {fault} with seed {seed}", target.name))
}

#[test]
fn a_few_mutations_of_each_sample_are_survived() {
    for target in targets() {
        assert_eq!((0..60).find_map(|seed| attempt(&target, seed)), None);
    }
}

#[test]
#[ignore = "takes ten minutes a target"]
fn many_mutations_of_each_sample_are_survived() {
    let setting = |name| env::var(name).ok().and_then(|value| value.parse::<u64>().ok());
    let time = Duration::from_secs(setting("FUZZ_SECONDS").unwrap_or(600));
    let is_chosen =
        |target: &Target| env::var("FUZZ_TARGET").map_or(true, |name| name == target.name);
    let mut faults = Vec::new();
    for target in targets().into_iter().filter(is_chosen) {
        let (start, mut runs) = (Instant::now(), 0);
        let seeds = (setting("FUZZ_SEED").unwrap_or(0)..).take_while(|_| start.elapsed() < time);
        faults
            .extend(seeds.inspect(|_| runs += 1).filter_map(|seed| attempt(&target, seed)).take(5));
        println!("{}: {runs} inputs in {:.0?}", target.name, start.elapsed());
    }
    assert_eq!(faults, [""; 0]);
}
