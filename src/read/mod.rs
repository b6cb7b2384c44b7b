//! Bytes into text.
//!
//! [`inputs`] finds the documents in files, folders, archives and JSON Lines. It opens none of
//! them, so the costly step, [`Input::read`], can run on any thread.
//!
//! ```
//! use cribcheck::read::{Input, Options};
//!
//! let input = Input::from_bytes("essay.txt", b"Un caf\xe9 cr\xe8me".to_vec(), &Options::default());
//! assert_eq!(input.read()?.text, "Un café crème");
//! # Ok::<(), cribcheck::read::Failure>(())
//! ```

mod disguise;
mod document;
mod error;
mod find;
mod formats;
mod input;
mod isolate;
mod legibility;
mod ocr;
mod options;
mod own_report;
mod process;

pub use document::{Document, Reading};
pub use error::{Error, Failure};
pub use find::{Inputs, id_of, inputs, inputs_in, one, total_size};
pub use input::{Input, Metadata};
pub use isolate::run_worker;
pub use options::{Limits, Options, Worker};
pub use own_report::is_own_report;
