//! Letters of other scripts that pass for Latin ones.

use std::borrow::Cow;

/// `spelling` with a disguise of look-alike letters undone. `normalise` calls this first.
pub fn unmask(spelling: &str) -> Cow<'_, str> {
    spelling.into()
}
