//! Marathi stems, stop words and abbreviations.
