//! The parts of a document in which matches do not count, found from its text alone.

mod headings;
mod lists;
mod quotations;
mod template;

pub(super) use headings::core_sections;
pub(super) use quotations::opens_quotation;
pub use template::Template;

use super::{Coverage, Exclusion, Policy, Quotations, Zone};
use crate::text::{Span, Text, Token, TokenSpan, normalise};
use headings::{Heading, Title};

/// A preface or acknowledgements may excuse this many words in all, so that a heading cannot hide
/// a chapter.
const LONGEST_FRONT_MATTER: u32 = 1200;

/// A document's zones, ascending and disjoint.
pub(super) struct Zones {
    pub(super) all: Vec<Zone>,
    /// Those of the template alone.
    pub(super) template: Vec<Zone>,
}

impl Zones {
    pub(super) fn of(text: &Text, template: &Coverage, policy: &Policy) -> Self {
        let mut all = Vec::new();
        add(&mut all, Exclusion::Template, template.clone());
        let template = all.clone();

        let wants_headings = policy.exclude_references || policy.ugc;
        let headings = if wants_headings { headings::find(text) } else { Vec::new() };
        let under = |title| headings::sections(text, &headings, title);
        if policy.exclude_references {
            let entries = under(Title::References).flat_map(|body| lists::references(text, body));
            add(&mut all, Exclusion::References, entries.collect());
        }
        if policy.ugc {
            let entries = under(Title::Contents).map(|body| lists::contents(text, body));
            add(&mut all, Exclusion::Contents, entries.collect());
            add(&mut all, Exclusion::Preface, limited(under(Title::Preface)));
            add(&mut all, Exclusion::Acknowledgements, limited(under(Title::Acknowledgements)));
        }
        if policy.quotations != Quotations::None {
            let mut quoted = quotations::find(text);
            if policy.quotations == Quotations::Attributed {
                quoted.retain(|&span| quotations::is_attributed(text, span));
            }
            add(&mut all, Exclusion::Quotation, quoted.into_iter().collect());
        }
        Self { all, template }
    }
}

/// Gives `reason` to those of `words` that have none yet.
fn add(zones: &mut Vec<Zone>, reason: Exclusion, words: Coverage) {
    if !words.is_empty() {
        let taken: Coverage = zones.iter().map(|zone| zone.span).collect();
        let free = words.spans().flat_map(|span| taken.outside(span));
        zones.extend(free.map(|span| Zone { span, reason }));
        zones.sort_by_key(|zone| zone.span);
    }
}

fn limited(sections: impl Iterator<Item = (Heading, TokenSpan)>) -> Coverage {
    let mut allowance = LONGEST_FRONT_MATTER;
    let cut = |(heading, body): (Heading, TokenSpan)| {
        let words = body.len().min(allowance);
        allowance -= words;
        Span::new(heading.span.start, body.start + words)
    };
    sections.map(cut).collect()
}

/// The spaces and punctuation before the token at `position`, or after the last token.
fn gap_before(text: &Text, position: u32) -> &str {
    let (tokens, position) = (text.tokens(), position as usize);
    let start = position.checked_sub(1).map_or(0, |before| tokens[before].bytes.end as usize);
    let end = tokens.get(position).map_or(text.as_str().len(), |next| next.bytes.start as usize);
    &text.as_str()[start..end]
}

fn spelling_at(text: &Text, position: u32) -> &str {
    text.spelling(&text.tokens()[position as usize])
}

fn has_blank_line(gap: &str) -> bool {
    gap.matches('\n').count().max(gap.matches('\r').count()) > 1 || gap.contains('\u{c}')
}

fn is_number(word: &str) -> bool {
    word.starts_with(char::is_numeric)
}

fn is_roman_number(word: &str) -> bool {
    word.len() <= 5 && word.bytes().all(|letter| b"ivx".contains(&letter.to_ascii_lowercase()))
}

/// Whether `word` is a year from 1000 to 2999, perhaps with a letter as in "2019b".
fn is_year(word: &str) -> bool {
    word.starts_with(['1', '2', '१', '२'])
        && word.chars().take_while(|c| c.is_numeric()).count() == 4
        && word.chars().count() <= 5
}

/// Whether `token` is one of `words`, which are in lower case and apart by spaces.
fn is_one_of(text: &Text, token: &Token, words: &str) -> bool {
    let word = normalise(text.spelling(token));
    words.split(' ').any(|listed| listed == word)
}
