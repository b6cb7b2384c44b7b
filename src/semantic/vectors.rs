//! Vectors that are kept as slices.

use ndarray::{ArrayView2, aview_mut1, aview1};

pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    aview1(a).dot(&aview1(b))
}

pub(crate) fn add_scaled(sums: &mut [f32], values: &[f32], scale: f32) {
    aview_mut1(sums).scaled_add(scale, &aview1(values));
}

pub(super) fn length(vector: &[f32]) -> f32 {
    dot(vector, vector).sqrt().max(1e-12)
}

pub(crate) fn make_unit(vector: &mut [f32]) {
    let scale = length(vector).recip();
    vector.iter_mut().for_each(|value| *value *= scale);
}

/// Vectors of one width, laid end to end, as the rows of a matrix.
pub(super) fn rows(vectors: &[f32], width: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((vectors.len() / width, width), vectors).expect("the rows fit")
}
