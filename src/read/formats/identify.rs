//! Which format a file is in. Its first bytes decide where they can, since names are often wrong.

use memchr::memmem;

use super::Format;
use crate::read::Error;

/// Bytes in which a signature may follow something else.
const HEAD_BYTES: usize = 1024;

const PICTURE: &str = "it is a picture; put it in a PDF, and read that with --ocr";
const ARCHIVE: &str = "it is an archive of a kind that is not read; unpack it, or use ZIP";

const UNSUPPORTED: [(&[u8], &str); 12] = [
    (b"\x89PNG", PICTURE),
    (b"\xff\xd8\xff", PICTURE),
    (b"GIF87a", PICTURE),
    (b"GIF89a", PICTURE),
    (b"II*\0", PICTURE),
    (b"MM\0*", PICTURE),
    (b"\x1f\x8b", ARCHIVE),
    (b"7z\xbc\xaf", ARCHIVE),
    (b"Rar!\x1a", ARCHIVE),
    (b"\xfd7zXZ", ARCHIVE),
    (b"\x28\xb5\x2f\xfd", ARCHIVE),
    (b"%!PS", "it is PostScript; convert it to PDF"),
];

/// The format of the file called `name`; `None` for plain text.
pub(super) fn format(name: &str, bytes: &[u8]) -> Result<Option<Format>, Error> {
    if bytes.is_empty() {
        return Err(Error::Empty);
    }
    if let Some((_, cause)) = UNSUPPORTED.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(Error::Unsupported((*cause).into()));
    }
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(compound_file(bytes));
    }
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head).trim_ascii_start();
    let has = |part: &str| memmem::find(head, part.as_bytes()).is_some();
    let starts = |start: &str| {
        head.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes()))
    };
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let extension = extension.to_ascii_lowercase();
    Ok(Some(match extension.as_str() {
        _ if starts("%PDF-") => Format::Pdf,
        _ if starts("PK\x03\x04") || starts("PK\x05\x06") => Format::Package,
        _ if starts("{\\rtf") => Format::Rtf,
        "txt" | "text" => return Ok(None),
        "pdf" if has("%PDF-") => Format::Pdf,
        "pdf" | "docx" | "odt" | "epub" => {
            let format = extension.to_ascii_uppercase();
            return Err(Error::damaged(&format, "it does not start as one does"));
        }
        "html" | "htm" | "xhtml" => Format::Html,
        "md" | "markdown" => Format::Markdown,
        "tex" | "ltx" | "latex" => Format::Latex,
        _ if starts("<?xml") && has("<office:document") => Format::FlatOdt,
        _ if starts("<!doctype html") || starts("<") && (has("<html") || has("<HTML")) => {
            Format::Html
        }
        _ if starts("\\documentclass") || starts("%") && has("\n\\documentclass") => Format::Latex,
        _ => return Ok(None),
    }))
}

/// Old Office files and encrypted new ones share a container.
fn compound_file(bytes: &[u8]) -> Error {
    let stream: Vec<u8> = "EncryptedPackage".bytes().flat_map(|byte| [byte, 0]).collect();
    match memmem::find(bytes, &stream) {
        Some(_) => Error::Locked,
        None => Error::Unsupported("it is an Office 97-2003 file; save it as DOCX or PDF".into()),
    }
}
