//! Letters of other scripts that pass for Latin ones.

use std::borrow::Cow;

use unicode_script::{Script, UnicodeScript};

/// `spelling` with a disguise of look-alike letters undone. `normalise` calls this first.
///
/// A Russian word that could pass for a Latin one is changed too. That is harmless, since it is
/// changed in every text alike.
pub fn unmask(spelling: &str) -> Cow<'_, str> {
    let mut foreign = spelling.chars().filter(|&c| is_foreign(c)).peekable();
    let has_latin = spelling.bytes().any(|byte| byte.is_ascii_alphabetic());
    if foreign.peek().is_none() || !has_latin && !foreign.all(|c| twin(c).is_some()) {
        return spelling.into();
    }
    spelling.chars().map(|c| latin(c).unwrap_or(c)).collect()
}

/// Whether `word` mixes Latin letters with look-alikes in a way that no honest notation does.
pub(crate) fn is_disguised(word: &str) -> bool {
    word.split(|c: char| !c.is_alphabetic()).any(|part| {
        let foreign = || part.char_indices().filter(|&(_, c)| is_foreign(c));
        let is_out_of_place = |(at, c): (usize, char)| match c.script() {
            // Greek letters are symbols, as in "TNFα", unless they pass for Latin in any font.
            Script::Greek if c == 'ο' || c.is_uppercase() => true,
            Script::Greek => {
                let is_small = |c: char| c.is_ascii_lowercase();
                part.len() > 4
                    && part[..at].ends_with(is_small)
                    && part[at + c.len_utf8()..].starts_with(is_small)
            }
            // Phonetic spellings.
            Script::Latin => false,
            _ => true,
        };
        part.bytes().any(|byte| byte.is_ascii_alphabetic())
            && foreign().any(is_out_of_place)
            && foreign().all(|(_, c)| latin(c).is_some())
    })
}

/// Accented Latin letters and Devanagari are never a disguise.
fn is_foreign(c: char) -> bool {
    !matches!(c, '\0'..='\u{24f}' | '\u{900}'..='\u{97f}' | '\u{1e00}'..='\u{1eff}')
        && c.is_alphabetic()
}

fn latin(c: char) -> Option<char> {
    if !is_foreign(c) {
        return None;
    }
    twin(c).or_else(|| {
        let mut bytes = [0; 4];
        let mut skeleton = unicode_security::skeleton(c.encode_utf8(&mut bytes));
        match (skeleton.next()?, skeleton.next()) {
            // Unicode's table folds "I" into "l", and "m" into "rn".
            ('l', None) if c.is_uppercase() => Some('I'),
            ('r', Some('n')) => Some('m'),
            (letter, None) => letter.is_ascii_alphabetic().then_some(letter),
            _ => None,
        }
    })
}

/// Letters that stand for the same Latin one in either case, so that case never changes a match.
fn twin(c: char) -> Option<char> {
    const FOREIGN: &str = "авекмнорстухіјѕһԁԛԝαικορτε";
    const LATIN: &str = "abekmhopctyxijshdqwaikopte";
    let small = c.to_lowercase().next()?;
    let (_, twin) = FOREIGN.chars().zip(LATIN.chars()).find(|&(foreign, _)| foreign == small)?;
    Some(if small == c { twin } else { twin.to_ascii_uppercase() })
}

#[cfg(test)]
mod tests {
    use crate::text::normalise;

    #[test]
    fn disguised_words_read_as_they_look() {
        for (disguised, plain) in
            [("Rіvеr", "river"), ("Ιn", "in"), ("а", "a"), ("сор", "cop"), ("rօad", "road")]
        {
            assert_eq!(normalise(disguised), plain);
        }
    }

    #[test]
    fn other_words_keep_their_letters_in_either_case() {
        for word in ["жизнь", "λόγος", "café", "नदी", "işık", "ν"] {
            assert_eq!(normalise(word), word);
        }
        assert_eq!(normalise("ВОТ"), normalise("вот"));
    }
}
