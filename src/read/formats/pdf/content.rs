//! A page's operators into placed glyphs.

use std::borrow::Cow;
use std::rc::Rc;

use pdf_oxide::Result;
use pdf_oxide::content::{self, Operator, TextElement};
use pdf_oxide::object::{Object, ObjectRef};
use pdf_oxide::optional_content::decode_pdf_text_string;
use rustc_hash::FxHashMap;

use super::Page;
use super::file::File;
use super::font::{self, Font};
use super::geometry::{Area, Matrix, number, numbers};
use super::lines::{Lines, Placed};
use super::paint::{Fill, Paint};
use crate::read::formats::style::TINY_POINTS;

/// Past this, pdf_oxide's quick parser skips state that it cannot see to matter.
const QUICKLY_PARSED_BYTES: usize = 256 * 1024;

/// A page with fewer bytes of text may be a scan, so its drawings are looked at.
const SPARSE_BYTES: usize = 400;

/// Forms inside one another; honest files have a handful.
const DEEPEST_FORM: usize = 24;

pub(super) fn read_page(file: &File, index: usize) -> Result<Page> {
    let page = file.document.get_page(index)?;
    let operators = file.document.get_page_content_data(index)?;
    let (left, bottom, right, top) =
        file.document.get_page_media_box(index).unwrap_or((0.0, 0.0, 612.0, 792.0));
    let read = |is_thorough| -> Result<Painter> {
        let mut painter =
            Painter::new(file, Area::between([left, bottom, right, top]), is_thorough);
        painter.run(&operators, &mut Resources::of(file, &page))?;
        painter.annotations(&page)?;
        Ok(painter)
    };
    // Parsing the drawings too takes five times as long, and few pages need it.
    let mut painter = read(false)?;
    if !painter.hidden.is_empty() || painter.visible.bytes() < SPARSE_BYTES {
        painter = read(true)?;
    }
    Ok(painter.finish())
}

/// What `q` saves and `Q` restores.
#[derive(Clone)]
struct State {
    matrix: Matrix,
    fill: Fill,
    font: Option<Rc<Font>>,
    size: f32,
    char_space: f32,
    word_space: f32,
    stretch: f32,
    leading: f32,
    rise: f32,
    mode: u8,
}

/// What a page or a form can refer to by name.
struct Resources {
    all: Object,
    font_entries: Option<Object>,
    fonts: FxHashMap<String, Option<Rc<Font>>>,
}

impl Resources {
    fn of(file: &File, owner: &Object) -> Self {
        let all = file.get(owner, "Resources").map_or(Object::Null, Cow::into_owned);
        let font_entries = file.get(&all, "Font").map(Cow::into_owned);
        Self { all, font_entries, fonts: FxHashMap::default() }
    }

    fn font(&mut self, file: &File, name: String) -> Option<Rc<Font>> {
        let load = |name: &String| file.font(self.font_entries.as_ref()?.as_dict()?.get(name)?);
        self.fonts.entry(name).or_insert_with_key(load).clone()
    }

    fn entry(&self, file: &File, kind: &str, name: &str) -> Option<Object> {
        file.get(&self.all, kind)?.as_dict()?.get(name).cloned()
    }
}

struct Painter<'a> {
    file: &'a File,
    sheet: Area,
    is_thorough: bool,
    state: State,
    saved: Vec<State>,
    text_matrix: Matrix,
    line_matrix: Matrix,
    /// The forms being drawn, and the area that each is cut to.
    forms: Vec<(ObjectRef, Option<Area>)>,
    marked_depth: usize,
    /// Text that stands for the glyphs of a marked span, and that span's depth.
    actual_text: Option<(String, usize)>,
    paint: Paint,
    visible: Lines,
    /// Text in the mode that draws nothing, as a scanner's OCR leaves it.
    undrawn: Lines,
    hidden: Lines,
    legacy: Lines,
    legacy_family: Option<&'static str>,
}

