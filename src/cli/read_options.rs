//! Flags that say how files are read.

use std::env;

use cribcheck::read::{Options, Worker};

#[derive(clap::Args)]
pub struct ReadOptions {
    /// Read scanned and garbled PDF pages with Tesseract
    #[arg(long)]
    ocr: bool,

    /// The id of the document on standard input, which is named as -
    #[arg(long, value_name = "ID")]
    id: Option<String>,
}

impl ReadOptions {
    /// The caller adds its index and its output to `skip`.
    pub fn options(&self) -> Options {
        let worker = |program| Worker { program, args: vec!["read-worker".into()] };
        Options {
            ocr: self.ocr,
            stdin_id: self.id.clone(),
            worker: env::current_exe().ok().map(worker),
            ..Options::default()
        }
    }
}
