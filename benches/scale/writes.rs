//! How fast an index is written, and how large it is, on `wikipedia` and `pan13`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use cribcheck::index::terms;
use cribcheck::text::Text;
use tantivy::schema::{NumericOptions, STORED, Schema};
use tantivy::store::{Compressor, ZstdCompressor};
use tantivy::{Index, IndexSettings, TantivyDocument};

use crate::measure::{
    MB, Time, cribcheck, files_in, output, row, sizes, texts_in, time, timed, typical,
};

pub fn run(data: &Path, work: &Path) -> Result<()> {
    let (wikipedia, large, small) =
        (data.join("wikipedia"), work.join("large"), work.join("small"));
    let bare = bare_tantivy(&wikipedia, &work.join("bare"))?;
    let ingest = timed(cribcheck("ingest", &large, &[&wikipedia]))?;
    let ingest_alone = timed(on_one_core(cribcheck("ingest", &work.join("alone"), &[&wikipedia])))?;
    let again = timed(cribcheck("ingest", &large, &[&wikipedia]))?;
    let rebuild = timed(cribcheck("rebuild", &large, &[]))?;
    let rebuild_alone = timed(on_one_core(cribcheck("rebuild", &large, &[])))?;

    let text = sizes(&large)?.0 / MB;
    let rate =
        |time: Time| format!("{:.1} MB/s ({:.1} a CPU second)", text / time.wall, text / time.cpu);
    row("Bare tantivy writer, whole terms in a `u64` field", rate(bare), "");
    for (name, both, alone) in
        [("Ingest", ingest, ingest_alone), ("Rebuild", rebuild, rebuild_alone)]
    {
        let share = format!("{}: {:.0}% of bare", rate(both), 100.0 * bare.wall / both.wall);
        row(&format!("{name} of `wikipedia`"), share, "70% or more");
        row(
            &format!("{name}, all cores against one"),
            format!("{:.2} times", alone.wall / both.wall),
            "1.7 or more",
        );
    }
    let share = format!(
        "{:.1}% ({:.1}% of its CPU)",
        100.0 * again.wall / ingest.wall,
        100.0 * again.cpu / ingest.cpu
    );
    row("Ingest of an unchanged folder, against the first", share, "under 5%");

    output(cribcheck("ingest", &large, &[&data.join("pan13/src")]))?;
    let (text, parts) = sizes(&large)?;
    let size = |bytes: f64| format!("{:.1} MB, {:.2} times the text", bytes / MB, bytes / text);
    row(
        "Index of `pan13` and `wikipedia`",
        size(parts.iter().map(|part| part.1).sum()),
        "2 times or less",
    );
    for (name, bytes) in parts.iter().filter(|part| part.1 > 0.0) {
        row(&format!("... {name}"), size(*bytes), "");
    }

    output(cribcheck("ingest", &small, &[&data.join("answers/src")]))?;
    compare_adding(data, &small, &large, "`pan13` and `wikipedia`")
}

/// Times the adding of single documents to two indexes.
pub fn compare_adding(data: &Path, small: &Path, large: &Path, name: &str) -> Result<()> {
    let documents = files_in(&data.join("pan13/susp"))?;
    let add =
        |index| typical(documents[..21].iter().map(|path| cribcheck("ingest", index, &[path])));
    let (small, large) = (add(small)?.wall, add(large)?.wall);
    let result =
        format!("{:.0} ms against {:.0} ms: {:.2} times", 1e3 * large, 1e3 * small, large / small);
    row(
        &format!("Adding one document to {name}, against a small index"),
        result,
        "2 times or less",
    );
    Ok(())
}

fn on_one_core(command: Command) -> Command {
    let mut pinned = Command::new("taskset");
    pinned.args(["--cpu-list", "0"]).arg(command.get_program()).args(command.get_args());
    pinned
}

/// Times tantivy alone, with its default merges, on chunks that were analysed beforehand.
fn bare_tantivy(texts: &Path, folder: &Path) -> Result<Time> {
    let mut schema = Schema::builder();
    let terms_field = schema.add_u64_field("terms", NumericOptions::default().set_indexed());
    let text_field = schema.add_text_field("text", STORED);
    let mut documents = Vec::new();
    for text in texts_in(texts)? {
        let text = Text::new(text?);
        for chunk in terms::chunks(&text) {
            let mut document = TantivyDocument::new();
            document.add_text(text_field, &text.as_str()[chunk.bytes.range()]);
            chunk.terms.iter().for_each(|term| document.add_u64(terms_field, term.0));
            documents.push(document);
        }
    }
    let settings = IndexSettings {
        docstore_compression: Compressor::Zstd(ZstdCompressor { compression_level: Some(1) }),
        docstore_blocksize: 2048,
        ..IndexSettings::default()
    };
    fs::create_dir(folder)?;
    time(|| {
        let index =
            Index::builder().schema(schema.build()).settings(settings).create_in_dir(folder)?;
        let mut writer = index.writer(1 << 30)?;
        documents.into_iter().try_for_each(|document| writer.add_document(document).map(drop))?;
        writer.commit()?;
        Ok(writer.wait_merging_threads()?)
    })
}
