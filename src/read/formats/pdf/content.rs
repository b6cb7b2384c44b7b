//! A page's operators, followed through its forms and annotations.

use std::borrow::Cow;
use std::rc::Rc;

use pdf_oxide::Result;
use pdf_oxide::content::{self, Operator, TextElement};
use pdf_oxide::object::{Object, ObjectRef};
use pdf_oxide::optional_content::decode_pdf_text_string;
use rustc_hash::FxHashMap;

use super::Page;
use super::canvas::{Canvas, State};
use super::file::File;
use super::font::{self, Font};
use super::geometry::{Area, Matrix, number, numbers};

/// Past this, pdf_oxide's quick parser skips state that it cannot see to matter.
const QUICKLY_PARSED_BYTES: usize = 256 * 1024;

/// Forms inside one another; honest files have a handful.
const DEEPEST_FORM: usize = 24;

pub(super) fn read_page(file: &File, index: usize) -> Result<Page> {
    let (page, sheet) = file.page(index)?;
    let operators = file.contents(&page)?;
    let read = |is_thorough| -> Result<Canvas> {
        let mut painter = Painter::new(file, sheet, is_thorough);
        painter.run(&operators, &mut Resources::of(file, &page))?;
        painter.annotations(&page)?;
        Ok(painter.canvas)
    };
    // Parsing the drawings too takes five times as long, and few pages need it.
    let canvas = read(false)?;
    Ok(if canvas.depends_on_drawings() { read(true)? } else { canvas }.finish())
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
    canvas: Canvas,
    is_thorough: bool,
    state: State,
    saved: Vec<State>,
    text_matrix: Matrix,
    line_matrix: Matrix,
    /// The forms being drawn.
    forms: Vec<ObjectRef>,
    marked_depth: usize,
    /// The depth of the marked span that gave the canvas its actual text.
    actual_depth: usize,
}

impl<'a> Painter<'a> {
    fn new(file: &'a File, sheet: Area, is_thorough: bool) -> Self {
        Self {
            file,
            canvas: Canvas::new(sheet),
            is_thorough,
            state: State::default(),
            saved: Vec::new(),
            text_matrix: Matrix::IDENTITY,
            line_matrix: Matrix::IDENTITY,
            forms: Vec::new(),
            marked_depth: 0,
            actual_depth: 0,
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
                if let (Some(text), None) = (text, &self.canvas.actual_text) {
                    self.canvas.actual_text = Some(font::clean(&decode_pdf_text_string(text)));
                    self.actual_depth = self.marked_depth;
                }
            }
            Operator::EndMarkedContent => {
                self.canvas.actual_text.take_if(|_| self.actual_depth >= self.marked_depth);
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
                self.canvas.paint.apply(&other, state.matrix, state.fill);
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
        let advance = self.canvas.show(elements, self.text_matrix, &self.state);
        self.text_matrix = Matrix::shift(advance, 0.0).then(self.text_matrix);
    }

    /// Draws a picture or a form.
    fn draw(
        &mut self,
        reference: ObjectRef,
        place: Matrix,
        outer: Option<&mut Resources>,
    ) -> Result<()> {
        if !self.file.may_be_form(reference) {
            self.canvas.paint.add_picture(self.state.matrix);
            return Ok(());
        }
        if self.forms.len() == DEEPEST_FORM || self.forms.contains(&reference) {
            return Ok(());
        }
        let form = self.file.load(reference)?;
        if self.file.get(&form, "Subtype").is_some_and(|kind| kind.as_name() == Some("Image")) {
            self.canvas.paint.add_picture(self.state.matrix);
            return Ok(());
        }
        let operators = self.file.stream(&form, reference)?;
        let outside = (self.state.clone(), std::mem::take(&mut self.saved));
        let own = self.file.get(&form, "Matrix").and_then(|own| numbers(&own));
        self.state.matrix =
            own.map_or(Matrix::IDENTITY, Matrix).then(place).then(self.state.matrix);
        let cut = self.file.get(&form, "BBox").and_then(|cut| numbers(&cut));
        self.state.cut = Some(
            cut.map_or(self.canvas.sheet, |cut| Area::between(cut).through(self.state.matrix)),
        );
        self.forms.push(reference);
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
            let form_object = file.load(form).ok()?;
            let [left, bottom, ..] = numbers::<4>(&*file.get(&form_object, "BBox")?)?;
            let [x, y, ..] = numbers::<4>(&*file.get(&annotation, "Rect")?)?;
            Some((form, Matrix::shift(x - left, y - bottom)))
        };
        for (form, place) in
            list.iter().filter_map(|list| list.as_array()).flatten().filter_map(typed)
        {
            self.state = State::default();
            self.draw(form, place, None)?;
        }
        Ok(())
    }
}
