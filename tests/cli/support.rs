//! A scratch folder to run the binary in, and prose to feed it.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

/// A temporary working folder. Commands run in it, so they use its `cribcheck-index`.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// The binary, for a test that spawns it.
    pub fn process(&self, args: &[&str]) -> std::process::Command {
        // The long runs of the crash tests use a release build.
        let program = std::env::var_os("CRIBCHECK");
        let mut command =
            std::process::Command::new(program.unwrap_or(env!("CARGO_BIN_EXE_cribcheck").into()));
        command.current_dir(self.0.path()).env_remove("CRIBCHECK_INDEX").args(args);
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        Command::from_std(self.process(args))
    }

    /// The stdout of a command that must succeed.
    pub fn run(&self, args: &[&str]) -> String {
        String::from_utf8(self.command(args).assert().success().get_output().stdout.clone())
            .unwrap()
    }

    /// The stderr of a command that must exit with 2.
    pub fn fail(&self, args: &[&str]) -> String {
        String::from_utf8(self.command(args).assert().code(2).get_output().stderr.clone()).unwrap()
    }

    /// The objects that a command prints with `--format json`.
    pub fn json(&self, args: &[&str]) -> Vec<Value> {
        let output = self.run(&[args, &["--format", "json"]].concat());
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// `sentences` sentences of 12 made-up English words. Different seeds share no passage.
pub fn prose(seed: u64, sentences: usize) -> String {
    const STOP_WORDS: [&str; 12] =
        ["the", "of", "and", "in", "to", "a", "with", "for", "was", "by", "that", "from"];
    let mut random = fastrand::Rng::with_seed(seed);
    let mut word = |position: usize| -> String {
        if position.is_multiple_of(3) {
            return STOP_WORDS[random.usize(..STOP_WORDS.len())].to_owned();
        }
        let mut letter = |from: &str| random.choice(from.chars().collect::<Vec<_>>()).unwrap();
        (0..7).map(|at| letter(if at % 2 == 0 { "bdfgkmnprtvz" } else { "aeiou" })).collect()
    };
    let mut sentence = |_| (0..12).map(&mut word).collect::<Vec<_>>().join(" ") + ".";
    (0..sentences).map(&mut sentence).collect::<Vec<_>>().join(" ")
}

/// The code points of `text` that a passage's `offset` and `length` name.
pub fn slice(text: &str, offset: &Value, length: &Value) -> String {
    let count = |value: &Value| value.as_u64().unwrap() as usize;
    text.chars().skip(count(offset)).take(count(length)).collect()
}
