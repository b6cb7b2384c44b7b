//! The target named in `TARGET`, for `cargo fuzz`. It puts its samples in the folder `CORPUS`.

#![no_main]

#[path = "../mutations/targets.rs"]
mod targets;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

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

libfuzzer_sys::fuzz_target!(init: write_samples(), |bytes: &[u8]| (TARGET.run)(bytes));
