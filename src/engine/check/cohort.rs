//! Every submission against every other, at a cost that grows with the pairs that share text.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::Checker;
use super::common::Phrases;
use crate::detect::{Detector, Passage};
use crate::engine::Snapshot;
use crate::index::{ContentHash, Memory, Owner, Result};
use crate::lexicon::Lexicon;
use crate::review::{COMMON_HOLDERS, Cohort, Coverage, Findings, Scope, Submission, groups};
use crate::text::Text;

/// Text that more submissions than this hold links each of them to one other, not to all.
const CROWD: usize = 60;

/// When one member's side of the passages is this many times longer, the other has only its gist.
/// The longer side is then credited with no more words than the shorter has.
const CONDENSED: f64 = 2.0;

/// Two members by number, the lower first.
type Pair = (usize, usize);

struct Member {
    submission: Arc<Submission>,
    common: Coverage,
}

impl Checker {
    /// Checks every submission against every other. Their order makes no difference.
    pub fn cohort(&self, lexicon: &Lexicon, submissions: &[Arc<Submission>]) -> Result<Cohort> {
        let mut submissions = submissions.to_vec();
        submissions.sort_by(|a, b| a.id.cmp(&b.id));
        let texts: Vec<&Text> = submissions.iter().map(|submission| submission.text()).collect();
        let phrases = Phrases::count(&texts, COMMON_HOLDERS + 1);
        let (candidates, mut warnings) = self.candidates(lexicon, &texts, &phrases)?;
        for submission in &submissions {
            let own = self.warnings_about(submission);
            warnings.extend(own.iter().map(|warning| format!("{}: {warning}", submission.id)));
        }

        let member = |submission: &Arc<Submission>| Member {
            common: phrases.coverage(submission.text(), COMMON_HOLDERS + 1),
            submission: Arc::clone(submission),
        };
        let members: Vec<_> = submissions.par_iter().map(member).collect();
        let mut pairs: Vec<_> = candidates
            .into_par_iter()
            .filter_map(|(a, b)| self.pair(lexicon, &members[a], &members[b]))
            .collect();
        pairs.sort_by(|a, b| {
            b.similarity().total_cmp(&a.similarity()).then(b.matched_words.cmp(&a.matched_words))
        });
        Ok(Cohort {
            submissions: members.len(),
            index: None,
            groups: groups(&pairs),
            pairs,
            indexed: Vec::new(),
            warnings,
        })
    }

    /// As [`Checker::cohort`], and checks each submission against an index as well. Members that
    /// are in the index already appear only in the pairs.
    pub fn cohort_with_index(
        &self,
        snapshot: &Snapshot,
        submissions: &[Arc<Submission>],
    ) -> Result<Cohort> {
        snapshot.ensure_not_empty()?;
        let members: BTreeSet<_> = submissions.iter().flat_map(|s| s.identities()).collect();
        let is_member =
            |owner: &Owner| members.contains(&(owner.id.clone(), owner.revision.content));
        let query = |member| self.query_except(snapshot, Arc::clone(member), is_member);
        let mut indexed: Vec<_> = submissions.par_iter().map(query).collect::<Result<_>>()?;
        let index = indexed.first().map(|findings| findings.scope.clone());
        indexed.retain(|findings| !findings.matches.is_empty());
        indexed.sort_by(|a, b| {
            b.similarity().total_cmp(&a.similarity()).then(a.document.id.cmp(&b.document.id))
        });
        Ok(Cohort { indexed, index, ..self.cohort(snapshot.lexicon()?, submissions)? })
    }

