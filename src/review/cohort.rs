//! What a cohort's members share, and the groups that it links them into.

use std::collections::{BTreeMap, BTreeSet};

use super::{Findings, Label, Scope};

/// Two submissions are linked when this much of one matches without common text. A lower share
/// chains a whole class together through single sentences.
const LINKING_SHARE: f64 = 0.1;

/// At this share they are linked even by common text, which may be an answer that went round.
const LINKING_SHARE_WITH_COMMON: f64 = 0.5;

/// What the members of a cohort share.
#[derive(Debug)]
pub struct Cohort {
    /// How many submissions were compared.
    pub submissions: usize,
    /// The index that was searched too, if one was.
    pub index: Option<Scope>,
    /// The pairs that share a passage, the most similar first. A pair's document is the member
    /// with the larger share, which says nothing about who copied.
    pub pairs: Vec<Findings>,
    /// The members that share a passage with a document in the index, if one was searched.
    pub indexed: Vec<Findings>,
    /// The members that are linked by much shared text.
    pub groups: Vec<Group>,
    /// Whatever makes the result less than complete, a sentence each.
    pub warnings: Vec<String>,
}

/// Submissions that are linked, directly or through each other.
#[derive(Clone, Debug)]
pub struct Group {
    /// Their ids, in order.
    pub members: Vec<String>,
    /// The similarity of their closest pair.
    pub similarity: f64,
}

/// The groups among a cohort's `pairs`, which are ranked, the group with the closest pair first.
pub(crate) fn groups(pairs: &[Findings]) -> Vec<Group> {
    let links: Vec<_> = pairs.iter().filter_map(link).collect();
    let mut neighbours: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for &(a, b, _) in &links {
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let group = |(first, _, similarity): (&str, _, _)| {
        let (mut members, mut reached) = (BTreeSet::new(), vec![first]);
        while let Some(member) = reached.pop() {
            if let Some(next) = neighbours.remove(member) {
                members.insert(member.to_owned());
                reached.extend(next);
            }
        }
        (!members.is_empty()).then(|| Group { members: members.into_iter().collect(), similarity })
    };
    links.into_iter().filter_map(group).collect()
}

fn link(pair: &Findings) -> Option<(&str, &str, f64)> {
    let Scope::Peer { id, .. } = &pair.scope else { return None };
    let similarity = pair.similarity();
    let own = pair.similarity_without.get(&Label::Common).copied().unwrap_or(similarity);
    let is_close = own >= LINKING_SHARE || similarity >= LINKING_SHARE_WITH_COMMON;
    is_close.then_some((&pair.document.id, id, similarity))
}
