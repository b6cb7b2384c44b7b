//! LaTeX source. An unknown command is dropped and its arguments are kept, so that no prose is lost.

use rustc_hash::FxHashMap;
use unicode_normalization::char::compose;

use super::css;
use super::draft::{Draft, Gap};
use super::style::{Colour, Style};
use super::xml::{DEEPEST, too_deep};
use crate::read::Error;

/// Bytes that macros may add to a document: far above honest use, and an end to recursion.
const MOST_EXPANDED_BYTES: usize = 10_000_000;

pub(super) fn read(source: &str, draft: &mut Draft) -> Result<(), Error> {
    let source = strip_comments(source);
    let (preamble, body) = source.split_once("\\begin{document}").unwrap_or(("", &source));
    let body = body.rsplit_once("\\end{document}").map_or(body, |(body, _)| body);
    let mut reader = Reader { draft, macros: FxHashMap::default(), expanded_bytes: 0, depth: 0 };
    reader.preamble(preamble)?;
    reader.text(body, Style::default())
}

/// A comment takes its line end with it, so a line that is all comment does not end a paragraph.
fn strip_comments(source: &str) -> String {
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    let mut kept = String::with_capacity(source.len());
    for line in source.split_inclusive('\n') {
        let mut is_escaped = false;
        let comment = line.bytes().position(|byte| {
            let was_escaped = std::mem::replace(&mut is_escaped, false);
            is_escaped = byte == b'\\' && !was_escaped;
            byte == b'%' && !was_escaped
        });
        // In an address, "%20" is no comment.
        let comment = comment.filter(|&at| !line[..at].contains("://"));
        kept.push_str(&line[..comment.unwrap_or(line.len())]);
    }
    kept
}

struct Reader<'a, 's> {
    draft: &'a mut Draft,
    /// Macros without parameters, which may stand for prose.
    macros: FxHashMap<&'s str, &'s str>,
    expanded_bytes: usize,
    depth: usize,
}

