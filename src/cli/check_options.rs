//! Flags that `query`, `compare` and `cohort` share.