impl<'a> Painter<'a> {
    fn new(file: &'a File, sheet: Area, is_thorough: bool) -> Self {
        let state = State {
            matrix: Matrix::IDENTITY,
            fill: Fill::default(),
            font: None,
            size: 0.0,
            char_space: 0.0,
            word_space: 0.0,
            stretch: 1.0,
            leading: 0.0,
            rise: 0.0,
            mode: 0,
        };
        Self {
            file,
            sheet,
            is_thorough,
            state,
            saved: Vec::new(),
            text_matrix: Matrix::IDENTITY,
            line_matrix: Matrix::IDENTITY,
            forms: Vec::new(),
            marked_depth: 0,
            actual_text: None,
            paint: Paint::new(),
            visible: Lines::default(),
            undrawn: Lines::default(),
            hidden: Lines::default(),
            legacy: Lines::default(),
            legacy_family: None,
        }
    }

    fn run(&mut self, operators: &[u8], resources: &mut Resources) -> Result<()> {
        if self.is_thorough || operators.len() > QUICKLY_PARSED_BYTES {
            let operators = content::parse_content_stream(operators)?;
            return operators.into_iter().try_for_each(|operator| self.apply(operator, resources));
        }
        content::parse_and_execute_text_only(operators, |operator| self.apply(operator, resources))
    }

    fn apply(&mut self, operator: Operator, resources: &mut Resources) -> Result<()> {
        let (file, state) = (self.file, &mut self.state);
        match operator {
            Operator::SaveState => self.saved.push(state.clone()),
            Operator::RestoreState => *state = self.saved.pop().unwrap_or_else(|| state.clone()),
            Operator::Cm { a, b, c, d, e, f } => {
                state.matrix = Matrix([a, b, c, d, e, f]).then(state.matrix);
            }
            Operator::Tf { font, size } => {
                (state.font, state.size) = (resources.font(file, font), size)
            }
            Operator::Tc { char_space } => state.char_space = char_space,
            Operator::Tw { word_space } => state.word_space = word_space,
            Operator::Tz { scale } => state.stretch = scale / 100.0,
            Operator::TL { leading } => state.leading = leading,
            Operator::Ts { rise } => state.rise = rise,
            Operator::Tr { render } => state.mode = render,
            Operator::BeginText => self.start_line(Matrix::IDENTITY),
            Operator::Tm { a, b, c, d, e, f } => self.start_line(Matrix([a, b, c, d, e, f])),
            Operator::Td { tx, ty } => self.move_line(tx, ty),
            Operator::TD { tx, ty } => {
                state.leading = -ty;
                self.move_line(tx, ty);
            }
            Operator::TStar => self.move_line(0.0, -self.state.leading),
            Operator::Tj { text } => self.show(&[TextElement::String(text)]),
            Operator::TJ { array } => self.show(&array),
            Operator::Quote { text } => {
                self.move_line(0.0, -self.state.leading);
                self.show(&[TextElement::String(text)]);
            }
            Operator::DoubleQuote { word_space, char_space, text } => {
                (state.word_space, state.char_space) = (word_space, char_space);
                self.apply(Operator::Quote { text }, resources)?;
            }
            Operator::BeginMarkedContent { .. } => self.marked_depth += 1,
            Operator::BeginMarkedContentDict { properties, .. } => {
                self.marked_depth += 1;
                let text = properties.as_dict().and_then(|p| p.get("ActualText")?.as_string());
                if let (Some(text), None) = (text, &self.actual_text) {
                    let text = font::clean(&decode_pdf_text_string(text));
                    self.actual_text = Some((text, self.marked_depth));
                }
            }
            Operator::EndMarkedContent => {
                self.actual_text.take_if(|(_, depth)| *depth >= self.marked_depth);
                self.marked_depth = self.marked_depth.saturating_sub(1);
            }
            Operator::SetFillColorSpace { name } => {
                let space = resources.entry(file, "ColorSpace", &name);
                let space = space.as_ref().and_then(|space| file.resolve(space));
                let family = space.as_ref().and_then(|space| space.as_array()?.first()?.as_name());
                state.fill.is_ink = matches!(
                    family,
                    Some("Separation" | "DeviceN" | "Indexed" | "Lab" | "Pattern")
                );
                state.fill.is_white = false;
            }
            Operator::SetExtGState { dict_name } => {
                let settings = resources.entry(file, "ExtGState", &dict_name);
                let settings = settings.as_ref().and_then(|settings| file.resolve(settings));
                if let Some(opacity) = settings.and_then(|s| number(s.as_dict()?.get("ca")?)) {
                    state.fill.is_transparent = opacity < 0.05;
                }
            }
            Operator::Do { name } => {
                let entry = resources.entry(file, "XObject", &name);
                if let Some(reference) = entry.and_then(|entry| entry.as_reference()) {
                    self.draw(reference, Matrix::IDENTITY, Some(resources))?;
                }
            }
            other => {
                state.fill.apply(&other);
                self.paint.apply(&other, state.matrix, state.fill);
            }
        }
        Ok(())
    }

