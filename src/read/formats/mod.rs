//! One file a format.

pub(super) mod package;
pub(super) mod plain;

use super::{Document, Error, Limits, Options};

pub(super) fn read(_name: &str, bytes: Vec<u8>, options: &Options) -> Result<Document, Error> {
    read_text(plain::decode(bytes)?, &options.limits)
}

pub(super) fn read_text(mut text: String, limits: &Limits) -> Result<Document, Error> {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.len() as u64 > limits.text_bytes {
        return Err(Error::too_large("its text", limits.text_bytes));
    }
    if !text.contains(char::is_alphanumeric) {
        return Err(Error::Empty);
    }
    Ok(Document::plain(text))
}
