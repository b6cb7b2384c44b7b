//! Pages of a PDF into lines of text, through Poppler and Tesseract.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::formats::pdf::Line;
use super::{Error, process};

const LANGUAGES: [&str; 2] = ["mar", "eng"];

/// Pixels on a page's longer side: 300 dots an inch on A4. More is slower and no more accurate.
const PIXELS: u32 = 3508;

/// Points a pixel, were the page A4.
const SCALE: f32 = 842.0 / PIXELS as f32;

/// Below this mean confidence, out of 100, the words are noise from handwriting or a photograph.
const LEAST_CONFIDENCE: f32 = 55.0;

/// The lines of each page, by its number from 1. `None` where Tesseract could not make it out.
pub(super) type Recognised = BTreeMap<u32, Option<Vec<Line>>>;

pub(super) fn recognise(pdf: &[u8], pages: &[u32], time: Duration) -> Result<Recognised, Error> {
    // One document already fills every core.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);

    let installed = run(Command::new("tesseract").arg("--list-langs"), &[], time)?;
    let installed = String::from_utf8_lossy(&installed);
    if let Some(language) = LANGUAGES.iter().find(|&&code| !installed.lines().any(|l| l == code)) {
        return Err(missing(&format!("Tesseract's '{language}' language")));
    }
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(pdf)?;
    let queue = Mutex::new(pages.iter());
    let next = || queue.lock().ok()?.next();
    let work = || -> Result<Recognised, Error> {
        std::iter::from_fn(next).map(|&page| Ok((page, read(file.path(), page, time)?))).collect()
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(pages.len());
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        let mut recognised = Recognised::new();
        for worker in workers {
            recognised.extend(worker.join().map_err(|_| Error::Tool("OCR failed".into()))??);
        }
        Ok(recognised)
    })
}

fn read(pdf: &Path, page: u32, time: Duration) -> Result<Option<Vec<Line>>, Error> {
    let (page, pixels) = (page.to_string(), PIXELS.to_string());
    let mut render = Command::new("pdftoppm");
    render.args(["-f", &page, "-l", &page, "-scale-to", &pixels, "-gray"]).arg(pdf);
    let image = run(&mut render, &[], time)?;
    // Tesseract takes input that is no image for a list of files to open.
    if !image.starts_with(b"P5") {
        return Ok(None);
    }
    let mut tesseract = Command::new("tesseract");
    tesseract.args(["stdin", "stdout", "--dpi", "300", "-l", &LANGUAGES.join("+"), "tsv"]);
    let table = run(tesseract.env("OMP_THREAD_LIMIT", "1"), &image, time)?;
    Ok(lines(&String::from_utf8_lossy(&table)))
}

/// A program that fails or is late on one page gives nothing, and the page stays unread.
fn run(command: &mut Command, input: &[u8], time: Duration) -> Result<Vec<u8>, Error> {
    let program = command.get_program().to_string_lossy().into_owned();
    match process::run(command, &[input], time) {
        Ok(Some(output)) if output.status.success() => Ok(output.stdout),
        Ok(_) => Ok(Vec::new()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(missing(&program)),
        Err(error) => Err(Error::Tool(format!("{program} could not be started: {error}"))),
    }
}

fn missing(what: &str) -> Error {
    let install = "apt install tesseract-ocr tesseract-ocr-mar poppler-utils";
    Error::Tool(format!("--ocr needs {what}, which is missing; on Debian or Ubuntu: {install}"))
}

/// Tesseract's table has a row for each paragraph (level 3), line (4) and word (5).
pub(super) fn lines(table: &str) -> Option<Vec<Line>> {
    let mut lines: Vec<Line> = Vec::new();
    let (mut confidence, mut letters) = (0.0, 0.0);
    for row in table.lines() {
        let cells: Vec<&str> = row.split('\t').collect();
        let [level, _, _, _, _, _, left, top, width, height, sure, word] = cells[..] else {
            continue;
        };
        let [left, top, width, height, sure] =
            [left, top, width, height, sure].map(|cell| cell.parse::<f32>().unwrap_or(0.0));
        match (level, lines.last_mut()) {
            ("4", _) => lines.push(Line {
                left: left * SCALE,
                right: (left + width) * SCALE,
                y: (PIXELS as f32 - top - height / 2.0) * SCALE,
                size: 12.0,
                ..Line::default()
            }),
            ("5", Some(line)) if !word.trim().is_empty() => {
                line.text.extend([if line.text.is_empty() { "" } else { " " }, word.trim()]);
                confidence += sure * word.len() as f32;
                letters += word.len() as f32;
            }
            _ => {}
        }
    }
    lines.retain(|line| !line.text.is_empty());
    (!table.is_empty() && confidence >= LEAST_CONFIDENCE * letters).then_some(lines)
}

#[cfg(test)]
mod tests {
    fn table(confidence: u32) -> String {
        let word = |text| format!("5\t1\t1\t1\t1\t1\t9\t9\t9\t9\t{confidence}\t{text}\n");
        format!("4\t1\t1\t1\t1\t0\t300\t300\t900\t50\t-1\t\n{}{}", word("नदी"), word("वाहते"))
    }

    #[test]
    fn words_that_tesseract_doubts_are_no_reading() {
        assert_eq!(super::lines(&table(90)).unwrap()[0].text, "नदी वाहते");
        assert!(super::lines(&table(30)).is_none());
        assert!(super::lines("").is_none());
    }
}
