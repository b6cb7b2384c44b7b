//! Adds up the passages of one document.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::excuse::{excuse, main_reason};
use super::policy::relations;
use super::zones::Zones;
use super::{
    Coverage, Exclusion, Findings, Label, Match, Period, Policy, Scope, Source, Submission, Ugc,
    Zone, ugc,
};
use crate::detect::Passage;
use crate::index::Region;
use crate::text::Locator;

/// Words that this many different texts hold are labelled common. Fewer would label an answer
/// that a group of students passed around.
pub(crate) const COMMON_HOLDERS: usize = 15;

/// Excused quotations may make up this share of a document, or this many words if that is more.
/// Past that, quotation marks are being used to hide copying, and excuse nothing.
const QUOTED_SHARE: f64 = 0.35;
const QUOTED_WORDS: u32 = 120;

/// One text in which passages were found, and every source that has that text.
pub(crate) struct Hit {
    pub(crate) owners: Vec<Source>,
    pub(crate) regions: Vec<(Arc<Region>, Vec<Passage>)>,
    /// Whether it is the document's own text.
    pub(crate) is_identical: bool,
}

/// Decides what counts. `common` holds words that are known from elsewhere to be common.
pub(crate) fn review(
    document: Arc<Submission>,
    scope: Scope,
    hits: Vec<Hit>,
    common: &Coverage,
    policy: &Policy,
) -> Findings {
    let template = policy.template.find(document.text());
    let mut findings = Findings {
        words: document.text().whole().len() - template.words(),
        warnings: Vec::new(),
        document,
        scope,
        matched_words: 0,
        sources: Vec::new(),
        matches: Vec::new(),
        excluded_words: BTreeMap::new(),
        similarity_without: BTreeMap::new(),
        ugc: None,
    };
    if findings.words == 0 && !template.is_empty() {
        findings.warnings.push("The document holds nothing but the template.".into());
    }
    if !hits.is_empty() {
        let common: Coverage = common.spans().chain(held_by_many(&hits).spans()).collect();
        let zones = Zones::of(findings.document.text(), &template, policy);
        add_matches(&mut findings, hits, &zones, policy);
        limit_quotations(&mut findings);
        for found in &mut findings.matches {
            found.excluded = exclusion_of(found, &findings.sources[found.source], policy);
            found.is_common = common.words_in(found.here) * 5 >= found.here.len() * 4;
        }
        add_totals(&mut findings, &common);
        rank(&mut findings);
        findings.redact(|source| source.is_redacted);
    }
    if !template.is_empty() {
        findings.excluded_words.insert(Exclusion::Template, template.words());
    }
    warn_of_undated_sources(&mut findings);
    findings.ugc = policy.ugc.then(|| Ugc::of(&findings));
    findings
}

fn held_by_many(hits: &[Hit]) -> Coverage {
    if hits.len() < COMMON_HOLDERS {
        return Coverage::default();
    }
    let held = |hit: &Hit| -> Vec<_> {
        let passages = hit.regions.iter().flat_map(|(_, passages)| passages);
        passages.map(|passage| passage.here).collect::<Coverage>().spans().collect()
    };
    Coverage::at_depth(hits.iter().flat_map(held), COMMON_HOLDERS)
}

fn add_matches(findings: &mut Findings, hits: Vec<Hit>, zones: &Zones, policy: &Policy) {
    let document = Arc::clone(&findings.document);
    let locator = Locator::new(document.text().as_str());
    for Hit { owners, regions, is_identical } in hits {
        let numbers = findings.sources.len()..findings.sources.len() + owners.len();
        findings.sources.extend(owners.into_iter().map(|mut source| {
            if !source.is_redacted {
                source.labels = relations(&document, &source);
                source.excluded = policy.exclusion_of(&source);
            }
            source.labels.extend(is_identical.then_some(Label::IdenticalFile));
            source
        }));
        // Whoever hands in another's whole file has quoted and cited nothing.
        let zones = if is_identical { &zones.template } else { &zones.all };
        for (region, passages) in regions {
            let text = &region.text;
            let source_locator = Locator::starting_at(text.as_str(), region.origin);
            for Passage { here, there, score, kind } in passages {
                let excused = excuse(zones, (document.text(), here), (text, there));
                let place = document.layout.place(&locator, document.text().extent(here));
                for source in numbers.clone() {
                    let layout = &findings.sources[source].layout;
                    findings.matches.push(Match {
                        source,
                        here,
                        place: place.clone(),
                        there: Some((Arc::clone(&region), there)),
                        source_place: layout.place(&source_locator, text.extent(there)),
                        score,
                        kind,
                        excluded: None,
                        excused: excused.clone(),
                        is_common: false,
                        is_best: false,
                    });
                }
            }
        }
    }
}

