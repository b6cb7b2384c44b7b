//! Verb endings, and the roots that take them.

use std::sync::LazyLock;

use super::endings::Endings;
use super::{Words, words};
use crate::text::devanagari::{VIRAMA, syllables};

static ROOTS: Words = LazyLock::new(|| words(include_str!("../../../data/marathi-verbs.txt")));

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Plain,
    /// Follows a root's past stem, where it has one.
    Past,
    /// Begins with a vowel that swallows the root's own: दे + ावे is द्यावे.
    Fused,
}

/// The kind of some endings, whether only verbs end that way, and the endings.
const ENDINGS: &[(Ending, bool, &str)] = &[
    (
        Ending::Plain,
        false,
        "त ीत ता ती ते तो तं तात तोस तेस तोय तेय तंय तील णे णं णी ण्या ण्यां ून ऊन ू ऊ ेल ील ईल ेपर्यंत ईपर्यंत त्या ेन ईन शील",
    ),
    (Ending::Plain, true, "ताना तांना ताहेत णार णारा णारी णारे णारं णाऱ्या णाऱ्यां णार्या णार्यां"),
    (Ending::Past, false, "ला ली ले लो लं ल्या लास लीस लात लाय लीय लेय लंय लेत"),
    (Ending::Past, true, "लेला लेली लेले लेलं लेल्या लेल्यां"),
    (Ending::Fused, false, "ावा ावी ावे ावं ाव्या ावेत ावीत ाव्यात ावया"),
    (Ending::Fused, true, "ायचा ायची ायचे ायचं ायचो ायच्या ायला ायचंय"),
];

/// A stem, shortened, the endings that it takes, and its root.
const IRREGULAR: &[(&str, Ending, &str)] = &[
    ("के", Ending::Past, "कर"),
    ("गे", Ending::Past, "जा"),
    ("झा", Ending::Past, "हो"),
    ("आ", Ending::Past, "ये"),
    ("दि", Ending::Past, "दे"),
    ("मे", Ending::Past, "मर"),
    ("घेत", Ending::Past, "घे"),
    ("घात", Ending::Past, "घाल"),
    ("धुत", Ending::Past, "धु"),
    ("खाल्", Ending::Past, "खा"),
    ("प्याय", Ending::Past, "पि"),
    ("गाय", Ending::Past, "गा"),
    ("म्हट", Ending::Past, "म्हण"),
    ("म्हणा", Ending::Past, "म्हण"),
    ("मिळा", Ending::Past, "मिळ"),
    ("निघा", Ending::Past, "निघ"),
    ("उडा", Ending::Past, "उड"),
    ("बुडा", Ending::Past, "बुड"),
    ("पळा", Ending::Past, "पळ"),
    ("जळा", Ending::Past, "जळ"),
    ("कळा", Ending::Past, "कळ"),
    ("सांगित", Ending::Past, "सांग"),
    ("मागित", Ending::Past, "माग"),
    ("बघित", Ending::Past, "बघ"),
    ("द्य", Ending::Fused, "दे"),
    ("घ्य", Ending::Fused, "घे"),
    ("न्य", Ending::Fused, "ने"),
    ("प्य", Ending::Fused, "पि"),
    ("व्ह", Ending::Fused, "हो"),
    ("य", Ending::Fused, "ये"),
    ("ज", Ending::Fused, "जा"),
    ("ख", Ending::Fused, "खा"),
    ("पह", Ending::Fused, "पाह"),
    ("रह", Ending::Fused, "राह"),
    ("पहा", Ending::Plain, "पाह"),
    ("रहा", Ending::Plain, "राह"),
];

static TABLE: LazyLock<Endings<(Ending, bool)>> = LazyLock::new(|| {
    Endings::new(ENDINGS.iter().map(|&(kind, is_sure, list)| ((kind, is_sure), list)))
});

/// The root of a shortened verb form, if the root is known or only verbs have the ending.
pub(super) fn root(form: &str) -> Option<&str> {
    let mut unlisted = None;
    for (root, is_sure) in possible_roots(form) {
        if ROOTS.contains(root) || is_causative(root) {
            return Some(root);
        }
        unlisted = unlisted.or(is_sure.then_some(root));
    }
    unlisted
}

/// Each root that a shortened form could have, and whether only verbs have the ending.
pub(super) fn possible_roots(form: &str) -> impl Iterator<Item = (&str, bool)> {
    TABLE.of(form).filter_map(|(stem, _, (kind, is_sure))| {
        if let Some((.., root)) = IRREGULAR.iter().find(|row| row.1 == kind && row.0 == stem) {
            return Some((*root, is_sure));
        }
        // पाहिले and वाढविणे have a linking vowel.
        let linked = stem.strip_suffix('ि').filter(|root| root.ends_with(['व', 'ह']));
        let root = linked.unwrap_or(stem);
        let is_possible = match syllables(root) {
            0 | 1 => ROOTS.contains(root) && (kind == Ending::Plain || root == "ने"),
            _ => !root.ends_with(VIRAMA),
        };
        is_possible.then_some((root, is_sure))
    })
}

/// Most roots give another with -व: वाढ, to grow, and वाढव, to raise.
fn is_causative(root: &str) -> bool {
    root.strip_suffix('व').is_some_and(|plain| syllables(plain) > 1 && ROOTS.contains(plain))
}
