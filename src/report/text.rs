//! The report for a terminal.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::marks::{Run, Sides};
use super::summary::{Row, Summary};
use super::wording::{self, count, percent};
use super::wrap::{Line, wrap};
use super::{GENERATOR, Report};
use crate::detect::WordMatch;
use crate::review::{Findings, Match, Ugc};
use crate::text::printable;

/// Of a longer passage, only the two ends are printed.
const MOST_WORDS: usize = 120;

/// Other sources that are named under a passage; JSON has them all.
const MOST_OTHERS: usize = 5;

/// In a narrower terminal, a source goes under its passage.
const SIDE_BY_SIDE_WIDTH: usize = 80;

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const SAME: Style = AnsiColor::Red.on_default();
const SYNONYM: Style = AnsiColor::Yellow.on_default().underline();

struct Page<'a, W> {
    out: W,
    report: &'a Report<'a>,
}

pub(super) fn start(out: impl Write, report: &Report) -> io::Result<()> {
    let mut page = Page { out, report };
    // Readers know the report by these first words, so they carry no style.
    let version = GENERATOR.trim_start_matches("cribcheck ");
    let time = report.time.strftime("%Y-%m-%d %H:%M UTC");
    writeln!(page.out, "cribcheck report, version {version}, {time}")
}

pub(super) fn entry(out: impl Write, report: &Report, findings: &Findings) -> io::Result<()> {
    let mut page = Page { out, report };
    page.verdict(findings)?;
    page.sources(findings)?;
    page.exclusions(findings)?;
    if let Some(ugc) = &findings.ugc {
        page.ugc(findings, ugc)?;
    }
    page.passages(findings)
}

pub(super) fn finish(out: impl Write, report: &Report, summary: &Summary) -> io::Result<()> {
    let mut page = Page { out, report };
    if let Some(cohort) = &report.cohort {
        page.heading("Cohort")?;
        page.paragraph("  ", &wording::cohort_scope(report, cohort), PLAIN)?;
        page.warnings(&cohort.warnings)?;
        match summary.ranked(true) {
            pairs if pairs.is_empty() => page.paragraph("  ", "No two share a passage.", PLAIN)?,
            pairs => page.rows("Pairs, with the share of each that matches", &pairs)?,
        }
        if !cohort.groups.is_empty() {
            page.heading("Groups")?;
        }
        for group in &cohort.groups {
            let members: Vec<_> = group.members.iter().map(|id| report.short(id)).collect();
            let (size, closest) = (count(members.len(), "submission"), percent(group.similarity));
            page.paragraph(
                "  ",
                &format!("{size}, up to {closest}: {}", members.join(", ")),
                PLAIN,
            )?;
        }
    }
    if summary.is_batch() || report.cohort.is_some() {
        let title = if report.cohort.is_some() { "Against the index" } else { "Summary" };
        page.rows(title, &summary.ranked(false))?;
    }
    if !summary.unchecked.is_empty() {
        page.heading("Not checked")?;
    }
    for (id, cause) in &summary.unchecked {
        page.paragraph("  ", &format!("{id}: {cause}"), WARNING)?;
    }
    writeln!(page.out)?;
    page.paragraph("", wording::NOT_A_VERDICT, DIM)
}

