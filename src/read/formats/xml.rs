//! XML as a small tree. Prefixes are dropped, and entities that a file defines are not expanded.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::read::Error;

/// Elements, groups or macros inside one another. Readers recurse this deep, and no deeper.
pub(super) const DEEPEST: usize = 200;

pub(super) fn too_deep() -> Error {
    Error::Limit(format!("its markup is nested past the limit of {DEEPEST} deep"))
}

pub(super) struct Element<'a> {
    tag: BytesStart<'a>,
    pub children: Vec<Node<'a>>,
}

pub(super) enum Node<'a> {
    Element(Element<'a>),
    Text(Cow<'a, str>),
}

/// A nameless element that holds the root of `xml`, a part of a file in `format`.
pub(super) fn parse<'a>(xml: &'a str, format: &str) -> Result<Element<'a>, Error> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut current = Element { tag: BytesStart::new(""), children: Vec::new() };
    let mut ancestors = Vec::new();
    loop {
        let node = match reader.read_event().map_err(|cause| Error::damaged(format, cause))? {
            Event::Start(_) if ancestors.len() == DEEPEST => return Err(too_deep()),
            Event::Start(tag) => {
                let child = Element { tag, children: Vec::new() };
                ancestors.push(std::mem::replace(&mut current, child));
                continue;
            }
            Event::End(_) => {
                let Some(parent) = ancestors.pop() else { continue };
                current.children.shrink_to_fit();
                Node::Element(std::mem::replace(&mut current, parent))
            }
            Event::Text(text) => Node::Text(text.into_inner()),
            Event::CData(text) => Node::Text(text.into_inner()),
            Event::GeneralRef(name) => Node::Text(match name.resolve_char_ref() {
                Ok(Some(c)) => c.to_string().into(),
                _ => quick_xml::escape::resolve_xml_entity(&name).unwrap_or(" ").into(),
            }),
            Event::Eof if ancestors.is_empty() => return Ok(current),
            Event::Eof => return Err(Error::damaged(format, "its XML ends early")),
            _ => continue,
        };
        current.children.push(node);
    }
}

impl<'a> Element<'a> {
    pub(super) fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    pub(super) fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.tag.attributes();
        let mut attributes = attributes.with_checks(false).map_while(Result::ok);
        let found = attributes.find(|found| found.key.local_name().into_inner() == name)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    pub(super) fn elements(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|node| match node {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    pub(super) fn child(&self, name: &str) -> Option<&Self> {
        self.elements().find(|element| element.name() == name)
    }

    /// The outermost elements called `name` below this one, in order.
    pub(super) fn all(&self, name: &str) -> Vec<&Self> {
        let mut found = Vec::new();
        for element in self.elements() {
            if element.name() == name {
                found.push(element);
            } else {
                found.append(&mut element.all(name));
            }
        }
        found
    }

    /// The text directly inside this element.
    pub(super) fn text(&self) -> String {
        let texts = self.children.iter().filter_map(|node| match node {
            Node::Text(text) => Some(text.as_ref()),
            Node::Element(_) => None,
        });
        texts.collect()
    }
}
