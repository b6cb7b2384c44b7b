//! Kills, full disks and Ctrl-C. `CRIBCHECK_ROUNDS` makes the first two longer.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use rustix::process::{Pid, Signal, kill_process};

use crate::ingest::{INDEX, listed, sources_of};
use crate::support::{Desk, prose};

pub fn rounds(usual: u64) -> u64 {
    env::var("CRIBCHECK_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}

fn text(seed: u64) -> String {
    prose(seed, 20 + seed as usize % 60)
}

/// An index under attack, and what its commands have promised.
struct Trial {
    desk: Desk,
    random: fastrand::Rng,
    /// The seeds of the documents that must be there.
    held: BTreeSet<u64>,
    lexicons: usize,
}

impl Trial {
    fn new(index: Option<PathBuf>) -> Self {
        let desk = Desk::new();
        if let Some(index) = index {
            fs::create_dir(&index).unwrap();
            std::os::unix::fs::symlink(index, desk.path(INDEX)).unwrap();
        }
        desk.write("0", text(0));
        desk.run(&["ingest", "0"]);
        Self { desk, random: fastrand::Rng::with_seed(7), held: [0].into(), lexicons: 0 }
    }

    /// Has `attack` run one of four commands, then checks the index. Says whether it succeeded.
    fn round(
        &mut self,
        round: u64,
        attack: impl FnOnce(Command, &mut fastrand::Rng) -> Output,
    ) -> bool {
        let name = |seed: &u64| format!("in/{}/{seed}", seed / 10);
        let (mut after, mut lexicons_after) = (self.held.clone(), self.lexicons);
        let removable: Vec<_> = self.held.iter().skip(1).copied().collect();
        let args: Vec<String> = match round % 4 {
            1 if !removable.is_empty() => {
                let gone = &removable[..removable.len().div_ceil(2)];
                after.retain(|seed| !gone.contains(seed));
                ["remove".into()].into_iter().chain(gone.iter().map(name)).collect()
            }
            2 => vec!["rebuild".into()],
            3 => {
                let file = format!("groups{}.txt", self.lexicons.min(9));
                self.desk.write(
                    &file,
                    prose(round, 30).replace(' ', ",").replace(".,", "\n").replace('.', ""),
                );
                lexicons_after = (self.lexicons + 1).min(10);
                vec!["lexicon".into(), "import".into(), file]
            }
            _ => {
                for seed in (round + 1) * 10..(round + 2) * 10 {
                    self.desk.write(name(&seed), text(seed));
                    after.insert(seed);
                }
                vec!["ingest".into(), format!("in/{}", round + 1)]
            }
        };
        let command = self.desk.process(&args.iter().map(String::as_str).collect::<Vec<_>>());
        let output = attack(command, &mut self.random);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            !said.contains("panicked") && output.status.code() != Some(101),
            "{args:?}: {said}"
        );

        let listed: Vec<u64> =
            listed(&self.desk).iter().map(|name| name.parse().unwrap()).collect();
        let found = BTreeSet::from_iter(listed.iter().copied());
        let stats = &self.desk.json(&["stats"])[0];
        let lexicons = stats["lexicons"].as_array().unwrap().len();
        assert_eq!(
            (found.len(), stats["revisions"].as_u64()),
            (listed.len(), Some(listed.len() as u64))
        );
        let is_done = (&found, lexicons) == (&after, lexicons_after);
        let is_under_way =
            found.is_superset(&self.held) && found.is_subset(&after) && lexicons == self.lexicons;
        let is_undone = (&found, lexicons) == (&self.held, self.lexicons);
        assert!(
            is_done || (!output.status.success() && (is_undone || is_under_way)),
            "{round} {args:?}: {said}"
        );
        (self.held, self.lexicons) = (found, lexicons);

        // Queried first, since `verify` heals.
        let seed = *self.random.choice(&self.held).unwrap();
        assert_eq!(sources_of(&self.desk, &prose(seed, 3)), [seed.to_string()], "{round} {args:?}");
        self.desk.run(&["verify"]);
        output.status.success()
    }
}

#[test]
fn a_kill_at_any_moment_loses_nothing_acknowledged() {
    let mut trial = Trial::new(None);
    let (mut usual, mut kills) = ([Duration::ZERO; 4], 0);
    for round in 0.. {
        let usual = &mut usual[round as usize % 4];
        // Now and then each command runs to its end, which times it and lets the index grow.
        let is_spared = round % 40 < 4;
        let survived = trial.round(round, |mut command, random| {
            let start = Instant::now();
            let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
            if !is_spared {
                thread::sleep(usual.mul_f64(random.f64()));
                child.kill().unwrap();
            }
            let output = child.wait_with_output().unwrap();
            *usual = if is_spared { start.elapsed() } else { *usual };
            assert!(output.status.code().is_none_or(|code| code == 0), "{output:?}");
            output
        });
        kills += u64::from(!survived);
        if kills >= rounds(8) {
            break;
        }
    }
}

/// A limit on the size of files makes writes fail as a full disk does, and needs no privileges.
#[test]
fn a_failing_write_loses_nothing_acknowledged() {
    let mut trial = Trial::new(None);
    let limited = |command: Command, random: &mut fastrand::Rng| {
        let script = format!("trap '' XFSZ; ulimit -f {}; exec \"$@\"", 1 << random.u32(0..8));
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, "sh"]).arg(command.get_program()).args(command.get_args());
        shell.current_dir(command.get_current_dir().unwrap()).env_remove("CRIBCHECK_INDEX");
        let output = shell.output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 2)), "{output:?}");
        output
    };
    let failures = (0..rounds(8)).filter(|&round| !trial.round(round, limited)).count();
    assert!(failures > 0);
}

