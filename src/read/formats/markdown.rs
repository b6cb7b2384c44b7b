//! Markdown. It may hold any HTML, so it is read as the page that it renders to.

use pulldown_cmark::{Options, Parser};

use super::draft::Draft;
use super::html;

pub(super) fn read(source: &str, draft: &mut Draft) {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_HEADING_ATTRIBUTES;
    let events = Parser::new_ext(source, options).map(|event| match event {
        // A word may be hyphenated at the end of a wrapped line.
        pulldown_cmark::Event::SoftBreak => pulldown_cmark::Event::HardBreak,
        other => other,
    });
    let mut page = String::with_capacity(source.len() * 3 / 2);
    pulldown_cmark::html::push_html(&mut page, events);
    html::read(&page, |_| None, draft);
}
