//! One document against an index, by the rules of identity.

use std::sync::Arc;

use super::Checker;
use crate::engine::Snapshot;
use crate::index::{ContentHash, Owner, Result};
use crate::review::{Coverage, Findings, Hit, Layout, Scope, Source, Submission, is_restricted};

impl Checker {
    /// Checks `document` against an index, and stores nothing. Only the entry with the same id and
    /// the same text is passed over; its author and date stand in for those that `document` lacks.
    pub fn query(
        &self,
        snapshot: &Snapshot,
        document: impl Into<Arc<Submission>>,
    ) -> Result<Findings> {
        self.query_except(snapshot, document.into(), |_| false)
    }

    pub(super) fn query_except(
        &self,
        snapshot: &Snapshot,
        mut document: Arc<Submission>,
        is_skipped: impl Fn(&Owner) -> bool,
    ) -> Result<Findings> {
        let content = ContentHash::of(document.text().as_str());
        let found = snapshot.search(document.text(), &self.settings, Some(content))?;
        let mut twins = snapshot.holders(content)?;
        let own = twins.extract_if(.., |twin| twin.id == document.id).next();
        if let Some(own) = &own {
            let mut metadata = own.revision.metadata.clone();
            metadata.extend(document.metadata.clone());
            Arc::make_mut(&mut document).metadata = metadata;
        }

        let copy = (Arc::clone(&document.whole), self.whole_copy(&document));
        let identical = (!copy.1.is_empty()).then(|| (twins, vec![copy], true));
        let others = found.sources.into_iter().map(|source| {
            let regions = source.regions.into_iter().map(|found| (found.region, found.passages));
            (source.owners, regions.collect(), false)
        });
        let (mut hits, mut has_partial_source) = (Vec::new(), false);
        for (mut owners, regions, is_identical) in identical.into_iter().chain(others) {
            owners.retain(|owner| !is_skipped(owner));
            has_partial_source |=
                owners.iter().any(|o| !o.revision.reading.unread_pages.is_empty());
            if !owners.is_empty() {
                let owners = owners.into_iter().map(|owner| self.source(snapshot, owner));
                hits.push(Hit { owners: owners.collect::<Result<_>>()?, regions, is_identical });
            }
        }

        let status = snapshot.status();
        let scope = Scope::Index {
            path: status.location.clone(),
            documents: status.summary.documents,
            generation: format!("{}.{}", status.generation, status.commit),
        };
        let mut findings = self.review(document, scope, hits, &Coverage::default());
        findings.warnings.extend(found.warnings);
        if has_partial_source {
            findings.warnings.push("A matching source has pages that could not be read.".into());
        }
        if own.is_some() && status.summary.revisions == 1 {
            let warning = "The index holds nothing but this document, so nothing was checked.";
            findings.warnings.push(warning.into());
        }
        Ok(findings)
    }

    fn source(&self, snapshot: &Snapshot, Owner { id, revision, .. }: Owner) -> Result<Source> {
        // A restriction on any revision covers them all.
        let is_redacted = self.policy.hide_restricted
            && snapshot.entry(&id)?.is_some_and(|entry| is_restricted(&entry));
        Ok(Source {
            id,
            revision: Some(revision.number),
            ingested: Some(revision.ingested),
            layout: Layout::of(&revision.reading),
            metadata: revision.metadata,
            is_redacted,
            ..Source::default()
        })
    }
}
