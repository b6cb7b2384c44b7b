//! How terms lie in tantivy's inverted index.
//!
//! Nearly every shingle occurs once, so a dictionary of whole terms would be twice the size of the
//! text, and most of the cost of every write and merge. Instead a term's first bits, its bucket,
//! are the token, and the rest of it is the token's position. A look-up scans one bucket.
//!
//! A chunk uses each bucket once, so a bucket's positions line up with its documents. The few
//! terms that find their bucket taken are indexed whole, in a field of their own.

use std::io;
use std::sync::Arc;

use tantivy::directory::{CompositeFile, FileSlice};
use tantivy::index::SegmentComponent;
use tantivy::positions::PositionReader;
use tantivy::postings::TermInfo;
use tantivy::schema::IndexRecordOption;
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};
use tantivy::{DocId, InvertedIndexReader, SegmentReader};

use super::schema::FIELDS;
use crate::index::terms::Term;

/// The name that the schema file gives [`Buckets`].
pub(super) const TOKENIZER: &str = "term-buckets";

/// Hexadecimal digits in a term.
const DIGITS: usize = Term::BITS as usize / 4;

/// Digits in a bucket: more makes a look-up scan less, fewer makes small segments smaller.
const BUCKET_DIGITS: usize = 4;

const REST_BITS: u32 = Term::BITS - 4 * BUCKET_DIGITS as u32;

const _: () = assert!(Term::BITS.is_multiple_of(4) && REST_BITS < 32);

fn digits(term: Term) -> [u8; DIGITS] {
    std::array::from_fn(|at| b"0123456789abcdef"[(term.0 >> (4 * (DIGITS - 1 - at))) as usize & 15])
}

fn number(digits: &[u8]) -> u64 {
    // Without a branch, since digits and letters come at random.
    let value = |digit: u8| u64::from((digit & 15) + 9 * (digit >> 6));
    digits.iter().fold(0, |sum, &digit| sum << 4 | value(digit))
}

/// A chunk's sorted terms as text for [`Buckets`], and those whose bucket was taken.
pub(super) fn spell(terms: &[Term]) -> (String, Vec<Term>) {
    let (mut text, mut overflow) = (Vec::with_capacity(terms.len() * DIGITS), Vec::new());
    for of_one_bucket in terms.chunk_by(|a, b| a.0 >> REST_BITS == b.0 >> REST_BITS) {
        text.extend(digits(of_one_bucket[0]));
        overflow.extend(&of_one_bucket[1..]);
    }
    (String::from_utf8(text).expect("digits are ASCII"), overflow)
}

/// Cuts spelled terms into tokens and positions.
#[derive(Clone, Default)]
pub(super) struct Buckets(Token);

pub(super) struct BucketStream<'a> {
    rest: &'a str,
    token: &'a mut Token,
}

impl Tokenizer for Buckets {
    type TokenStream<'a> = BucketStream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> BucketStream<'a> {
        BucketStream { rest: text, token: &mut self.0 }
    }
}

impl TokenStream for BucketStream<'_> {
    fn advance(&mut self) -> bool {
        let Some((term, rest)) = self.rest.split_at_checked(DIGITS) else { return false };
        let (bucket, position) = term.split_at(BUCKET_DIGITS);
        self.rest = rest;
        self.token.text.clear();
        self.token.text.push_str(bucket);
        self.token.position = number(position.as_bytes()) as usize;
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}

/// The terms of one segment.
pub(super) struct TermReader {
    buckets: Arc<InvertedIndexReader>,
    positions: FileSlice,
    pub overflow: Arc<InvertedIndexReader>,
    max_doc: DocId,
}

/// Where a term is in one segment, before any document has been read.
#[derive(Default)]
pub(super) struct Located {
    bucket: TermInfo,
    /// Which of the bucket's documents hold it.
    ranks: Vec<usize>,
    pub overflow: Option<TermInfo>,
}

impl Located {
    /// How many documents hold the term, deleted ones included.
    pub fn count(&self) -> usize {
        self.ranks.len() + self.overflow.as_ref().map_or(0, |info| info.doc_freq as usize)
    }
}

impl TermReader {
    pub fn open(segment: &SegmentReader) -> tantivy::Result<Self> {
        let positions = CompositeFile::open(&segment.open_read(SegmentComponent::Positions)?)?;
        Ok(Self {
            buckets: segment.inverted_index(FIELDS.terms)?,
            positions: positions.open_read(FIELDS.terms).unwrap_or_else(FileSlice::empty),
            overflow: segment.inverted_index(FIELDS.overflow_terms)?,
            max_doc: segment.max_doc(),
        })
    }

    /// Fills `found` for `term`. It and `scratch` are reused, to spare an allocation a look-up.
    pub fn locate(
        &self,
        term: Term,
        found: &mut Located,
        scratch: &mut Vec<u32>,
    ) -> io::Result<()> {
        found.ranks.clear();
        found.overflow = None;
        let Some(bucket) = self.buckets.terms().get(&digits(term)[..BUCKET_DIGITS])? else {
            return Ok(());
        };
        self.read_rests(&bucket, scratch)?;
        let rest = (term.0 & ((1 << REST_BITS) - 1)) as u32;
        // Most look-ups find nothing, and `contains` compares many at once.
        if scratch.contains(&rest) {
            found.ranks.extend((0..scratch.len()).filter(|&rank| scratch[rank] == rest));
        }
        found.bucket = bucket;
        found.overflow = self.overflow.terms().get(term.0.to_be_bytes())?;
        Ok(())
    }

    /// The rest of the term that each of a bucket's documents has in it.
    fn read_rests(&self, bucket: &TermInfo, rests: &mut Vec<u32>) -> io::Result<()> {
        if bucket.doc_freq > self.max_doc {
            return Err(io::Error::other("has a bucket with too many documents"));
        }
        rests.resize(bucket.doc_freq as usize, 0);
        let positions = self.positions.read_bytes_slice(bucket.positions_range.clone())?;
        PositionReader::open(positions)?.read(0, rests);
        Ok(())
    }

    /// Calls `visit` with every term in a bucket, and its document.
    pub fn each_in_buckets(&self, mut visit: impl FnMut(Term, DocId)) -> io::Result<()> {
        let (mut all, mut rests) = (Located::default(), Vec::new());
        let mut buckets = self.buckets.terms().stream()?;
        while let Some((digits, bucket)) = buckets.next() {
            self.read_rests(bucket, &mut rests)?;
            all.bucket = bucket.clone();
            all.ranks.splice(.., 0..rests.len());
            let first = number(digits) << REST_BITS;
            let mut terms = rests.iter().map(|&rest| Term(first | u64::from(rest)));
            self.each_in_bucket(&all, |doc| terms.next().into_iter().for_each(|t| visit(t, doc)))?;
        }
        Ok(())
    }

    /// Calls `visit` with each document that has a located term in its bucket.
    pub fn each_in_bucket(&self, found: &Located, mut visit: impl FnMut(DocId)) -> io::Result<()> {
        if found.ranks.is_empty() {
            return Ok(());
        }
        let basic = IndexRecordOption::Basic;
        let mut blocks = self.buckets.read_block_postings_from_terminfo(&found.bucket, basic)?;
        let mut passed = 0;
        for &rank in &found.ranks {
            while rank >= passed + blocks.block_len() && blocks.block_len() > 0 {
                passed += blocks.block_len();
                blocks.advance();
            }
            let doc = blocks.docs().get(rank - passed).filter(|&&doc| doc < self.max_doc);
            visit(*doc.ok_or_else(|| io::Error::other("has a bucket that is cut short"))?);
        }
        Ok(())
    }
}
