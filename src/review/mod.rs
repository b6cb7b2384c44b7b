//! Passages into findings: what counts, against which source, and how much of the document it is.

mod coverage;
mod dates;
mod excuse;
mod findings;
mod groups;
mod place;
mod policy;
mod submission;
mod tally;
mod ugc;
mod zones;

pub use dates::Period;
pub use findings::{Exclusion, Findings, Label, Match, Scope, Source, Zone};
pub use groups::{Group, groups};
pub use place::{Layout, Place};
pub use policy::{Policy, PolicyError, Quotations, SourceFilter};
pub use submission::Submission;
pub use ugc::{CoreSection, Ugc};
pub use zones::Template;

pub(crate) use coverage::Coverage;
pub(crate) use tally::{COMMON_HOLDERS, Hit, review};

use crate::read::Metadata;
