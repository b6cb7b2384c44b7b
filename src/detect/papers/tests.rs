//! The 2010 paper's worked examples, and each method against a version that tries every pair.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::membership::{Membership, SYNONYM_DEGREE, Vocabulary};
use super::segments::{Segment, Term};
use super::similarity::Pair;
use super::*;
use crate::lexicon::{PartOfSpeech, SynsetId, TableBuilder};

fn figure_3(first: &str, second: &str) -> ([String; 2], bool) {
    let mut table = TableBuilder::default();
    let groups =
        [["oil", "petrol"], ["teacher", "instructor"], ["student", "pupil"], ["text", "textbook"]];
    for (group, number) in groups.into_iter().zip(0..) {
        for word in group {
            table.add_sense(word, Some(PartOfSpeech::Noun), SynsetId(number), 0);
        }
    }
    table.add_sense("give", Some(PartOfSpeech::Verb), SynsetId(9), 1);
    table.add_irregular_form("given", PartOfSpeech::Verb, "give");
    let lexicon = Lexicon::from_tables(vec![table.pack()]);
    let judge = Published::fuzzy_2010(Segmentation::S2s).judge;
    let working = explain([&Text::new(first), &Text::new(second)], &lexicon, &judge);
    (working.similarity.map(|similarity| format!("{similarity:.2}")), working.is_match)
}

#[test]
fn figure_3a_a_synonym() {
    let found = figure_3("this car consumes a lot of oil", "this car consumes a lot of petrol");
    assert_eq!(found, (["0.83", "0.83"].map(String::from), true));
}

#[test]
fn figure_3b_synonyms_in_another_structure() {
    let found = figure_3(
        "the teacher gives each student a text that he authored",
        "a textbook authored by the instructor is given to his pupils",
    );
    assert_eq!(found, (["0.70", "0.70"].map(String::from), true));
}

#[test]
fn figure_3c_only_one_direction_passes() {
    let found = figure_3(
        "this car consumes a lot of oil",
        "the engine of this car is of poor quality and consumes a lot of petrol",
    );
    assert_eq!(found, (["0.83", "0.42"].map(String::from), false));
}

#[test]
fn jaccard_counts_distinct_shingles_of_stems() {
    let set = |text| ShingleSet::of(&Text::new(text));
    let (a, b) =
        (set("red cats chase grey mice"), set("The red cat chased a grey dog. Red cats chase"));
    assert_eq!(a.jaccard(&b), 2.0 / 6.0);
    assert_eq!(set("").jaccard(&set("the")), 0.0);
}

#[test]
fn matches_merge_up_to_the_gap_however_lines_end() {
    let (method, lexicon) = (Published::fuzzy_2010(Segmentation::S2s), Lexicon::empty());
    let source = Text::new("Cats chase mice. Dogs bury bones.");
    for space in [" ", "\r\n   "] {
        // Two full stops and two spaces are part of the gap.
        for (filler, passages) in [(96, 1), (97, 2)] {
            let filler = "x".repeat(filler);
            let text =
                Text::new(format!("Cats chase mice.{space}{filler}.{space}Dogs bury bones."));
            assert_eq!(Matcher::new(&text, &lexicon, &method).passages(&source, 0).len(), passages);
        }
    }
}

/// The degree of two words, straight from its definition.
fn naive_degree(sides: [(&Segmented, &Term); 2]) -> f32 {
    let [(here, this), (_, that)] = sides;
    let lexicon = here.lexicon;
    let [a, b] = sides.map(|(side, term)| side.text.spelling(&term.token));
    let ancestry = |word| {
        let part = this.tag.part;
        lexicon.ancestry(&lexicon.synsets(&lexicon.lemma(word, part), part))
    };
    match here.membership {
        _ if this.tag.lemma == that.tag.lemma => 1.0,
        Membership::Synonymy if this.token.word.stem == that.token.word.stem => 1.0,
        Membership::Synonymy => {
            let (a, b) = (lexicon.synsets_of(a), lexicon.synsets_of(b));
            SYNONYM_DEGREE * f32::from(a.iter().any(|synset| b.contains(synset)))
        }
        Membership::WuPalmer { floor } if this.tag.part == that.tag.part => {
            Some(ancestry(a).wu_palmer(&ancestry(b))).filter(|&it| it >= floor).unwrap_or(0.0)
        }
        _ => 0.0,
    }
}

