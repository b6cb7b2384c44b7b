//! The little linear algebra that the model needs.

/// A matrix within a slice.
#[derive(Clone, Copy)]
pub(super) struct Matrix<'a> {
    values: &'a [f32],
    shape: [usize; 2],
    strides: [usize; 2],
}

impl<'a> Matrix<'a> {
    /// All of `values`, in rows of `width`.
    pub fn new(values: &'a [f32], width: usize) -> Self {
        Self { values, shape: [values.len() / width, width], strides: [width, 1] }
    }

    /// `count` of its columns, from `first`.
    pub fn columns(self, first: usize, count: usize) -> Self {
        let values = &self.values[first * self.strides[1]..];
        Self { values, shape: [self.shape[0], count], ..self }
    }

    pub fn transposed(self) -> Self {
        let swapped = |[a, b]: [usize; 2]| [b, a];
        Self { shape: swapped(self.shape), strides: swapped(self.strides), ..self }
    }

    pub fn times(self, other: Self) -> Vec<f32> {
        let mut product = vec![0.0; self.shape[0] * other.shape[1]];
        self.add_product(other, &mut product, other.shape[1]);
        product
    }

    /// Adds its product with `other` to the matrix in `sums`, whose rows are `stride` apart.
    pub fn add_product(self, other: Self, sums: &mut [f32], stride: usize) {
        let ([rows, depth], columns) = (self.shape, other.shape[1]);
        if rows == 0 || depth == 0 || columns == 0 {
            return;
        }
        let output = Matrix { values: sums, shape: [rows, columns], strides: [stride, 1] };
        assert!(depth == other.shape[0] && columns <= stride);
        assert!(self.fits() && other.fits() && output.fits());
        let [a, b] = [self, other].map(|matrix| matrix.strides.map(|stride| stride as isize));
        // SAFETY: each matrix lies within its slice, and the rows of the output do not overlap.
        #[allow(unsafe_code)]
        unsafe {
            let (left, right, sums) =
                (self.values.as_ptr(), other.values.as_ptr(), sums.as_mut_ptr());
            #[rustfmt::skip]
            matrixmultiply::sgemm(
                rows, depth, columns, 1.0, left, a[0], a[1], right, b[0], b[1],
                1.0, sums, stride as isize, 1,
            );
        }
    }

    fn fits(&self) -> bool {
        let [rows, columns] = self.shape;
        (rows - 1) * self.strides[0] + (columns - 1) * self.strides[1] < self.values.len()
    }
}

/// Sums in eight lanes, which the compiler turns into vector instructions.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        lanes = std::array::from_fn(|at| lanes[at] + a[at] * b[at]);
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

pub(crate) fn add_scaled(sums: &mut [f32], values: &[f32], scale: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

pub(super) fn length(vector: &[f32]) -> f32 {
    dot(vector, vector).sqrt().max(1e-12)
}

pub(crate) fn make_unit(vector: &mut [f32]) {
    let scale = length(vector).recip();
    vector.iter_mut().for_each(|value| *value *= scale);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn multiplies_transposes_and_parts() {
        let matrix = Matrix::new(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 3);
        assert_eq!(matrix.times(matrix.transposed()), [14.0, 32.0, 32.0, 77.0]);
        let right = matrix.columns(1, 2);
        assert_eq!(right.times(right), [19.0, 24.0, 40.0, 51.0]);
    }
}