#[test]
#[ignore = "needs CRIBCHECK_SMALL_DISK, an empty file system of about 64 MB"]
fn a_full_disk_loses_nothing_acknowledged() {
    let disk = PathBuf::from(env::var_os("CRIBCHECK_SMALL_DISK").unwrap());
    let mut trial = Trial::new(Some(disk.join("index")));
    let crowded = |mut command: Command, random: &mut fastrand::Rng| {
        let room = rustix::fs::statvfs(&disk).unwrap();
        assert!(room.f_blocks * room.f_frsize < 1 << 28, "the disk is not small");
        let spared = random.u64(..1 << 24) >> random.u32(..12);
        let ballast = (room.f_bavail * room.f_frsize).saturating_sub(spared);
        fs::write(disk.join("ballast"), vec![1; ballast as usize]).unwrap();
        let output = command.output().unwrap();
        fs::remove_file(disk.join("ballast")).unwrap();
        assert!(matches!(output.status.code(), Some(0 | 2)), "{output:?}");
        output
    };
    let (mut failures, mut round) = (0, 0);
    while failures < rounds(8) {
        failures += u64::from(!trial.round(round, crowded));
        round += 1;
    }
}

#[test]
fn ctrl_c_keeps_what_was_read_and_a_second_run_carries_on() {
    use std::io::{BufRead, BufReader};

    let desk = Desk::new();
    desk.write("a.txt", prose(1, 5));
    desk.write("empty.txt", "");
    let args = ["ingest", "a.txt", "empty.txt", "-", "--id", "late"];
    let mut command = desk.process(&args);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    // Files are dealt with in order, so this shows that the first is in.
    assert!(said.any(|line| line.contains("empty.txt")));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(said.any(|line| line.starts_with("Stopping")));
    child.stdin.take().unwrap().write_all(prose(2, 5).as_bytes()).unwrap();
    assert!(said.any(|line| line.contains("run the command again")));
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_eq!(listed(&desk), ["a.txt"]);

    let again = desk.command(&args).write_stdin(prose(2, 5)).assert();
    again.stdout(predicates::str::starts_with("1 added, 1 unchanged"));
    desk.run(&["verify"]);
}
