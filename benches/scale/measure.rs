//! Running the program and watching what it uses. The figures come from `/proc`, so Linux only.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Result, ensure};
use serde_json::Value;

pub const MB: f64 = 1e6;

/// Seconds.
#[derive(Clone, Copy, Default)]
pub struct Time {
    pub wall: f64,
    pub cpu: f64,
}

/// The most bytes that a process held.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    /// Anonymous memory: the heap and the stacks.
    pub heap: f64,
    /// That and the pages of mapped files.
    pub resident: f64,
}

/// The program in `$CRIBCHECK`, or else the one that was built with this.
pub fn program() -> PathBuf {
    env::var_os("CRIBCHECK").map_or(env!("CARGO_BIN_EXE_cribcheck").into(), PathBuf::from)
}

pub fn cribcheck(command: &str, index: &Path, args: &[&dyn AsRef<OsStr>]) -> Command {
    let mut process = Command::new(program());
    process.arg(command).arg("--index").arg(index).args(args);
    process
}

/// CPU seconds used so far by this process and the children that it has waited for.
fn cpu_seconds() -> Result<f64> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    Ok(fields.skip(11).take(4).map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
}

pub fn time(work: impl FnOnce() -> Result<()>) -> Result<Time> {
    let (start, cpu) = (Instant::now(), cpu_seconds()?);
    work()?;
    Ok(Time { wall: start.elapsed().as_secs_f64(), cpu: cpu_seconds()? - cpu })
}

pub fn output(mut command: Command) -> Result<String> {
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

pub fn json(mut command: Command) -> Result<Vec<Value>> {
    command.args(["--format", "json"]);
    output(command)?.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}

pub fn timed(command: Command) -> Result<Time> {
    time(|| output(command).map(drop))
}

/// The median wall time and the mean CPU time of some commands.
pub fn typical(commands: impl Iterator<Item = Command>) -> Result<Time> {
    let mut times = commands.map(timed).collect::<Result<Vec<_>>>()?;
    times.sort_by(|a, b| a.wall.total_cmp(&b.wall));
    let cpu = times.iter().map(|time| time.cpu).sum::<f64>() / times.len() as f64;
    Ok(Time { wall: times[times.len() / 2].wall, cpu })
}

impl Memory {
    /// Runs a command, and raises these figures to its own, sampled every `interval`.
    pub fn watch(&mut self, mut command: Command, interval: Duration) -> Result<()> {
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        loop {
            let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
            let bytes = |name| {
                let field = status.lines().find_map(|line| line.strip_prefix(name))?;
                Some(field.trim_end_matches("kB").trim().parse::<f64>().ok()? * 1024.0)
            };
            self.heap = self.heap.max(bytes("RssAnon:").unwrap_or_default());
            self.resident = self.resident.max(bytes("VmHWM:").unwrap_or_default());
            if let Some(exit) = child.try_wait()? {
                ensure!(exit.success(), "{command:?} failed");
                return Ok(());
            }
            thread::sleep(interval);
        }
    }
}

pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut files = files.collect::<Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

pub fn texts_in(folder: &Path) -> Result<impl Iterator<Item = Result<String>>> {
    Ok(files_in(folder)?.into_iter().map(|path| Ok(fs::read_to_string(path)?)))
}

/// The bytes of an index's text, and of each part of the index.
pub fn sizes(index: &Path) -> Result<(f64, Vec<(String, f64)>)> {
    let mut stats = json(cribcheck("stats", index, &[]))?.remove(0);
    Ok((
        serde_json::from_value(stats["text_bytes"].take())?,
        serde_json::from_value(stats["sizes"].take())?,
    ))
}

pub fn row(measure: &str, result: String, target: &str) {
    println!("| {measure} | {result} | {target} |");
}
