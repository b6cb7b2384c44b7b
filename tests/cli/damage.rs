//! Every file of an index, cut short, bit-flipped and deleted. `CRIBCHECK_ROUNDS` makes it longer.

use std::path::{Path, PathBuf};
use std::{env, fs};

use rayon::prelude::*;

use crate::ingest::{INDEX, listed, sources_in, sources_of};
use crate::maintenance::{files_in, two_years};
use crate::support::{Desk, prose};

pub fn copy_folder(from: &Path, to: &Path) {
    for file in files_in(from) {
        let copy = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
}

fn file_ending(desk: &Desk, ending: &str) -> PathBuf {
    let mut files = files_in(&desk.path(INDEX));
    files.retain(|file| file.to_string_lossy().ends_with(ending));
    files.into_iter().max_by_key(|file| file.metadata().unwrap().len()).unwrap()
}

fn harm(file: &Path, kind: u64, random: &mut fastrand::Rng) {
    let mut bytes = fs::read(file).unwrap();
    let at = random.usize(..bytes.len().max(1));
    match kind % 3 {
        0 => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1 << random.u8(..8)),
        1 => bytes.truncate(at),
        _ => return fs::remove_file(file).unwrap(),
    }
    fs::write(file, bytes).unwrap();
}

/// The stdout of a command if it succeeds. It may fail, but only cleanly.
fn attempt(desk: &Desk, args: &[&str], case: &str) -> Option<String> {
    let output = desk.process(args).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    let is_clean = matches!(output.status.code(), Some(0 | 2)) && !said.contains("panicked");
    assert!(is_clean, "{case}: {args:?} gave {}: {said}", output.status);
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
}

#[test]
fn damage_to_any_file_is_noticed_or_harmless() {
    let original = two_years();
    original.run(&["remove", "--defer", "class/empty.txt"]);
    let suspicious = [1, 2, 3, 4].map(|seed| prose(seed, 3)).join(" And then again, ");
    let listing = original.run(&["list", "--format", "json"]);
    let mut files = files_in(&original.path(INDEX));
    let rounds = env::var("CRIBCHECK_ROUNDS").map(|rounds| rounds.parse::<u64>().unwrap()).ok();
    // Sled's many blobs are all alike, and a short run does each other file one kind of harm.
    files.dedup_by(|a, b| {
        a.parent() == b.parent() && a.parent().unwrap().ends_with("blobs") && rounds.is_none()
    });
    let cases = (0..files.len() as u64)
        .flat_map(|file| (0..rounds.unwrap_or(1)).map(move |round| (file, round)));

    cases.collect::<Vec<_>>().into_par_iter().for_each(|(file, round)| {
        let desk = Desk::new();
        copy_folder(&original.path(INDEX), &desk.path(INDEX));
        let name = files[file as usize].strip_prefix(original.path("")).unwrap();
        let kind = if round < 3 { file + round } else { 0 };
        harm(&desk.path(name), kind, &mut fastrand::Rng::with_seed(file << 32 | round));
        let case = &format!("{}, round {round}", name.display());
        desk.write("suspicious.txt", &suspicious);
        desk.write("new.txt", prose(9, 5));

        let report = attempt(&desk, &["query", "suspicious.txt", "--format", "json"], case);
        let listed = attempt(&desk, &["list", "--format", "json"], case);
        attempt(&desk, &["stats"], case);
        let is_sound = attempt(&desk, &["verify"], case).is_some();
        assert_eq!(attempt(&desk, &["export", "backup"], case).is_some(), is_sound, "{case}");
        if is_sound {
            let sources = sources_in(&serde_json::from_str(&report.expect(case)).unwrap());
            assert_eq!(sources, ["a.txt", "b.txt", "c.txt"], "{case}");
            assert_eq!(listed.as_ref(), Some(&listing), "{case}");
            return assert!(attempt(&desk, &["ingest", "new.txt"], case).is_some(), "{case}");
        }
        attempt(&desk, &["ingest", "new.txt"], case);
        attempt(&desk, &["remove", "new.txt"], case);
        if name.ends_with("cribcheck-index.json") && attempt(&desk, &["rebuild"], case).is_none() {
            return;
        }
        attempt(&desk, &["rebuild"], case);
        assert!(attempt(&desk, &["verify"], case).is_some(), "{case}");
        if name.extension().is_none_or(|ending| ending != "store") {
            assert_eq!(sources_of(&desk, &suspicious), ["a.txt", "b.txt", "c.txt"], "{case}");
        }
    });
}

#[test]
fn a_deleted_sled_store_heals_with_nothing_lost() {
    let desk = two_years();
    let sled = desk.path(INDEX).join("generation-1/sled");
    desk.write("suspicious.txt", prose(2, 100));
    let before = desk.json(&["query", "suspicious.txt"]);
    fs::remove_dir_all(&sled).unwrap();
    assert_eq!(desk.json(&["query", "suspicious.txt"])[0]["passages"], before[0]["passages"]);
    assert!(!sled.exists(), "a reader repaired it");
    desk.command(&["verify"]).assert().success().stderr(predicates::str::contains("derived again"));

    fs::remove_dir_all(&sled).unwrap();
    desk.run(&["ingest", "class/a.txt"]);
    desk.command(&["verify"]).assert().success().stderr("");
}

#[test]
fn rebuild_saves_the_readable_part_of_a_segment_and_keeps_the_original() {
    let desk = Desk::new();
    desk.write("class/long.txt", prose(1, 400));
    desk.write("class/short.txt", prose(2, 5));
    desk.run(&["ingest", "class"]);
    let store = file_ending(&desk, ".store");
    let mut bytes = fs::read(&store).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle..middle + 8].fill(0);
    fs::write(&store, &bytes).unwrap();

    desk.write("suspicious.txt", prose(1, 400).replacen(' ', "  ", 1));
    assert!(desk.fail(&["query", "suspicious.txt"]).contains("damaged"));
    let verdict = desk.fail(&["verify"]);
    assert!(
        verdict.contains(".store fails its checksum") && verdict.contains("long.txt"),
        "{verdict}"
    );
    let said = desk.fail(&["rebuild"]);
    assert!(
        said.contains("long.txt: revision 1 is saved, but") && said.contains("damaged-1"),
        "{said}"
    );
    let kept = desk.path(INDEX).join("damaged-1/tantivy").join(store.file_name().unwrap());
    assert_eq!(fs::read(kept).unwrap(), bytes);

    desk.run(&["verify"]);
    assert_eq!(listed(&desk), ["long.txt", "short.txt"]);
    assert_eq!(sources_of(&desk, &prose(1, 4)), ["long.txt"]);
    assert!(desk.run(&["list", "--problems"]).contains("long.txt\tpartial"));
    assert!(desk.run(&["ingest", "class"]).contains("1 unchanged, 1 revised"));
    desk.command(&["remove", "class/short.txt"])
        .assert()
        .stderr(predicates::str::contains("damaged-1"));
}

#[test]
fn a_merge_never_hides_damage() {
    let desk = Desk::new();
    desk.write("a.txt", prose(1, 20));
    desk.run(&["ingest", "a.txt"]);
    let positions = file_ending(&desk, ".pos");
    let mut bytes = fs::read(&positions).unwrap();
    bytes[41] ^= 1;
    fs::write(positions, bytes).unwrap();
    desk.write("b.txt", prose(2, 20));
    desk.run(&["ingest", "b.txt"]);
    assert!(desk.fail(&["verify"]).contains(".pos fails its checksum"));
    desk.run(&["rebuild"]);
    assert_eq!(sources_of(&desk, &prose(1, 4)), ["a.txt"]);
}
