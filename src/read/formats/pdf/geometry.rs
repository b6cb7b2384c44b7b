//! Transforms and boxes, in points.

use pdf_oxide::object::Object;

/// PDF's `[a b c d e f]`.
#[derive(Clone, Copy)]
pub(super) struct Matrix(pub [f32; 6]);

#[derive(Clone, Copy)]
pub(super) struct Area {
    pub left: f32,
    pub bottom: f32,
    pub right: f32,
    pub top: f32,
}

impl Matrix {
    pub(super) const IDENTITY: Self = Self::shift(0.0, 0.0);

    pub(super) const fn shift(x: f32, y: f32) -> Self {
        Self([1.0, 0.0, 0.0, 1.0, x, y])
    }

    /// This transform, followed by `outer`.
    pub(super) fn then(self, outer: Self) -> Self {
        let [a, b, c, d, e, f] = self.0;
        let [p, q, r, s, ..] = outer.0;
        let (e, f) = outer.apply(e, f);
        Self([a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, e, f])
    }

    pub(super) fn apply(self, x: f32, y: f32) -> (f32, f32) {
        let [a, b, c, d, e, f] = self.0;
        (a * x + c * y + e, b * x + d * y + f)
    }
}

impl Area {
    pub(super) const NONE: Self =
        Self { left: f32::MAX, bottom: f32::MAX, right: f32::MIN, top: f32::MIN };

    pub(super) fn between([left, bottom, right, top]: [f32; 4]) -> Self {
        Self::NONE.with((left, bottom)).with((right, top))
    }

    pub(super) fn with(self, (x, y): (f32, f32)) -> Self {
        let Self { left, bottom, right, top } = self;
        Self { left: left.min(x), bottom: bottom.min(y), right: right.max(x), top: top.max(y) }
    }

    pub(super) fn corners(self) -> [(f32, f32); 4] {
        let Self { left, bottom, right, top } = self;
        [(left, bottom), (left, top), (right, bottom), (right, top)]
    }

    pub(super) fn through(self, matrix: Matrix) -> Self {
        self.corners().into_iter().fold(Self::NONE, |area, (x, y)| area.with(matrix.apply(x, y)))
    }

    pub(super) fn is_near(self, (x, y): (f32, f32), slack: f32) -> bool {
        (self.left - slack..=self.right + slack).contains(&x)
            && (self.bottom - slack..=self.top + slack).contains(&y)
    }

    pub(super) fn size(self) -> f32 {
        (self.right - self.left) * (self.top - self.bottom)
    }
}

pub(super) fn number(object: &Object) -> Option<f32> {
    object.as_real().map(|real| real as f32).or(object.as_integer().map(|whole| whole as f32))
}

pub(super) fn numbers<const N: usize>(array: &Object) -> Option<[f32; N]> {
    array.as_array()?.iter().filter_map(number).collect::<Vec<_>>().try_into().ok()
}
