//! Many processes on one index.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{fs, thread};

use cribcheck::detect::Settings;
use cribcheck::engine::{Engine, RemoveOptions, Selection, Stop};
use cribcheck::index::{Error, Patience};
use cribcheck::text::Text;

use crate::ingest::{INDEX, listed, sources_in, sources_of};
use crate::support::{Desk, prose};

fn library() -> Desk {
    let desk = Desk::new();
    desk.write("a.txt", prose(1, 60));
    desk.write("suspicious.txt", prose(1, 4));
    desk.run(&["ingest", "a.txt"]);
    desk
}

/// An ingest that holds the index until its standard input is closed.
fn stalled_ingest(desk: &Desk) -> Child {
    let mut command = desk.process(&["ingest", "-", "--id", "slow"]);
    let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let lock = desk.path(INDEX).join("write.lock");
    while !fs::read_to_string(&lock).unwrap().contains("(ingest)") {
        thread::sleep(Duration::from_millis(10));
    }
    child
}

fn release(mut ingest: Child) {
    ingest.stdin.take().unwrap().write_all(prose(7, 5).as_bytes()).unwrap();
    assert!(ingest.wait().unwrap().success());
}

/// Prints the figures that the docs quote when run with `--nocapture`.
#[test]
fn sixteen_queries_run_beside_ingests_and_a_rebuild() {
    let desk = library();
    let batches = std::env::var("CRIBCHECK_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let (is_done, queries, slowest) =
        (AtomicBool::new(false), AtomicU64::new(0), AtomicU64::new(0));
    let query = || {
        let start = Instant::now();
        assert_eq!(sources_in(&desk.json(&["query", "suspicious.txt"])[0]), ["a.txt"]);
        slowest.fetch_max(start.elapsed().as_millis() as u64, Ordering::Relaxed);
        queries.fetch_add(1, Ordering::Relaxed);
        thread::sleep(start.elapsed());
    };
    let write = || {
        for batch in 1..=batches {
            (0..5).for_each(|n| {
                drop(desk.write(format!("{batch}/{n}.txt"), prose(batch * 10 + n, 40)))
            });
            desk.run(&["ingest", &batch.to_string()]);
            desk.run(&["rebuild"]);
        }
    };
    thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    query();
                }
            });
        }
        let written = scope.spawn(write).join();
        is_done.store(true, Ordering::Relaxed);
        written.unwrap();
    });
    println!("{queries:?} queries; the slowest took {slowest:?} ms");
    assert_eq!(listed(&desk).len() as u64, 1 + 5 * batches);
    desk.command(&["verify"]).assert().success().stderr("");
}

#[test]
fn a_second_writer_is_told_who_it_waits_for_and_readers_do_not_wait() {
    let desk = library();
    let first = stalled_ingest(&desk);
    assert_eq!(sources_of(&desk, &prose(1, 4)), ["a.txt"]);
    desk.run(&["verify"]);

    let impatient = Patience { limit: Some(Duration::ZERO), notify: None };
    let engine = Engine::open(desk.path(INDEX)).unwrap().with_patience(impatient);
    assert!(
        matches!(engine.remove_lexicon("any"), Err(Error::Busy(holder)) if holder.contains("ingest"))
    );

    desk.write("b.txt", prose(2, 5));
    let mut command = desk.process(&["ingest", "b.txt"]);
    let mut second = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = String::new();
    BufReader::new(second.stderr.as_mut().unwrap()).read_line(&mut said).unwrap();
    assert!(said.contains(&format!("Waiting for process {} (ingest)", first.id())), "{said}");
    release(first);
    assert!(second.wait().unwrap().success());
    assert_eq!(listed(&desk), ["a.txt", "b.txt", "slow"]);
}

#[test]
fn a_write_that_arrives_during_a_rebuild_is_kept() {
    let desk = library();
    let (waiting, is_waiting) = mpsc::channel();
    let patience =
        Patience { limit: None, notify: Some(Arc::new(move |_| waiting.send(()).unwrap())) };
    let writer = Engine::open(desk.path(INDEX)).unwrap().with_patience(patience);
    let import =
        || writer.import_lexicon("late", vec![("late.txt".into(), b"oil, petrol".into())]).unwrap();
    thread::scope(|scope| {
        let halfway = |_, _| {
            scope.spawn(import);
            is_waiting.recv().unwrap();
        };
        Engine::open(desk.path(INDEX)).unwrap().rebuild(None, &Stop::default(), halfway).unwrap();
    });
    let stats = &desk.json(&["stats"])[0];
    assert_eq!((&stats["generation"], &stats["lexicons"][0]["name"]), (&2.into(), &"late".into()));
}

#[test]
fn a_snapshot_outlives_a_removal_and_a_rebuild_and_the_next_one_sees_them() {
    let desk = library();
    let engine = Engine::open(desk.path(INDEX)).unwrap();
    let before = engine.snapshot().unwrap();
    assert!(Arc::ptr_eq(&before, &engine.snapshot().unwrap()));
    let selection =
        Selection { ids: vec![cribcheck::read::id_of(desk.path("a.txt"))], ..Selection::default() };
    engine.remove(&selection, RemoveOptions::default()).unwrap();
    desk.run(&["rebuild"]);

    let found = before.search(&Text::new(prose(1, 4)), &Settings::default(), None).unwrap();
    assert_eq!(found.sources.len(), 1);
    let after = engine.snapshot().unwrap();
    assert_eq!((after.status().generation, after.status().summary.documents), (2, 0));
}

#[cfg(unix)]
#[test]
fn an_index_that_cannot_be_written_can_be_queried() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;

    let desk = library();
    let query = desk.process(&[]);
    // Permissions do not bind root, so root runs a copy of the program as nobody.
    fs::copy(query.get_program(), desk.path("program")).unwrap();
    let set_modes = |mode| {
        for entry in walkdir::WalkDir::new(desk.path("")) {
            fs::set_permissions(entry.unwrap().path(), fs::Permissions::from_mode(mode)).unwrap();
        }
    };
    set_modes(0o555);
    let mut query = std::process::Command::new(desk.path("program"));
    query.current_dir(desk.path("")).args([
        "query",
        "--index",
        INDEX,
        "suspicious.txt",
        "--format",
        "json",
    ]);
    if rustix::process::geteuid().is_root() {
        query.uid(65534);
    }
    // Another test's child may hold the copy open for a moment, between its fork and its exec.
    let is_busy = |result: &std::io::Result<_>| {
        result.as_ref().is_err_and(|e| e.kind() == std::io::ErrorKind::ExecutableFileBusy)
    };
    let output = std::iter::repeat_with(|| query.output()).find(|result| !is_busy(result));
    set_modes(0o755);
    let output = output.unwrap().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(sources_in(&serde_json::from_slice(&output.stdout).unwrap()), ["a.txt"]);
}
