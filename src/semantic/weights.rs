//! A safetensors file, mapped. Most of it is the table of word pieces, of which a run reads little.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};
use xxhash_rust::xxh3::Xxh3;

use super::Error;

/// The file is identified by this many bytes in every [`SAMPLE_STRIDE`].
const SAMPLE_BYTES: usize = 4096;
const SAMPLE_STRIDE: usize = 1 << 20;

pub(super) struct Weights {
    path: PathBuf,
    bytes: Mmap,
    data_start: usize,
    tensors: Metadata,
}

/// Bytes of the file that are known to be aligned floats.
pub(super) struct Tensor(Range<usize>);

impl Weights {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::file(path))?;
        // SAFETY: downloads are renamed into place, so nothing here changes a file that is mapped.
        #[allow(unsafe_code)]
        let bytes = unsafe { Mmap::map(&file) }.map_err(Error::file(path))?;
        let (header, tensors) =
            SafeTensors::read_metadata(&bytes).map_err(|error| Error::unusable(path, error))?;
        Ok(Self { path: path.to_owned(), data_start: size_of::<u64>() + header, tensors, bytes })
    }

    /// The tensor `name`, which must be of 32-bit floats and have this shape.
    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor, Error> {
        let find = || {
            let info = self.tensors.info(name)?;
            let bytes =
                self.data_start + info.data_offsets.0..self.data_start + info.data_offsets.1;
            let is_aligned = bytemuck::try_cast_slice::<_, f32>(&self.bytes[bytes.clone()]).is_ok();
            (is_aligned && info.dtype == Dtype::F32 && info.shape == shape).then_some(Tensor(bytes))
        };
        let lack = || format!("it lacks {name}, as 32-bit floats of shape {shape:?}");
        find().ok_or_else(|| Error::unusable(&self.path, lack()))
    }

    pub fn floats(&self, tensor: &Tensor) -> &[f32] {
        bytemuck::cast_slice(&self.bytes[tensor.0.clone()])
    }

    /// Enough of the file to tell one training from another.
    pub fn sample_into(&self, hasher: &mut Xxh3) {
        for stretch in self.bytes[self.data_start..].chunks(SAMPLE_STRIDE) {
            hasher.update(&stretch[..stretch.len().min(SAMPLE_BYTES)]);
        }
    }
}
