//! How to read.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Error;

pub(super) const MB: u64 = 1_000_000;

/// How to find and read documents.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Read scanned and garbled PDF pages with Tesseract.
    pub ocr: bool,
    /// The sizes past which a file is refused.
    pub limits: Limits,
    /// Files and folders that a walk leaves out in silence, such as the index and the output.
    pub skip: Vec<PathBuf>,
    /// The id of the document on standard input; `-` if there is none.
    pub stdin_id: Option<String>,
    /// The program in which formats other than plain text are parsed. Without one they are parsed
    /// on a thread: a panic or a hang still costs one file, but memory is not capped.
    pub worker: Option<Worker>,
}

/// The command that starts a parsing process.
#[derive(Clone, Debug)]
pub struct Worker {
    /// The executable.
    pub program: PathBuf,
    /// The arguments that make it call [`run_worker`](super::run_worker).
    pub args: Vec<OsString>,
}

/// The sizes past which a file is refused. The defaults are far above a large thesis.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// Bytes in one document's file. Archives and JSON Lines are streamed, and may be larger.
    pub file_bytes: u64,
    /// Bytes of UTF-8 in one document's text. At most 4 GB, since offsets are 32 bits wide.
    pub text_bytes: u64,
    /// Bytes that any archive may expand to, with the archives inside it.
    pub archive_bytes: u64,
    /// How many times its own size a larger archive may expand to.
    pub archive_ratio: u64,
    /// Archives inside one another, the outermost included.
    pub archive_depth: u32,
    /// Time for parsing one document.
    pub parse_time: Duration,
    /// Time for each step in the OCR of one page.
    pub ocr_time: Duration,
    /// Bytes of memory for a parsing process.
    pub parse_memory: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 500 * MB,
            text_bytes: 64 * MB,
            archive_bytes: 500 * MB,
            archive_ratio: 20,
            archive_depth: 4,
            parse_time: Duration::from_secs(50),
            ocr_time: Duration::from_secs(300),
            parse_memory: 1500 * MB,
        }
    }
}

impl Limits {
    pub(super) fn expansion_of(&self, archive_size: u64) -> u64 {
        self.archive_bytes.max(archive_size.saturating_mul(self.archive_ratio))
    }

    pub(super) fn out_of_memory(&self) -> Error {
        Error::too_large("the memory needed to parse it", self.parse_memory)
    }
}
