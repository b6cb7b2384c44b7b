//! Metadata from `--meta` and from a CSV manifest.

use std::fs;
use std::path::Path;

use anyhow::{Context, bail};
use cribcheck::read::{self, Input, Metadata, Options};
use rustc_hash::FxHashMap;

/// Names for the column that says which document a row is about, in order of preference.
const KEY_COLUMNS: [&str; 5] = ["path", "file", "filename", "file name", "id"];

/// `FIELD=VALUE`, for clap.
pub fn parse_field(argument: &str) -> Result<(String, String), String> {
    match argument.split_once('=') {
        Some((field, value)) if !field.trim().is_empty() => {
            Ok((field_name(field), value.trim().into()))
        }
        _ => Err("expected FIELD=VALUE, such as author=\"Asha Joshi\"".into()),
    }
}

fn field_name(written: &str) -> String {
    written.trim().to_lowercase()
}

/// A table of metadata with one row a document.
#[derive(Default)]
pub struct Manifest {
    rows: Vec<Row>,
    /// Each id that a row may mean, with the row's position.
    by_id: FxHashMap<String, usize>,
}

struct Row {
    name: String,
    metadata: Metadata,
    is_used: bool,
}

impl Manifest {
    /// A row names an id, or a path from the manifest's folder, this one, or one of `ingested`.
    pub fn read(path: &Path, ingested: &[&Path]) -> anyhow::Result<Self> {
        let context = || format!("the manifest {}", path.display());
        let bytes = fs::read(path).with_context(context)?;
        let text = Input::from_bytes("manifest.txt", bytes, &Options::default()).read();
        let rows = parse(&text.map_err(|failure| failure.error).with_context(context)?.text);
        let mut manifest = Self { rows: rows.with_context(context)?, ..Self::default() };

        let mut bases = vec![path.parent().unwrap_or(Path::new("")), Path::new("")];
        bases.extend(ingested.iter().filter(|path| path.is_dir()));
        for (position, Row { name, .. }) in manifest.rows.iter().enumerate() {
            let paths = bases.iter().map(|base| base.join(name));
            let mut found =
                paths.filter(|path| path.exists() || name.contains("!/")).map(read::id_of);
            for id in found.next().into_iter().chain([name.clone()]) {
                if manifest.by_id.insert(id, position).is_some_and(|other| other != position) {
                    bail!("{} has two rows for {name}", context());
                }
            }
        }
        Ok(manifest)
    }

    /// Gives `input` its row's fields, if it has a row.
    pub fn label(&mut self, input: &mut Input) {
        if let Some(&position) = self.by_id.get(&input.id) {
            self.rows[position].is_used = true;
            input.metadata.extend(self.rows[position].metadata.clone());
        }
    }

    /// The names in the rows that no document has matched.
    pub fn unused(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().filter(|row| !row.is_used).map(|row| row.name.as_str())
    }
}

fn parse(text: &str) -> anyhow::Result<Vec<Row>> {
    // Spreadsheets save "CSV" with whichever of these their locale prefers.
    for delimiter in [b',', b';', b'\t'] {
        let mut table = csv::ReaderBuilder::new();
        let mut table =
            table.delimiter(delimiter).trim(csv::Trim::All).from_reader(text.as_bytes());
        let fields: Vec<_> = table.headers()?.iter().map(field_name).collect();
        let key = KEY_COLUMNS.iter().find_map(|key| fields.iter().position(|field| field == key));
        let Some(key) = key else { continue };
        let mut rows = Vec::new();
        for record in table.records() {
            let record = record?;
            let cells = fields.iter().zip(&record).enumerate().filter(|&(column, _)| column != key);
            let filled = cells
                .map(|(_, cell)| cell)
                .filter(|(field, value)| !field.is_empty() && !value.is_empty());
            let metadata = filled.map(|(field, value)| (field.clone(), value.to_owned())).collect();
            if !record[key].is_empty() {
                rows.push(Row { name: record[key].to_owned(), metadata, is_used: false });
            }
        }
        return Ok(rows);
    }
    bail!("its first row must name a column \"path\", \"file\" or \"id\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_any_delimiter_and_skips_empty_cells() {
        for text in [
            "File,Author,Year\na.txt,\"Joshi, A.\",\n,,\n",
            "file; author;year\r\na.txt;Joshi, A.;\r\n",
        ] {
            let rows = parse(text).unwrap();
            assert_eq!((rows.len(), &*rows[0].name), (1, "a.txt"));
            assert_eq!(rows[0].metadata, [("author".to_owned(), "Joshi, A.".to_owned())].into());
        }
        assert!(parse("author,year\nx,y\n").is_err());
    }
}
