//! The few properties of a run of text that decide whether, and how, it is read.

use rustc_hash::FxHashMap;

use crate::read::legibility::legacy_family;

/// Text this many points high, or less, cannot be read on a page.
pub(super) const TINY_POINTS: f32 = 2.0;

/// Colours this close in every channel, out of 255, cannot be told apart.
const LEAST_CONTRAST: u8 = 20;

/// Named styles that inherit from one another further than this are in a loop.
const LONGEST_LINEAGE: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Colour {
    Rgb([u8; 3]),
    Transparent,
    /// A picture, a pattern or an automatic colour. Text is taken to be visible in it or on it.
    Unknown,
}

/// `None` inherits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Style {
    /// Not laid out at all.
    pub is_removed: Option<bool>,
    /// Laid out, but not drawn.
    pub is_veiled: Option<bool>,
    pub is_raised: Option<bool>,
    pub colour: Option<Colour>,
    pub background: Option<Colour>,
    pub points: Option<f32>,
    /// The font's legacy family, if it has one.
    pub legacy_font: Option<Option<&'static str>>,
}

impl Colour {
    pub(super) const WHITE: Self = Self::Rgb([255; 3]);

    /// `RRGGBB`, with or without `#`.
    pub(super) fn from_hex(hex: &str) -> Self {
        let mut rgb = [0; 3];
        let decoded = hex::decode_to_slice(hex.trim_start_matches('#'), &mut rgb);
        decoded.map_or(Self::Unknown, |()| Self::Rgb(rgb))
    }

    pub(super) fn vanishes_on(self, background: Self) -> bool {
        match (self, background) {
            (Self::Rgb(ink), Self::Rgb(paper)) => {
                ink.iter().zip(paper).all(|(ink, paper)| ink.abs_diff(paper) <= LEAST_CONTRAST)
            }
            _ => self == Self::Transparent,
        }
    }
}

impl Style {
    /// For text in a shape, whose fill is not worked out.
    pub(super) fn on_unknown_background() -> Self {
        Self { background: Some(Colour::Unknown), ..Self::default() }
    }

    /// This style, with what it leaves open taken from `outer`.
    pub(super) fn over(self, outer: Self) -> Self {
        let background = self.background.filter(|&colour| colour != Colour::Transparent);
        Self {
            is_removed: self.is_removed.or(outer.is_removed),
            is_veiled: self.is_veiled.or(outer.is_veiled),
            is_raised: self.is_raised.or(outer.is_raised),
            colour: self.colour.or(outer.colour),
            background: background.or(outer.background),
            points: self.points.or(outer.points),
            legacy_font: self.legacy_font.or(outer.legacy_font),
        }
    }

    pub(super) fn set_font(&mut self, name: &str) {
        self.legacy_font = Some(legacy_family(name));
    }

    pub(super) fn takes_no_room(&self) -> bool {
        self.is_removed == Some(true) || self.points.is_some_and(|points| points <= TINY_POINTS)
    }

    pub(super) fn is_blank(&self) -> bool {
        let background = self.background.unwrap_or(Colour::WHITE);
        self.is_veiled == Some(true) || self.colour.is_some_and(|ink| ink.vanishes_on(background))
    }
}

/// A word processor's named styles, each of which may have a parent.
#[derive(Default)]
pub(super) struct NamedStyles(FxHashMap<String, (Style, Option<String>)>);

impl NamedStyles {
    pub(super) fn define(&mut self, name: String, style: Style, parent: Option<String>) {
        self.0.insert(name, (style, parent));
    }

    pub(super) fn get(&self, name: Option<&str>) -> Style {
        let find = |name: Option<&str>| self.0.get(name?);
        let lineage = std::iter::successors(find(name), |(_, parent)| find(parent.as_deref()));
        lineage.take(LONGEST_LINEAGE).fold(Style::default(), |inner, (outer, _)| inner.over(*outer))
    }
}
