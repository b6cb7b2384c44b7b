//! The words that every report for people uses.

use super::Report;
use crate::detect::Kind;
use crate::review::{Cohort, Exclusion, Findings, Label, Match, Scope, Source, Ugc};

pub(super) const NOT_A_VERDICT: &str =
    "Similarity is evidence, not a verdict: read the passages before you decide.";

pub(super) const NO_WEB: &str = "The web was not searched.";

pub(super) const UGC_APPROXIMATION: &str = "Leaving out matches of up to 14 words only \
    approximates the regulations' rule on common knowledge.";

pub(super) const NO_CORE_SECTIONS: &str =
    "No heading for an abstract, results or conclusions was found.";

/// A share to one decimal place, which is never rounded to all or nothing.
pub(super) fn percent(share: f64) -> String {
    match share {
        ..=0.0 => "0%".into(),
        1.0.. => "100%".into(),
        _ => format!("{:.1}%", (share * 100.0).clamp(0.1, 99.9)),
    }
}

/// "1 word", "12,345 words".
pub(super) fn count(number: impl ToString, noun: &str) -> String {
    let digits = grouped(number);
    format!("{digits} {noun}{}", if digits == "1" { "" } else { "s" })
}

fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// The percentage, unless it would describe only a few readable pages.
pub(super) fn figure(findings: &Findings) -> String {
    match findings.document.is_mostly_unread() {
        true => "Unread".into(),
        false => percent(findings.similarity()),
    }
}

/// Follows the [`tally`] of a document that was read only in part.
pub(super) fn pages_read(findings: &Findings) -> String {
    let reading = &findings.document.reading;
    match (reading.unread_pages.len(), reading.page_starts.len()) {
        (0, _) => String::new(),
        (unread, pages) => format!(", with {unread} of {} unread", count(pages, "page")),
    }
}

/// "1,200 of 4,000 words match".
pub(super) fn tally(findings: &Findings) -> String {
    format!("{} of {} match", grouped(findings.matched_words), count(findings.words, "word"))
}

/// What kind of match it is, and how it counts.
pub(super) fn facts(findings: &Findings, found: &Match) -> String {
    let mut facts = vec![
        kind(found.kind).to_owned(),
        count(found.here.len(), "word"),
        format!("score {:.2}", found.score),
    ];
    facts.extend(standing(found));
    facts.extend(found.labels(findings.source(found)).map(|own| label(own).to_owned()));
    facts.join(", ")
}

/// What was searched, and what was not.
pub(super) fn scope(report: &Report, scope: &Scope) -> String {
    match scope {
        Scope::Index { path, documents, .. } => format!(
            "Searched the index {}, which holds {}. {NO_WEB}",
            report.short(path),
            count(documents, "document")
        ),
        Scope::Source(id) => format!("Compared with {} only. {NO_WEB}", report.short(id)),
        Scope::Peer { id, similarity } => format!(
            "Compared with {}, of which {} matches. This does not tell who copied from whom.",
            report.short(id),
            percent(*similarity)
        ),
    }
}

pub(super) fn cohort_scope(report: &Report, cohort: &Cohort) -> String {
    let rest = cohort.index.as_ref().map_or(NO_WEB.into(), |index| scope(report, index));
    format!("Compared {} with each other. {rest}", count(cohort.submissions, "submission"))
}

/// A source's name, with its revision where that tells it from another.
pub(super) fn source_name(report: &Report, source: &Source) -> String {
    let name = report.short(&source.id);
    match source.revision {
        Some(number) if number > 1 || source.labels.contains(&Label::EarlierRevision) => {
            format!("{name} (revision {number})")
        }
        _ => name.to_owned(),
    }
}

fn kind(kind: Kind) -> &'static str {
    match kind {
        Kind::Verbatim => "verbatim",
        Kind::Paraphrase => "paraphrase",
        Kind::Summary => "summary",
        Kind::Translation => "translation",
    }
}

pub(super) fn exclusion(reason: Exclusion) -> &'static str {
    match reason {
        Exclusion::Quotation => "quotations",
        Exclusion::References => "references",
        Exclusion::Contents => "table of contents",
        Exclusion::Preface => "preface",
        Exclusion::Acknowledgements => "acknowledgements",
        Exclusion::Template => "template",
        Exclusion::Short => "short matches",
        Exclusion::Source => "excluded sources",
        Exclusion::Date => "sources past the cut-off date",
    }
}

/// How much of a match counts, unless all of it does.
fn standing(found: &Match) -> Option<String> {
    match (found.excluded, found.excused.first()) {
        (Some(reason), _) => Some(format!("not counted ({})", exclusion(reason))),
        (None, Some(zone)) => {
            Some(format!("{} counted (without {})", found.counted_words(), exclusion(zone.reason)))
        }
        (None, None) => None,
    }
}

pub(super) fn label(label: Label) -> &'static str {
    match label {
        Label::EarlierRevision => "earlier revision",
        Label::IdenticalFile => "identical file",
        Label::SameAuthor => "same author",
        Label::LaterSource => "later source",
        Label::Common => "common text",
    }
}

/// Follows a percentage: what it leaves out, and why one might.
pub(super) fn without(label: Label) -> &'static str {
    match label {
        Label::EarlierRevision => {
            "without earlier revisions under the same name, which may be the author's own drafts \
             or another person's work at a reused path"
        }
        Label::IdenticalFile => {
            "without identical files, which may be this very document stored under another name"
        }
        Label::SameAuthor => "without sources by the same author",
        Label::LaterSource => "without later sources, which may have copied from this document",
        Label::Common => "without text that very many documents hold, such as a declaration",
    }
}

pub(super) fn ugc_level(ugc: &Ugc) -> String {
    ugc.level.map_or("UGC level withheld".into(), |level| format!("UGC level {level}"))
}

pub(super) fn ugc_meaning(ugc: &Ugc) -> &'static str {
    match ugc.level {
        None => "too many pages could not be read",
        Some(0) => "up to 10%",
        Some(1) => "above 10%, up to 40%",
        Some(2) => "above 40%, up to 60%",
        Some(_) => "above 60%",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well_and_never_round_to_all_or_nothing() {
        assert_eq!(
            [0.0, 1e-5, 0.314, 0.99999, 1.0].map(percent),
            ["0%", "0.1%", "31.4%", "99.9%", "100%"]
        );
        let counts = [1, 999, 1000, 1234567].map(|number| count(number, "word"));
        assert_eq!(counts, ["1 word", "999 words", "1,000 words", "1,234,567 words"]);
    }
}
