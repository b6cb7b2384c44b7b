//! Which words of a passage were kept, swapped for a synonym, or changed.

use serde::Serialize;

use super::align::{self, Area, Pair};
use crate::lexicon::Lexicon;
use crate::text::{Text, TokenSpan};

/// What the other side of a passage has for one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum WordMatch {
    /// The word itself, perhaps inflected.
    Same,
    /// A word that shares a meaning with it.
    Synonym,
    /// Nothing.
    Changed,
}

/// One mark for each token on each side of a passage.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// Marks for the suspicious side.
    pub here: Vec<WordMatch>,
    /// Marks for the source side.
    pub there: Vec<WordMatch>,
}

/// Marks the words of both sides of a passage, whichever method found it.
pub fn evidence(
    (suspicious, here): (&Text, TokenSpan),
    (source, there): (&Text, TokenSpan),
    lexicon: &Lexicon,
) -> Evidence {
    let unmarked = |span: TokenSpan| vec![WordMatch::Changed; span.len() as usize];
    let mut evidence = Evidence { here: unmarked(here), there: unmarked(there) };
    let pair = Pair { suspicious, source, bounds: Area { here, there } };
    for link in align::word_links(&pair, lexicon) {
        let mark = if link.is_synonym() { WordMatch::Synonym } else { WordMatch::Same };
        evidence.here[(link.here - here.start) as usize] = mark;
        evidence.there[(link.there - there.start) as usize] = mark;
    }
    evidence
}

#[cfg(test)]
mod tests {
    use super::WordMatch::{Changed, Same, Synonym};
    use super::*;

    #[test]
    fn tells_kept_swapped_and_changed_words_apart() {
        let ours = Text::new("The pupils bought glossy textbooks");
        let theirs = Text::new("The students bought a textbook");
        let marks = evidence((&ours, ours.whole()), (&theirs, theirs.whole()), &Lexicon::builtin());
        assert_eq!(marks.here, [Same, Synonym, Same, Changed, Same]);
        assert_eq!(marks.there, [Same, Synonym, Same, Changed, Same]);
    }
}