fn limit_quotations(findings: &mut Findings) {
    let is_quotation = |zone: &Zone| zone.reason == Exclusion::Quotation;
    let zones = findings.matches.iter().flat_map(|found| &found.excused);
    let quoted: Coverage = zones.filter(|zone| is_quotation(zone)).map(|zone| zone.span).collect();
    if quoted.words() > QUOTED_WORDS && findings.share(quoted.words()) > QUOTED_SHARE {
        findings.warnings.push(format!(
            "{} matching words stand inside quotation marks, which is more than ordinary quoting, \
             so they count.",
            quoted.words()
        ));
        for found in &mut findings.matches {
            found.excused.retain(|zone| !is_quotation(zone));
        }
    }
}

fn exclusion_of(found: &Match, source: &Source, policy: &Policy) -> Option<Exclusion> {
    let is_excused = found.unexcused().next().is_none();
    let is_short = policy.ugc && found.here.len() <= ugc::LONGEST_IGNORED_MATCH;
    (source.excluded)
        .or(main_reason(&found.excused).filter(|_| is_excused))
        .or(is_short.then_some(Exclusion::Short))
}

fn add_totals(findings: &mut Findings, common: &Coverage) {
    let counted: Coverage = findings.matches.iter().flat_map(Match::counted).collect();
    findings.matched_words = counted.words();

    let mut removed: BTreeMap<Exclusion, Vec<_>> = BTreeMap::new();
    for found in &findings.matches {
        for zone in &found.excused {
            removed.entry(zone.reason).or_default().extend(counted.outside(zone.span));
        }
        if let Some(reason) = found.excluded {
            let spans = found.unexcused().flat_map(|span| counted.outside(span));
            removed.entry(reason).or_default().extend(spans);
        }
    }
    let words = |(reason, spans): (_, Vec<_>)| (reason, Coverage::from_iter(spans).words());
    findings.excluded_words = removed.into_iter().map(words).collect();

    let labels: BTreeSet<Label> =
        findings.sources.iter().flat_map(|source| source.labels.iter().copied()).collect();
    for label in labels {
        let others =
            findings.matches.iter().filter(|m| !findings.source(m).labels.contains(&label));
        let words = others.flat_map(Match::counted).collect::<Coverage>().words();
        findings.similarity_without.insert(label, findings.share(words));
    }
    if !common.is_empty() {
        let others =
            findings.matches.iter().filter(|found| !found.is_common).flat_map(Match::counted);
        let words = others.flat_map(|span| common.outside(span)).collect::<Coverage>().words();
        if words < counted.words() {
            findings.similarity_without.insert(Label::Common, findings.share(words));
        }
    }
}

/// Orders the sources by share, and finds the best source of each passage.
fn rank(findings: &mut Findings) {
    let Findings { sources, matches, document, .. } = findings;
    let mut counted = vec![Vec::new(); sources.len()];
    for found in matches.iter() {
        counted[found.source].extend(found.counted());
    }
    for (source, spans) in sources.iter_mut().zip(counted) {
        source.words = Coverage::from_iter(spans).words();
    }
    let mut ranked: Vec<_> = std::mem::take(sources).into_iter().enumerate().collect();
    ranked.sort_by(|(_, a), (_, b)| {
        let key = |s: &Source| (Reverse(s.words), s.labels.len(), Reverse(s.revision));
        key(a).cmp(&key(b)).then_with(|| a.id.cmp(&b.id))
    });
    let mut rank_of = vec![0; ranked.len()];
    for (rank, (number, source)) in ranked.into_iter().enumerate() {
        rank_of[number] = rank;
        sources.push(source);
    }
    for found in matches.iter_mut() {
        found.source = rank_of[found.source];
    }

    matches.sort_by_key(|found| {
        let weight = (found.here.len() as f32 * found.score) as u32;
        (found.excluded.is_some(), Reverse(weight), found.source, found.source_place.chars)
    });
    let mut taken = vec![false; document.text().tokens().len()];
    for found in matches.iter_mut() {
        let words = &mut taken[found.here.range()];
        let free = words.iter().filter(|&&is_taken| !is_taken).count();
        // A long passage can overlap a better one and still be the only source of a sentence.
        found.is_best = free * 2 > words.len() || free >= 12;
        if found.is_best {
            words.fill(true);
        }
    }
    matches.sort_by_key(|found| (found.here.start, !found.is_best));
}

fn warn_of_undated_sources(findings: &mut Findings) {
    let is_undated =
        |s: &&Source| s.excluded == Some(Exclusion::Date) && Period::of(&s.metadata).is_none();
    let undated = findings.sources.iter().filter(is_undated).count();
    if undated > 0 {
        findings.warnings.push(format!(
            "Sources without a date were excluded by the day on which they were ingested: {undated}."
        ));
    }
}
