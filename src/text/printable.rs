//! Other people's text, made safe to show on one line of a terminal.

use std::borrow::Cow;

/// `text` with control characters and direction overrides spelled out as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe.into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn escapes_controls_and_keeps_devanagari() {
        assert_eq!(super::printable("दऱ्या\x1b[2J\n"), "दऱ्या\\u{1b}[2J\\n");
    }
}
