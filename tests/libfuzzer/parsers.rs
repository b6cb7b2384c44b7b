//! The target named in `TARGET`, for `cargo fuzz`. It puts its samples in the folder `CORPUS`.

#![no_main]

#[path = "../mutations/targets.rs"]
mod targets;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs, panic};

use targets::{PIECES, Target, targets};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = env::var("TARGET").expect("TARGET names a target");
    targets().into_iter().find(|target| target.name == name).expect("no target has that name")
});

fn write_samples() {
    let corpus = PathBuf::from(env::var_os("CORPUS").expect("CORPUS names a folder"));
    for (number, sample) in TARGET.samples.iter().enumerate() {
        fs::write(corpus.join(format!("sample-{number}")), sample).unwrap();
    }
    fs::write(corpus.join("pieces"), PIECES).unwrap();
}

/// libFuzzer stops at any panic, but the PDF reader catches pdf_oxide's. One that it misses still
/// fails the target's own assertion.
fn allow_caught_panics() {
    let stop = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|at| at.file().contains("pdf_oxide")) {
            stop(panic);
        }
    }));
}

libfuzzer_sys::fuzz_target!(
    init: {
        write_samples();
        allow_caught_panics();
    },
    |bytes: &[u8]| (TARGET.run)(bytes)
);
