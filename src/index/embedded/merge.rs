//! Which segments to merge, judged by bytes: tantivy's own policy counts documents.
//!
//! Every segment costs each query one look-up a term, and every merge rewrites what it merges.

use std::fs;
use std::path::PathBuf;

use tantivy::merge_policy::MergeCandidate;
use tantivy::{Index, SegmentMeta};

use super::segment::{damaged_files, files_of};

/// Segments of like size that are merged at once: more rewrites less, fewer searches faster.
const FAN_IN: usize = 8;

/// No merge makes a larger segment. This bounds a merge's memory, and the time to erase a text.
const LARGEST: u64 = 1 << 30;

/// A merge of this much is too quick to notice.
const TRIVIAL: u64 = 256 << 10;

/// How many times the bytes that a write added it may merge as it ends.
const TIDYING: u64 = 3;

/// A write that added more than this ends with two merges at once, to keep two cores busy.
const BULK: u64 = 64 << 20;

/// The share of a segment's documents that may be deleted before it is rewritten.
const MOST_DELETED: f32 = 0.3;

pub(super) struct ByBytes {
    pub index: Index,
    pub folder: PathBuf,
}

impl ByBytes {
    /// The live bytes of a segment, roughly.
    pub fn size(&self, segment: &SegmentMeta) -> u64 {
        let files = files_of(segment).filter_map(|file| fs::metadata(self.folder.join(file)).ok());
        let size: u64 = files.map(|file| file.len()).sum();
        size * u64::from(segment.num_docs()) / u64::from(segment.max_doc().max(1))
    }

    /// A merge would put a fresh checksum on damaged bytes, and hide the damage for good.
    pub fn is_sound(&self, segment: &SegmentMeta) -> bool {
        damaged_files(&self.index, segment).is_ok_and(|damage| damage.is_empty())
    }

    /// The merges of segments of like size, and of those that are mostly deleted.
    pub fn due(&self, segments: &[SegmentMeta]) -> Vec<MergeCandidate> {
        self.plan(segments, full_tiers)
    }

    /// The merges that end a write which added `written` bytes.
    pub fn tidying(&self, segments: &[SegmentMeta], written: u64) -> Vec<MergeCandidate> {
        self.plan(segments, |sizes| tidy(sizes, written))
    }

    fn plan(
        &self,
        segments: &[SegmentMeta],
        choose: impl Fn(&[u64]) -> Vec<Run>,
    ) -> Vec<MergeCandidate> {
        let mut sized: Vec<_> =
            segments.iter().map(|segment| (self.size(segment), segment)).collect();
        sized.sort_by_key(|&(size, _)| size);
        let sizes: Vec<_> = sized.iter().map(|&(size, _)| size).collect();
        let mut runs = choose(&sizes);
        for (at, (_, segment)) in sized.iter().enumerate() {
            let is_hollow =
                segment.num_deleted_docs() as f32 > MOST_DELETED * segment.max_doc() as f32;
            if is_hollow && !runs.iter().any(|run| run.contains(&at)) {
                runs.push(at..at + 1);
            }
        }
        runs.into_iter()
            .map(|run| &sized[run])
            .filter(|run| run.iter().all(|(_, segment)| self.is_sound(segment)))
            .map(|run| MergeCandidate(run.iter().map(|(_, segment)| segment.id()).collect()))
            .collect()
    }
}

/// Positions in a list of sizes that ascends.
type Run = std::ops::Range<usize>;

/// Whether a merge would grow its largest segment enough to be worth rewriting it.
fn is_balanced(sizes: &[u64], growth: f32) -> bool {
    let total: u64 = sizes.iter().sum();
    total <= LARGEST && sizes.last().is_some_and(|&largest| total as f32 >= growth * largest as f32)
}

fn full_tiers(sizes: &[u64]) -> Vec<Run> {
    let (mut runs, mut start) = (Vec::new(), 0);
    while let Some(tier) = sizes.get(start..start + FAN_IN) {
        if is_balanced(tier, FAN_IN as f32 / 3.0) {
            runs.push(start..start + FAN_IN);
            start += FAN_IN;
        } else {
            start += 1;
        }
    }
    runs
}

/// As many of the smallest segments as the write can afford.
fn tidy(sizes: &[u64], written: u64) -> Vec<Run> {
    let is_worthwhile = |&count: &usize| {
        let total: u64 = sizes[..count].iter().sum();
        total <= TRIVIAL || (total <= TIDYING * written && is_balanced(&sizes[..count], 1.3))
    };
    let Some(count) = (2..=sizes.len()).rfind(is_worthwhile) else { return Vec::new() };
    let total = |run: Run| sizes[run].iter().sum::<u64>();
    let splits = (2..count - 1).filter(|_| written > BULK);
    match splits.min_by_key(|&split| total(0..split).abs_diff(total(split..count))) {
        Some(split) => vec![0..split, split..count],
        None => vec![0..count; 1],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The segments left, and the bytes rewritten, after `steps` writes of `size` bytes.
    fn simulate(steps: u64, size: u64) -> (usize, u64) {
        let (mut sizes, mut rewritten) = (Vec::new(), 0);
        for _ in 0..steps {
            sizes.push(size);
            sizes.sort_unstable();
            while let Some(run) = tidy(&sizes, size).pop().or_else(|| full_tiers(&sizes).pop()) {
                let merged = sizes.drain(run).sum();
                rewritten += merged;
                sizes.push(merged);
                sizes.sort_unstable();
            }
        }
        (sizes.len(), rewritten)
    }

    #[test]
    fn many_writes_leave_few_segments_and_rewrite_little() {
        let (segments, rewritten) = simulate(100, 25 << 20);
        assert!(segments <= 12, "{segments}");
        assert!(rewritten <= 4 * 100 * (25 << 20), "{rewritten}");
        assert!(simulate(5_000, 20 << 10).0 <= 20);
    }

    #[test]
    fn a_bulk_write_ends_with_two_even_merges() {
        assert_eq!(tidy(&[20 << 20; 8], 160 << 20), [0..4, 4..8]);
    }

    #[test]
    fn a_small_write_never_rewrites_a_large_segment() {
        assert_eq!(tidy(&[10_000, 20_000, 90 << 20, 100 << 20], 10_000), vec![0..2; 1]);
        assert!(full_tiers(&[1, 1, 1, 1, 1, 1, 1, 100 << 20]).is_empty());
    }
}