    fn start_line(&mut self, matrix: Matrix) {
        (self.text_matrix, self.line_matrix) = (matrix, matrix);
    }

    fn move_line(&mut self, x: f32, y: f32) {
        self.start_line(Matrix::shift(x, y).then(self.line_matrix));
    }

    fn show(&mut self, elements: &[TextElement]) {
        let state = &self.state;
        let matrix = self.text_matrix.then(state.matrix);
        let [a, b, c, d, ..] = matrix.0;
        let origin = matrix.apply(0.0, state.rise);
        let scale = a.hypot(b).copysign(state.size * state.stretch);
        let (cos, sin) = (a / scale, b / scale);
        let size = state.size.abs() * c.hypot(d) * state.font.as_ref().map_or(1.0, |font| font.em);
        let angle =
            if sin == 0.0 && cos > 0.0 { 0 } else { sin.atan2(cos).to_degrees().round() as i16 };
        let (start, y) = (origin.0 * cos + origin.1 * sin, origin.1 * cos - origin.0 * sin);

        // A figure is often a cropped page, or has tiny labels, and neither is a disguise.
        let is_cropped = self
            .forms
            .iter()
            .any(|(_, cut)| cut.is_some_and(|cut| !cut.is_near(origin, 3.0 * size)));
        let is_tiny = size <= TINY_POINTS && self.forms.is_empty();
        let middle = (origin.0 + 0.25 * size, origin.1 + 0.3 * size);
        let is_blank =
            state.fill.is_transparent || state.fill.is_white && !self.paint.is_coloured_at(middle);
        let is_hidden =
            is_tiny || is_blank && state.mode == 0 || !self.sheet.is_near(origin, 3.0 * size);

        let mut advance = 0.0;
        for element in elements {
            let string = match element {
                TextElement::String(string) => string,
                TextElement::Offset(offset) => {
                    advance -= offset / 1000.0 * state.size * state.stretch;
                    continue;
                }
            };
            let Some(font) = &state.font else {
                // Counted as unmapped, so that the page is judged garbled and not blank.
                let text = &font::UNMAPPED.repeat(string.len());
                self.visible.add(Placed { text, x: start, width: 0.0, y, size, angle });
                continue;
            };
            for glyph in font.glyphs(string) {
                let width = glyph.width * state.size * state.stretch;
                let actual = self.actual_text.as_mut().map(|(text, _)| std::mem::take(text));
                let lines = match state.mode {
                    3 | 7 => &mut self.undrawn,
                    _ if is_hidden => &mut self.hidden,
                    _ if glyph.is_legacy && actual.is_none() => {
                        self.legacy_family = font.legacy_family;
                        &mut self.legacy
                    }
                    _ => &mut self.visible,
                };
                if !is_cropped {
                    let (text, x) =
                        (actual.as_ref().unwrap_or(&glyph.text), start + advance * scale);
                    lines.add(Placed { text, x, width: width * scale, y, size, angle });
                }
                let word_space = if glyph.is_code_32 { state.word_space } else { 0.0 };
                advance += width + (state.char_space + word_space) * state.stretch;
            }
        }
        self.text_matrix = Matrix::shift(advance, 0.0).then(self.text_matrix);
    }

