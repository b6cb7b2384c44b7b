//! Which words of a passage were kept, swapped for a synonym, or changed.

use rustc_hash::FxHashSet;
use serde::Serialize;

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
    _lexicon: &Lexicon,
) -> Evidence {
    let mark = |these: &[crate::text::Token], those: &[crate::text::Token]| {
        let stems: FxHashSet<_> = those.iter().map(|token| token.word.stem).collect();
        let mark = |same| if same { WordMatch::Same } else { WordMatch::Changed };
        these.iter().map(|token| mark(stems.contains(&token.word.stem))).collect()
    };
    let (a, b) = (&suspicious.tokens()[here.range()], &source.tokens()[there.range()]);
    Evidence { here: mark(a, b), there: mark(b, a) }
}
