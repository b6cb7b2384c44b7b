//! Word documents. Headers, footers, comments and deleted revisions are left out.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::draft::{Draft, Gap};
use super::package::Package;
use super::style::{Colour, NamedStyles, Style};
use super::xml::{self, Element};
use crate::read::Error;

const FORMAT: &str = "DOCX";

pub(super) fn read(package: &mut Package, draft: &mut Draft) -> Result<(), Error> {
    let main = main_part(package)?;
    let folder = main.rsplit_once('/').map_or("", |(folder, _)| folder);
    let mut beside = |name: &str| -> Result<String, Error> {
        Ok(package.optional(&format!("{folder}/{name}.xml"))?.unwrap_or_default())
    };
    let (styles, footnotes, endnotes) =
        (beside("styles")?, beside("footnotes")?, beside("endnotes")?);
    let notes = [xml::parse(&footnotes, FORMAT)?, xml::parse(&endnotes, FORMAT)?];
    let document = package.part(&main)?;
    let document = xml::parse(&document, FORMAT)?;
    let Some(document) = document.child("document") else {
        return Err(Error::Unsupported("it is a spreadsheet or slides; save it as PDF".into()));
    };

    let mut reader = Reader {
        draft,
        styles: NamedStyles::default(),
        base: Style::default(),
        notes: FxHashMap::default(),
    };
    reader.load_styles(&xml::parse(&styles, FORMAT)?);
    let paper = document.child("background").and_then(|paper| paper.attribute("color"));
    reader.base.background = paper.map(|colour| Colour::from_hex(&colour));
    for note in notes.iter().flat_map(Element::elements).flat_map(Element::elements) {
        let id = note.attribute("id").unwrap_or_default();
        reader.notes.insert(format!("{}Reference {id}", note.name()), note);
    }
    reader.children(document, reader.base, 0)?;

    let properties = package.optional("docProps/app.xml")?.unwrap_or_default();
    let pages = xml::parse(&properties, FORMAT).ok().and_then(|properties| {
        properties.all("Pages").first().and_then(|pages| pages.text().parse().ok())
    });
    // Programs that do not lay pages out leave a template's count of 1.
    draft.confirm_pages(pages.filter(|&pages| pages > 1));
    Ok(())
}

fn main_part(package: &mut Package) -> Result<String, Error> {
    let links = package.optional("_rels/.rels")?.unwrap_or_default();
    let links = xml::parse(&links, FORMAT)?;
    let is_main = |link: &&Element| {
        link.attribute("Type").is_some_and(|kind| kind.ends_with("/officeDocument"))
    };
    let link = links.all("Relationship").into_iter().find(is_main);
    let target = link.and_then(|link| link.attribute("Target"));
    Ok(target.as_deref().unwrap_or("word/document.xml").trim_start_matches('/').into())
}

struct Reader<'a> {
    draft: &'a mut Draft,
    styles: NamedStyles,
    base: Style,
    /// Notes not yet written, by the name and id of the element that refers to them.
    notes: FxHashMap<String, &'a Element<'a>>,
}

