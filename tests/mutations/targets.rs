//! Every parser and normaliser, each with samples to start from. `tests/libfuzzer` shares these.

#[path = "../../src/read/formats/tests/samples.rs"]
#[expect(dead_code, reason = "the unit tests use the rest")]
mod samples;

use std::io::{Cursor, Read};
use std::sync::LazyLock;

use cribcheck::engine::check::Checker;
use cribcheck::evaluate::{evaluate, read_annotations_from};
use cribcheck::lexicon::{Import, Lexicon};
use cribcheck::read::{Error, Input, Options, inputs_in};
use cribcheck::review::{Period, Policy, Submission};
use cribcheck::text::{Locator, Text, normalise};
use samples::{DOCX, HTML, LATEX, MARKDOWN, ODT, RTF};

/// Pieces that parsers treat specially, between bars.
pub const PIECES: &str = "{|}|\\|<|>|</|/>|&|;|\"|'|(|)|[|]|%|$|#|-|.|,|:| |\n|\r|\r\n|\0|-1|0|99999999999|1e38|NaN|\
    é|😀|ि|्|र|ं|ऱ्|ॅ|।|ﬃ|İ|о|Ι|ǆ|\u{200b}|\u{200d}|\u{ad}|\u{feff}|\u{202e}|\u{301}|-\n|’|\
    \\u-1|\\bin9|\\'|\\*|\\uc0|\\def\\a{\\a\\a}|\\begin{figure}|\\verb|rgba(|font-size:|&#x|<![CDATA[|<!--";

const PROSE: &str = "Contents\n1 Rivers ... 3\n\nAbstract\nDr. O’Neil’s well-\nknown rіvеr ran \
    7,000.5 m; “effi\u{ad}ciently!” (Rao, 2019). डॉ. पाटील दऱ्यांतून दर्\u{200d}या स्वत:च्या गावांकडे \
    अ‍ॅड. गेले। मुलांनी ‘पुस्तके वाचली’ होती. 漢字\n\nReferences\n[1] Rao, A. (2019). Rivers. Pune.";

const RECORDS: &str = r#"{"id": "a", "text": "One \u00e9.", "metadata": {"by": ["x", 1], "n": null}}
{"ID": 7, "text": "Two."}"#;

const OPERATORS: &str = "q 1 0 0 1 0 0 cm 0 0 1 rg 9 9 500 99 re f /Picture Do /Form Do Q BT /F 12 Tf 14 TL \
    72 700 Td [(The ri) 20 (ver) -300 (caf\\264) 450 (e runs)] TJ /F 7 Tf 4 Ts (1,2) Tj /F 12 Tf 0 Ts \
    (on and) ' 1 2 (Table 1) \" /Span << /ActualText <FEFF0939093F> >> BDC (xy) Tj EMC 1 g 90 Tz (w) Tj 0 g \
    0 1 -1 0 30 300 Tm (side) Tj /Legacy 9 Tf (ejk) Tj /F 9 Tf 1 0 0 1 72 90 Tm (1 Note) Tj 0 -50 TD (7) Tj ET";

const LEXICONS: [&str; 4] = [
    "गढी 01 01 0400 01 00000007\nकोट 01 00 02 00000007 00000009\n\u{1}7\t5\n9\t5,7\n5\t9\n",
    "# name\tmar\n02958343-n\tmar:lemma\tगढी\n02958343-n\tmar:def\t0\tx\n",
    "[noun]\nगढी, कोट\ncar; wagon\n",
    r#"<LexicalResource><LexicalEntry><Lemma writtenForm="गढी" partOfSpeech="n"/><Form writtenForm="a"/>
    <Sense synset="x"/></LexicalEntry><Synset id="x">
    <SynsetRelation relType="hypernym" target="omw-de-02958343-n"/></Synset></LexicalResource>"#,
];

const LABELS: [&str; 2] = [
    r#"{"document": "a", "source": "b", "offset": 1, "length": 9, "source_offset": 0, "source_length": 7}"#,
    r#"<document reference="a"><feature name="plagiarism" this_offset="1" this_length="9"
    source_reference="b" source_offset="0" source_length="7" obfuscation="none"/></document>"#,
];

/// Parts the files of one input, so that a mutation can reach any member of a package.
const NEXT_FILE: u8 = 1;

static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::builtin);

pub struct Target {
    pub name: &'static str,
    pub samples: Vec<Vec<u8>>,
    pub run: Run,
}

type Run = Box<dyn Fn(&[u8]) + Send + Sync>;

