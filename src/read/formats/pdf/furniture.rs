//! Running headers, footers, page numbers and watermarks.
//!
//! They are known by repeating at the edge of nearby pages. A file's own tags are not trusted, since
//! whoever made it could tag the whole body as a header.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Page;
use super::lines::{Line, usual_angle};

/// Rows at the top, and at the bottom, that can be furniture.
const EDGE_ROWS: usize = 3;

/// The share of a page's height, at each end, that is margin.
const MARGIN: f32 = 0.09;

/// A step between rows of this many times the next one sets them apart from the body.
const SET_APART: f32 = 1.3;

/// Points within which lines stand in one row.
const ROW: f32 = 3.0;

/// Points that one header's height may vary by, as it does in scans.
const DRIFT: f32 = 8.0;

/// A line this many times the size of the body may be a heading.
const HEADING_SIZE: f32 = 1.08;

/// Left and right pages may have different headers, so a repeat can be two pages away.
const REACH: usize = 2;

/// A line at the edge of a page.
struct Candidate {
    line: usize,
    y: f32,
    is_topmost: bool,
    /// Its text without its digits.
    wording: String,
    /// Its first and last number.
    numbers: [Option<i64>; 2],
}

pub(super) fn remove(pages: &mut [Page], body_size: f32) {
    let candidates: Vec<Vec<Candidate>> = pages.iter().map(candidates).collect();
    let repeating = repeating(&candidates);
    let repeating_ys = repeating.iter().map(|&(page, line)| (page, pages[page].lines[line].y));
    let all_ys = pages
        .iter()
        .enumerate()
        .flat_map(|(page, content)| content.lines.iter().map(move |line| (page, line.y)));
    let (repeats_at, lines_at) = (pages_by_height(repeating_ys), pages_by_height(all_ys));
    let most_pages = 3.max(pages.len().div_ceil(2));
    for (number, (page, found)) in pages.iter_mut().zip(&candidates).enumerate() {
        let angle = usual_angle(&page.lines);
        for candidate in found {
            let line = &mut page.lines[candidate.line];
            let count = |at: &FxHashMap<i32, usize>| at.get(&height(line.y)).copied().unwrap_or(0);
            let is_usual = count(&repeats_at) >= most_pages;
            // Headings repeat too, but are large, or stand where other pages have their text.
            let may_be_heading =
                line.size > HEADING_SIZE * body_size || 2 * count(&repeats_at) < count(&lines_at);
            let is_furniture = if repeating.contains(&(number, candidate.line)) {
                is_usual
                    || !may_be_heading
                    || line.angle != angle
                    || candidate.is_page_number() && line.size <= HEADING_SIZE * body_size
            } else {
                // A header that names the section may never repeat, but stands where the others do.
                is_usual && candidate.is_topmost && !may_be_heading
            };
            if is_furniture {
                line.text.clear();
            }
        }
        page.lines.retain(|line| !line.text.is_empty());
    }
}

/// The page and line of each candidate that has a twin nearby, or is a bare page number.
fn repeating(candidates: &[Vec<Candidate>]) -> FxHashSet<(usize, usize)> {
    let mut repeating = FxHashSet::default();
    for (page, found) in candidates.iter().enumerate() {
        let reach = page.saturating_sub(REACH)..(page + REACH + 1).min(candidates.len());
        for candidate in found {
            let twins = |test: fn(&Candidate, &Candidate, i64) -> bool| {
                let has_twin = |&other: &usize| {
                    candidates[other]
                        .iter()
                        .any(|twin| test(candidate, twin, other as i64 - page as i64))
                };
                reach.clone().filter(|&other| other != page).filter(has_twin).count()
            };
            if candidate.is_page_number()
                || twins(Candidate::repeats) > 0
                || twins(Candidate::counts_pages) > 1
            {
                repeating.insert((page, candidate.line));
            }
        }
    }
    repeating
}

fn height(y: f32) -> i32 {
    (y / ROW).round().clamp(-1e6, 1e6) as i32
}

/// For each height: how many pages have one of these lines at it, or next to it.
fn pages_by_height(lines: impl Iterator<Item = (usize, f32)>) -> FxHashMap<i32, usize> {
    let near = |(page, y)| [-1, 0, 1].map(|step| (page, height(y) + step));
    let mut counts = FxHashMap::default();
    for (_, height) in lines.flat_map(near).collect::<FxHashSet<_>>() {
        *counts.entry(height).or_default() += 1;
    }
    counts
}

