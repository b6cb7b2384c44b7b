//! The headings that a policy cares about, in English and Marathi.

use super::{gap_before, has_blank_line, is_number, is_roman_number, spelling_at};
use crate::review::Coverage;
use crate::text::{Span, Text, TokenSpan, normalise};

/// Longer lines are not headings, and are passed over without a look at their words.
const LONGEST_LINE_BYTES: usize = 120;
const MOST_WORDS: u32 = 7;

/// What a heading announces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Title {
    References,
    Contents,
    Preface,
    Acknowledgements,
    Abstract,
    Results,
    Conclusions,
    /// A chapter, or a well-known part such as the introduction.
    Part,
    /// A short line that stands alone, or a numbered subsection.
    Minor,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Heading {
    pub(super) title: Title,
    pub(super) span: TokenSpan,
}

/// What a heading's words announce, when they are joined without spaces.
fn title_of(words: &str) -> Option<Title> {
    Some(match words {
        "references"
        | "reference"
        | "referencelist"
        | "listofreferences"
        | "referencescited"
        | "bibliography"
        | "selectbibliography"
        | "selectedbibliography"
        | "workscited"
        | "literaturecited"
        | "worksconsulted"
        | "sources"
        | "sourcescited"
        | "webliography"
        | "referencesandnotes"
        | "notesandreferences"
        | "referencesandbibliography"
        | "furtherreading"
        | "संदर्भ"
        | "संदर्भसूची"
        | "संदर्भसुची"
        | "संदर्भग्रंथ"
        | "संदर्भग्रंथसूची"
        | "ग्रंथसूची"
        | "संदर्भयादी"
        | "संदर्भसाहित्य"
        | "संदर्भवटीपा"
        | "संदर्भआणिटीपा"
        | "सन्दर्भसूची" => Title::References,
        "contents"
        | "tableofcontents"
        | "listoftables"
        | "listoffigures"
        | "index"
        | "अनुक्रमणिका"
        | "अनुक्रम"
        | "विषयसूची" => Title::Contents,
        "preface" | "foreword" | "मनोगत" | "प्राक्कथन" | "प्रास्ताविक" => {
            Title::Preface
        }
        "acknowledgements"
        | "acknowledgments"
        | "acknowledgement"
        | "acknowledgment"
        | "ऋणनिर्देश"
        | "आभार"
        | "कृतज्ञता" => Title::Acknowledgements,
        "abstract" | "summary" | "synopsis" | "सारांश" | "गोषवारा" => {
            Title::Abstract
        }
        "results"
        | "result"
        | "findings"
        | "resultsanddiscussion"
        | "resultsanddiscussions"
        | "resultsandanalysis"
        | "observations"
        | "observationsandresults"
        | "परिणाम"
        | "निरीक्षणे"
        | "फलिते" => Title::Results,
        "conclusion"
        | "conclusions"
        | "summaryandconclusion"
        | "summaryandconclusions"
        | "conclusionandfuturework"
        | "conclusionsandfuturework"
        | "concludingremarks"
        | "conclusionsandrecommendations"
        | "conclusionandrecommendations"
        | "recommendations"
        | "निष्कर्ष"
        | "उपसंहार"
        | "समारोप"
        | "शिफारशी"
        | "निष्कर्षवशिफारशी"
        | "निष्कर्षआणिशिफारशी" => Title::Conclusions,
        "introduction"
        | "background"
        | "literaturereview"
        | "reviewofliterature"
        | "methods"
        | "method"
        | "methodology"
        | "researchmethodology"
        | "materialsandmethods"
        | "discussion"
        | "declaration"
        | "certificate"
        | "dedication"
        | "abbreviations"
        | "प्रस्तावना"
        | "संशोधनपद्धती"
        | "प्रतिज्ञापत्र"
        | "प्रमाणपत्र" => Title::Part,
        _ => return None,
    })
}

