//! Lines into paragraphs that run on from page to page, with footnotes and floats set aside.

use super::Page;
use super::lines::{Line, usual_angle};
use crate::read::formats::draft::{Draft, Gap};

/// Sizes that differ by less than this share are the same size.
const SAME_SIZE: f32 = 0.06;

/// A step between lines of this many times its neighbours' ends a paragraph.
const PARAGRAPH_STEP: f32 = 1.2;

/// A line under this share of the next one's width ended early, as a heading or a paragraph does.
const SHORT_LINE: f32 = 0.7;

const CAPTIONS: [&str; 6] = ["Figure", "Fig.", "Table", "TABLE", "आकृती", "तक्ता"];

pub(super) fn write(pages: Vec<Page>, body_size: f32, draft: &mut Draft) {
    let mut previous: Option<Line> = None;
    let mut is_note_open = false;
    for (index, mut page) in pages.into_iter().enumerate() {
        if index > 0 {
            draft.start_page();
        }
        let angle = usual_angle(&page.lines);
        let (mut lines, turned): (Vec<_>, Vec<_>) =
            page.lines.drain(..).partition(|line| line.angle == angle);
        let notes = take_notes(&mut lines, &page, body_size, is_note_open);
        is_note_open = notes.last().is_some_and(is_unfinished);
        let margin_notes = take_margin_notes(&mut lines);
        let floats = match &previous {
            Some(previous) if is_unfinished(previous) => take_floats(&mut lines, previous),
            _ => Vec::new(),
        };
        if let (Some(previous), Some(first)) = (&previous, lines.first()) {
            draft.gap(if changes_block(previous, first) { Gap::Paragraph } else { Gap::Line });
        }
        write_lines(&lines, draft);
        previous = lines.pop().or(previous);
        for aside in [notes, margin_notes, floats, turned].iter().filter(|aside| !aside.is_empty())
        {
            draft.begin_note();
            write_lines(aside, draft);
            draft.end_note();
        }
    }
}

fn write_lines(lines: &[Line], draft: &mut Draft) {
    for (index, line) in lines.iter().enumerate() {
        if index > 0 {
            draft.gap(if starts_paragraph(lines, index) { Gap::Paragraph } else { Gap::Line });
        }
        draft.push(&line.text);
    }
}

fn starts_paragraph(lines: &[Line], index: usize) -> bool {
    let (above, line) = (&lines[index - 1], &lines[index]);
    let step = |index: usize| {
        let step = lines.get(index.checked_sub(1)?)?.y - lines.get(index)?.y;
        (step > 0.5 * line.size).then_some(step)
    };
    let pitch =
        [step(index - 1), step(index + 1)].into_iter().flatten().fold(2.5 * line.size, f32::min);
    let is_spaced = step(index).is_some_and(|step| step > PARAGRAPH_STEP * pitch);
    changes_block(above, line) || is_spaced && !runs_on(above, line)
}

fn changes_block(above: &Line, line: &Line) -> bool {
    let width = |line: &Line| line.right - line.left;
    (!is_same_size(above.size, line.size) || width(above) < SHORT_LINE * width(line))
        && !runs_on(above, line)
}

fn runs_on(above: &Line, line: &Line) -> bool {
    is_unfinished(above) && line.text.trim_start().starts_with(char::is_lowercase)
}

fn is_unfinished(line: &Line) -> bool {
    line.text
        .trim_end()
        .ends_with(|c: char| c.is_alphabetic() || matches!(c, ',' | '-' | '\u{ad}' | '‐'))
}

fn is_smaller(size: f32, than: f32) -> bool {
    size < than && !is_same_size(size, than)
}

fn is_same_size(a: f32, b: f32) -> bool {
    (a - b).abs() <= SAME_SIZE * a.max(b)
}

/// Takes out each run of small lines that has no body text below it, if it answers to one of the
/// page's marks or carries on the last page's note.
fn take_notes(lines: &mut Vec<Line>, page: &Page, body_size: f32, is_open: bool) -> Vec<Line> {
    let is_small = |line: &Line| is_smaller(line.size, body_size);
    if page.marks.is_empty() && !is_open || lines.iter().all(is_small) {
        return Vec::new();
    }
    let is_lowest = |note: &Line| {
        let is_below =
            |line: &Line| line.y < note.y && line.left < note.right && note.left < line.right;
        !lines.iter().any(|line| !is_small(line) && is_below(line))
    };
    let mut is_note: Vec<bool> =
        lines.iter().map(|line| is_small(line) && is_lowest(line)).collect();
    let mut start = 0;
    for run in is_note.chunk_by_mut(|a, b| a == b) {
        if !is_open
            && lines[start..start + run.len()].iter().all(|line| page.note_label(line).is_none())
        {
            run.fill(false);
        }
        start += run.len();
    }
    let mut is_note = is_note.into_iter();
    let mut notes: Vec<Line> = lines.extract_if(.., |_| is_note.next() == Some(true)).collect();
    for note in &mut notes {
        note.text.drain(..page.note_label(note).unwrap_or(0));
    }
    notes
}

/// Takes out small lines that were drawn between two lines of one sentence, but stand elsewhere.
fn take_margin_notes(lines: &mut Vec<Line>) -> Vec<Line> {
    let (mut notes, mut index) = (Vec::new(), 0);
    while let Some((above, rest)) = lines[index..].split_first() {
        let count = rest.iter().take_while(|line| is_smaller(line.size, above.size)).count();
        index += 1;
        if let Some(below) = rest.get(count)
            && (0.8..2.5).contains(&((above.y - below.y) / above.size))
            && rest[..count].iter().all(|note| note.left > above.right || note.right < above.left)
            && runs_on(above, below)
        {
            notes.extend(lines.drain(index..index + count));
        }
    }
    notes
}

/// Takes out a captioned table or figure that tops a page, in the middle of `previous`'s sentence.
fn take_floats(lines: &mut Vec<Line>, previous: &Line) -> Vec<Line> {
    let width = |line: &Line| line.right - line.left;
    let is_caption = |line: &Line| {
        let mut numbers =
            CAPTIONS.iter().filter_map(|word| line.text.trim_start().strip_prefix(word));
        numbers.any(|number| number.trim_start().starts_with(char::is_numeric))
    };
    let is_body = |line: &Line| {
        is_same_size(line.size, previous.size)
            && width(line) > 0.9 * width(previous)
            && !is_caption(line)
    };
    if lines.first().is_none_or(|first| is_body(first) || runs_on(previous, first)) {
        return Vec::new();
    }
    let resumes = (1..lines.len()).find(|&index| {
        let line = &lines[index];
        is_body(line) && runs_on(previous, line) && lines[index - 1].y - line.y > 1.8 * line.size
    });
    let end = resumes.filter(|&end| lines[..end].iter().any(is_caption));
    lines.drain(..end.unwrap_or(0)).collect()
}
