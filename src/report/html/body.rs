//! A document's whole text, cut wherever its colour could change.

use crate::review::{Findings, Match};
use crate::text::{Span, TokenSpan};

/// A line of this many characters may have been broken only to fit a page.
const WRAPPED_LINE: std::ops::RangeInclusive<usize> = 40..=160;

/// Text that is coloured alike, whichever switches are on.
pub(super) struct Segment {
    /// Its text, each part with the name of the page or file that begins before it.
    pub(super) parts: Vec<(Option<String>, String)>,
    pub(super) hit: Option<Hit>,
}

/// The match that colours a segment before any switch is touched.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub(super) span: TokenSpan,
    pub(super) number: usize,
    pub(super) source: usize,
    pub(super) counts: bool,
    /// Whether the segment before it shows another match.
    pub(super) leads: bool,
}

/// The numbers of the matches, in the order in which they claim a word.
pub(super) fn precedence(findings: &Findings) -> Vec<usize> {
    let mut order: Vec<usize> = (0..findings.matches.len()).collect();
    order.sort_by_key(|&number| {
        (!findings.matches[number].is_best, findings.matches[number].source)
    });
    order
}

pub(super) fn segments(findings: &Findings) -> Vec<Segment> {
    let text = findings.document.text();
    let shown = reflowed(text.as_str());
    let mut signs = signs(findings).into_iter().peekable();
    let mut reached = 0;
    let mut up_to = |end: usize, hit| {
        let mut parts = Vec::new();
        let mut name = None;
        while let Some((at, next)) = signs.next_if(|(at, _)| *at < end) {
            parts.push((name.replace(next), shown[reached..at].to_owned()));
            reached = at;
        }
        parts.push((name, shown[reached..end].to_owned()));
        reached = end;
        Segment { parts, hit }
    };
    let mut segments = Vec::new();
    for hit in hits(findings) {
        let bytes = text.extent(hit.span).range();
        segments.extend([up_to(bytes.start, None), up_to(bytes.end, Some(hit))]);
    }
    segments.push(up_to(shown.len(), None));
    segments
}

fn hits(findings: &Findings) -> Vec<Hit> {
    let spans = |found: &Match| -> Vec<_> {
        found.excused.iter().map(|zone| zone.span).chain([found.here]).collect()
    };
    let mut edges: Vec<u32> =
        findings.matches.iter().flat_map(spans).flat_map(|span| [span.start, span.end]).collect();
    edges.sort_unstable();
    edges.dedup();
    let between = |span: TokenSpan| {
        edges.partition_point(|&edge| edge < span.start)
            ..edges.partition_point(|&edge| edge < span.end)
    };

    let mut owners: Vec<Option<(usize, bool)>> = vec![None; edges.len()];
    let order = precedence(findings);
    for &number in order.iter().rev() {
        owners[between(findings.matches[number].here)].fill(Some((number, false)));
    }
    for &number in order.iter().rev() {
        for span in findings.matches[number].counted() {
            owners[between(span)].fill(Some((number, true)));
        }
    }
    let hit = |(at, owner): (usize, &Option<(usize, bool)>)| {
        let (number, counts) = (*owner)?;
        let leads = at == 0 || owners[at - 1].is_none_or(|(before, _)| before != number);
        let (span, source) = (Span::new(edges[at], edges[at + 1]), findings.matches[number].source);
        Some(Hit { span, number, source, counts, leads })
    };
    owners.iter().enumerate().filter_map(hit).collect()
}

/// The byte at which each page or file begins, with its name.
fn signs(findings: &Findings) -> Vec<(usize, String)> {
    let layout = &findings.document.layout;
    let pages = (1..).zip(layout.page_starts()).map(|(page, &at)| (at, format!("Page {page}")));
    let name = |id: &str| id.rsplit(['/', '\\']).next().unwrap_or(id).to_owned();
    let files = layout.files().map(|(id, at)| (at, name(id)));
    let mut chars = (0..).zip(findings.document.text().as_str().char_indices()).peekable();
    let located = pages.chain(files).map_while(|(at, name)| {
        while chars.next_if(|&(position, _)| position < at).is_some() {}
        chars.peek().map(|&(_, (byte, _))| (byte, name))
    });
    located.collect()
}

/// `content` at the same byte offsets, with spaces for control characters and for the line ends
/// that only wrapped a paragraph, so that it fits any screen.
fn reflowed(content: &str) -> String {
    let lines: Vec<&str> = content.split_inclusive('\n').collect();
    let width = |at: usize| lines.get(at).map_or(0, |line| line.trim_end().chars().count());
    let mut shown = String::with_capacity(content.len());
    for (at, line) in lines.iter().enumerate() {
        let next_word = lines.get(at + 1).and_then(|next| next.split_whitespace().next());
        let is_wrapped = next_word.is_some_and(|word| {
            let widest = width(at + 1).max(width(at.saturating_sub(1)));
            let is_full = width(at) + word.chars().count() + 8 > widest;
            WRAPPED_LINE.contains(&width(at)) && is_full
        });
        shown.extend(line.char_indices().map(|(byte, c)| match c {
            '\n' if !is_wrapped => c,
            '\r' if !line[byte..].starts_with("\r\n") => '\n',
            _ if c.is_ascii_control() => ' ',
            _ => c,
        }));
    }
    shown
}