impl<'s> Reader<'_, 's> {
    fn preamble(&mut self, mut rest: &'s str) -> Result<(), Error> {
        while let Some((_, after)) = rest.split_once('\\') {
            rest = after;
            let name = take_name(&mut rest);
            if name == "title" || DEFINERS.contains(&name) {
                self.command(name, &mut rest, &mut Style::default())?;
            }
        }
        Ok(())
    }

    fn text(&mut self, mut rest: &'s str, mut style: Style) -> Result<(), Error> {
        if self.depth == DEEPEST {
            return Err(too_deep());
        }
        self.depth += 1;
        while let Some(at) = rest.find(['\\', '{', '}', '$', '&', '\n']) {
            self.prose(&rest[..at], &style);
            let (mark, after) = rest[at..].split_at(1);
            if mark == "{" {
                rest = &rest[at..];
                self.text(take_group(&mut rest), style)?;
                continue;
            }
            rest = after;
            match mark {
                "\\" => {
                    let name = take_name(&mut rest);
                    self.command(name, &mut rest, &mut style)?;
                }
                "\n" if rest.trim_start_matches([' ', '\t']).starts_with('\n') => {
                    self.draft.gap(Gap::Paragraph);
                }
                "\n" | "&" => self.draft.gap(Gap::Space),
                _ => {}
            }
        }
        self.prose(rest, &style);
        self.depth -= 1;
        Ok(())
    }

    fn prose(&mut self, text: &str, style: &Style) {
        let ligatures =
            [("``", "“"), ("''", "”"), ("`", "‘"), ("---", "—"), ("--", "–"), ("~", " ")];
        let mut text = std::borrow::Cow::from(text);
        for (typed, shown) in ligatures {
            if text.contains(typed) {
                text = text.replace(typed, shown).into();
            }
        }
        self.draft.write(&text, style);
    }

    fn command(&mut self, name: &str, rest: &mut &'s str, style: &mut Style) -> Result<(), Error> {
        if let Some(&body) = self.macros.get(name) {
            self.expanded_bytes += body.len() + 1;
            if self.expanded_bytes > MOST_EXPANDED_BYTES {
                return Err(Error::too_large("its macros' expansion", MOST_EXPANDED_BYTES as u64));
            }
            // Taken out while it expands, since a macro may be redefined in terms of itself.
            let taken = self.macros.remove_entry(name);
            self.text(body, *style)?;
            self.macros.extend(taken);
            return Ok(());
        }
        match name {
            "title" | "part" | "chapter" | "section" | "subsection" | "subsubsection"
            | "paragraph" => {
                self.draft.gap(Gap::Paragraph);
                self.text(take_argument(rest), *style)?;
                self.draft.gap(Gap::Paragraph);
            }
            "footnote" | "footnotetext" | "thanks" | "marginpar" | "caption" => {
                self.aside(take_argument(rest), *style)?;
            }
            "begin" => self.environment(take_argument(rest), rest, *style)?,
            "end" | "bibitem" => {
                take_argument(rest);
                self.draft.gap(Gap::Paragraph);
            }
            "par" | "item" => self.draft.gap(Gap::Paragraph),
            "\\" | "newline" => {
                take_options(rest);
                self.draft.gap(Gap::Line);
            }
            "color" => style.colour = Some(colour(rest)),
            "textcolor" => {
                let colour = Some(colour(rest));
                self.text(take_argument(rest), Style { colour, ..*style })?;
            }
            "colorbox" | "cellcolor" | "rowcolor" | "pagecolor" => {
                style.background = Some(colour(rest));
            }
            "phantom" | "hphantom" => {
                self.text(take_argument(rest), Style { is_veiled: Some(true), ..*style })?;
            }
            "textsuperscript" => {
                self.text(take_argument(rest), Style { is_raised: Some(true), ..*style })?;
            }
            "iffalse" => drop(take_until(rest, "\\fi")),
            "input" | "include" | "subfile" => {
                take_argument(rest);
                self.draft.add_problem(
                    "Files that it includes were not followed; check them too, or the PDF.",
                );
            }
            _ if DEFINERS.contains(&name) => self.define(name, rest),
            _ => self.inline(name, rest, style),
        }
        Ok(())
    }

    fn inline(&mut self, name: &str, rest: &mut &str, style: &Style) {
        if let Some(mark) = accent(name) {
            let mut letters = take_argument(rest).trim_start_matches('\\').chars();
            let accented = letters.next().map(|c| compose(c, mark).unwrap_or(c));
            self.draft.write(&accented.into_iter().chain(letters).collect::<String>(), style);
        } else if let Some(text) = symbol(name) {
            self.draft.write(text, style);
        } else if name.starts_with(char::is_alphabetic) {
            for _ in 0..unshown_arguments(name) {
                take_argument(rest);
            }
        }
    }

    fn environment(&mut self, name: &str, rest: &mut &'s str, style: Style) -> Result<(), Error> {
        let end = format!("\\end{{{name}}}");
        take_options(rest);
        match name.trim_end_matches('*') {
            "comment" | "tikzpicture" | "filecontents" => drop(take_until(rest, &end)),
            "equation" | "align" | "gather" | "multline" | "eqnarray" | "displaymath" => {
                self.text(take_until(rest, &end), style)?;
            }
            "figure" | "table" | "wrapfigure" => self.aside(take_until(rest, &end), style)?,
            "verbatim" | "lstlisting" | "minted" => {
                self.draft.gap(Gap::Paragraph);
                self.draft.write(take_until(rest, &end), &style);
                self.draft.gap(Gap::Paragraph);
            }
            kind => {
                self.draft.gap(Gap::Paragraph);
                if matches!(kind, "tabular" | "longtable" | "minipage" | "thebibliography") {
                    take_argument(rest);
                }
                let heading = [("abstract", "Abstract"), ("thebibliography", "References")];
                if let Some((_, heading)) = heading.iter().find(|(name, _)| *name == kind) {
                    self.draft.push(heading);
                    self.draft.gap(Gap::Paragraph);
                }
            }
        }
        Ok(())
    }

    fn aside(&mut self, text: &'s str, style: Style) -> Result<(), Error> {
        self.draft.begin_note();
        self.text(text, style)?;
        self.draft.end_note();
        Ok(())
    }

    fn define(&mut self, definer: &str, rest: &mut &'s str) {
        let name = take_argument(rest).trim().trim_start_matches('\\');
        let has_parameters = rest.starts_with(['[', '#']);
        if definer == "def" {
            *rest = rest.trim_start_matches(|c: char| c == '#' || c.is_ascii_digit());
        }
        let body = take_argument(rest);
        if !has_parameters {
            self.macros.insert(name, body);
        }
    }
}

