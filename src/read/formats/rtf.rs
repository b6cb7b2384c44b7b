//! Rich Text Format. Headers, footers, comments and deleted revisions are left out.

use encoding_rs::{Encoding, WINDOWS_1252};
use rustc_hash::FxHashMap;

use super::draft::{Draft, Gap};
use super::style::{Colour, Style};
use super::xml::{DEEPEST, too_deep};
use crate::read::Error;

pub(super) fn read(bytes: &[u8], draft: &mut Draft) -> Result<(), Error> {
    let mut reader = Reader {
        draft,
        rest: bytes,
        group: Group { fallback_length: 1, ..Group::default() },
        outer: Vec::new(),
        encoding: WINDOWS_1252,
        fonts: FxHashMap::default(),
        colours: Vec::new(),
        colour: None,
        cell: None,
        bytes: Vec::new(),
        units: Vec::new(),
        to_skip: 0,
    };
    reader.run()
}

/// Where a group's text goes.
#[derive(Clone, Copy, Default, PartialEq)]
enum Destination {
    #[default]
    Text,
    Fonts,
    Colours,
    /// Not shown, though a text box inside it is.
    Shape,
    Nowhere,
}

/// What a pair of braces saves and restores.
#[derive(Clone, Copy, Default)]
struct Group {
    destination: Destination,
    character: Style,
    shading: Option<Colour>,
    is_deleted: bool,
    is_in_table: bool,
    opens_note: bool,
    font: i32,
    /// How many characters follow each `\u` for readers that do not know Unicode.
    fallback_length: usize,
}

#[derive(Default)]
struct Font {
    name: String,
    encoding: Option<&'static Encoding>,
}

struct Reader<'a> {
    draft: &'a mut Draft,
    rest: &'a [u8],
    group: Group,
    outer: Vec<Group>,
    encoding: &'static Encoding,
    fonts: FxHashMap<i32, Font>,
    colours: Vec<Option<Colour>>,
    /// The entry of the colour table that is being read.
    colour: Option<[u8; 3]>,
    /// Set if some cell of the current table row is shaded.
    cell: Option<Colour>,
    /// Text that waits to be decoded: first bytes in a code page, then UTF-16.
    bytes: Vec<u8>,
    units: Vec<u16>,
    to_skip: usize,
}

