//! Web pages, as a browser would show them without running their scripts.

use scraper::node::Element;
use scraper::{ElementRef, Html, Node};

use super::css::{self, Sheet};
use super::draft::{Draft, Gap};
use super::style::{Colour, Style};

/// `linked` gives the style sheet at an address, where the file brings it along.
pub(super) fn read(
    source: &str,
    mut linked: impl FnMut(&str) -> Option<String>,
    draft: &mut Draft,
) {
    let page = Html::parse_document(source);
    let mut sheet = Sheet::default();
    for element in page.root_element().descendent_elements() {
        match (element.value().name(), element.attr("rel"), element.attr("href")) {
            ("style", ..) => sheet.add(&element.text().collect::<String>()),
            ("link", Some("stylesheet"), Some(address)) => {
                sheet.add(&linked(address).unwrap_or_default());
            }
            _ => {}
        }
    }

    // An explicit stack, since unclosed tags nest without limit in honest pages too.
    let root = page.root_element();
    let mut open = vec![(root.children(), Frame::enter(root, Frame::default(), &sheet, draft))];
    while let Some((children, frame)) = open.last_mut() {
        let frame = *frame;
        let Some(node) = children.next() else {
            frame.leave(draft);
            open.pop();
            continue;
        };
        if let Node::Text(text) = node.value() {
            frame.write(text, draft);
        } else if let Some(element) = ElementRef::wrap(node).filter(|e| is_shown(e.value())) {
            open.push((node.children(), Frame::enter(element, frame, &sheet, draft)));
        }
    }
}

/// An element that has been entered.
#[derive(Clone, Copy, Default)]
struct Frame {
    style: Style,
    gap: Gap,
    is_note: bool,
    keeps_lines: bool,
}

impl Frame {
    fn enter(element: ElementRef, outer: Self, sheet: &Sheet, draft: &mut Draft) -> Self {
        let tag = element.value();
        let mut style = sheet.style_of(&element).over(presentation(tag)).over(outer.style);
        if outer.style.is_removed == Some(true) {
            style.is_removed = Some(true);
        }
        let frame = Self {
            style,
            gap: if style.is_removed == Some(true) { Gap::None } else { gap_around(tag.name()) },
            is_note: is_note(tag),
            keeps_lines: outer.keeps_lines || tag.name() == "pre",
        };
        if frame.is_note {
            draft.begin_note();
        }
        // Two line breaks in a row are how many pages end a paragraph.
        let mut before = element
            .prev_siblings()
            .filter(|node| node.value().as_text().is_none_or(|text| !text.trim().is_empty()));
        let is_second_break = frame.gap == Gap::Line
            && before.next().and_then(ElementRef::wrap).is_some_and(|e| e.value().name() == "br");
        draft.gap(if is_second_break { Gap::Paragraph } else { frame.gap });
        draft.pictures += usize::from(tag.name() == "img");
        frame
    }

    fn write(self, text: &str, draft: &mut Draft) {
        if !self.keeps_lines {
            return draft.write(text, &self.style);
        }
        for line in text.split_inclusive('\n') {
            draft.write(line, &self.style);
            if line.ends_with('\n') {
                draft.gap(if line == "\n" { Gap::Paragraph } else { Gap::Line });
            }
        }
    }

    fn leave(self, draft: &mut Draft) {
        draft.gap(self.gap);
        if self.is_note {
            draft.end_note();
        }
    }
}

fn is_shown(tag: &Element) -> bool {
    !matches!(
        tag.name(),
        "head"
            | "title"
            | "script"
            | "style"
            | "template"
            | "noscript"
            | "iframe"
            | "select"
            | "annotation"
            | "rt"
    )
}

fn is_note(tag: &Element) -> bool {
    let has = |name, kinds: &[&str]| {
        tag.attr(name).is_some_and(|value| value.split(' ').any(|kind| kinds.contains(&kind)))
    };
    has("role", &["doc-footnote"])
        || has("epub:type", &["footnote"])
        || has("class", &["footnote-definition", "sidenote"])
}

fn gap_around(name: &str) -> Gap {
    match name {
        "br" => Gap::Line,
        "img" | "input" | "button" | "textarea" => Gap::Space,
        "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center" | "dd"
        | "details" | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer"
        | "form" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "header" | "hr" | "legend" | "li"
        | "main" | "nav" | "ol" | "p" | "pre" | "section" | "summary" | "table" | "td" | "th"
        | "tr" | "ul" => Gap::Paragraph,
        _ => Gap::None,
    }
}

/// The style that tags and attributes give without CSS.
fn presentation(tag: &Element) -> Style {
    let mut style = Style { is_raised: (tag.name() == "sup").then_some(true), ..Style::default() };
    for (name, value) in tag.attrs() {
        match (tag.name(), name) {
            // LibreOffice puts a footnote's number hard against its first word.
            ("a", "class") if value.starts_with("sdfootnotesym") => style.is_raised = Some(true),
            (_, "hidden") => style.is_removed = Some(true),
            (_, "bgcolor") => style.background = Some(css::colour(value)),
            (_, "background") => style.background = Some(Colour::Unknown),
            ("font", "color") | ("body", "text") => style.colour = Some(css::colour(value)),
            ("font", "face") => style.set_font(value),
            _ => {}
        }
    }
    style
}
