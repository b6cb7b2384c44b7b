//! JSON Lines: a document a line, as `{"id": ..., "text": ..., "metadata": {...}}`.

use std::io::{self, BufRead, Cursor};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use serde_json::{Map, Value};

use super::{Inputs, MEMBER_MARK};
use crate::read::formats::plain::decode;
use crate::read::input::{Content, read_within};
use crate::read::{Error, Input, Metadata, Options};

/// The records of a file, streamed. A bad line is a failure of its own, and the rest are read.
pub(super) fn open(
    id: String,
    mut lines: impl BufRead + Send + 'static,
    options: &Arc<Options>,
) -> Result<Inputs, Error> {
    // UTF-16 cannot be cut into lines before it is decoded.
    if Encoding::for_bom(lines.fill_buf()?).is_some_and(|(encoding, _)| encoding != UTF_8) {
        let text = decode(read_within(lines, 0, &options.limits)?)?;
        return Ok(Box::new(Records::new(id, Cursor::new(text), options)));
    }
    Ok(Box::new(Records::new(id, lines, options)))
}

pub(super) fn is_record(line: &[u8]) -> bool {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    line.trim_ascii_start().starts_with(b"{")
        && fields(line.into()).is_ok_and(|mut fields| take(&mut fields, "text").is_some())
}

struct Records<R> {
    id: String,
    /// `None` once the end, or an error that hides the rest, is reached.
    lines: Option<R>,
    line_number: u64,
    has_given: bool,
    options: Arc<Options>,
}

impl<R: BufRead> Records<R> {
    fn new(id: String, lines: R, options: &Arc<Options>) -> Self {
        Self { id, lines: Some(lines), line_number: 0, has_given: false, options: options.clone() }
    }

    fn next_line(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let limit = self.options.limits.file_bytes;
        while let Some(mut lines) = self.lines.take() {
            let Some(line) = read_line(&mut lines, limit)? else {
                return if self.has_given { Ok(None) } else { Err(Error::Empty) };
            };
            self.line_number += 1;
            if line.len() as u64 > limit {
                return Err(Error::too_large(&format!("line {}", self.line_number), limit));
            }
            self.lines = Some(lines);
            let content = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
            if !matches!(content.trim_ascii(), b"" | b"\x1a") {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    fn record(&self, line: Vec<u8>, place: &str) -> Result<Input, Error> {
        let mut fields = fields(line)?;
        let Some(Value::String(text)) = take(&mut fields, "text") else {
            return Err(Error::Record("the record has no \"text\" string".into()));
        };
        let id = match take(&mut fields, "id") {
            Some(Value::String(id)) if !id.trim().is_empty() => id.trim().into(),
            Some(Value::Number(id)) => id.to_string(),
            None | Some(Value::Null | Value::String(_)) => place.into(),
            Some(_) => return Err(Error::Record("\"id\" must be a string or a number".into())),
        };
        let mut input = Input::new(id, Content::Text(text), &self.options);
        match take(&mut fields, "metadata") {
            Some(Value::Object(inner)) => fields.extend(inner),
            None | Some(Value::Null) => {}
            Some(_) => return Err(Error::Record("\"metadata\" must be an object".into())),
        }
        input.metadata = metadata(fields);
        Ok(input)
    }
}

impl<R: BufRead> Iterator for Records<R> {
    type Item = Result<Input, crate::read::Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.next_line().transpose()?;
        self.has_given = true;
        Some(line.map_err(|error| error.of(&self.id)).and_then(|line| {
            let place = format!("{}{MEMBER_MARK}line {}", self.id, self.line_number);
            self.record(line, &place).map_err(|error| error.of(place))
        }))
    }
}

/// The next line, which may end in LF, CRLF or CR. Reading stops soon after `limit` bytes.
pub(super) fn read_line(lines: &mut impl BufRead, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    while line.len() as u64 <= limit && !matches!(line.last(), Some(b'\n' | b'\r')) {
        let buffered = lines.fill_buf()?;
        let length = memchr::memchr2(b'\n', b'\r', buffered).map_or(buffered.len(), |end| end + 1);
        if length == 0 {
            break;
        }
        line.extend(&buffered[..length]);
        lines.consume(length);
    }
    if line.ends_with(b"\r") && lines.fill_buf()?.starts_with(b"\n") {
        line.push(b'\n');
        lines.consume(1);
    }
    Ok((!line.is_empty()).then_some(line))
}

fn fields(line: Vec<u8>) -> Result<Map<String, Value>, Error> {
    serde_json::from_str(&decode(line)?).map_err(|error| {
        let column = error.column();
        Error::Record(format!("it is not one JSON object on one line (see column {column})"))
    })
}

fn take(fields: &mut Map<String, Value>, name: &str) -> Option<Value> {
    fields.remove(name).or_else(|| {
        let key = fields.keys().find(|key| key.trim().eq_ignore_ascii_case(name))?.clone();
        fields.remove(&key)
    })
}

fn metadata(fields: Map<String, Value>) -> Metadata {
    fn spell(value: Value) -> String {
        match value {
            Value::String(text) => text.trim().into(),
            Value::Array(values) => values.into_iter().map(spell).collect::<Vec<_>>().join("; "),
            other => other.to_string(),
        }
    }
    let present = fields.into_iter().filter(|(_, value)| !value.is_null());
    present.map(|(name, value)| (name, spell(value))).collect()
}
