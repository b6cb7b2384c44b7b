//! As much of CSS as it takes to tell whether text can be seen.

use scraper::{ElementRef, Selector};

use super::style::{Colour, Style};

/// Text that is moved this many points to the left or up is off the screen.
const OFF_SCREEN_POINTS: f32 = 700.0;

/// The size that relative sizes are taken against.
const USUAL_POINTS: f32 = 12.0;

/// The rules that bear on visibility, weakest first.
#[derive(Default)]
pub(super) struct Sheet(Vec<Rule>);

struct Rule {
    selector: Selector,
    /// Importance, then counts of ids, classes and elements.
    weight: (bool, usize, usize, usize),
    style: Style,
}

impl Sheet {
    /// Adds the rules of `source`. Those under an at-rule, such as `@media`, are conditional, and
    /// are left out.
    pub(super) fn add(&mut self, source: &str) {
        let mut pieces = source.split("/*");
        let mut source = pieces.next().unwrap_or_default().to_owned();
        source.extend(pieces.filter_map(|piece| Some(piece.split_once("*/")?.1)));
        let (mut depth, mut start, mut selectors) = (0_usize, 0, "");
        for (at, mark) in source.match_indices(['{', '}', ';']) {
            match (mark, depth) {
                ("{", 0) => (selectors, start) = (&source[start..at], at + 1),
                ("}", 1) => self.add_rule(selectors, &source[start..at]),
                _ => {}
            }
            depth = (depth + usize::from(mark == "{")).saturating_sub(usize::from(mark == "}"));
            if depth == 0 {
                start = at + 1;
            }
        }
        self.0.sort_by_key(|rule| rule.weight);
    }

    fn add_rule(&mut self, selectors: &str, block: &str) {
        let Some(style) = declarations(block) else { return };
        for text in selectors.trim_start().trim_start_matches("<!--").split(',') {
            if let Ok(selector) = Selector::parse(text) {
                let names = text.split([' ', '>', '+', '~']);
                let weight = (
                    block.contains("!important"),
                    text.matches('#').count(),
                    text.matches(['.', '[', ':']).count(),
                    names.filter(|name| name.starts_with(char::is_alphabetic)).count(),
                );
                self.0.push(Rule { selector, weight, style });
            }
        }
    }

    pub(super) fn style_of(&self, element: &ElementRef) -> Style {
        let matching = self.0.iter().filter(|rule| rule.selector.matches(element));
        let ruled = matching.fold(Style::default(), |weaker, rule| rule.style.over(weaker));
        element.attr("style").and_then(declarations).map_or(ruled, |inline| inline.over(ruled))
    }
}

/// `None` if nothing in `block` bears on visibility.
fn declarations(block: &str) -> Option<Style> {
    let block = block.to_ascii_lowercase();
    let (mut style, mut bears) = (Style::default(), false);
    for (name, value) in block.split(';').filter_map(|declaration| declaration.split_once(':')) {
        let value = value.trim().trim_end_matches("!important").trim_end();
        match name.trim() {
            _ if matches!(value, "inherit" | "unset") => continue,
            "display" => style.is_removed = Some(value == "none"),
            "visibility" => style.is_veiled = Some(value != "visible"),
            "opacity" => style.is_veiled = Some(fraction(value, 1.0).is_some_and(|f| f < 0.05)),
            "color" => style.colour = Some(colour(value)),
            "background" | "background-color" | "background-image" if value != "none" => {
                style.background = Some(colour(value));
            }
            "font-size" => style.points = points(value),
            "font-family" => style.set_font(value.split(',').next().unwrap_or(value)),
            "vertical-align" => style.is_raised = Some(value == "super"),
            "left" | "top" | "text-indent" | "margin-left"
                if points(value).is_some_and(|points| points < -OFF_SCREEN_POINTS) =>
            {
                style.is_removed = Some(true);
            }
            _ => continue,
        }
        bears = true;
    }
    bears.then_some(style)
}

/// Of the named colours, only black and those near white are told apart.
pub(super) fn colour(value: &str) -> Colour {
    let value = value.trim().to_ascii_lowercase();
    if let Some((function, arguments)) = value.split_once('(') {
        return colour_function(function, arguments).unwrap_or(Colour::Unknown);
    }
    let digits = value.trim_start_matches('#');
    match digits {
        "transparent" => Colour::Transparent,
        "black" => Colour::Rgb([0; 3]),
        "white" | "snow" | "ivory" | "ghostwhite" | "whitesmoke" | "floralwhite" | "mintcream"
        | "azure" | "aliceblue" | "honeydew" | "seashell" => Colour::WHITE,
        _ => {
            let repeats = if digits.len() <= 4 { 2 } else { 1 };
            let long: String =
                digits.chars().flat_map(|c| std::iter::repeat_n(c, repeats)).collect();
            match long.split_at_checked(6) {
                Some((_, "00")) => Colour::Transparent,
                Some((rgb, "" | "ff")) => Colour::from_hex(rgb),
                _ => Colour::Unknown,
            }
        }
    }
}

fn colour_function(function: &str, arguments: &str) -> Option<Colour> {
    let parts: Vec<&str> =
        arguments.split([',', ' ', '/', ')']).filter(|p| !p.is_empty()).collect();
    let channel = |index: usize| Some((fraction(parts.get(index)?, 255.0)? * 255.0) as u8);
    match function {
        "rgb" | "rgba" | "hsl" | "hsla" if parts.len() == 4 && fraction(parts[3], 1.0)? < 0.05 => {
            Some(Colour::Transparent)
        }
        "rgb" | "rgba" => Some(Colour::Rgb([channel(0)?, channel(1)?, channel(2)?])),
        "hsl" | "hsla" => (fraction(parts.get(2)?, 100.0)? > 0.96).then_some(Colour::WHITE),
        _ => None,
    }
}

/// A percentage, or a number out of `whole`.
fn fraction(value: &str, whole: f32) -> Option<f32> {
    let (number, whole) = value.strip_suffix('%').map_or((value, whole), |number| (number, 100.0));
    Some(number.parse::<f32>().ok()? / whole)
}

pub(super) fn points(length: &str) -> Option<f32> {
    let number = length.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    let unit = match &length[number.len()..] {
        _ if number.is_empty() => return Some(USUAL_POINTS),
        "pt" => 1.0,
        "px" | "" => 0.75,
        "em" | "rem" => USUAL_POINTS,
        "%" => USUAL_POINTS / 100.0,
        "mm" => 2.83,
        "cm" => 28.3,
        "in" => 72.0,
        _ => return Some(USUAL_POINTS),
    };
    Some(number.parse::<f32>().map_or(USUAL_POINTS, |number| number * unit))
}