pub fn targets() -> Vec<Target> {
    fn target(name: &'static str, samples: &[impl AsRef<[u8]>], run: fn(&[u8])) -> Target {
        let samples = samples.iter().map(|sample| sample.as_ref().into()).collect();
        Target { name, samples, run: Box::new(run) }
    }
    let inner = samples::zip(&[("b.txt", b"Inner text."), ("._b.txt", b"")]);
    let archive = samples::zip(&[("a/a.zip", &inner), ("c.jsonl", RECORDS.as_bytes())]);
    vec![
        target("text", &[PROSE], analyse),
        package("docx", samples::docx(DOCX.as_bytes())),
        package("odt", samples::odt(ODT.as_bytes())),
        package("epub", samples::epub(HTML.as_bytes())),
        target("markup", &[HTML, MARKDOWN], |bytes| {
            read("a.html", bytes);
            read("a.md", bytes);
        }),
        target("rtf", &[RTF], |bytes| read("a.rtf", bytes)),
        target("latex", &[LATEX], |bytes| read("a.tex", bytes)),
        target("pdf-page", &[OPERATORS], |bytes| {
            read("a.pdf", &samples::pdf(&[bytes, OPERATORS.as_bytes(), bytes]));
        }),
        target("pdf-file", &[samples::pdf(&[OPERATORS])], |bytes| read("a.pdf", bytes)),
        target("bundles", &[RECORDS.into(), archive], |bytes| {
            for name in ["a.jsonl", "a.zip"] {
                let inputs = inputs_in(name, bytes.into(), &Options::default());
                inputs.flatten().for_each(|mut input| drop(input.bytes()));
            }
        }),
        target("lexicons", &LEXICONS, import),
        target("labels", &LABELS, |bytes| {
            if let Ok(labels) = read_annotations_from("labels", bytes) {
                evaluate(&labels, &labels[labels.len() / 2..]);
            }
        }),
    ]
}

fn files(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == NEXT_FILE)
}

/// Mutates what a ZIP holds, since its checksums would stop nearly every other mutation.
fn package(name: &'static str, sample: Vec<u8>) -> Target {
    let mut archive = zip::ZipArchive::new(Cursor::new(sample)).unwrap();
    let (mut names, mut contents) = (Vec::new(), Vec::new());
    for number in 0..archive.len() {
        let mut member = archive.by_index(number).unwrap();
        names.push(String::from_utf8_lossy(member.name_raw()).into_owned());
        member.read_to_end(&mut contents).unwrap();
        contents.push(NEXT_FILE);
    }
    let run = move |bytes: &[u8]| {
        let members = Vec::from_iter(names.iter().map(String::as_str).zip(files(bytes)));
        read(&format!("a.{name}"), &samples::zip(&members));
    };
    Target { name, samples: vec![contents], run: Box::new(run) }
}

fn read(name: &str, bytes: &[u8]) {
    match Input::from_bytes(name, bytes.into(), &Options::default()).read() {
        Ok(document) => {
            let (length, reading) = (document.text.chars().count() as u32, &document.reading);
            assert!(reading.page_starts.is_sorted() && reading.note_pages.is_sorted());
            assert!(reading.page_starts.iter().all(|&start| start <= length));
        }
        Err(failure) => assert!(!matches!(failure.error, Error::Tool(_)), "{failure}"),
    }
}

/// Decoding, the tokeniser, the normalisers, the stemmers, the sentence rules and the exclusions.
fn analyse(bytes: &[u8]) {
    read("a.txt", bytes);
    let content = String::from_utf8_lossy(bytes);
    normalise(&content);
    let _ = content.parse::<Period>();
    let (text, locator) = (Text::new(&*content), Locator::new(&content));
    assert!(text.tokens().is_sorted_by(|a, b| a.bytes.end <= b.bytes.start));
    for extent in text.sentences().map(|sentence| text.extent(sentence)) {
        assert_eq!(locator.chars(extent).len() as usize, content[extent.range()].chars().count());
    }
    for token in text.tokens().iter().take(8) {
        LEXICON.readings(text.spelling(token));
    }
    let [document, copy] = ["a", "b"].map(|id| Submission::new(id, &*content));
    let checker = Checker { policy: Policy::ugc(), ..Checker::default() };
    assert!((0.0..=1.0).contains(&checker.compare(&LEXICON, document, &copy).similarity()));
}

fn import(bytes: &[u8]) {
    let files = Vec::from_iter(files(bytes).map(|content| ("lexicon", content)));
    if let Ok(import) = Import::parse(&files) {
        let lexicon = Lexicon::from_tables(vec![import.table]);
        let [a, b] = ["गढी", "कोट"].map(|word| lexicon.ancestry(&lexicon.synsets_of(word)));
        assert!((0.0..=1.0).contains(&a.wu_palmer(&b)));
    }
}
