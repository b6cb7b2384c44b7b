//! A safetensors file, mapped. Most of it is the table of word pieces, of which a run reads little.

use std::collections::HashMap;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use serde::Deserialize;
use xxhash_rust::xxh3::Xxh3;

use super::Error;

/// The file is identified by this many bytes in every [`SAMPLE_STRIDE`].
const SAMPLE_BYTES: usize = 4096;
const SAMPLE_STRIDE: usize = 1 << 20;

pub(super) struct Weights {
    path: PathBuf,
    bytes: Mmap,
    data_start: usize,
    tensors: HashMap<String, Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [usize; 2],
}

/// Bytes of the file that are known to be aligned floats.
pub(super) struct Tensor(Range<usize>);

impl Weights {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::file(path))?;
        // SAFETY: downloads are renamed into place, so nothing here changes a file that is mapped.
        #[allow(unsafe_code)]
        let bytes = unsafe { Mmap::map(&file) }.map_err(Error::file(path))?;
        let header = bytes.split_first_chunk().and_then(|(length, rest)| {
            rest.get(..usize::try_from(u64::from_le_bytes(*length)).ok()?)
        });
        let header = header.ok_or_else(|| Error::unusable(path, "it has no header"))?;
        let tensors = serde_json::from_slice(header).map_err(|e| Error::unusable(path, e))?;
        Ok(Self { path: path.to_owned(), data_start: 8 + header.len(), tensors, bytes })
    }

    /// The tensor `name`, which must be of 32-bit floats and have this shape.
    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor, Error> {
        let find = || {
            let entry = self.tensors.get(name).filter(|e| e.dtype == "F32" && e.shape == shape)?;
            let [start, end] = entry.data_offsets.map(|at| at.saturating_add(self.data_start));
            let floats: &[f32] = bytemuck::try_cast_slice(self.bytes.get(start..end)?).ok()?;
            let count = shape.iter().try_fold(1, |count: usize, &side| count.checked_mul(side))?;
            (floats.len() == count).then_some(Tensor(start..end))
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