const DEFINERS: [&str; 4] = ["newcommand", "renewcommand", "providecommand", "def"];

/// How many of a command's arguments are keys, lengths or file names.
fn unshown_arguments(name: &str) -> usize {
    match name {
        "definecolor" | "newenvironment" | "renewenvironment" | "addcontentsline" => 3,
        "setlength" | "addtolength" | "setcounter" | "addtocounter" | "multicolumn"
        | "multirow" | "rule" | "fontsize" | "resizebox" | "newtheorem" | "markboth" => 2,
        "label" | "ref" | "eqref" | "pageref" | "autoref" | "cref" | "Cref" | "href" | "index"
        | "includegraphics" | "usepackage" | "documentclass" | "bibliography" | "pagestyle"
        | "bibliographystyle" | "addbibresource" | "thispagestyle" | "pagenumbering" | "vspace"
        | "hspace" | "cline" | "parbox" | "scalebox" | "hypersetup" | "selectlanguage"
        | "foreignlanguage" => 1,
        _ => usize::from(name.contains("cite")),
    }
}

fn symbol(name: &str) -> Option<&str> {
    Some(match name {
        "%" | "&" | "$" | "#" | "_" | "{" | "}" | "i" | "LaTeX" | "TeX" => name,
        " " | "\n" | "," | ";" | "[" | "]" | "quad" | "qquad" | "hfill" | "space" => " ",
        "ldots" | "dots" => "…",
        "ss" => "ß",
        "ae" => "æ",
        "oe" => "œ",
        "o" => "ø",
        "l" => "ł",
        "aa" => "å",
        "textquotesingle" | "textquoteright" => "’",
        "textquoteleft" => "‘",
        "textquotedblleft" => "“",
        "textquotedblright" => "”",
        "textendash" => "–",
        "textemdash" => "—",
        _ => return None,
    })
}

fn accent(name: &str) -> Option<char> {
    const NAMES: &str = "`'^~=u.\"rHvdc";
    const MARKS: &str = "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{323}\u{327}";
    MARKS.chars().nth(NAMES.find(name).filter(|_| name.len() == 1)?)
}

fn colour(rest: &mut &str) -> Colour {
    match take_argument(rest).replace(' ', "").as_str() {
        "1,1,1" | "255,255,255" | "1" => Colour::WHITE,
        other => css::colour(other),
    }
}

/// The name after a backslash: letters, or one other character.
fn take_name<'s>(rest: &mut &'s str) -> &'s str {
    let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
    let (name, after) = rest.split_at(rest.ceil_char_boundary(letters.max(1)));
    *rest = if letters > 0 { after.strip_prefix('*').unwrap_or(after) } else { after };
    name
}

/// Brackets that do not close soon are prose, not options.
fn take_options(rest: &mut &str) {
    while rest.starts_with('[')
        && let Some(end) = rest.bytes().take(200).position(|byte| byte == b']')
    {
        *rest = &rest[end + 1..];
    }
}

/// A group, a command or one character, after any options.
fn take_argument<'s>(rest: &mut &'s str) -> &'s str {
    take_options(rest);
    *rest = rest.trim_start();
    if rest.starts_with('{') {
        return take_group(rest);
    }
    if let Some(after) = rest.strip_prefix('\\') {
        *rest = after;
        return take_name(rest);
    }
    let (first, after) = rest.split_at(rest.ceil_char_boundary(1));
    *rest = after;
    first
}

/// What the braces at the start of `rest` hold. Unclosed ones hold everything.
fn take_group<'s>(rest: &mut &'s str) -> &'s str {
    let (mut depth, mut is_escaped) = (0, false);
    let end = rest.bytes().position(|byte| {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'{' => depth += 1,
            b'}' => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    let (inside, after) = end.map_or((&rest[1..], ""), |end| (&rest[1..end], &rest[end + 1..]));
    *rest = after;
    inside
}

fn take_until<'s>(rest: &mut &'s str, end: &str) -> &'s str {
    let (inside, after) = rest.split_once(end).unwrap_or((rest, ""));
    *rest = after;
    inside
}
