//! Text that was handed out, found again word by word. Passage detection would not do: it steps
//! over a short answer between two questions, and the answer would be excused with them.

use rustc_hash::FxHashMap;

use crate::review::Coverage;
use crate::text::{Span, Stem, Text, TokenSpan};

/// An edit may add, drop or change this many words in a row. More would swallow short answers.
const LONGEST_EDIT: u32 = 3;

/// A run needs this many of the template's words, or a whole sentence of at least three.
const SHORTEST_RUN: u32 = 6;

/// A pair of words is looked for at this many places in the template, which bounds the work.
const MOST_PLACES: usize = 32;

/// Text that every submission was given, such as a question sheet or a declaration.
#[derive(Clone, Debug, Default)]
pub struct Template {
    places: FxHashMap<[Stem; 2], Vec<u32>>,
    sentences: Vec<TokenSpan>,
    words: u32,
}

struct Run {
    here: TokenSpan,
    there: TokenSpan,
    matched: u32,
}

impl Template {
    /// Adds one handed-out text.
    pub fn add(&mut self, text: &Text) {
        for (position, pair) in (self.words..).zip(text.tokens().windows(2)) {
            let places = self.places.entry([pair[0].word.stem, pair[1].word.stem]).or_default();
            if places.len() < MOST_PLACES {
                places.push(position);
            }
        }
        let shifted = |span: TokenSpan| Span::new(span.start + self.words, span.end + self.words);
        self.sentences.extend(text.sentences().map(shifted));
        self.words += text.whole().len();
    }

    /// How many words have been added.
    pub fn words(&self) -> u32 {
        self.words
    }

    /// The words of `text` that come from the template.
    pub(crate) fn find(&self, text: &Text) -> Coverage {
        if self.places.is_empty() {
            return Coverage::default();
        }
        let (mut open, mut found) = (Vec::<Run>::new(), Vec::new());
        for (at, pair) in (0..).zip(text.tokens().windows(2)) {
            let ended = open.extract_if(.., |run| run.here.end + LONGEST_EDIT < at);
            found.extend(ended.filter_map(|run| self.accept(text, &run)));
            let places = self.places.get(&[pair[0].word.stem, pair[1].word.stem]);
            for &place in places.into_iter().flatten() {
                let (here, there) = (Span::new(at, at + 2), Span::new(place, place + 2));
                let continues = |run: &&mut Run| {
                    run.here.end < here.end
                        && (run.there.end - 1..=run.there.end + LONGEST_EDIT).contains(&place)
                };
                match open.iter_mut().find(continues) {
                    Some(run) => {
                        run.matched += (here.end - run.here.end).min(2);
                        (run.here.end, run.there.end) = (here.end, there.end);
                    }
                    None => open.push(Run { here, there, matched: 2 }),
                }
            }
        }
        found.extend(open.iter().filter_map(|run| self.accept(text, run)));
        found.into_iter().collect()
    }

    /// The words of a run that is long enough, with an edited word or two at its sentence's ends.
    fn accept(&self, text: &Text, run: &Run) -> Option<TokenSpan> {
        let first = self.sentences.partition_point(|sentence| sentence.start < run.there.start);
        let holds_sentence = self.sentences.get(first).is_some_and(|sentence| {
            sentence.len() >= 3 && sentence.end <= run.there.end && run.matched >= sentence.len()
        });
        if run.matched < SHORTEST_RUN && !holds_sentence {
            return None;
        }
        let starts = text.sentence_starts();
        let start = starts[starts.partition_point(|&start| start <= run.here.start) - 1];
        let end = starts.get(starts.partition_point(|&start| start < run.here.end));
        let end = end.copied().unwrap_or(text.whole().end);
        let near = |edge: u32, own: u32| if edge.abs_diff(own) <= 2 { edge } else { own };
        Some(Span::new(near(start, run.here.start), near(end, run.here.end)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_question_is_found_and_the_answer_between_questions_is_not() {
        let mut template = Template::default();
        template.add(&Text::new(
            "Explain why the spring tide is higher than the neap tide. Name two gases. \
             Describe how a salt marsh protects the coast behind it.",
        ));
        let text = Text::new(
            "Say why the spring tide is so much higher than a neap tide. Sun and moon then pull \
             along one line. Name two gases. Oxygen and argon come to mind. \
             Describe how a salt marsh shelters the coast behind it.",
        );
        let found: Vec<_> = template.find(&text).spans().collect();
        assert_eq!(found, [Span::new(0, 13), Span::new(21, 24), Span::new(30, 40)]);
    }
}
