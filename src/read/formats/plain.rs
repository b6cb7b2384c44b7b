//! Plain text in any encoding.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::read::Error;

/// Bytes that the detector sees past the first that is not UTF-8. It is slow, and sure long before.
const DETECTED_BYTES: usize = 1 << 20;

/// How much of a file is searched for control characters.
const SAMPLE_BYTES: usize = 8192;

/// Text has stray control characters; one byte in this many, or more, is noise.
const NOISY_SHARE: usize = 16;

/// Noise that is valid UTF-8 is still read, up to one byte in this many.
const BINARY_SHARE: usize = 4;

/// `bytes` as text, without a leading byte order mark and with line ends as they are.
pub(in crate::read) fn decode(bytes: Vec<u8>) -> Result<String, Error> {
    let text = match Encoding::for_bom(&bytes) {
        Some(_) => UTF_8.decode(&bytes).0.into_owned(),
        None => String::from_utf8(bytes)
            .or_else(|error| detect(error.as_bytes(), error.utf8_error().valid_up_to()))?,
    };
    // Tabs count here, since every other byte of Devanagari in UTF-16 is one.
    if holds(text.as_bytes(), BINARY_SHARE, b'\t')
        && (is_noisy(text.as_bytes()) || text.contains('\0'))
    {
        return Err(binary());
    }
    Ok(text)
}

/// Whether `bytes` have more control characters than strays account for.
pub(super) fn is_noisy(bytes: &[u8]) -> bool {
    holds(bytes, NOISY_SHARE, 8)
}

fn detect(bytes: &[u8], first_invalid: usize) -> Result<String, Error> {
    if is_noisy(bytes) {
        return Err(binary());
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(first_invalid + DETECTED_BYTES)], false);
    Ok(detector.guess(None, Utf8Detection::Allow).decode(bytes).0.into_owned())
}

/// Whether one byte in `share` is at most `highest`, or a control character past the line ends.
fn holds(bytes: &[u8], share: usize, highest: u8) -> bool {
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let count: u16 = sample.iter().map(|&b| u16::from(b <= highest || matches!(b, 14..=31))).sum();
    count > 3 && usize::from(count) * share >= sample.len()
}

fn binary() -> Error {
    Error::Unsupported("it is binary data, not text; if it is UTF-16, save it as UTF-8".into())
}