    /// The pairs that are worth comparing in full. The search leaves out the template and what a
    /// crowd holds, either of which would make every pair a candidate.
    fn candidates(
        &self,
        lexicon: &Lexicon,
        texts: &[&Text],
        phrases: &Phrases,
    ) -> Result<(Vec<Pair>, Vec<String>)> {
        let (own, crowded): (Vec<_>, Vec<_>) =
            texts.par_iter().map(|text| self.own_text(text, phrases)).unzip();
        let own: Vec<&Text> = own.iter().map(|text| &**text).collect();
        let memory = match self.settings.semantic {
            Some(_) => Memory::semantic(own.iter().copied()),
            None => Memory::new(own.iter().copied()),
        };
        let leads = |text: &&Text| self.leads(lexicon, (&memory, &own), text);
        let found: Vec<_> = own.par_iter().map(leads).collect::<Result<_>>()?;

        let mut warnings = Vec::new();
        if crowded.iter().any(|holders| !holders.is_empty()) {
            warnings.push(format!(
                "More than {CROWD} submissions hold the same text. Those that share nothing else \
                 are each paired with one of the others, not with all. If the text was handed \
                 out, give it as a template."
            ));
        }
        let mut pairs = Vec::new();
        for (a, (leads, holders)) in found.into_iter().zip(crowded).enumerate() {
            let others = leads.members.into_iter().chain(holders).filter(|&b| b != a);
            pairs.extend(others.map(|b| (a.min(b), a.max(b))));
            warnings.extend(leads.warnings);
        }
        pairs.sort_unstable();
        pairs.dedup();
        warnings.sort();
        warnings.dedup();
        Ok((pairs, warnings))
    }

    /// `text` without the template and what a crowd holds, and one member of each such crowd.
    fn own_text<'a>(&self, text: &'a Text, phrases: &Phrases) -> (Cow<'a, Text>, Vec<usize>) {
        let template = self.policy.template.find(text);
        let mut crowded = phrases.passages(text, CROWD + 1);
        let shared: Coverage = template.spans().chain(crowded.iter().map(|c| c.0)).collect();
        if shared.is_empty() {
            return (Cow::Borrowed(text), Vec::new());
        }
        crowded
            .retain(|&(span, _)| span.len() - template.words_in(span) >= self.settings.min_words);
        let own =
            shared.outside(text.whole()).map(|span| &text.as_str()[text.extent(span).range()]);
        let own = Text::new(own.collect::<Vec<_>>().join("\n\n"));
        (Cow::Owned(own), crowded.into_iter().map(|(_, holder)| holder).collect())
    }

    /// Detection looks from one text to the other, so both ways are tried and the one with more
    /// matching words is kept. Names play no part, except to order two members with the same share.
    fn pair(&self, lexicon: &Lexicon, a: &Member, b: &Member) -> Option<Findings> {
        let look = |from: &Submission, to: &Submission| {
            self.passages(&Detector::new(from.text(), lexicon, &self.settings), from, to)
        };
        let forward = look(&a.submission, &b.submission);
        let backward = mirrored(&look(&b.submission, &a.submission));
        let merit = |passages: &[Passage], from: &Member| {
            let alike = |p: &Passage| ((p.here.len() + p.there.len()) as f32 * p.score) as u32;
            let words: u32 = passages.iter().map(alike).sum();
            (words, ContentHash::of(from.submission.text().as_str()))
        };
        let passages = if merit(&forward, a) >= merit(&backward, b) { forward } else { backward };
        if passages.is_empty() {
            return None;
        }

        let side = |own: &Member, other: &Member, passages| {
            let scope = Scope::Source(String::new());
            self.review_pair(&own.submission, scope, &other.submission, passages, &own.common)
        };
        let words = |side: fn(&Passage) -> u32| f64::from(passages.iter().map(side).sum::<u32>());
        let length_ratio = words(|p| p.here.len()) / words(|p| p.there.len());
        let (of_b, of_a) = (side(b, a, mirrored(&passages)), side(a, b, passages));
        let (mut larger, smaller, kept) = match length_ratio {
            CONDENSED.. => (of_b, of_a, 1.0 / length_ratio),
            _ if length_ratio * CONDENSED <= 1.0 => (of_a, of_b, length_ratio),
            _ if of_b.similarity() > of_a.similarity() => (of_b, of_a, 1.0),
            _ => (of_a, of_b, 1.0),
        };
        let similarity = smaller.similarity() * kept;
        larger.scope = Scope::Peer { id: smaller.document.id.clone(), similarity };
        larger
            .warnings
            .extend(smaller.warnings.iter().map(|w| format!("The other submission: {w}")));
        Some(larger)
    }
}

fn mirrored(passages: &[Passage]) -> Vec<Passage> {
    passages.iter().map(|&p| Passage { here: p.there, there: p.here, ..p }).collect()
}
