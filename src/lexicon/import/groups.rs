//! One group of synonyms a line.

use crate::lexicon::{SynsetId, TableBuilder};

pub(super) fn read(content: &str, builder: &mut TableBuilder) {
    for (line, number) in content.lines().zip(1..) {
        for word in line.split(',') {
            builder.add_sense(word, None, SynsetId::local(number), 0);
        }
    }
}
