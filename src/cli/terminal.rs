//! Messages on stderr.

use std::fmt::Display;
use std::io::{self, Write};

use cribcheck::text::printable;

/// Tells the user something that is not a result.
pub fn note(message: impl Display) {
    // With stderr closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

/// Names a failure.
pub fn error(message: impl Display) {
    note(format_args!("error: {message}"));
}
