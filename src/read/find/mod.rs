//! Paths into the documents that they hold.

mod archive;
mod litter;
mod records;
mod walk;

use std::fmt::Write;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) use archive::Member;
use walk::{Found, Walk};

use super::input::{Content, read_within};
use super::{Error, Failure, Input, Options};

/// What stands between an archive's id and a member's name.
const MEMBER_MARK: &str = "!/";

/// Documents in a fixed order, each found only when it is asked for.
pub type Inputs = Box<dyn Iterator<Item = Result<Input, Failure>> + Send>;

/// The documents in files, folders, ZIP archives, JSON Lines files and `-` (standard input).
///
/// Paths are taken in the order given, and a folder's entries in the order of their names. A file
/// that is reached twice is given once.
pub fn inputs(paths: &[impl AsRef<Path>], options: &Options) -> Inputs {
    let options = Arc::new(options.clone());
    Box::new(Walk::new(paths, &options.skip).flat_map(move |found| match found {
        Ok(found) => open(found, &options),
        Err(failure) => only(Err(failure)),
    }))
}

/// The documents in a file that is already in memory, which may be an archive or JSON Lines.
pub fn inputs_in(name: impl Into<String>, bytes: Vec<u8>, options: &Options) -> Inputs {
    in_memory(name.into(), bytes, &Arc::new(options.clone()))
}

/// The one document at `path`, which may also be `-` or `archive!/member`.
pub fn one(path: impl AsRef<Path>, options: &Options) -> Result<Input, Failure> {
    let path = path.as_ref();
    let refuse = |cause: &str| Err(Error::NotOne(cause.into()).of(spell(path)));
    if path.is_dir() {
        return refuse("it is a folder, and one file is needed here");
    }
    let mut found = inputs(&[path], options);
    match (found.next(), found.next()) {
        (Some(input), None) => input,
        (None, _) => Err(Error::Empty.of(spell(path))),
        _ => refuse("it holds several documents; name one, as in 'class.zip!/essay.pdf'"),
    }
}

/// Bytes in all the files under `paths`, for a progress bar. Standard input counts as none.
pub fn total_size(paths: &[impl AsRef<Path>], options: &Options) -> u64 {
    let size = |found| match found {
        Found::File { path, .. } => fs::metadata(path).map_or(0, |file| file.len()),
        _ => 0,
    };
    Walk::new(paths, &options.skip).flatten().map(size).sum()
}

/// The id of the file at `path`. The part of the path that no longer exists is kept as it is.
pub fn id_of(path: impl AsRef<Path>) -> String {
    spell(&resolve(path.as_ref()))
}

fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolved = path.ancestors().find_map(|ancestor| {
        let mut resolved = ancestor.canonicalize().ok()?;
        resolved.extend(path.strip_prefix(ancestor).ok()?);
        Some(resolved)
    });
    resolved.unwrap_or(path)
}

/// Bytes that are not UTF-8 become `\xNN`, so that different names keep different ids.
fn spell(path: &Path) -> String {
    let mut id = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        id.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(id, "\\x{byte:02x}");
        }
    }
    id
}

/// A file that holds many documents.
#[derive(Clone, Copy, PartialEq)]
enum Container {
    Archive,
    Records,
}

impl Container {
    /// Only the name is looked at, so that a walk opens no ordinary file.
    fn named(name: &str) -> Option<Self> {
        let (_, extension) = name.rsplit_once('.')?;
        let is = |other| extension.eq_ignore_ascii_case(other);
        if is("zip") {
            Some(Self::Archive)
        } else {
            (is("jsonl") || is("ndjson")).then_some(Self::Records)
        }
    }
}

fn open(found: Found, options: &Arc<Options>) -> Inputs {
    let (id, opened) = match found {
        Found::File { path, is_walked } => {
            let id = spell(&path);
            (id.clone(), open_file(id, path, is_walked, options))
        }
        Found::Stdin => {
            let id = options.stdin_id.clone().unwrap_or_else(|| "-".into());
            (id.clone(), open_stream(id, io::stdin(), options))
        }
        Found::Pipe(path) => {
            let pipe = File::open(&path).map_err(Error::from);
            (spell(&path), pipe.and_then(|pipe| open_stream(spell(&path), pipe, options)))
        }
        Found::Member { archive, name } => {
            let id = format!("{}{MEMBER_MARK}{name}", spell(&archive));
            let members = open_file(spell(&archive), archive, false, options);
            (id.clone(), members.and_then(|members| select(id, members)))
        }
    };
    opened.unwrap_or_else(|error| only(Err(error.of(id))))
}

fn open_file(
    id: String,
    path: PathBuf,
    is_walked: bool,
    options: &Arc<Options>,
) -> Result<Inputs, Error> {
    let container = Container::named(&id);
    if container == Some(Container::Records) {
        let mut lines = BufReader::new(File::open(path)?);
        if is_walked {
            super::own_report::refuse(lines.fill_buf()?)?;
        }
        return records::open(id, lines, options);
    }
    if container == Some(Container::Archive)
        && let Some(members) = archive::open(&id, BufReader::new(File::open(&path)?), options)?
    {
        return Ok(members);
    }
    let mut input = Input::new(id, Content::File(path), options);
    input.is_walked = is_walked;
    Ok(only(Ok(input)))
}

/// A stream has no name to go by, so its first line tells whether it is JSON Lines.
fn open_stream(
    id: String,
    stream: impl Read + Send + 'static,
    options: &Arc<Options>,
) -> Result<Inputs, Error> {
    let mut rest = BufReader::new(stream);
    let first_line = records::read_line(&mut rest, options.limits.file_bytes)?.unwrap_or_default();
    let is_records = records::is_record(&first_line);
    let whole = Cursor::new(first_line).chain(rest);
    if is_records {
        return records::open(id, whole, options);
    }
    Ok(in_memory(id, read_within(whole, 0, &options.limits)?, options))
}

fn in_memory(id: String, bytes: Vec<u8>, options: &Arc<Options>) -> Inputs {
    let opened = if Container::named(&id) == Some(Container::Records) {
        records::open(id.clone(), Cursor::new(bytes), options)
    } else if archive::holds_documents(&bytes) {
        archive::open(&id, Cursor::new(bytes), options).and_then(|found| found.ok_or(Error::Empty))
    } else {
        return only(Ok(Input::new(id, Content::Bytes(bytes), options)));
    };
    opened.unwrap_or_else(|error| only(Err(error.of(id))))
}

/// The member called `id`, or those in the folder or inner archive of that name.
fn select(id: String, members: Inputs) -> Result<Inputs, Error> {
    let mut selected = members
        .filter(move |member| {
            let (inner, outer) = match member {
                Ok(input) => (&input.id, &id),
                Err(failure) if id.starts_with(&failure.id) => (&id, &failure.id),
                Err(failure) => (&failure.id, &id),
            };
            let rest = inner.strip_prefix(outer.trim_end_matches('/'));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '!']))
        })
        .peekable();
    match selected.peek() {
        Some(_) => Ok(Box::new(selected)),
        None => Err(Error::Io("the archive has no such member".into())),
    }
}

fn only(item: Result<Input, Failure>) -> Inputs {
    Box::new(iter::once(item))
}
