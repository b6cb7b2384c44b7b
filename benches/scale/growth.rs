//! An index grown in steps to gigabytes: its memory, its latency and what it still finds.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;

use crate::generate::{COPYINGS, Generator, variety};
use crate::measure::{
    MB, Memory, Time, cribcheck, files_in, json, output, row, sizes, texts_in, time, typical,
};
use crate::writes::compare_adding;

const DOCUMENTS_IN_STEP: u64 = 2_500;
const MEAN_BYTES: usize = 8_100;

/// Passages of each kind. All come from the first step, which is the small index.
const PLANTED: u64 = 300;

pub fn run(data: &Path, work: &Path, steps: u64) -> Result<()> {
    let generator = Generator::learn(&data.join("wikipedia"))?;
    let real = variety(texts_in(&data.join("wikipedia"))?.flatten());
    let generated = variety((0..).map(|seed| generator.document(seed, MEAN_BYTES)));
    let varieties =
        format!("{:.1}% generated, {:.1}% in `wikipedia`", 100.0 * generated, 100.0 * real);
    row("Distinct shingles in 20 MB", varieties, "as varied");
    let planted = plant(&generator, work)?;

    let (pan13, index, records) = (work.join("pan13"), work.join("grown"), work.join("step.jsonl"));
    output(cribcheck("ingest", &pan13, &[&data.join("pan13/src")]))?;
    let queries: Vec<_> = files_in(&data.join("pan13/susp"))?.into_iter().step_by(30).collect();
    let query =
        |index: &Path, path: &PathBuf| cribcheck("query", index, &[path, &"--format", &"json"]);
    let latency = |index: &Path| typical(queries.iter().map(|path| query(index, path)));

    let (mut writing, mut memory) = (Time::default(), Memory::default());
    let (mut found_at_first, mut curve) = (Vec::new(), Vec::new());
    for step in 1..=steps {
        let record =
            |seed| json!({"id": format!("{seed}"), "text": generator.document(seed, MEAN_BYTES)});
        let seeds = ((step - 1) * DOCUMENTS_IN_STEP..step * DOCUMENTS_IN_STEP).into_par_iter();
        fs::write(&records, seeds.map(|seed| format!("{}\n", record(seed))).collect::<String>())?;
        let ingest = cribcheck("ingest", &index, &[&records]);
        let took = time(|| memory.watch(ingest, Duration::from_millis(10)))?;
        (writing.wall, writing.cpu) = (writing.wall + took.wall, writing.cpu + took.cpu);
        if step == 1 {
            found_at_first = find(&index, &planted)?;
        }
        if [1, 3, 10, 30, 60, steps].contains(&step) {
            let stats = json(cribcheck("stats", &index, &[]))?.remove(0);
            curve.push((stats, latency(&index)?));
        }
    }

    let (text, parts) = sizes(&index)?;
    let size = parts.iter().map(|part| part.1).sum::<f64>() / text;
    let name = format!("{:.2} GB", text / 1e9);
    let rates = format!(
        "{:.1} MB/s ({:.1} a CPU second)",
        text / MB / writing.wall,
        text / MB / writing.cpu
    );
    let ingested =
        format!("Ingest of {name}, {} documents, in {steps} steps", steps * DOCUMENTS_IN_STEP);
    row(&ingested, format!("{rates}; the index is {size:.2} times the text"), "");
    let describe = |memory: Memory| {
        format!("{:.0} MB of heap, {:.0} MB resident", memory.heap / MB, memory.resident / MB)
    };
    row("... its most memory", describe(memory), "under 1 GB of heap");
    let mut memory = Memory::default();
    queries
        .iter()
        .try_for_each(|path| memory.watch(query(&index, path), Duration::from_millis(1)))?;
    row(&format!("Most memory of a query at {name}"), describe(memory), "under 200 MB");
    let (small, large) = (latency(&pan13)?, latency(&index)?);
    let (wall, cpu) = (large.wall / small.wall, large.cpu / small.cpu);
    let slowdown = format!(
        "{:.1} ms against {:.1} ms: {wall:.2} times ({cpu:.2} in CPU)",
        1e3 * large.wall,
        1e3 * small.wall
    );
    row(&format!("Cold query at {name}, against `pan13`"), slowdown, "3 times or less");
    for ((copying, small), large) in
        COPYINGS.iter().zip(found_at_first).zip(find(&index, &planted)?)
    {
        let found = format!(
            "{:.1}% against {:.1}%; other sources named: {} against {}",
            large.0, small.0, large.1, small.1
        );
        row(
            &format!("Planted passages found at {name}, against the first step: {}", copying.name),
            found,
            "within a point",
        );
    }
    compare_adding(data, &pan13, &index, &name)?;

    println!(
        "\n| Text, MB | Documents | Segments | Cold query, ms | Its CPU, ms |\n|---|---|---|---|---|"
    );
    for (stats, time) in curve {
        let text = stats["text_bytes"].as_f64().unwrap_or_default() / MB;
        println!(
            "| {text:.0} | {} | {} | {:.1} | {:.1} |",
            stats["documents"],
            stats["segments"],
            1e3 * time.wall,
            1e3 * time.cpu
        );
    }
    Ok(())
}

/// A folder of suspicious documents for each kind of copying. Each is named after its source.
fn plant(generator: &Generator, work: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for (copying, kind) in COPYINGS.into_iter().zip(0..) {
        let folder = work.join(format!("planted-{kind}"));
        fs::create_dir(&folder)?;
        for seed in kind * PLANTED..(kind + 1) * PLANTED {
            let source = generator.document(seed, MEAN_BYTES);
            fs::write(folder.join(seed.to_string()), generator.suspicious(seed, &source, copying))?;
        }
        folders.push(folder);
    }
    Ok(folders)
}

/// For each folder, the percentage of true sources found, and the number of other sources named.
fn find(index: &Path, planted: &[PathBuf]) -> Result<Vec<(f64, usize)>> {
    let score = |folder: &PathBuf| {
        let (mut found, mut others) = (0, 0);
        for report in json(cribcheck("query", index, &[folder]))? {
            let source = report["document"].as_str().and_then(|path| path.rsplit('/').next());
            let passages = report["passages"].as_array().into_iter().flatten();
            let (right, wrong): (Vec<_>, Vec<_>) =
                passages.partition(|passage| passage["source"].as_str() == source);
            found += u32::from(!right.is_empty());
            others += wrong.len();
        }
        Ok((100.0 * f64::from(found) / PLANTED as f64, others))
    };
    planted.iter().map(score).collect()
}