impl Candidate {
    fn new(index: usize, line: &Line, is_topmost: bool) -> Self {
        let mut numbers = line.text.split(|c: char| !c.is_numeric()).filter_map(number);
        let first = numbers.next();
        Self {
            line: index,
            y: line.y,
            is_topmost,
            wording: line.text.replace(|c: char| c.is_numeric() || c.is_whitespace(), ""),
            numbers: [first, numbers.next_back().or(first)],
        }
    }

    /// Whether `twin`, on the page `distance` later, is the same but for the page's number.
    fn repeats(&self, twin: &Self, distance: i64) -> bool {
        (self.y - twin.y).abs() < DRIFT
            && self.wording == twin.wording
            && self.steps(twin).all(|step| step.is_none_or(|step| step == 0 || step == distance))
    }

    /// Whether both lines top their pages and carry their numbers, whatever else they say.
    fn counts_pages(&self, twin: &Self, distance: i64) -> bool {
        self.is_topmost
            && (self.y - twin.y).abs() < DRIFT
            && self.steps(twin).any(|step| step == Some(distance))
    }

    fn steps(&self, twin: &Self) -> impl Iterator<Item = Option<i64>> {
        (0..2).map(|end| Some(twin.numbers[end]? - self.numbers[end]?))
    }

    fn is_page_number(&self) -> bool {
        let letters = self.wording.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
        match self.numbers[0] {
            Some(_) => matches!(letters.as_str(), "" | "page" | "pageof" | "पृष्ठ" | "पान"),
            None => {
                !letters.is_empty()
                    && letters.len() < 7
                    && letters.chars().all(|c| "ivx".contains(c))
            }
        }
    }
}

fn number(digits: &str) -> Option<i64> {
    let digit = |c: char| {
        c.to_digit(10).or_else(|| ('०'..='९').contains(&c).then(|| c as u32 - '०' as u32))
    };
    let mut digits = digits.chars().take(9).map(digit);
    let first = digits.next()??;
    digits.try_fold(i64::from(first), |number, digit| Some(number * 10 + i64::from(digit?)))
}

fn candidates(page: &Page) -> Vec<Candidate> {
    let angle = usual_angle(&page.lines);
    let (upright, turned): (Vec<_>, Vec<_>) =
        page.lines.iter().enumerate().partition(|(_, line)| line.angle == angle);
    let mut rows: Vec<f32> = upright.iter().map(|(_, line)| line.y).collect();
    rows.sort_by(f32::total_cmp);
    rows.dedup_by(|a, b| (*a - *b).abs() < ROW);
    let (bottom, top) = page.edges;
    let margin = MARGIN * (top - bottom);
    let footer = edge(&rows, |y| y < bottom + margin, |y| y < bottom + 3.0 * margin);
    rows.reverse();
    let header = edge(&rows, |y| y > top - margin, |y| y > top - 3.0 * margin);
    let at_edge = upright.into_iter().filter_map(|(index, line)| {
        let is_note = || line.text.contains(char::is_alphabetic) && page.note_label(line).is_some();
        let is_footer = footer.is_some_and(|y| line.y < y + ROW) && !is_note();
        let is_header = header.is_some_and(|y| line.y > y - ROW);
        (is_header || is_footer)
            .then(|| Candidate::new(index, line, is_header && line.y > rows[0] - ROW))
    });
    let watermarks = turned.into_iter().take(EDGE_ROWS);
    at_edge
        .take(10 * EDGE_ROWS)
        .chain(watermarks.map(|(index, line)| Candidate::new(index, line, false)))
        .collect()
}

/// The innermost of the outer `rows` that lie in the margin or are set apart from the body.
fn edge(
    rows: &[f32],
    is_margin: impl Fn(f32) -> bool,
    is_outer: impl Fn(f32) -> bool,
) -> Option<f32> {
    let step = |row: usize| Some((rows.get(row + 1)? - rows[row]).abs());
    let pitch = (0..2 * EDGE_ROWS).filter_map(step).fold(f32::MAX, f32::min).min(30.0);
    let is_apart = |row: usize| step(row).is_none_or(|step| step > SET_APART * pitch);
    let mut outer = (0..rows.len().min(EDGE_ROWS)).rev();
    outer
        .find(|&row| is_margin(rows[row]) || is_outer(rows[row]) && is_apart(row))
        .map(|row| rows[row])
}
