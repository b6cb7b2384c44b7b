//! The XML that PAN's scorer reads.

use std::io::{self, Write};
use std::path::Path;

use quick_xml::escape::escape;

use super::json::name;
use crate::review::{Findings, Scope};
use crate::text::printable;

pub(super) const PROLOGUE: &[u8] =
    b"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- cribcheck report -->\n";

/// XML allows one root, so several documents in one stream share this one.
pub(super) const OPEN_BATCH: &[u8] = b"<documents>\n";
pub(super) const CLOSE_BATCH: &[u8] = b"</documents>\n";

/// The name that PAN's scorer expects for the file of these findings.
pub fn file_name(findings: &Findings) -> String {
    let stem =
        |id: &str| Path::new(id).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    match &findings.scope {
        Scope::Index { .. } => format!("{}.xml", stem(&findings.document.id)),
        Scope::Source(id) | Scope::Peer { id, .. } => {
            format!("{}-{}.xml", stem(&findings.document.id), stem(id))
        }
    }
}

pub(super) fn entry(out: &mut Vec<u8>, findings: &Findings) -> io::Result<()> {
    write!(out, "<document reference=\"{}\"", reference(&findings.document.id))?;
    if let Scope::Index { path, documents, .. } = &findings.scope {
        let path = escape(printable(path));
        write!(out, " index=\"{path}\" index_documents=\"{documents}\" web_searched=\"false\"")?;
    }
    writeln!(out, ">")?;
    for found in &findings.matches {
        let (here, there) = (found.place.chars, found.source_place.chars);
        write!(
            out,
            "<feature name=\"detected-plagiarism\" this_offset=\"{}\" this_length=\"{}\" \
             source_reference=\"{}\" source_offset=\"{}\" source_length=\"{}\"",
            here.start,
            here.len(),
            reference(&findings.source(found).id),
            there.start,
            there.len(),
        )?;
        if let Some(reason) = found.excluded {
            write!(out, " excluded=\"{}\"", name(reason))?;
        }
        writeln!(out, "/>")?;
    }
    writeln!(out, "</document>")
}

/// PAN names a document by its file name.
fn reference(id: &str) -> String {
    escape(printable(id.rsplit(['/', '\\']).next().unwrap_or(id))).into_owned()
}
