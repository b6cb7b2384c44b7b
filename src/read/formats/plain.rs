//! Plain text in any encoding.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::read::Error;

/// How much of a file is searched for control characters.
const SAMPLE_BYTES: usize = 8192;

/// Text has stray control characters; one byte in this many, or more, is binary data.
const BINARY_SHARE: usize = 16;

/// `bytes` as text, without a leading byte order mark and with line ends as they are.
pub(in crate::read) fn decode(bytes: Vec<u8>) -> Result<String, Error> {
    if Encoding::for_bom(&bytes).is_some() {
        return Ok(UTF_8.decode(&bytes).0.into_owned());
    }
    refuse_binary(&bytes)?;
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(error.as_bytes(), true);
        detector.guess(None, Utf8Detection::Allow).decode(error.as_bytes()).0.into_owned()
    }))
}

fn refuse_binary(bytes: &[u8]) -> Result<(), Error> {
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let controls = sample.iter().filter(|byte| matches!(byte, 0..=8 | 14..=31)).count();
    if controls > 3 && controls * BINARY_SHARE >= sample.len() {
        return Err(Error::Unsupported("it is binary data, not text".into()));
    }
    Ok(())
}
