//! Plain text in any encoding.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::read::Error;

/// Bytes that the detector sees past the first that is not UTF-8. It is slow, and sure long before.
const DETECTED_BYTES: usize = 1 << 20;

/// How much of a file is searched for control characters.
const SAMPLE_BYTES: usize = 8192;

/// Text has stray control characters; one byte in this many, or more, is binary data.
const BINARY_SHARE: usize = 16;

/// `bytes` as text, without a leading byte order mark and with line ends as they are.
pub(in crate::read) fn decode(bytes: Vec<u8>) -> Result<String, Error> {
    if Encoding::for_bom(&bytes).is_some() {
        let text = UTF_8.decode(&bytes).0.into_owned();
        return refuse_binary(text.as_bytes()).map(|()| text);
    }
    refuse_binary(&bytes)?;
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| {
        let bytes = error.as_bytes();
        let seen = bytes.len().min(error.utf8_error().valid_up_to() + DETECTED_BYTES);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes[..seen], false);
        detector.guess(None, Utf8Detection::Allow).decode(bytes).0.into_owned()
    }))
}

fn refuse_binary(bytes: &[u8]) -> Result<(), Error> {
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let controls: u16 = sample.iter().map(|byte| u16::from(matches!(byte, 0..=8 | 14..=31))).sum();
    if controls > 3 && usize::from(controls) * BINARY_SHARE >= sample.len() {
        let cause = "it is binary data, not text; if it is UTF-16 or UTF-32, save it as UTF-8";
        return Err(Error::Unsupported(cause.into()));
    }
    Ok(())
}