    /// Draws a picture or a form.
    fn draw(
        &mut self,
        reference: ObjectRef,
        place: Matrix,
        outer: Option<&mut Resources>,
    ) -> Result<()> {
        // Asking spares loading a picture's bytes.
        if !self.file.document.is_form_xobject(reference) {
            self.paint.add_picture(self.state.matrix);
            return Ok(());
        }
        if self.forms.len() == DEEPEST_FORM || self.forms.iter().any(|(open, _)| *open == reference)
        {
            return Ok(());
        }
        let form = self.file.document.load_object(reference)?;
        if self.file.get(&form, "Subtype").is_some_and(|kind| kind.as_name() == Some("Image")) {
            self.paint.add_picture(self.state.matrix);
            return Ok(());
        }
        let operators = self.file.stream(&form, reference)?;
        let outside = (self.state.clone(), std::mem::take(&mut self.saved));
        let own = self.file.get(&form, "Matrix").and_then(|own| numbers(&own));
        self.state.matrix =
            own.map_or(Matrix::IDENTITY, Matrix).then(place).then(self.state.matrix);
        let cut = self.file.get(&form, "BBox").and_then(|cut| numbers(&cut));
        self.forms.push((reference, cut.map(|cut| Area::between(cut).through(self.state.matrix))));
        let mut resources = Resources::of(self.file, &form);
        self.run(&operators, outer.filter(|_| resources.all.is_null()).unwrap_or(&mut resources))?;
        self.forms.pop();
        (self.state, self.saved) = outside;
        Ok(())
    }

    /// Answers typed onto a question sheet are annotations, not part of the page.
    fn annotations(&mut self, page: &Object) -> Result<()> {
        let file = self.file;
        let list = file.get(page, "Annots");
        let typed = |entry: &Object| {
            let annotation = file.resolve(entry)?;
            let kind = file.get(&annotation, "Subtype")?;
            matches!(kind.as_name()?, "FreeText" | "Widget").then_some(())?;
            let form = file.get(&annotation, "AP")?.as_dict()?.get("N")?.as_reference()?;
            let form_object = file.document.load_object(form).ok()?;
            let [left, bottom, ..] = numbers::<4>(&*file.get(&form_object, "BBox")?)?;
            let [x, y, ..] = numbers::<4>(&*file.get(&annotation, "Rect")?)?;
            Some((form, Matrix::shift(x - left, y - bottom)))
        };
        for (form, place) in
            list.iter().filter_map(|list| list.as_array()).flatten().filter_map(typed)
        {
            self.state = Self::new(file, self.sheet, false).state;
            self.draw(form, place, None)?;
        }
        Ok(())
    }

    fn finish(mut self) -> Page {
        let pictured = self.paint.pictured / self.sheet.size();
        if pictured > 0.0 && self.undrawn.bytes() > self.visible.bytes() {
            std::mem::swap(&mut self.visible, &mut self.undrawn);
            // What was visible is a stamp on the scan.
            self.undrawn = Lines::default();
        }
        let (lines, marks) = self.visible.finish();
        let angle = f32::from(super::lines::usual_angle(&lines)).to_radians();
        let upright = Matrix([angle.cos(), -angle.sin(), angle.sin(), angle.cos(), 0.0, 0.0]);
        let sheet = self.sheet.through(upright);
        Page {
            lines,
            marks,
            edges: (sheet.bottom, sheet.top),
            hidden: self.hidden.into_text() + &self.undrawn.into_text(),
            legacy: self.legacy.into_text(),
            legacy_family: self.legacy_family,
            pictured,
            curves: self.paint.curves,
            ..Page::default()
        }
    }
}
