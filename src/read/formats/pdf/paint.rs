//! What is painted on a page besides text, which decides whether white text can be seen.

use pdf_oxide::content::Operator;

use super::geometry::{Area, Matrix};
use crate::read::formats::style::Colour;

/// Painted areas that are remembered. A page with more is taken to be covered.
const MOST_AREAS: usize = 2000;

/// The colour that shapes and glyphs are filled with.
#[derive(Clone, Copy, Default)]
pub(super) struct Fill {
    pub is_white: bool,
    pub is_transparent: bool,
    /// Whether one component means an amount of ink, or an index, and not a grey.
    pub is_ink: bool,
}

pub(super) struct Paint {
    path: Area,
    coloured: Vec<Area>,
    /// The summed area of all pictures.
    pub pictured: f32,
    pub curves: usize,
}

impl Fill {
    /// Takes the colour that `operator` sets, if it sets one.
    pub(super) fn apply(&mut self, operator: &Operator) {
        let components = match operator {
            Operator::SetFillGray { gray } => &[*gray; 3][..],
            Operator::SetFillRgb { r, g, b } => &[*r, *g, *b],
            Operator::SetFillCmyk { c, m, y, k } => &[*c, *m, *y, *k],
            Operator::SetFillColor { .. } | Operator::SetFillColorN { .. } if self.is_ink => &[],
            Operator::SetFillColor { components } | Operator::SetFillColorN { components, .. } => {
                components
            }
            _ => return,
        };
        let rgb = match *components {
            [grey] => [grey; 3],
            [r, g, b] => [r, g, b],
            [c, m, y, k] => [c, m, y].map(|ink| 1.0 - ink - k),
            _ => [0.0; 3],
        };
        self.is_white =
            Colour::Rgb(rgb.map(|part| (part * 255.0) as u8)).vanishes_on(Colour::WHITE);
    }
}

impl Paint {
    pub(super) fn new() -> Self {
        Self { path: Area::NONE, coloured: Vec::new(), pictured: 0.0, curves: 0 }
    }

    /// Follows `operator`, if it builds or fills a path.
    pub(super) fn apply(&mut self, operator: &Operator, matrix: Matrix, fill: Fill) {
        use Operator as Op;
        match *operator {
            Op::MoveTo { x, y } | Op::LineTo { x, y } => self.path = self.path.with((x, y)),
            Op::CurveTo { x3, y3, .. }
            | Op::CurveToV { x3, y3, .. }
            | Op::CurveToY { x3, y3, .. } => {
                self.curves += 1;
                self.path = self.path.with((x3, y3));
            }
            Op::Rectangle { x, y, width, height } => {
                self.path = self.path.with((x, y)).with((x + width, y + height));
            }
            Op::Fill
            | Op::FillEvenOdd
            | Op::FillStroke
            | Op::FillStrokeEvenOdd
            | Op::CloseFillStroke
            | Op::CloseFillStrokeEvenOdd => {
                let path = std::mem::replace(&mut self.path, Area::NONE);
                if !fill.is_white && path.left <= path.right {
                    self.cover(path.through(matrix));
                }
            }
            Op::Stroke | Op::CloseAndStroke | Op::EndPath => self.path = Area::NONE,
            Op::PaintShading { .. } => self.cover(Area::between([-1e6, -1e6, 1e6, 1e6])),
            Op::InlineImage { .. } => self.add_picture(matrix),
            _ => {}
        }
    }

    pub(super) fn add_picture(&mut self, matrix: Matrix) {
        let area = Area::between([0.0, 0.0, 1.0, 1.0]).through(matrix);
        self.pictured += area.size();
        self.cover(area);
    }

    pub(super) fn is_coloured_at(&self, point: (f32, f32)) -> bool {
        self.coloured.len() == MOST_AREAS
            || self.coloured.iter().any(|area| area.is_near(point, 0.0))
    }

    fn cover(&mut self, area: Area) {
        if self.coloured.len() < MOST_AREAS {
            self.coloured.push(area);
        }
    }
}
