//! Passages into findings: what counts, against which source, and how much of the document it is.

mod cohort;
mod coverage;
mod dates;
mod excuse;
mod findings;
mod place;
mod policy;
mod submission;
mod tally;
mod ugc;
mod zones;

pub use cohort::{Cohort, Group};
pub use dates::Period;
pub use findings::{Exclusion, Findings, Label, Match, Scope, Source, Zone};
pub use place::{Layout, Place};
pub use policy::{Policy, PolicyError, Quotations, SourceFilter, is_restricted};
pub use submission::Submission;
pub use ugc::{CoreSection, Ugc};
pub use zones::Template;

pub(crate) use cohort::groups;
pub(crate) use coverage::Coverage;
pub(crate) use tally::{COMMON_HOLDERS, Hit, review};

use crate::read::Metadata;
