//! Rows for a spreadsheet: one a passage, or one a pair in a cohort.

use std::io::{self, Write};

use super::json::name;
use super::{Report, wording};
use crate::review::{Findings, Label, Match, Place, Scope};
use crate::text::printable;

const PASSAGE_COLUMNS: &str = "document,similarity,source,source_share,revision,kind,score,words,\
    counted_words,excluded,labels,offset,length,line,page,source_offset,source_length,source_line,\
    source_page,text,searched,warnings";

const PAIR_COLUMNS: &str =
    "document,similarity,source,source_similarity,matched_words,passages,labels,searched,warnings";

/// A spreadsheet's cell holds no more than 32,767 characters, and nobody reads this many in one.
const LONGEST_EXCERPT: usize = 300;

pub(super) fn start(out: &mut impl Write, is_cohort: bool) -> io::Result<()> {
    writeln!(out, "{}", if is_cohort { PAIR_COLUMNS } else { PASSAGE_COLUMNS })
}

pub(super) fn entry(out: &mut Vec<u8>, report: &Report, findings: &Findings) -> io::Result<()> {
    let (columns, mut rows) = match report.cohort.is_some() {
        true => (PAIR_COLUMNS, pair_rows(findings)),
        false => {
            (PASSAGE_COLUMNS, findings.matches.iter().map(|m| passage_row(findings, m)).collect())
        }
    };
    if rows.is_empty() {
        // A document without passages still shows that it was checked.
        rows.push(match &findings.scope {
            Scope::Source(id) => vec![id.clone()],
            _ => Vec::new(),
        });
    }
    let searched = match report.cohort {
        Some(cohort) => wording::cohort_scope(report, cohort),
        None => wording::scope(report, &findings.scope),
    };
    let mut writer = csv::Writer::from_writer(out);
    for row in rows {
        let mut cells = vec![findings.document.id.clone(), share(findings.similarity())];
        cells.extend(row);
        cells.resize(columns.split(',').count() - 2, String::new());
        cells.push(searched.clone());
        cells.push(findings.warnings.join(" "));
        writer.write_record(cells.iter().map(|cell| as_text(cell)))?;
    }
    writer.flush()
}

fn pair_rows(findings: &Findings) -> Vec<Vec<String>> {
    let other = match findings.scope {
        Scope::Peer { similarity, .. } => share(similarity),
        _ => String::new(),
    };
    let rows = findings.sources.iter().enumerate().map(|(number, source)| {
        let own = || findings.matches.iter().filter(move |found| found.source == number);
        let common = own().all(|found| found.is_common).then_some(Label::Common);
        vec![
            source.id.clone(),
            other.clone(),
            source.words.to_string(),
            own().filter(|found| found.excluded.is_none()).count().to_string(),
            names(source.labels.iter().copied().chain(common)),
        ]
    });
    rows.collect()
}

fn passage_row(findings: &Findings, found: &Match) -> Vec<String> {
    let source = findings.source(found);
    let place = |place: &Place| {
        let page = place.pages.as_ref().map(|pages| *pages.start());
        [Some(place.chars.start), Some(place.chars.len()), Some(*place.lines.start()), page]
            .map(number)
    };
    let mut room = LONGEST_EXCERPT;
    let words = findings.excerpt(found).split_whitespace().take_while(|word| {
        room = room.saturating_sub(word.chars().count() + 1);
        room > 0
    });
    let excerpt = words.collect::<Vec<_>>().join(" ") + if room == 0 { " …" } else { "" };
    let mut row = vec![
        source.id.clone(),
        share(findings.share(source.words)),
        number(source.revision),
        name(found.kind),
        format!("{:.3}", found.score),
        found.here.len().to_string(),
        found.counted_words().to_string(),
        name(found.excluded),
        names(found.labels(source)),
    ];
    row.extend([place(&found.place), place(&found.source_place)].into_iter().flatten());
    row.push(excerpt);
    row
}

fn share(share: f64) -> String {
    format!("{share:.4}")
}

fn number(number: Option<u32>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

fn names(labels: impl Iterator<Item = Label>) -> String {
    labels.map(name).collect::<Vec<_>>().join(" ")
}

/// A cell that no spreadsheet takes for a formula, even where it splits cells at semicolons.
fn as_text(cell: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    printable(cell).split(';').map(guard).collect::<Vec<_>>().join(";")
}