impl<W: Write> Page<'_, W> {
    fn style(&self, style: Style) -> Style {
        if self.report.colour { style } else { PLAIN }
    }

    /// One line, never wrapped, so that a path in it can be copied.
    fn line(&mut self, text: &str, style: Style) -> io::Result<()> {
        let style = self.style(style);
        writeln!(self.out, "{style}{}{style:#}", printable(text))
    }

    fn heading(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out)?;
        self.line(text, BOLD)
    }

    fn paragraph(&mut self, indent: &str, text: &str, style: Style) -> io::Result<()> {
        let lines =
            wrap([(text, self.style(style))], self.report.width.saturating_sub(indent.len()));
        lines.iter().try_for_each(|line| writeln!(self.out, "{indent}{}", line.text))
    }

    fn warnings(&mut self, warnings: &[String]) -> io::Result<()> {
        warnings.iter().try_for_each(|w| self.paragraph("  ", &format!("Warning: {w}"), WARNING))
    }

    fn verdict(&mut self, findings: &Findings) -> io::Result<()> {
        self.heading(self.report.short(&findings.document.id))?;
        let figure = match findings.document.is_mostly_unread() {
            true => "Mostly unread".to_owned(),
            false => format!("{} similar", percent(findings.similarity())),
        };
        let (tally, pages) = (wording::tally(findings), wording::pages_read(findings));
        self.line(&format!("  {figure}: {tally}{pages}"), BOLD)?;
        for (&label, &share) in &findings.similarity_without {
            let sentence = format!("{} {}.", percent(share), wording::without(label));
            self.paragraph("  ", &sentence, PLAIN)?;
        }
        let scope = wording::scope(self.report, &findings.scope);
        scope
            .split_inclusive(". ")
            .try_for_each(|s| self.line(&format!("  {}", s.trim_end()), PLAIN))?;
        self.warnings(&findings.warnings)
    }

    fn sources(&mut self, findings: &Findings) -> io::Result<()> {
        if !findings.sources.is_empty() {
            self.heading("  Sources")?;
        }
        for (number, source) in (1..).zip(&findings.sources) {
            let mut notes: Vec<_> = source.labels.iter().map(|&l| wording::label(l)).collect();
            notes.extend(source.excluded.map(|_| "excluded"));
            let notes =
                if notes.is_empty() { String::new() } else { format!("  ({})", notes.join(", ")) };
            let (share, name) =
                (percent(findings.share(source.words)), wording::source_name(self.report, source));
            self.line(&format!("  {:>5} {share:>6}  {name}{notes}", format!("[{number}]")), PLAIN)?;
            if let Some(citation) = source.citation() {
                self.paragraph(&" ".repeat(16), &citation, DIM)?;
            }
        }
        Ok(())
    }

    fn exclusions(&mut self, findings: &Findings) -> io::Result<()> {
        if !findings.excluded_words.is_empty() {
            self.heading("  Not counted")?;
        }
        findings.excluded_words.iter().try_for_each(|(&reason, &words)| {
            self.line(
                &format!("    {}: {}", wording::exclusion(reason), count(words, "word")),
                PLAIN,
            )
        })
    }

    fn ugc(&mut self, findings: &Findings, ugc: &Ugc) -> io::Result<()> {
        self.heading(&format!("  {}: {}", wording::ugc_level(ugc), wording::ugc_meaning(ugc)))?;
        self.paragraph("    ", wording::UGC_APPROXIMATION, PLAIN)?;
        if ugc.core_sections.is_empty() {
            self.paragraph("    ", wording::NO_CORE_SECTIONS, PLAIN)?;
        }
        for section in &ugc.core_sections {
            let words = count(section.words, "word");
            self.line(
                &format!("    {}: {} of {words} match", section.name, section.matched_words),
                PLAIN,
            )?;
            for found in
                section.passages.iter().map(|&at| &findings.matches[at]).filter(|m| m.is_best)
            {
                let name = wording::source_name(self.report, findings.source(found));
                self.line(&format!("      {}: [{}] {name}", found.place, found.source + 1), PLAIN)?;
            }
        }
        Ok(())
    }

    fn passages(&mut self, findings: &Findings) -> io::Result<()> {
        for (number, (best, others)) in (1..).zip(findings.passages()) {
            let found = &findings.matches[best];
            self.heading(&format!("  Passage {number}: {}", wording::facts(findings, found)))?;
            self.sides(findings, found)?;
            let place = |&other: &usize| {
                let Match { source, source_place, .. } = &findings.matches[other];
                format!("[{}] {source_place}", source + 1)
            };
            let mut places: Vec<_> = others.iter().take(MOST_OTHERS).map(place).collect();
            if others.len() > MOST_OTHERS {
                places.push(format!("{} more", others.len() - MOST_OTHERS));
            }
            if !places.is_empty() {
                self.paragraph("    ", &format!("Also in: {}", places.join("; ")), DIM)?;
            }
        }
        Ok(())
    }

    fn sides(&mut self, findings: &Findings, found: &Match) -> io::Result<()> {
        let sides = Sides::of(findings, found, self.report.lexicon, MOST_WORDS);
        let id = &findings.source(found).id;
        let name = id.rsplit(['/', '\\']).next().unwrap_or(id);
        let source_title = format!("[{}] {name}, {}", found.source + 1, found.source_place);
        // Terminals disagree on the width of Devanagari, so columns of it would be ragged.
        let has_known_width =
            |run: &Run| run.text.chars().all(|c| !('\u{590}'..'\u{1e00}').contains(&c));
        let is_beside = self.report.width >= SIDE_BY_SIDE_WIDTH
            && sides.here.iter().chain(&sides.there).all(has_known_width);
        let room = self.report.width.saturating_sub(4);
        let width = if is_beside { (room - 3) / 2 } else { room };
        let here = self.column(&found.place.to_string(), &sides.here, width);
        let there = self.column(&source_title, &sides.there, width);
        if !is_beside {
            return here
                .iter()
                .chain(&there)
                .try_for_each(|line| writeln!(self.out, "    {}", line.text));
        }
        let blank = Line::default();
        for row in 0..here.len().max(there.len()) {
            let (left, right) = (here.get(row).unwrap_or(&blank), there.get(row).unwrap_or(&blank));
            let padding = " ".repeat(width.saturating_sub(left.width));
            writeln!(
                self.out,
                "{}",
                format!("    {}{padding} │ {}", left.text, right.text).trim_end()
            )?;
        }
        Ok(())
    }

    fn column(&self, title: &str, runs: &[Run], width: usize) -> Vec<Line> {
        let style = |run: &Run| match run.mark {
            Some(WordMatch::Same) => self.style(SAME),
            Some(WordMatch::Synonym) => self.style(SYNONYM),
            Some(WordMatch::Changed) | None => PLAIN,
        };
        let mut lines = wrap([(title, self.style(DIM))], width);
        lines.extend(wrap(runs.iter().map(|run| (run.text, style(run))), width));
        lines
    }

    fn rows(&mut self, title: &str, rows: &[(usize, &Row)]) -> io::Result<()> {
        if !rows.is_empty() {
            self.heading(title)?;
        }
        for (_, row) in rows {
            let mut line = format!("  {:>6}  {}", row.figure, row.document);
            match (&row.other, row.peer_similarity) {
                (Some(other), Some(share)) => line += &format!("  and  {} {other}", percent(share)),
                (Some(other), None) => line += &format!("  with {other}"),
                (None, _) => {}
            }
            if !row.notes.is_empty() {
                line += &format!("  ({})", row.notes.join(", "));
            }
            self.line(&line, PLAIN)?;
        }
        Ok(())
    }
}
