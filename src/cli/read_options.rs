//! Flags that say how files are read.