pub(super) fn find(text: &Text) -> Vec<Heading> {
    let content = text.as_str().as_bytes();
    let mut start = 0;
    let lines =
        memchr::memchr3_iter(b'\n', b'\r', 0xc, content).chain([content.len()]).map(|end| {
            let line = start..end;
            start = end + 1;
            line
        });
    let short = lines.filter(|line| (1..=LONGEST_LINE_BYTES).contains(&line.len()));
    short.filter_map(|line| heading(text, text.tokens_within(Span::of(line)))).collect()
}

fn heading(text: &Text, span: TokenSpan) -> Option<Heading> {
    if !(1..=MOST_WORDS).contains(&span.len()) {
        return None;
    }
    let (before, after) = (gap_before(text, span.start), gap_before(text, span.end));
    let is_apart = span.start == 0 || has_blank_line(before);
    // The last line of a wrapped paragraph can be a single word.
    let follows_sentence = text.sentence_starts().binary_search(&span.start).is_ok();
    let is_sentence_end = after.starts_with(['.', '।', ',', '?', '!']);
    if is_sentence_end && !is_apart {
        return None;
    }

    let mut words = (span.start..span.end).map(|at| normalise(spelling_at(text, at))).peekable();
    let parts = ["chapter", "appendix", "annexure", "प्रकरण", "परिशिष्ट"];
    let is_chapter = words.next_if(|word| parts.contains(&word.as_str())).is_some();
    let number = words.next_if(|word| is_chapter || is_number(word) || is_roman_number(word));
    let is_subsection = number.as_ref().is_some_and(|number| number.contains('.'));
    let title = match title_of(&words.collect::<String>()) {
        Some(Title::Part | Title::Abstract) if is_subsection => Title::Minor,
        Some(title) => title,
        None if is_sentence_end => return None,
        None if is_chapter && follows_sentence => Title::Part,
        None if follows_sentence && (number.is_some() || has_blank_line(after)) => Title::Minor,
        None => return None,
    };
    Some(Heading { title, span })
}

/// Each heading of `title`, with the text up to the heading that ends its section.
pub(super) fn sections<'a>(
    text: &'a Text,
    headings: &'a [Heading],
    title: Title,
) -> impl Iterator<Item = (Heading, TokenSpan)> + 'a {
    let ends_section = move |next: &&Heading| match title {
        Title::Preface | Title::Acknowledgements | Title::Abstract => true,
        // A table of contents lists the other headings.
        Title::Contents => next.title == title,
        _ => next.title != Title::Minor,
    };
    let own = headings.iter().enumerate().filter(move |(_, heading)| heading.title == title);
    own.map(move |(position, &heading)| {
        let next = headings[position + 1..].iter().find(ends_section);
        (heading, Span::new(heading.span.end, next.map_or(text.whole().end, |h| h.span.start)))
    })
}

/// The words of the abstract, the results and the conclusions, for those that the text has.
pub(in crate::review) fn core_sections(
    text: &Text,
) -> impl Iterator<Item = (&'static str, Coverage)> {
    let headings = find(text);
    let core = [
        ("abstract", Title::Abstract),
        ("results", Title::Results),
        ("conclusions", Title::Conclusions),
    ];
    let bodies = |title| sections(text, &headings, title).map(|(_, body)| body).collect();
    let found = core.map(|(name, title)| (name, bodies(title)));
    found.into_iter().filter(|(_, words): &(_, Coverage)| !words.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_are_known_in_any_case_numbering_and_language() {
        let titles = |content: &str| -> Vec<_> {
            find(&Text::new(content)).iter().map(|heading| heading.title).collect()
        };
        for line in ["REFERENCES", "7. Works Cited:", "## VI. Bibliography", "संदर्भ सूची"]
        {
            assert_eq!(titles(&format!("It ends.\r\n{line}\r\nRao, B.")), [Title::References]);
        }
        assert_eq!(titles("Chapter 5: Conclusions\nIt ends."), [Title::Conclusions]);
        assert_eq!(titles("for more on this see the\nreferences.\nIt ends."), []);
    }
}