impl Reader<'_> {
    fn load_styles(&mut self, part: &Element) {
        if let Some(defaults) = part.all("rPrDefault").first() {
            self.base = properties(defaults.child("rPr"));
        }
        for definition in part.all("style") {
            let mut style =
                properties(definition.child("rPr")).over(properties(definition.child("pPr")));
            // A table style shades cells by their position, which is not worked out.
            if !definition.all("tcPr").iter().all(|cell| cell.child("shd").is_none()) {
                style = Style::on_unknown_background();
            }
            let name = definition.attribute("styleId").unwrap_or_default().into_owned();
            self.styles.define(
                name,
                style,
                value(Some(definition), "basedOn").map(Cow::into_owned),
            );
        }
    }

    fn children(&mut self, parent: &Element, style: Style, depth: usize) -> Result<(), Error> {
        if depth > xml::DEEPEST {
            return Err(xml::too_deep());
        }
        parent.elements().try_for_each(|element| self.element(element, style, depth + 1))
    }

    fn element(&mut self, element: &Element, outer: Style, depth: usize) -> Result<(), Error> {
        let styled = |holder: &str, reference: &str| {
            let holder = element.child(holder);
            properties(holder)
                .over(self.styles.get(value(holder, reference).as_deref()))
                .over(outer)
        };
        match element.name() {
            "t" => self.draft.write(&element.text(), &outer),
            "r" => self.children(element, styled("rPr", "rStyle"), depth)?,
            "tbl" => self.children(element, styled("tblPr", "tblStyle"), depth)?,
            "tc" => self.children(element, properties(element.child("tcPr")).over(outer), depth)?,
            "p" => {
                self.children(element, styled("pPr", "pStyle"), depth)?;
                // A paragraph mark that is hidden or deleted joins its paragraph to the next.
                let mark = element.child("pPr").and_then(|holder| holder.child("rPr"));
                let is_gone = properties(mark).is_removed == Some(true)
                    || mark.is_some_and(|mark| mark.child("del").is_some());
                self.draft.gap(if is_gone { Gap::Space } else { Gap::Paragraph });
            }
            "tab" | "ptab" | "sym" => self.draft.gap(Gap::Space),
            "br" | "cr" => {
                self.draft.gap(Gap::Line);
                if element.attribute("type").as_deref() == Some("page") {
                    self.draft.break_page();
                }
            }
            "lastRenderedPageBreak" => self.draft.break_page(),
            "noBreakHyphen" => self.draft.write("-", &outer),
            "footnoteReference" | "endnoteReference" => {
                let id = element.attribute("id").unwrap_or_default();
                if let Some(note) = self.notes.remove(&format!("{} {id}", element.name())) {
                    self.aside(note, self.base, depth)?;
                }
            }
            "txbxContent" => {
                self.aside(element, Style::on_unknown_background().over(self.base), depth)?;
            }
            "blip" | "imagedata" => self.draft.pictures += 1,
            "altChunk" | "subDoc" => self.draft.add_problem(
                "A document embedded in it was not read; open it in Word and save it again.",
            ),
            // The choices hold the same content in different forms.
            "AlternateContent" => {
                if let Some(first) = element.elements().next() {
                    self.children(first, outer, depth)?;
                }
            }
            "del" | "moveFrom" | "pPr" | "rPr" | "sdtPr" | "sectPr" | "rt" => {}
            _ => self.children(element, outer, depth)?,
        }
        Ok(())
    }

    fn aside(&mut self, element: &Element, style: Style, depth: usize) -> Result<(), Error> {
        self.draft.begin_note();
        self.children(element, style, depth)?;
        self.draft.end_note();
        Ok(())
    }
}

fn value<'a>(holder: Option<&'a Element>, property: &str) -> Option<Cow<'a, str>> {
    holder?.child(property)?.attribute("val")
}

/// The style that a holder of properties, such as `rPr`, spells out.
fn properties(holder: Option<&Element>) -> Style {
    let mut style = Style::default();
    for property in holder.into_iter().flat_map(Element::elements) {
        let value = || property.attribute("val").unwrap_or_default();
        match property.name() {
            "vanish" => style.is_removed = Some(!matches!(&*value(), "0" | "false" | "off")),
            "vertAlign" => style.is_raised = Some(value() == "superscript"),
            "color" => style.colour = Some(Colour::from_hex(&value())),
            "sz" => style.points = value().parse().ok().map(|halves: f32| halves / 2.0),
            "rFonts" => property.attribute("ascii").iter().for_each(|name| style.set_font(name)),
            "highlight" if !matches!(&*value(), "none" | "white") => {
                style.background = Some(Colour::Unknown);
            }
            "shd" if style.background.is_none() => {
                let fill = property.attribute("fill").filter(|fill| fill != "auto");
                style.background = match &*value() {
                    "" | "clear" | "nil" => fill.map(|fill| Colour::from_hex(&fill)),
                    _ => Some(Colour::Unknown),
                };
            }
            _ => {}
        }
    }
    style
}
