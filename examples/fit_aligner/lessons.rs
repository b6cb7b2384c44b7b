//! The aligner's questions on a labelled pair, each with what its answers would cost.

use std::cell::RefCell;
use std::collections::HashSet;

use cribcheck::detect::align::{
    Area, Decision, FEATURES, Judge, Model, Pair, Parameters, Proposal, align,
};
use cribcheck::lexicon::Lexicon;
use cribcheck::text::TokenSpan;

use crate::corpus::{Case, Example};

/// An unlabelled area that has this share of its 3-grams, or of its content words, in common is
/// real reuse that the corpus left out, so it teaches nothing.
const UNLABELLED_REUSE: (f32, f32) = (0.3, 0.5);

/// The share of content words says nothing about fewer than this.
const FEWEST_WORDS: usize = 12;

/// One question. With one proposal it asks yes or no, and a cost of 0 means yes.
pub struct Lesson {
    pub decision: Decision,
    pub features: Vec<[f32; FEATURES]>,
    pub costs: Vec<f32>,
    pub weight: f32,
}

pub fn collect(example: &Example, lexicon: &Lexicon, model: &Model, weight: f32) -> Vec<Lesson> {
    let recorder = Recorder { example, model, weight, lessons: RefCell::default() };
    let pair =
        Pair { suspicious: &example.suspicious, source: &example.source, bounds: example.bounds };
    align(&pair, lexicon, &Parameters::default(), &recorder);
    recorder.lessons.into_inner()
}

struct Recorder<'a> {
    example: &'a Example,
    model: &'a Model,
    weight: f32,
    lessons: RefCell<Vec<Lesson>>,
}

impl Judge for Recorder<'_> {
    fn choose(&self, decision: Decision, subject: Area, proposals: &[Proposal]) -> (Area, f32) {
        let is_summary = matches!(decision, Decision::Summary | Decision::SummaryEnd);
        let costs = match decision {
            Decision::Triage => self.promise(subject),
            Decision::Join => self.belonging(subject, proposals[0].area),
            Decision::Passage | Decision::Summary => self.verdict(proposals[0].area, is_summary),
            Decision::PassageEnd | Decision::SummaryEnd => {
                self.misplacement(subject, proposals, is_summary)
            }
        };
        let answer = costs.as_ref().map(|costs| costs[0]);
        let features = proposals.iter().map(|proposal| proposal.features).collect();
        let lesson = costs.map(|costs| Lesson { decision, features, costs, weight: self.weight });
        self.lessons.borrow_mut().extend(lesson);
        // Until a network is fitted, the labels decide, so that later lessons reach whole passages.
        let is_fitted =
            self.model.0[decision as usize].rows[FEATURES].iter().any(|&bias| bias != 0.0);
        match decision {
            Decision::Join | Decision::Triage if !is_fitted => {
                (proposals[0].area, if answer == Some(0.0) { 9.0 } else { -9.0 })
            }
            _ => self.model.choose(decision, subject, proposals),
        }
    }
}

impl Recorder<'_> {
    fn touching(&self, area: Area) -> impl Iterator<Item = &Case> {
        let touches = move |case: &&Case| {
            case.area.here.overlap(area.here) > 0 && case.area.there.overlap(area.there) > 0
        };
        self.example.cases.iter().filter(touches)
    }

    /// Yes if most of what `joined` adds to `core` is in the case that `core` is in.
    fn belonging(&self, core: Area, joined: Area) -> Option<Vec<f32>> {
        let inside = |case: &Case, area: Area| {
            case.area.here.overlap(area.here) + case.area.there.overlap(area.there)
        };
        let Some(case) = self.touching(core).max_by_key(|case| inside(case, core)) else {
            let is_chance = self.touching(joined).next().is_none() && !self.is_reuse(joined);
            return is_chance.then(|| vec![1.0]);
        };
        let added = joined.here.len() + joined.there.len() - core.here.len() - core.there.len();
        let belongs = (inside(case, joined) - inside(case, core)) * 3 >= added * 2;
        (case.kind != "summary").then(|| vec![f32::from(!belongs)])
    }

    fn promise(&self, core: Area) -> Option<Vec<f32>> {
        match self.touching(core).next() {
            Some(case) => (case.kind != "summary").then(|| vec![0.0]),
            None => Some(vec![f32::from(!self.is_reuse(core))]),
        }
    }

    fn verdict(&self, area: Area, is_summary: bool) -> Option<Vec<f32>> {
        let of_its_kind = self.touching(area).filter(|case| (case.kind == "summary") == is_summary);
        let covered: u32 = of_its_kind.map(|case| case.area.here.overlap(area.here)).sum();
        if covered * 2 >= area.here.len() {
            return Some(vec![0.0]);
        }
        let is_labelled =
            self.example.cases.iter().any(|case| case.area.here.overlap(area.here) > 0);
        let is_wrong = match is_summary {
            true => covered == 0 && (is_labelled || !self.is_reuse(area)),
            false => !is_labelled && !self.is_reuse(area),
        };
        is_wrong.then(|| vec![1.0])
    }

    fn is_reuse(&self, area: Area) -> bool {
        let ours = &self.example.suspicious.tokens()[area.here.range()];
        let theirs = &self.example.source.tokens()[area.there.range()];
        let trigrams = [ours, theirs].map(|tokens| -> HashSet<_> {
            tokens.array_windows::<3>().map(|run| run.map(|token| token.word.stem)).collect()
        });
        let words = [ours, theirs].map(|tokens| -> HashSet<_> {
            let words = tokens.iter().map(|token| token.word);
            words.filter(|word| !word.is_stop && !word.is_number).map(|word| word.stem).collect()
        });
        let shared_trigrams = trigrams[0].intersection(&trigrams[1]).count() as f32;
        let shared_words = words[0].intersection(&words[1]).count();
        shared_trigrams >= UNLABELLED_REUSE.0 * trigrams[0].len() as f32 && shared_words >= 4
            || shared_words >= FEWEST_WORDS
                && shared_words as f32
                    >= UNLABELLED_REUSE.1 * words[0].len().max(words[1].len()) as f32
    }

    /// How far each proposal puts its moving end from the true one, as a share of the case.
    fn misplacement(
        &self,
        middle: Area,
        proposals: &[Proposal],
        is_summary: bool,
    ) -> Option<Vec<f32>> {
        let (first, last) = (proposals.first()?.area, proposals.get(1..)?.last()?.area);
        let moves_start =
            (first.here.start, first.there.start) != (last.here.start, last.there.start);
        let end = |span: TokenSpan| if moves_start { span.start } else { span.end };
        let cases = self.touching(middle).filter(|case| (case.kind == "summary") == is_summary);
        let truth = cases.min_by_key(|case| end(case.area.here).abs_diff(end(middle.here)))?.area;
        let cost = |proposal: &Proposal| {
            let here = end(proposal.area.here).abs_diff(end(truth.here));
            let there =
                if is_summary { here } else { end(proposal.area.there).abs_diff(end(truth.there)) };
            let length =
                truth.here.len() + if is_summary { truth.here.len() } else { truth.there.len() };
            // In a long passage a sentence is a tiny share, yet a reader sees it just as well.
            ((here + there) as f32 / length.clamp(1, 300) as f32).min(1.0)
        };
        Some(proposals.iter().map(cost).collect())
    }
}
