//! India's UGC regulations of 2018 on academic integrity.

use serde::Serialize;
use utoipa::ToSchema;

use super::zones::core_sections;
use super::{Coverage, Findings, Match};
use crate::text::TokenSpan;

/// The regulations leave out common knowledge and coincidental terms "up to fourteen consecutive
/// words". Only the length can be checked.
pub(super) const LONGEST_IGNORED_MATCH: u32 = 14;

/// The percentages above which levels 1, 2 and 3 begin.
const LEVEL_PERCENTAGES: [u64; 3] = [10, 40, 60];

/// With more than one page in this many unread, a level would be a guess.
const PAGES_FOR_EACH_UNREAD: usize = 20;

/// A document's standing under the regulations.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Ugc {
    /// From 0 to 3. Withheld when many pages could not be read.
    pub level: Option<u8>,
    /// The abstract, results and conclusions, in which no similarity is allowed.
    pub core_sections: Vec<CoreSection>,
}

/// A part of the core work of a thesis.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct CoreSection {
    /// `abstract`, `results` or `conclusions`.
    pub name: &'static str,
    /// Its words.
    pub words: u32,
    /// Its words inside passages that count.
    pub matched_words: u32,
    /// The positions of those passages in the list of passages.
    pub passages: Vec<usize>,
}

impl Ugc {
    pub(super) fn of(findings: &Findings) -> Self {
        let reading = &findings.document.reading;
        let is_read =
            reading.unread_pages.len() * PAGES_FOR_EACH_UNREAD <= reading.page_starts.len();
        let exceeds = |percentage: &&u64| {
            u64::from(findings.matched_words) * 100 > **percentage * u64::from(findings.words)
        };
        let counted: Coverage = findings.matches.iter().flat_map(Match::counted).collect();
        let section = |(name, held): (_, Coverage)| {
            let reaches = |span: TokenSpan| held.words_in(span) > 0;
            let numbered = findings.matches.iter().enumerate();
            CoreSection {
                name,
                words: held.words(),
                matched_words: held.spans().map(|span| counted.words_in(span)).sum(),
                passages: numbered.filter(|(_, m)| m.counted().any(reaches)).map(|m| m.0).collect(),
            }
        };
        Self {
            level: is_read.then(|| LEVEL_PERCENTAGES.iter().filter(exceeds).count() as u8),
            core_sections: core_sections(findings.document.text()).map(section).collect(),
        }
    }
}
