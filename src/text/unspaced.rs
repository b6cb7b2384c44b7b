//! Scripts that are written without spaces, cut into pieces about the size of a word.
//!
//! Single letters would not do: any two Thai texts share all of theirs, and would look alike. Each
//! cut depends only on the two characters beside it, so a copy is cut as its source is.

use unicode_normalization::char::is_combining_mark;
use xxhash_rust::xxh3::xxh3_64;

/// An alphabet is cut between one pair of letters in this many: more makes pieces rarer, so that
/// fewer match by chance, and fewer survive an edit.
const LETTERS_A_PIECE: u64 = 4;

/// The longest run of hiragana that is taken for particles and endings, in bytes.
const LONGEST_GRAMMAR: usize = "されています".len();

/// Chinese characters that are mostly function words, in both their forms.
const FUNCTION_CHARACTERS: &str = "的了是在和与與或及也都就而之其这這那有不没沒一个個们們我你您他她它着著把被对對于於以为為所将將从從很吗嗎呢";

#[derive(Clone, Copy, PartialEq)]
enum Script {
    /// Thai, Lao, Burmese and Khmer.
    Alphabet,
    Hiragana,
    Katakana,
    Han,
}

fn script(c: char) -> Option<Script> {
    match c {
        '\0'..='\u{dff}' => None,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' => {
            Some(Script::Alphabet)
        }
        '\u{3040}'..='\u{309f}' => Some(Script::Hiragana),
        '\u{30a0}'..='\u{30ff}' | '\u{ff66}'..='\u{ff9f}' => Some(Script::Katakana),
        '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}' => {
            Some(Script::Han)
        }
        _ => None,
    }
}

pub(super) fn is_unspaced(c: char) -> bool {
    script(c).is_some()
}

/// Whether a word ends between two word characters that touch.
#[inline]
pub(super) fn is_break(last: char, next: char) -> bool {
    match (script(last), script(next)) {
        (None, None) => false,
        _ if is_combining_mark(next) => false,
        (Some(Script::Alphabet), Some(Script::Alphabet)) => {
            let pair = [last, next].map(|c| u32::from(c).to_le_bytes());
            !is_inside_syllable(last, next)
                && xxh3_64(pair.as_flattened()).is_multiple_of(LETTERS_A_PIECE)
        }
        (before, after) => before != after || after == Some(Script::Han),
    }
}

/// After a vowel that is written before its consonant, or a sign that stacks consonants; or before
/// a vowel that is written after one.
fn is_inside_syllable(last: char, next: char) -> bool {
    matches!(last, 'เ'..='ไ' | 'ເ'..='ໄ' | '\u{1039}' | '\u{17d2}')
        || matches!(next, 'ะ'..='ำ' | 'ະ'..='ຳ')
}

pub(super) fn is_stop_word(word: &str) -> bool {
    match word.chars().next().and_then(script) {
        Some(Script::Hiragana) => word.len() <= LONGEST_GRAMMAR,
        Some(Script::Han) => FUNCTION_CHARACTERS.contains(word),
        // A piece of one or two letters turns up everywhere.
        Some(Script::Alphabet) => word.chars().nth(2).is_none(),
        Some(Script::Katakana) | None => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::text::Text;

    fn words(content: &str) -> Vec<String> {
        let text = Text::new(content);
        text.tokens().iter().map(|token| text.spelling(token).to_owned()).collect()
    }

    #[test]
    fn japanese_is_cut_where_its_scripts_meet() {
        assert_eq!(words("データを保存しますか"), ["データ", "を", "保", "存", "しますか"]);
    }

    #[test]
    fn a_thai_excerpt_is_cut_as_it_is_in_place() {
        let whole = "เมื่อวานนี้ฉันไปตลาดกับแม่เพื่อซื้อผักและผลไม้สำหรับทำอาหารเย็นให้กับครอบครัว";
        let (all, excerpt) = (words(whole), words(&whole[whole.find("ไป").unwrap()..]));
        assert!((6..20).contains(&all.len()), "{all:?}");
        assert!(all.ends_with(&excerpt[1..]), "{all:?} {excerpt:?}");
    }
}
