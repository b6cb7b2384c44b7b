//! Parsing apart from the caller, so that a crash, a hang or a bomb costs one file.
//!
//! The worker reads a length, a [`Job`] and the file's bytes, and writes back one result.

use std::io::{self, Read, Write};
use std::process::Command;
use std::thread;

use crossbeam_channel::RecvTimeoutError;

use super::formats::Job;
use super::{Document, Error, Limits, Worker, process};

/// Room for the deepest nesting that the parsers allow, in a debug build too.
const STACK_BYTES: usize = 32 << 20;

type Parsed = Result<Document, Error>;

pub(super) fn parse(job: &Job, bytes: &[u8], worker: Option<&Worker>) -> Parsed {
    match worker {
        Some(worker) => in_process(job, bytes, worker),
        None => on_thread(job.clone(), bytes.to_vec()),
    }
}

/// Parses the one document on standard input. A program that names itself as the
/// [`Worker`] calls this, and nothing else, when it is started with the worker's arguments.
pub fn run_worker() -> io::Result<()> {
    let mut stdin = io::stdin().lock();
    let mut read_part = || -> io::Result<Vec<u8>> {
        let mut length = [0; 8];
        stdin.read_exact(&mut length)?;
        let mut part = Vec::new();
        part.try_reserve_exact(u64::from_le_bytes(length) as usize)?;
        stdin.by_ref().take(u64::from_le_bytes(length)).read_to_end(&mut part)?;
        Ok(part)
    };
    let job: Job = postcard::from_bytes(&read_part()?).map_err(io::Error::other)?;
    confine(&job.limits)?;
    let parsed = on_thread(job, read_part()?);
    let mut stdout = io::stdout().lock();
    stdout.write_all(&postcard::to_stdvec(&parsed).map_err(io::Error::other)?)?;
    stdout.flush()
}

fn in_process(job: &Job, bytes: &[u8], worker: &Worker) -> Parsed {
    let header = postcard::to_stdvec(job).map_err(io::Error::other)?;
    let [header_length, length] = [header.len(), bytes.len()].map(|n| (n as u64).to_le_bytes());
    let mut command = Command::new(&worker.program);
    // mimalloc would reserve a gigabyte before the limit is set, and so outside it.
    command.args(&worker.args).env("RUST_BACKTRACE", "0").env("MIMALLOC_ARENA_RESERVE", "32MiB");
    let input = [&header_length[..], &header, &length, bytes];
    let output = process::run(&mut command, &input, job.limits.parse_time)
        .map_err(|error| Error::Tool(format!("its parser could not be started: {error}")))?
        .ok_or_else(|| out_of_time(&job.limits))?;
    postcard::from_bytes::<Parsed>(&output.stdout).unwrap_or_else(|_| {
        Err(if String::from_utf8_lossy(&output.stderr).contains("memory") {
            job.limits.out_of_memory()
        } else {
            Error::Tool(format!("its parser crashed ({}); the file may be damaged", output.status))
        })
    })
}

/// A thread cannot be killed, so one that is late is left behind.
fn on_thread(job: Job, bytes: Vec<u8>) -> Parsed {
    let limits = job.limits;
    let (sender, receiver) = crossbeam_channel::bounded(1);
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let _ = sender.send(job.parse(bytes));
    })?;
    receiver.recv_timeout(limits.parse_time).map_err(|error| match error {
        RecvTimeoutError::Timeout => out_of_time(&limits),
        RecvTimeoutError::Disconnected => {
            Error::Tool("its parser crashed; the file may be damaged".into())
        }
    })?
}

fn out_of_time(limits: &Limits) -> Error {
    let seconds = limits.parse_time.as_secs_f32();
    Error::Limit(format!("parsing it takes longer than the limit of {seconds} seconds"))
}

#[cfg(target_os = "linux")]
fn confine(limits: &Limits) -> io::Result<()> {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    // A core file would leave someone's document in the working folder.
    for (resource, limit) in [(Resource::Data, limits.parse_memory), (Resource::Core, 0)] {
        let limit = Some(getrlimit(resource).current.map_or(limit, |given| given.min(limit)));
        setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn confine(_: &Limits) -> io::Result<()> {
    Ok(())
}
