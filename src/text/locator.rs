//! Byte offsets into the character offsets and line numbers that people see.

use super::{ByteSpan, CharSpan, Span};

/// Bytes between checkpoints: more saves memory, fewer speeds each look-up.
const STRIDE: usize = 1024;

/// A place in a text. Both counts start at 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// Code points before this place.
    pub chars: u32,
    /// Line ends (LF, CRLF or a lone CR) before this place.
    pub lines: u32,
}

/// Answers many look-ups in one text, each in constant time.
#[derive(Debug)]
pub struct Locator<'a> {
    bytes: &'a [u8],
    checkpoints: Vec<Position>,
}

impl<'a> Locator<'a> {
    /// A locator for a whole text.
    pub fn new(text: &'a str) -> Self {
        Self::starting_at(text, Position::default())
    }

    /// A locator for a region that begins at `origin` in its document.
    pub fn starting_at(text: &'a str, origin: Position) -> Self {
        let mut locator = Self { bytes: text.as_bytes(), checkpoints: vec![origin] };
        for block in 0..text.len() / STRIDE {
            locator.checkpoints.push(locator.advance(block, (block + 1) * STRIDE));
        }
        locator
    }

    /// The position of the byte at `offset`.
    pub fn position(&self, offset: u32) -> Position {
        self.advance(offset as usize / STRIDE, offset as usize)
    }

    /// `bytes` in code points.
    pub fn chars(&self, bytes: ByteSpan) -> CharSpan {
        Span::new(self.position(bytes.start).chars, self.position(bytes.end).chars)
    }

    fn advance(&self, block: usize, end: usize) -> Position {
        let start = block * STRIDE;
        let stretch = &self.bytes[start..end];
        let chars = bytecount::num_chars(stretch);
        let lone_returns = memchr::memchr_iter(b'\r', stretch)
            .filter(|&at| !self.bytes[start + at..].starts_with(b"\r\n"));
        let lines = bytecount::count(stretch, b'\n') + lone_returns.count();
        let from = self.checkpoints[block];
        Position { chars: from.chars + chars as u32, lines: from.lines + lines as u32 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_code_points_and_every_kind_of_line_end() {
        let text = "é😀\r\nx\ry\n".repeat(400);
        let locator = Locator::new(&text);
        for repeat in 0..=400 {
            let expected = Position { chars: repeat * 8, lines: repeat * 3 };
            assert_eq!(locator.position(repeat * 12), expected);
        }
    }
}
