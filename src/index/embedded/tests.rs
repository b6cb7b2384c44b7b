//! What cannot be seen from outside: where values are read from, and the decoders under bad input.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::record::{self, Payload, Record};
use super::*;
use crate::index::content::Sentences;
use crate::index::terms::Term;
use crate::index::{Content, ContentHash, Entry, LexiconCopy, Revision, Summary};
use crate::lexicon::Table;
use crate::text::Text;

fn content(text: &str) -> Content {
    Content::analyse(text.to_owned(), ContentHash::of(text))
}

fn entry(content: &Content) -> Entry {
    let revision = Revision {
        number: 1,
        content: content.hash,
        raw_sha256: String::new(),
        ingested: Timestamp::UNIX_EPOCH,
        words: content.words,
        bytes: content.bytes,
        metadata: Default::default(),
        reading: Default::default(),
    };
    Entry { revisions: vec![revision], ..Entry::blank(content.hash.to_string()) }
}

/// Stores each batch in a commit of its own, deletes `deleted`, and merges nothing.
fn index_of(batches: Vec<Vec<Content>>, deleted: &[ContentHash]) -> (tempfile::TempDir, Embedded) {
    let folder = tempfile::tempdir().unwrap();
    let storage = Embedded::at(folder.path());
    storage.create(&Patience::default()).unwrap();
    let mut writer = storage.writer("test", &Patience::default()).unwrap();
    for batch in batches {
        batch.into_iter().for_each(|content| writer.put_content(content).unwrap());
        writer.commit(&Summary::default()).unwrap();
    }
    deleted.iter().for_each(|&content| writer.delete_content(content).unwrap());
    writer.commit(&Summary::default()).unwrap();
    writer.finish(Finish { hurry: true, ..Finish::default() }).unwrap();
    (folder, storage)
}

#[test]
fn a_reader_uses_sled_unless_a_writer_wants_it() {
    let text = "One sentence here. And a second one. ".repeat(300);
    let (hash, table) = (ContentHash::of(&text), &Table::builtin()[0]);
    let (_folder, storage) = index_of(vec![vec![content(&text)]], &[]);
    let view = storage.view().unwrap();
    // On a loaded machine the first look may give up before sled has opened.
    let deadline = Instant::now() + Duration::from_secs(30);
    while view.stored_sentences(hash, 1..3).is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    let region = view.region(hash, 1..3).unwrap();
    let derived = Text::new(region.text.as_str());
    assert_eq!(view.stored_sentences(hash, 1..3).as_deref(), Some(derived.sentence_starts()));
    assert_eq!(view.stored_builtin(table).as_ref(), Some(table));

    let _writer = storage.writer("test", &Patience::default()).unwrap();
    assert_eq!(view.stored_sentences(hash, 1..3), None);
    assert_eq!(view.region(hash, 1..3).unwrap().text.sentence_starts(), derived.sentence_starts());
}

