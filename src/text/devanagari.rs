//! One spelling for Devanagari words that look the same.
