//! Placed glyphs into lines of words.
//!
//! Lines keep the order in which they were drawn. That is the order of reading in the files that
//! word processors and TeX write, across columns and table cells, where position would mislead.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use unicode_normalization::char::{compose, is_combining_mark};

use crate::read::formats::draft::{is_mark, takes_exponent};

/// A gap of this many ems is a space: above kerning, below the tightest justified space.
const WORD_GAP: f32 = 0.14;

/// Pieces of one baseline that are this many ems apart, or less, are one line; columns are further.
const PIECE_GAP: f32 = 0.6;

/// Stands for a space that was inferred from a gap, until the line shows whether it is one.
const INFERRED: char = '\x01';

/// A glyph, in a frame that is turned so that its text runs to the right.
pub(super) struct Placed<'a> {
    pub text: &'a str,
    pub x: f32,
    pub width: f32,
    pub y: f32,
    pub size: f32,
    /// In degrees.
    pub angle: i16,
}

/// A line of text. Its `y` grows up the page.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::read) struct Line {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub y: f32,
    pub size: f32,
    pub angle: i16,
}

#[derive(Default)]
pub(super) struct Lines {
    done: Vec<Line>,
    open: Line,
    /// How far the open line's size and baseline lead the others that its glyphs have.
    votes: u32,
    /// Where the last glyph started, if it was a space.
    space_x: Option<f32>,
    /// Where the raised text at the end of the open line starts.
    raised_from: Option<usize>,
    marks: Vec<String>,
}

impl Lines {
    pub(super) fn add(&mut self, glyph: Placed) {
        let Line { y, size, right, .. } = self.open;
        let em = size.max(glyph.size);
        let continues = !self.open.text.is_empty()
            && glyph.angle == self.open.angle
            && (glyph.y - y).abs() < 0.6 * em
            && glyph.x > right - 1.5 * em;
        if !continues {
            self.close();
            let Placed { x, y, size, angle, .. } = glyph;
            self.open =
                Line { text: String::with_capacity(100), left: x, right: x, y, size, angle };
        } else if let Some(first) = glyph.text.chars().next() {
            // A zero-width character is drawn as a space that takes no room.
            if self.space_x.is_some_and(|x| (glyph.x - x).abs() < 0.02 * em)
                && self.raised_from.is_none()
            {
                self.open.text.pop();
            }
            let is_raised = glyph.size < 0.9 * size && glyph.y > y + 0.15 * size;
            if !is_raised {
                self.settle_raised();
                self.vote(&glyph);
            }
            let follows_label = size < 0.9 * glyph.size && y > glyph.y + 0.15 * glyph.size;
            let gap = glyph.x - right;
            if (gap > WORD_GAP * em || follows_label) && first != ' ' && !is_combining_mark(first) {
                if !self.open.text.ends_with(' ') {
                    self.open.text.push(INFERRED);
                }
            } else if gap < -0.2 * em && self.put_under_accent(first) {
                self.open.right = glyph.x + glyph.width;
                return;
            }
            if is_raised {
                self.raised_from.get_or_insert(self.open.text.len());
            }
        }
        self.space_x = (glyph.text == " ").then_some(glyph.x);
        self.open.text.push_str(glyph.text);
        self.open.right = self.open.right.max(glyph.x + glyph.width);
    }

    pub(super) fn bytes(&self) -> usize {
        self.done.iter().chain([&self.open]).map(|line| line.text.trim().len()).sum()
    }

    /// The lines, and the marks that point to footnotes.
    pub(super) fn finish(mut self) -> (Vec<Line>, Vec<String>) {
        self.close();
        let mut lines = join_pieces(self.done);
        let steps = || lines.windows(2).map(|pair| pair[1].y - pair[0].y);
        if steps().filter(|&step| step > 0.0).count()
            > 2 * steps().filter(|&step| step < 0.0).count() + 2
        {
            lines.sort_by(|a, b| b.y.total_cmp(&a.y));
        }
        (lines, self.marks)
    }

    pub(super) fn into_text(self) -> String {
        self.finish().0.iter().flat_map(|line| [&line.text, " "]).collect()
    }

    fn vote(&mut self, glyph: &Placed) {
        if (glyph.size - self.open.size).abs() < 0.1 {
            self.votes += 1;
        } else if self.votes > 0 && self.open.text.len() > 4 {
            self.votes -= 1;
        } else {
            (self.open.size, self.open.y) = (glyph.size, glyph.y);
        }
    }

