//! The `--index` flag.
