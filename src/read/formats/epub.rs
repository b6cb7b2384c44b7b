//! EPUB books: web pages, in the order of the spine.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use super::package::{BOOK_PART, Package};
use super::{html, xml};
use crate::read::Error;

const FORMAT: &str = "EPUB";

pub(super) fn read(package: &mut Package, draft: &mut Draft) -> Result<(), Error> {
    let root = attributes(&package.part(BOOK_PART)?, "rootfile", "full-path")?.into_iter().next();
    let root = root.ok_or_else(|| Error::damaged(FORMAT, "it names no list of contents"))?;
    // Fonts are often encrypted in books that are free to read.
    let ciphers = package.optional("META-INF/encryption.xml")?.unwrap_or_default();
    let locked: FxHashSet<String> =
        attributes(&ciphers, "CipherReference", "URI")?.iter().map(|uri| join("", uri)).collect();

    let contents = package.part(&root)?;
    let contents = xml::parse(&contents, FORMAT)?;
    let items = contents.all("item").into_iter();
    let mut parts: FxHashMap<_, _> =
        items.filter_map(|item| Some((item.attribute("id")?, item.attribute("href")?))).collect();
    for entry in contents.all("itemref") {
        let Some(address) = entry.attribute("idref").and_then(|id| parts.remove(&id)) else {
            continue;
        };
        let name = join(&root, &address);
        if locked.contains(&name) {
            return Err(Error::Locked);
        }
        match package.optional(&name)? {
            Some(page) => {
                let sheet = |address: &str| package.part(&join(&name, address)).ok();
                html::read(&close_empty_tags(&page), sheet, draft);
            }
            None => draft.add_problem("Some of its chapters are missing from the file."),
        }
    }
    Ok(())
}

fn attributes(part: &str, element: &str, name: &str) -> Result<Vec<String>, Error> {
    let part = xml::parse(part, FORMAT)?;
    Ok(part.all(element).iter().filter_map(|found| Some(found.attribute(name)?.into())).collect())
}

/// The name of the part that `address` points to from the part called `from`.
fn join(from: &str, address: &str) -> String {
    let address = address.split('#').next().unwrap_or(address);
    let address = percent_encoding::percent_decode_str(address).decode_utf8_lossy();
    let mut path: Vec<&str> = from.split('/').collect();
    path.pop();
    for step in address.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            _ => path.push(step),
        }
    }
    path.join("/")
}

/// An HTML parser takes XML's `<title/>` to open a title that swallows the chapter.
fn close_empty_tags(page: &str) -> String {
    let mut closed = String::with_capacity(page.len());
    for piece in page.split_inclusive("/>") {
        closed.push_str(piece);
        let tag = piece.strip_suffix("/>").and_then(|piece| piece.rsplit_once('<'));
        let name = tag.and_then(|(_, tag)| tag.split(char::is_whitespace).next());
        if let Some(name) = name.filter(|&name| name != "br" && !name.contains('>')) {
            closed.extend(["</", name, ">"]);
        }
    }
    closed
}
