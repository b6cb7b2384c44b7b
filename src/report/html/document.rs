//! One document's part of the page.

use std::io;

use askama::Template;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use super::body::{self, Segment};
use crate::detect::WordMatch;
use crate::report::marks::{Run, Sides};
use crate::report::{GENERATOR, Report, json, wording};
use crate::review::{Exclusion, Findings, Match, Scope};
use crate::text::printable;

/// Hues in the style sheet. Sources also carry their number, so colour is never the only sign.
const COLOURS: usize = 8;

/// Other sources of one passage whose text is embedded; the rest are only named.
const MOST_OTHER_EXCERPTS: usize = 6;

/// Of a longer passage, the evidence shows the two ends.
const MOST_WORDS: usize = 600;

#[derive(Template)]
#[template(path = "document.html", config = "src/report/html/askama.toml")]
struct Document<'a> {
    report: &'a Report<'a>,
    findings: &'a Findings,
    /// Keeps this document's anchors apart from those of the others on the page.
    key: String,
    segments: Vec<Segment>,
    cards: Vec<Card<'a>>,
    record: Vec<(&'static str, String)>,
    /// What the script needs to count again.
    data: String,
}

/// The evidence for one match.
struct Card<'a> {
    number: usize,
    found: &'a Match,
    sides: Option<Sides<'a>>,
}

pub(in crate::report) fn entry(
    out: &mut Vec<u8>,
    report: &Report,
    findings: &Findings,
) -> io::Result<()> {
    let identity = format!("{} {:?}", findings.document.id, findings.scope);
    let document = Document {
        report,
        findings,
        key: format!("m{:x}", xxh3_64(identity.as_bytes()) >> 24),
        segments: body::segments(findings),
        cards: cards(report, findings),
        record: record(report, findings),
        data: data(findings),
    };
    document.write_into(out)
}

fn cards<'a>(report: &Report, findings: &'a Findings) -> Vec<Card<'a>> {
    let mut cards = Vec::new();
    for (best, others) in findings.passages() {
        for (rank, number) in [best].into_iter().chain(others).enumerate() {
            let found = &findings.matches[number];
            // A summary can draw on a whole source, which must not be handed out with the report.
            let most_words = MOST_WORDS.min(found.here.len() as usize * 2 + 20);
            let sides = (rank <= MOST_OTHER_EXCERPTS)
                .then(|| Sides::of(findings, found, report.lexicon, most_words));
            cards.push(Card { number, found, sides });
        }
    }
    cards
}

fn record(report: &Report, findings: &Findings) -> Vec<(&'static str, String)> {
    let mut record = vec![("Document", findings.document.id.clone())];
    record.extend(findings.document.sha256.clone().map(|hash| ("SHA-256", hash)));
    record.push(("Checked", report.time.strftime("%Y-%m-%d %H:%M:%S UTC").to_string()));
    record.push(("Program", GENERATOR.to_owned()));
    if let Scope::Index { path, documents, generation } = &findings.scope {
        let documents = wording::count(documents, "document");
        record.push(("Index", format!("{path}, {documents}, generation {generation}")));
    }
    record.extend(report.settings.iter().cloned());
    record
}

fn data(findings: &Findings) -> String {
    let describe = |number: usize| {
        let found = &findings.matches[number];
        let mut zones: Vec<_> = found
            .excused
            .iter()
            .map(|zone| (zone.span.start, zone.span.end, zone.reason))
            .collect();
        if found.excluded == Some(Exclusion::Short) {
            zones.push((found.here.start, found.here.end, Exclusion::Short));
        }
        json!({
            "number": number, "source": found.source, "zones": zones,
            "from": found.here.start, "to": found.here.end,
        })
    };
    let matches: Vec<_> = body::precedence(findings).into_iter().map(describe).collect();
    let template = findings.excluded_words.get(&Exclusion::Template).unwrap_or(&0);
    let is_unread = findings.document.is_mostly_unread();
    json!({ "isUnread": is_unread, "words": findings.words, "template": template, "matches": matches }).to_string()
}

impl Document<'_> {
    fn source_name(&self, source: usize) -> String {
        printable(&wording::source_name(self.report, &self.findings.sources[source])).into_owned()
    }

    /// A source's folder, if it has one, and the rest of its name.
    fn source_parts(&self, source: usize) -> (Option<String>, String) {
        let name = self.source_name(source);
        match name.rsplit_once('/') {
            Some((folder, file)) if !file.is_empty() => (Some(folder.into()), file.into()),
            _ => (None, name),
        }
    }

    /// A position in the text, as a percentage of the way through it.
    fn along(&self, words: u32) -> String {
        let whole = self.findings.document.text().whole().len().max(1);
        format!("{:.2}%", f64::from(words) * 100.0 / f64::from(whole))
    }

    fn language(&self) -> &'static str {
        let letters = self.findings.document.text().as_str().chars().filter(|c| c.is_alphabetic());
        let devanagari = letters.take(1000).filter(|c| ('\u{900}'..='\u{97f}').contains(c));
        if devanagari.count() > 100 { "mr" } else { "" }
    }
}

fn colour(source: usize) -> usize {
    source % COLOURS
}

fn mark_class(run: &Run) -> Option<&'static str> {
    run.mark.map(|mark| match mark {
        WordMatch::Same => "same",
        WordMatch::Synonym => "synonym",
        WordMatch::Changed => "changed",
    })
}

/// Sources have switches of their own.
fn has_switch(reason: Exclusion) -> bool {
    !matches!(reason, Exclusion::Source | Exclusion::Date)
}
