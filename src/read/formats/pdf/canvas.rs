//! Glyphs placed on a page, sorted by whether a person could see them.

use std::rc::Rc;

use pdf_oxide::content::TextElement;

use super::Page;
use super::font::{Font, UNMAPPED};
use super::geometry::{Area, Matrix};
use super::lines::{Lines, Placed, usual_angle};
use super::paint::{Fill, Paint};
use crate::read::formats::style::TINY_POINTS;

/// A page with fewer bytes of text may be a scan with a stamp on it.
const SPARSE_BYTES: usize = 400;

/// The share of a page under pictures at which undrawn text is taken for a scanner's OCR.
const SCANNED_SHARE: f32 = 0.1;

/// What `q` saves and `Q` restores.
#[derive(Clone)]
pub(super) struct State {
    pub matrix: Matrix,
    /// The area that the innermost form is cut to; `None` outside forms.
    pub cut: Option<Area>,
    pub fill: Fill,
    pub font: Option<Rc<Font>>,
    pub size: f32,
    pub char_space: f32,
    pub word_space: f32,
    pub stretch: f32,
    pub leading: f32,
    pub rise: f32,
    pub mode: u8,
}

pub(super) struct Canvas {
    pub sheet: Area,
    pub paint: Paint,
    /// Text that stands for the glyphs of a marked span. Its first glyph takes it.
    pub actual_text: Option<String>,
    visible: Lines,
    undrawn: Lines,
    hidden: Lines,
    legacy: Lines,
    legacy_family: Option<&'static str>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            matrix: Matrix::IDENTITY,
            cut: None,
            fill: Fill::default(),
            font: None,
            size: 0.0,
            char_space: 0.0,
            word_space: 0.0,
            stretch: 1.0,
            leading: 0.0,
            rise: 0.0,
            mode: 0,
        }
    }
}

impl Canvas {
    pub(super) fn new(sheet: Area) -> Self {
        Self {
            sheet,
            paint: Paint::new(),
            actual_text: None,
            visible: Lines::default(),
            undrawn: Lines::default(),
            hidden: Lines::default(),
            legacy: Lines::default(),
            legacy_family: None,
        }
    }

    /// Whether the page's drawings could change how it is judged.
    pub(super) fn depends_on_drawings(&self) -> bool {
        self.hidden.bytes() > 0 || self.visible.bytes() < SPARSE_BYTES
    }

    /// Places a run of text, and returns how far that moves the text matrix.
    pub(super) fn show(&mut self, elements: &[TextElement], at: Matrix, state: &State) -> f32 {
        let matrix = at.then(state.matrix);
        let [a, b, c, d, ..] = matrix.0;
        let origin = matrix.apply(0.0, state.rise);
        let scale = a.hypot(b).copysign(state.size * state.stretch);
        let (cos, sin) = (a / scale, b / scale);
        let size = state.size.abs() * c.hypot(d) * state.font.as_ref().map_or(1.0, |font| font.em);
        let angle = if sin == 0.0 && cos > 0.0 { 0.0 } else { sin.atan2(cos).to_degrees().round() };
        let (start, y) = (origin.0 * cos + origin.1 * sin, origin.1 * cos - origin.0 * sin);
        let place = |text, advance: f32, width: f32| {
            let (x, width) = (start + advance * scale, width * scale);
            Placed { text, x, width, y, size, angle: angle as i16 }
        };
        let mut advance = 0.0;
        for element in elements {
            let (string, font) = match (element, &state.font) {
                (TextElement::Offset(offset), _) => {
                    advance -= offset / 1000.0 * state.size * state.stretch;
                    continue;
                }
                (TextElement::String(string), None) => {
                    // So that the page is judged garbled, and not blank.
                    string.iter().for_each(|_| self.visible.add(place(UNMAPPED, 0.0, 0.0)));
                    continue;
                }
                (TextElement::String(string), Some(font)) => (string, font),
            };
            for glyph in font.glyphs(string) {
                let width = glyph.width * state.size * state.stretch;
                let middle = matrix.apply(advance + width / 2.0, state.rise + 0.3 * state.size);
                let actual = self.actual_text.as_mut().map(std::mem::take);
                let family = font.legacy_family.filter(|_| glyph.is_legacy && actual.is_none());
                if let Some(lines) = self.layer(state, middle, size, family) {
                    let text = actual.as_deref().unwrap_or(&glyph.text);
                    lines.add(Placed { text, ..place("", advance, width) });
                }
                let word_space = if glyph.is_code_32 { state.word_space } else { 0.0 };
                advance += width + (state.char_space + word_space) * state.stretch;
            }
        }
        advance
    }

    /// Where a glyph at `point` belongs. A figure is often a cropped page, or has tiny labels, and
    /// neither is a disguise.
    fn layer(
        &mut self,
        state: &State,
        point: (f32, f32),
        size: f32,
        legacy_family: Option<&'static str>,
    ) -> Option<&mut Lines> {
        if state.cut.is_some_and(|cut| !cut.is_near(point, size)) {
            return None;
        }
        let is_only_filled = state.mode == 0;
        Some(if matches!(state.mode, 3 | 7) || is_only_filled && state.fill.is_transparent {
            &mut self.undrawn
        } else if size <= TINY_POINTS && state.cut.is_none()
            || is_only_filled && state.fill.is_white && !self.paint.is_coloured_at(point)
            || !self.sheet.is_near(point, size)
        {
            &mut self.hidden
        } else if legacy_family.is_some() {
            self.legacy_family = legacy_family;
            &mut self.legacy
        } else {
            &mut self.visible
        })
    }

    pub(super) fn finish(mut self) -> Page {
        let pictured = self.paint.pictured / self.sheet.size();
        let is_scan = pictured > SCANNED_SHARE && self.visible.bytes() < SPARSE_BYTES;
        let (mut lines, marks) = self.visible.finish();
        if is_scan {
            lines.extend(std::mem::take(&mut self.undrawn).finish().0);
        }
        let (sin, cos) = f32::from(usual_angle(&lines)).to_radians().sin_cos();
        let upright = self.sheet.through(Matrix([cos, -sin, sin, cos, 0.0, 0.0]));
        Page {
            lines,
            marks,
            edges: (upright.bottom, upright.top),
            hidden: self.hidden.into_text() + &self.undrawn.into_text(),
            legacy: self.legacy.into_text(),
            legacy_family: self.legacy_family,
            pictured,
            curves: self.paint.curves,
            ..Page::default()
        }
    }
}
