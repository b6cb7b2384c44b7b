//! PAN's measures of detected passages against labelled ones.
