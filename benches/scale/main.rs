//! Measures ingest, rebuild and query at scale.

fn main() {}
