//! OpenDocument text. Headers, footers, comments and deleted revisions are left out.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::css;
use super::draft::{Draft, Gap};
use super::package::{OPEN_DOCUMENT_PART, Package};
use super::style::{Colour, NamedStyles, Style};
use super::xml::{self, Element, Node};
use crate::read::Error;

const FORMAT: &str = "ODT";

pub(super) fn read(package: &mut Package, draft: &mut Draft) -> Result<(), Error> {
    if package.part(OPEN_DOCUMENT_PART)?.contains("encryption-data") {
        return Err(Error::Locked);
    }
    let meta = package.optional("meta.xml")?.unwrap_or_default();
    let styles = package.optional("styles.xml")?.unwrap_or_default();
    read_parts(&[&meta, &styles, &package.part("content.xml")?], draft)
}

/// The variant that is one XML file.
pub(super) fn read_flat(document: &str, draft: &mut Draft) -> Result<(), Error> {
    read_parts(&[document], draft)
}

fn read_parts(parts: &[&str], draft: &mut Draft) -> Result<(), Error> {
    let parts: Vec<Element> =
        parts.iter().map(|part| xml::parse(part, FORMAT)).collect::<Result<_, _>>()?;
    let sections = || parts.iter().flat_map(Element::elements).flat_map(Element::elements);
    let mut reader =
        Reader { draft, styles: NamedStyles::default(), page_starters: FxHashSet::default() };
    let (mut paper, mut pages) = (Style::default(), None);
    for definition in sections().flat_map(Element::elements) {
        match definition.name() {
            "style" => reader.define(definition),
            "page-layout" => {
                paper.background = properties(definition).background.or(paper.background)
            }
            "document-statistic" => {
                pages = definition.attribute("page-count").and_then(|count| count.parse().ok());
            }
            _ => {}
        }
    }
    let body = sections().find(|section| section.name() == "body");
    let Some(text) = body.and_then(|body| body.child("text")) else {
        return Err(Error::Unsupported("it is a spreadsheet or slides; save it as PDF".into()));
    };
    reader.element(text, paper.over(Style::default()));
    draft.confirm_pages(pages.filter(|&pages| pages > 1));
    Ok(())
}

struct Reader<'a> {
    draft: &'a mut Draft,
    styles: NamedStyles,
    /// The styles that put a page break before their paragraph.
    page_starters: FxHashSet<String>,
}

impl Reader<'_> {
    fn define(&mut self, definition: &Element) {
        let name = definition.attribute("name").unwrap_or_default().into_owned();
        let is_break =
            |holder: &Element| holder.attribute("break-before").as_deref() == Some("page");
        if definition.elements().any(is_break)
            || definition.attribute("master-page-name").is_some_and(|page| !page.is_empty())
        {
            self.page_starters.insert(name.clone());
        }
        let parent = definition.attribute("parent-style-name").map(Cow::into_owned);
        self.styles.define(name, properties(definition), parent);
    }

    fn element(&mut self, element: &Element, outer: Style) {
        let name = element.attribute("style-name");
        let mut style = self.styles.get(name.as_deref()).over(outer);
        if name.is_some_and(|name| self.page_starters.contains(&*name)) {
            self.draft.break_page();
        }
        if element.name() == "section" && element.attribute("display").as_deref() == Some("none") {
            style.is_removed = Some(true);
        }
        match element.name() {
            "p" | "h" => {
                self.draft.gap(Gap::Paragraph);
                self.children(element, style);
                self.draft.gap(Gap::Paragraph);
            }
            "s" | "tab" => self.draft.write(" ", &style),
            "line-break" => self.draft.gap(Gap::Line),
            "soft-page-break" => self.draft.break_page(),
            "note-body" => {
                self.aside(element, Style { background: outer.background, ..Style::default() })
            }
            "text-box" | "custom-shape" => self.aside(element, Style::on_unknown_background()),
            "image" => self.draft.pictures += 1,
            "annotation" | "tracked-changes" | "note-citation" | "desc" | "binary-data"
            | "object" | "forms" | "ruby-text" | "script" => {}
            // What an index is generated from, as against what it shows.
            name if name.ends_with("-source") => {}
            _ => self.children(element, style),
        }
    }

    fn children(&mut self, parent: &Element, style: Style) {
        for node in &parent.children {
            match node {
                Node::Text(text) => self.draft.write(text, &style),
                // A picture's title is not shown, unlike the field of the same name.
                Node::Element(child) if parent.name() == "frame" && child.name() == "title" => {}
                Node::Element(child) => self.element(child, style),
            }
        }
    }

    fn aside(&mut self, element: &Element, style: Style) {
        self.draft.begin_note();
        self.children(element, style);
        self.draft.end_note();
    }
}

fn properties(definition: &Element) -> Style {
    let mut style = Style::default();
    for holder in definition.elements() {
        let get = |name| holder.attribute(name);
        let background = match get("fill").as_deref() {
            None | Some("none") => get("background-color").map(|colour| css::colour(&colour)),
            Some("solid") => get("fill-color").map(|colour| css::colour(&colour)),
            Some(_) => Some(Colour::Unknown),
        };
        style.background = background.filter(|&c| c != Colour::Transparent).or(style.background);
        if holder.name() == "text-properties" {
            style.is_removed = get("display").map(|display| display == "none");
            style.is_raised = get("text-position").map(|position| {
                position.starts_with(|c| matches!(c, '1'..='9')) || position.starts_with("super")
            });
            style.colour = match get("use-window-font-color").as_deref() {
                Some("true") => Some(Colour::Unknown),
                _ => get("color").map(|colour| css::colour(&colour)),
            };
            style.points = get("font-size").and_then(|size| css::points(&size));
            get("font-name").iter().for_each(|name| style.set_font(name));
        }
    }
    style
}
