//! Reports that cribcheck wrote, which would otherwise match the essays that they quote.
//!
//! Anyone can imitate a marker, so it counts only at the very start of a file met while walking a
//! folder: never in a file named outright or in an archive, and the file is always named.

use super::Error;

/// How a report starts, in each format.
const MARKERS: [&str; 5] = [
    "<!DOCTYPE html>\n<!-- cribcheck report -->",
    "{\"generator\":\"cribcheck",
    "cribcheck report",
    "document,similarity,",
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- cribcheck report -->",
];

/// Whether a file starts as cribcheck's reports do.
pub fn is_own_report(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    MARKERS.iter().any(|marker| bytes.starts_with(marker.as_bytes()))
}

pub(super) fn refuse(bytes: &[u8]) -> Result<(), Error> {
    if is_own_report(bytes) {
        let reason = "it starts like a cribcheck report; name the file itself to have it read";
        return Err(Error::PassedOver(reason.into()));
    }
    Ok(())
}
