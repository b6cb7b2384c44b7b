//! A plagiarism search engine: which passages of a document came from where, even when reworded.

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