impl Reader<'_> {
    fn run(&mut self) -> Result<(), Error> {
        while let Some(&byte) = self.rest.split_off_first() {
            match byte {
                b'{' => {
                    self.flush();
                    if self.outer.len() == DEEPEST {
                        return Err(too_deep());
                    }
                    self.outer.push(self.group);
                    self.group.opens_note = false;
                }
                b'}' => {
                    self.flush();
                    if self.group.opens_note {
                        self.draft.end_note();
                    }
                    self.group = self.outer.pop().unwrap_or(self.group);
                    self.to_skip = 0;
                }
                b'\\' => self.control(),
                b'\r' | b'\n' | 0 => {}
                _ => self.byte(byte),
            }
        }
        self.flush();
        if !self.outer.is_empty() {
            self.draft.add_problem("The file is cut short, so the end of its text may be missing.");
        }
        Ok(())
    }

    fn control(&mut self) {
        let rest = self.rest;
        let (word, rest) =
            rest.split_at(rest.iter().take_while(|b| b.is_ascii_alphabetic()).count());
        if word.is_empty() {
            return self.symbol();
        }
        let sign = usize::from(rest.starts_with(b"-"));
        let digits = rest[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (number, rest) = rest.split_at(if digits > 0 { sign + digits } else { 0 });
        self.rest = rest.strip_prefix(b" ").unwrap_or(rest);
        let number = str::from_utf8(number).ok().and_then(|number| number.parse().ok());
        let word = str::from_utf8(word).unwrap_or_default();
        if let ("u", Some(unit)) = (word, number) {
            self.units.push(unit as u16);
            self.to_skip = self.group.fallback_length;
        } else if word == "bin" {
            self.rest = self.rest.get(number.unwrap_or(0).max(0) as usize..).unwrap_or_default();
        } else if let Some(c) = character(word) {
            self.units.push(c as u16);
        } else if self.group.destination != Destination::Nowhere {
            self.flush();
            self.structure(word, number.unwrap_or(0));
            self.format(word, number.unwrap_or(1));
        }
    }

    fn symbol(&mut self) {
        match self.rest.split_off_first() {
            Some(b'\'') => {
                let mut byte = [b'?'];
                let digits = self.rest.split_off(..2).unwrap_or_default();
                let _ = hex::decode_to_slice(digits, &mut byte);
                self.byte(byte[0]);
            }
            Some(&byte @ (b'\\' | b'{' | b'}')) => self.byte(byte),
            Some(b'~') => self.units.push(0xa0),
            Some(b'_') => self.units.push(b'-'.into()),
            Some(b'\r' | b'\n') => {
                self.flush();
                self.structure("par", 0);
            }
            // "Skip this group if you do not know it."
            Some(b'*') if self.group.destination != Destination::Nowhere => {
                self.flush();
                let next = self.rest.trim_ascii_start();
                if next.starts_with(b"\\shpinst") || next.starts_with(b"\\shppict") {
                    self.group.destination = Destination::Shape;
                } else if !next.starts_with(b"\\footnote") && !next.starts_with(b"\\ud") {
                    self.group.destination = Destination::Nowhere;
                }
            }
            _ => {}
        }
    }

    fn structure(&mut self, word: &str, number: i32) {
        let is_text = self.group.destination == Destination::Text && !self.group.is_deleted;
        match word {
            "par" | "sect" | "cell" | "nestcell" | "row" if is_text => {
                self.draft.gap(Gap::Paragraph);
            }
            "line" | "page" | "column" if is_text => self.draft.gap(Gap::Line),
            "footnote" | "shptxt" if !self.group.opens_note => {
                self.draft.begin_note();
                self.group.destination = Destination::Text;
                self.group.opens_note = true;
                self.group.character = Style::default();
                if word == "shptxt" {
                    (self.cell, self.group.is_in_table) = (Some(Colour::Unknown), true);
                }
            }
            "fonttbl" => self.group.destination = Destination::Fonts,
            "colortbl" => self.group.destination = Destination::Colours,
            "pict" | "stylesheet" | "info" | "header" | "headerl" | "headerr" | "headerf"
            | "footer" | "footerl" | "footerr" | "footerf" | "listtext" | "pntext" | "fldinst"
            | "nonshppict" | "shprslt" | "sp" | "xe" | "tc" | "annotation" | "nonesttables" => {
                self.draft.pictures += usize::from(word == "pict");
                self.group.destination = Destination::Nowhere;
            }
            "ansicpg" => self.encoding = code_page(number).unwrap_or(WINDOWS_1252),
            "fcharset" => self.fonts.entry(self.group.font).or_default().encoding = charset(number),
            "uc" => self.group.fallback_length = number.clamp(0, 8) as usize,
            "red" => self.colour.get_or_insert_default()[0] = number as u8,
            "green" => self.colour.get_or_insert_default()[1] = number as u8,
            "blue" => self.colour.get_or_insert_default()[2] = number as u8,
            _ => {}
        }
    }

    fn format(&mut self, word: &str, number: i32) {
        let colour = self.colours.get(number as usize).copied().flatten();
        let character = &mut self.group.character;
        match word {
            "plain" => (*character, self.group.is_deleted) = (Style::default(), false),
            "v" => character.is_removed = Some(number != 0),
            "cf" => character.colour = colour,
            "cb" | "chcbpat" | "highlight" => character.background = colour.filter(|_| number != 0),
            "fs" => character.points = Some(number as f32 / 2.0),
            "super" | "sub" | "nosupersub" => character.is_raised = Some(word == "super"),
            "f" => {
                self.group.font = number;
                character.set_font(self.fonts.get(&number).map_or("", |font| &font.name));
            }
            "deleted" => self.group.is_deleted = number != 0,
            "pard" if !self.group.opens_note => {
                (self.group.shading, self.group.is_in_table) = (None, false);
            }
            "cbpat" => self.group.shading = colour,
            "intbl" => self.group.is_in_table = true,
            "trowd" => self.cell = None,
            "clcbpat" if colour != Some(Colour::WHITE) => self.cell = Some(Colour::Unknown),
            _ => {}
        }
    }

    fn byte(&mut self, byte: u8) {
        if self.to_skip > 0 {
            self.to_skip -= 1;
        } else if self.group.destination == Destination::Colours {
            if byte == b';' {
                self.colours.push(self.colour.take().map(Colour::Rgb));
            }
        } else if self.group.destination != Destination::Nowhere {
            if !self.units.is_empty() {
                self.flush();
            }
            self.bytes.push(byte);
        }
    }

    fn flush(&mut self) {
        if self.bytes.is_empty() && self.units.is_empty() {
            return;
        }
        let group = self.group;
        let font = self.fonts.entry(group.font).or_default();
        let (text, _) =
            font.encoding.unwrap_or(self.encoding).decode_without_bom_handling(&self.bytes);
        let text = text.into_owned() + &String::from_utf16_lossy(&self.units);
        match group.destination {
            Destination::Text if !group.is_deleted => {
                let background = group.shading.or(self.cell.filter(|_| group.is_in_table));
                let style = group.character.over(Style { background, ..Style::default() });
                self.draft.write(&text, &style);
            }
            Destination::Fonts if font.name.len() < 100 => font.name.extend(text.chars().take(100)),
            _ => {}
        }
        self.bytes.clear();
        self.units.clear();
    }
}

fn character(word: &str) -> Option<char> {
    Some(match word {
        "tab" | "emspace" | "enspace" | "qmspace" => ' ',
        "emdash" => '—',
        "endash" => '–',
        "lquote" => '‘',
        "rquote" => '’',
        "ldblquote" => '“',
        "rdblquote" => '”',
        "bullet" => '•',
        "zwj" => '\u{200d}',
        "zwnj" => '\u{200c}',
        "zwbo" => '\u{200b}',
        _ => return None,
    })
}

fn code_page(number: i32) -> Option<&'static Encoding> {
    let label = match number {
        932 => "shift_jis",
        936 => "gbk",
        949 => "euc-kr",
        950 => "big5",
        10000 => "macintosh",
        65001 => "utf-8",
        _ => &format!("windows-{number}"),
    };
    Encoding::for_label(label.as_bytes())
}

fn charset(number: i32) -> Option<&'static Encoding> {
    const PAGES: [(i32, i32); 14] = [
        (77, 10000),
        (128, 932),
        (129, 949),
        (134, 936),
        (136, 950),
        (161, 1253),
        (162, 1254),
        (163, 1258),
        (177, 1255),
        (178, 1256),
        (186, 1257),
        (204, 1251),
        (222, 874),
        (238, 1250),
    ];
    code_page(PAGES.iter().find(|&&(charset, _)| charset == number)?.1)
}