#[test]
fn a_large_sled_store_is_opened_only_after_many_rows() {
    let text = "One sentence here. And a second one.";
    let (folder, storage) = index_of(vec![vec![content(text)]], &[]);
    let files = walkdir::WalkDir::new(folder.path()).into_iter().flatten();
    let db = files.map(|file| file.into_path()).find(|path| path.ends_with("sled/db")).unwrap();
    std::fs::File::options().write(true).open(db).unwrap().set_len(16 << 20).unwrap();
    let view = storage.view().unwrap();
    let is_stored = || view.stored_sentences(ContentHash::of(text), 0..1).is_some();
    assert!(!(0..2_000).any(|_| is_stored()));
    let deadline = Instant::now() + Duration::from_secs(30);
    while !is_stored() {
        assert!(Instant::now() < deadline);
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn hits_are_exact_in_crowded_buckets_and_caps_count_live_chunks() {
    let mut random = fastrand::Rng::with_seed(3);
    let all: Vec<_> = (0..3)
        .flat_map(|bucket| (0..40).map(move |rest| Term(bucket << 32 | (rest * 400_009))))
        .collect();
    let mut holders = BTreeMap::<Term, Vec<ContentHash>>::new();
    let mut contents: Vec<_> = (0..600).map(|number| content(&number.to_string())).collect();
    let deleted: Vec<_> = contents.iter().step_by(5).map(|content| content.hash).collect();
    for content in &mut contents {
        content.chunks[0].terms = all.iter().copied().filter(|_| random.u8(..20) == 0).collect();
        for &term in content.chunks[0].terms.iter().filter(|_| !deleted.contains(&content.hash)) {
            holders.entry(term).or_default().push(content.hash);
        }
    }
    let second = contents.split_off(500);
    let (_folder, storage) = index_of(vec![contents, second], &deleted);
    let view = storage.view().unwrap();
    let cap = 24;
    let hits = view.hits(&all, cap).unwrap();
    view.hits(&Vec::from_iter((0..=look_ups::FEWEST_FOR_MEMORY as u64).map(Term)), cap).unwrap();
    let from_memory = view.hits(&all, cap).unwrap();
    assert!(hits.iter().any(|hit| hit.is_some()) && hits.iter().any(|hit| hit.is_none()));
    for (term, addresses) in all.iter().zip(hits.iter()).chain(all.iter().zip(from_memory.iter())) {
        let sorted = |mut contents: Vec<_>| {
            contents.sort();
            contents
        };
        let found =
            addresses.map(|all| all.iter().map(|&at| view.place(at).unwrap().content).collect());
        let expected = Some(holders[term].clone()).filter(|holders| holders.len() <= cap);
        assert_eq!(found.map(sorted), expected.map(sorted));
    }
}

/// `CRIBCHECK_FUZZ_SECONDS` makes it longer.
#[test]
fn decoders_refuse_mangled_bytes_without_panicking() {
    let content = content("Some text. मराठी मजकूर.");
    let records = [
        record::encode_chunk(&content.chunks[0].stored),
        record::encode_entry(3, &entry(&content)),
    ];
    let payload = Payload { commit: 12, ..Payload::default() };
    let others = [
        payload.encode().into_bytes(),
        LexiconCopy::of(&vec![("name".into(), b"a, b".into())]).0,
        postcard::to_stdvec(&[&content.chunks[0].sentences][..]).unwrap(),
    ];
    let originals = records.clone().map(|bytes| Record::decode(&bytes).unwrap());
    let seconds =
        std::env::var("CRIBCHECK_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let (mut random, start, mut count) = (fastrand::Rng::with_seed(5), Instant::now(), 0u64);
    while count < 5_000 || start.elapsed().as_secs() < seconds {
        count += 1;
        let mut bytes =
            random.choice(Vec::from_iter(records.iter().chain(&others))).unwrap().clone();
        for _ in 0..random.u8(1..4) {
            let at = random.usize(..=bytes.len());
            match random.u8(..4) {
                0 => bytes.truncate(at),
                1 => bytes.insert(at, random.u8(..)),
                2 => drop(bytes.splice(at..at, [0xff; 9])),
                _ => {
                    bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1 << random.u8(..8))
                }
            }
        }
        assert!(Record::decode(&bytes).is_none_or(|record| originals.contains(&record)));
        assert!(
            Payload::decode(&String::from_utf8_lossy(&bytes)).is_none_or(|read| read == payload)
        );
        // With a checksum that fits, the decoders behind it get their turn.
        Record::decode(&record::seal(bytes.clone()));
        if let Ok(chunks) = postcard::from_bytes::<Vec<Sentences>>(&bytes) {
            let text = Text::with_sentence_starts("One. Two words.", Sentences::starts(&chunks));
            assert_eq!(text.sentences().map(|sentence| sentence.len()).sum::<u32>(), 3);
        }
        let _ = LexiconCopy(bytes).files();
    }
    println!("{count} inputs");
}