/// Judges every pair of segments, then joins any two groups that have matches within the gap.
fn naive_passages(texts: [&Text; 2], lexicon: &Lexicon, method: &Published) -> Vec<Merged> {
    let Published { judge, segments, gap } = method;
    let [here, there] = texts.map(|it| Segmented::new(it, lexicon, judge.membership(), *segments));
    let links = Vocabulary::new(&here).links(&there);
    for (i, this) in (0..).zip(&here.terms) {
        for (j, that) in (0..).zip(&there.terms) {
            assert_eq!(links.degree(i, j), naive_degree([(&here, this), (&there, that)]));
        }
    }
    let mut groups: Vec<Vec<(&Segment, &Segment, f32)>> = Vec::new();
    for (i, this) in here.segments.iter().enumerate() {
        for (j, that) in there.segments.iter().enumerate() {
            let pair = Pair::new(here.side(i), there.side(j), &links);
            if matches!(judge, Judge::NaiveBayes(_)) && !judge.gate(*segments).admits(&pair) {
                continue;
            }
            let (score, true) = judge.verdict(&pair, *segments) else { continue };
            let is_near = |(a, b, _): &(&Segment, &Segment, f32)| {
                a.chars.distance(this.chars).max(b.chars.distance(that.chars)) <= *gap
            };
            let near = groups.extract_if(.., |group| group.iter().any(is_near));
            let joined = near.flatten().chain([(this, that, score)]).collect();
            groups.push(joined);
        }
    }
    let merged = |group: Vec<(&Segment, &Segment, f32)>| Merged {
        here: group.iter().map(|it| it.0.tokens).reduce(|a, b| a.hull(b)).unwrap(),
        there: group.iter().map(|it| it.1.tokens).reduce(|a, b| a.hull(b)).unwrap(),
        score: group.iter().map(|it| it.2).sum::<f32>() / group.len() as f32,
    };
    groups.into_iter().map(merged).collect()
}

fn text() -> impl Strategy<Value = String> {
    let words = "the of car cars automobile truck oil petrol teacher instructor gave given buy \
                 purchased big large quickly 1999 घरात घराला dog. cat. runs. lot";
    let words = prop::sample::select(words.split(' ').collect::<Vec<_>>());
    prop::collection::vec(words, 0..25).prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_method_agrees_with_its_naive_version(
        parts in [text(), text(), text()],
        gap in 0..40u32,
        threshold in 0.2..1.0f32,
    ) {
        let [own, shared, other] = parts;
        let suspicious = Text::new(format!("{own} {shared}"));
        let source = Text::new(format!("{shared} {other}"));
        let lexicon = Lexicon::builtin();
        let rules = |similarity| {
            Judge::FuzzyRules(Rules { floor: 0.7, permission: threshold, variation: 0.2, similarity })
        };
        let judges = [
            Judge::Fuzzy2010 { alpha: threshold },
            rules(Similarity::Product),
            rules(Similarity::Idf),
            Judge::NaiveBayes(Bayes { model: None, probability: threshold / 10.0 }),
            Judge::Overlap,
        ];
        for judge in judges {
            for segments in Segmentation::ALL {
                let method = Published { judge: judge.clone(), segments, gap };
                let mut expected = naive_passages([&suspicious, &source], &lexicon, &method);
                let mut found = Matcher::new(&suspicious, &lexicon, &method).passages(&source, 0);
                expected.sort_by_key(|it| (it.here, it.there));
                found.sort_by_key(|it| (it.here, it.there));
                prop_assert_eq!(found.len(), expected.len(), "{:?}", method);
                for (found, expected) in found.iter().zip(expected) {
                    prop_assert_eq!((found.here, found.there), (expected.here, expected.there));
                    prop_assert!((found.score - expected.score).abs() < 1e-4);
                }
            }
        }
    }
}
