//! A plagiarism search engine: which passages of a document came from where, even when reworded.
//!
//! An [`Engine`](engine::Engine) stands for an index. A [`Checker`](engine::check::Checker) checks a
//! document against it and gives [`Findings`](review::Findings), which [`report`] can print;
//! `examples/check_essay.rs` shows the whole path. Two texts can be compared without any of that:
//!
//! ```
//! use cribcheck::detect::{Detector, Kind, Settings};
//! use cribcheck::lexicon::Lexicon;
//! use cribcheck::text::Text;
//!
//! let sentence = "Each tide leaves a layer of silt on the marsh, thinner than a sheet of paper.";
//! let essay = Text::new(format!("Our town needs a plan. {sentence}"));
//! let source = Text::new(format!("{sentence} Roots then bind it."));
//!
//! let (lexicon, settings) = (Lexicon::builtin(), Settings::default());
//! let passages = Detector::new(&essay, &lexicon, &settings).passages(&source);
//! assert_eq!(passages[0].kind, Kind::Verbatim);
//! assert_eq!(&essay.as_str()[essay.extent(passages[0].here).range()], sentence);
//! ```

pub mod detect;
pub mod engine;
pub mod evaluate;
pub mod index;
pub mod lexicon;
pub mod read;
pub mod report;
pub mod review;
pub mod semantic;
pub mod serve;
pub mod text;