    /// TeX draws an accent, then steps back and draws its letter.
    fn put_under_accent(&mut self, letter: char) -> bool {
        let mark = match self.open.text.chars().next_back() {
            Some('`') => '\u{300}',
            Some('´') => '\u{301}',
            Some('ˆ') => '\u{302}',
            Some('˜') => '\u{303}',
            Some('¯') => '\u{304}',
            Some('¨') => '\u{308}',
            Some('ˇ') => '\u{30c}',
            Some('¸') => '\u{327}',
            _ => return false,
        };
        let Some(accented) = compose(if letter == 'ı' { 'i' } else { letter }, mark) else {
            return false;
        };
        self.open.text.pop();
        self.open.text.push(accented);
        true
    }

    fn settle_raised(&mut self) {
        let Some(start) = self.raised_from.take() else { return };
        let (before, raised) = self.open.text.split_at(start);
        let raised = raised.replace(INFERRED, " ");
        if is_mark(&raised) {
            self.marks.extend(raised.split([',', ' ']).map(String::from));
            if !takes_exponent(before) {
                self.open.text.truncate(start);
                self.open.text.extend(raised.ends_with(' ').then_some(' '));
            }
        }
    }

    fn close(&mut self) {
        self.settle_raised();
        self.votes = 0;
        let mut line = std::mem::take(&mut self.open);
        if line.text.contains(INFERRED) {
            line.text = settle_spaces(&line.text);
        }
        if !line.text.trim().is_empty() && (line.y + line.left + line.right + line.size).is_finite()
        {
            self.done.push(line);
        }
    }
}

/// In a line that spells its spaces out, gaps between single letters are only wide tracking.
fn settle_spaces(text: &str) -> String {
    let has_spaces = text.trim().contains(' ');
    let settle = |chunk: &str| {
        let is_tracked =
            has_spaces && 3 * chunk.matches(INFERRED).count() >= chunk.trim().chars().count();
        chunk.replace(INFERRED, if is_tracked { "" } else { " " })
    };
    text.split_inclusive(' ').map(settle).collect()
}

/// Joins pieces of a line that were drawn at different times, and drops those drawn twice for bold.
fn join_pieces(mut lines: Vec<Line>) -> Vec<Line> {
    let row = |line: &Line| (line.angle, line.y.round() as i32);
    let mut order: Vec<usize> = (0..lines.len()).collect();
    order.sort_by(|&a, &b| {
        row(&lines[a]).cmp(&row(&lines[b])).then(lines[a].left.total_cmp(&lines[b].left))
    });
    let Some((&(mut kept), rest)) = order.split_first() else { return lines };
    for &next in rest {
        // Table cells may touch, but a cell's lines are drawn one under another.
        let neighbours = [next.wrapping_sub(1), next + 1].map(|index| lines.get(index));
        let is_stacked = neighbours.into_iter().flatten().any(|other| {
            (other.left - lines[next].left).abs() < 1.0 && row(other) != row(&lines[next])
        });
        let Ok([line, piece]) = lines.get_disjoint_mut([kept, next]) else { continue };
        let gap = (piece.left - line.right) / line.size;
        if row(line) != row(piece) || gap > PIECE_GAP || is_stacked && gap > -PIECE_GAP {
            kept = next;
        } else if gap > -PIECE_GAP {
            let space = if gap > WORD_GAP { " " } else { "" };
            line.text.extend([space, &std::mem::take(&mut piece.text)]);
            line.right = piece.right;
        } else if line.text == piece.text {
            piece.text.clear();
        } else {
            kept = next;
        }
    }
    lines.retain(|line| !line.text.is_empty());
    lines
}

/// The value that most of the text has.
pub(super) fn usual<'a, K: Copy + Ord + std::hash::Hash>(
    lines: impl IntoIterator<Item = &'a Line>,
    key: impl Fn(&Line) -> K,
) -> Option<K> {
    let mut bytes: FxHashMap<K, usize> = FxHashMap::default();
    for line in lines {
        *bytes.entry(key(line)).or_default() += line.text.len();
    }
    bytes.into_iter().max_by_key(|&(key, bytes)| (bytes, key)).map(|(key, _)| key)
}

pub(super) fn usual_angle(lines: &[Line]) -> i16 {
    usual(lines, |line| line.angle).unwrap_or(0)
}
