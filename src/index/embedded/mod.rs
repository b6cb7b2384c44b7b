//! An index in a folder: tantivy holds the truth, and sled what can be derived from it.
//! `index-schema/README.md` describes the format.

mod contain;
mod directory;
mod layout;
mod lock;
mod look_ups;
mod merge;
mod record;
mod salvage;
mod schema;
mod segment;
mod tables;
mod terms;
#[cfg(test)]
mod tests;
mod view;
mod writer;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::{Catalogue, Error, Finish, Patience, Result, Sound, Storage, View, Writer};
use layout::{Generation, Layout};
use lock::WriteLock;
use view::EmbeddedView;
use writer::EmbeddedWriter;

/// An index in a folder.
pub(crate) struct Embedded {
    layout: Layout,
}

impl Embedded {
    pub fn at(folder: &Path) -> Self {
        Self { layout: Layout::at(folder) }
    }

    /// Reads the current generation. Readers take no lock, so a writer may delete files under
    /// them; a result that is not `settled` is tried again for as long as the index is changing.
    fn read<T>(
        &self,
        attempt: impl Fn(&Generation) -> Result<T>,
        settled: impl Fn(&T) -> bool,
    ) -> Result<T> {
        loop {
            let before = self.layout.fingerprint();
            let result = self.layout.current().and_then(|generation| attempt(&generation));
            if result.as_ref().is_ok_and(&settled) || self.layout.fingerprint() == before {
                return result;
            }
        }
    }
}

impl Storage for Embedded {
    fn location(&self) -> String {
        self.layout.location()
    }

    fn create(&self, patience: &Patience) -> Result<bool> {
        if !self.layout.is_vacant()? {
            return Ok(false);
        }
        self.layout.make_root()?;
        let lock = WriteLock::take(&self.layout, "creating the index", patience)?;
        if !self.layout.is_vacant()? {
            return Ok(false);
        }
        Box::new(EmbeddedWriter::replacement(&self.layout, lock)?).finish(Finish::default())?;
        Ok(true)
    }

    fn ensure_exists(&self) -> Result<()> {
        match self.layout.current() {
            Ok(_) | Err(Error::Damaged(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }

    fn view(&self) -> Result<Arc<dyn View>> {
        Ok(Arc::new(self.read(EmbeddedView::open, |_| true)?))
    }

    fn writer(&self, job: &str, patience: &Patience) -> Result<Box<dyn Writer>> {
        self.layout.current()?;
        let lock = WriteLock::take(&self.layout, job, patience)?;
        Ok(Box::new(EmbeddedWriter::open(&self.layout, lock)?))
    }

    fn replacement(&self, job: &str, patience: &Patience) -> Result<Box<dyn Writer>> {
        if self.layout.is_vacant()? {
            self.layout.make_root()?;
        }
        let lock = WriteLock::take(&self.layout, job, patience)?;
        Ok(Box::new(EmbeddedWriter::replacement(&self.layout, lock)?))
    }

    fn validate(&self) -> Result<Sound> {
        match self.read(EmbeddedView::open_validated, Sound::is_ok) {
            Err(Error::Damaged(damage)) => Ok(Err(vec![damage])),
            other => other,
        }
    }

    fn salvage(&self) -> Result<(Arc<dyn Catalogue>, Vec<String>)> {
        let (salvage, losses) = salvage::Salvage::of(&self.layout.best_guess()?)?;
        Ok((Arc::new(salvage), losses))
    }

    fn heal(&self) -> Result<Vec<String>> {
        let briefly = Patience { limit: Some(Duration::from_millis(200)), notify: None };
        let _lock = match WriteLock::take(&self.layout, "verify", &briefly) {
            Ok(lock) => lock,
            Err(error) => return Ok(vec![format!("the sled store was not checked: {error}")]),
        };
        Ok(tables::heal(&EmbeddedView::open(&self.layout.current()?)?).into_iter().collect())
    }
}
