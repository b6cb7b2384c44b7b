//! Which other members of a cohort one text shares a passage with.

use super::Checker;
use crate::detect::{Detector, Retrieval};
use crate::engine::search;
use crate::index::candidates::candidates;
use crate::index::{ContentHash, Memory, Result};
use crate::lexicon::Lexicon;
use crate::text::Text;

/// A member with this vote is always compared. One copied sentence earns twice as much.
const STRONG_VOTE: f32 = 45.0;

/// Weaker votes come mostly by chance, and so grow with the cohort. The best few are followed up:
/// this many, and one more for each stretch of so many words. Both members of a pair get a say.
const WEAK_LEADS: usize = 2;
const WORDS_A_WEAK_LEAD: usize = 1000;

/// The members share this many more, so a class of ordinary size follows up nearly all of them.
const SHARED_WEAK_LEADS: usize = 2000;

#[derive(Default)]
pub(super) struct Leads {
    /// Positions among the texts, perhaps with the text's own.
    pub(super) members: Vec<usize>,
    pub(super) warnings: Vec<String>,
}

impl Checker {
    /// `memory` holds `texts`, of which `text` is one.
    pub(super) fn leads(
        &self,
        lexicon: &Lexicon,
        (memory, texts): (&Memory, &[&Text]),
        text: &Text,
    ) -> Result<Leads> {
        let own = ContentHash::of(text.as_str());
        let mut leads = Leads::default();
        if text.whole().len() >= self.settings.min_words {
            leads.members.extend(memory.members(own));
        }
        if self.settings.retrieval != Retrieval::Local || self.settings.semantic.is_some() {
            let found = search(memory, text, lexicon, &self.settings, Some(own))?;
            leads.members.extend(found.sources.iter().flat_map(|s| memory.members(s.content)));
            return Ok(Leads { warnings: found.warnings, ..leads });
        }

        let found = candidates(memory, text, Some(own))?;
        if found.is_capped {
            let warning = "A passage matches so many submissions that not all were examined.";
            leads.warnings.push(warning.into());
        }
        let mut best: Vec<_> =
            found.list.chunk_by(|a, b| a.content == b.content).map(|c| &c[0]).collect();
        best.sort_by(|a, b| b.score.total_cmp(&a.score));
        let strong = best.partition_point(|candidate| candidate.score >= STRONG_VOTE);
        let weak = WEAK_LEADS + text.tokens().len() / WORDS_A_WEAK_LEAD;
        best.truncate(strong + weak + SHARED_WEAK_LEADS / texts.len());
        if !best.is_empty() {
            let detector = Detector::new(text, lexicon, &self.settings);
            let holders = best.iter().map(|candidate| memory.members(candidate.content));
            let sharing = holders.filter(|same| !detector.passages(texts[same[0]]).is_empty());
            leads.members.extend(sharing.flatten());
        }
        Ok(leads)
    }
}
