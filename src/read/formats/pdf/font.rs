//! Character codes into text and widths.

use std::cell::OnceCell;

use pdf_oxide::fonts::cff_encoding::parse_cff_encoding;
use pdf_oxide::fonts::{Encoding, FontInfo};
use unicode_normalization::UnicodeNormalization;

use crate::read::legibility::{is_devanagari, legacy_family};

/// The text of a glyph with no known meaning.
pub(super) const UNMAPPED: &str = "\u{fffd}";

pub(super) struct Font {
    info: FontInfo,
    by_encoding: OnceCell<FontInfo>,
    code_bytes: usize,
    /// The height of the letters at size 1. Bitmap fonts from TeX are far from 1.
    pub em: f32,
    pub legacy_family: Option<&'static str>,
    /// Glyphs by the high and the low byte of their code, each worked out when first met.
    glyphs: Vec<OnceCell<Vec<OnceCell<Glyph>>>>,
}

pub(super) struct Glyph {
    pub text: String,
    /// At size 1.
    pub width: f32,
    /// Whether word spacing applies to it.
    pub is_code_32: bool,
    pub is_legacy: bool,
}

impl Font {
    pub(super) fn new(mut info: FontInfo) -> Self {
        // pdf_oxide overlooks the encoding inside a compact Type 1 font, and TeX's ligatures with it.
        if let Encoding::Standard(name) = &info.encoding
            && matches!(name.as_str(), "StandardEncoding" | "SymbolicBuiltIn")
            && info.subtype == "Type1"
            && let Some(own) =
                info.embedded_font_data.as_ref().and_then(|font| parse_cff_encoding(font))
        {
            info.encoding = Encoding::Custom(own);
        }
        let is_narrow =
            matches!(&info.encoding, Encoding::Standard(name) if name.contains("OneByte"));
        let code_bytes = if info.subtype == "Type0" && !is_narrow { 2 } else { 1 };
        let widths = info.widths.iter().flatten().filter(|&&width| width > 0.0);
        let mean = widths.clone().sum::<f32>() / widths.count().max(1) as f32;
        let em = 2.0 * mean * info.font_matrix_a.abs();
        Self {
            by_encoding: OnceCell::new(),
            code_bytes,
            em: if info.subtype == "Type3" && em > 0.0 && !(0.3..3.0).contains(&em) {
                em
            } else {
                1.0
            },
            legacy_family: legacy_family(&info.base_font),
            glyphs: (0..256).map(|_| OnceCell::new()).collect(),
            info,
        }
    }

    pub(super) fn glyphs<'a>(&'a self, string: &'a [u8]) -> impl Iterator<Item = &'a Glyph> {
        string.chunks(self.code_bytes).map(|bytes| {
            let code = bytes.iter().fold(0, |code, &byte| code << 8 | u16::from(byte));
            let [high, low] = code.to_be_bytes().map(usize::from);
            let row = self.glyphs[high].get_or_init(|| (0..256).map(|_| OnceCell::new()).collect());
            row[low].get_or_init(|| self.glyph(code))
        })
    }

    /// Some Unicode maps leave out ligatures, which the font's encoding still names.
    fn by_encoding(&self) -> Option<&FontInfo> {
        let unmapped = || FontInfo {
            to_unicode: None,
            type0_unicode_memo: Default::default(),
            ..self.info.clone()
        };
        (self.code_bytes == 1).then(|| self.by_encoding.get_or_init(unmapped))
    }

    fn glyph(&self, code: u16) -> Glyph {
        let mapped =
            |info: &FontInfo| info.char_to_unicode(code.into()).filter(|text| text != UNMAPPED);
        let text = mapped(&self.info).or_else(|| mapped(self.by_encoding()?));
        let text = clean(text.as_deref().unwrap_or(UNMAPPED));
        Glyph {
            width: self.info.get_glyph_width(code) * self.info.font_matrix_a,
            is_code_32: code == 32 && self.code_bytes == 1,
            is_legacy: self.legacy_family.is_some() && !text.contains(is_devanagari),
            text,
        }
    }
}

/// One kind of space, no control characters, and ligatures as their letters.
pub(super) fn clean(text: &str) -> String {
    let mut cleaned = String::new();
    for c in text.chars() {
        match c {
            _ if c.is_whitespace() => cleaned.push(' '),
            _ if c.is_control() => cleaned.push_str(UNMAPPED),
            'ﬀ'..='ﬆ' => cleaned.extend(c.nfkc()),
            _ => cleaned.push(c),
        }
    }
    cleaned
}
