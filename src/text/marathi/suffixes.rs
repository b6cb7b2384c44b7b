//! Case endings, postpositions and clitics, which are written as part of the word.

use std::iter;
use std::sync::LazyLock;

use super::endings::Endings;
use crate::text::devanagari::{ANUSVARA, VIRAMA, is_devanagari, syllables};

/// What must stand before a suffix. The shorter it is, the more words end that way by chance.
#[derive(Clone, Copy)]
enum After {
    Anything,
    /// The vowel of an oblique stem.
    Vowel,
    /// Such a vowel, or a name or loan word of three syllables, which has no oblique stem.
    VowelOrName,
    /// The dot of an oblique plural.
    Plural,
}

const SUFFIXES: &[(After, &str)] = &[
    (
        After::Anything,
        "च्या मध्ये मधे मधून मधील मधला मधली मधले मधल्या साठी मुळे कडे कडून कडील कडच्या पासून पर्यंत \
         नंतर पूर्वी पेक्षा बद्दल विषयी बाबत बरोबर सोबत समोर समोरील जवळ जवळील शिवाय ऐवजी द्वारे \
         द्वारा तर्फे मार्फत नुसार प्रमाणे विरुद्ध विरोधात संबंधी संदर्भात बाहेर बाहेरील खाली खालील \
         मागे मागील पुढे पुढील भोवती भोवतालच्या दरम्यान पैकी करिता सारखा सारखी सारखे सारखं सारख्या \
         वरून वरील वरती वरच्या वरचा वरची वरचे सुद्धा देखील समवेत पलीकडे अंतर्गत व्यतिरिक्त वेळी",
    ),
    (After::VowelOrName, "ला ने चा ची चे चं वर ही च सह हून"),
    (
        After::Vowel,
        "त स नं शी तून तील तला तली तले तलं तल्या आधी अभावी लगत नजीक सहित विना पाशी पोटी \
         प्रती अखेर अखेरीस खेरीज",
    ),
    (After::Plural, "ना नी नो"),
];

/// Pronouns, and the few nouns, whose oblique stem is a single syllable.
const SHORT_BASES: &[&str] = &["त्या", "त्यां", "या", "यां", "ह्या", "ह्यां", "ज्या", "ज्यां", "स्त्रि"];

/// घरा-च्या-बाहेर-च्या-साठी-च has five. The limit keeps a made-up word from taking long.
const MOST_SUFFIXES: usize = 6;

static TABLE: LazyLock<Endings<After>> = LazyLock::new(|| Endings::new(SUFFIXES.iter().copied()));

pub(super) fn is_suffix(word: &str) -> bool {
    TABLE.of(word).next().is_some_and(|(base, ..)| base.is_empty())
}

/// Whether a shortened suffix only adds emphasis: "even", "also".
pub(super) fn is_clitic(suffix: &str) -> bool {
    ["च", "हि", "सुद्धा", "देखिल"].contains(&suffix)
}

/// A shortened word, then what is left of it as each suffix comes off.
pub(super) fn bases(word: &str) -> impl Iterator<Item = &str> {
    let (mut last, mut is_oblique) = (None::<&str>, false);
    iter::from_fn(move || {
        let Some(whole) = last else { return Some(*last.insert(word)) };
        let (base, suffix, _) = TABLE.of(whole).find(|&(base, suffix, after)| {
            // Only a clitic follows a case ending, so सैन्यदलाशी is not सैन्यद-ला-शी.
            let takes_more = matches!(after, After::Anything) || ["तल्या", "वर"].contains(&suffix);
            (takes_more || !is_oblique) && after.fits(base)
        })?;
        is_oblique |= !is_clitic(suffix);
        Some(*last.insert(base))
    })
    .take(1 + MOST_SUFFIXES)
}

impl After {
    fn fits(self, base: &str) -> bool {
        let Some(last) = base.chars().next_back() else { return false };
        if !is_devanagari(last) {
            return true;
        }
        let length = syllables(base);
        if last == VIRAMA || length < 2 && !SHORT_BASES.contains(&base) {
            return false;
        }
        // A dot straight after a consonant, as in संत, is no plural.
        let vowel = base
            .strip_suffix(ANUSVARA)
            .unwrap_or(base)
            .ends_with(['ा', 'ि', 'ु', 'े', 'ो', 'इ', 'उ', 'ः']);
        match self {
            Self::Anything => true,
            Self::Vowel => vowel,
            Self::VowelOrName => vowel || length >= 3 || takes_only_suffixes(base),
            Self::Plural => vowel && last == ANUSVARA,
        }
    }
}

/// Short words that end in a consonant and still often take a suffix.
fn takes_only_suffixes(base: &str) -> bool {
    ["घर", "गाव", "आज", "काल", "एक", "तर", "फार", "खुप", "चिन", "त्यात", "यात"].contains(&base)
}
