//! Passages into findings: exclusions, the best source, the percentage and flags.
