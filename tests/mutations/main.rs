//! A few seeded mutations of each sample. `tests/libfuzzer/run` searches for much longer.

mod targets;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use targets::{PIECES, targets};

const MOST_BYTES: usize = 64 * 1024;

fn mutate(sample: &[u8], seed: u64) -> Vec<u8> {
    let mut random = Rng::with_seed(seed);
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let mut bytes = sample.to_vec();
    for _ in 0..1 << random.u32(..5) {
        let start = random.usize(..=bytes.len());
        let range = start..bytes.len().min(start + random.usize(..24));
        let from = random.usize(..sample.len());
        let (replaced, replacement) = match random.u8(..16) {
            0..=1 => (range, Vec::new()),
            2..=4 => (start..range.end.min(start + 1), vec![random.u8(..128)]),
            5 => (start..range.end.min(start + 1), vec![random.u8(..)]),
            6..=10 => (start..start, pieces[random.usize(..pieces.len())].into()),
            11..=13 => {
                (start..start, sample[from..sample.len().min(from + random.usize(..80))].into())
            }
            14 => (start..start, bytes[range].repeat(1 << random.u32(..9))),
            _ => (start..bytes.len(), Vec::new()),
        };
        bytes.splice(replaced, replacement);
        bytes.truncate(MOST_BYTES);
    }
    bytes
}

#[test]
fn no_mutation_makes_a_parser_panic() {
    for target in targets() {
        for (sample, seed) in target.samples.iter().flat_map(|s| (0..60).map(move |n| (s, n))) {
            let outcome = catch_unwind(AssertUnwindSafe(|| (target.run)(&mutate(sample, seed))));
            assert!(outcome.is_ok(), "{} panics with seed {seed}", target.name);
        }
    }
}
