//! Checking documents: against an index, against one source, or against each other.
